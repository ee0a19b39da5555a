"""exp and ln that round correctly to half and float, and use no libm.

A polynomial in float64 is good to about 2^-50. The rare result nearer than 2^-44 to a rounding
boundary is settled with `decimal`, whose exp and ln are correctly rounded software.
"""

import math
from collections.abc import Callable
from decimal import Context, Decimal
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np

from reference_model.numerics.formats import Array
from reference_model.numerics.rounding import spacing
from specs.schema import DType

# ln 2 in two parts; the first has 32 bits, so its product with a small integer is exact.
_LN2_HIGH = float.fromhex("0x1.62e42fee00000p-1")
_LN2_LOW = float.fromhex("0x1.a39ef35793c76p-33")
_STEP_BITS = 10  # exp takes out powers of 2^(1/1024), which leaves so little that a cubic will do
_STEP_HIGH, _STEP_LOW = (np.array(it / (1 << _STEP_BITS)) for it in (_LN2_HIGH, _LN2_LOW))
_EXP_SERIES = [np.array(1 / math.factorial(n)) for n in range(4)]  # NumPy takes an array sooner than a float
_ATANH_SERIES = [np.array(1 / (2 * n + 1)) for n in range(11)]
# e^200 is far above the largest float, and e^-200 far below the smallest.
_EXP_LEAST, _EXP_MOST = np.array(-200.0), np.array(200.0)
_DOUBT = 2.0**-44
_DECIMAL = Context(prec=60)


def exp(x: Array, dtype: DType) -> Array:
    tame = np.fmin(np.maximum(x, _EXP_LEAST), _EXP_MOST)  # fmin drops a NaN
    whole = (steps := np.rint(tame / _STEP_HIGH)).astype(np.intc)
    rest = (tame - steps * _STEP_HIGH) - steps * _STEP_LOW
    root = _roots_of_two().take(whole & (1 << _STEP_BITS) - 1)
    near = np.ldexp(_horner(_EXP_SERIES, rest) * root, whole >> _STEP_BITS)
    result = _settle(near, tame, dtype, _DECIMAL.exp)
    finite = np.isfinite(x)
    return np.where(finite, result, np.where(x < 0, 0.0, x)) if 0 in finite.tobytes() else result


@cache
def _roots_of_two() -> Array:
    step = _DECIMAL.power(2, _DECIMAL.divide(1, 1 << _STEP_BITS))
    return np.array([*map(float, accumulate([step] * ((1 << _STEP_BITS) - 1), _DECIMAL.multiply, initial=Decimal(1)))])


def ln(x: Array, dtype: DType) -> Array:
    ordinary = (x > 0) & (x < np.inf)
    tame = np.where(ordinary, x, 1.0)
    fraction, twos = np.frexp(tame)
    low = fraction < 0.7
    fraction, twos = np.where(low, fraction * 2, fraction), twos - low
    ratio = (fraction - 1) / (fraction + 1)
    near = twos * _LN2_HIGH + (2 * ratio * _horner(_ATANH_SERIES, ratio * ratio) + twos * _LN2_LOW)
    special = np.where(x == 0, -np.inf, np.where(x > 0, np.inf, np.nan))
    return np.where(ordinary, _settle(near, tame, dtype, _DECIMAL.ln), special)


def _horner(coefficients: list[Array], x: Array) -> Array:
    total: Array = x * coefficients[-1] + coefficients[-2]
    for coefficient in coefficients[-3::-1]:
        total *= x
        total += coefficient
    return total


def _settle(near: Array, x: Array, dtype: DType, exact: Callable[[Decimal], Decimal]) -> Array:
    """Moves each doubtful result to the side of the midpoint on which the true value lies."""
    gap = spacing(near, dtype)
    midpoints = (np.floor(near / gap) + 0.5) * gap
    if np.count_nonzero(doubtful := np.abs(near - midpoints) < np.abs(near) * _DOUBT):
        pairs = zip(x[doubtful].tolist(), midpoints[doubtful].tolist(), strict=True)
        near[doubtful] = midpoints[doubtful] + gap[doubtful] * [
            0.25 if _is_above(exact, *it) else -0.25 for it in pairs
        ]
    return near


@lru_cache(maxsize=1024)  # the same few inputs come again and again
def _is_above(exact: Callable[[Decimal], Decimal], x: float, midpoint: float) -> bool:
    return exact(Decimal(x)) > Decimal(midpoint)
