epunn:
  description: Evolutionary product-unit network, with KEEL's search budget.
  estimator: foldwise.models.EPUNNClassifier
  preprocess: none
  cost: 100
memetic-punn:
  description: Sparse product-unit network with linear terms; evolution picks its structure and gradients fit its weights.
  estimator: foldwise.models.MemeticPUNNClassifier
  preprocess: none
  cost: 15
