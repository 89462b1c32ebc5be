title: EPUNN against four baselines on 21 classical data sets

datasets: [appendicitis, australian, automobile, balance, banana, bands, breast, bupa, ecoli, glass, heart, hepatitis,
  ionosphere, iris, lymphography, pima, sonar, wdbc, wine, wisconsin, zoo]
models: [epunn, c45, naive-bayes-binned, knn, svm]
protocol: {folds: 10, repeats: 5}
metrics: [accuracy]
control: epunn

comparisons:
  - name: Accuracy
    description: The paper's procedure, which is Friedman's test and then Bonferroni-Dunn at 0.10.
    post_hoc: bonferroni-dunn
    alpha: 0.10
  - name: Accuracy, by Wilcoxon tests
    description: The same scores under Foldwise's default procedure, whose p-value for a pair depends on that pair alone.

published:
  citation: Guerrero-Enamorado and Ceballos-Gastell, Computación y Sistemas 20(2), 2016, Table 5.
  figures: ../published/epunn-classical.csv
  notes:
    - >-
      The paper's SVM is linear on unscaled inputs, which is slow to fit on some of these sets. Ours is linear too,
      but standardises its inputs first, so the two differ where the features' scales do.
    - >-
      The paper's figures appear to come from KEEL's fixed folds and KEEL's edition of each table, whose glass and
      ecoli differ from ours. We draw five new sets of folds, so expect gaps of a few points on the small sets.
    - >-
      The paper prints a Friedman p of 0.1631. Its own table gives 0.2123, or 0.2046 with the correction for ties;
      the verdict is the same.

claims:
  - text: The five classifiers do not differ significantly in accuracy.
    comparison: Accuracy, by Wilcoxon tests
    expect: no-difference
  - text: No baseline lies beyond the Bonferroni-Dunn critical difference from EPUNN.
    comparison: Accuracy
    expect: no-difference
    model: epunn
  - text: EPUNN performs like the four baselines.
    comparison: Accuracy, by Wilcoxon tests
    expect: equivalent
    model: epunn
    note: The paper infers this from the lack of a significant difference; we test for equivalence.
