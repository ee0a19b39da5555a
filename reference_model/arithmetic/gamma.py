"""Lgamma and Digamma, of the family `maths`. The vendor has one method for half and another for float."""

from collections.abc import Sequence
from functools import reduce
from math import pi

import numpy as np

from reference_model.arithmetic.bits import compare
from reference_model.arithmetic.sequences import Composition, floor, means, parity, polynomial, widened
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values

_BELOW_07 = [
    0.00358751555905, -0.00547128543258, -0.0446271263063, 0.167317703366, -0.0421359799802, -0.655867278576,
    0.577215373516,
]  # fmt: skip
_AROUND_1 = [
    0.0458826646209, 0.103739671409, 0.122803635895, 0.127524212003, 0.143216684461, 0.169343575835, 0.207407936454,
    0.27058750391, 0.400685429573, 0.82246696949, 0.577215671539,
]  # fmt: skip
_AROUND_2 = [
    4.95984932058e-05, -0.000220894842641, 0.000541314249858, -0.00120451697148, 0.00288425176404, -0.00738275796175,
    0.0205813199282, -0.067352488637, 0.322467029095, 0.422784328461,
]  # fmt: skip
_FROM_3_TOP = [-748.890319824, -12349.7421875, -41061.375, -48310.6640625, -143033.40625]
_FROM_3_BOTTOM = [-259.250976562, -10777.1796875, -92685.046875, -206353.578125]
_STIRLING = [0.000777830660809, -0.00277765537612, 0.0833332762122]
_SINE = [-0.00019574658654164523, 0.00833270326256752, -0.16666662693023682]
_COSINE = [2.4279579520225525e-05, -0.0013887860113754869, 0.04166672751307487, -0.4999999701976776, 1]
_TANGENT = [0.0093383789065, 0.00326538085938, 0.0242919921875, 0.053466796875, 0.133377909660, 0.333332300186]
_BERNOULLI = [1 / 12, 691 / 32760, 1 / 132, 1 / 240, 1 / 252, 1 / 120, 1 / 12]
_LN_PI, _LN_ROOT_2PI = 1.1447298526763916, 0.91893851757


def _by_range(v: Unit, x: Values, pieces: Sequence[tuple[float, Values]], otherwise: Values) -> Values:
    """Each piece holds below its limit, from the limit before. The vendor adds the pieces to 0."""
    for limit, piece in reversed(pieces):
        otherwise = v.select(compare(v, x, limit, "LT"), piece, otherwise)
    return v.Add(otherwise, 0)


def _times(v: Unit, coefficients: Sequence[float], x: Values) -> Values:
    return v.Mul(polynomial(v, coefficients, x), x)


def _odd_series(v: Unit, coefficients: Sequence[float], x: Values) -> Values:
    """x, and higher odd powers of it."""
    return v.Add(v.Mul(_times(v, coefficients, v.Mul(x, x)), x), x)


def _fraction_of_pi(v: Unit, x: Values) -> Values:
    return v.Mul(v.Sub(x, floor(v, x)), pi)


@means("Lgamma")
def _lgamma(v: Unit, x: Values) -> Values:
    return _half_lgamma(v, x) if x.dtype.bits == 16 else _float_lgamma(v, x)


def _positive_lgamma(v: Unit, x: Values) -> Values:
    small = v.Mul(v.Ln(v.Add(v.Mul(_times(v, _BELOW_07, x), x), x)), -1)
    past = v.Add(x, -3)
    middle = v.Add(v.Div(polynomial(v, _FROM_3_TOP, past), polynomial(v, _FROM_3_BOTTOM, past)), past)
    inverse, half_of_it = v.Reciprocal(x), v.Mul(v.Add(x, -0.5), v.Mul(v.Ln(x), 0.5))
    large = v.Add(v.Mul(polynomial(v, _STIRLING, v.Mul(inverse, inverse)), inverse), _LN_ROOT_2PI)
    large = v.Sub(v.Add(v.Add(large, half_of_it), half_of_it), x)
    near = [(1.5, _times(v, _AROUND_1, v.Sub(1, x))), (3, _times(v, _AROUND_2, v.Add(x, -2)))]
    return _by_range(v, x, [(0.7, small), *near, (5.8, middle), (np.inf, large)], x)


