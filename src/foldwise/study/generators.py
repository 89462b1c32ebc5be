"""The generators that a study can name, and their parameters."""

from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, FiniteFloat, NonNegativeInt, field_validator, model_validator

from foldwise.study.spec import Spec

Rows = Annotated[int, Field(ge=2, le=10_000_000)]


class Padded(Spec):
    rows: Rows = 5000
    irrelevant: NonNegativeInt = 0
    seed: NonNegativeInt = 0

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if self.irrelevant > 10_000 or self.rows * self.irrelevant > 10**8:
            raise ValueError("irrelevant attributes are limited to 10,000 columns and 100 million cells")
        return self


class Led(Padded):
    rows: Rows = 500
    noise: float = Field(default=0.1, ge=0, le=0.5)


class Clusters(Spec):
    scaling: Literal["none", "standard", "max-abs"] = "none"
    clusters: int = Field(default=7, ge=2, le=1000)
    fuzzifier: float = Field(default=1.3, gt=1, le=10)
    seed: NonNegativeInt = 0


class Distribution(Clusters):
    labels: Literal["cluster", "fixed"] = "cluster"
    rows: Rows | None = None
    means: dict[str, FiniteFloat] = {}
    variances: dict[str, Annotated[FiniteFloat, Field(ge=0)]] = {}

    @field_validator("means", "variances", mode="before")
    @classmethod
    def _name_the_columns(cls, values: Any) -> Any:
        return {f"x{number}": value for number, value in enumerate(values, 1)} if isinstance(values, list) else values

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.means.keys() != self.variances.keys():
            raise ValueError("means and variances must cover the same columns")
        if self.means and self.rows is None:
            raise ValueError("give rows along with means and variances")
        if self.labels == "fixed" and self.means:
            raise ValueError("fixed labels take each class's means and variances from a base, so give none here")
        if self.labels == "fixed" and self.scaling != "none":
            raise ValueError("with fixed labels, scale in a model's preprocess, which sees the training rows alone")
        return self


class Generator(NamedTuple):
    function: str
    params: type[Spec]
    columns: int = 0
    """How many it makes by itself; 0 if they come from a base or from given means."""


GENERATORS = {
    "led": Generator("foldwise.data.generators.led.led", Led, 7),
    "waveform": Generator("foldwise.data.generators.waveform.waveform", Padded, 21),
    "clusters": Generator("foldwise.data.generators.clusters.clusters", Clusters),
} | {
    name: Generator(f"foldwise.data.generators.distributions.{name}", Distribution)
    for name in ("uniform", "normal", "logistic", "laplace")
}
