import numpy as np
import pytest

from foldwise.models.product_units.breeding import mutate_all
from foldwise.models.product_units.evolution import Evolution, adapted_step
from foldwise.models.product_units.forward import Rows
from foldwise.models.vectors.draws import stream_from


def evolution_on(n_inputs, n_classes, max_hidden, size=200):
    random = np.random.default_rng(0)
    targets = np.eye(n_classes)[np.arange(40) % n_classes]
    rows = Rows.of(random.uniform(0, 0.69, (40, n_inputs)), targets, max_hidden, 0, False)
    return Evolution(rows, size, stream_from(random))


def mutate(evolution, n_elite):
    slots = evolution.order[: evolution.size]
    before = [part[slots] for part in evolution.population]
    counts = mutate_all(evolution.rows, evolution.genetics, evolution.population, slots, n_elite, 1.0)
    return before, [part[slots] for part in evolution.population], counts


def test_the_start_is_ranked_and_ends_with_copies_of_the_elite():
    evolution = evolution_on(5, 3, 4)
    exponents, _, n_hidden, losses = (part[evolution.order[:201]] for part in evolution.population)
    assert (np.diff(losses[:180]) >= 0).all()
    assert np.array_equal(exponents[180:], exponents[[*range(20), 0]])
    assert set(n_hidden) == {1, 2}


@pytest.mark.parametrize(("n_inputs", "n_classes", "max_hidden"), [(6, 4, 4), (1, 2, 1), (30, 2, 9)])
def test_structural_mutation_keeps_networks_well_formed(n_inputs, n_classes, max_hidden):
    evolution, sizes = evolution_on(n_inputs, n_classes, max_hidden), set()
    for _ in range(30):
        _, (exponents, coefficients, n_hidden, _), _ = mutate(evolution, 0)
        in_use = np.arange(max_hidden) < n_hidden[:, None]
        assert not exponents[~in_use].any()
        assert np.array_equal(coefficients[:, :, :-1].any(axis=1), in_use)
        assert coefficients[:, :, :-1].any(axis=2).all()
        assert coefficients[:, :, -1].all()
        assert np.abs(coefficients).max() <= 25
        sizes |= set(n_hidden)
    assert min(sizes) == max(1, max_hidden // 3)
    assert min(max_hidden // 2 + 2, max_hidden) <= max(sizes) <= max_hidden


def test_a_single_mutation_always_changes_the_network():
    evolution = evolution_on(6, 3, 4)
    for _ in range(10):
        evolution.population.losses[:] = 0  # at no heat there is just one
        (old, old_out, _, _), (new, new_out, _, _), _ = mutate(evolution, 0)
        assert ((old != new).any(axis=(1, 2)) | (old_out != new_out).any(axis=(1, 2))).all()


def test_every_kind_of_change_occurs():
    evolution, changes = evolution_on(6, 3, 4), set()
    for _ in range(10):
        (old, _, old_hidden, _), (new, _, new_hidden, _), _ = mutate(evolution, 0)
        for before, after, nodes in zip(old, new, new_hidden - old_hidden, strict=True):
            averaged = np.isin(after[after != 0], (before[:, None] + before)[~np.eye(4, dtype=bool)] / 2).any()
            links = np.sign(np.count_nonzero(after) - np.count_nonzero(before))
            changes.add(f"links {links:+}" if nodes == 0 else "fused" if averaged else f"nodes {nodes:+}")
    assert changes >= {"links +1", "links -1", "nodes +1", "nodes +2", "nodes -1", "fused"}


def test_parametric_mutation_keeps_the_links_and_never_loses():
    (old, old_out, n_hidden, old_loss), (new, new_out, _, new_loss), (steps, gains) = mutate(evolution_on(6, 3, 4), 200)
    assert np.array_equal(old != 0, new != 0)
    assert np.array_equal(old_out != 0, new_out != 0)
    assert (new_loss <= old_loss).all()
    assert steps == (n_hidden + 1).sum()
    assert steps > gains >= np.count_nonzero(new_loss < old_loss) > 0


@pytest.mark.parametrize(("gains", "step"), [(21, 2.2), (20, 2.0), (19, 1.8)])
def test_one_fifth_rule(gains, step):
    assert adapted_step(2.0, gains, 100) == pytest.approx(step)
