"""Comparisons, and their answers as packed bits."""

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.expectations.ledger import BITWISE, as_marks
from reference_model.numerics.formats import Array
from specs import get_dtype


def compare(unit: Unit, a: Values, b: Values | float, mode: str, api: str = "Compare") -> Values:
    """A uint8_t of 0 or 1 for each lane."""
    bits = unit.call(api, a, b, dst=get_dtype("uint8_t"), mode=mode)
    if mode in ("EQ", "NE") and (a.ends or (isinstance(b, Values) and b.ends)):
        # Equality is not monotone: two ranges may meet between their ends.
        low, high = (b.low, b.high) if isinstance(b, Values) else (b, b)
        return unit.bounded(bits, (a.low <= high) & (low <= a.high) & ((a.low < a.high) | (low < high)), 0, 1)
    return bits


def packed(unit: Unit, bits: Values) -> Values:
    """Eight to a byte, the first in the lowest bit."""

    def pack(plane: Array) -> Array:
        return np.packbits(plane.astype(np.bool_), bitorder="little")

    if bits.written is not None:
        bits = unit.noted(bits, "uninitialised", ~bits.written)
    # Kernels compare up to a whole repeat and then use the first bits, so one written lane makes a written byte.
    written = None if bits.written is None else pack(bits.written) != 0
    marks = None if bits.marks is None else np.bitwise_or.reduce(bits.marks.reshape(-1, 8), axis=1)
    result = Values(bits.dtype, pack(bits.data), written, marks, bits.ends and (pack(bits.ends[0]), pack(bits.ends[1])))
    return result if marks is None else replace(result, marks=marks | result.is_bounded * as_marks(BITWISE))


def unpacked(unit: Unit, packed_bits: Values, numbers: Array) -> Values:
    """The bits with these numbers, of some bytes."""
    held = packed_bits[numbers // 8]
    bits = unit.following(Values(held.dtype, (held.data >> numbers % 8 & 1).astype(np.uint8)), held)
    if held.ends is None or held.marks is None:
        return bits
    differing = (held.ends[0] ^ held.ends[1]) >> numbers % 8
    # Between two numbers, each bit below the highest that differs takes both values.
    in_doubt = np.where(held.marks & as_marks(BITWISE) != 0, differing & 1, differing) != 0
    return unit.bounded(bits, in_doubt, 0, 1)
