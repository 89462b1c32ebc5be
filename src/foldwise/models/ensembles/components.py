"""Independent components of many samples at once."""

import numpy as np

MOST_ITERATIONS, TOLERANCE = 200, 1e-4
NULL_VARIANCE = 1e-14
"""Of columns scaled to [0, 1]. A direction with less varies by rounding alone."""


def independent_axes(
    samples: np.ndarray, counts: np.ndarray, variances: np.ndarray, axes: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Turn each sample's principal axes into independent ones of unit variance, and say which samples converged.

    `samples` is sample by column by row: centred, and zero beyond each sample's count of rows. `axes` is sample by
    axis by column. An axis without variance passes through unscaled.
    """
    varies = variances > NULL_VARIANCE
    whitening = axes / np.sqrt(np.where(varies, variances, 1.0))[..., None]
    white = ((whitening * varies[..., None]) @ samples).astype(np.float32)
    start = random.standard_normal((*varies.shape, varies.shape[1]))
    unmixing, converged = fast_ica(white, counts, start, varies[:, :, None] & varies[:, None, :])
    return unmixing @ whitening, converged


def fast_ica(
    white: np.ndarray, counts: np.ndarray, start: np.ndarray, free: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Symmetric FastICA with log cosh. Where `free` is false, an unmixing matrix is the identity."""
    identity = np.eye(white.shape[1])
    unmixing = _nearest_orthogonal(np.where(free, start, identity))
    active, shares = np.arange(len(white)), 1 / counts[:, None, None]
    for _ in range(MOST_ITERATIONS):
        old = unmixing[active]
        slopes = np.tanh(old.astype(np.float32) @ white)
        curvature = 1 - np.vecdot(slopes, slopes)[..., None] * shares
        new = _nearest_orthogonal(np.where(free, slopes @ white.mT * shares - curvature * old, identity))
        unmixing[active] = new
        moving = (np.abs(np.vecdot(new, old)) <= 1 - TOLERANCE).any(axis=1)
        if not moving.all():
            active, white, shares, free = active[moving], white[moving], shares[moving], free[moving]
        if not len(active):
            break
    return unmixing, ~np.isin(np.arange(len(unmixing)), active)


def _nearest_orthogonal(matrices: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(matrices)
    return left @ right
