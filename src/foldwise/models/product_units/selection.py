"""The memetic network's evolution: mutation changes which links exist, and descent fits their weights."""

from typing import NamedTuple

import numpy as np

from foldwise.models.compiling import lean_kernel
from foldwise.models.product_units.structure import Genetics, mutate_structure
from foldwise.models.product_units.training import Network, Trainer
from foldwise.models.vectors.draws import stream_from

WEIGHT_COST = 0.3
"""What a non-zero weight must save of the summed loss, unless the penalty is weak."""
FOUNDER_BUDGET, CHILD_BUDGET = 60, 30
GROW, PRUNE = 0.4, 0.2
"""The shares of children that gain a node at a misfit row, and that lose one. EPUNN's mutations make the rest."""
NODE_RANGE, LINK_RANGE, HEAT = 0.5, 0.05, 0.2


class Member(NamedTuple):
    cost: float
    """The penalised loss plus the price of the weights, per row."""
    network: Network


@lean_kernel
def _mutate(genetics: Genetics, exponents: np.ndarray, coefficients: np.ndarray, n_hidden: int, heat: float) -> int:
    return mutate_structure(genetics, exponents, coefficients, n_hidden, heat)


class Breeder:
    """Each generation, every member has one child, and the best of parents and children survive."""

    def __init__(self, trainer: Trainer, strength: float, generator: np.random.Generator) -> None:
        self.trainer, self.weight_cost, self.generator = trainer, WEIGHT_COST * min(1, strength), generator
        n_outputs, self.max_hidden, _ = trainer.layout
        shape = self.max_hidden, trainer.inputs.shape[1], n_outputs
        self.genetics = Genetics.of(shape, stream_from(generator), 1, False, (NODE_RANGE, LINK_RANGE))

    def fill(self, founders: list[Network], size: int) -> list[Network]:
        """Exactly `size` founders. Those that are lacking get as many new nodes as fit."""
        fresh = [self.trainer.blank() for _ in range(size - len(founders))]
        for network in fresh:
            self.trainer.add_nodes(network, self.max_hidden, self.generator)
        return founders[:size] + fresh

    def evolve(self, founders: list[Network], generations: int) -> tuple[Network, np.ndarray]:
        """The best network, and the least cost at the start and after each generation."""
        members = sorted((self._raise(network, FOUNDER_BUDGET) for network in founders), key=lambda one: one.cost)
        curve = [members[0].cost]
        for _ in range(generations):
            children = [self._child(parent.network) for parent in members]
            members = sorted(members + children, key=lambda one: one.cost)[: len(founders)]
            curve.append(members[0].cost)
        return members[0].network, np.array(curve)

    def _raise(self, network: Network, budget: int, links: np.ndarray | None = None) -> Member:
        loss = self.trainer.train(network, budget, links)
        return Member(loss + self.weight_cost * np.count_nonzero(network.weights) / self.trainer.total_weight, network)

    def _child(self, parent: Network) -> Member:
        child, choice = parent.copy(), self.generator.random()
        grows = choice < GROW or not child.n_hidden
        prunes = child.n_hidden == self.max_hidden if grows else choice < GROW + PRUNE
        if prunes:
            child.coefficients[:, self.generator.integers(child.n_hidden)] = 0
            child.drop_idle_nodes()
        elif not grows:
            child.n_hidden = _mutate(self.genetics, child.exponents, child.coefficients, child.n_hidden, HEAT)
        links = Network(child.weights != 0, *child.layout)
        links.coefficients[:, self.max_hidden :] = True
        if grows:
            links.exponents[child.n_hidden] = links.coefficients[:, child.n_hidden] = True
            self.trainer.add_nodes(child, 1, self.generator)
        return self._raise(child, CHILD_BUDGET, links.weights)
