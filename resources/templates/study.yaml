# Run with `foldwise run THIS_FILE`. Paths are relative to this file, and `foldwise list` shows the catalogs.
title: My classifier against the usual suspects

datasets:
  - iris
  - wine
  - glass
  - pima
  - sonar
  - heart
  - bupa
  - ionosphere
  # - {name: churn, path: data/churn.csv, target: churned, drop: [id], group: customer}
  # - {path: "data/*.arff"}

models:
  - majority
  - naive-bayes
  - logistic
  - c45
  - name: mine
    estimator: sklearn.tree.DecisionTreeClassifier  # or my_model.MyClassifier, with my_model.py beside this file
    params: {criterion: entropy}
    preprocess: numeric                             # impute, one-hot, standardise; or none; or a list of steps
    tune: {max_depth: [2, 4, 8]}                    # by cross-validation inside each training fold

protocol: {folds: 10, repeats: 1, seed: 0}          # or holdout: 0.1
# perturb: {missing: [0, 0.1, 0.3]}                 # or attribute_noise, label_noise, irrelevant_attributes, imbalance
metrics: [accuracy, auc]                            # the first is the headline
control: mine
