"""The library's Select and DropOut."""

import numpy as np

from conformance.strategies.draft import Draft
from conformance.strategies.kernel import FLOAT
from conformance.strategies.recipes import random_words
from conformance.strategies.rows import begin, hold, sometimes_over
from conformance.strategies.template import EXACT_RECIPES
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar


def _select(draft: Draft) -> None:
    choose, mask = draft.choose, draft.operands["selMask"]
    begin(draft, "isReuseMask")
    length = draft.variant.slot().elements_in(BLOCK_BYTES) * choose.between(1, 4)
    step = max(mask.dtype.elements_in(BLOCK_BYTES), 16)
    draft.set(firstAxis=choose.between(1, 3), srcLastAxis=length)
    draft.set(maskLastAxis=round_up(length, step) + step * choose.one_in(3))

    def half_zeros(recipe: str, seed: int, size: int) -> bytes:
        """The others are 1, or have one bit set, so that each bit of an element counts."""
        words = random_words(seed, mask.dtype.elements_in(size), 1)[:, 0]
        places = (words >> 8) % mask.dtype.bits * (words >> 1 & 1)
        return np.asarray((words & 1) << places).astype(f"<u{mask.dtype.size_of(1)}").tobytes()

    mask.data, draft.recipes = half_zeros, EXACT_RECIPES
    sometimes_over(draft, "dst", "src")


def _drop_out(draft: Draft) -> None:
    choose = draft.choose
    begin(draft)
    mode, length = choose.between(1, 4), 16 * choose.between(1, 4)
    padded = round_up(length + 1, BLOCK_BYTES)
    pitch = {1: padded, 2: length, 3: length // 8, 4: BLOCK_BYTES}[mode]
    is_guessed = choose.one_in(2) and (mode < 4 or length > pitch)
    draft.set(firstAxis=choose.between(1, 4), srcLastAxis=length, maskLastAxis=pitch)
    draft.set(dropOutMode=0 if is_guessed else mode, keepProb=to_scalar(choose.between(1, 99) / 100, FLOAT))
    if mode < 3:
        hold(draft, "selMask", 0, 1.99)
        draft.recipes = ("everyday", "ties", "boundary")
    sometimes_over(draft, "dst", "src")


SKETCHES = {"SelectWithBytesMask": _select, "DropOut": _drop_out}
