"""The library's mathematical functions, as the vendor's sequences of basic calls. `v` is the vector unit."""

from functools import partial
from math import pi

import numpy as np

from reference_model.arithmetic.bits import compare
from reference_model.arithmetic.rows import running_sums
from reference_model.arithmetic.sequences import (
    PI_PARTS,
    as_type,
    beyond,
    floor,
    in_float,
    means,
    parity,
    polynomial,
    sign_by_division,
    widened,
)
from reference_model.arithmetic.unit import COMPOSITIONS, Unit, constant
from reference_model.arithmetic.values import Values

_LARGEST_HALF = 65504.0
_LN2, _LN10, _TAN_EIGHTH = 0.6931471805599453, 2.302585092994046, 0.414213562373095
_ARCTANGENT_SERIES = [(-1) ** j / (2 * j + 1) for j in reversed(range(7))]
_TAN_TOP, _TAN_POLE = [0.0698520831551998762793, -6.8711573651634203789, 61.20362572811089435388], 24.8048928861126769
_TAN_LAST_PI_PART, _HALF_PI_EXCESS = -1.0291767438275201e-13, 4.371139000189375e-8
_ERF_TOP = [0.053443748819, 7.5517016694, 101.62808918, 1393.8061484, 5063.7915060, 29639.384698]
_ERF_BOTTOM = [1, 31.212858877, 398.56963806, 3023.1248150, 13243.365831, 26267.224157]
_ERFC_TOP = [
    1.735313680e-8, -9.856738394e-7, 2.517003236e-5, -3.848015171e-4, 0.5681528564, 5.245623129, 21.07740710,
    42.12761755, 43.80524149,
]  # fmt: skip
_ERFC_BOTTOM = [1, 9.349684299, 37.56930664, 80.58268949, 91.55653738, 43.80524152]

_widened_ties_away = partial(widened, mode="CAST_ROUND")


def _clipped(v: Unit, x: Values, limit: float) -> Values:
    return v.Max(v.Min(x, limit), -limit)


@means("Acosh")
@widened
def _acosh(v: Unit, x: Values) -> Values:
    total = v.Add(x, v.Sqrt(v.Add(v.Mul(x, x), -1)))
    result = v.Ln(v.Mul(total, v.Div(total, total)))
    return v.noted(result, "outside-domain", beyond(x, _LARGEST_HALF) | (x.low < 1))


@means("Asinh")
@widened
def _asinh(v: Unit, x: Values) -> Values:
    size = v.Abs(x)
    result = v.Mul(v.Ln(v.Add(v.Sqrt(v.Add(v.Mul(size, size), 1)), size)), sign_by_division(v, x))
    return v.noted(result, "outside-domain", beyond(x, _LARGEST_HALF))


@means("Atan")
@widened
def _atan(v: Unit, x: Values) -> Values:
    """The least of four series, which are centred on 0, pi/8, pi/4 and 3 pi/8."""

    def series(t: Values, terms: int = 5) -> Values:
        return v.Mul(polynomial(v, _ARCTANGENT_SERIES[-terms:], v.Mul(t, t)), t)

    def turned(t: Values, tangent: float) -> Values:
        return v.Abs(v.Div(v.Add(t, -tangent), v.Add(v.Mul(t, tangent), 1)))

    size = v.Abs(x := _clipped(v, x, 10000))
    upper = turned(size, 1)
    least = v.Min(series(size), v.Add(series(turned(size, _TAN_EIGHTH)), pi / 8))
    least = v.Min(least, v.Add(series(upper), pi / 4))
    least = v.Min(least, v.Add(v.Add(series(turned(upper, _TAN_EIGHTH), 7), pi / 8), pi / 4))
    return v.Mul(least, sign_by_division(v, x))


@means("Atanh")
@widened
def _atanh(v: Unit, x: Values) -> Values:
    result = v.Mul(v.Ln(v.Div(v.Add(x, 1), v.Add(v.Mul(x, -1), 1))), 0.5)
    return v.noted(result, "outside-domain", beyond(x, 0.99) | ((x.low <= 0.001) & (x.high >= -0.001)))


