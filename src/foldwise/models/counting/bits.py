"""Bit instructions for kernels."""

from typing import Any

from numba.core.types import boolean

from foldwise.models.compiling import intrinsic


@intrinsic
def lowest_bit(_context: Any, word: Any) -> Any:
    """The position of a word's lowest set bit."""
    return word(word), lambda context, builder, _, args: builder.cttz(args[0], context.get_constant(boolean, True))


@intrinsic
def count_bits(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _, args: builder.ctpop(args[0])
