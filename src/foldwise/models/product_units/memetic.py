"""A product-unit network whose structure evolves and whose weights are fitted by gradients."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.class_weight import compute_class_weight

from foldwise.models.base import Labels, WeightedClassifier, generator_from
from foldwise.models.product_units.factors import Factors
from foldwise.models.product_units.formula import Formula, plot_curves
from foldwise.models.product_units.forward import class_totals, distinct_rows
from foldwise.models.product_units.selection import Breeder
from foldwise.models.product_units.training import Network, Penalty, Trainer
from foldwise.models.product_units.tuning import InnerFold, choose_penalty, held_out_masks
from foldwise.models.table import Table

RARE_RATIO, MOST_LIFT = 2.0, 4.0


class MemeticPUNNClassifier(WeightedClassifier):
    """A softmax over a few product units and linear terms: one sparse formula that a person can read.

    Cross-validation on the training rows sets the strength of an elastic-net penalty. Then evolution adds, removes
    and fuses nodes and links, and L-BFGS fits the weights of each child. Missing cells get the training mean or
    commonest level, and a value outside the training range counts as the nearest end.

    Parameters
    ----------
    max_hidden : int or None, default=None
        The most product units. None follows the number of classes and rows, up to 64.
    penalty : float or None, default=None
        The strength of the penalty, where 1 suits most small tables. None chooses it by cross-validation.
    population_size : int, default=3
    max_generations : int, default=10
    class_weight : {"rare", "balanced"}, dict or None, default="rare"
        "rare" multiplies a class that is r > 2 times rarer than the commonest by sqrt(r / 2), and by 4 at most.
        That raises its probabilities above its frequency; None leaves them calibrated.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    formula_ : Formula
        The exponents, coefficients, slopes and biases.
    penalty_ : Penalty
        The strengths used for the linear terms and for the product units; the second is infinite if none helped.
    loss_ : float
        What evolution minimised: the weighted cross-entropy, the penalty and a price per weight, per training row.
    loss_curve_ : ndarray of shape (n_generations_ + 1,)
        The least of that at the start and after each generation.
    n_generations_ : int
    evaluations_ : int
        How often a loss and its gradient were computed, cross-validation included.
    size_ : int
        The number of non-zero weights.

    References
    ----------
    Hervás-Martínez, Martínez-Estudillo and Carbonero-Ruz, Neural Networks 21, 2008, put linear terms beside product
    units. Andrew and Gao, "Scalable training of L1-regularized log-linear models", ICML 2007, give the descent.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> MemeticPUNNClassifier(random_state=0).fit(X, y).score(X, y) > 0.95
    True
    """

    _parameter_constraints = {
        "max_hidden": [Interval(Integral, 1, None, closed="left"), None],
        "penalty": [Interval(Real, 1e-6, 1e6, closed="both"), None],
        "population_size": [Interval(Integral, 1, None, closed="left")],
        "max_generations": [Interval(Integral, 0, None, closed="left")],
        "class_weight": [StrOptions({"rare", "balanced"}), dict, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        *,
        max_hidden: int | None = None,
        penalty: float | None = None,
        population_size: int = 3,
        max_generations: int = 10,
        class_weight: str | dict[Any, float] | None = "rare",
        random_state: Any = None,
    ) -> None:
        self.max_hidden = max_hidden
        self.penalty = penalty
        self.population_size = population_size
        self.max_generations = max_generations
        self.class_weight = class_weight
        self.random_state = random_state

    def describe(self) -> str:
        """The formula, with the names of the columns and classes."""
        self._require_fit()
        symbols, needed = self._factors.symbols, self._factors.with_dependencies(self.formula_.inputs_used)
        return self.formula_.text(self.declared_classes_, symbols, self._factors.definitions, needed)

    def plot_convergence(self, ax: Any = None) -> Any:
        """Plot `loss_curve_`, and return the matplotlib axes."""
        self._require_fit()
        return plot_curves({"Penalised loss of the best network": self.loss_curve_}, ax)

    def _fit_weighted(self, table: Table, labels: Labels, weights: np.ndarray) -> None:
        self._factors = Factors(table)
        classes, codes = np.unique(labels.codes, return_inverse=True)
        weights = weights * self._class_weights(labels, classes, np.bincount(codes, weights))[codes]
        if len(classes) > 1 and len(self._factors.kept):
            self._search(self._factors(table), classes, codes, weights / weights.mean())
        else:
            shares = np.bincount(codes, weights) / weights.sum()
            self.formula_ = Formula.constant(classes, len(self._factors.symbols), shares)
            self.penalty_, self.evaluations_ = Penalty(np.inf, np.inf), 0
            self.loss_curve_ = np.array([-shares @ self.formula_.biases])
        self.loss_, self.n_generations_ = float(self.loss_curve_[-1]), len(self.loss_curve_) - 1
        self.size_ = self.formula_.size

    def _class_weights(self, labels: Labels, classes: np.ndarray, totals: np.ndarray) -> np.ndarray:
        if self.class_weight == "rare":
            return np.sqrt(totals.max() / totals / RARE_RATIO).clip(1, MOST_LIFT)
        names = labels.classes[classes]
        weights = compute_class_weight(self.class_weight, classes=names, y=names, sample_weight=totals)
        if not (np.isfinite(weights) & (weights > 0)).all():
            raise ValueError("Every class_weight must be finite and above 0; drop a class's rows to leave it out.")
        return weights

    def _search(self, inputs: np.ndarray, classes: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> None:
        generator, (distinct, position) = generator_from(self.random_state), distinct_rows(inputs)
        max_hidden = int(self.max_hidden or min(4 + len(classes) + len(distinct) // 300, 12 + 2 * len(classes), 64))

        def trainer_on(row_weights: np.ndarray) -> Trainer:
            return Trainer(self._factors, distinct, class_totals(position, codes, row_weights), max_hidden)

        def fold_of(held_out: np.ndarray) -> InnerFold:
            targets = class_totals(position, codes, weights * held_out)
            scored = targets.any(axis=1)
            return InnerFold(trainer_on(weights * ~held_out), distinct[scored].astype(np.float64), targets[scored])

        folds: list[InnerFold] = []
        founders: list[Network] = []
        if self.penalty is None:
            folds = [fold_of(held_out) for held_out in held_out_masks(codes, generator)]
            _, self.penalty_, founders = choose_penalty(folds, max_hidden, generator)
        else:
            self.penalty_ = Penalty(float(self.penalty), float(self.penalty))
        trainer = trainer_on(weights)
        trainer.set_penalty(self.penalty_)
        breeder = Breeder(trainer, self.penalty_.hidden, generator)
        if self.penalty_.hidden == np.inf:
            best, self.loss_curve_ = breeder.evolve(founders[:1], 0)
        else:
            best, self.loss_curve_ = breeder.evolve(breeder.fill(founders, self.population_size), self.max_generations)
        self.formula_ = trainer.formula(best, classes)
        self.evaluations_ = trainer.evaluations + sum(fold.trainer.evaluations for fold in folds)

    def _probabilities(self, table: Table) -> np.ndarray:
        return self.formula_.probabilities(self._factors(table), len(self.declared_classes_))
