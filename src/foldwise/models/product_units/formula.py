"""A fitted network as a formula: its probabilities in float64, its text and its convergence plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from foldwise.models.product_units.forward import EXP_LIMIT
from foldwise.models.text import weighted_sum


@dataclass(frozen=True, eq=False)
class Formula:
    """Class scores as a bias plus weighted hidden nodes and linear terms. Columns follow `classes`."""

    classes: np.ndarray
    """The positions, among the declared classes, of those that have training rows."""
    exponents: np.ndarray
    """By input and hidden node."""
    node_biases: np.ndarray
    coefficients: np.ndarray
    """By hidden node and class."""
    slopes: np.ndarray
    """By input and class, for as many of the first inputs as have linear terms."""
    biases: np.ndarray
    sigmoid: bool = False

    @classmethod
    def of(
        cls, classes: np.ndarray, exponents: np.ndarray, coefficients: np.ndarray, sigmoid: bool = False
    ) -> "Formula":
        """From the kernels' matrices. Unused nodes are dropped, and a class with no output scores 0."""
        max_hidden = len(exponents)
        weights = np.zeros((coefficients.shape[1], len(classes)))
        weights[:, : len(coefficients)] = coefficients.T
        used = np.flatnonzero(weights[:max_hidden].any(axis=1))
        nodes = exponents[used].T.astype(np.float64)
        return cls(
            classes, nodes[:-1], nodes[-1], weights[used], weights[max_hidden + 1 :], weights[max_hidden], sigmoid
        )

    @classmethod
    def constant(cls, classes: np.ndarray, n_inputs: int, probabilities: np.ndarray) -> "Formula":
        return cls.of(classes, np.zeros((0, n_inputs + 1)), np.log(probabilities)[:, None])

    @property
    def inputs_used(self) -> np.ndarray:
        used = np.count_nonzero(self.exponents, axis=1) > 0
        used[: len(self.slopes)] |= self.slopes.any(axis=1)
        return used

    @property
    def size(self) -> int:
        parts = self.exponents, self.node_biases, self.coefficients, self.slopes, self.biases
        return sum(int(np.count_nonzero(part)) for part in parts)

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        net = np.clip(inputs @ self.exponents + self.node_biases, -EXP_LIMIT, EXP_LIMIT)
        hidden = expit(net) if self.sigmoid else np.exp(net)
        return hidden @ self.coefficients + inputs[:, : len(self.slopes)] @ self.slopes + self.biases

    def probabilities(self, inputs: np.ndarray, n_declared: int) -> np.ndarray:
        probabilities = np.zeros((len(inputs), n_declared))
        probabilities[:, self.classes] = softmax(self.scores(inputs), axis=1)
        return probabilities

    def text(self, declared: np.ndarray, symbols: Sequence[str], definitions: Sequence[str], used: np.ndarray) -> str:
        """`symbols` name the bases of the powers (a sigmoid's inputs), and the `used` ones are defined below."""
        nodes = [f"h{node + 1}" for node in range(len(self.coefficients))]
        terms = nodes + [f"ln({symbol})" for symbol in symbols[: len(self.slopes)]]
        weights = np.vstack([self.coefficients, self.slopes])
        lines = ["The probabilities are the softmax of these scores:"]
        for name, bias, column in zip(declared[self.classes], self.biases, weights.T, strict=True):
            lines.append(f"  score({name}) = {weighted_sum(bias, column, terms)}")
        lines += ["where"] * bool(nodes or used.any())
        lines += [f"  {name} = {self._node_text(node, symbols)}" for node, name in enumerate(nodes)]
        lines += [f"  {symbols[position]} = {definitions[position]}" for position in np.flatnonzero(used).tolist()]
        return "\n".join(lines)

    def _node_text(self, node: int, symbols: Sequence[str]) -> str:
        if self.sigmoid:
            return f"sigmoid({weighted_sum(self.node_biases[node], self.exponents[:, node], symbols)})"
        powers = zip(symbols, self.exponents[:, node], strict=True)
        return " * ".join(f"{symbol}^{exponent:.6g}" for symbol, exponent in powers if exponent) or "1"


def shifted(name: str, zero: float) -> str:
    """A column minus a number, with digits enough for a column of timestamps."""
    return f"([{name}] {'+' if zero < 0 else '-'} {abs(zero):.12g})"


def plot_curves(curves: dict[str, np.ndarray], ax: Any = None) -> Any:
    """Losses by generation, on the given matplotlib axes or on new ones."""
    from matplotlib import pyplot, ticker  # slow to import, and a fit does not need it

    if ax is None:
        _, ax = pyplot.subplots(figsize=(6, 3.5), layout="constrained")
    for label, losses in curves.items():
        ax.plot(losses, label=label, marker="o" if len(losses) < 30 else None, markersize=3)
    ax.set(xlabel="Generation", ylabel="Loss per training row (nats)")
    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend(frameon=False)
    return ax
