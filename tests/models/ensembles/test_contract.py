from estimator_contract import contract_tests
from sklearn.svm import SVC

from foldwise import models

GRID = {"n_neighbors": [1, 3], "fraction": [0.1]}

TestContract = contract_tests(
    [
        models.EditedBaggingClassifier(),
        models.EditedBaggingClassifier(estimator=SVC(), grid=GRID),
        models.RotationForestClassifier(),
        models.RotationForestClassifier(editor="reduced", grid=GRID, projection="ica"),
        models.InputDecimatedClassifier(),
        models.InputDecimatedClassifier(editor="weighted", grid={"fraction": [0.1]}, projection="ica"),
        models.RotBoostClassifier(n_rotations=3, n_rounds=2),
        models.MultiBoostClassifier(),
        models.ArcingClassifier(n_estimators=5),
        models.ClassSwitchingClassifier(n_estimators=9, strength=0.2),
        models.DecorateClassifier(n_estimators=3, max_trials=5),
    ]
)
