"""Matrix products of wide values, and what a device may give in their place."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from reference_model.alternatives import instead
from reference_model.numerics.alu import Alu, clamp
from reference_model.numerics.formats import Array, Mask, float_limits, integer_limits
from reference_model.numerics.notes import Notes
from reference_model.numerics.rounding import round_float
from specs import get_dtype
from specs.schema import DType

_DOUBLE_EPSILON = 2.0**-52
_CACHED_ELEMENTS = 1 << 15
_FEW_OUTPUTS = 512  # a step for each k would then cost more than its arithmetic
_GROUPS = {"fused": 1, "fours": 4, "sixteens": 16, "half-sums": 1}  # products from one rounding to the next


class Range(NamedTuple):
    """The least and the greatest that each element of a matrix may be."""

    low: Array
    high: Array

    @property
    def is_exact(self) -> bool:
        return self.low is self.high or np.array_equal(self.low, self.high)


def in_row_or_column(in_a: Mask, in_b: Mask) -> Mask:
    """The elements of a product that have a term with one of these factors."""
    return np.asarray(np.logical_or.outer(in_a.any(axis=1), in_b.any(axis=0)))


def _terms(a: Range, b: Range) -> Iterator[tuple[slice, Range]]:
    """For some k at a time, along the first axis, the range of every element's term."""
    lefts, rights = ([it.low] if it.is_exact else it for it in (a, b))
    outputs = len(a.low) * b.low.shape[1]
    depth = _CACHED_ELEMENTS // outputs if outputs < _FEW_OUTPUTS else 1
    for some in (slice(at, at + depth) for at in range(0, len(b.low), depth)):
        corners = [left.T[some, :, None] * right[some, None] for left in lefts for right in rights]
        yield some, Range(reduce(np.minimum, corners), reduce(np.maximum, corners))


def _added(total: Array, terms: Array) -> Array:
    """One after the other, as NumPy is free in the order of a sum."""
    sums = [total + terms[0]] if len(terms) == 1 else np.add.accumulate(np.concatenate([total[None], terms]))
    return np.asarray(sums[-1])


def exact_product(a: Array, b: Array) -> Array:
    """For small integers. Every partial sum is below 2^53, so BLAS gives one result in any order."""
    product: Array = (a.astype(np.float64) @ b.astype(np.float64)).astype(np.int64)
    return product


def note_integer_sum(a: Range, b: Range, start: Range, dtype: DType, notes: Notes) -> None:
    """Bounds the result, and finds where the order of the terms may decide how it saturates."""
    notes.add("integer-product")
    lowest, highest = integer_limits(dtype)
    if a.is_exact and b.is_exact:
        left, right, first = (max(int(it.low.max()), -int(it.low.min())) for it in (a, b, start))
        if start.is_exact and first + a.low.shape[-1] * left * right <= highest:  # no order can overflow
            return
        least = most = exact_product(a.low, b.low)
        magnitude = exact_product(np.abs(a.low), np.abs(b.low))
        ups, downs = (magnitude + most) // 2, (magnitude - most) // 2
    else:
        least = most = ups = downs = np.zeros(start.low.shape, np.int64)
        for _, (low, high) in _terms(a, b):
            least, most = _added(least, low), _added(most, high)
            ups, downs = _added(ups, high.clip(0)), _added(downs, (-low).clip(0))
    # With terms of one sign, saturating early and saturating late give the same.
    notes.add("cube-overflow", ((start.high + ups > highest) | (start.low - downs < lowest)) & (ups > 0) & (downs > 0))
    low, high = clamp(start.low + least, dtype), clamp(start.high + most, dtype)
    notes.bound(low < high, low, high)


