title: A tour of Foldwise
notes:
  - Every stage and every family of models, on small data sets. Some models have a smaller budget than their default.

datasets: [iris, wine, glass, heart, hepatitis, breast, lymphography, bupa, haberman, newthyroid, led7-i512-n10]

models:
  - majority
  - logistic
  - {name: knn, tune: {n_neighbors: [1, 5, 15]}}
  - naive-bayes
  - c45
  - epunn

protocol: {folds: 5}
perturb:
  label_noise: {levels: [0, 0.1, 0.3], datasets: [iris, wine]}
metrics: [accuracy, auc]
