"""The evolutionary product-unit neural network classifier."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from foldwise.models.base import Classifier, Labels, generator_from
from foldwise.models.encoding import NumericEncoder, Scaler
from foldwise.models.product_units.evolution import Evolution
from foldwise.models.product_units.formula import Formula, plot_curves, shifted
from foldwise.models.product_units.forward import Rows, class_totals, distinct_rows
from foldwise.models.table import Table
from foldwise.models.vectors.draws import stream_from

INPUT_RANGES = {"product": (1.0, 2.0), "sigmoid": (0.1, 0.9)}


class EPUNNClassifier(Classifier):
    """A softmax over sums of products of powers of the inputs, whose structure and weights evolve together.

    Missing cells get the training mean or commonest level, nominal columns become indicators, and each input is
    mapped from its training range onto [1, 2]. A value outside that range counts as the nearest end.

    Parameters
    ----------
    max_hidden : int, default=4
        The most hidden nodes that a network may have.
    population_size : int, default=1000
        The search starts from the best of ten times as many random networks.
    max_generations : int, default=200
    patience : int or None, default=20
        Stop after this many generations in which neither the best nor the elite's mean fitness rose.
    hidden_unit : {"product", "sigmoid"}, default="product"
        Sigmoid units have a bias, and inputs in [0.1, 0.9].
    select : {"fitness", "accuracy"}, default="fitness"
        Return the network with the least cross-entropy or, as KEEL does, keep and return the most accurate one.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    formula_ : Formula
        The exponents, coefficients and biases.
    loss_ : float
        The mean training cross-entropy of the returned network, in nats.
    loss_curve_ : ndarray of shape (n_generations_ + 1,)
        That of the fittest network, at the start and after each generation.
    n_generations_ : int
    evaluations_ : int
        How often the search computed a cross-entropy over the training rows.
    size_ : int
        The number of non-zero weights.

    References
    ----------
    Martínez-Estudillo, Hervás-Martínez, Gutiérrez and Martínez-Estudillo, "Evolutionary product-unit neural networks
    classifiers", Neurocomputing 72, 2008.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> EPUNNClassifier(random_state=0).fit(X, y).score(X, y) > 0.95
    True
    """

    _parameter_constraints = {
        "max_hidden": [Interval(Integral, 1, None, closed="left")],
        "population_size": [Interval(Integral, 2, None, closed="left")],
        "max_generations": [Interval(Integral, 0, None, closed="left")],
        "patience": [Interval(Integral, 1, None, closed="left"), None],
        "hidden_unit": [StrOptions(set(INPUT_RANGES))],
        "select": [StrOptions({"fitness", "accuracy"})],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        *,
        max_hidden: int = 4,
        population_size: int = 1000,
        max_generations: int = 200,
        patience: int | None = 20,
        hidden_unit: str = "product",
        select: str = "fitness",
        random_state: Any = None,
    ) -> None:
        self.max_hidden = max_hidden
        self.population_size = population_size
        self.max_generations = max_generations
        self.patience = patience
        self.hidden_unit = hidden_unit
        self.select = select
        self.random_state = random_state

    def describe(self) -> str:
        """The formula, with the names of the columns and classes."""
        self._require_fit()
        low, high = INPUT_RANGES[self.hidden_unit]
        definitions = []
        for position in self._varying:
            name, least = self._encoder.one_hot.columns[position].name, self._scaler.offset[position]
            width = self._scaler.spread[position] / (high - low)
            definitions.append(f"{low:g} + {shifted(name, least)} / {width:.6g}, kept within {low:g} to {high:g}")
        symbols = [f"u{position + 1}" for position in self._varying]
        return self.formula_.text(self.declared_classes_, symbols, definitions, self.formula_.inputs_used)

    def plot_convergence(self, ax: Any = None) -> Any:
        """Plot `loss_curve_`, and return the matplotlib axes."""
        self._require_fit()
        return plot_curves({"Cross-entropy of the fittest network": self.loss_curve_}, ax)

    def _fit(self, table: Table, labels: Labels) -> None:
        self._encoder = NumericEncoder(table, scale=None)
        encoded = self._encoder(table)
        self._scaler = Scaler.min_max(encoded)
        varies = self._scaler(encoded).values.max(axis=0) > 0.5
        self._varying = np.flatnonzero(varies) if varies.any() else np.arange(1)
        classes, codes = np.unique(labels.codes, return_inverse=True)
        if len(classes) > 1:
            self._evolve(self._inputs(table), classes, codes)
        else:
            self.formula_ = Formula.constant(classes, len(self._varying), np.ones(1))
            self.loss_, self.loss_curve_, self.evaluations_ = 0.0, np.zeros(1), 0
        self.n_generations_, self.size_ = len(self.loss_curve_) - 1, self.formula_.size

    def _evolve(self, inputs: np.ndarray, classes: np.ndarray, codes: np.ndarray) -> None:
        distinct, position = distinct_rows(inputs)
        rows = Rows.of(distinct, class_totals(position, codes), self.max_hidden, 0, self.hidden_unit == "sigmoid")
        evolution = Evolution(rows, int(self.population_size), stream_from(generator_from(self.random_state)))
        population = evolution.population

        def formula(slot: int) -> Formula:
            return Formula.of(classes, population.exponents[slot], population.coefficients[slot], rows.sigmoid)

        def accuracy(slot: int) -> float:
            return np.count_nonzero(formula(slot).scores(inputs).argmax(axis=1) == codes) / len(codes)

        best = evolution.run(self.max_generations, self.patience, accuracy if self.select == "accuracy" else None)
        self.formula_, self.loss_ = formula(best), float(population.losses[best])
        self.loss_curve_, self.evaluations_ = np.array(evolution.loss_curve), evolution.evaluations

    def _inputs(self, table: Table) -> np.ndarray:
        low, high = INPUT_RANGES[self.hidden_unit]
        scaled = low + (high - low) * self._scaler(self._encoder(table)).values[:, self._varying].clip(0, 1)
        return np.log(scaled) if self.hidden_unit == "product" else scaled

    def _probabilities(self, table: Table) -> np.ndarray:
        return self.formula_.probabilities(self._inputs(table), len(self.declared_classes_))
