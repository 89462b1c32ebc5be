"""Numbering the distinct keys of a column in order of appearance, through a hash table."""

import numpy as np

from foldwise.models.compiling import lean_helper
from foldwise.models.counting.bits import lowest_bit

GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def hash_slots(n_keys: int) -> np.ndarray:
    """Work space for `number_keys`: a power of two, at most a third full."""
    return np.empty(1 << (3 * n_keys).bit_length(), np.uint32)


@lean_helper
def number_keys(keys: np.ndarray, numbers: np.ndarray, slots: np.ndarray) -> int:
    """Fill `numbers`, move the distinct uint64 `keys` to the front, and return how many there are."""
    for position in range(len(slots)):
        slots[position] = 0
    shift, mask = np.uint64(64 - lowest_bit(len(slots))), np.uint64(len(slots) - 1)
    count = 0
    for row in range(len(keys)):
        key = keys[row]
        slot = ((key ^ (key >> np.uint64(31))) * GOLDEN_RATIO) >> shift
        while slots[slot] and keys[np.uint32(slots[slot] - 1)] != key:
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot]:
            keys[count] = key
            count += 1
            slots[slot] = count
        numbers[row] = slots[slot] - 1
    return count
