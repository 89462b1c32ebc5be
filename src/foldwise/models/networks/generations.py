"""The loop of the genetic algorithm."""

from typing import Any

import numpy as np

from foldwise.models.compiling import inlined, lean_helper, lean_kernel
from foldwise.models.networks.operators import Breeding, cross, draw_cuts, force_mutation, mutate, roulette
from foldwise.models.networks.survivors import UNKNOWN, Chromosomes, Contest, enter
from foldwise.models.networks.vectors import copy
from foldwise.models.vectors.draws import below, uniform


@lean_helper
def _place(source: Chromosomes, member: int, target: Chromosomes, position: int) -> None:
    copy(source.genes[member], target.genes[position])
    target.misses[position], target.errors[position] = source.misses[member], source.errors[member]


@inlined
def _select(population: Chromosomes, pool: Chromosomes, breeding: Breeding, n_rows: int) -> None:
    """Put the elite and the winners of the roulette in the pool, each at a random place, which pairs them."""
    for count in range(len(population.genes)):
        member = count if count < breeding.n_elite else roulette(population.misses, n_rows, breeding.stream)
        position = below(breeding.stream, count + 1)
        _place(pool, position, pool, count)
        _place(population, member, pool, position)


@inlined
def _add_children(pool: Chromosomes, size: int, breeding: Breeding) -> int:
    genes, filled = pool.genes, size
    for mother in range(0, size - 1, 2):
        if uniform(breeding.stream) < breeding.crossover_rate:
            share = draw_cuts(breeding)
            cross(genes[mother], genes[mother + 1], breeding.cuts, share, genes[filled], genes[filled + 1])
            pool.misses[filled] = pool.misses[filled + 1] = UNKNOWN
            filled += 2
    return filled


@inlined
def _fresh_copy(pool: Chromosomes, member: int, position: int) -> None:
    copy(pool.genes[member], pool.genes[position])
    pool.misses[position] = UNKNOWN


@inlined
def _add_mutants(pool: Chromosomes, size: int, breeding: Breeding) -> int:
    filled = size
    for member in range(size):
        _fresh_copy(pool, member, filled)
        filled += mutate(pool.genes[filled], breeding)
    return filled


@lean_helper
def _keep_best(contest: Contest, filled: int, breeding: Breeding, population: Chromosomes) -> None:
    """Make the best of the pool the population. Mutants make up for any lack of distinct ones."""
    kept: Any = np.int64(0)  # a literal would have `enter` compiled twice
    stuck = False
    for member in range(filled):
        kept = enter(contest, member, kept)
    while kept < len(population.genes):
        _fresh_copy(contest.pool, contest.ranking[below(breeding.stream, kept)], filled)
        force_mutation(contest.pool.genes[filled], breeding, stuck)
        before, kept = kept, enter(contest, filled, kept)
        filled, stuck = filled + kept - before, kept == before
    for place in range(kept):
        _place(contest.pool, contest.ranking[place], population, place)


@lean_kernel
def evolve(population: Chromosomes, contest: Contest, breeding: Breeding, least_misses: np.ndarray) -> None:
    """Rank the population, then breed it in place. `least_misses` gets the best's, first and after each generation."""
    size, pool = len(population.genes), contest.pool
    for generation in range(len(least_misses)):
        if generation == 0:
            for member in range(size):
                _place(population, member, pool, member)
            filled = size
        else:
            _select(population, pool, breeding, contest.rows.size)
            filled = _add_mutants(pool, _add_children(pool, size, breeding), breeding)
        _keep_best(contest, filled, breeding, population)
        least_misses[generation] = population.misses[0]
