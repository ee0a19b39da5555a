"""The high-level functions and Mean."""

import numpy as np

from conformance.strategies.draft import Draft
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar

_LENGTHS = {(1, 16): 4, (17, 300): 8, (301, 2100): 3, (2101, 4200): 1}


def _function(draft: Draft) -> None:
    draft.draw("count", _LENGTHS)
    draft.keeps_defaults = True
    draft.operands["src"].granule = BLOCK_BYTES
    if draft.api.accuracy == "arc-series":
        draft.within_one = to_scalar(np.sqrt(0.5), draft.variant.slot()).bits


def _mean(draft: Draft) -> None:
    length = draft.draw("n", _LENGTHS)
    draft.draw("outter", {(1, max(2, min(40, 4000 // max(length, 1)))): 1})
    per_block = draft.variant.slot().elements_in(BLOCK_BYTES)
    draft.ties.append(lambda: draft.set(inner=round_up(draft.values["n"], per_block)))
    draft.operands["src"].granule = BLOCK_BYTES
    draft.recipes = ("everyday", "ties", "whole", "everyday", "subnormal")


SKETCHES = {"function": _function, "mean": _mean}