@means("Cosh")
@_widened_ties_away
def _cosh(v: Unit, x: Values) -> Values:
    rising = v.Exp(v.Add(x, -_LN2))
    return v.Add(rising, v.Div(0.25, rising))


@means("Sinh")
@widened
def _sinh(v: Unit, x: Values) -> Values:
    return v.Sub(v.Exp(v.Add(x, -_LN2)), v.Exp(v.Add(v.Mul(x, -1), -_LN2)))


@means("Tanh")
@widened
def _tanh(v: Unit, x: Values) -> Values:
    power = v.Exp(v.Mul(_clipped(v, x, 8.8), 2))
    return v.Div(v.Add(power, -1), v.Add(power, 1))


@means("Tan")
@widened
def _tan(v: Unit, x: Values) -> Values:
    """Takes off k times pi in several parts. The denominator has the distances to both poles as its factors."""

    def less(rest: Values, *parts: float) -> Values:
        for part in parts:
            rest = v.Sub(rest, v.Mul(turns, part))
        return rest

    def from_pole(side: int) -> Values:
        shifted = v.Add(less(v.Add(rough, side * pi / 2), PI_PARTS[2]), -side * _HALF_PI_EXCESS)
        return less(shifted, PI_PARTS[3], _TAN_LAST_PI_PART)

    turns = v.Cast(v.Mul(x := v.Add(x, 0), 1 / pi), mode="CAST_RINT")
    rough = less(x, *PI_PARTS[:2])
    square = v.Mul(rest := less(rough, *PI_PARTS[2:], _TAN_LAST_PI_PART), rest)
    bottom = v.Mul(v.Mul(v.Add(square, -_TAN_POLE), from_pole(1)), from_pole(-1))
    result = v.Div(v.Mul(polynomial(v, _TAN_TOP, square), rest), bottom)
    return v.noted(result, "outside-domain", beyond(x, np.nextafter(_LARGEST_HALF, 0)))


@means("Erf")
@_widened_ties_away
def _erf(v: Unit, x: Values) -> Values:
    square = v.Mul(x := _clipped(v, x, 3.92), x)
    return v.Div(v.Mul(x, polynomial(v, _ERF_TOP, square)), polynomial(v, _ERF_BOTTOM, square))


@means("Erfc")
@_widened_ties_away
def _erfc(v: Unit, x: Values) -> Values:
    size = v.Add(v.Abs(x := _clipped(v, x, 10)), 2.0**-62)
    ratio = v.Div(polynomial(v, _ERFC_TOP, size), polynomial(v, _ERFC_BOTTOM, size))
    tail, sign = v.Mul(v.Exp(v.Mul(v.Mul(size, size), -1)), ratio), v.Div(x, size)
    return v.Add(v.Mul(tail, sign), v.Add(v.Mul(sign, -1), 1))


@means("ExpBySeries")
def _exp(v: Unit, x: Values, *, taylorExpandLevel: int) -> Values:
    if not taylorExpandLevel:
        return v.Exp(x)
    whole = floor(v, wide := v.Add(in_float(v, x), 0))
    total = v.Add(term := (fraction := v.Sub(wide, whole)), 1)
    for power in range(2, taylorExpandLevel + 1):
        total = v.Add(total, term := v.Mul(v.Mul(fraction, term), 1 / power))
    return as_type(v, v.Mul(total, v.Exp(whole)), x.dtype)


@means("Log2")
@widened
def _log2(v: Unit, x: Values) -> Values:
    return v.Mul(v.Ln(x), 1 / _LN2)


@means("Log10")
def _log10(v: Unit, x: Values) -> Values:
    return v.Mul(v.Ln(x), 1 / _LN10)


@means("Fmod")
@widened
def _fmod(v: Unit, x: Values, y: Values) -> Values:
    return v.Sub(x, v.Mul(v.Cast(v.Div(x, y), mode="CAST_TRUNC"), y))


@means("Frac")
@widened
def _frac(v: Unit, x: Values) -> Values:
    return v.Sub(x, v.Cast(x, mode="CAST_TRUNC"))


