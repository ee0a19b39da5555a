"""Matrix products of wide values, and what a device may give in their place."""

from collections.abc import Callable

import numpy as np

from reference_model.alternatives import instead
from reference_model.numerics.alu import clamp
from reference_model.numerics.formats import Array, Mask, float_limits, integer_limits
from reference_model.numerics.notes import Notes
from reference_model.numerics.rounding import round_float
from specs import get_dtype
from specs.schema import DType

_DOUBLE_EPSILON = 2.0**-52
_CACHED_ELEMENTS = 1 << 15
_GROUPS = {"fused": 1, "fours": 4, "sixteens": 16, "half-sums": 1}  # products from one rounding to the next


def exact_product(a: Array, b: Array) -> Array:
    """For small integers. Every partial sum is below 2^53, so BLAS gives one result in any order."""
    product: Array = (a.astype(np.float64) @ b.astype(np.float64)).astype(np.int64)
    return product


def integer_product(a: Array, b: Array, start: Array, dtype: DType, notes: Notes | None) -> Array:
    total = exact_product(a, b)
    if notes is not None:
        lowest, highest = integer_limits(dtype)
        magnitude = exact_product(np.abs(a), np.abs(b))
        ups, downs = (magnitude + total) // 2, (magnitude - total) // 2
        # With terms of one sign, saturating early and saturating late give the same.
        notes.add("cube-overflow", ((start + ups > highest) | (start - downs < lowest)) & (ups > 0) & (downs > 0))
    return clamp(start + total, dtype)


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


def _lowest_bit(x: Array) -> Array:
    """The largest power of two that divides x; inf for 0."""
    fraction, twos = np.frexp(x)
    whole = np.ldexp(fraction, 53).astype(np.int64)
    return np.where(x == 0, np.inf, np.ldexp((whole & -whole).astype(np.float64), twos - 53))


def note_any_order(a: Array, b: Array, start: tuple[Array, Array], dtype: DType, notes: Notes) -> None:
    """Bounds the result of any order, given the least and the greatest value that the sum starts from.

    A term passes through one multiplication and at most k additions, and each changes it by a factor within
    1 ± epsilon in any rounding direction. Where a step may be subnormal, each of them may also lose a whole
    smallest normal number.
    """
    limits, depth = float_limits(dtype), len(b) + 1
    wild = ~np.isfinite(a).all(axis=1, keepdims=True) | ~np.isfinite(b).all(axis=0) | ~np.isfinite(start[0] + start[1])
    a, b, least, most = (np.where(np.isfinite(it), it, 0.0) for it in (a, b, *start))
    total, magnitude = np.zeros(least.shape), np.maximum(np.abs(least), np.abs(most))
    step = np.where(least == most, _lowest_bit(least), 0.0)
    for column, row, column_bit, row_bit in zip(a.T, b, _lowest_bit(a.T), _lowest_bit(b), strict=True):
        product = column[:, None] * row
        total += product
        magnitude += np.abs(product)
        np.minimum(step, column_bit[:, None] * row_bit, out=step)
    normal = step >= limits.smallest_normal
    exact = normal & (magnitude < step * 2.0**dtype.precision)
    spent = depth * limits.epsilon
    factor = spent / (1 - spent) + 2 * depth * _DOUBLE_EPSILON if spent < 1 else np.inf
    error = np.where(exact, 0.0, magnitude * factor + ~normal * (2 * depth * limits.smallest_normal) * (1 + factor))
    wild |= ~(magnitude + error <= limits.largest)
    notes.add("cube-overflow", wild)
    low = round_float(np.where(wild, 0.0, least + total - error), dtype, "CAST_CEIL")
    high = round_float(np.where(wild, 0.0, most + total + error), dtype, "CAST_FLOOR")
    zero = exact & (low == 0)
    notes.add("either-zero", zero)
    notes.bound(~wild & (~exact | zero), *both_zeros(low, high))


def both_zeros(low: Array, high: Array) -> tuple[Array, Array]:
    """Bounds that take in -0 and +0 wherever they take in one."""
    return np.where(low == 0, -0.0, low), np.where(high == 0, 0.0, high)
