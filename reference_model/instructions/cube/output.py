"""The conversion that the ways out of L0C share."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reference_model.cube.words import Words
from reference_model.expectations.tracked import Tracked
from reference_model.machine.memory import Region
from reference_model.machine.pipes import Step
from reference_model.machine.site import Site
from reference_model.numerics.alu import Alu
from reference_model.numerics.products import both_zeros
from reference_model.numerics.quantisation import Conversion

ReadWords = Callable[[], Tracked]  # one word for each element, or one for all


def one_word(site: Site, conversion: Conversion, word: int) -> ReadWords:
    bits = np.array([word], np.uint64)
    _check_scales(site, conversion, Words(bits))
    return lambda: Tracked(bits, np.ones(1, np.bool_), np.zeros(1, np.uint64))


def _check_scales(site: Site, conversion: Conversion, words: Words) -> None:
    if (forbidden := conversion.forbidden(words)).any():
        raise site.fatal("quant-scale", f"the word {int(words.bits[forbidden][0]):#x} has such a scale")


def converter(
    site: Site, conversion: Conversion, read_words: ReadWords, to: Region, origin: Region, *bases: str
) -> Step:
    """The step that fills `to`, element by element, from `origin`."""
    src, dst, ledger = site.places["src"].dtype, site.places["dst"].dtype, site.core.device.ledger
    if conversion.kind == "cast" and src == dst and not conversion.relu:
        return partial(to.copy_from, origin, sum(map(site.basis_mark, ("bit-copy", *bases))))
    saturation = site.core.registers.saturation

    def convert() -> None:
        x, given = Tracked.read(origin, src, ledger, keep_bounds=True), read_words()
        words = Words(np.where(given.written, given.values.astype(np.uint64), np.uint64(0)))
        _check_scales(site, conversion, words)
        notes = site.notes("quantisation" if conversion.fixpipe else "page-formula", *bases)
        alu = Alu(site.target, saturation, src, dst, notes=notes)
        with np.errstate(all="ignore"):
            values = conversion.apply(alu, x.values, words)
            ends = [conversion.apply(alu, it, words) for it in x.bounds] if x.bounds else [values, values]
        if notes is not None:
            low, high = np.minimum(*ends), np.maximum(*ends)
            open_sign = (values == 0) & dst.is_float & (conversion.relu or conversion.kind != "cast")
            notes.add("either-zero", open_sign)
            bounded = open_sign | (low < high) | (np.signbit(ends[0]) != np.signbit(ends[1]))
            if dst.bits == 8:
                # Read with the other signedness, the bytes between two ends are no interval.
                notes.add("follows-inexact", bounded & (words.signed != (dst.kind == "signed")))
            notes.bound(bounded, *(both_zeros(low, high) if dst.is_float else (low, high)))
        marks = None if x.marks is None or given.marks is None else x.marks | given.marks
        Tracked(values, x.written & given.written, marks).write(to, dst, ledger, notes)

    return convert
