"""A fitted C4.5 tree. Ensembles can fit and query it directly, and share one `Ranked` table among their trees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foldwise.models.counting.lean import lean_kernel, with_enough_room
from foldwise.models.counting.ranking import Ranked
from foldwise.models.counting.tally import Cases
from foldwise.models.counting.text import number, verdict
from foldwise.models.counting.thresholds import SLACK
from foldwise.models.table import Column
from foldwise.models.trees.growing import grow, list_nodes
from foldwise.models.trees.nodes import Draft
from foldwise.models.trees.selection import Selector


class Tree(NamedTuple):
    """One entry per node, breadth first. A node's children lie side by side from `first`; a leaf has no branches."""

    column: np.ndarray
    threshold: np.ndarray
    """NaN unless the test is numeric."""
    first: np.ndarray
    branches: np.ndarray
    share: np.ndarray
    """The part of a row that comes here when it lacks the value that the parent tests."""
    weight: np.ndarray
    frequencies: np.ndarray
    """Node by class. An empty leaf has its parent's."""

    @property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.branches == 0))

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        """Class probabilities for the `values` of a table."""
        result = np.zeros((len(values), self.frequencies.shape[1]))
        _descend(self, values, result, np.empty(len(self.first), np.int64), np.empty(len(self.first)))
        return result

    def describe(self, columns: Sequence[Column], classes: np.ndarray) -> str:
        lines, pending = [], [(0, -1, "every row")]
        while pending:
            node, depth, test = pending.pop()
            if not self.branches[node]:
                frequencies, weight = self.frequencies[node], self.weight[node]
                answer = verdict(frequencies * weight, classes) if weight else f"{classes[frequencies.argmax()]} (0)"
                lines.append(f"{'|   ' * depth}{test}: {answer}")
                continue
            if node:
                lines.append("|   " * depth + test)
            (name, levels), threshold = columns[self.column[node]], number(self.threshold[node])
            outcomes = [f"= {level}" for level in levels] if levels else [f"<= {threshold}", f"> {threshold}"]
            children = enumerate(outcomes, start=self.first[node])
            pending += reversed([(child, depth + 1, f"{name} {outcome}") for child, outcome in children])
        return "\n".join(lines)


def fit_tree(
    data: Ranked,
    labels: np.ndarray,
    n_classes: int,
    weights: np.ndarray,
    *,
    confidence: float = 0.25,
    min_leaf: float = 2,
    pruned: bool = True,
    raising: bool = True,
) -> Tree:
    """C4.5 on the rows of positive float64 weight. A weight of 1 counts as one row."""
    cases = Cases.of(np.flatnonzero(weights), labels, weights)
    selector = Selector.of(data, len(cases.keys), n_classes, min_leaf)

    def attempt(room: int) -> Draft:
        draft = Draft.of(cases, n_classes, confidence, room)
        grow(data, draft, selector, len(cases.keys), bool(pruned), bool(raising))
        return draft

    return _finish(data, with_enough_room(attempt))


def _finish(data: Ranked, draft: Draft) -> Tree:
    order = draft.stack[: list_nodes(draft.nodes, draft.stack)]
    nodes = draft.nodes.take(order)
    first, branches, share, weight = (nodes[field].copy() for field in ("first", "branches", "share", "weight"))
    column = np.where(branches, nodes["column"], 0)
    numeric = (branches > 0) & ~data.nominal[column]
    threshold = np.full(len(nodes), np.nan)
    threshold[numeric] = data.values[column[numeric], nodes["cut"][numeric]]
    counts = draft.counts[np.where(weight > 0, order, order[nodes["parent"]])]
    return Tree(column, threshold, first, branches, share, weight, counts / counts.sum(axis=1, keepdims=True))


@lean_kernel
def _descend(tree: Tree, values: np.ndarray, result: np.ndarray, pending: np.ndarray, shares: np.ndarray) -> None:
    for row in range(len(values)):
        pending[0], shares[0], height = 0, 1.0, 1
        while height:
            height -= 1
            node, share = pending[height], shares[height]
            while tree.branches[node] and not np.isnan(values[row, tree.column[node]]):
                value, threshold = values[row, tree.column[node]], tree.threshold[node]
                node = tree.first[node] + (int(value) if np.isnan(threshold) else int(value > threshold + SLACK))
            for child in range(tree.first[node], tree.first[node] + tree.branches[node]):
                pending[height], shares[height] = child, share * tree.share[child]
                height += tree.share[child] > 0
            if not tree.branches[node]:
                for label in range(result.shape[1]):
                    result[row, label] += share * tree.frequencies[node, label]
