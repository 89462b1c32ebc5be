"""Kernels that allocate nothing, and so need no reference counting: they compile sooner and call each other cheaply."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import extending
from numba.core.types import boolean

from foldwise.models.compiling import helper, kernel

Result = TypeVar("Result")

lean_kernel = kernel(_nrt=False)
lean_helper = helper(_nrt=False)
"""One that returns arrays returns uncounted views, and so may be called from lean code only."""
intrinsic: Any = extending.intrinsic


class OutOfRoom(Exception):
    """Raised by a kernel whose work space is full."""


def with_enough_room(attempt: Callable[[int], Result]) -> Result:
    """Call `attempt(room)` with a growing factor on the size of its work space, until that suffices."""
    room = 1
    while True:
        try:
            return attempt(room)
        except OutOfRoom:
            room *= 4


@intrinsic
def lowest_bit(_context: Any, word: Any) -> Any:
    """The position of a word's lowest set bit."""
    return word(word), lambda context, builder, _, args: builder.cttz(args[0], context.get_constant(boolean, True))


@intrinsic
def count_bits(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _, args: builder.ctpop(args[0])
