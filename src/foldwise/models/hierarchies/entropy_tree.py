"""An unpruned entropy tree whose tests ask whether a row holds an item."""

import numpy as np

from foldwise.models.compiling import lean_helper, lean_kernel
from foldwise.models.counting.entropy import xlogx_table
from foldwise.models.hierarchies.items import Rows, Training, count_row
from foldwise.models.hierarchies.verdicts import Verdicts, choose

# A test has an item and two children from FIRST on. A leaf has COUNT entries there, each a branch and its rows.
ITEM, FIRST, COUNT = 0, 1, 2
BRANCH, ROWS = 0, 1
LEAF = -1
TIE = 1e-9


class TreeLearner:
    gives_confidences = False

    def __init__(self, training: Training) -> None:
        self._training, self._sizes = training, training.sizes.tolist()

    def fit(self, members: list[int]) -> "EntropyTree":
        rows, order, spans, dropping = self._training
        n_rows, known = sum(self._sizes[span] for span in members), rows.itemiser.known
        cases, pending = np.empty((2, n_rows, 2), np.int64), np.empty((n_rows, 3), np.int64)
        tree = np.empty((3 * n_rows, 3), np.int32)
        tallies, terms = np.zeros((2, len(known)), np.uint32), np.zeros(len(known))
        _list_cases(order, spans.take(members, axis=0), cases[0])
        size = _grow(
            rows.cells, known, rows.itemiser.column_of, xlogx_table(n_rows), cases, pending, tallies, terms, tree
        )
        return EntropyTree(tree[:size].copy(), len(members), dropping)


class EntropyTree:
    def __init__(self, tree: np.ndarray, width: int, dropping: bool) -> None:
        self._tree, self._width, self._dropping, self.nbytes = tree, width, dropping, tree.nbytes

    def judge(self, query: Rows, rows: np.ndarray, verdicts: Verdicts) -> None:
        scores = verdicts.scores
        _descend(self._tree, self._width, self._dropping, query.itemiser.column_of, query.cells, rows, scores)
        choose(scores, verdicts.choices)


@lean_kernel
def _list_cases(order: np.ndarray, spans: np.ndarray, cases: np.ndarray) -> None:
    """Each row with its branch. They stay sorted by branch within every node of the tree."""
    count = 0
    for branch in range(len(spans)):
        for position in range(spans[branch, 0], spans[branch, 1]):
            cases[count, 0], cases[count, 1] = order[position], branch
            count += 1


@lean_kernel
def _grow(
    cells: np.ndarray,
    known: np.ndarray,
    column_of: np.ndarray,
    xlogx: np.ndarray,
    cases: np.ndarray,
    pending: np.ndarray,
    tallies: np.ndarray,
    terms: np.ndarray,
    tree: np.ndarray,
) -> int:
    size = height = 1
    pending[0, 0], pending[0, 1], pending[0, 2] = 0, 0, cases.shape[1]
    while height:
        height -= 1
        node, start, stop = pending[height, 0], pending[height, 1], pending[height, 2]
        own = cases[0, start:stop]
        item = LEAF if own[0, 1] == own[-1, 1] else _best_item(cells, known, xlogx, own, tallies[0], tallies[1], terms)
        tree[node, ITEM], tree[node, FIRST] = item, size
        if item == LEAF:
            tree[node, COUNT] = _write_leaf(own, tree[size:])
            size += tree[node, COUNT]
            continue
        middle = start + _partition(cells, column_of[item], item, own, cases[1])
        pending[height, 0], pending[height, 1], pending[height, 2] = size, start, middle
        pending[height + 1, 0], pending[height + 1, 1], pending[height + 1, 2] = size + 1, middle, stop
        height, size = height + 2, size + 2
    return size


@lean_helper
def _best_item(
    cells: np.ndarray,
    known: np.ndarray,
    xlogx: np.ndarray,
    cases: np.ndarray,
    in_branch: np.ndarray,
    holding: np.ndarray,
    terms: np.ndarray,
) -> int:
    """The first item that leaves the least entropy, or LEAF if none divides the cases. The tallies end at zero."""
    run = 0
    for case in range(len(cases)):
        count_row(cells, cases[case, 0], 1, in_branch)
        run += 1
        if case + 1 == len(cases) or cases[case + 1, 1] != cases[case, 1]:
            for item in range(len(known)):
                terms[item] += xlogx[in_branch[item]] + xlogx[np.uint64(run - in_branch[item])]
                holding[item] += in_branch[item]
                in_branch[item] = 0
            run = 0
    best, least = LEAF, np.inf
    for item in range(len(known)):
        information = xlogx[holding[item]] + xlogx[np.uint64(len(cases) - holding[item])] - terms[item]
        if information < least - TIE and known[item] and 0 < holding[item] < len(cases):
            best, least = item, information
        holding[item], terms[item] = 0, 0.0
    return best


@lean_helper
def _partition(cells: np.ndarray, column: int, item: int, cases: np.ndarray, spare: np.ndarray) -> int:
    """Move the cases that lack the item to the front, keeping their order, and return how many they are."""
    lacking = holding = 0
    for case in range(len(cases)):
        row, branch = cases[case, 0], cases[case, 1]
        cases[np.uint64(lacking), 0], cases[np.uint64(lacking), 1] = row, branch
        spare[np.uint64(holding), 0], spare[np.uint64(holding), 1] = row, branch
        holds = cells[np.uint64(row), column] == item
        lacking, holding = lacking + 1 - holds, holding + holds
    for case in range(holding):
        cases[np.uint64(lacking + case), 0], cases[np.uint64(lacking + case), 1] = spare[case, 0], spare[case, 1]
    return lacking


@lean_helper
def _write_leaf(cases: np.ndarray, entries: np.ndarray) -> int:
    count = 0
    for case in range(len(cases)):
        if not count or cases[case, 1] != entries[count - 1, BRANCH]:
            entries[count, BRANCH], entries[count, ROWS] = cases[case, 1], 0
            count += 1
        entries[count - 1, ROWS] += 1
    return count


@lean_kernel
def _descend(
    tree: np.ndarray,
    width: int,
    dropping: bool,
    column_of: np.ndarray,
    cells: np.ndarray,
    rows: np.ndarray,
    scores: np.ndarray,
) -> None:
    for visit in range(len(rows)):
        node, row = np.uint32(0), np.uint64(rows[visit])
        while tree[node, ITEM] != LEAF:
            item = np.uint32(tree[node, ITEM])
            node = np.uint32(tree[node, FIRST] + (cells[row, np.uint64(column_of[item])] == item))
        entries = tree[tree[node, FIRST] : tree[node, FIRST] + tree[node, COUNT]]
        total = 0
        for entry in range(len(entries)):
            total += entries[entry, ROWS]
        for branch in range(width if dropping else 0):
            scores[visit, branch] = 1.0
        for entry in range(len(entries)):
            count = entries[entry, ROWS]
            scores[visit, entries[entry, BRANCH]] = (total - count if dropping else count) / total
