"""Reductions of each pair, block or repeat, and of a whole call."""

from functools import partial

import numpy as np

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft, footprints
from conformance.strategies.families.elementwise import draw_saturation
from conformance.strategies.families.scalars import keep_answers
from conformance.strategies.kernel import call
from conformance.strategies.lanes import draw_lanes
from conformance.strategies.recipes import LONE_RECIPES, Operands, draw_bits, random_words
from conformance.strategies.template import finite
from conformance.strategies.variants import variants
from reference_model.execution.footprints import REPEAT_BYTES
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.runs import listed
from reference_model.numerics import formats

_RECIPES = ("everyday", "whole", "ties", "boundary", "round", "subnormal", "whole", "overflow")
_FAR_OUT = 60000


def _with_late_extreme(draft: Draft, recipe: str, seed: int, size: int) -> bytes:
    """Finite numbers, and one far beyond them in one of the last lanes that the call reads."""
    dtype = draft.variant.source
    values = np.frombuffer(finite(dtype)(recipe, seed, size), formats.numpy_type(dtype)).copy()
    for read in [it for it, _ in footprints(draft.plan) if it.place.name == "src"][-1:]:
        last = listed(read.offsets())[:: dtype.size_of(1)][-1 - (seed >> 8) % 8 * (read.size > 256) :]
        values[last[0] // dtype.size_of(1)] = _FAR_OUT if draft.api.facts["reduceType"] == "MAX" else -_FAR_OUT
    return values.tobytes()


def _with_masked_repeat(draft: Draft, recipe: str, seed: int, size: int) -> bytes:
    """The infinity that loses shows nothing while it is alone. So it also fills a repeat, as in a masked row."""
    dtype = draft.variant.source
    bits = draw_bits(recipe, random_words(seed, dtype.elements_in(size), 1), Operands(dtype, dtype))
    values = formats.from_bits(bits[:, 0], dtype)
    if LONE_RECIPES.get(recipe) == (loser := -np.inf if draft.api.facts["reduceType"] == "MAX" else np.inf):
        values[: dtype.elements_in(REPEAT_BYTES + BLOCK_BYTES)] = loser
    return values.tobytes()


def _search_far(draft: Draft) -> None:
    """A 16-bit index comes near its limit, and one of 32 bits passes 15."""
    width = draft.variant.source.elements_in(REPEAT_BYTES)
    repeats = draft.choose.between(500, 511) + 64 * (width == 64) if "sharedTmpBuffer" in draft.operands else 255
    count = repeats * width - draft.choose.below(width)
    size = {"count": count} if "count" in draft.names else {"repeatTime": repeats}
    draft.insist(**size, calIndex=True, srcRepStride=8)


def _reduction(draft: Draft) -> None:
    draft.recipes = _RECIPES
    picks = draft.api.facts.get("reduceType") in ("MAX", "MIN")
    if picks and draft.aims.values:  # stretches of whole numbers often have the same extreme
        draft.recipes = tuple(it for it in _RECIPES if it != "whole")
    if draft.aims_at("answer"):
        _search_far(draft)
    is_long = draft.values.get("count", 0) >= 4096 or draft.values.get("repeatTime", 0) >= 64
    is_far = any(draft.values.get(it, 0) > 512 for it in ("srcBlkStride", "srcRepStride"))
    if draft.aims_at("answer") or (picks and is_far) or ("finds_index" in draft.api.facts and is_long):
        draft.operands["src"].data = partial(_with_late_extreme, draft)
        draft.set(calIndex=draft.values.get("repeatTime", 0) <= 1024 and not draft.choose.one_in(4))
    elif picks and draft.aims.recipe and draft.variant.source.is_float:
        draft.operands["src"].data = partial(_with_masked_repeat, draft)
    if draft.values.get("repeatTime", 0) > 1024:  # so many fit only if they lie close, and so have few lanes
        few = draft.choose.between(1, 8)
        draft.insist(mask=few, lanes=few, srcRepStride=1)
    draw_saturation(draft, "FLOAT")
    if space := draft.operands.get("sharedTmpBuffer"):
        space.least = space.granule = BLOCK_BYTES
        if draft.aims.recipe == "bits":  # a long sum of such numbers overflows, and has no claim
            draft.insist(count=6, mask=6, lanes=0b111111, repeatTime=1)
    draw_lanes(draft, 260 if space else 255)
    draft.draw("dstRepStride", {(1, 1): 1, (2, 3): 1})
    if draft.values["dstRepStride"] > 1 << 15 and "ORDER_ONLY_VALUE" in draft.allowed("order"):
        draft.set(order="ORDER_ONLY_VALUE")  # with an index, the second result would not fit
    if draft.aims_at("order") and draft.values["order"] not in draft.allowed("order"):
        draft.set(reduceType="SUM")  # which ignores it


def _last_extreme(case: CaseBuilder, aims: Aims) -> None:
    dtype, api = case.variant.slot(), case.choose.pick(("WholeReduceMax", "WholeReduceMin"))
    fitting = [it for it in variants(api, case.target.name) if it.slot() == dtype and not it.form.counter]
    for _ in range(case.choose.between(1, 2)):  # the last must replace the extreme of the one before
        case.write(case.draft(case.choose.pick(fitting), aims.plus(srcBlkStride=1, srcRepStride=8)))
        case.deliver()
    asks = call(case.variant.api.name, T=dtype.name, result="held")
    keep_answers(case, dtype, [asks], ["held.maxMinValue", "held.maxMinIndex"])


SCENES = {"GetReduceRepeatMaxMinSpr": _last_extreme}
SKETCHES = {"reductions": _reduction}
