"""Shuffling and dealing rows with the generator that java.util.Random documents, so that a seed gives Weka's folds."""

from numbers import Integral
from typing import Any

import numpy as np

from foldwise.models.base import generator_from
from foldwise.models.compiling import lean_helper, lean_kernel

MULTIPLIER, INCREMENT, MASK = np.uint64(0x5DEECE66D), np.uint64(11), np.uint64(2**48 - 1)


def java_state(random_state: Any) -> np.ndarray:
    """The generator's state, as an array of one number that `draw` advances."""
    seed = random_state if isinstance(random_state, Integral) else generator_from(random_state).integers(2**31)
    return np.array([(int(seed) ^ int(MULTIPLIER)) & int(MASK)], np.uint64)


@lean_kernel
def draw(state: np.ndarray) -> Any:
    """The next 31 bits."""
    state[0] = (state[0] * MULTIPLIER + INCREMENT) & MASK
    return np.int64(state[0] >> np.uint64(17))


@lean_helper
def draw_below(state: np.ndarray, bound: int) -> Any:
    if bound & (bound - 1) == 0:
        return bound * draw(state) >> 31
    while True:
        bits = draw(state)
        value = np.int64(np.uint32(bits) % np.uint32(bound))
        if bits - value + bound <= 2**31:
            return value


@lean_helper
def shuffle(items: np.ndarray, state: np.ndarray) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = draw_below(state, last + 1)
        items[last], items[other] = items[other], items[last]


@lean_helper
def deal(items: np.ndarray, n_hands: int, hands: np.ndarray) -> None:
    """Deal the items like cards, and lay the hands end to end."""
    position = 0
    for hand in range(n_hands):
        for item in range(hand, len(items), n_hands):
            hands[position] = items[item]
            position += 1
