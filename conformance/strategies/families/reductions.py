"""Reductions of each pair, block or repeat, and of a whole call."""

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.families.elementwise import draw_saturation
from conformance.strategies.families.scalars import keep_answers
from conformance.strategies.kernel import call
from conformance.strategies.lanes import draw_lanes
from conformance.strategies.variants import variants
from reference_model.machine.memory import BLOCK_BYTES

_RECIPES = ("everyday", "whole", "ties", "boundary", "round", "subnormal", "whole", "overflow")


def _reduction(draft: Draft) -> None:
    draft.recipes = _RECIPES
    draw_saturation(draft, "FLOAT")
    if space := draft.operands.get("sharedTmpBuffer"):
        space.least = space.granule = BLOCK_BYTES
    draw_lanes(draft, 260 if space else 255)
    draft.draw("dstRepStride", {(1, 1): 1, (2, 3): 1})


def _last_extreme(case: CaseBuilder, aims: Aims) -> None:
    dtype, api = case.variant.slot(), case.choose.pick(("WholeReduceMax", "WholeReduceMin"))
    fitting = [it for it in variants(api, case.target.name) if it.slot() == dtype and not it.form.counter]
    case.write(case.draft(case.choose.pick(fitting), aims.plus(srcBlkStride=1, srcRepStride=8)))
    case.deliver()
    asks = call(case.variant.api.name, T=dtype.name, result="held")
    keep_answers(case, dtype, [asks], ["held.maxMinValue", "held.maxMinIndex"])


SCENES = {"GetReduceRepeatMaxMinSpr": _last_extreme}
SKETCHES = {"reductions": _reduction}
