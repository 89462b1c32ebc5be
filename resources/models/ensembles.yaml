edited-bagging:
  description: 1-NN on each of 50 subsets kept by reduced reward-punishment editing.
  estimator: foldwise.models.EditedBaggingClassifier
  preprocess: none
  cost: 2
edited-bagging-c45:
  description: C4.5 on each of 50 subsets kept by reduced reward-punishment editing.
  base: edited-bagging
  params: {estimator: {estimator: foldwise.models.C45Classifier}}
  cost: 10

rotation-forest:
  description: Rotation Forest of 10 C4.5 trees, the size of Weka's.
  estimator: foldwise.models.RotationForestClassifier
  preprocess: none
  cost: 3
rotation-forest-50:
  description: Rotation Forest of 50 C4.5 trees, the size of the edited one.
  base: rotation-forest
  params: {n_estimators: 50}
  cost: 15
rotation-forest-ica:
  description: Rotation Forest of 50 C4.5 trees, on independent components.
  base: rotation-forest-50
  params: {projection: ica}
  cost: 30
edited-rotation-forest:
  description: Rotation Forest of 50 C4.5 trees, each rotation fitted on an edited subset.
  base: rotation-forest
  params: {editor: reduced}
  cost: 15
edited-rotation-forest-ica:
  description: The edited Rotation Forest, on independent components.
  base: edited-rotation-forest
  params: {projection: ica}
  cost: 30

input-decimated:
  description: Input Decimated Ensemble, with one C4.5 tree on each class's principal components.
  estimator: foldwise.models.InputDecimatedClassifier
  preprocess: none
  cost: 2
input-decimated-ica:
  description: The Input Decimated Ensemble, on independent components.
  base: input-decimated
  params: {projection: ica}
  cost: 10
edited-input-decimated:
  description: Input Decimated Ensemble, with one C4.5 tree for each class in each of 50 edited subsets.
  base: input-decimated
  params: {editor: reduced}
  cost: 50
edited-input-decimated-ica:
  description: The edited Input Decimated Ensemble, on independent components.
  base: edited-input-decimated
  params: {projection: ica}
  cost: 400

bagging:
  description: Bagging of 50 CART trees.
  estimator: sklearn.ensemble.BaggingClassifier
  params: {n_estimators: 50}
  preprocess: [impute, one-hot, min-max]
  cost: 30
random-subspace:
  description: 50 CART trees, each on a random half of the columns.
  base: bagging
  params: {bootstrap: false, max_features: 0.5}
adaboost:
  description: AdaBoost (SAMME) of 50 CART trees of depth 3.
  estimator: sklearn.ensemble.AdaBoostClassifier
  params:
    n_estimators: 50
    estimator: {estimator: sklearn.tree.DecisionTreeClassifier, params: {max_depth: 3}}
  preprocess: [impute, one-hot, min-max]
  cost: 25
rotboost:
  description: RotBoost, with 5 rounds of boosted C4.5 on each of 10 rotations.
  estimator: foldwise.models.RotBoostClassifier
  preprocess: none
  cost: 30
multiboost:
  description: MultiBoost of 50 C4.5 trees in 7 sub-committees.
  estimator: foldwise.models.MultiBoostClassifier
  params: {n_estimators: 50}
  preprocess: none
  cost: 25
arcing:
  description: Arc-x4 of 50 C4.5 trees.
  estimator: foldwise.models.ArcingClassifier
  preprocess: none
  cost: 12
class-switching:
  description: 50 full trees, each on rows of which some are relabelled at random.
  estimator: foldwise.models.ClassSwitchingClassifier
  preprocess: none
  cost: 60
decorate:
  description: DECORATE of up to 50 C4.5 trees, from at most 150 trials.
  estimator: foldwise.models.DecorateClassifier
  params: {n_estimators: 50, max_trials: 150}
  preprocess: none
  cost: 100
