"""Our random draws differ from Weka's, so our mean accuracy must lie within two of its deviations over seeds.

The figures are Weka's mean and deviation over seeds 1 to 10, in per cent, on the folds of benchmarks/seed_spread.py.
"""

from functools import partial

import pytest
from catalog import load
from seed_spread import accuracies, our_answers
from weka_peer import DEFAULT_JAR

from foldwise import read_dataset
from foldwise.models import DecorateClassifier, MultiBoostClassifier, RotationForestClassifier

EXAMPLES = DEFAULT_JAR.parents[1] / "doc/weka/examples"
WEKA = [
    (RotationForestClassifier, "iris.arff", 95.73, 0.56),
    (RotationForestClassifier, "glass.arff", 73.08, 1.67),
    (RotationForestClassifier, "diabetes.arff", 75.76, 0.73),
    (RotationForestClassifier, "vote.arff", 96.46, 0.39),
    (RotationForestClassifier, "soybean.arff", 94.38, 0.50),
    (RotationForestClassifier, "zoo", 91.58, 1.49),
    (RotationForestClassifier, "lymphography", 83.58, 1.72),
    (RotationForestClassifier, "australian", 86.32, 0.75),
    (MultiBoostClassifier, "iris", 94.13, 0.53),
    (MultiBoostClassifier, "wine", 96.85, 0.60),
    (MultiBoostClassifier, "glass", 74.81, 1.50),
    (MultiBoostClassifier, "lymphography", 82.70, 1.47),
    (MultiBoostClassifier, "heart", 80.78, 1.02),
    (DecorateClassifier, "iris", 94.33, 0.72),
    (DecorateClassifier, "wine", 96.52, 0.79),
    (DecorateClassifier, "glass", 71.82, 1.36),
    (DecorateClassifier, "lymphography", 81.15, 1.12),
    (DecorateClassifier, "heart", 78.81, 1.46),
]


@pytest.mark.parametrize(("ensemble", "name", "mean", "deviation"), WEKA)
def test_accuracy_lies_within_wekas_spread(ensemble, name, mean, deviation):
    is_example = name.endswith(".arff")
    if is_example and not (EXAMPLES / name).exists():
        pytest.skip(f"{name} is not in {EXAMPLES}; install Weka")
    data = read_dataset(EXAMPLES / name) if is_example else load(name)
    assert accuracies(data, partial(our_answers, ensemble), 10).mean() == pytest.approx(mean, abs=2 * deviation)
