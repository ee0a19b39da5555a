"""The library's mathematical functions, held to MPFR's. Each tolerance is the error of the vendor's method in float."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from math import factorial

import gmpy2
import numpy as np

from conformance.oracles import elementwise
from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import (
    FLOAT,
    UNDEFINED,
    WIDE,
    Number,
    Setting,
    doubt,
    encode,
    fit,
    fit_integer,
    number,
    round_to,
)
from conformance.oracles.library import Function, by_element, near
from conformance.oracles.memory import up

_TRUE = gmpy2.context(precision=64)  # far more than a tolerance needs, and quicker than WIDE
_ULP, _LEAST = 2.0**-23, 2.0**-149


def _within(is_valid: Callable[[Number], bool], function: Function) -> Function:
    return lambda s, x: function(s, x) if is_valid(x) else UNDEFINED


def _exp(s: Setting, x: Number, *, taylorExpandLevel: int) -> Number:
    def series(x: Number) -> Number:
        whole = gmpy2.floor(x)
        return _TRUE.exp(whole) * sum((x - whole) ** it / factorial(it) for it in range(taylorExpandLevel + 1))

    return near(series, 8 * _ULP, 2 * _LEAST)(s, x) if taylorExpandLevel else elementwise.FUNCTIONS["Exp"](s, x)


def _lgamma(s: Setting, x: Number) -> Number:
    # From 5.8 on, the term 1 / (12 x) comes from the 9-bit Reciprocal.
    atol = 2e-6 if abs(x) < 3 else 2e-4 if abs(x) < 5.8 else 4e-6 + 2.0**-8 / (12 * abs(x))
    if s.dst.bits == 16:  # the sine of an angle near pi loses digits
        atol = 2e-5 + 4e-7 / max(abs(x - gmpy2.rint(x)), 1e-9) * (x < 0)
    return near(lambda it: _TRUE.lgamma(it)[0], 4 * _ULP, atol)(s, x)


def _digamma(s: Setting, x: Number) -> Number:
    rtol, atol = 4 * _ULP, 4e-6
    if s.dst.bits == 16:  # one term of the series has the wrong sign, and the angle is rounded
        rtol, atol = 4e-7 / max(abs(x - gmpy2.rint(x)), 1e-4), 2.2e-4
    return near(_TRUE.digamma, rtol, atol)(s, x)


def _power(s: Setting, x: Number, y: Number) -> Number:
    if s.dst.is_float:
        if x != x or y != y:
            return UNDEFINED
        return near(_TRUE.pow, (2 + abs(y * _TRUE.log(abs(x) or 1))) * _ULP, _LEAST)(s, x, y)
    if y == -(2**31):
        return UNDEFINED
    # Past 32, an exponent decides no more than the sign of a power that saturates.
    power = x ** min(abs(y), 32 + y % 2) if s.saturate_integers else pow(x, abs(y), 2**32)
    fitted = fit_integer(power, s.dst, clamp=s.saturate_integers)
    return fitted if y >= 0 or abs(fitted) == 1 else 0


def _fmod(s: Setting, x: Number, y: Number) -> Number:
    """The page's formula, and not the true remainder, from which a large quotient takes it far."""
    quotient = round_to(WIDE.div(x, y), FLOAT)
    return fit(round_to(WIDE.sub(x, round_to(WIDE.mul(WIDE.rint_trunc(quotient) + 0, y), FLOAT)), FLOAT), s.dst, s)


def _axpy(s: Setting, y: Number, x: Number, factor: Number) -> Number:
    return fit(round_to(WIDE.add(round_to(WIDE.mul(x, factor), FLOAT), y), FLOAT), s.dst, s)


FUNCTIONS: dict[str, Function] = {
    "Acosh": _within(lambda x: 1 <= x <= 65504, near(_TRUE.acosh, 2 * _ULP, 2e-6)),
    "Asinh": _within(lambda x: abs(x) <= 65504, near(_TRUE.asinh, 2 * _ULP, 2 * _ULP)),
    "Atan": near(lambda x: _TRUE.atan(max(-10000, min(x, 10000))), 1.5e-5, 2.0**-124),  # x^10 / 11 at tan(pi/8)
    "Atanh": _within(lambda x: 0.001 < abs(x) <= 0.99, near(_TRUE.atanh, 2 * _ULP, _ULP)),
    "Cosh": near(_TRUE.cosh, 6e-6),
    "Sinh": near(_TRUE.sinh, 6e-6, 2 * _ULP),
    "Tanh": near(_TRUE.tanh, _ULP, _ULP),
    "Tan": _within(lambda x: abs(x) < 65504, near(_TRUE.tan, 8 * _ULP, 1e-11)),
    "Erf": near(_TRUE.erf, 4 * _ULP, _LEAST),
    "Erfc": near(_TRUE.erfc, 1e-5, 2 * _LEAST),
    "ExpBySeries": _exp,
    "Log2": near(_TRUE.log2, 2 * _ULP),
    "Log10": lambda s, x: near(_TRUE.log10, 2.0 ** (2 - s.dst.precision))(s, x),
    "Lgamma": _lgamma,
    "Digamma": _digamma,
    "Power": _power,
    "Fmod": _fmod,
    "Frac": lambda s, x: fit(WIDE.sub(x, WIDE.rint_trunc(x) + 0), s.dst, s),
    "Round": lambda s, x: fit(WIDE.rint(x) + 0, s.dst, s),
    "Sign": lambda s, x: gmpy2.mpfr((x > 0) - (x < 0)),
    "Xor": lambda s, a, b: a ^ b,
    "ClampMax": elementwise.FUNCTIONS["Min"],
    "ClampMin": elementwise.FUNCTIONS["Max"],
    "AxpyInFloat": _axpy,
}


def _in_eights(core: Core, call: Step) -> None:
    by_element(_digamma, core, call.changed(count=8 * up(call.count, 8)))


def _cumulative_sum(core: Core, call: Step) -> None:
    dtype, at = call.dst.dtype, np.arange(call.outter * call.inner).reshape(call.outter, call.inner)
    s, lines = core.setting(dtype, dtype), at if call.isLastAxis else at.T
    keeps_zero_sign = dtype.bits == 16 and not call.isLastAxis
    for line, terms in zip(lines, call.src.get(lines), strict=True):
        sums = accumulate((number(it, dtype) for it in terms), lambda a, b: round_to(WIDE.add(a, b), FLOAT))
        results = (encode(fit(it if keeps_zero_sign else it + 0, dtype, s), dtype) for it in sums)
        doubts = (doubt(*terms[: it + 1]) for it in range(terms.size))
        call.dst.put(line, np.array([a or b for a, b in zip(doubts, results, strict=True)], object))
    if call.outputLastRow:
        call.lastRow.put(
            at[0], np.array([0 if it == 1 << dtype.bits - 1 else it for it in call.dst.get(at[-1])], object)
        )
    core.counter = keeps_zero_sign and not call.outputLastRow


STEPS: Steps = {name: partial(by_element, it) for name, it in FUNCTIONS.items()}
STEPS |= {"Digamma": _in_eights, "CumSum": _cumulative_sum}
