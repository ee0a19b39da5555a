"""Mean by the vendor's method: a tree of pairs, then a product with 1/n."""

import numpy as np

from reference_model.numerics import sums
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array
from reference_model.numerics.rounding import round_float
from specs import get_dtype
from specs.schema import DType


def mean(alu: Alu, rows: Array, accumulator: DType) -> Array:
    """The mean of each row.

    A repeat has a power of two of lanes, so trees within repeats and then over their sums are one tree.
    """
    terms = partial = rows.T
    depth = (len(terms) - 1).bit_length()
    for _ in range(depth):
        pairs = len(partial) // 2
        summed = round_float(partial[: 2 * pairs : 2] + partial[1 : 2 * pairs : 2], accumulator)
        partial = np.vstack([alu.saturate(summed, accumulator), partial[2 * pairs :]])
    reciprocal = round_float(round_float(np.array([1 / len(terms)]), get_dtype("float")), accumulator)
    result = alu.finish(round_float(alu.mul(partial[0], reciprocal, accumulator), alu.dst))
    if alu.notes is not None:
        risky = sums.may_overflow(terms, depth, accumulator)
        tame = np.where(risky, 0.0, terms)
        low, high = (
            round_float(round_float(end * reciprocal, accumulator), alu.dst)
            for end in sums.error_bounds(tame, depth, accumulator)
        )
        alu.notes.add("pairwise-sum")
        alu.notes.add("mean-by-reciprocal")
        alu.notes.add("sum-overflow", risky)
        alu.notes.add("nearest-even", ~sums.never_rounds(tame, accumulator))
        # Disabled lanes may or may not add +0, so a zero has either sign.
        alu.notes.bound(
            ~risky & ((low != high) | (low == 0)), np.where(low == 0, -0.0, low), np.where(high == 0, 0.0, high)
        )
    return result
