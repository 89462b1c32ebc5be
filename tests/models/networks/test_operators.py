"""The genetic operators, run as plain Python."""

import numpy as np
import pytest

from foldwise.models.networks.operators import CROSSOVERS, Breeding, cross, draw_cuts, mutate, roulette
from foldwise.models.vectors.draws import stream_from

pytestmark = pytest.mark.filterwarnings("ignore:overflow")  # the random stream wraps around by design


def breeding_for(crossover="one-point", genes=12, mutation_rate=0.1):
    low, stream = np.arange(genes) + 1.0, stream_from(np.random.default_rng(0))
    return Breeding(3, CROSSOVERS.index(crossover), 5, 0.8, mutation_rate, low, low + 1, np.zeros(genes, bool), stream)


def children(mother, father, cuts, share):
    result = np.empty((2, len(mother)), np.float32)
    cross(np.array(mother, float), np.array(father, float), cuts, share, *result)
    return result


@pytest.mark.parametrize(
    ("cuts", "share", "expected"),
    [
        ([1], 1.0, [[1, 6, 7, 8], [5, 2, 3, 4]]),
        ([1, 3], 1.0, [[1, 6, 7, 4], [5, 2, 3, 8]]),
        ([2], 0.25, [[4, 5, 4, 5], [2, 3, 6, 7]]),
    ],
)
def test_worked_crossovers(cuts, share, expected):
    assert children([1, 2, 3, 4], [5, 6, 7, 8], np.isin(range(4), cuts), share).tolist() == expected


@pytest.mark.parametrize("crossover", CROSSOVERS)
def test_children_sum_to_their_parents_and_twins_breed_true(crossover):
    breeding = breeding_for(crossover)
    for parents in np.random.default_rng(0).normal(size=(30, 2, 12)).astype(np.float32):
        share = draw_cuts(breeding)
        np.testing.assert_allclose(children(*parents, breeding.cuts, share).sum(axis=0), parents.sum(axis=0), atol=1e-6)
        assert (children(parents[0], parents[0], breeding.cuts, share) == parents[0]).all()


@pytest.mark.parametrize(
    ("crossover", "genes", "counts"),
    [("one-point", 12, {1}), ("multipoint", 12, {1, 2, 3, 4, 5}), ("arithmetic", 4, {1, 2, 3})],
)
def test_cuts_are_distinct_and_fall_between_genes(crossover, genes, counts):
    breeding = breeding_for(crossover, genes)
    shares, cuts = zip(*((draw_cuts(breeding), breeding.cuts.copy()) for _ in range(200)), strict=True)
    assert set(np.sum(cuts, axis=1)) == counts
    assert np.any(cuts, axis=0).tolist() == [False] + [True] * (genes - 1)
    assert np.mean(shares) == pytest.approx(0.5 if crossover == "arithmetic" else 1, abs=0.06)


def test_uniform_crossover_takes_each_gene_from_either_parent():
    breeding = breeding_for("uniform", 4)
    daughters = [children([0] * 4, [1] * 4, breeding.cuts, draw_cuts(breeding))[0] for _ in range(1600)]
    np.testing.assert_allclose(np.bincount((np.array(daughters) @ [1, 2, 4, 8]).astype(int)), [100] * 16, atol=35)


@pytest.mark.parametrize("rate", [0, 0.1])
def test_genes_mutate_at_the_rate_within_their_range(rate):
    breeding, genes = breeding_for(mutation_rate=rate), np.zeros((3000, 12))
    assert [mutate(chromosome, breeding) for chromosome in genes] == genes.any(axis=1).tolist()
    np.testing.assert_allclose((genes != 0).mean(axis=0), rate, atol=rate / 5)
    assert ((genes == 0) | ((breeding.low < genes) & (genes < breeding.high))).all()


@pytest.mark.parametrize(("misses", "shares"), [([4, 10, 8, 8], [0.6, 0, 0.2, 0.2]), ([10] * 4, [0.25] * 4)])
def test_the_roulette_follows_accuracy(misses, shares):
    stream = breeding_for().stream
    np.testing.assert_allclose(
        np.bincount([roulette(misses, 10, stream) for _ in range(4000)]) / 4000, shares, atol=0.03
    )
