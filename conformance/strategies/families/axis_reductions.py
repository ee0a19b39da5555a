"""The library's reductions. The lengths reach each path of the vendor's source."""

import numpy as np

from conformance.strategies.draft import Draft
from conformance.strategies.families.high_level import sum_rows
from conformance.strategies.recipes import random_words
from conformance.strategies.rows import along, begin, hold, hold_if_long
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES

_LENGTHS = {(1, 16): 4, (32, 64): 3, (65, 300): 3}
_ELEMENTS = 256  # about


def _shape(draft: Draft) -> tuple[int, int]:
    choose, rows = draft.choose, along(draft, "rows")
    length = choose.between(*choose.weighted({(1, 8): 1} if rows > 16 else _LENGTHS))
    if draft.values.get("srcInnerPad") is False:
        length = round_up(length, draft.variant.slot().elements_in(BLOCK_BYTES))
    length, draft.recipes = along(draft, "columns", length), ("everyday", "ties", "whole", "everyday", "subnormal")
    return rows or choose.between(1, max(_ELEMENTS // round_up(length, 16), 3)), length


def _sum(draft: Draft) -> None:
    begin(draft)
    rows, length = _shape(draft)
    is_short = draft.aims.recipe in ("boundary", "overflow")  # with such numbers, each long sum overflows
    sum_rows(draft, rows, min(length, 2) if is_short else length)


def _by_pattern(draft: Draft) -> int:
    """Gives the number of terms that each result has."""
    begin(draft, "isReuseSource")
    by_column = along(draft, "rows") or draft.variant.slot().bits == 8  # which then takes less room
    patterns = ("RA", "AR") if by_column else ("AR", "RA")
    draft.set(srcShape=(shape := _shape(draft)), srcInnerPad=True, pattern=draft.choose.pick(patterns))
    return shape[draft.values["pattern"] == "AR"]


def _extreme(draft: Draft) -> None:
    _by_pattern(draft)
    draft.recipes = ("everyday", "whole", "boundary", "subnormal")
    hold_if_long(draft, "src", -6, 6)


def _product(draft: Draft) -> None:
    """Factors near 1, so that a long product stays finite."""
    reach, sign = min(0.45, 100 / _by_pattern(draft)), draft.choose.pick((1, -1))
    hold(draft, "src", sign - reach, sign + reach)
    draft.recipes = ("everyday",)


def _truth(draft: Draft, usual: int) -> None:
    """About half of the results meet the other number."""
    terms, dtype = _by_pattern(draft), draft.variant.slot()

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
