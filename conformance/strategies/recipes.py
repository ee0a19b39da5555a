"""Bulk data from a seed and a named recipe.

A recipe turns random words into bit patterns, one column for each operand and one row for each lane.
A row depends on its own words alone, so a case keeps its values while it shrinks. The words are
PCG64's raw output, which NumPy keeps fixed across releases.
"""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

from conformance.strategies.choices import Chooser
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.numerics.rounding import round_float
from reference_model.record import Scalar
from specs.schema import DType

Words = NDArray[np.int64]
_LN2 = 0.6931471805599453
_NUDGES = np.array([(dice & 3 == 3) - (dice >> 2 == 3) for dice in range(16)], np.int64)
_FOR_SCALARS = (*["everyday"] * 3, *["ties", "boundary"] * 2, "bits", "overflow", "round", "subnormal")


class Operands(Struct, frozen=True, gc=False, cache_hash=True):
    """What the data is for."""

    dtype: DType
    result: DType
    scalar_bits: int | None = None
    within_one: bool = False  # the API is defined on [-1, 1] alone
    positive: bool = False  # a negative first operand has no real result, so few are drawn


class _HashedSeed(ISeedSequence):
    """NumPy's own SeedSequence takes longer than drawing the data of most cases."""

    def __init__(self, seed: int) -> None:
        self._digest = hashlib.blake2b(b"%d" % seed).digest()

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Array:
        return np.frombuffer(self._digest, dtype, n_words)


def random_words(seed: int, rows: int, columns: int) -> Words:
    generator = np.random.PCG64(_HashedSeed(seed))  # type: ignore[arg-type]  # its stub omits ISeedSequence
    words: Words = generator.random_raw(rows * columns).view(np.int64)
    return words.reshape(rows, columns)


def counting_words(seed: int, rows: Words, columns: int) -> Words:
    """In any 65,536 rows, a column's low 16 bits take every value. The seed's own low 16 bits are the first row."""
    steps, starts = random_words(seed >> 16, 2, columns)
    words: Words = (rows[:, None] + (seed & 0xFFFF)) * (steps | 1) + starts
    return words


def _dice(words: Words, shift: int, sides: int) -> Words:
    """A number below `sides` from 8 bits of each word. Values take the low 32 bits; dice take the rest."""
    return ((words >> shift & 0xFF) * sides) >> 8


def _bits_of(values: Array, dtype: DType) -> Words:
    with np.errstate(all="ignore"):
        typed = formats.narrow(round_float(values, dtype) if dtype.is_float else values, dtype)
    return formats.to_bits(typed, dtype).astype(np.int64)


def _random_signs(magnitudes: Words, words: Words, dtype: DType) -> Words:
    if dtype.is_float:
        return magnitudes ^ (words >> 32 & 1) << dtype.bits - 1
    return np.where(words >> 32 & 1, -magnitudes, magnitudes)


def _nudges(words: Words) -> Words:
    """Mostly 0, else one step either way."""
    return _NUDGES.take(words >> 33 & 15)


def _everyday(words: Words, operands: Operands) -> Words:
    """Ordinary magnitudes: what most kernels see."""
    dtype = operands.dtype
    if not dtype.is_float:
        return (words & 0xFF) - (128 if dtype.kind == "signed" else 0)
    scales = np.array([1.0, 4.0, 16.0, 128.0]) / 2**31
    return _bits_of(((words & 0xFFFFFFFF) - 2**31) * scales[words >> 40 & 3], dtype)


def _bits(words: Words, operands: Operands) -> Words:
    """Every pattern alike, with integers of every length."""
    dtype = operands.dtype
    if dtype.is_float or dtype.bits < 32:
        return words
    dropped: Words = _dice(words, 40, dtype.bits) * (words >> 48 & 1)
    return (words << 64 - dtype.bits) >> (dropped + (64 - dtype.bits))


