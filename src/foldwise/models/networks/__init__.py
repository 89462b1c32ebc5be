"""Two-layer perceptrons trained by scaled conjugate gradient, and refined by retraining or a genetic algorithm."""
