"""Rounding of float64 values. Every step is an IEEE 754 basic operation, so all hosts agree."""

from collections.abc import Callable

import numpy as np

from reference_model.numerics.formats import Array, float_limits, numpy_type
from specs.schema import DType

NEAREST_EVEN = "CAST_RINT"
_DOUBLE = np.dtype(np.float64)
_EXPONENT_BITS = 0x7FF << 52


def _ties_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def _to_odd(x: Array) -> Array:
    whole = np.trunc(x)
    even = np.trunc(whole / 2) * 2 == whole
    return np.where(even & (x != whole), whole + np.sign(x), whole)


_TO_INTEGRAL: dict[str, Callable[[Array], Array]] = {
    "CAST_NONE": np.rint,
    "CAST_RINT": np.rint,
    "CAST_FLOOR": np.floor,
    "CAST_CEIL": np.ceil,
    "CAST_ROUND": _ties_away,
    "CAST_TRUNC": np.trunc,
    "CAST_ODD": _to_odd,
}


def round_integral(x: Array, mode: str) -> Array:
    return _TO_INTEGRAL[mode](x)


def spacing(x: Array, dtype: DType) -> Array:
    """The gap between the type's values around x."""
    limits = float_limits(dtype)
    power = (x.view(np.int64) & _EXPONENT_BITS).view(np.float64)
    gap: Array = np.minimum(np.maximum(power, limits.smallest_normal), limits.overflow) * limits.epsilon
    return gap


def round_unbounded(x: Array, dtype: DType, mode: str) -> Array:
    """x rounded to the type's precision. What is too large for the type stays too large."""
    gap = spacing(x, dtype)
    return np.asarray(round_integral(x / gap, mode) * gap)


def round_float(x: Array, dtype: DType, mode: str = NEAREST_EVEN) -> Array:
    """x rounded once to the type, still as float64. Overflow follows IEEE 754."""
    if _TO_INTEGRAL[mode] is np.rint and dtype.name != "bfloat16_t":
        # NumPy rounds straight from float64. ml_dtypes goes through float32, which rounds twice.
        return x.astype(numpy_type(dtype)).astype(_DOUBLE)
    largest = float_limits(dtype).largest
    rounded = round_unbounded(x, dtype, mode)
    above = np.inf if mode not in ("CAST_FLOOR", "CAST_TRUNC", "CAST_ODD") else largest
    below = -np.inf if mode not in ("CAST_CEIL", "CAST_TRUNC", "CAST_ODD") else -largest
    bounded = np.where(rounded > largest, above, np.where(rounded < -largest, below, rounded))
    return np.where(np.isinf(x), x, bounded)


def integers_as_floats(x: Array) -> Array:
    """int64 as float64 that rounds to any narrower float as the integer itself would.

    Above 2^53 the low 12 bits fold into one sticky bit, far below the last bit of a float.
    """
    sticky = (x & ~0xFFF) | np.where(x & 0xFFF, 0x800, 0)
    return np.where((x > 1 << 53) | (x < -(1 << 53)), sticky, x).astype(np.float64)
