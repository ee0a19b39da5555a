"""The cube unit's matrix product, on values that carry their claims."""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec.structs import replace

from reference_model.alternatives import instead
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values
from reference_model.expectations.ledger import as_marks
from reference_model.numerics import products
from reference_model.numerics.alu import Alu, clamp, flushed
from reference_model.numerics.exact_sums import rounded_once
from reference_model.numerics.formats import Array, Mask, float_limits
from reference_model.numerics.notes import Notes
from reference_model.numerics.products import Range
from reference_model.numerics.rounding import round_float
from specs.catalog import get_basis
from specs.schema import DType

Summing = Callable[[Array, Array, Array], Array]


def matrix_product(
    unit: Unit, a: Values, b: Values, dtype: DType, start: Values | None = None, *,
    summing: Summing | None = None,
) -> Values:  # fmt: skip
    """`start + a @ b`. `start` is a matrix or a row, and zero by default. `summing` gives the model's float sums."""
    shape, summing = (len(a.data), b.data.shape[1]), summing or products.ascending_k
    start = (start or constant(0, dtype)).spread(shape)
    alu = Alu(unit.target, unit.saturation, a.dtype, dtype, notes=None if unit.ledger is None else Notes())
    with np.errstate(all="ignore"):
        total = _of_floats(alu, a, b, start, summing) if dtype.is_float else _of_integers(alu, a, b, start)
    return unit.following(unit.result(total, dtype, alu.notes), start, _followed(unit, a, b, dtype))


def tiled_product(unit: Unit, a: Values, b: Values, dtype: DType, start: Values | None, depth: int) -> Values:
    """The same by one Mmad for each `depth` of k. Their order is open, so the model gives the true sum.

    Under a reading that names the order, it follows the Mmads.
    """
    if not (dtype.is_float and instead("cube-accumulator")):
        return matrix_product(unit, a, b, dtype, start, summing=rounded_once)
    for first in range(0, len(b.data), depth):
        start = matrix_product(unit, a[:, first : first + depth], b[first : first + depth], dtype, start)
    assert start is not None
    return start


def in_hf32(unit: Unit, operand: Values, *, ties_to_even: bool) -> Values:
    def meaning(alu: Alu, x: Array) -> Array:
        rounded, rounds, ties = products.to_hf32(x, ties_to_even=ties_to_even)
        alu.note("hf32-width", lambda: rounds | alu.at_ends)
        alu.note("hf32-tie", lambda: ties & (not ties_to_even))
        # No page says what becomes of a NaN's payload, or of a value that rounds past the largest.
        alu.note("cube-overflow", lambda: ~np.isfinite(rounded) & ~np.isinf(x))
        return rounded

    return unit.apply(meaning, operand.dtype, operand)


def _range(values: Values) -> Range:
    return Range(values.low, values.high) if values.ends else Range(wide := values.wide, wide)


def _of_integers(alu: Alu, a: Values, b: Values, start: Values) -> Array:
    if alu.notes is not None:
        products.note_integer_sum(_range(a), _range(b), _range(start), alu.dst, alu.notes)
    return clamp(start.wide + products.exact_product(a.data, b.data), alu.dst)


def _of_floats(alu: Alu, a: Values, b: Values, start: Values, summing: Summing) -> Array:
    flushes, order = instead("subnormals-kept") in ("operands", "both"), instead("cube-accumulator")

    def read(x: Array) -> Array:
        return flushed(x, alu.src) if flushes else x

    summing = partial(products.in_order, order) if order else summing
    total = round_float(summing(read(a.wide), read(b.wide), start.wide), alu.dst)
    if (notes := alu.notes) is not None:
        left, right, least = _range(a), _range(b), float_limits(alu.src).smallest_normal
        small = [(it.low < least) & (it.high > -least) & ((it.low != 0) | (it.high != 0)) for it in (left, right)]
        notes.add("subnormals-kept", products.in_row_or_column(*small))
        left, right = (Range(*map(read, it)) for it in (left, right))
        lanes, low, high = products.note_any_order(alu, left, right, _range(start))
        if order:  # one order gives one result, but only from exact operands
            inexact = products.in_row_or_column(a.is_bounded, b.is_bounded) | start.is_bounded
            notes.add("follows-inexact", inexact & (order not in get_basis("cube-accumulator").narrower))
            lanes = np.where(inexact, lanes, total == 0)
            low, high = (np.where(inexact, it, total) for it in (low, high))
        notes.bound(lanes, *products.both_zeros(low, high))
    return alu.saturate(total, alu.dst)


def _followed(unit: Unit, a: Values, b: Values, dtype: DType) -> Values:
    """A matrix, to be followed: each element is no better known than the operands that can change it."""

    def reached(in_a: Mask, in_b: Mask, *, marked: bool) -> Mask:
        found = products.in_row_or_column(in_a, in_b)
        if dtype.is_float or not found.any():
            return found
        # An integer times a sure zero changes nothing.
        live_a, live_b = (
            (it.wide != 0) | ~it.is_written | it.is_bounded | (marked and it.marks is not None and it.marks != 0)
            for it in (a, b)
        )
        return products.exact_product(in_a, live_b) + products.exact_product(live_a, in_b) > 0

    followed = Values(dtype, np.broadcast_to(0, (len(a.data), b.data.shape[1])))
    if a.written is not None or b.written is not None:
        followed = replace(followed, written=~reached(~a.is_written, ~b.is_written, marked=False))
    if a.marks is None and b.marks is None:
        return followed
    of_a, of_b = (np.zeros(it.data.shape, np.uint8) if (own := unit.inherited(it)) is None else own for it in (a, b))
    present = int(np.bitwise_or.reduce(of_a, axis=None)) | int(np.bitwise_or.reduce(of_b, axis=None))
    marks = np.zeros(followed.data.shape, np.uint8)
    for bit in (as_marks(1 << at) for at in range(present.bit_length()) if present >> at & 1):
        marks = marks | reached(of_a & bit != 0, of_b & bit != 0, marked=True) * bit
    return replace(followed, marks=marks)
