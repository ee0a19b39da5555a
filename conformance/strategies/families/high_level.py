"""The high-level functions and Mean."""

import numpy as np

from conformance.strategies.draft import Draft
from conformance.strategies.rows import along, hold
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar

_LENGTHS = {(1, 16): 4, (17, 300): 8, (301, 2100): 3, (2101, 4200): 1}
_LONGEST_OF_RECIPE = 1 << 14  # a longer sum of its numbers could overflow a half
_SHORTER = {(1, 16): 1, (17, 300): 8, (301, 600): 1}


def function(draft: Draft) -> None:
    """Any function of the library that works element by element."""
    draft.draw("count", _SHORTER if draft.api.accuracy == "library-sequence" else _LENGTHS)
    draft.keeps_defaults = draft.api.family == "high_level"
    if not any("sharedTmpBuffer" in it for it in draft.api.overloads.values()):
        draft.lent = None  # it has no use for temporary space
    for name, it in draft.operands.items():
        it.granule = BLOCK_BYTES if draft.api.operands[name].access == "read" else it.granule
    if draft.api.accuracy == "arc-series" or draft.api.facts.get("within_one"):
        draft.within_one = to_scalar(np.sqrt(0.5), draft.variant.slot()).bits


def sum_rows(draft: Draft, rows: int, length: int) -> None:
    """The shape of Mean and of Sum."""
    inner, src = round_up(length, draft.variant.slot().elements_in(BLOCK_BYTES)), draft.operands["src"]
    draft.set(outter=rows, n=length, inner=inner)
    src.least, draft.recipes = src.dtype.size_of(rows * inner), ("everyday", "ties", "whole", "everyday", "subnormal")
    if length > _LONGEST_OF_RECIPE:
        hold(draft, "src", 0, 0.25)
        draft.recipes = ("everyday",)


def _mean(draft: Draft) -> None:
    choose, rows = draft.choose, along(draft, "rows")
    is_short = rows or draft.aims.recipe == "boundary"  # with such numbers, each long sum overflows
    length = along(draft, "columns", choose.between(*choose.weighted({(1, 16): 1} if is_short else _LENGTHS)))
    sum_rows(draft, rows or choose.between(1, max(2, min(40, 2000 // length))), length)


SKETCHES = {"function": function, "mean": _mean}
