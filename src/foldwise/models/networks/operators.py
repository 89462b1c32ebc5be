"""Selection, crossover and mutation of chromosomes, which are weight vectors."""

import math
from typing import NamedTuple

import numpy as np

from foldwise.models.compiling import inlined, lean_helper
from foldwise.models.vectors.draws import below, normal, uniform

CROSSOVERS = ("one-point", "multipoint", "arithmetic", "uniform")
ONE_POINT, MULTIPOINT, ARITHMETIC, UNIFORM = range(len(CROSSOVERS))


class Breeding(NamedTuple):
    n_elite: int
    crossover: int
    max_cuts: int
    crossover_rate: float
    mutation_rate: float
    low: np.ndarray
    high: np.ndarray
    """Each gene's range in the first population."""
    cuts: np.ndarray
    """Room to mark the genes at which the parents change places."""
    stream: np.ndarray


@inlined
def roulette(misses: np.ndarray, n_rows: int, stream: np.ndarray) -> int:
    """A member, drawn in proportion to its accuracy."""
    hits = 0
    for member in range(len(misses)):
        hits += n_rows - misses[member]
    if hits == 0:
        return below(stream, len(misses))
    ball, member = uniform(stream) * hits, 0
    while ball >= n_rows - misses[member]:
        ball -= n_rows - misses[member]
        member += 1
    return member


@inlined
def draw_cuts(breeding: Breeding) -> float:
    """Mark the cuts of one crossover, and return the first parent's share in the first child before any cut."""
    cuts, stream = breeding.cuts, breeding.stream
    for gene in range(len(cuts)):
        cuts[gene] = breeding.crossover == UNIFORM and below(stream, 2) == 1
    if breeding.crossover != UNIFORM:
        left = 1 if breeding.crossover == ONE_POINT else 1 + below(stream, min(breeding.max_cuts, len(cuts) - 1))
        while left:
            gene = 1 + below(stream, len(cuts) - 1)
            left -= not cuts[gene]
            cuts[gene] = True
    return uniform(stream) if breeding.crossover == ARITHMETIC else 1.0


@inlined
def cross(
    mother: np.ndarray, father: np.ndarray, cuts: np.ndarray, share: float, daughter: np.ndarray, son: np.ndarray
) -> None:
    """The mix is made in float64, so that a gene on which the parents agree comes through unchanged."""
    rest = 1 - share
    for gene in range(len(cuts)):
        if cuts[gene]:
            share, rest = rest, share
        daughter[gene] = share * mother[gene] + rest * father[gene]
        son[gene] = rest * mother[gene] + share * father[gene]


@inlined
def _redraw(chromosome: np.ndarray, gene: int, breeding: Breeding) -> None:
    chromosome[gene] = breeding.low[gene] + uniform(breeding.stream) * (breeding.high[gene] - breeding.low[gene])


@lean_helper
def mutate(chromosome: np.ndarray, breeding: Breeding) -> bool:
    """Redraw each gene at the mutation rate, and say whether any was. The gaps between them are geometric."""
    gene, mutated, log_spared = -1.0, False, math.log1p(-breeding.mutation_rate)
    while breeding.mutation_rate > 0:
        gene += 1 + np.floor(math.log(uniform(breeding.stream)) / log_spared)
        if gene >= len(chromosome):
            break
        _redraw(chromosome, int(gene), breeding)
        mutated = True
    return mutated


@inlined
def force_mutation(chromosome: np.ndarray, breeding: Breeding, with_noise: bool) -> None:
    """Mutate one gene at least: by unit normal noise if asked, or if its range is empty."""
    if not mutate(chromosome, breeding) or with_noise:
        gene = below(breeding.stream, len(chromosome))
        if with_noise or breeding.low[gene] == breeding.high[gene]:
            chromosome[gene] += normal(breeding.stream)
        else:
            _redraw(chromosome, gene, breeding)
