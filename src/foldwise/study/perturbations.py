"""The `perturb` section: sweeps of damage, each level of which is a condition."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, NonNegativeInt, model_validator

from foldwise.study.spec import Spec

CLEAN = "clean"
Fraction = Annotated[float, Field(ge=0, lt=1)]


class Condition(NamedTuple):
    """One level of one perturbation, or the data as they are."""

    name: str = CLEAN
    kind: str = CLEAN
    level: float = 0.0
    mechanism: str = ""
    test_rows: bool = False


class Sweep(Spec):
    """Written as a list of levels, or as a mapping with `levels` and options."""

    levels: list[Fraction] = Field(min_length=1)
    datasets: list[str] | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_levels(cls, sweep: Any) -> Any:
        return sweep if isinstance(sweep, dict) else {"levels": sweep if isinstance(sweep, list) else [sweep]}


class MissingCells(Sweep):
    mechanism: Literal["mcar", "mar", "mnar"] = "mcar"
    test_rows: bool = False


class AttributeNoise(Sweep):
    mechanism: Literal["uniform", "gaussian"] = "uniform"
    test_rows: bool = False


class LabelNoise(Sweep):
    mechanism: Literal["uniform", "pairwise"] = "uniform"


class IrrelevantAttributes(Sweep):
    levels: list[Annotated[NonNegativeInt, Field(le=10_000)]] = Field(min_length=1)  # type: ignore[assignment]


class Imbalance(Sweep):
    levels: list[Annotated[float, Field(ge=0, allow_inf_nan=False)]] = Field(min_length=1)

    @model_validator(mode="after")
    def _ratios(self) -> "Imbalance":
        if any(0 < level < 1 for level in self.levels):
            raise ValueError("a level is the ratio of the largest class to the smallest, so 1 or more; 0 means clean")
        return self


class Perturbations(Spec):
    missing: MissingCells | None = None
    attribute_noise: AttributeNoise | None = None
    label_noise: LabelNoise | None = None
    irrelevant_attributes: IrrelevantAttributes | None = None
    imbalance: Imbalance | None = None

    @property
    def sweeps(self) -> dict[str, Sweep]:
        return {kind: sweep for kind, sweep in self if sweep}

    def conditions(self, dataset: str) -> list[Condition]:
        """Level 0 of any sweep is the clean condition, which is also all that an unswept data set has."""
        found = [
            Condition(f"{kind}={level:g}", kind, level, **sweep.model_dump(include={"mechanism", "test_rows"}))
            if level
            else Condition()
            for kind, sweep in self.sweeps.items()
            if sweep.datasets is None or dataset in sweep.datasets
            for level in sweep.levels
        ]
        return list(dict.fromkeys(found)) or [Condition()]
