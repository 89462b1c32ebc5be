"""The cross-entropy of a network over blocks of training rows.

A network is two matrices in which 0 is an absent link, and the number of hidden nodes in use, which come first:
`exponents[node, input]`, whose last column is the bias of a sigmoid node, and `coefficients[output, term]`, whose
terms are the hidden nodes, then the bias, then any linear terms.
"""

from typing import Any, NamedTuple

import numpy as np

from foldwise.models.product_units.lanes import (
    WIDTH,
    aligned_zeros,
    exp,
    in_blocks,
    inlined,
    larger,
    load,
    log,
    routine,
    smaller,
    spread,
    store,
    total,
)

EXP_LIMIT = 60.0
"""Arguments of exp are clipped to this, so that a weighted sum of the results stays a normal float32."""
BLOCKS_PER_SUM = 64
"""How many blocks are added in float32 before the sum moves to float64."""


class Rows(NamedTuple):
    """The training rows in blocks, and room to evaluate one network on them."""

    inputs: np.ndarray
    """The inputs (their logarithms, for product units), then ones."""
    targets: np.ndarray
    """Each row's share of the total weight in each class, then in all."""
    terms: np.ndarray
    scores: np.ndarray
    links: np.ndarray
    """Room for the positions of one layer's links."""
    sigmoid: bool

    @classmethod
    def of(cls, inputs: np.ndarray, targets: np.ndarray, max_hidden: int, n_linear: int, sigmoid: bool) -> "Rows":
        """The first `n_linear` inputs are terms too."""
        blocks = in_blocks(np.column_stack([inputs, np.ones(len(inputs))]))
        terms = aligned_zeros(len(blocks), max_hidden + 1 + n_linear, WIDTH)
        terms[:, max_hidden], terms[:, max_hidden + 1 :] = 1, blocks[:, :n_linear]
        n_classes = targets.shape[1]
        links = np.zeros((max_hidden + 1) * (blocks.shape[1] + n_classes), np.uint32)
        return cls(blocks, target_blocks(targets), terms, aligned_zeros(1, n_classes, WIDTH), links, sigmoid)


def target_blocks(targets: np.ndarray) -> np.ndarray:
    return in_blocks(np.column_stack([targets, targets.sum(axis=1)]) / targets.sum())


def distinct_rows(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, which is all that needs evaluating, and each row's position among them."""
    values = np.ascontiguousarray(inputs, np.float32)
    _, first, position = np.unique(values.view(f"V{values[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    return values[first], position


def class_totals(position: np.ndarray, codes: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The weight of each class in each distinct row."""
    shape = position.max() + 1, codes.max() + 1
    return np.bincount(position * shape[1] + codes, weights, shape[0] * shape[1]).reshape(shape)


@inlined
def list_links(weights: np.ndarray, target: int, links: np.ndarray) -> int:
    """Write the sources that a target is linked to, without a branch to mispredict, and count them."""
    count = 0
    for source in range(weights.shape[1]):
        links[np.uint64(count)] = source
        count += weights[target, source] != 0
    return count


@inlined
def linked_sum(weights: np.ndarray, target: int, links: np.ndarray, count: int, sources: np.ndarray, block: int) -> Any:
    result = spread(0)
    for link in range(count):
        result = result + weights[target, links[link]] * load(sources, block, links[link])
    return result


@inlined
def activate(rows: Rows, exponents: np.ndarray, node: int, first: int, last: int) -> None:
    """Compute one hidden node's term on a range of blocks."""
    count = list_links(exponents, node, rows.links)
    for block in range(first, last):
        net = linked_sum(exponents, node, rows.links, count, rows.inputs, block)
        value = exp(smaller(larger(net, -EXP_LIMIT), EXP_LIMIT))
        store(rows.terms, block, node, value / (value + 1.0) if rows.sigmoid else value)


@inlined
def _score(rows: Rows, coefficients: np.ndarray, output: int, block: int) -> Any:
    bias = coefficients.shape[1] - 1
    score = spread(coefficients[output, np.uint64(bias)])
    for node in range(bias):
        score = score + coefficients[output, node] * load(rows.terms, block, node)
    return score


@inlined
def softmax_loss(scores: np.ndarray, at: int, top: Any, targets: np.ndarray, block: int) -> tuple[Any, Any]:
    """A block's weighted losses, given its largest scores. Leaves the softmax's numerators; returns their sum too."""
    n_classes = scores.shape[1]
    normaliser, loss = spread(0), spread(0)
    for k in range(n_classes):
        lag = load(scores, at, k) - top
        numerator = exp(larger(lag, -EXP_LIMIT))
        store(scores, at, k, numerator)
        normaliser = normaliser + numerator
        loss = loss - load(targets, block, k) * lag
    return loss + load(targets, block, n_classes) * log(normaliser), normaliser


@inlined
def logistic_loss(score: Any, targets: np.ndarray, block: int) -> tuple[Any, Any]:
    """The same for two classes, of which the second scores 0, with a single exp. Also returns exp(-|score|)."""
    top = larger(score, 0.0)
    lag = score - top
    odds = exp(larger(lag - top, -EXP_LIMIT))
    loss = load(targets, block, 1) * top - load(targets, block, 0) * lag
    return loss + load(targets, block, 2) * log(odds + 1.0), odds


@inlined
def _block_loss(rows: Rows, coefficients: np.ndarray, block: int) -> Any:
    n_outputs = len(coefficients)
    if n_outputs == 1:
        return logistic_loss(_score(rows, coefficients, 0, block), rows.targets, block)[0]
    top = spread(0)
    store(rows.scores, 0, n_outputs, top)
    for output in range(n_outputs):
        score = _score(rows, coefficients, output, block)
        store(rows.scores, 0, output, score)
        top = larger(score, top)
    return softmax_loss(rows.scores, 0, top, rows.targets, block)[0]


@routine
def cross_entropy(rows: Rows, exponents: np.ndarray, coefficients: np.ndarray, stale: int, n_stale: int) -> float:
    """The mean loss of a network with no linear terms, whose last class scores 0.

    Only `n_stale` hidden nodes, from `stale` on, are computed; the others keep their values from the last call.
    """
    loss = 0.0
    for first in range(0, len(rows.inputs), BLOCKS_PER_SUM):
        last = min(first + BLOCKS_PER_SUM, len(rows.inputs))
        for node in range(stale, stale + n_stale):
            activate(rows, exponents, node, first, last)
        losses = spread(0)
        for block in range(first, last):
            losses = losses + _block_loss(rows, coefficients, block)
        loss += total(losses)
    return loss
