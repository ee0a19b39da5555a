"""The conversion that the ways out of L0C share, and the rules on its words."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.errors import BrokenRule
from reference_model.execution.footprints import Footprint
from reference_model.execution.plan import Work
from reference_model.numerics.formats import Array
from reference_model.numerics.quantisation import Conversion, as_byte
from reference_model.numerics.words import RELU_BIT, Words
from reference_model.record import Scalar
from specs import get_dtype
from specs.schema import DType


class WordSource(NamedTuple):
    read: Footprint | Scalar
    spread: Callable[[Array], Array] = np.ravel  # gives each element its word, or one for all


def one_word(conversion: Conversion, word: int, dst: DType) -> WordSource:
    if word >> RELU_BIT & 1 and conversion.kind in ("scale", "shift") and not (conversion.fixpipe or conversion.relu):
        raise BrokenRule("relu-word", "the word has the ReLU bit, and isRelu is false")
    _check(conversion, Words(np.array([word], np.uint64)), dst)
    return WordSource(Scalar("uint64_t", word))


def _check(conversion: Conversion, words: Words, dst: DType) -> None:
    if not conversion.fixpipe and conversion.relu and dst.bits == 8 and (words.offset != -128 * words.signed).any():
        raise BrokenRule("relu-word", "isRelu is set, and a word has another offset")
    if (forbidden := conversion.forbidden(words)).any():
        raise BrokenRule("quant-scale", f"the word {int(words.bits[forbidden][0]):#x} has such a scale")


def convert(unit: Unit, conversion: Conversion, x: Values, words: Values, dtype: DType) -> Values:
    words = unit.exactly(words)
    _check(conversion, Words(words.data[words.is_written].astype(np.uint64)), dtype)
    words = replace(words, data=words.data * words.is_written)
    if dtype.bits > 8:
        return unit.apply(conversion.apply, dtype, x, words)
    return unit.apply(as_byte, dtype, unit.apply(conversion.apply, get_dtype("int16_t"), x, words), words)


def converted(conversion: Conversion, words: WordSource, to: Footprint, origin: Footprint, *bases: str) -> Work:
    """Fills `to`, element by element, from `origin`."""
    if conversion.kind == "cast" and origin.dtype == to.dtype and not conversion.relu:
        return Work(None, [origin], [to], bases=("bit-copy", *bases))

    def meaning(unit: Unit, x: Values, given: Values) -> Values:
        return convert(unit, conversion, x, given.arranged(words.spread), to.dtype)

    basis = "quantisation" if conversion.fixpipe else "page-formula"
    return Work(meaning, [origin, words.read], [to], bases=(basis, *bases))
