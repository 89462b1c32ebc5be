"""Growing, collapsing and pruning a C4.5 tree."""

from typing import Any

import numpy as np

from foldwise.models.counting.lean import lean_helper, lean_kernel
from foldwise.models.counting.ranking import Ranked
from foldwise.models.counting.tally import part
from foldwise.models.counting.thresholds import SLACK
from foldwise.models.trees.nodes import PRUNING_MARGIN, Draft, add_children, distribute, pessimistic_errors, plant
from foldwise.models.trees.selection import Selector, choose_test


@lean_kernel
def grow(data: Ranked, draft: Draft, selector: Selector, n_cases: int) -> int:
    """Split until every node is a leaf, undo the subtrees that save no errors, and return the number of nodes used."""
    nodes, stack = draft.nodes, draft.stack
    plant(draft, n_cases)
    stack[0], height, n_nodes = 0, 1, 1
    while height:
        height -= 1
        index = stack[height]
        node = nodes[index]
        choose_test(data, selector, part(draft.cases, node.start, node.stop), node, draft.counts[index])
        if node.branches:
            n_nodes = add_children(nodes, index, n_nodes)
            distribute(data, draft, index)
            height = _push_children(node, stack, height)
    _collapse(nodes[:n_nodes])
    return n_nodes


@lean_kernel
def prune(data: Ranked, draft: Draft, n_nodes: int, raising: bool) -> None:
    """From the leaves up, replace a subtree by a leaf or by its heaviest branch where that is expected to do as well."""
    nodes, stack = draft.nodes, draft.stack
    stack[0], height = 0, 1
    while height:
        index = stack[height - 1]
        node = nodes[index]
        if node.branches and not node.opened:
            node.opened = 1
            distribute(data, draft, index)
            height = _push_children(node, stack, height)
            continue
        as_leaf = as_branch = as_subtree = pessimistic_errors(node, draft.confidence, draft.z)
        heaviest = index
        if node.branches:
            as_subtree, heaviest = _subtree_estimate(nodes, node), _heaviest_child(nodes, node)
            if raising and nodes[heaviest].branches:
                as_branch = _estimate_if_raised(data, draft, node, heaviest, n_nodes, stack[height:])
        if as_leaf < as_subtree + PRUNING_MARGIN and as_leaf < as_branch + PRUNING_MARGIN:
            node.branches, node.estimate = 0, as_leaf
        elif as_branch < as_subtree + PRUNING_MARGIN:
            _copy_test(nodes[heaviest], node)
            node.opened = 0
            continue
        else:
            node.estimate = as_subtree
        height -= 1


@lean_kernel
def list_nodes(nodes: np.ndarray, order: np.ndarray) -> int:
    """List the nodes still in the tree breadth first. `first` and `link` (the parent) become positions in the list."""
    order[0], nodes[0].link = 0, 0
    position, count = 0, 1
    while position < count:
        node = nodes[order[position]]
        for child in range(node.first, node.first + node.branches):
            nodes[child].link = position
        node.first, count = count, _push_children(node, order, count)
        position += 1
    return count


@lean_helper
def _push_children(node: Any, stack: np.ndarray, height: int) -> int:
    for branch in range(node.branches):
        stack[height + branch] = node.first + branch
    return height + node.branches


@lean_helper
def _collapse(nodes: np.ndarray) -> None:
    """Each node is judged by the training errors of the whole subtree that was grown below it."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        node.estimate = _subtree_estimate(nodes, node) if node.branches else node.errors
        if node.estimate >= node.errors - 1e-3:
            node.branches = 0


@lean_helper
def _subtree_estimate(nodes: np.ndarray, node: Any) -> float:
    estimate = 0.0
    for child in range(node.first, node.first + node.branches):
        estimate += nodes[child].estimate
    return estimate


@lean_helper
def _heaviest_child(nodes: np.ndarray, node: Any) -> int:
    heaviest = node.first
    for child in range(node.first, node.first + node.branches):
        if nodes[child].weight > nodes[heaviest].weight - SLACK:
            heaviest = child
    return heaviest


@lean_helper
def _copy_test(source: Any, target: Any) -> None:
    target.column, target.cut, target.first, target.branches = source.column, source.cut, source.first, source.branches


@lean_helper
def _estimate_if_raised(data: Ranked, draft: Draft, node: Any, branch: int, n_nodes: int, stack: np.ndarray) -> float:
    """Feed all the node's cases to a copy of the branch, made in the unused nodes. `link` names each original."""
    nodes, root = draft.nodes, draft.nodes[n_nodes]
    root.start, root.stop, root.free, root.link = node.start, node.stop, node.free, branch
    stack[0], height, estimate = n_nodes, 1, 0.0
    n_nodes += 1
    while height:
        height -= 1
        index = stack[height]
        copy, original = nodes[index], nodes[nodes[index].link]
        if not original.branches:
            estimate += pessimistic_errors(copy, draft.confidence, draft.z)
            continue
        _copy_test(original, copy)
        n_nodes = add_children(nodes, index, n_nodes)
        for child in range(copy.branches):
            nodes[copy.first + child].link = original.first + child
        distribute(data, draft, index)
        height = _push_children(copy, stack, height)
    return estimate
