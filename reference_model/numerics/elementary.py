"""exp and ln that round correctly to half and float, and use no libm.

A polynomial in float64 is good to about 2^-50. The rare result nearer than 2^-44 to a rounding
boundary is settled with `decimal`, whose exp and ln are correctly rounded software.
"""

import math
from collections.abc import Callable
from decimal import Context, Decimal
from functools import cache

import numpy as np

from reference_model.numerics.formats import Array
from reference_model.numerics.rounding import spacing
from specs.schema import DType

# ln 2 in two parts; the first has 32 bits, so its product with a small integer is exact.
_LN2_HIGH = float.fromhex("0x1.62e42fee00000p-1")
_LN2_LOW = float.fromhex("0x1.a39ef35793c76p-33")
_EXP_SERIES = [1 / math.factorial(n) for n in range(14)]
_ATANH_SERIES = [1 / (2 * n + 1) for n in range(11)]
_EXP_REACH = 200.0  # e^200 is far above the largest float, and e^-200 far below the smallest
_DOUBT = 2.0**-44
_DECIMAL = Context(prec=60)


def exp(x: Array, dtype: DType) -> Array:
    tame = np.where(np.isnan(x), 0.0, np.minimum(np.maximum(x, -_EXP_REACH), _EXP_REACH))
    twos = np.rint(tame / _LN2_HIGH)
    rest = (tame - twos * _LN2_HIGH) - twos * _LN2_LOW
    scale = ((twos.astype(np.int64) + 1023) << 52).view(np.float64)
    result = _settle(_horner(_EXP_SERIES, rest) * scale, tame, dtype, _DECIMAL.exp)
    return np.where(np.isfinite(x), result, np.where(x < 0, 0.0, x))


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


def _horner(coefficients: list[float], x: Array) -> Array:
    total = np.full_like(x, coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total *= x
        total += coefficient
    return total


def _settle(near: Array, x: Array, dtype: DType, exact: Callable[[Decimal], Decimal]) -> Array:
    """Moves each doubtful result to the side of the midpoint on which the true value lies."""
    gap = spacing(near, dtype)
    midpoints = (np.floor(near / gap) + 0.5) * gap
    exact = cache(exact)  # long data repeats its values
    for lane in np.flatnonzero(np.abs(near - midpoints) < np.abs(near) * _DOUBT):
        above = exact(Decimal(float(x[lane]))) > Decimal(float(midpoints[lane]))
        near[lane] = midpoints[lane] + (gap[lane] if above else -gap[lane]) / 4
    return near