@cache
def _anchors(recipe: str, dtype: DType, result: DType) -> Words:
    """Magnitudes at which something changes, in the operand's type or in the result's."""
    found = [1.0, 2.0] if recipe == "overflow" else [0.0, 0.5, 1.0]
    for limited in dict.fromkeys((dtype, result)):
        if limited.is_float and limited.bits < 64:
            limits = formats.float_limits(limited)
            least, twos = limits.smallest_normal * limits.epsilon, np.frexp(limits.largest)[1]
            small = [least, least / 2, limits.smallest_normal, limits.smallest_normal / 2]
            large = [
                limits.largest,
                (limits.largest + limits.overflow) / 2,
                limits.overflow,
                limits.largest / 2,
            ]
            # Square roots and logarithms of the limits, where Mul and Exp leave the range.
            small += [
                np.sqrt(limits.smallest_normal),
                (twos - 2) * _LN2,
                (twos + limited.precision - 3) * _LN2,
            ]
            large += [np.sqrt(limits.overflow), twos * _LN2, 1 / limits.smallest_normal]
            exact = [1.5, 2.5, 2.0**limited.precision, 2.0 ** (limited.precision - 1), 0.0, np.inf, np.inf]
        else:
            top = float(formats.integer_limits(limited)[1]) + 1
            small, large, exact = (
                [1.5, 2.0, 3.0],
                [top, top - 0.5, top + 0.5, top - 1, top / 2, np.sqrt(top)],
                [2.5],
            )
        found += {"subnormal": small, "overflow": large, "boundary": small[:3] + large[:3] + exact}[recipe]
    if not dtype.is_float:
        return np.array([int(min(x, 2.0**63)) % 2**64 for x in found], np.uint64).view(np.int64)
    infinity = formats.infinity_bits(dtype)
    nans = [infinity + 1, infinity | 1 << dtype.precision - 2] * (recipe == "boundary")
    return np.append(_bits_of(np.array(found), dtype), np.array(nans, np.int64))


def _near_anchors(recipe: str, words: Words, operands: Operands, offsets: Words) -> Words:
    anchors = _anchors(recipe, operands.dtype, operands.result)
    magnitudes = anchors[_dice(words, 48, anchors.size)] + offsets
    if operands.dtype.is_float:
        magnitudes = np.abs(magnitudes)
    return _random_signs(magnitudes, words, operands.dtype)


@cache
def _extremes(dtype: DType) -> Words:
    sign = 1 << dtype.bits - 1
    if dtype.is_float:
        infinity = formats.infinity_bits(dtype)
        found = [0, 0, 1, 1 << dtype.precision - 1, plain_bits(dtype), infinity - 1, infinity, sign - 1]
    else:
        found = [0, 1, sign - 1, sign]
    return np.array(found, np.uint64).view(np.int64)


def _boundary(words: Words, operands: Operands) -> Words:
    """Zeros, infinities, NaNs and the limits of both types, with their neighbours.

    Half of the rows keep to a few extremes, so that each of those meets each other in a short call.
    """
    extremes = _extremes(operands.dtype)
    few = _random_signs(extremes[_dice(words, 48, extremes.size)], words, operands.dtype)
    return np.where(words[:, :1] >> 37 & 1, few, _near_anchors("boundary", words, operands, _nudges(words)))


_DECIMALS = np.array([float(f"{digits}e{power}") for digits in (1, 1, 2, 25, 3, 5, 7, 9) for power in range(-6, 10)])


def _round(words: Words, operands: Operands) -> Words:
    """Numbers that code singles out: small whole ones, short decimals, and every power of two with its neighbours."""
    dtype, kind = operands.dtype, words >> 37 & 3
    whole = (words & 0x3FF) >> _dice(words, 40, 8)
    decimals = _DECIMALS[_dice(words, 48, _DECIMALS.size)]
    if dtype.is_float:
        whole, decimals = _bits_of(whole.astype(np.float64), dtype), _bits_of(decimals, dtype)
        powers = np.abs((words & formats.infinity_bits(dtype)) + _nudges(words))
    else:
        decimals, powers = np.ceil(decimals).astype(np.int64), (1 << _dice(words, 48, dtype.bits)) + _nudges(words)
    return _random_signs(np.where(kind == 0, decimals, np.where(kind == 1, whole, powers)), words, dtype)


