title: A tour of Foldwise
notes:
  - >-
    Every stage and every family of models, on small data sets. The two perceptrons refine one searched network, and
    have a smaller budget than their default.

datasets: [iris, wine, glass, heart, hepatitis-mv, breast, lymphography, bupa, haberman, newthyroid, zoo, appendicitis,
  hayes-roth, led7-i512-n10]

models:
  - majority
  - logistic
  - {name: knn, tune: {n_neighbors: [1, 5, 15]}}
  - naive-bayes
  - c45
  - epunn
  - memetic-punn
  - oner
  - ripper
  - part
  - binary-hierarchy
  - dag-hierarchy
  - edited-rotation-forest
  - {name: searched-mlp, params: {hidden_sizes: [6, 6]}}
  - {name: rt3, start: searched-mlp, params: {n_rounds: 2}}
  - {name: gao, start: searched-mlp, params: {n_generations: 100}}

protocol: {folds: 5}
perturb:
  label_noise: {levels: [0, 0.1, 0.3], datasets: [iris, wine]}
metrics: [accuracy, auc]
control: c45
