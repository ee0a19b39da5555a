"""The library's Select and DropOut."""

import numpy as np

from conformance.strategies.draft import Draft
from conformance.strategies.kernel import FLOAT
from conformance.strategies.rows import along, begin, hold, hold_if_long, periodic_words, sometimes_over
from conformance.strategies.template import EXACT_RECIPES
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar


def _select(draft: Draft) -> None:
    choose, mask = draft.choose, draft.operands["selMask"]
    begin(draft, "isReuseMask")
    block, step = draft.variant.slot().elements_in(BLOCK_BYTES), max(mask.dtype.elements_in(BLOCK_BYTES), 16)
    blocks = choose.between(1, 1 if along(draft, "rows") else 4)
    length = draft.pick("srcLastAxis", min(block * blocks, draft.values.get("maskLastAxis", block * blocks)))
    draft.set(firstAxis=choose.between(1, 3))
    draft.set(maskLastAxis=round_up(length, step) + step * choose.one_in(3))

    def half_zeros(recipe: str, seed: int, size: int) -> bytes:
        """The others are 1, or have one bit set, so that each bit of an element counts."""
        words = periodic_words(seed, mask.dtype.elements_in(size))
        places = (words >> 8) % mask.dtype.bits * (words >> 1 & 1)
        return np.asarray((words & 1) << places).astype(f"<u{mask.dtype.size_of(1)}").tobytes()

    mask.data, draft.recipes = half_zeros, EXACT_RECIPES
    hold_if_long(draft, "src", -100, 100)
    sometimes_over(draft, "dst", "src")


def _drop_out(draft: Draft) -> None:
    choose = draft.choose
    begin(draft)
    aims, aimed = draft.aims.values, along(draft, "columns", int(along(draft, "rows") > 1024))
    mode = aims.get("dropOutMode") or (2 if aimed % BLOCK_BYTES else choose.between(1, 4))
    length = aimed or 16 * choose.between(1, 1 if along(draft, "rows") else 4)
    if "maskLastAxis" in aims:
        length = {2: aimed, 3: 8 * aimed}.get(mode, 16)
    pitches = {
        1: round_up(length + 1, BLOCK_BYTES),
        2: length,
        3: length // 8,
        4: round_up(length // 8 + 1, BLOCK_BYTES),
    }
    pitch = draft.pick("maskLastAxis", pitches[mode])
    is_guessed = aims.get("dropOutMode") == 0 or (choose.one_in(2) and (mode < 4 or length > pitch))
    draft.set(firstAxis=choose.between(1, 4 if aimed < 256 else 2), srcLastAxis=length)
    draft.set(dropOutMode=0 if is_guessed else mode, keepProb=to_scalar(choose.between(1, 99) / 100, FLOAT))
    hold_if_long(draft, "src", -100, 100)
    if mode < 3:
        hold(draft, "selMask", 0, 1.99)
        draft.recipes = ("everyday", "ties", "boundary")
    sometimes_over(draft, "dst", "src")


SKETCHES = {"SelectWithBytesMask": _select, "DropOut": _drop_out}
