from estimator_contract import contract_tests

from foldwise.models import GeneticMLPClassifier, RetrainedMLPClassifier, SearchedMLPClassifier

QUICK = {"n_experiments": 1, "n_starts": 1, "max_iter": 60}

TestContract = contract_tests(
    [
        SearchedMLPClassifier(**QUICK),
        RetrainedMLPClassifier(resplit="training", n_rounds=1, **QUICK),
        GeneticMLPClassifier(n_generations=20, population_size=5, **QUICK),
    ]
)
