oner:
  description: OneR, the best rule on a single column.
  estimator: foldwise.models.OneRClassifier
  preprocess: none
  cost: 0.05
conjunctive-rule:
  description: A single conjunctive rule.
  estimator: foldwise.models.ConjunctiveRuleClassifier
  preprocess: none
  cost: 0.1
ripper:
  description: RIPPER rule list, with the defaults of Weka's JRip.
  estimator: foldwise.models.RipperClassifier
  preprocess: none
  cost: 3
part:
  description: PART rule list, from partial C4.5 trees.
  estimator: foldwise.models.PARTClassifier
  preprocess: none
  cost: 2
decision-table:
  description: Decision table; a row whose cell is empty gets the commonest class.
  estimator: foldwise.models.DecisionTableClassifier
  preprocess: none
  cost: 0.5
decision-table-local:
  description: Decision table; a row whose cell is empty gets the vote of the nearest cells.
  estimator: foldwise.models.DecisionTableClassifier
  params: {unseen: local}
  preprocess: none
  cost: 0.5
dtnb:
  description: A decision table on some columns, and naive Bayes on others.
  estimator: foldwise.models.DTNBClassifier
  preprocess: none
  cost: 2
nnge:
  description: Nearest neighbour with non-nested generalised exemplars.
  estimator: foldwise.models.NNgeClassifier
  preprocess: none
  cost: 5
bayes-net:
  description: Bayesian network with Weka's defaults, which make it a naive Bayes on columns discretised by MDL.
  estimator: foldwise.models.BayesNetClassifier
  preprocess: none
  cost: 0.1
tan:
  description: Tree-augmented naive Bayes.
  estimator: foldwise.models.BayesNetClassifier
  params: {search: tan}
  preprocess: none
  cost: 0.3
