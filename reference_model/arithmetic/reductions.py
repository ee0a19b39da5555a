"""Sums and extremes of rows of values. `on` says which lanes of each row are enabled."""

from functools import partial

import numpy as np

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.numerics import formats, reductions
from reference_model.numerics.formats import Mask
from specs.schema import DType


def tree_sums(unit: Unit, rows: Values, on: Mask) -> Values:
    """The sum of each row, as the hardware adds the lanes of one repeat."""
    return unit.fold(reductions.tree_sums, rows.dtype, rows, on)


def totals(unit: Unit, rows: Values, basis: str, depth: int, *, one_by_one: bool = False) -> Values:
    """The sum of each row, with bounds for any order in which a term passes through at most `depth` additions."""
    return unit.fold(partial(reductions.totals, basis=basis, depth=depth, one_by_one=one_by_one), rows.dtype, rows)


def extremes(unit: Unit, rows: Values, on: Mask, *, larger: bool) -> Values:
    return unit.fold(partial(reductions.extremes, larger=larger), rows.dtype, rows, on)


def extreme_lanes(unit: Unit, rows: Values, on: Mask, numbers: formats.Array, dtype: DType, *, larger: bool) -> Values:
    """The number of the first lane that holds each row's extreme. `numbers` are those of one row, or of each."""
    sign, wide = (1.0 if larger else -1.0), rows.wide
    signed = wide if larger else -wide
    if 0 in on.tobytes():  # where all are -inf, the first that is enabled wins
        first = np.maximum((signed := np.where(on, signed, -np.inf)).argmax(axis=1), on.argmax(axis=1))
    else:
        first = signed.argmax(axis=1)  # NaN wins
    number = numbers[np.arange(len(on)), first] if numbers.ndim > 1 else numbers[first]
    lanes = Values(dtype, formats.from_bits(number, dtype))
    if unit.ledger is None:
        return lanes if rows.written is None else unit.following(lanes, unit.along_rows(rows))
    lanes = unit.following(lanes, extremes(unit, rows, on, larger=larger))
    least, most = (np.where(on, sign * it, -np.inf) for it in (rows.low, rows.high)[:: int(sign)])
    surely = least.max(axis=1, keepdims=True)
    # A lane may win if it may reach what the extreme surely is, and may pass what each earlier lane surely is.
    before = np.maximum.accumulate(np.hstack([np.full_like(surely, -np.inf), least[:, :-1]]), axis=1)
    rivals = np.where(on & (most >= surely) & (most > before), numbers, number[:, None])
    low, high = rivals.min(axis=1), rivals.max(axis=1)
    # No page says which of -0 and +0, of several NaNs or of saturated infinities is the one.
    zero = on & (least <= 0) & (most >= 0) & (surely <= 0)
    both_zeros = (zero & np.signbit(rows.low)).any(axis=1) & (zero & ~np.signbit(rows.high)).any(axis=1)
    saturated = rows.dtype.bits == 16 and unit.saturation.of_floats(unit.target)
    is_open = both_zeros | np.isnan(signed).any(axis=1) | (np.isinf(most.max(axis=1)) & saturated)
    return unit.bounded(unit.noted(lanes, "not-described", is_open | (high >> dtype.bits > 0)), low != high, low, high)
