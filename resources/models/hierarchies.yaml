carm:
  description: Class association rules in the manner of TFPC, with 1% support and 70% confidence.
  estimator: foldwise.models.CARMClassifier
  preprocess: none
  cost: 2
binary-hierarchy:
  description: Binary tree of naive Bayes classifiers that halves the list of classes, with multiple paths.
  estimator: foldwise.models.BinaryHierarchyClassifier
  preprocess: none
  cost: 0.05
kmeans-hierarchy:
  description: Binary tree of naive Bayes classifiers that divides the rows by 2-means, with multiple paths.
  base: binary-hierarchy
  params: {split: kmeans}
  cost: 0.5
divisive-hierarchy:
  description: Binary tree of naive Bayes classifiers that divides the rows by divisive clustering, with multiple paths.
  base: binary-hierarchy
  params: {split: divisive}
  cost: 1
dag-hierarchy:
  description: Rooted DAG of naive Bayes classifiers that each drop one class, with multiple paths.
  estimator: foldwise.models.DAGHierarchyClassifier
  preprocess: none
  cost: 2
min-level-dag:
  description: Non-rooted DAG of naive Bayes classifiers, on all sets of three classes and of two.
  base: dag-hierarchy
  params: {top_size: 3}
pruned-dag:
  description: The min-level DAG with only the better half of its top nodes.
  base: dag-hierarchy
  params: {top_size: 3, keep_fraction: 0.5}
  cost: 6
disjoint-bagging:
  description: Vote of three naive Bayes classifiers, each fitted on its own third of the discretised rows.
  estimator: foldwise.models.FlatClassifier
  params: {parts: 3}
  preprocess: none
  cost: 0.05