@means("Round")
@widened
def _round(v: Unit, x: Values) -> Values:
    return v.Cast(x, mode="CAST_RINT")


@means("Sign")
def _sign(v: Unit, x: Values) -> Values:
    minus, zero, plus = (constant(it, x.dtype) for it in (-1, 0, 1))
    return v.select(compare(v, x, 0, "GT"), plus, v.select(compare(v, x, 0, "LT"), minus, zero))


@means("Xor")
def _xor(v: Unit, a: Values, b: Values) -> Values:
    return v.And(v.Or(a, b), v.Not(v.And(a, b)))


@means("AxpyInFloat")
@widened
def _axpy(v: Unit, y: Values, x: Values, factor: Values) -> Values:
    return v.Add(v.Mul(x, factor), y)


@means("Power")
def _power(v: Unit, x: Values, y: Values) -> Values:
    x, y = (it.spread(np.broadcast_shapes(x.data.shape, y.data.shape)) for it in (x, y))
    return _float_power(v, x, y) if x.dtype.is_float else _whole_power(v, x, v.exactly(y))


@widened
def _float_power(v: Unit, x: Values, y: Values) -> Values:
    """exp(y ln |x|), with the sign and the special cases put in afterwards."""
    one, nan = constant(1, x.dtype), constant(np.nan, x.dtype)
    size, reach = v.Exp(v.Mul(y, v.Ln(v.Abs(x)))), v.Abs(y)
    whole = v.Cast(reach, mode="CAST_RINT")
    is_whole, is_endless = compare(v, v.Abs(v.Sub(reach, whole)), 1e-8, "LT"), compare(v, reach, np.inf, "EQ")
    has_minus = v.apply(lambda alu, it: np.signbit(it).astype(np.int64), is_whole.dtype, x)
    signed = v.select(has_minus, v.Mul(v.Add(v.Mul(parity(v, whole), -2), 1), size), size)
    is_real = v.Max(compare(v, x, 0, "GE"), compare(v, x, -np.inf, "EQ"))
    result = v.select(is_whole, signed, v.select(v.Max(is_real, is_endless), size, nan))
    is_one = v.Max(compare(v, reach, 0, "EQ"), compare(v, x, 1, "EQ"))
    result = v.select(v.Max(is_one, v.Min(compare(v, x, -1, "EQ"), is_endless)), one, result)
    return v.noted(result, "not-described", np.isnan(x.wide) | np.isnan(y.wide))


def _whole_power(v: Unit, x: Values, y: Values) -> Values:
    """Whether they wrap or saturate, the order of the products changes nothing.

    A negative exponent gives 1 / that, cut toward zero.
    """
    exponent, result = np.abs(y.wide), constant(1, x.dtype).spread(x.data.shape)
    for bit in range(int(exponent.max()).bit_length()):
        result = v.select(Values(y.dtype, exponent >> bit & 1), v.Mul(result, x), result)
        x = v.Mul(x, x)
    inverse = v.Cast(v.Div(1, in_float(v, result)), dst=x.dtype, mode="CAST_TRUNC")
    inverse = v.select(compare(v, result, 0, "EQ"), result, inverse)
    result = v.following(v.select(Values(y.dtype, y.wide < 0), inverse, result), y)
    return v.noted(result, "not-described", exponent == 1 << 31)  # the vendor's loop never ends


def _cumulative_sum(v: Unit, rows: Values, *, isLastAxis: bool, outputLastRow: bool) -> list[Values]:
    def along(values: Values) -> Values:
        return values.arranged(np.transpose) if isLastAxis else values

    sums = running_sums(v, along(in_float(v, rows)))
    result = v.noted(as_type(v, along(sums), rows.dtype), "library-sequence")
    if isLastAxis or rows.dtype.bits == 32:  # a copy, made by adding 0
        result = v.Add(result, 0)
    return [result, v.Add(result[-1], 0)] if outputLastRow else [result]


means("ClampMax")(lambda v, x, limit: v.Min(x, limit))
means("ClampMin")(lambda v, x, limit: v.Max(x, limit))
COMPOSITIONS["CumSum"] = _cumulative_sum  # type: ignore[assignment]
