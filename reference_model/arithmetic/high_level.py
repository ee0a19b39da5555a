"""What the high-level APIs compute: the vendor's sequences of basic calls. `v` is the vector unit."""

from functools import partial
from math import comb, pi

import numpy as np

from reference_model.arithmetic import reductions
from reference_model.arithmetic.bits import compare
from reference_model.arithmetic.sequences import PI_PARTS, as_type, beyond, in_float, polynomial, sign_by_division
from reference_model.arithmetic.unit import COMPOSITIONS, Unit, constant
from reference_model.arithmetic.values import Values
from reference_model.numerics.rounding import round_integral
from specs import get_dtype
from specs.schema import DType

_ARCSINE_SERIES = [comb(2 * j, j) / (4**j * (2 * j + 1)) for j in reversed(range(8))]
_SINE_SERIES = [2.604926501e-6, -0.0001980894471, 0.008333049340, -0.1666665792, 1]
_LAST_PI_PART, _HALF_PI_REST = -1.0290623200529979e-13, -4.371139000189375e-8
_SINE_REACH = 65504.0


def _arc(v: Unit, x: Values, *, cosine: bool) -> Values:
    """With P the series of arcsin, the size is P(|x|) below 1/sqrt(2), and pi/2 - P(sqrt(1 - x^2)) from there on."""

    def series(square: Values, t: Values) -> Values:
        return in_float(v, v.Mul(polynomial(v, _ARCSINE_SERIES, square), t))

    wide = in_float(v, x)
    square = v.Mul(wide, wide)
    root = v.Sqrt(rest := v.Sub(1, square))
    if x is wide:
        size = v.Sqrt(square)
        near, far = series(square, size), series(v.Mul(root, root), root)
    else:
        size = v.Abs(wide)
        near, far = series(v.Mul(x, x), v.Abs(x)), series(rest, root)
    is_near = compare(v, size, constant(0.5**0.5, x.dtype).wide[0], "LT")
    result = v.Mul(v.select(is_near, near, v.Sub(pi / 2, far)), in_float(v, sign_by_division(v, x)))
    result = as_type(v, v.Mul(v.Sub(result, pi / 2), -1) if cosine else result, x.dtype)
    return v.noted(v.noted(result, "arc-series"), "outside-domain", beyond(x, 1))


def _sine(v: Unit, x: Values, *, cosine: bool) -> Values:
    """Takes off k times pi in several parts, sums a series, and gives it the sign that k asks for."""

    def less(rest: Values, *parts: float) -> Values:
        for part in parts:
            rest = v.Sub(rest, v.Mul(turns, part))
        return rest

    def whole(number: Values, mode: str) -> Values:
        """A Cast, but for the assumed sign of its zero, which changes no sine."""
        return v.apply(lambda alu, it: round_integral(it, mode) + 0.0, number.dtype, number)

    wide = in_float(v, x)
    turns = v.Mul(wide, 1 / pi)
    if cosine:
        turns = whole(v.Add(turns, 0.5), "CAST_RINT")
        rest = v.Add(less(v.Add(less(wide, *PI_PARTS[:2]), pi / 2), *PI_PARTS[2:], _LAST_PI_PART), _HALF_PI_REST)
    else:
        turns = whole(turns, "CAST_ROUND")
        rest = less(wide, *PI_PARTS)
    odd = v.Sub(turns, v.Mul(whole(v.Mul(turns, 0.5), "CAST_FLOOR"), 2))
    result = v.Mul(v.Mul(polynomial(v, _SINE_SERIES, v.Mul(rest, rest)), rest), v.Sub(1, v.Mul(odd, 2)))
    result = as_type(v, v.Max(v.Min(result, 1), -1) if cosine else result, x.dtype)
    return v.noted(v.noted(result, "sine-series"), "outside-domain", beyond(x, _SINE_REACH))


def _whole(v: Unit, x: Values, *, mode: str) -> Values:
    wide = in_float(v, x)
    if v.target.has_boundary_tables:
        return as_type(v, v.Cast(wide, mode=mode), x.dtype)
    # The older target goes through int32_t, whose zero has no sign.
    fits = compare(v, v.Abs(wide), 2.0**31, "LT")
    result = as_type(
        v, v.select(fits, in_float(v, v.Cast(wide, dst=get_dtype("int32_t"), mode=mode)), v.Mul(wide, 1)), x.dtype
    )
    zero = (result.low == 0) & np.signbit(x.low)
    return v.bounded(
        v.noted(v.noted(result, "outside-domain", fits.low == 0), "either-zero", zero), zero, -0.0, result.high
    )


def mean(v: Unit, rows: Values, accumulator: DType) -> Values:
    """A repeat has a power of two of lanes, so trees within repeats and then over their sums are one tree."""
    count = rows.data.shape[1]
    total = reductions.totals(v, as_type(v, rows, accumulator), "pairwise-sum", (count - 1).bit_length())
    return v.noted(v.noted(as_type(v, v.Mul(total, 1 / count), rows.dtype), "pairwise-sum"), "mean-by-reciprocal")


COMPOSITIONS |= {
    "Asin": partial(_arc, cosine=False),
    "Acos": partial(_arc, cosine=True),
    "Sin": partial(_sine, cosine=False),
    "Cos": partial(_sine, cosine=True),
    "Floor": partial(_whole, mode="CAST_FLOOR"),
    "Ceil": partial(_whole, mode="CAST_CEIL"),
    "Trunc": partial(_whole, mode="CAST_TRUNC"),
    "Log": lambda v, x: v.Ln(x),
}
