"""Applies a meaning on plain numbers to values that carry claims. This is the one place where bounds pass through."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from itertools import product
from math import copysign, prod

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike

from reference_model.alternatives import any_switched
from reference_model.arithmetic.pooling import Pool
from reference_model.arithmetic.values import Ends, Values, joined, placed, where
from reference_model.expectations.ledger import ANY_NAN, BOUNDED, Ledger, Marks, as_marks
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu, Saturation
from reference_model.numerics.elementwise import IEEE_OPERATIONS, MEANINGS, Meaning, on_operands
from reference_model.numerics.formats import Array, Mask, wide_type
from reference_model.numerics.notes import Notes
from reference_model.numerics.rounding import NEAREST_EVEN, round_float
from reference_model.record import Scalar
from specs import get_api, get_dtype
from specs.schema import DType, Target

# The meanings that are made of other meanings, by API. Each takes the unit, then its operands.
COMPOSITIONS: dict[str, Callable[..., Values]] = {}


class Unit(Struct, eq=False):
    """The arithmetic of one call. `unit.Mul(x, 2)` is `unit.call("Mul", x, 2)`. Without a ledger it makes no claims.

    Overflow and NaN are ordinary results, so whatever runs the calls turns NumPy's warnings off, once for all.
    """

    target: Target
    saturation: Saturation = Saturation()
    ledger: Ledger | None = None
    atomic: bool = False
    pool: Pool | None = None

    def __getattr__(self, api: str) -> Callable[..., Values]:
        if api not in MEANINGS and api not in COMPOSITIONS:
            raise AttributeError(api)
        return partial(self.call, api)

    def call(self, api: str, *given: Values | float, dst: DType | None = None, mode: str = NEAREST_EVEN) -> Values:
        """An elementwise API. A plain number, and by default the result, has the type of the first operand."""
        if self.ledger is None and len(given) == 2 and (made := _on_host(api, dst, *given)):
            return made
        dtype = (given[0] if isinstance(given[0], Values) else next(it for it in given if isinstance(it, Values))).dtype
        operands = [it if isinstance(it, Values) else _literal(it, copysign(1, it), dtype) for it in given]
        if api in COMPOSITIONS:
            return COMPOSITIONS[api](self, *operands)
        meaning = on_operands(MEANINGS[api], [it.dtype for it in operands])
        spec = get_api(api)
        if not dtype.is_float and any(it.written is not None for it in operands) and spec.facts.get("zero_absorbs"):
            operands = _absorbed(*operands)
        return self.apply(meaning, dst or dtype, *operands, accuracy=spec.accuracy, mode=mode)

    def apply(
        self, meaning: Meaning, dst: DType, *operands: Values, accuracy: str = "exact", mode: str = NEAREST_EVEN
    ) -> Values:
        """Lane by lane. The meaning must be monotone in each operand on each side of zero, or else say `alu.jumps`."""
        shape, has_ends = operands[0].data.shape, False
        for operand in operands:
            if (own := operand.data.shape) != shape and own != (1,):
                shape = own if shape == (1,) else np.broadcast_shapes(shape, own)
            has_ends |= operand.ends is not None
        same = len(operands) == 2 and operands[0] is operands[1]
        if len(shape) != 1:
            operands = tuple((it if it.data.size == 1 else it.spread(shape)).reshape(-1) for it in operands)
        alu = Alu(self.target, self.saturation, operands[0].dtype, dst, accuracy, mode, None, self.atomic)
        if has_ends and np.count_nonzero(lanes := reduce(np.logical_or, [it.is_bounded for it in operands if it.ends])):
            # The model's values and all their corners go through the meaning at once, a row for each.
            size = shape[0] if len(shape) == 1 else prod(shape)
            rows, wide = _with_corners(operands[:1] if same else operands, size)
            at_ends = np.zeros((rows, size), np.bool_)
            at_ends[1:], alu.at_ends = lanes, at_ends.ravel()
            result = self._hull(self._evaluated(meaning, alu, wide * 2 if same else wide).reshape(rows, size))
        else:
            result = self._evaluated(meaning, alu, [it.data.astype(wide_type(it.dtype)) for it in operands])
        result = self.following(result, *operands)
        return result if len(shape) == 1 else result.reshape(*shape)

    def fold(self, meaning: Meaning, dst: DType, rows: Values, *masks: Mask) -> Values:
        """One result for each row. In each order that a device may take, it must not fall when a term rises.

        The meaning gets the rows, and then the masks, which have their shape.
        """
        alu = Alu(self.target, self.saturation, rows.dtype, dst, atomic=self.atomic)
        if not (rows.ends and rows.is_bounded.any()):
            result = self._evaluated(meaning, alu, [rows.data.astype(wide_type(rows.dtype)), *masks])
        else:
            thrice = [np.concatenate(it) for it in ([rows.wide, rows.low, rows.high], *([it] * 3 for it in masks))]
            result = self._hull(self._evaluated(meaning, alu, thrice).reshape(3, -1))
            # Between sums that overflow both ways lie some that meet inf - inf.
            result = self.noted(result, "follows-inexact", (result.low == -np.inf) & (result.high == np.inf))
        return result if rows.written is None and rows.marks is None else self.following(result, self.along_rows(rows))

    def _evaluated(self, meaning: Meaning, alu: Alu, operands: Sequence[Array]) -> Values:
        alu.notes = notes = None if self.ledger is None else Notes()
        return self.result(meaning(alu, *operands), alu.dst, notes)

    def result(self, wide: Array, dtype: DType, notes: Notes | None) -> Values:
        """What arithmetic has made, with what it noted on the way. The payload of a NaN is open."""
        data, ledger = formats.narrow(wide, dtype), self.ledger
        if ledger is None or notes is None:
            return Values(dtype, data)
        marks = np.empty(data.shape, (everywhere := ledger.marks(*notes.everywhere)).dtype)
        marks[...] = everywhere
        for basis, lanes in notes.bases:
            marks = marks | lanes * ledger.marks(basis)
        if dtype.is_float and np.count_nonzero(nan := np.isnan(wide)):
            marks = marks | nan * ledger.inexact(ANY_NAN, dtype)
        made = Values(dtype, data, None, marks)
        return made if notes.bounds is None else self.bounded(made, *notes.bounds)

    def bounded(self, values: Values, lanes: Mask, low: ArrayLike, high: ArrayLike) -> Values:
        """The same, with these wide ends in these lanes."""
        if self.ledger is None or not np.count_nonzero(lanes):
            return values
        new = [formats.narrow(np.array(it, ndmin=1, copy=None), values.dtype) for it in (low, high)]
        old = values.ends or (values.data, values.data)
        return self._with_ends(values, (np.where(lanes, new[0], old[0]), np.where(lanes, new[1], old[1])))

    def _with_ends(self, values: Values, ends: Ends) -> Values:
        assert self.ledger is not None
        values = Values(values.dtype, values.data, values.written, values.marks, ends)
        return _marked(values, values.is_bounded * self.ledger.inexact(BOUNDED, values.dtype))

    def widened(self, values: Values, lanes: Mask, outcomes: Values) -> Values:
        """Takes in what a device may hold instead: `outcomes` has a row of them for all the lanes that are true."""
        hull = self._hull(joined(np.vstack, [values[lanes], outcomes]))
        return where(lanes, placed(hull, lanes, hull), values)

    def _hull(self, rows: Values) -> Values:
        """The first row, with ends that take in all the others."""
        assert self.ledger is not None
        dtype, marks = rows.dtype, self.inherited(rows)
        marks = None if marks is None or rows.marks is None else rows.marks[0] | np.bitwise_or.reduce(marks)
        written = None if rows.written is None else np.asarray(rows.written.all(axis=0))
        first = Values(dtype, rows.data[0].copy(), written, marks)
        if np.count_nonzero(nan := formats.is_nan(rows.data, dtype)):  # no interval holds both NaN and a number
            first = self.noted(first, "follows-inexact", np.logical_or.reduce(nan != nan[0]))
        return self._with_ends(first, formats.hull(*rows.ends or (rows.data, rows.data), dtype))

    def inherited(self, operand: Values) -> Marks | None:
        """The marks that a result takes over from an operand."""
        if self.ledger is None or operand.marks is None:
            return None
        return self.ledger.passed_on(operand.marks, operand.dtype)

    def along_rows(self, rows: Values) -> Values:
        """One element for each row, to be followed: it is no better known than any in that row."""
        written, marks = None if rows.written is None else np.asarray(rows.written.all(axis=1)), self.inherited(rows)
        return Values(rows.dtype, rows.data[:, 0], written, None if marks is None else np.bitwise_or.reduce(marks, 1))

    def following(self, result: Values, *operands: Values) -> Values:
        """Makes a result no better known than the operands, lane by lane, but for their bounds."""
        for operand in operands:
            if operand.written is not None:
                result = replace(result, written=result.is_written & operand.written)
            if self.ledger and (marks := self.inherited(operand)) is not None:
                result = _marked(result, marks)
        return result

    def noted(self, values: Values, basis: str, lanes: Mask | None = None) -> Values:
        """The same, resting on one more basis."""
        if self.ledger is None or (lanes is not None and not np.count_nonzero(lanes)):
            return values
        return _marked(values, self.ledger.marks(basis) if lanes is None else self.ledger.marks(basis) * lanes)

    def exactly(self, values: Values) -> Values:
        """For what steers a call, such as an offset or a word of settings: nothing is claimed after a bounded one."""
        return replace(self.noted(values, "follows-inexact", values.is_bounded), ends=None) if values.ends else values

    def select(self, bits: Values, first: Values, second: Values) -> Values:
        """`first` where the bit is 1. A bit in doubt gives the hull of both."""
        first, second, takes_first = first.spread(bits.data.shape), second.spread(bits.data.shape), bits.data != 0
        result = where(takes_first, first, second)
        if (lanes := bits.is_bounded).any():
            result = self.widened(result, lanes, where(takes_first, second, first)[lanes])
        return self.following(result, bits)

    def scalar(self, scalar: Scalar) -> Values:
        dtype = get_dtype(scalar.dtype)
        values = Values(dtype, formats.scalar_array(scalar))
        if self.ledger is None:
            return values
        if scalar.ends and formats.is_nan(values.data, dtype).all():
            values = _marked(values, self.ledger.inexact(ANY_NAN, dtype))
        elif scalar.ends:
            low, high = (formats.scalar_array(Scalar(scalar.dtype, it)) for it in scalar.ends)
            values = self._with_ends(values, (low, high))
        return _marked(values, self.ledger.marks(*scalar.bases)) if scalar.bases else values


def _on_host(api: str, dst: DType | None, a: Values | float, b: Values | float) -> Values | None:
    """Where no claims are wanted, the four operations on written floats are the host's own."""
    if not (isinstance(a, Values) and isinstance(b, Values) and a.written is b.written is None):
        return None
    if a.dtype is b.dtype is (dst or a.dtype) is get_dtype("float") and not any_switched():
        operation = IEEE_OPERATIONS.get(MEANINGS.get(api))
        return operation and Values(a.dtype, formats.narrow(operation(a.data, b.data), a.dtype))
    return None


