"""The high-level functions and Mean."""

import numpy as np

from conformance.strategies.draft import Draft
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar

_LENGTHS = {(1, 16): 4, (17, 300): 8, (301, 2100): 3, (2101, 4200): 1}
_SHORTER = {(1, 16): 1, (17, 300): 8, (301, 600): 1}


def function(draft: Draft) -> None:
    """Any function of the library that works element by element."""
    draft.draw("count", _SHORTER if draft.api.accuracy == "library-sequence" else _LENGTHS)
    draft.keeps_defaults = draft.api.family == "high_level"
    for name, it in draft.operands.items():
        it.granule = BLOCK_BYTES if draft.api.operands[name].access == "read" else it.granule
    if draft.api.accuracy == "arc-series" or draft.api.facts.get("within_one"):
        draft.within_one = to_scalar(np.sqrt(0.5), draft.variant.slot()).bits


def _mean(draft: Draft) -> None:
    inner = draft.values.get("inner")
    length = draft.pick("n", max(inner - draft.choose.below(8), 1)) if inner else draft.draw("n", _LENGTHS)
    draft.draw("outter", {(1, max(2, min(40, 4000 // max(length, 1)))): 1})
    per_block = draft.variant.slot().elements_in(BLOCK_BYTES)
    draft.ties.append(lambda: draft.set(inner=round_up(draft.values["n"], per_block)))
    draft.operands["src"].granule = BLOCK_BYTES
    draft.recipes = ("everyday", "ties", "whole", "everyday", "subnormal")


SKETCHES = {"function": function, "mean": _mean}
