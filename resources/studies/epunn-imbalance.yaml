title: EPUNN and four baselines on 16 imbalanced data sets
notes:
  - >-
    What KEEL calls AUC is computed from predicted labels, and is the balanced accuracy. This report calls it that,
    and keeps the name AUC for the area under the curve of the models' probabilities (for the SVM, its decision values).
  - >-
    The 16 data sets are relabelled parts of four tables. The first two comparisons count them as independent, as
    the paper does; the last counts each table once.

datasets: [glass1, ecoli-0_vs_1, pima-imb, iris0, glass0, glass-0-1-2-3_vs_4-5-6, ecoli1, ecoli2, glass6, ecoli3,
  ecoli4, glass-0-1-6_vs_5, glass2, glass4, glass5, ecoli-0-1-3-7_vs_2-6]
models: [epunn, c45, naive-bayes-binned, knn, svm]
protocol: {folds: 5, repeats: 5}
metrics: [balanced_accuracy, auc, sensitivity, specificity]
control: epunn

comparisons:
  - name: Balanced accuracy
    post_hoc: holm
    pool_variants: false
    subgroups:
      Imbalance below 9: {imbalance_ratio: {below: 9}}
      Imbalance above 9: {imbalance_ratio: {at_least: 9}}
  - name: AUC
    metric: auc
    post_hoc: holm
    pool_variants: false
    subgroups:
      Imbalance below 9: {imbalance_ratio: {below: 9}}
      Imbalance above 9: {imbalance_ratio: {at_least: 9}}
  - name: Balanced accuracy, by source table
    post_hoc: holm

published:
  citation: Guerrero-Enamorado and Ceballos-Gastell, Computación y Sistemas 20(2), 2016, section 4.4.3.
  notes:
    - >-
      Our copy of the paper lacks this experiment's tables, so there are no figures to set beside ours. Its text gives
      a Friedman p of 0.0824, which does not reject at 0.05, and then applies Holm's test all the same.
    - >-
      The paper says ten folds. Three sets have fewer than ten positive rows and KEEL distributes all 16 with five
      folds, so we use five.
    - The paper's SVM is linear on unscaled inputs; ours is linear, and standardises its inputs first.

claims:
  - text: The five classifiers do not differ significantly on imbalanced data.
    comparison: Balanced accuracy
    expect: no-difference
  - text: EPUNN is significantly better than the SVM by Holm's test.
    comparison: Balanced accuracy
    expect: better
    model: epunn
    than: svm
  - text: EPUNN ranks first on imbalanced data.
    comparison: Balanced accuracy
    expect: best
    model: epunn
  - text: EPUNN holds up as the imbalance grows.
    comparison: Balanced accuracy
    subgroup: Imbalance above 9
    expect: best
    model: epunn
    note: We read this as ranking first on the six most imbalanced sets.
