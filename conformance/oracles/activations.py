"""The activations, held to their formulas. A tolerance counts roundings in the type that the vendor's steps run in."""

from collections.abc import Callable
from functools import partial

import gmpy2

from conformance.oracles.core import Steps
from conformance.oracles.elements import FLOAT, UNKNOWN, WIDE, Number, Setting, fit, relu, round_to
from conformance.oracles.library import Function, by_element, near
from specs.schema import DType

_ESTIMATE = 2.0**-8  # of Reciprocal
_LARGEST = {"half": 65504.0, "float": 3.4e38}


def _gated(s: Setting, inner: DType, factor: Number, gate: Number, more: float = 0) -> Number:
    """factor * sigmoid(gate). An error in the gate grows with it, and the sigmoid is 0 where its Exp overflows."""
    if not gmpy2.is_finite(gate):
        return UNKNOWN
    rtol = (4 + 3 * min(max(-gate, 0), 200)) * 2.0 ** (1 - inner.precision) + more
    return near(lambda it: it / (1 + gmpy2.exp(-gate)), rtol, max(abs(factor), 1) / _LARGEST[inner.name])(s, factor)


def _cubic(x: Number) -> Number:
    return gmpy2.sqrt(8 / gmpy2.const_pi()) * (x + 0.044715 * x**3)


def _sigmoid_of(gate: Callable[[Number], Number]) -> Function:
    def gelu(s: Setting, x: Number, *, highPrecision: bool, highPerformance: bool) -> Number:
        return _gated(s, FLOAT if highPrecision else s.dst, x, gate(x), _ESTIMATE * highPerformance)

    return gelu


def _faster_gelu_v2(s: Setting, x: Number, *, highPrecision: bool, highPerformance: bool) -> Number:
    """The sign is a quotient, which is NaN at 0, and with Reciprocal leaves the range at both ends."""
    inner = FLOAT if highPrecision else s.dst
    if not gmpy2.is_finite(nudged := round_to(x + round_to(gmpy2.mpfr(1e-12), inner), inner)) or not nudged:
        return UNKNOWN
    if highPerformance and not 2 < abs(nudged) * _LARGEST[inner.name] < _LARGEST[inner.name] ** 2 / 4:
        return UNKNOWN
    height = 0.5 - 0.1444 * (min(abs(0.7071 * x), 1.769) - 1.769) ** 2
    atol = abs(x) * (2.0 ** (2 - inner.precision) + _ESTIMATE * highPerformance) + 2.0**-24 / _LARGEST[inner.name] ** (
        inner == FLOAT
    )
    return near(lambda it: it * (0.5 + gmpy2.sign(nudged) * height), 0, atol)(s, x)


def _glu(s: Setting, x: Number, y: Number, gate: Number) -> Number:
    """x * y * sigmoid(gate). What the last two lose at the bottom of the range, x makes larger."""
    is_tiny = gmpy2.is_finite(gate) and 0 < abs(y) / (1 + gmpy2.exp(min(-gate, 1000))) < 2.0**-126
    return UNKNOWN if is_tiny and abs(x) > 1 else _gated(s, FLOAT, x * y, gate)


FUNCTIONS: dict[str, Function] = {
    "Sigmoid": lambda s, x: _gated(s, s.dst, gmpy2.mpfr(1), x),
    "Silu": lambda s, x: _gated(s, s.dst, x, x),
    "Swish": lambda s, x, beta: _gated(s, s.dst, x, x * beta),
    "Gelu": _sigmoid_of(_cubic),
    "FasterGelu": _sigmoid_of(lambda x: 1.702 * x),
    "FasterGeluV2": _faster_gelu_v2,
    "GeGLU": lambda s, x, y: _glu(s, x, y, _cubic(y)),
    "SwiGLU": lambda s, x, y, beta: _glu(s, x, y, y * beta),
    "ReGlu": lambda s, x, y: fit(round_to(WIDE.mul(x, relu(y)), FLOAT), s.dst, s),
}
STEPS: Steps = {name: partial(by_element, it) for name, it in FUNCTIONS.items()}
