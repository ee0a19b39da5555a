"""Sorts, merges of lists that are already sorted, and TopK with its tiling."""

from collections.abc import Sequence

import numpy as np

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft, Operand
from conformance.strategies.families.scalars import keep_answers
from conformance.strategies.kernel import call
from conformance.strategies.recipes import Operands, draw_bits, random_words
from conformance.strategies.template import Source
from conformance.strategies.variants import variants
from reference_model.arithmetic.sorts import descending
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics import formats
from specs import get_dtype
from specs.host import HostNames

_RECIPES = ("everyday", "whole", "boundary", "whole")  # small whole numbers give many ties
_LISTS = ("src1", "src2", "src3", "src4")
_PAIR_BYTES = 8


def _sort(draft: Draft) -> None:
    """A full sort of 5 repeats has a list left over in its first round of merges, and one of 17 has three rounds."""
    draft.recipes = _RECIPES
    draft.draw("repeatTime", {(1, 3): 4, (4, 7): 3, (17, 18): 1} if "isFullSort" in draft.names else {(1, 4): 1})
    draft.set(isFullSort=not draft.choose.one_in(4))


def _concat(case: CaseBuilder, aims: Aims) -> None:
    """Shown through a Sort of the tensor that it renames, which until then lies elsewhere."""
    sort = next(it for it in variants("Sort", case.target.name) if it.slot() == case.variant.slot())
    tensors = case.write(draft := case.draft(sort, Aims({"repeatTime": case.choose.between(1, 2)})))
    given = {"concat": tensors["dst"], "src": tensors["src0"], "tmp": tensors["dst"]}
    case.calls.insert(-1, call(case.variant.api.name, **given, repeatTime=2 * draft.values["repeatTime"]))


def _extract(draft: Draft) -> None:
    draft.draw("repeatTime", {(1, 3): 1})


def _lists(operand: Operand, lengths: Sequence[int], *, is_sorted: bool) -> Source:
    """Lists that follow each other from the start of an operand. Their indices are random."""
    dtype = operand.dtype

    def source(recipe: str, seed: int, size: int) -> bytes:
        words = random_words(seed, sum(lengths), 2)
        scores = formats.from_bits(draw_bits(recipe, words[:, :1], Operands(dtype, dtype))[:, 0], dtype)
        lists = np.split(scores, np.cumsum(lengths)[:-1])
        pairs = words[:, 1].copy().view(scores.dtype)
        pairs[:: dtype.elements_in(_PAIR_BYTES)] = np.hstack(
            [it[descending(it, dtype)] if is_sorted else it for it in lists]
        )
        return bytes(operand.lead) + pairs.tobytes()

    return source


def _merge(draft: Draft) -> None:
    choose, values, operands = draft.choose, draft.values, draft.operands
    draft.recipes, is_sorted = _RECIPES, not values.get("unsorted")
    draft.set(sortedNum=(0,) * len(_LISTS))
    if values.get("repeatTimes", 1) > 1 or (not draft.aims.values and choose.one_in(4)):
        length = choose.between(1, 9)
        draft.set(elementLengths=(length,) * 4, validBit=15, ifExhaustedSuspension=False)
        draft.set(repeatTimes=choose.between(2, 3))
        operands["src1"].data = _lists(operands["src1"], (length,) * 4 * values["repeatTimes"], is_sorted=is_sorted)
        for at, name in enumerate(_LISTS):
            it = operands[name]
            it.home, it.lead, it.alignment = "src1" * bool(at), at * length * _PAIR_BYTES, BLOCK_BYTES
        return
    draft.set(validBit=choose.pick((15, 7, 3)), ifExhaustedSuspension=choose.one_in(3), repeatTimes=1)
    least = int(values["ifExhaustedSuspension"])
    draft.set(elementLengths=(choose.between(1, 40), *(choose.between(least, 24) for _ in _LISTS[1:])))
    if values["ifExhaustedSuspension"]:  # with room to spare, so that the data never decides whether dst is too short
        operands["dst"].least = _PAIR_BYTES * sum(values["elementLengths"]) + 2 * BLOCK_BYTES
    for name, length in zip(_LISTS, values["elementLengths"], strict=True):
        operands[name].least = _PAIR_BYTES
        operands[name].data = _lists(operands[name], [length], is_sorted=is_sorted)


def _pairs_taken(case: CaseBuilder, aims: Aims) -> None:
    api, merge = case.variant.api, case.choose.pick(variants("MrgSort", case.target.name))
    case.write(case.draft(merge, aims.plus(ifExhaustedSuspension=True)))
    case.deliver()
    names = [f"taken.{it}" for it in api.results("plain")]
    keep_answers(case, get_dtype("uint16_t"), [call(api.name, result="taken")], names)


def _elements_of_pairs(case: CaseBuilder, aims: Aims) -> None:
    api, names = case.variant.api, [f"answer{at}" for at in range(4)]
    calls = [call(api.name, pairs=case.choose.below(1 << 13), T=case.variant.slot().name, result=it) for it in names]
    keep_answers(case, get_dtype(api.returns), calls, names)


def _top_k(draft: Draft) -> None:
    choose, api, values, operands = draft.choose, draft.api, draft.values, draft.operands
    draft.recipes = _RECIPES
    draft.set(topkMode=choose.pick(("TOPK_NORMAL", "TOPK_NORMAL", "TOPK_NSMALL")), isReuseSrc=False)
    is_normal = values["topkMode"] == "TOPK_NORMAL"
    draft.set(inner=32 * choose.pick((1, 2, 3, 5, 6)) if is_normal else 32, outter=choose.between(1, 3))
    draft.set(n=values["inner"] - choose.below(32), isHasfinish=is_normal and choose.one_in(2))
    draft.set(k=choose.between(1, values["n"]), isLargest=choose.one_in(2), isInitIndex=choose.one_in(2))

    def retile() -> None:
        sizes = {name: it for name, it in values.items() if name not in api.structs["TopkTiling"]}
        host = HostNames(api, {**sizes, "T": draft.variant.slot()})
        values.update({it: int(host[it]) for it in api.structs["TopkTiling"]})
        for name, pitch in (("dst", "value_pitch"), ("dstIndex", "index_pitch")):
            operands[name].least = round_up(operands[name].dtype.size_of(values["outter"] * host[pitch]), BLOCK_BYTES)

    retile()
    draft.ties.append(retile)
    operands["srcIndex"].least = operands["finish"].least = BLOCK_BYTES
    operands["finish"].data = lambda recipe, seed, size: (random_words(seed, size, 1) & 1).astype(np.uint8).tobytes()


SCENES = {
    "Concat": _concat,
    "GetMrgSortResult": _pairs_taken,
    **dict.fromkeys(("GetSortLen", "GetSortOffset"), _elements_of_pairs),
}
SKETCHES = {
    **dict.fromkeys(("Sort32", "Sort"), _sort),
    **dict.fromkeys(("MrgSort", "MrgSortCounted"), _merge),
    "Extract": _extract,
    "TopK": _top_k,
}
