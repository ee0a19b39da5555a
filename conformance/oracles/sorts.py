"""Sorts by Python's stable sort of numbers, and merges by taking the best head of the lists, one pair at a time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from conformance.oracles.core import Core, Step, Steps, Typed, nothing
from conformance.oracles.elements import UNDEFINED, Element, lifted, number
from conformance.oracles.elementwise import FUNCTIONS
from conformance.oracles.memory import View, up
from specs import get_dtype
from specs.schema import DType

Pair = tuple[Element, Element]  # a score and its index
_WORD = get_dtype("uint32_t")


def _place(dtype: DType, pair: Pair) -> tuple[bool, float]:
    """The lower it is, the earlier the pair comes."""
    score = float(number(pair[0], dtype))
    return (True, -score) if score == score else (False, 0)


def _sorted(dtype: DType, scores: Sequence[Element], indices: Sequence[Element]) -> list[Pair]:
    return sorted(zip(scores, indices, strict=True), key=partial(_place, dtype))


def _get(view: View, first: int, count: int) -> list[Pair]:
    at = np.arange(first, first + count)
    return list(zip(view.get(at * (view.c0 // 4)), replace(view, dtype=_WORD).get(2 * at + 1), strict=True))


def _put(view: View, first: int, pairs: Sequence[Pair]) -> None:
    at, width = np.arange(first, first + len(pairs)), view.c0 // 4
    view.put(at * width + 1, UNDEFINED)
    view.put(at * width, [score for score, _ in pairs])
    replace(view, dtype=_WORD).put(2 * at + 1, [index for _, index in pairs])


def _sort(core: Core, call: Step) -> None:
    total = 32 * call.repeatTime
    length = total if call.get("isFullSort") else 32
    for first in range(0, total, length or 1):
        at = np.arange(first, first + length)
        _put(call.dst, first, _sorted(call.dst.dtype, list(call.src0.get(at)), list(call.src1.get(at))))


def _merge(core: Core, call: Step) -> None:
    lengths = [it for at, it in enumerate(call.elementLengths) if call.validBit >> at & 1]
    total = sum(lengths)
    for first in (total * repeat for repeat in range(call.repeatTimes)):
        lists = [_get(call[f"src{at + 1}"], first, it) for at, it in enumerate(lengths)]
        merged: list[Pair] = []
        while all(lists) if call.ifExhaustedSuspension else any(lists):
            best = min(filter(None, lists), key=lambda it: _place(call.dst.dtype, it[0]))
            merged.append(best.pop(0))
        _put(call.dst, first, merged + [(UNDEFINED, UNDEFINED)] * (total - len(merged)))
        core.settings["merged"] = [whole - len(left) for whole, left in zip(lengths, lists, strict=True)]


def _pairs_taken(core: Core, call: Step) -> None:
    for at, count in enumerate([*core.settings["merged"], 0, 0][:4]):
        core.names[f"{call.result}.mrgSortList{at + 1}"] = Typed(count, get_dtype("uint16_t"))


def _extract(core: Core, call: Step) -> None:
    pairs = _get(call.src, 0, 32 * call.repeatTime)
    at = np.arange(len(pairs))
    call.dst.put(at, [score for score, _ in pairs])
    call.dstIndex.put(at, [index for _, index in pairs])
    if call.dst.dtype.name == "half":
        call.dstIndex.put(at + len(pairs), UNDEFINED)


def _top_k(core: Core, call: Step) -> None:
    dtype, k, at, is_small = call.dst.dtype, call.k, np.arange(call.inner), call.topkMode == "TOPK_NSMALL"
    negated = lifted(partial(lambda s, x: FUNCTIONS["Mul"](s, x, -1), core.setting(dtype, dtype)), dtype, dtype)
    turned = (lambda it: it) if call.isLargest else negated
    for view in (call.dst, call.dstIndex):
        blocks = up(call.outter * k, view.c0) if is_small else call.outter * up(k, view.c0)
        view.put(np.arange(blocks * view.c0), UNDEFINED)
    for row in range(call.outter):
        given = call.srcIndex.get(at + is_small * row * call.inner) if call.isInitIndex else at.tolist()
        best = _sorted(dtype, list(turned(call.src.get(row * call.inner + at))), list(given))[:k]
        is_finished = call.isHasfinish and call.finish.get(row) != 0
        values, indices = turned(np.array([it for it, _ in best], object)), [it for _, it in best]
        for view, elements in ((call.dst, values), (call.dstIndex, call.n if is_finished else indices)):
            view.put(row * (k if is_small else up(k, view.c0) * view.c0) + np.arange(k), elements)


def _elements_of_pairs(core: Core, call: Step) -> None:
    core.names[call.result] = Typed(call.pairs * {"half": 4, "float": 2}[call.T] & 0xFFFFFFFF, _WORD)


STEPS: Steps = {
    **dict.fromkeys(("Sort32", "Sort"), _sort),
    **dict.fromkeys(("MrgSort", "MrgSortCounted"), _merge),
    **dict.fromkeys(("GetSortLen", "GetSortOffset"), _elements_of_pairs),
    "GetMrgSortResult": _pairs_taken,
    "Concat": nothing,
    "Extract": _extract,
    "TopK": _top_k,
}
