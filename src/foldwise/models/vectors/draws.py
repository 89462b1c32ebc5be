"""Cheap random numbers for kernels: the high bits of Knuth's 64-bit congruential generator, in a one-element array."""

import numpy as np
from scipy.special import ndtri

from foldwise.models.compiling import inlined

QUANTILES = 4096
NORMAL_QUANTILES = ndtri((np.arange(QUANTILES) + 0.5) / QUANTILES).astype(np.float32)


def stream_from(generator: np.random.Generator) -> np.ndarray:
    return generator.integers(2**64, size=1, dtype=np.uint64)


@inlined
def _bits(stream: np.ndarray) -> int:
    """31 random bits."""
    state = stream[0] = stream[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(state >> np.uint64(33))  # type: ignore[return-value]


@inlined
def below(stream: np.ndarray, limit: int) -> int:
    return (_bits(stream) * limit) >> 31


@inlined
def uniform(stream: np.ndarray) -> float:
    """Between 0 and 1, and never 0, 1/2 or 1."""
    return (_bits(stream) + 0.5) * 2.0**-31


@inlined
def symmetric(stream: np.ndarray, limit: float) -> float:
    """Between -limit and limit, and never 0."""
    return (2 * uniform(stream) - 1) * limit


@inlined
def normal(stream: np.ndarray) -> float:
    return NORMAL_QUANTILES[below(stream, QUANTILES)]
