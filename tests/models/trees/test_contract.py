from estimator_contract import contract_tests

from foldwise.models import C45Classifier

TestContract = contract_tests([C45Classifier()])
