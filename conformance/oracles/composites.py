"""Asin, Acos, Sin, Cos and Mean from MPFR, one rounded step at a time."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import prod

import gmpy2

from conformance.oracles.elements import WIDE, Number, Open, Setting, decode, encode, fit, round_to
from specs import get_dtype
from specs.schema import DType

# (2j - 1)!! / ((2j)!! (2j + 1))
_TAYLOR = [Fraction(prod(range(1, 2 * j, 2)), prod(range(2, 2 * j + 1, 2)) * (2 * j + 1)) for j in range(8)]


@cache
def _constant(exact: Number, dtype: DType) -> Number:
    return round_to(round_to(WIDE.div(exact, gmpy2.mpfr(1)), get_dtype("float")), dtype)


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


def arc(api: str, setting: Setting, operand: tuple[int, DType], *, errors: tuple[int, ...] = (0, 0, 0)) -> int | Open:
    """`errors` are the ulps by which the two square roots and the division are off."""
    x, own, single = decode(*operand), setting.dst, get_dtype("float")
    if not abs(x) <= 1:
        return Open.UNDEFINED
    square, quarter_turn = round_to(WIDE.mul(x, x), single), _constant(WIDE.const_pi() / 2, single)
    size = _nudged(WIDE.sqrt(square), single, errors[0]) if own == single else abs(x)
    if size < _constant(WIDE.sqrt(0.5), own):
        angle = _series(round_to(WIDE.mul(x, x), own), size, own)
    else:
        rest = round_to(WIDE.sub(1, square), single)
        root = _nudged(WIDE.sqrt(rest), single, errors[1])
        rest = round_to(WIDE.mul(root, root), single) if own == single else rest
        angle = round_to(WIDE.sub(quarter_turn, _series(rest, root, single)), single)
    scale = gmpy2.mpfr(2 ** (62 if own == single else 15))
    sign = _nudged(WIDE.div(x * scale, round_to(WIDE.add(abs(x * scale), 1 / scale), own)), own, errors[2])
    angle = round_to(WIDE.mul(angle, sign), single)
    return encode(round_to(angle if api == "Asin" else -round_to(WIDE.sub(angle, quarter_turn), single), own), own)


def sine(api: str, setting: Setting, operand: tuple[int, DType]) -> int | Open:
    """Each line is one or two of the vendor's calls."""
    x, single = decode(*operand), get_dtype("float")
    if not abs(x) <= 65504:
        return Open.UNDEFINED

    def constant(text: str) -> Number:
        return _constant(gmpy2.mpq(Fraction(text)), single)

    def times(a: Number, b: Number) -> Number:
        return round_to(WIDE.mul(a, b), single)

    def plus(a: Number, b: Number) -> Number:
        return round_to(WIDE.add(a, b), single)

    k = times(x, constant("0.31830987334"))
    k = gmpy2.rint_round(k) if api == "Sin" else gmpy2.rint(plus(k, 0.5))
    steps = ["3.140625", "0.00096702575684", "+1.57079637051", "6.27711415291e-7", "1.21644916362e-10"]
    steps = (
        [it for it in steps if it[0] != "+"] if api == "Sin" else [*steps, "-1.02906232005e-13", "+-4.37113900019e-8"]
    )
    for text in steps:
        x = plus(x, constant(text[1:]) if text[0] == "+" else -times(int(k), constant(text)))
    total = constant("2.604926501e-6")
    for text in ("-0.0001980894471", "0.008333049340", "-0.1666665792", "1"):
        total = plus(times(total, times(x, x)), constant(text))
    total = times(times(total, x), -1 if int(k) % 2 else 1)
    return encode(round_to(total if api == "Sin" or abs(total) < 1 else total / abs(total), setting.dst), setting.dst)


FUNCTIONS: dict[str, Callable[..., int | Open]] = {"Asin": arc, "Acos": arc, "Sin": sine, "Cos": sine}


def mean(setting: Setting, row: list[int], accumulator: DType) -> int | Open:
    """Sums each repeat as a tree of neighbours, then the repeats' sums in the same way."""

    def tree(values: list[Number]) -> Number:
        if len(values) == 1:
            return values[0]
        left = 1 << (len(values) - 1).bit_length() - 1
        return fit(WIDE.add(tree(values[:left]), tree(values[left:])), accumulator, setting)

    sums, lanes = [decode(bits, setting.src) for bits in row], 2048 // accumulator.bits
    while len(sums) > 1:
        sums = [tree(sums[at : at + lanes]) for at in range(0, len(sums), lanes)]
    product = fit(WIDE.mul(sums[0], _constant(gmpy2.mpq(1, len(row)), accumulator)), accumulator, setting)
    return encode(fit(product, setting.dst, setting), setting.dst)
