"""Reductions of each pair, block or repeat, and of a whole call."""

from conformance.strategies.draft import Draft
from conformance.strategies.families.elementwise import draw_saturation
from conformance.strategies.lanes import draw_lanes
from reference_model.machine.memory import BLOCK_BYTES

_RECIPES = ("everyday", "whole", "ties", "boundary", "round", "subnormal", "whole", "overflow")


def _reduction(draft: Draft, most_repeats: int = 255) -> None:
    draft.recipes = _RECIPES
    draw_saturation(draft, "FLOAT")
    draw_lanes(draft, most_repeats)


def _by_group(draft: Draft) -> None:
    _reduction(draft)
    draft.draw("dstRepStride", {(1, 1): 2, (2, 3): 2})


def _to_one(draft: Draft) -> None:
    _reduction(draft, 260)
    draft.operands["sharedTmpBuffer"].granule = BLOCK_BYTES
    draft.operands["sharedTmpBuffer"].least = BLOCK_BYTES


_BY_GROUP = (
    *(f"{kind}Reduce{operation}" for kind in ("Whole", "Block") for operation in ("Sum", "Max", "Min")),
    *("PairReduceSum", "ReduceRepeat", "ReduceDataBlock", "ReducePairElem"),
)
SKETCHES = dict.fromkeys(_BY_GROUP, _by_group) | dict.fromkeys(("ReduceSum", "ReduceMax", "ReduceMin"), _to_one)
