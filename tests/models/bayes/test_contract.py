from estimator_contract import contract_tests

from foldwise.models import BayesNetClassifier, NaiveBayesClassifier

TestContract = contract_tests([NaiveBayesClassifier(), BayesNetClassifier(), BayesNetClassifier(search="tan")])
