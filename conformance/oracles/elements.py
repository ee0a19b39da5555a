"""One element of each elementwise API, from MPFR and Python's integers.

Written for plainness: bit patterns go in, every float step is computed exactly (or to 400 bits) and then
rounded by MPFR, and a bit pattern comes out.
"""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any

import gmpy2

from specs import get_dtype
from specs.schema import DType

Number = Any  # an int or an mpfr

WIDE = gmpy2.context(precision=400)
_EXPONENT_BITS = {"half": 5, "bfloat16_t": 8, "float": 8}
_MPFR_MODES = {
    "CAST_NONE": gmpy2.RoundToNearest,
    "CAST_RINT": gmpy2.RoundToNearest,
    "CAST_FLOOR": gmpy2.RoundDown,
    "CAST_CEIL": gmpy2.RoundUp,
    "CAST_TRUNC": gmpy2.RoundToZero,
    "away": gmpy2.RoundAwayZero,
}
_ZERO = gmpy2.mpfr(0)


class Open(Enum):
    """A result whose bits the vendor does not fix."""

    NAN = "any NaN"
    UNDEFINED = "undefined"


@dataclass(frozen=True)
class Setting:
    src: DType
    dst: DType
    mode: str = "CAST_RINT"  # or "roundEn"
    saturate_floats: bool = False
    saturate_integers: bool = False
    saturate_casts: bool = True
    through_int32: bool = False  # how 310p rounds to a whole number


def decode(bits: int, dtype: DType) -> Number:
    if not dtype.is_float:
        return bits - (bits >> dtype.bits - 1 << dtype.bits) * (dtype.kind == "signed")
    if dtype.name == "half":
        return gmpy2.mpfr(struct.unpack("<e", bits.to_bytes(2, "little"))[0])
    return gmpy2.mpfr(struct.unpack("<f", (bits << 32 - dtype.bits).to_bytes(4, "little"))[0])


def encode(value: Number, dtype: DType) -> int | Open:
    if isinstance(value, Open):
        return value
    if not dtype.is_float:
        return int(value) % (1 << dtype.bits)
    if gmpy2.is_nan(value):
        return Open.NAN
    if dtype.name == "half":
        return int.from_bytes(struct.pack("<e", float(value)), "little")
    return int.from_bytes(struct.pack("<f", float(value)), "little") >> 32 - dtype.bits


@cache
def _context(name: str, mode: str) -> Any:
    precision, top = get_dtype(name).precision, 1 << _EXPONENT_BITS[name] - 1
    return gmpy2.context(
        precision=precision, emax=top, emin=4 - top - precision, subnormalize=True, round=_MPFR_MODES[mode]
    )


def round_to(exact: Number, dtype: DType, mode: str = "CAST_RINT") -> Number:
    if mode in _MPFR_MODES:
        return _context(dtype.name, mode).plus(exact)
    inner, outer = (_context(dtype.name, it).plus(exact) for it in ("CAST_TRUNC", "away"))
    if inner == outer or gmpy2.is_nan(exact):
        return inner
    if mode == "CAST_ODD":
        return inner if encode(inner, dtype) % 2 else outer  # type: ignore[operator]
    beyond = gmpy2.copy_sign(gmpy2.mpfr(2 ** (1 << _EXPONENT_BITS[dtype.name] - 1)), exact)
    midpoint = WIDE.div(WIDE.add(inner, beyond if gmpy2.is_infinite(outer) else outer), 2)
    return outer if WIDE.abs(exact) >= WIDE.abs(midpoint) else inner


def fit(exact: Number, dtype: DType, setting: Setting, mode: str = "CAST_RINT") -> Number:
    if not dtype.is_float:
        return _fit_integer(exact, dtype, clamp=setting.saturate_integers)
    rounded = round_to(exact, dtype, mode)
    if dtype.bits > 16 or not setting.saturate_floats or gmpy2.is_finite(rounded):
        return rounded
    if gmpy2.is_nan(rounded):
        return _ZERO
    return round_to(gmpy2.copy_sign(gmpy2.mpfr("1e100"), rounded), dtype, "CAST_TRUNC")