def _spread(words: Words, dtype: DType) -> Words:
    """Offsets of every size up to a binade, of either sign."""
    width = min(dtype.precision or dtype.bits // 2, 31)
    return (words << 32) >> (63 - _dice(words, 40, width))


def _subnormal(words: Words, operands: Operands) -> Words:
    """Operands and results around the smallest numbers."""
    return _near_anchors("subnormal", words, operands, _spread(words, operands.dtype))


def _overflow(words: Words, operands: Operands) -> Words:
    """Operands and results around the largest numbers."""
    return _near_anchors("overflow", words, operands, _spread(words, operands.dtype))


def _ties(words: Words, operands: Operands) -> Words:
    """Short significands that end in a 1. Their sums, products and conversions often fall on a midpoint."""
    dtype, result = operands.dtype, operands.result
    width = dtype.precision or dtype.bits - 1
    length = 1 + _dice(words, 40, min(width, 32))
    if 0 < result.precision < width:
        length = np.where(words >> 37 & 3, result.precision + 1, length)
    odd = (words & 0xFFFFFFFF | 1 << 31) >> (32 - length) | 1
    if not dtype.is_float:
        magnitudes = odd << ((words >> 48 & 0xFF) * (width - length + 1) >> 8)
    else:
        to_integer = not result.is_float or result == dtype
        halves = (words >> 37 & 3 != 0) if not result.is_float else (words >> 37 & 3 == 0) & to_integer
        twos = np.where(halves, -1, _dice(words, 48, 13) - 5 - length).astype(np.int32)
        magnitudes = _bits_of(np.ldexp(odd.astype(np.float64), twos), dtype)
    return _random_signs(magnitudes + _nudges(words), words, dtype)


def _cancellation(words: Words, operands: Operands) -> Words:
    """Operands that nearly equal each other, the scalar, or the product of the other two."""
    dtype = operands.dtype
    bits = _everyday(words, operands) if dtype.is_float else words.copy()
    if operands.scalar_bits is not None:
        bits[:, 0] = np.uint64(operands.scalar_bits).view(np.int64)
        changed = 0
    elif words.shape[1] == 3 and dtype.is_float:
        wide = formats.widen(formats.from_bits(bits, dtype), dtype)
        into_last = words[:, 0] >> 37 & 1 == 1
        bits[:, 2] = np.where(into_last, _bits_of(wide[:, 0] * wide[:, 1], dtype), bits[:, 2])
        bits[:, 1] = np.where(into_last, bits[:, 1], _bits_of(wide[:, 0] * wide[:, 2], dtype))
        changed = 1
    else:
        bits[:, -1] = bits[:, 0]
        changed = -1
    bits[:, changed] = _random_signs(bits[:, changed] + _nudges(words[:, changed]), words[:, changed], dtype)
    return bits


def _whole(words: Words, operands: Operands) -> Words:
    """Small whole numbers. Their sums never round, so the golden is exact and shows any term that is lost."""
    small = (words & 7) - 3
    return _bits_of(small.astype(np.float64), operands.dtype) if operands.dtype.is_float else small


def _dyadic(words: Words, operands: Operands) -> Words:
    """Sixteenths of 7 bits. Sums of their products are exact in float, and are not in half."""
    small = (words & 0xFF) % 255 - 127
    return _bits_of(small / 16, operands.dtype) if operands.dtype.is_float else small


def _lone(special: float, words: Words, operands: Operands) -> Words:
    """One kind of special value, rare among small positive numbers, so that nothing else can explain a result."""
    if not operands.dtype.is_float:
        return _whole(words, operands)
    return _bits_of(np.where(words >> 40 & 63, 1.0 + (words & 3), special), operands.dtype)


def _meeting(words: Words, operands: Operands) -> Words:
    """Zeros and a few infinities of both signs among small positive numbers, so that 0 * inf and inf - inf come up."""
    if not operands.dtype.is_float:
        return _whole(words, operands)
    finite = np.where(words >> 32 & 7, 1.0 + (words & 3), 0.0)
    return _bits_of(np.where(words >> 40 & 63, finite, np.where(words & 4, np.inf, -np.inf)), operands.dtype)


def draw_bits(recipe: str, words: Words, operands: Operands) -> Words:
    bits = (RECIPES.get(recipe) or _SPECIAL_RECIPES[recipe])(words, operands)
    if operands.positive:
        bits = bits.copy()
        bits[:, 0] &= ~np.where(words[:, 0] >> 57 & 15 != 0, 1 << operands.dtype.bits - 1, 0)
    if not operands.within_one:
        return bits
    # All but a few values above 1 keep their sign and significand, and move into [0.25, 1).
    dtype, one = operands.dtype, plain_bits(operands.dtype)
    binade, sign = 1 << dtype.precision - 1, 1 << dtype.bits - 1
    moved = bits & sign | (one - binade * (1 + (words >> 56 & 1))) | bits & binade - 1
    return np.where((bits & sign - 1 > one) & (words >> 57 & 31 != 0), moved, bits)


def finite_values(dtype: DType, count: int, recipe: str, seed: int, result: DType | None = None) -> Array:
    """For a matrix product, where infinities and NaNs would swamp every row. The recipes with few keep theirs."""
    recipe = recipe if dtype.is_float else {"whole": "whole", "ties": "boundary"}.get(recipe, "bits")
    bits = draw_bits(recipe, random_words(seed, count, 1), Operands(dtype, result or dtype))
    drawn = formats.from_bits(bits[:, 0], dtype)
    if dtype.is_float and recipe not in (*LONE_RECIPES, MEETING):
        wide = formats.widen(drawn, dtype)
        drawn[~np.isfinite(wide) | ((wide == 0) & (recipe in ("whole", "dyadic")))] = 1  # a zero hides a lost term
    return drawn


def draw_scalar(choose: Chooser, dtype: DType, recipes: tuple[str, ...] = _FOR_SCALARS) -> Scalar:
    recipe = choose.pick(("plain", *recipes))
    if recipe == "plain":
        return Scalar(dtype.name, plain_bits(dtype))
    bits = RECIPES[recipe](random_words(choose.below(1 << 32), 1, 1), Operands(dtype, dtype))
    return Scalar(dtype.name, int(bits.view(np.uint64)[0, 0]) & (1 << dtype.bits) - 1)


LONE_RECIPES = {"lone-nan": np.nan, "lone-inf": np.inf, "lone-minus-inf": -np.inf}
MEETING = "infinities-meet"
_SPECIAL_RECIPES: dict[str, Callable[[Words, Operands], Words]] = {
    "whole": _whole,
    "dyadic": _dyadic,
    MEETING: _meeting,
}
_SPECIAL_RECIPES |= {name: partial(_lone, it) for name, it in LONE_RECIPES.items()}
RECIPES: dict[str, Callable[[Words, Operands], Words]] = {
    "everyday": _everyday,
    "boundary": _boundary,
    "ties": _ties,
    "bits": _bits,
    "cancellation": _cancellation,
    "subnormal": _subnormal,
    "overflow": _overflow,
    "round": _round,
}


@cache
def plain_bits(dtype: DType) -> int:
    """The value 1, which fills what a shrunk case no longer needs."""
    return int(_bits_of(np.ones(1, np.float64 if dtype.is_float else np.int64), dtype)[0])
