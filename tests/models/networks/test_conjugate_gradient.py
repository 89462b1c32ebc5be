"""The minimiser, run as plain Python on objectives with known answers."""

import numpy as np
from scipy.optimize import rosen, rosen_der, rosen_hess_prod

from foldwise.models.networks.conjugate_gradient import N_VECTORS, minimise


def run(function, derivative, hessian_product, start, max_iter, watched=lambda height: height, patience=10**6):
    """The result, the number of iterations, and each accepted point."""
    best, accepted = np.array(start, float), []

    def watch(_, point, height):
        accepted.append(point.copy())
        return watched(height)

    *_, iterations = minimise(
        None,
        lambda _, point: function(point),
        lambda _, point, result: np.copyto(result, derivative(point)),
        lambda _, point, direction: direction @ hessian_product(point, direction),
        watch,
        best,
        np.empty((N_VECTORS, len(best))),
        max_iter,
        patience,
    )
    return best, iterations, accepted


def test_solves_a_quadratic_in_as_many_steps_as_it_has_unknowns():
    random = np.random.default_rng(0)
    root, b = random.normal(size=(5, 5)), random.normal(size=5)
    A = root @ root.T + np.eye(5)
    best, *_ = run(lambda x: x @ A @ x / 2 - b @ x, lambda x: A @ x - b, lambda x, p: A @ p, np.zeros(5), 5)
    np.testing.assert_allclose(best, np.linalg.solve(A, b), atol=1e-5)


def test_accepted_steps_never_raise_the_loss():
    rejected = 0
    for seed in range(8):
        start = np.random.default_rng(seed).uniform(-2, 2, 2)
        best, iterations, accepted = run(rosen, rosen_der, rosen_hess_prod, start, 1000)
        assert (np.diff([rosen(point) for point in accepted]) <= 0).all()
        np.testing.assert_allclose(best, 1, atol=1e-4)
        rejected += iterations + 1 - len(accepted)
    assert rejected > 0


def test_descends_where_the_curvature_is_negative():
    best, *_ = run(lambda x: np.cos(x).sum(), lambda x: -np.sin(x), lambda x, p: -np.cos(x) * p, [0.1, -0.2], 100)
    np.testing.assert_allclose(np.cos(best), -1)


def test_stops_early_and_returns_the_point_that_validated_best():
    scores = iter([9, 8, 8.5, 8.5, 7, 7, 8, 9, 0])
    best, _, accepted = run(rosen, rosen_der, rosen_hess_prod, [-1.2, 1], 1000, lambda _: next(scores), patience=3)
    assert len(accepted) == 8
    np.testing.assert_array_equal(best, accepted[4])