def _fit_integer(exact: int, dtype: DType, *, clamp: bool) -> int:
    lowest = -(1 << dtype.bits - 1) * (dtype.kind == "signed")
    if clamp:
        return min(max(exact, lowest), lowest + (1 << dtype.bits) - 1)
    return (exact - lowest) % (1 << dtype.bits) + lowest


def _whole(x: Number, mode: str) -> int:
    exact = Fraction(float(x))
    if mode == "CAST_ROUND":
        return math.trunc(exact + Fraction(1 if exact > 0 else -1, 2))
    functions: dict[str, Callable[[Fraction], int]] = {
        "CAST_FLOOR": math.floor, "CAST_CEIL": math.ceil, "CAST_TRUNC": math.trunc,
    }  # fmt: skip
    return functions.get(mode, round)(exact)


def _cast(s: Setting, x: Number, scale: Number = None) -> Number:
    if scale is not None:
        return fit(_scaled(x, scale), s.dst, s)
    if s.dst.is_float and s.src != s.dst:
        return fit(WIDE.plus(x if s.src.is_float else gmpy2.mpfr(x, 64)), s.dst, s, s.mode)
    if s.dst.is_float:
        return gmpy2.mpfr(_whole(x, s.mode)) if gmpy2.is_finite(x) else x
    if s.src.is_float and not gmpy2.is_finite(x):
        if not s.saturate_casts:
            return Open.UNDEFINED
        return 0 if gmpy2.is_nan(x) else _fit_integer((1 if x > 0 else -1) << 70, s.dst, clamp=True)
    return _fit_integer(_whole(x, s.mode) if s.src.is_float else x, s.dst, clamp=s.saturate_casts)


def _scaled(x: int, scale: Number) -> Number:
    single = get_dtype("float")
    return round_to(WIDE.mul(round_to(gmpy2.mpfr(x), single), scale), single)


def _add(s: Setting, a: Number, b: Number, dtype: DType | None = None) -> Number:
    return fit(a + b if isinstance(a, int) else WIDE.add(a, b), dtype or s.dst, s)


def _mul(s: Setting, a: Number, b: Number) -> Number:
    return fit(a * b if isinstance(a, int) else WIDE.mul(a, b), s.dst, s)


def _relu(x: Number) -> Number:
    return x if x > 0 or x != x else (0 if isinstance(x, int) else _ZERO)


def _pick(choose: Callable[..., Number]) -> Callable[[Setting, Number, Number], Number]:
    def picked(s: Setting, a: Number, b: Number) -> Number:
        if a != a or b != b:
            return fit(gmpy2.nan(), s.dst, s)
        return fit(choose(a, b, key=lambda x: (x, math.copysign(1, x))), s.dst, s)

    return picked


def _add_relu(s: Setting, a: Number, b: Number) -> Number:
    if isinstance(a, int) and _fit_integer(a + b, s.dst, clamp=True) != a + b:
        return Open.UNDEFINED
    return _relu(_add(s, a, b))


def _add_relu_cast(s: Setting, a: Number, b: Number) -> Number:
    exact = a + b if isinstance(a, int) else WIDE.add(a, b)
    if exact != exact if s.dst.is_float else not (s.saturate_casts or exact <= 127):
        return Open.UNDEFINED
    return _cast(s, _relu(exact if isinstance(a, int) else fit(exact, s.src, s)))


def _mul_cast(s: Setting, a: Number, b: Number) -> Number:
    exact, lowest = WIDE.mul(a, b), -128 * (s.dst.kind == "signed")
    return _cast(s, fit(exact, s.src, s)) if s.saturate_casts or lowest <= exact <= lowest + 255 else Open.UNDEFINED


def _to_whole(mode: str) -> Callable[[Setting, Number], Number]:
    def whole(s: Setting, x: Number) -> Number:
        if s.through_int32 and not abs(x) < 2**31:
            return Open.UNDEFINED
        return fit(gmpy2.mpfr(_whole(x, mode)) if gmpy2.is_finite(x) else x, s.dst, s)

    return whole


def deq_relu_steps(s: Setting, a: int, b: int, scale: Number) -> tuple[Number, Number, Number]:
    """The float, the half and the result."""
    scaled = _scaled(_add(s, a, b, s.src), scale)
    half = fit(scaled, s.dst, s)
    return scaled, half, _relu(half)


