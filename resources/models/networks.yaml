searched-mlp:
  description: Perceptron with two hidden layers, the best of a search over their sizes.
  estimator: foldwise.models.SearchedMLPClassifier
  preprocess: none
  cost: 100

rt1:
  description: Searched perceptron, retrained from shrunken weights on one validation split.
  estimator: foldwise.models.RetrainedMLPClassifier
  params: {resplit: once}
  preprocess: none
  tags: {mechanism: RT}
  cost: 110
rt2:
  description: Searched perceptron, retrained with a new validation split in each round.
  base: rt1
  params: {resplit: round}
rt3:
  description: Searched perceptron, retrained with a new validation split for each training.
  base: rt1
  params: {resplit: training}

gao:
  description: Searched perceptron, refined by a genetic algorithm with one-point crossover.
  estimator: foldwise.models.GeneticMLPClassifier
  params: {crossover: one-point}
  preprocess: none
  tags: {mechanism: GA}
  cost: 130
gam:
  description: Searched perceptron, refined by a genetic algorithm with multipoint crossover.
  base: gao
  params: {crossover: multipoint}
gaa:
  description: Searched perceptron, refined by a genetic algorithm with arithmetic crossover.
  base: gao
  params: {crossover: arithmetic}
gau:
  description: Searched perceptron, refined by a genetic algorithm with uniform crossover.
  base: gao
  params: {crossover: uniform}
