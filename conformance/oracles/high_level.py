"""The first high-level APIs, by the vendor's sequence one rounded step at a time."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import prod

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import (
    FLOAT,
    UNDEFINED,
    WIDE,
    Number,
    Setting,
    decode,
    doubt,
    encode,
    fit,
    number,
    round_to,
)
from conformance.oracles.elementwise import whole
from conformance.oracles.library import by_element
from conformance.oracles.reductions import tree_sum
from specs import get_dtype
from specs.schema import DType

# (2j - 1)!! / ((2j)!! (2j + 1))
_TAYLOR = [Fraction(prod(range(1, 2 * j, 2)), prod(range(2, 2 * j + 1, 2)) * (2 * j + 1)) for j in range(8)]


@cache
def _constant(exact: Number, dtype: DType) -> Number:
    return round_to(round_to(WIDE.div(exact, gmpy2.mpfr(1)), FLOAT), dtype)


def _nudged(exact: Number, dtype: DType, ulps: int) -> Number:
    bits = encode(round_to(exact, dtype), dtype)
    assert isinstance(bits, int)
    sign = bits & 1 << dtype.bits - 1
    return decode(sign | max(bits - sign + ulps * (exact != 0), 0), dtype)


def _series(square: Number, t: Number, dtype: DType) -> Number:
    total = gmpy2.mpfr(0)
    for power, coefficient in reversed(list(enumerate(_TAYLOR))):
        total = round_to(WIDE.add(total, _constant(gmpy2.mpq(coefficient), dtype)), dtype)
        total = round_to(WIDE.mul(total, square if power else t), dtype)
    return total


def arc(setting: Setting, x: Number, *, cosine: bool, errors: tuple[int, ...] = (0, 0, 0)) -> Number:
    """`errors` are the ulps by which the two square roots and the division are off."""
    own = setting.dst
    if not abs(x) <= 1:
        return UNDEFINED
    square, quarter_turn = round_to(WIDE.mul(x, x), FLOAT), _constant(WIDE.const_pi() / 2, FLOAT)
    size = _nudged(WIDE.sqrt(square), FLOAT, errors[0]) if own == FLOAT else abs(x)
    if size < _constant(WIDE.sqrt(0.5), own):
        angle = _series(round_to(WIDE.mul(x, x), own), size, own)
    else:
        rest = round_to(WIDE.sub(1, square), FLOAT)
        root = _nudged(WIDE.sqrt(rest), FLOAT, errors[1])
        rest = round_to(WIDE.mul(root, root), FLOAT) if own == FLOAT else rest
        angle = round_to(WIDE.sub(quarter_turn, _series(rest, root, FLOAT)), FLOAT)
    scale = gmpy2.mpfr(2 ** (62 if own == FLOAT else 15))
    sign = _nudged(WIDE.div(x * scale, round_to(WIDE.add(abs(x * scale), 1 / scale), own)), own, errors[2])
    angle = round_to(WIDE.mul(angle, sign), FLOAT)
    return round_to(-round_to(WIDE.sub(angle, quarter_turn), FLOAT) if cosine else angle, own)


def _sine(setting: Setting, x: Number, *, cosine: bool) -> Number:
    """Each line is one or two of the vendor's calls."""
    if not abs(x) <= 65504:
        return UNDEFINED

    def constant(text: str) -> Number:
        return _constant(gmpy2.mpq(Fraction(text)), FLOAT)

    def times(a: Number, b: Number) -> Number:
        return round_to(WIDE.mul(a, b), FLOAT)

    def plus(a: Number, b: Number) -> Number:
        return round_to(WIDE.add(a, b), FLOAT)

    k = times(x, constant("0.31830987334"))
    k = gmpy2.rint(plus(k, 0.5)) if cosine else gmpy2.rint_round(k)
    steps = ["3.140625", "0.00096702575684", "+1.57079637051", "6.27711415291e-7", "1.21644916362e-10"]
    steps = [*steps, "-1.02906232005e-13", "+-4.37113900019e-8"] if cosine else [it for it in steps if it[0] != "+"]
    for text in steps:
        x = plus(x, constant(text[1:]) if text[0] == "+" else -times(int(k), constant(text)))
    total = constant("2.604926501e-6")
    for text in ("-0.0001980894471", "0.008333049340", "-0.1666665792", "1"):
        total = plus(times(total, times(x, x)), constant(text))
    total = times(times(total, x), -1 if int(k) % 2 else 1)
    return round_to(total / abs(total) if cosine and abs(total) >= 1 else total, setting.dst)


def _to_whole(s: Setting, x: Number, *, mode: str) -> Number:
    if s.through_int32 and not abs(x) < 2**31:
        return UNDEFINED
    return fit(gmpy2.mpfr(whole(x, mode)) if gmpy2.is_finite(x) else x, s.dst, s)


# Each takes the setting, then the sources and the scalars in the order of the spec.
FUNCTIONS: dict[str, Callable[..., Number]] = {
    "Asin": partial(arc, cosine=False),
    "Acos": partial(arc, cosine=True),
    "Sin": partial(_sine, cosine=False),
    "Cos": partial(_sine, cosine=True),
    "Floor": partial(_to_whole, mode="CAST_FLOOR"),
    "Ceil": partial(_to_whole, mode="CAST_CEIL"),
    "Trunc": partial(_to_whole, mode="CAST_TRUNC"),
}


def _mean(core: Core, call: Step) -> None:
    """Sums each repeat as a tree of neighbours, then the repeats' sums in the same way."""
    own, wide = call.dst.dtype, get_dtype(call.accType or call.dst.dtype.name)
    s, lanes = core.setting(own, wide), wide.elements_in(256)
    for at, row in enumerate(call.src.get(np.arange(call.outter)[:, None] * call.inner + np.arange(call.n))):
        sums = [number(it, own) for it in row]
        while len(sums) > 1:
            sums = [tree_sum(s, sums[first : first + lanes]) for first in range(0, len(sums), lanes)]
        mean = fit(WIDE.mul(sums[0], _constant(gmpy2.mpq(1, call.n), wide)), wide, s)
        call.dst.put(at, doubt(*row) or encode(fit(mean, own, s), own))


STEPS: Steps = {**{name: partial(by_element, it) for name, it in FUNCTIONS.items()}, "Mean": _mean}
