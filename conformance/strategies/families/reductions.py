"""Reductions of each pair, block or repeat, and of a whole call."""

from conformance.strategies.draft import Draft
from conformance.strategies.families.elementwise import draw_saturation
from conformance.strategies.lanes import draw_lanes
from reference_model.machine.memory import BLOCK_BYTES

_RECIPES = ("everyday", "whole", "ties", "boundary", "round", "subnormal", "whole", "overflow")


def _reduction(draft: Draft) -> None:
    draft.recipes = _RECIPES
    draw_saturation(draft, "FLOAT")
    if space := draft.operands.get("sharedTmpBuffer"):
        space.least = space.granule = BLOCK_BYTES
    draw_lanes(draft, 260 if space else 255)
    draft.draw("dstRepStride", {(1, 1): 1, (2, 3): 1})


SKETCHES = {"reductions": _reduction}
