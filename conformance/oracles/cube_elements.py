"""The cube unit's arithmetic outside its sums, one element at a time, from MPFR and Python's integers."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import gmpy2

from conformance.oracles.elements import WIDE, Number, Setting, decode, encode, fit, round_to
from specs import get_dtype
from specs.schema import DType

_FLOAT, _HALF = get_dtype("float"), get_dtype("half")


def _bits(value: Number, dtype: DType) -> int:
    bits = encode(value, dtype)
    return bits if isinstance(bits, int) else (1 << dtype.bits) - 1


def _clamp(x: Number, lowest: int, highest: int) -> Number:
    return min(max(x, lowest), highest)


def hf32(x: float, ties_toward_zero: bool) -> float:
    """12 significant bits. The model takes such a tie away from zero, and must not insist on that."""
    fraction, twos = math.frexp(x)
    steps = Fraction(fraction) * 4096
    return math.ldexp(math.trunc(steps) if ties_toward_zero and steps.denominator == 2 else round(steps), twos - 12)


def _narrowed(x: int, word: int) -> int:
    return int(_clamp(x >> (word >> 32 & 15) + 1, -32768, 32767))


def _scaled(x: Number, scale: Number) -> Number:
    return round_to(WIDE.mul(round_to(gmpy2.mpfr(x, 64), _FLOAT), scale), _FLOAT)


def _finished(product: Number, dst: DType, word: int) -> int:
    if dst.is_float:
        return _bits(fit(product, dst, Setting(_FLOAT, dst, saturate_floats=True)), dst)
    offset = (word >> 37 & 255) - (word >> 37 & 256)
    total = round(float(_clamp(product, -256, 255))) + offset if product == product else 0
    return _bits(_clamp(total, -128, 127) if word >> 46 & 1 else _clamp(total, 0, 255), dst)


def fixpipe(bits: int, src: DType, dst: DType, word: int, *, relu: bool) -> int:
    if src == dst and not relu:
        return bits
    x = decode(bits, src)
    if src == dst or (src.is_float and dst.is_float):
        return _bits(fit(x * 0 if relu and x < 0 else x, dst, Setting(src, dst)), dst)
    scale = 0 if relu and x < 0 else decode(word & 0xFFFFE000, _FLOAT)
    return _finished(_scaled(_narrowed(x, word) if word >> 36 & 1 and not src.is_float else x, scale), dst, word)


def to_ub(bits: int, src: DType, dst: DType, mode: str, word: int, *, relu: bool) -> int:
    if src == dst and mode == "DEQ_NONE" and not relu:
        return bits
    x = decode(bits, src)
    if mode == "DEQ":
        x = _scaled(x, decode(word & 0xFFFF, _HALF))
    elif dst.name == "int16_t":
        x = _narrowed(x, word)
    elif mode != "DEQ_NONE":
        x = _scaled(_narrowed(x, word) if word >> 36 & 1 else x, decode(word & 0xFFFFFFFF, _FLOAT))
    x = x * 0 if relu and x < 0 else x
    return _finished(x, dst, word) if dst.bits == 8 or dst == _HALF else _bits(x, dst)


def _with_border(line: list[Any], before: int, after: int, mode: int) -> list[Any]:
    head, tail = line[:before], line[len(line) - after :]
    if mode < 2:
        return [line[0] if mode else None] * before + line + [line[-1] if mode else None] * after
    return head + line + tail if mode == 2 else head[::-1] + line + tail[::-1]


def _pixel(c: Any, first: bytes, second: bytes, y: int, x: int, pitch: int) -> list[int]:
    if c.format == "YUV420SP_U8":
        chroma = list(second[y // 2 * pitch + x - x % 2 :][:2])
        pixel = [first[y * pitch + x], *(chroma[::-1] if c.isSwapUV else chroma)]
    else:
        size = {"XRGB8888_U8": 4, "RGB888_U8": 3, "YUV400_U8": 1}[c.format]
        pixel = list(first[(y * pitch + x) * size :][:size])
        pixel = pixel[1:] if size == 4 and c.isSwapAX else pixel[:3]
        pixel = pixel[::-1] if c.isSwapRB else pixel
    if c.isEnableCsc:
        given = [it - getattr(c, f"cscBiasIn{at}") for at, it in enumerate(pixel)]
        sums = (sum(getattr(c, f"cscMatrixR{row}C{at}") * it for at, it in enumerate(given)) for row in range(3))
        pixel = [_clamp(it // 256 + getattr(c, f"cscBiasOut{row}"), 0, 255) for row, it in enumerate(sums)]
    return [_in_output_type(c, at, it) for at, it in enumerate(pixel)]


def _in_output_type(c: Any, channel: int, value: int) -> int:
    centred = value - getattr(c, f"dtcMeanCh{channel}")
    if c.U != "half":
        return value if c.U == "uint8_t" else int(_clamp(centred, -128, 127)) % 256
    least, factor = (decode(getattr(c, f"{name}{channel}"), _HALF) for name in ("dtcMinCh", "dtcVarCh"))
    return _bits(round_to(_scaled(WIDE.sub(centred, least), factor), _HALF), _HALF)


def image(p: Any, c: Any, first: bytes, second: bytes) -> Iterator[int]:
    """The elements that LoadImageToLocal writes, from its arguments and those of SetAippFunctions."""
    xs = range(p.horizStartPos, p.horizStartPos + p.horizSize)
    ys = range(p.vertStartPos, p.vertStartPos + (1 if c.isSingleLineCopy else p.vertSize))
    lines = [[_pixel(c, first, second, y, x, p.srcHorizSize) for x in xs] for y in ys]
    for line in _with_border(lines, p.topPadSize, p.botPadSize, c.paddingMode):
        for pixel in _with_border(line, p.leftPadSize, p.rightPadSize, c.paddingMode):
            channels = pixel or [getattr(c, f"paddingValueCh{at}") for at in range(4)]
            yield from (channels + [c.cPaddingValue] * 32)[: 4 if c.cPaddingMode else 256 // get_dtype(c.U).bits]
