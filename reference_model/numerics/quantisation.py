"""What happens to each element on its way out of L0C. Every conversion is monotone, so bounds carry through."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reference_model.alternatives import instead
from reference_model.numerics.alu import Alu, clamp, relu, wrap
from reference_model.numerics.formats import Array, Mask, float_limits
from reference_model.numerics.products import both_zeros
from reference_model.numerics.rounding import NEAREST_EVEN, round_float, round_integral
from reference_model.numerics.words import OFFSET_BIT, SIGNED_BIT, Words
from specs import get_dtype

FIXPIPE_DROPS = 13  # low bits of the scale


@dataclass(frozen=True)
class Conversion:
    """`kind` says what a word holds: nothing, a float scale, a half scale, or only a shift."""

    kind: Literal["cast", "scale", "half-scale", "shift"]
    relu: bool
    fixpipe: bool

    def scale(self, words: Words) -> Array:
        short = self.fixpipe or instead("older-quantisation") == "short-scale"
        return words.half_scale() if self.kind == "half-scale" else words.scale(FIXPIPE_DROPS * short)

    @property
    def _rounding(self) -> str:
        return "CAST_ROUND" if not self.fixpipe and instead("older-quantisation") == "away" else NEAREST_EVEN

    def forbidden(self, words: Words) -> Mask:
        if self.kind not in ("scale", "half-scale"):
            return np.zeros(words.bits.shape, np.bool_)
        half = self.kind == "half-scale"
        size = np.abs(words.half_scale() if half else words.scale())
        least = float_limits(get_dtype("half" if half else "float")).smallest_normal
        lanes: Mask = ~np.isfinite(size) | ((size != 0) & (size < least))
        return lanes

    def apply(self, alu: Alu, x: Array, words: Array) -> Array:
        """A meaning. It gives a byte as int16_t, so that it stays monotone whichever sign the word asks for."""
        result = self._converted(alu, x, Words(words.astype(np.uint64)))
        if alu.notes is not None and alu.dst.is_float and (self.relu or self.kind != "cast"):
            alu.notes.add("either-zero", result == 0)
            alu.notes.bound(result == 0, *both_zeros(result, result))
        return result

    def _converted(self, alu: Alu, x: Array, words: Words) -> Array:
        if alu.src.is_float and (self.kind != "cast" or self.relu or not self.fixpipe):
            alu.note("cube-overflow", lambda: ~np.isfinite(x))
        if alu.src.is_float:
            alu.note_subnormal(x, alu.src)
        if self.kind == "cast":
            return self._cast(alu, relu(x) if self.relu else x)
        if self.kind == "shift":
            shifted = _shifted(alu, x, words, np.ones(x.shape, np.bool_))
            return relu(shifted) if self.relu else shifted
        product = self._product(alu, np.where(np.isfinite(x), x, 0), words)
        return self._to_half(alu, product) if alu.dst.is_float else self._to_byte(alu, product, words)

    def _cast(self, alu: Alu, x: Array) -> Array:
        if alu.src == alu.dst:
            return x
        rounded = round_float(x, alu.dst, self._rounding)
        if not self.fixpipe:
            alu.note("older-quantisation", lambda: rounded != x)
        return alu.finish(rounded)

    def _product(self, alu: Alu, x: Array, words: Words) -> Array:
        single, scale = get_dtype("float"), self.scale(words)
        if self.kind == "scale" and not alu.src.is_float:
            x = _shifted(alu, x, words, words.narrows)
        if self.relu and self.fixpipe:
            x = relu(x)
        converted = round_float(x.astype(np.float64), single)
        product = round_float(converted * scale, single)
        alu.note("quant-float-steps", lambda: (converted != x) | (product != converted * scale))
        if other := instead("quant-float-steps"):
            product = x * scale if other == "once" else round_float(converted * scale, single, "CAST_TRUNC")
        if self.relu and self.kind == "half-scale":
            # The page allows ReLU here, but the vendor's code for half drops it.
            alu.note("cube-open", lambda: (x < 0) | (scale < 0))
        if not self.fixpipe:
            cut = words.scale(FIXPIPE_DROPS) if self.kind == "scale" else scale
            alu.note("older-quantisation", lambda: (cut != scale) | (self.relu & ((x < 0) | (scale < 0))))
        return relu(product) if self.relu and not self.fixpipe else product

    def _to_half(self, alu: Alu, product: Array) -> Array:
        largest = float_limits(alu.dst).largest
        result: Array = np.clip(round_float(product, alu.dst, self._rounding), -largest, largest)
        rounds = (result != product) & ((np.abs(product) < largest) | (not self.fixpipe))
        alu.note("quant-float-steps" if self.fixpipe else "older-quantisation", lambda: rounds)
        alu.note_subnormal(result, alu.dst)
        return result

    def _to_byte(self, alu: Alu, product: Array, words: Words) -> Array:
        whole = round_integral(np.clip(product, -256, 255), self._rounding).astype(np.int64)
        if not self.fixpipe:
            alu.note("older-quantisation", lambda: whole != product)
        lowest = -128 * words.signed
        return wrap(np.clip(whole + words.offset, lowest, lowest + 255), alu.dst)


def as_byte(alu: Alu, x: Array, words: Array) -> Array:
    """Read with another sign than the word's, the bytes between two ends are no interval."""
    alu.jumps(lambda: np.broadcast_to(Words(words.astype(np.uint64)).signed != (alu.dst.kind == "signed"), x.shape))
    return wrap(x, alu.dst)


def _shifted(alu: Alu, x: Array, words: Words, lanes: Mask) -> Array:
    narrowed = clamp(x >> words.shift, get_dtype("int16_t"))
    alu.note("quant-shift-floors", lambda: lanes & (narrowed << words.shift != x))
    if other := instead("quant-shift-floors"):
        half = (1 << words.shift >> 1) * (other == "nearest")
        narrowed = (wrap if other == "wraps" else clamp)(x + half >> words.shift, get_dtype("int16_t"))
    return np.where(lanes, narrowed, x)


def dequant_word(scale_bits: int, offset: int, *, signed: bool) -> int:
    return scale_bits | (offset & 0x1FF) << OFFSET_BIT | signed << SIGNED_BIT


def dequantised_bytes(alu: Alu, x: Array, word: Array) -> Array:
    """CastDequant from int16_t. Its product is exact in float64."""
    words = Words(word.astype(np.uint64))
    scale, lowest = words.scale(FIXPIPE_DROPS), -128 * words.signed
    product = np.nan_to_num(x * scale)
    ours = np.clip(
        np.rint(np.clip(round_float(product, get_dtype("float")), -256, 255)) + words.offset, lowest, lowest + 255
    )
    by_the_page = np.clip(np.rint(product + words.offset), lowest, lowest + 255)
    alu.note(
        "dequant-as-fixpipe", lambda: (ours != by_the_page) | ((product != np.rint(product)) & (np.abs(product) < 512))
    )
    alu.note("not-described", lambda: ~np.isfinite(x * scale) | (words.signed != (alu.dst.kind == "signed")))
    return wrap((by_the_page if instead("dequant-as-fixpipe") else ours).astype(np.int64), alu.dst)
