"""Moves whose addresses come from data."""

import numpy as np

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.families.elementwise import draw_saturation
from conformance.strategies.families.scalars import keep_answers
from conformance.strategies.kernel import FAR_BYTES
from conformance.strategies.lanes import draw_lanes
from conformance.strategies.recipes import random_words
from conformance.strategies.template import PERIOD_LANES, Source, fixed
from reference_model.execution.footprints import REPEAT_BYTES, Footprint
from reference_model.machine.memory import BLOCK_BYTES


def _offsets(draft: Draft, choices: int, unit: int) -> Source:
    """Half of them lead into the last sixteenth of the table. They are structure, as a rule may depend on them."""
    key = draft.choose.below(1 << 32)

    def source(recipe: str, seed: int, size: int) -> bytes:
        words = random_words(key, min(size // 4, PERIOD_LANES), 1)[:, 0]
        entries = choices - 1 - words % np.where(words >> 40 & 1, choices, choices // 16 + 1)
        return np.resize(entries * unit, size // 4).astype(np.uint32).tobytes()

    return source


def _table_length(draft: Draft, usual: int, unit: int) -> int:
    is_far = draft.aims_at("offsets") or (not draft.aims.values and draft.choose.one_in(16))
    return FAR_BYTES * 9 // 8 // unit if is_far else draft.choose.between(1, usual)


def _gather(draft: Draft) -> None:
    choose, src = draft.choose, draft.operands["src"]
    draw_lanes(draft, 100)
    draft.set(srcBaseAddr=src.dtype.size_of(choose.pick((0, 0, 1, 37))))
    length = _table_length(draft, 600, src.dtype.size_of(1))
    draft.operands["srcOffset"].data = _offsets(draft, length, src.dtype.size_of(1))
    src.least = draft.values["srcBaseAddr"] + src.dtype.size_of(length)


def _gather_blocks(draft: Draft) -> None:
    draw_lanes(draft)
    blocks = _table_length(draft, 60, BLOCK_BYTES)
    draft.operands["src"].least = blocks * BLOCK_BYTES
    draft.operands["srcOffset"].data = _offsets(draft, blocks, BLOCK_BYTES)


def _gather_by_mask(draft: Draft) -> None:
    choose, dst = draft.choose, draft.operands["dst"]
    width, counts = dst.dtype.elements_in(REPEAT_BYTES), choose.one_in(2)
    if draft.values.get("repeatTimes", 0) > 256:  # so many fit only if they lie close, and so have few lanes
        draft.insist(reduceMode=True, mask=choose.between(1, 8), src0RepeatStride=1, src1RepeatStride=0)
    counts = draft.values.get("reduceMode", counts or draft.aims_at("mask"))
    draft.set(reduceMode=counts, mask=choose.between(1, 3 * width) * counts, repeatTimes=choose.between(1, 6))
    draft.set(src0BlockStride=choose.pick((1, 1, 2)), src0RepeatStride=choose.pick((8, 8, 16, 4, 0, 25)))
    draft.set(src1RepeatStride=choose.below(3), result="kept")
    values = draft.values
    if "src1Pattern" not in draft.operands:
        draft.set(src1Pattern=choose.between(1, 7))
    elif 0 < values["mask"] < 8:  # so that it keeps something
        draft.operands["src1Pattern"].data = fixed(bytes([choose.below(128) * 2 + 1]))
    dst.least = dst.dtype.size_of((values["mask"] if values["reduceMode"] else width) * values["repeatTimes"])
    if (values["reduceMode"], values["src0BlockStride"], values["src0RepeatStride"]) == (False, 1, 8):
        dst.home = "src0" * choose.one_in(2)


def _with_its_count(case: CaseBuilder, aims: Aims) -> None:
    """No source says what an empty call leaves as the count."""
    case.write(draft := case.draft(case.variant, aims))
    if isinstance(draft.plan.answer, Footprint):
        case.deliver()
        keep_answers(case, draft.plan.answer.dtype, [], ["kept.rsvdCnt"])


def _interpolate(draft: Draft) -> None:
    choose, blocks, stride = draft.choose, _table_length(draft, 60, BLOCK_BYTES), draft.choose.between(1, 3)
    draw_saturation(draft, "FLOAT")
    draw_lanes(draft)
    stride = stride if draft.values.get("vROffset", 4096) >= 128 * stride else 1
    rows = choose.between(1, 5 if draft.values.get("dstBlkStride", 1) < 32 else 1)  # vROffset cannot pass a wider row
    draft.set(hRepeat=choose.pick((1, 2, 2, 4, 4, 7, 31)), vRepeat=rows, dstBlkStride=stride)
    draft.set(vROffset=128 * draft.values["dstBlkStride"] + 16 * choose.below(3))
    draft.operands["src"].least = blocks * BLOCK_BYTES
    draft.operands["srcOffset"].data = _offsets(draft, blocks, BLOCK_BYTES)
    draft.recipes = ("everyday", "whole", "round", "boundary")


SKETCHES = {
    "BilinearInterpolation": _interpolate,
    "Gather": _gather,
    "Gatherb": _gather_blocks,
    **dict.fromkeys(("GatherMask", "GatherMaskByTensor"), _gather_by_mask),
}
SCENES = dict.fromkeys(("GatherMask", "GatherMaskByTensor"), _with_its_count)