def _float_lgamma(v: Unit, x: Values) -> Values:
    """Below 0 it is ln(pi / |x sin(pi x)|) - lgamma(|x|)."""
    positive = _positive_lgamma(v, size := v.Abs(x))
    halves = floor(v, v.Add(v.Add(size, size), 0.5))
    angle = v.Mul(v.Add(v.Mul(halves, -0.5), size), pi)
    is_odd = compare(v, parity(v, halves), 0.5, "GE")
    sine = v.select(is_odd, polynomial(v, _COSINE, v.Mul(angle, angle)), _odd_series(v, _SINE, angle))
    reflected = v.Sub(v.Sub(_LN_PI, v.Ln(v.Mul(v.Abs(sine), size))), positive)
    reflected = v.select(compare(v, floor(v, size), size, "NE"), reflected, constant(np.inf, x.dtype))
    return _by_range(v, x, [(0, _by_range(v, size, [(1e-19, v.Mul(v.Ln(size), -1))], reflected))], positive)


@widened
def _half_lgamma(v: Unit, x: Values) -> Values:
    """Nemes's formula at x + 4, less four logarithms."""

    def positive(x: Values) -> Values:
        inverse = v.Div(1, far := v.Add(x, 4))
        refined = v.Add(v.Div(1, v.Add(v.Mul(far, 12), v.Mul(inverse, -0.1))), far)
        shifted = v.Add(v.Mul(v.Add(v.Ln(refined), -1), far), v.Mul(v.Ln(v.Mul(v.Mul(inverse, pi), 2)), 0.5))
        return v.Sub(shifted, reduce(v.Add, (v.Ln(v.Add(x, step)) for step in range(4))))

    reflected = v.Sub(v.Ln(v.Div(pi, v.Abs(v.Sin(_fraction_of_pi(v, x))))), positive(v.Sub(1, x)))
    result = _by_range(v, x, [(0, reflected), (np.inf, positive(x))], x)
    return v.select(compare(v, v.Abs(x), 65504, "GE"), constant(655040, x.dtype), result)


@means("Digamma")
def _digamma(v: Unit, x: Values) -> Values:
    return _half_digamma(v, x) if x.dtype.bits == 16 else _float_digamma(v, x)


def _shifted_digamma(v: Unit, x: Values, steps: int, correction: Composition) -> Values:
    """The asymptotic series at x + steps, less 1/x, 1/(x + 1) and so on. `correction` takes off the even powers."""
    inverse = v.Div(1, far := v.Add(x, steps))
    series = correction(v.Sub(v.Ln(far), v.Mul(inverse, 0.5)), v.Mul(inverse, inverse))
    return v.Sub(series, reduce(v.Add, (v.Div(1, v.Add(x, step) if step else x) for step in range(steps))))


def _with_poles(v: Unit, x: Values, negative: Values) -> Values:
    return v.select(compare(v, x, floor(v, x), "EQ"), constant(np.nan, x.dtype), negative)


def _float_digamma(v: Unit, x: Values) -> Values:
    def correction(value: Values, square: Values) -> Values:
        total = constant(_BERNOULLI[0], x.dtype)
        for coefficient in _BERNOULLI[1:]:
            total = v.Sub(coefficient, v.Mul(square, total))
        return v.Sub(value, v.Mul(square, total))

    halves = v.Cast(twice := v.Add(x, x), mode="CAST_ROUND")
    tangent = _odd_series(v, _TANGENT, v.Mul(v.Sub(twice, halves), pi / 2))
    cotangent = v.select(compare(v, parity(v, halves), 0.5, "GE"), tangent, v.Div(-1, tangent))
    is_negative = compare(v, x, 0, "LT")
    positive = _shifted_digamma(v, v.select(is_negative, v.Sub(1, x), x), 10, correction)
    return _by_range(v, x, [(0, _with_poles(v, x, v.Add(positive, v.Mul(cotangent, pi))))], positive)


@widened
def _half_digamma(v: Unit, x: Values) -> Values:
    def correction(value: Values, square: Values) -> Values:
        """All three terms are taken off, though the second should be added."""
        fourth = v.Mul(square, square)
        terms = v.Mul(square, 1 / 12), v.Mul(fourth, 1 / 120), v.Mul(v.Mul(fourth, square), 1 / 252)
        return reduce(v.Sub, terms, value)

    angle = _fraction_of_pi(v, x)
    positive = _shifted_digamma(v, v.select(compare(v, x, 0, "LT"), v.Sub(1, x), x), 3, correction)
    far = _with_poles(v, x, v.Sub(positive, v.Div(pi, v.Tan(angle))))
    near = v.Sub(positive, v.Div(v.Mul(v.Cos(angle), pi), v.Sin(v.Mul(x, -pi))))
    return _by_range(v, x, [(-0.0001, far), (0, near)], positive)
