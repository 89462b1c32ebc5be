epunn:
  description: Evolutionary product-unit network, with KEEL's search budget.
  estimator: foldwise.models.EPUNNClassifier
  preprocess: none
  cost: 50