def constant(number: ArrayLike, dtype: DType) -> Values:
    """A float constant is first a float literal, as in the vendor's code."""
    wide = np.atleast_1d(np.asarray(number, np.float64 if dtype.is_float else np.int64))
    if dtype.is_float:
        wide = round_float(round_float(wide, get_dtype("float")), dtype)
    return Values(dtype, formats.narrow(wide, dtype))


@lru_cache(maxsize=1024, typed=True)
def _literal(number: float, sign: float, dtype: DType) -> Values:
    """The sign keeps the two zeros apart."""
    return constant(number, dtype)


def unwritten(dtype: DType) -> Values:
    """One element that holds nothing. Memory gives it the bytes of fresh memory."""
    data = formats.unpack(np.full(dtype.size_of(1), formats.POISON, np.uint8), dtype)[:1]
    return Values(dtype, data, np.zeros(1, np.bool_), as_marks(0).reshape(1))


def _absorbed(*operands: Values) -> list[Values]:
    """Where one is surely 0, so is the result. That is a way to clear what nothing wrote."""
    zero = reduce(np.logical_or, [it.is_written & (it.low == 0) & (it.high == 0) for it in operands])
    return [it if it.written is None else replace(it.spread(zero.shape), written=it.written | zero) for it in operands]


def _marked(values: Values, more: Marks) -> Values:
    marks = (np.zeros(values.data.shape, np.uint8) if values.marks is None else values.marks) | more
    return Values(values.dtype, values.data, values.written, marks, values.ends)


def _with_corners(operands: Sequence[Values], size: int) -> tuple[int, list[Array]]:
    """The number of rows, and each operand's rows end to end: its data, then every combination of the ends.

    Zero is an end of each side. A single exact element stays single.
    """
    data, choices = [], []
    for operand in operands:
        operand = operand.spread((size,)) if operand.ends else operand
        data.append(operand.wide)
        ends = [operand.low, operand.high] if operand.ends else data[-1:]
        if operand.ends and np.count_nonzero(crosses := np.signbit(ends[0]) > np.signbit(ends[1])):
            ends += [np.where(crosses, zero, ends[0]) for zero in ((-0.0, 0.0) if operand.dtype.is_float else (0,))]
        choices.append(ends)
    rows = [data, *product(*choices)]
    columns = zip(operands, zip(*rows, strict=True), strict=True)
    return len(rows), [np.concatenate(column) if it.ends or it.data.size > 1 else column[0] for it, column in columns]
