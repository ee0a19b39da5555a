"""The steps that instructions are made of. Each rounds, wraps or saturates as the target does.

Values are wide (float64 or int64). A sum, product, quotient or root of two floats, rounded to float64
and then to the type, equals the one rounded once, because 53 >= 2 * 24 + 2.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from msgspec import Struct

from reference_model.alternatives import any_switched, followed_profile, instead
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask, float_limits, integer_limits
from reference_model.numerics.notes import Notes
from reference_model.numerics.rounding import NEAREST_EVEN, round_float, round_unbounded
from specs.catalog import get_basis
from specs.schema import DType, Target

_OTHER_ROUNDINGS = {"away": "CAST_ROUND", "toward-zero": "CAST_TRUNC"}
# For each alternative: its bound in ulp, and how far below the correctly rounded result the model then lands.
_OTHER_ERRORS = {"correct": (0, 0), "one-ulp": (1, 1), "loose": (16, 5), "refined": (2, 0)}
_SUBNORMAL, _NOT_FINITE, _MINUS_ZERO = 1, 2, 3
_BELOW_AND_ABOVE = np.array([-1, 1])


class Saturation(Struct, frozen=True, gc=False):
    """The three switches of SetSaturationFlag."""

    floats: bool | None = None  # None until the kernel sets it: the target's default holds
    integers: bool = False
    casts: bool = True

    def of_floats(self, target: Target) -> bool:
        return target.saturates_half or bool(instead("default-inf-nan")) if self.floats is None else self.floats


class Alu(Struct, eq=False):
    """The arithmetic of one call. With `notes`, it also records what each lane rests on."""

    target: Target
    saturation: Saturation
    src: DType
    dst: DType
    accuracy: str = "exact"
    round_mode: str = NEAREST_EVEN
    notes: Notes | None = None
    atomic: bool = False  # the vector unit's guesses and documents do not speak for the atomic unit
    at_ends: Mask | bool = False  # these lanes are ends of ranges, so their results must enclose those of all between

    @property
    def saturates_floats(self) -> bool:
        return self.saturation.of_floats(self.target)

    @property
    def _rounding_basis(self) -> str:
        return "atomic-arithmetic" if self.atomic else "nearest-even"

    def operand(self, x: Array, dtype: DType) -> Array:
        """As the unit reads it."""
        if (self.notes is None and not any_switched()) or not dtype.is_float:
            return x
        kinds = _kinds(x, dtype)
        present = kinds.tobytes()
        if _NOT_FINITE in present or _MINUS_ZERO in present:
            self.note_special(lambda: kinds >= _NOT_FINITE)
            if not self.target.has_boundary_tables and instead("older-special-values") == "clamped-first":
                x = self.saturate(x, dtype)
        return self._with_subnormals(x, kinds == _SUBNORMAL, "operands") if _SUBNORMAL in present else x

    def _with_subnormals(self, x: Array, lanes: Mask, part: str) -> Array:
        """What is left of the "operands" or "results" in these lanes."""
        self.note("subnormals-kept", lambda: lanes)
        return np.where(lanes, np.copysign(0.0, x), x) if instead("subnormals-kept") in (part, "both") else x

    def note(self, basis: str, lanes: Callable[[], Mask] | None = None) -> None:
        if self.notes is not None:
            self.notes.add(basis, lanes() if lanes else None)

    def jumps(self, lanes: Callable[[], Mask] | None = None) -> None:
        """Says that the meaning is not monotone up to these lanes, so that the ends of a range tell nothing."""
        if not isinstance(at_ends := self.at_ends, bool):
            self.note("follows-inexact", lambda: at_ends & lanes() if lanes else at_ends)

    def note_special(self, lanes: Callable[[], Mask]) -> None:
        self.note("special-values" if self.target.has_boundary_tables else "older-special-values", lanes)

    def note_subnormal(self, x: Array, dtype: DType) -> None:
        self.note("subnormals-kept", lambda: formats.is_subnormal(x, dtype))

    def add(self, a: Array, b: Array, dtype: DType | None = None) -> Array:
        total, dtype = a + b, dtype or self.dst
        if self.notes is None and dtype.kind == "float" and not any_switched():
            return self.saturate(round_float(total, dtype), dtype)
        if total.dtype.kind != "f" or self.src.name == dtype.name == "half":  # halves span 41 bits
            return self._fit(total, dtype)
        # The float64 sum may itself have dropped a far smaller operand. Knuth's two-sum gives what it has lost.
        of_b = total - a
        lost = (a - (total - of_b)) + (b - of_b)
        if self.truncates and np.count_nonzero(is_over := lost * total < 0):
            total = np.where(is_over, np.nextafter(total, 0), total)
        return self._fit(total, dtype, lost)

    def mul(self, a: Array, b: Array, dtype: DType | None = None) -> Array:
        return self._fit(a * b, dtype or self.dst)

    def _fit(self, exact: Array, dtype: DType, lost: Array | None = None) -> Array:
        if not dtype.is_float:
            return self._fit_integer(exact, dtype)
        mode = _OTHER_ROUNDINGS.get(instead(self._rounding_basis))
        rounded = round_float(round_unbounded(exact, dtype, mode) if mode else exact, dtype)
        if self.notes is not None:
            inexact = rounded != exact if lost is None else np.logical_or(rounded != exact, lost)
            self.notes.add(self._rounding_basis, inexact & (np.abs(exact) < float_limits(dtype).overflow))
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
        if self.notes is None and not any_switched():
            return self.saturate(x, dtype)
        kinds = _kinds(x, dtype)
        present = kinds.tobytes()
        if _SUBNORMAL in present:
            x = self._with_subnormals(x, kinds == _SUBNORMAL, "results")
        if _NOT_FINITE in present:
            self._note_non_finite(kinds == _NOT_FINITE, dtype)
            return self.saturate(x, dtype)
        return x

    @property
    def truncates(self) -> bool:
        return instead(self._rounding_basis) == "toward-zero"

    def _note_non_finite(self, lanes: Mask, dtype: DType) -> None:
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
            ends = self._neighbours(rounded, ulps)
            if _SUBNORMAL in (kinds := _kinds(ends, self.dst)).tobytes():
                is_subnormal = kinds == _SUBNORMAL
                self.notes.add("subnormals-kept", lanes & (is_subnormal[0] | is_subnormal[1]))
                ends = flushed(ends, self.dst) if instead("subnormals-kept") in ("results", "both") else ends
            self.notes.bound(lanes, *ends)
        if off_by and not followed_profile():  # a golden keeps the correctly rounded result
            rounded = np.where(lanes, self._neighbours(rounded, off_by)[0], rounded)
        return self.finish(rounded)

    def _neighbours(self, x: Array, ulps: int) -> Array:
        """Two rows: the values `ulps` steps below and above x, without crossing zero. NaN has none."""
        dtype = self.dst
        place = formats.to_bits(np.abs(x).astype(formats.numpy_type(dtype)), dtype)
        places = place + np.multiply.outer(_BELOW_AND_ABOVE, np.where(np.signbit(x), -ulps, ulps))
        bits = np.minimum(np.maximum(places, 0), formats.infinity_bits(dtype))
        return np.asarray(np.copysign(self.saturate(formats.from_bits(bits, dtype).astype(np.float64), dtype), x))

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


@cache
def _kind_by_top_bits(dtype: DType) -> Array:
    """By the sign and the exponent of a float64, which holds every subnormal number of the type as a normal one."""
    exponents = np.arange(2048)
    kinds = _SUBNORMAL * (exponents < np.frexp(float_limits(dtype).smallest_normal)[1] + 1022)
    kinds[-1] = _NOT_FINITE
    return np.array([0, *kinds[1:], _MINUS_ZERO, *kinds[1:]], np.uint8)


def _kinds(x: Array, dtype: DType) -> Array:
    """Most data is ordinary. One search of these bytes shows that, where a mask for each kind would take many steps."""
    return np.asarray(_kind_by_top_bits(dtype)[x.view(np.int64) >> 52])  # `take` is slow on indices of both signs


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
