"""The steps that instructions are made of. Each rounds, wraps or saturates as the target does.

Values are wide (float64 or int64). A sum, product, quotient or root of two floats, rounded to float64
and then to the type, equals the one rounded once, because 53 >= 2 * 24 + 2.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reference_model.alternatives import any_switched, followed_profile, instead
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask, float_limits, integer_limits
from reference_model.numerics.notes import Notes
from reference_model.numerics.rounding import NEAREST_EVEN, round_float
from specs.catalog import get_basis
from specs.schema import DType, Target

_OTHER_ROUNDINGS = {"away": "CAST_ROUND", "toward-zero": "CAST_TRUNC"}
# For each alternative: its bound in ulp, and how far below the correctly rounded result the model then lands.
_OTHER_ERRORS = {"correct": (0, 0), "one-ulp": (1, 1), "loose": (16, 5), "refined": (2, 0)}


@dataclass(frozen=True, slots=True)
class Saturation:
    """The three switches of SetSaturationFlag."""

    floats: bool | None = None  # None until the kernel sets it: the target's default holds
    integers: bool = False
    casts: bool = True

    def of_floats(self, target: Target) -> bool:
        return target.saturates_half or bool(instead("default-inf-nan")) if self.floats is None else self.floats


@dataclass(slots=True)
class Alu:
    """The arithmetic of one call. With `notes`, it also records what each lane rests on."""

    target: Target
    saturation: Saturation
    src: DType
    dst: DType
    accuracy: str = "exact"
    round_mode: str = NEAREST_EVEN
    notes: Notes | None = None
    atomic: bool = False  # the vector unit's guesses and documents do not speak for the atomic unit
    at_ends: bool = False  # the operands are ends of ranges, so the results must enclose those of all between

    @property
    def saturates_floats(self) -> bool:
        return self.saturation.of_floats(self.target)

    @property
    def _rounding_basis(self) -> str:
        return "atomic-arithmetic" if self.atomic else "nearest-even"

    def operand(self, x: Array, dtype: DType) -> Array:
        """A float operand as the unit reads it."""
        if self.notes is not None:
            if _all_normal(x, dtype):
                return x
            self.note_subnormal(x, dtype)
            self.note_special(lambda: ~np.isfinite(x) | (x.view(np.int64) == np.iinfo(np.int64).min))
        if not any_switched():
            return x
        if instead("older-special-values") == "clamped-first" and not self.target.has_boundary_tables:
            x = self.saturate(x, dtype)
        return flushed(x, dtype) if instead("subnormals-kept") in ("operands", "both") else x

    def note(self, basis: str, lanes: Callable[[], Mask] | None = None) -> None:
        if self.notes is not None:
            self.notes.add(basis, lanes() if lanes else None)

    def jumps(self, lanes: Callable[[], Mask] | None = None) -> None:
        """Says that the meaning is not monotone up to these lanes, so that the ends of a range tell nothing."""
        if self.at_ends:
            self.note("follows-inexact", lanes)

    def note_special(self, lanes: Callable[[], Mask]) -> None:
        self.note("special-values" if self.target.has_boundary_tables else "older-special-values", lanes)

    def note_subnormal(self, x: Array, dtype: DType) -> None:
        self.note("subnormals-kept", lambda: formats.is_subnormal(x, dtype))

    def add(self, a: Array, b: Array, dtype: DType | None = None) -> Array:
        total = a + b
        if any_switched() and total.dtype.kind == "f" and self.truncates:
            lost = np.where(np.abs(a) > np.abs(b), b - (total - a), a - (total - b))
            total = np.where(lost * total < 0, np.nextafter(total, 0), total)
        # The float64 sum may itself have dropped a far smaller operand.
        return self._fit(total, dtype or self.dst, lambda: (total - a != b) | (total - b != a))

    def mul(self, a: Array, b: Array, dtype: DType | None = None) -> Array:
        return self._fit(a * b, dtype or self.dst, lambda: False)

    def _fit(self, exact: Array, dtype: DType, dropped: Callable[[], Mask | bool]) -> Array:
        if not dtype.is_float:
            return self._fit_integer(exact, dtype)
        rounded = round_float(exact, dtype)
        if self.notes is None and not any_switched():
            return self.saturate(rounded, dtype)
        overflow = float_limits(dtype).overflow
        if mode := _OTHER_ROUNDINGS.get(instead(self._rounding_basis)):
            rounded = np.where(np.abs(exact) < overflow, round_float(exact, dtype, mode), rounded)
        self.note(self._rounding_basis, lambda: ((rounded != exact) | dropped()) & (np.abs(exact) < overflow))
        return self.finish(rounded, dtype)

    def _fit_integer(self, exact: Array, dtype: DType) -> Array:
        switches = self.saturation
        if self.atomic:
            basis, clamps = "atomic-arithmetic", instead("atomic-arithmetic") == "clamps"
        elif not self.target.has_boundary_tables:
            basis, clamps = "older-integer-wrap", bool(instead("older-integer-wrap"))
        elif switches.integers or switches.floats:
            basis = "integer-saturation-switch"
            clamps = {"": switches.integers, "float-too": True, "no-effect": False}[instead(basis)]
        else:
            basis, clamps = "integer-wrap", False
        fitted = clamp(exact, dtype) if clamps else wrap(exact, dtype)
        self.note(basis, lambda: fitted != exact)
        self.jumps(lambda: (fitted != exact) & (not clamps))
        return fitted

    def finish(self, x: Array, dtype: DType | None = None) -> Array:
        """A result that the type holds, after float saturation."""
        dtype = dtype or self.dst
        if not dtype.is_float:
            return x
        if self.notes is not None:
            if _all_normal(x, dtype):
                return x
            self.note_subnormal(x, dtype)
            self._note_non_finite(~np.isfinite(x), dtype)
        return self.saturate(self.kept(x, dtype), dtype)

    def kept(self, x: Array, dtype: DType) -> Array:
        """What is left of a result that may be subnormal."""
        return flushed(x, dtype) if instead("subnormals-kept") in ("results", "both") else x

    @property
    def truncates(self) -> bool:
        return instead(self._rounding_basis) == "toward-zero"

    def _note_non_finite(self, lanes: Mask, dtype: DType) -> None:
        if not lanes.any():
            return
        self.note_special(lambda: lanes)
        if dtype.bits > 16:
            if not self.target.has_boundary_tables:
                self.note("older-float-unsaturated", lambda: lanes)
            return
        if self.saturates_floats:
            self.note("float-saturation", lambda: lanes)
        if self.saturation.floats is None and not self.target.saturates_half:
            self.note("default-inf-nan", lambda: lanes)

    def saturate(self, x: Array, dtype: DType) -> Array:
        older = not self.target.has_boundary_tables
        if not (self.saturates_floats if dtype.bits == 16 else older and instead("older-float-unsaturated")):
            return x
        largest = float_limits(dtype).largest
        for_nan = largest if older and instead("older-special-values") == "nan-is-max" else 0.0
        return np.where(np.isnan(x), for_nan, np.where(np.isinf(x), np.copysign(largest, x), x))

    def estimate(self, table_value: Array, true_value: Callable[[], Array]) -> Array:
        if instead(self.accuracy) == "refined":
            return self.approximate(true_value())
        self.note(self.accuracy, lambda: np.isfinite(table_value) & (table_value != 0))
        return self.finish(round_float(table_value, self.dst))

    def approximate(self, true_value: Array, exact: Callable[[], Mask | bool] = lambda: False) -> Array:
        """The correctly rounded result, with the API's bound around it."""
        rounded, other = round_float(true_value, self.dst), instead(self.accuracy)
        if self.notes is None and not other:
            return self.finish(rounded)
        ulps, limits = get_basis(self.accuracy).ulps, float_limits(self.dst)
        within_reach = np.abs(true_value) < limits.overflow * (1 + ulps * limits.epsilon)
        lanes = within_reach & (true_value != 0) & (self.at_ends | ~np.asarray(exact()))
        ulps, off_by = _OTHER_ERRORS.get(other, (ulps, 0))
        if self.notes is not None:
            self.notes.add(self.accuracy, lanes)
            ends = self.neighbours(rounded, ulps, self.dst)
            for end in ends:
                self.note_subnormal(np.where(lanes, end, 0.0), self.dst)
            self.notes.bound(lanes, *(self.kept(it, self.dst) for it in ends))
        if off_by and not followed_profile():  # a golden keeps the correctly rounded result
            rounded = np.where(lanes, self.neighbours(rounded, off_by, self.dst)[0], rounded)
        return self.finish(rounded)

    def neighbours(self, x: Array, ulps: int, dtype: DType) -> tuple[Array, Array]:
        """The values `ulps` steps below and above x, without crossing zero."""
        place = formats.to_bits(formats.narrow(np.abs(x), dtype), dtype).astype(np.int64)
        smaller, larger = (
            self.saturate(formats.widen(formats.from_bits(bits, dtype), dtype), dtype)
            for bits in (np.maximum(place - ulps, 0), np.minimum(place + ulps, formats.infinity_bits(dtype)))
        )
        negative = np.signbit(x)
        return np.where(negative, -larger, smaller), np.where(negative, -smaller, larger)

    def pick(self, a: Array, b: Array, *, larger: bool) -> Array:
        """The maximum or minimum. NaN wins, and -0 is less than +0."""
        first = a > b if larger else a < b
        if self.dst.is_float:
            first = first | np.isnan(a) | ((a == b) & (np.signbit(a) != larger))
            untabulated = (a == b) & np.signbit(a) & ~np.signbit(b)
            self.note("zero-order", lambda: untabulated)
            if other := instead("zero-order"):
                first = np.where(untabulated, other == "first", first)
        return self.finish(np.where(first, a, b))


def _all_normal(x: Array, dtype: DType) -> bool:
    """A quick way past the notes on zeros, subnormals, infinities and NaN."""
    sizes = np.abs(x).ravel()
    least = float_limits(dtype).smallest_normal
    return not sizes.size or bool(sizes[sizes.argmin()] >= least and sizes[sizes.argmax()] < np.inf)


def flushed(x: Array, dtype: DType) -> Array:
    return np.where(np.abs(x) < float_limits(dtype).smallest_normal, np.copysign(0.0, x), x)


def relu(x: Array) -> Array:
    """Keeps NaN, and gives +0 for -0."""
    return np.where(x <= 0, 0, x)


def clamp(x: Array, dtype: DType) -> Array:
    lowest, highest = integer_limits(dtype)
    clamped: Array = np.minimum(np.maximum(x, lowest), highest)
    return clamped


def wrap(x: Array, dtype: DType) -> Array:
    if dtype.kind == "unsigned":
        return x & (1 << dtype.bits) - 1
    spare = 64 - dtype.bits
    return (x << spare) >> spare