def _reciprocal(s: Setting, x: Number) -> Number:
    """Arm's RecipEstimate, in integers."""
    if not gmpy2.is_regular(x):
        return fit(WIDE.div(1, x), s.dst, s)
    fraction, twos = math.frexp(abs(float(x)))
    estimate = ((1 << 19) // (2 * int(512 * fraction) + 1) + 1) // 2
    return fit(gmpy2.mpfr(math.copysign(math.ldexp(estimate, -8 - twos), x)), s.dst, s)


def _reciprocal_root(s: Setting, x: Number) -> Number:
    """Arm's RecipSqrtEstimate, in integers."""
    if not gmpy2.is_regular(x) or x < 0:
        return fit(WIDE.div(1, WIDE.sqrt(x)), s.dst, s)
    fraction, twos = math.frexp(float(x))
    cell = 2 * int(256 * fraction) + 1 if twos % 2 else 4 * int(256 * fraction) + 2
    estimate = (math.isqrt(((1 << 28) - 1) // cell) + 1) // 2
    return fit(gmpy2.mpfr(math.ldexp(estimate, -8 - (twos + 1) // 2)), s.dst, s)


def _shift_left(s: Setting, x: int, count: int) -> int:
    digits = f"{x % (1 << s.dst.bits):0{s.dst.bits}b}"
    kept = int(s.dst.kind == "signed")
    return int((digits[:kept] + digits[kept + count :]).ljust(s.dst.bits, "0"), 2)


def _shift_right(s: Setting, x: int, count: int) -> int:
    rounds = s.mode == "roundEn" and s.dst.kind == "signed" and count > 0
    return (x >> count) + (x >> count - 1 & 1 if rounds else 0)


def _of(function: Callable[..., Number]) -> Callable[..., Number]:
    return lambda s, *operands: fit(function(*operands), s.dst, s)


_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "Exp": _of(WIDE.exp),
    "Ln": _of(WIDE.log),
    "Log": _of(WIDE.log),
    "Sqrt": _of(WIDE.sqrt),
    "Div": _of(WIDE.div),
    "Abs": _of(abs),
    "Relu": _of(_relu),
    "Reciprocal": _reciprocal,
    "Rsqrt": _reciprocal_root,
    "Not": lambda s, x: -1 - x,
    "And": lambda s, a, b: a & b,
    "Or": lambda s, a, b: a | b,
    **dict.fromkeys(("Add", "Adds"), _add),
    **dict.fromkeys(("Mul", "Muls"), _mul),
    **dict.fromkeys(("Max", "Maxs"), _pick(max)),
    **dict.fromkeys(("Min", "Mins"), _pick(min)),
    "Sub": lambda s, a, b: _add(s, a, -b),
    "AddRelu": _add_relu,
    "SubRelu": lambda s, a, b: _add_relu(s, a, -b),
    "AddReluCast": _add_relu_cast,
    "SubReluCast": lambda s, a, b: _add_relu_cast(s, a, -b),
    "AddDeqRelu": lambda s, a, b, scale: deq_relu_steps(s, a, b, scale)[-1],
    "MulAddDst": lambda s, a, b, old: _add(s, _mul(s, a, b), old),
    "Axpy": lambda s, x, old, scalar: _add(s, _mul(s, x, scalar), old),
    "MulCast": _mul_cast,
    "Floor": _to_whole("CAST_FLOOR"),
    "Ceil": _to_whole("CAST_CEIL"),
    "Trunc": _to_whole("CAST_TRUNC"),
    "FusedMulAdd": lambda s, a, b, old: _add(s, _mul(s, a, old), b),
    "FusedMulAddRelu": lambda s, a, b, old: _relu(_add(s, _mul(s, a, old), b)),
    "ShiftLeft": _shift_left,
    "ShiftRight": _shift_right,
    "LeakyRelu": lambda s, x, slope: _mul(s, x, slope) if gmpy2.is_signed(x) else fit(x, s.dst, s),
    "Cast": _cast,
}


def element(api: str, setting: Setting, *operands: tuple[int, DType]) -> int | Open:
    """Operands come as (bits, type): the sources, the old dst if it is read, then the scalar."""
    if api in ("Copy", "DataCopy", "Duplicate"):
        return operands[0][0]
    return encode(_FUNCTIONS[api](setting, *(decode(*operand) for operand in operands)), setting.dst)
