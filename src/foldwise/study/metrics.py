"""What each metric is called, and which way is better. `foldwise.evaluation.metrics` computes them."""

from typing import NamedTuple


class Metric(NamedTuple):
    label: str
    higher_is_better: bool = True
    is_rate: bool = True
    """A fraction in the stored tables, and a percentage in the report."""
    measured: bool = False
    """Taken from `timings.csv`, so that `scores.csv` stays the same on a rerun."""


METRICS = {
    "accuracy": Metric("accuracy"),
    "balanced_accuracy": Metric("balanced accuracy"),
    "auc": Metric("AUC", is_rate=False),
    "auc_legacy": Metric("legacy label AUC", is_rate=False),
    "average_precision": Metric("average precision", is_rate=False),
    "macro_f1": Metric("macro F1", is_rate=False),
    "kappa": Metric("Cohen's kappa", is_rate=False),
    "mcc": Metric("MCC", is_rate=False),
    "g_mean": Metric("G-mean"),
    "sensitivity": Metric("sensitivity"),
    "specificity": Metric("specificity"),
    "log_loss": Metric("log loss", higher_is_better=False, is_rate=False),
    "brier": Metric("Brier score", higher_is_better=False, is_rate=False),
    "mse": Metric("mean squared error", higher_is_better=False, is_rate=False),
    "fit_s": Metric("fit time (s)", higher_is_better=False, is_rate=False, measured=True),
    "predict_s": Metric("prediction time (s)", higher_is_better=False, is_rate=False, measured=True),
    "size": Metric("model size", higher_is_better=False, is_rate=False, measured=True),
}
