"""Cheap random numbers for kernels: SplitMix64 (Steele, Lea and Flood, 2014) on a one-element state array."""

import numpy as np
from scipy.special import ndtri

from foldwise.models.product_units.lanes import inlined

QUANTILES = 4096
NORMAL_QUANTILES = ndtri((np.arange(QUANTILES) + 0.5) / QUANTILES).astype(np.float32)


def stream_from(generator: np.random.Generator) -> np.ndarray:
    return generator.integers(2**64, size=1, dtype=np.uint64)


@inlined
def _bits(stream: np.ndarray) -> int:
    """31 random bits."""
    z = stream[0] + np.uint64(0x9E3779B97F4A7C15)
    stream[0] = z
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z >> np.uint64(33))  # type: ignore[return-value]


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
    return NORMAL_QUANTILES[_bits(stream) & (QUANTILES - 1)]
