"""The library's reductions. The lengths reach each path of the vendor's source."""

import numpy as np

from conformance.strategies.draft import Draft
from conformance.strategies.recipes import random_words
from conformance.strategies.rows import begin, hold
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES

_LENGTHS = {(1, 16): 4, (32, 64): 3, (65, 300): 3}
_ELEMENTS = 256  # about


def _shape(draft: Draft) -> tuple[int, int]:
    choose = draft.choose
    length = choose.between(*choose.weighted(_LENGTHS))
    draft.recipes = ("everyday", "ties", "whole", "everyday", "subnormal")
    return choose.between(1, max(_ELEMENTS // round_up(length, 16), 3)), length


def _sum(draft: Draft) -> None:
    begin(draft)
    rows, length = _shape(draft)
    draft.set(outter=rows, n=length, inner=round_up(length, draft.variant.slot().elements_in(BLOCK_BYTES)))


def _by_pattern(draft: Draft) -> None:
    begin(draft, "isReuseSource")
    draft.set(srcShape=_shape(draft), srcInnerPad=True)


def _extreme(draft: Draft) -> None:
    _by_pattern(draft)
    draft.recipes = ("everyday", "whole", "boundary", "subnormal")


def _product(draft: Draft) -> None:
    """Factors near 1, so that a long product stays finite."""
    _by_pattern(draft)
    hold(draft, "src", *draft.choose.pick(((0.6, 1.5), (-1.5, -0.6))))
    draft.recipes = ("everyday",)


def _truth(draft: Draft, usual: int) -> None:
    """About half of the results meet the other number."""
    _by_pattern(draft)
    draft.set(pattern=draft.choose.pick(("AR", "RA")))
    terms, dtype = draft.values["srcShape"][draft.values["pattern"] == "AR"], draft.variant.slot()

    def source(recipe: str, seed: int, size: int) -> bytes:
        is_other = random_words(seed, dtype.elements_in(size), 1)[:, 0] % (terms * 3 // 2 + 1) == 0
        return np.asarray(is_other ^ usual).astype(dtype.numpy).tobytes()

    draft.operands["src"].data, draft.recipes = source, ("whole",)


def _xor_sum(draft: Draft) -> None:
    """Small numbers, so that most sums lie within the limits."""
    begin(draft, "isReuseSource")
    draft.draw("count", _LENGTHS)
    reach = draft.choose.pick((8, 128, 2048, 32767))
    hold(draft, "src0", -reach, reach)
    hold(draft, "src1", -reach, reach // 2)
    draft.recipes = ("everyday",)


SKETCHES = {
    "Sum": _sum,
    "by-pattern": _by_pattern,
    "ReduceMaxByPattern": _extreme,
    "ReduceMinByPattern": _extreme,
    "ReduceProd": _product,
    "ReduceAny": lambda draft: _truth(draft, 0),
    "ReduceAll": lambda draft: _truth(draft, 1),
    "ReduceXorSum": _xor_sum,
}
