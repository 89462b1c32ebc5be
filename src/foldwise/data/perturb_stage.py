"""The perturb stage."""

from pathlib import Path

from foldwise.data.dataset import Fold
from foldwise.data.folds import FoldSource
from foldwise.data.perturb import perturb_fold
from foldwise.data.store import write_folds
from foldwise.study.jobs import seed_from
from foldwise.study.perturbations import Condition


def perturb(output: Path, data: Path, folds: Path, seed: int, condition: list, repeats: int) -> None:
    source, change = FoldSource(data, folds), Condition(*condition)
    clean = (fold for fold in source.first(repeats) if isinstance(fold, Fold))
    changed = (perturb_fold(fold, change, seed_from(seed, change.kind, fold.repeat, fold.fold)) for fold in clean)
    write_folds(output, changed, source.data)