def ascending_k(a: Array, b: Array, start: Array) -> Array:
    """The model's order: from `start`, add each product in ascending k, rounding both steps to float.

    An outer product has one multiplication for each element, so no host can reorder or fuse it. BLAS is quicker
    at it, but is free in the sign of a zero and in 0 * inf.
    """
    columns, rows = (np.ascontiguousarray(it, np.float32) for it in (a.T, b))
    total = np.array(start, np.float32, order="C")
    outer: Callable[..., Array] = np.dot if np.isfinite(a).all() and np.isfinite(b).all() else np.multiply
    band = max(_CACHED_ELEMENTS // total.shape[1], 1)
    for first in range(0, len(total), band):
        part = total[first : first + band]
        product = np.empty_like(part)
        for column, row in zip(columns[:, first : first + band, None], rows[:, None], strict=True):
            part += outer(column, row, out=product)
    return total.astype(np.float64) + 0.0


def in_order(order: str, a: Array, b: Array, start: Array) -> Array:
    """The product in one of the orders that the alternatives of `cube-accumulator` name."""
    single, half = get_dtype("float"), get_dtype("half")
    if order == "short-operands":
        return ascending_k(round_float(a, get_dtype("bfloat16_t")), round_float(b, get_dtype("bfloat16_t")), start)
    if order == "c-last":
        return round_float(ascending_k(a, b, np.zeros(start.shape)) + start, single)
    if order not in _GROUPS:
        return ascending_k(a, b, start)
    total = start
    for at, (column, row) in enumerate(zip(a.T, b, strict=True), 1):
        total = total + column[:, None] * row
        if at % _GROUPS[order] == 0 or at == len(b):
            total = round_float(total, half if order == "half-sums" else single)
    return total + 0.0


def to_hf32(x: Array, *, ties_to_even: bool) -> tuple[Array, Mask, Mask]:
    """The rounded values, which of them depend on the format's width, and which were ties."""
    bits = x.astype(np.float32).view(np.uint32).astype(np.int64)
    dropped = 13 if instead("hf32-width") else 12
    nudge = (1 << dropped - 1) - 1 + (bits >> dropped & 1 if ties_to_even else 1)
    rounded = (bits + nudge >> dropped << dropped).astype(np.uint32).view(np.float32)
    return np.where(np.isfinite(x), rounded, x), bits & 0x1FFF != 0, bits & 0xFFF == 0x800


def lowest_bit(x: Range) -> Array:
    """The largest power of two that is sure to divide x; inf for 0."""
    fraction, twos = np.frexp(x.low)
    whole = np.ldexp(fraction, 53).astype(np.int64)
    exact = np.where(x.low == 0, np.inf, np.ldexp((whole & -whole).astype(np.float64), twos - 53))
    return np.where(x.low == x.high, exact, 0.0)


def _non_finite_sums(a: Range, b: Range, start: Range) -> tuple[Mask, Mask]:
    """The sums that are NaN in every order, and those whose terms have sure infinities of one sign and no doubt."""

    def meet(one: Callable[[Range], Mask], other: Callable[[Range], Mask]) -> Mask:
        return exact_product(one(a), other(b)) + exact_product(other(a), one(b)) > 0

    def up(x: Range) -> Mask:
        return np.isposinf(x.low)

    def down(x: Range) -> Mask:
        return np.isneginf(x.high)

    def unsure(x: Range) -> Mask:
        return np.asarray((x.low < x.high) & ~np.isfinite(x.high - x.low))

    rises = meet(up, lambda x: x.low > 0) | meet(down, lambda x: x.high < 0) | up(start)
    falls = meet(up, lambda x: x.high < 0) | meet(down, lambda x: x.low > 0) | down(start)
    nan = in_row_or_column(np.isnan(a.low), np.isnan(b.low)) | np.isnan(start.low) | (rises & falls)
    nan |= meet(lambda x: up(x) | down(x), lambda x: (x.low == 0) & (x.high == 0))
    doubt = meet(lambda x: up(x) | down(x), lambda x: (x.low <= 0) & (x.high >= 0))
    return nan, (rises | falls) & ~(nan | doubt | in_row_or_column(unsure(a), unsure(b)) | unsure(start))


def note_any_order(alu: Alu, a: Range, b: Range, start: Range) -> tuple[Mask, Array, Array]:
    """Notes what the result of any order rests on. Gives the elements that are bounded, and their ends.

    A term passes through one multiplication and at most k additions, and each changes it by a factor within
    1 ± epsilon in any rounding direction. Where a step may be subnormal, each of them may also lose a whole
    smallest normal number.
    """
    dtype, limits, depth = alu.dst, float_limits(alu.dst), len(b.low) + 1
    odd = [~np.isfinite(it.high - it.low) for it in (a, b, start)]
    wild = in_row_or_column(odd[0], odd[1]) | odd[2]
    nan = infinite = np.zeros(wild.shape, np.bool_)
    if wild.any() and alu.target.has_boundary_tables and not alu.saturates_floats:  # the only case with a table
        nan, infinite = _non_finite_sums(a, b, start)
    a, b, start = (Range(*np.where(lanes, 0.0, it)) for lanes, it in zip(odd, (a, b, start), strict=True))
    least, most, magnitude = np.zeros(wild.shape), np.zeros(wild.shape), np.maximum(-start.low, start.high)
    step, column_bits, row_bits = lowest_bit(start), lowest_bit(a).T, lowest_bit(b)
    for some, (low, high) in _terms(a, b):
        least = _added(least, low)
        most = least if low is high else _added(most, high)
        magnitude = _added(magnitude, np.abs(low) if low is high else np.maximum(-low, high))
        # A range times zero gives NaN, and is passed over.
        np.fmin(step, np.fmin.reduce(column_bits[some, :, None] * row_bits[some, None]), out=step)
    normal = step >= limits.smallest_normal
    exact = normal & (magnitude < step * 2.0**dtype.precision)
    spent = depth * limits.epsilon
    factor = spent / (1 - spent) + 2 * depth * _DOUBLE_EPSILON if spent < 1 else np.inf
    error = np.where(exact, 0.0, magnitude * factor + ~normal * (2 * depth * limits.smallest_normal) * (1 + factor))
    fits = magnitude + error <= limits.largest
    settled, wild = nan | (infinite & fits), wild | ~fits
    low = round_float(np.where(wild, 0.0, start.low + least - error), dtype, "CAST_CEIL")
    high = round_float(np.where(wild, 0.0, start.high + most + error), dtype, "CAST_FLOOR")
    zero = exact & (low == 0) & ~wild
    alu.note("cube-accumulator")
    alu.note("cube-overflow", lambda: wild & ~settled)
    alu.note("special-values", lambda: settled)
    alu.note("default-inf-nan", lambda: settled & (alu.saturation.floats is None))
    alu.note("either-zero", lambda: zero)
    return ~wild & (~exact | zero), low, high


def both_zeros(low: Array, high: Array) -> tuple[Array, Array]:
    """Bounds that take in -0 and +0 wherever they take in one."""
    return np.where(low == 0, -0.0, low), np.where(high == 0, 0.0, high)
