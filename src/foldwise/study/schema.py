"""A study, with every catalog name and grid resolved."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, field_validator, model_validator

from foldwise.study.analysis import Claim, ComparisonSpec, Published
from foldwise.study.datasets import DatasetSpec
from foldwise.study.metrics import METRICS
from foldwise.study.models import ModelSpec
from foldwise.study.perturbations import Condition, Perturbations
from foldwise.study.spec import Spec, suggestion

Share = Annotated[float, Field(gt=0, lt=1)]


class Protocol(Spec):
    """Stratified cross-validation or holdout, by group if the data set has groups."""

    folds: int = Field(default=10, ge=2)
    repeats: PositiveInt = 1
    seed: int = 0
    holdout: Share | None = None
    partitions: Literal["keel"] | None = None
    """Use KEEL's own folds; repeats then differ in the models' seeds alone."""
    score_training: bool = False
    inner_folds: int = Field(default=3, ge=2)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.holdout and self.partitions:
            raise ValueError("give holdout or partitions, not both")
        return self

    @property
    def folds_per_repeat(self) -> int:
        return 1 if self.holdout else self.folds


class Study(Spec):
    name: str
    """The stem of the study file."""
    title: str = ""
    notes: list[str] = []
    """Paragraphs for the report."""
    datasets: list[DatasetSpec] = Field(min_length=1)
    models: list[ModelSpec] = Field(min_length=1)
    protocol: Protocol = Protocol()
    perturb: Perturbations = Perturbations()
    metrics: list[str] = Field(default=["accuracy", "balanced_accuracy", "auc"], min_length=1)
    control: str | None = None
    alpha: Share = 0.05
    rope: NonNegativeFloat = 0.01
    comparisons: list[ComparisonSpec] = []
    published: Published | None = None
    claims: list[Claim] = []

    @field_validator("metrics")
    @classmethod
    def _known_metrics(cls, metrics: list[str]) -> list[str]:
        if unknown := [name for name in metrics if name not in METRICS]:
            raise ValueError("; ".join(f"unknown metric {name!r}; {suggestion(name, METRICS)}" for name in unknown))
        return list(dict.fromkeys(metrics))

    def conditions(self, dataset: str) -> list[Condition]:
        return self.perturb.conditions(dataset)

    def models_on(self, dataset: str) -> list[ModelSpec]:
        return [model for model in self.models if model.datasets is None or dataset in model.datasets]
