"""One element at a time: each float step is worked out exactly (or to 400 bits), and then rounded by MPFR."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import gmpy2
import numpy as np
from numpy.typing import NDArray

from specs import get_dtype
from specs.schema import DType

Number = Any  # an int or an mpfr
Array = NDArray[Any]

BYTE, HALF, FLOAT = map(get_dtype, ("uint8_t", "half", "float"))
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


@dataclass(frozen=True)
class Open:
    """An element whose bits the oracle does not give."""

    text: str
    ends: tuple[float, float] | None = None  # between which it lies


NAN = Open("any NaN")
UNDEFINED = Open("undefined")  # so a golden must claim nothing
UNKNOWN = Open("unknown")  # the oracle cannot tell, as in work space, and so does not judge
Element = int | Open  # a bit pattern, or else why there is none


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


def encode(value: Number, dtype: DType) -> Element:
    if isinstance(value, Open):
        return value
    if not dtype.is_float:
        return int(value) % (1 << dtype.bits)
    if gmpy2.is_nan(value):
        return NAN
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
        return fit_integer(exact, dtype, clamp=setting.saturate_integers)
    rounded = round_to(exact, dtype, mode)
    if dtype.bits > 16 or not setting.saturate_floats or gmpy2.is_finite(rounded):
        return rounded
    if gmpy2.is_nan(rounded):
        return _ZERO
    return round_to(gmpy2.copy_sign(gmpy2.mpfr("1e100"), rounded), dtype, "CAST_TRUNC")


def fit_integer(exact: int, dtype: DType, *, clamp: bool) -> int:
    lowest = -(1 << dtype.bits - 1) * (dtype.kind == "signed")
    if clamp:
        return min(max(exact, lowest), lowest + (1 << dtype.bits) - 1)
    return (exact - lowest) % (1 << dtype.bits) + lowest


def scaled(x: Number, scale: Number) -> Number:
    """Both steps are in float."""
    return round_to(WIDE.mul(round_to(gmpy2.mpfr(x, 64), FLOAT), scale), FLOAT)


def relu(x: Number) -> Number:
    return x if x > 0 or x != x else (0 if isinstance(x, int) else _ZERO)


def doubt(*elements: Element) -> Open | None:
    """What a result of these operands is, if one of them is no number."""
    found = {it for it in elements if isinstance(it, Open) and it is not NAN}
    return None if not found else UNDEFINED if UNDEFINED in found else UNKNOWN


def number(element: Element, dtype: DType) -> Number:
    return gmpy2.nan() if isinstance(element, Open) else decode(element, dtype)


def lifted(function: Callable[..., Number], dst: DType, *sources: DType) -> Callable[..., Array]:
    """Makes a function of numbers one of arrays of elements. It runs once for each distinct set of operands."""

    @cache
    def one(*elements: Element) -> Element:
        return doubt(*elements) or encode(function(*map(number, elements, sources)), dst)

    return np.frompyfunc(one, len(sources), 1)
