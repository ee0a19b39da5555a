"""Sorts, merges of lists that are already sorted, and TopK with its tiling."""

from collections.abc import Sequence

import numpy as np

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft, Operand
from conformance.strategies.families.scalars import keep_answers
from conformance.strategies.kernel import call
from conformance.strategies.recipes import Operands, draw_bits, random_words
from conformance.strategies.rows import along, periodic_words
from conformance.strategies.template import Source
from conformance.strategies.variants import variants
from reference_model.arithmetic.sorts import descending
from reference_model.cube.layouts import round_up
from reference_model.execution.allowed import Allowed
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics import formats
from specs import get_dtype
from specs.host import HostNames

_RECIPES = ("everyday", "whole", "boundary", "whole")  # small whole numbers give many ties
_LISTS = ("src1", "src2", "src3", "src4")
_LENGTHS = ("length1", "length2", "length3", "length4")
_EDGES = Allowed(0, (1 << 32) - 1).edges()
_PAIR_BYTES = 8


def _sort(draft: Draft) -> None:
    """A full sort of 5 repeats has a list left over in its first round of merges, and one of 17 has three rounds."""
    draft.recipes = _RECIPES
    draft.draw("repeatTime", {(1, 3): 4, (4, 7): 3, (17, 18): 1} if "isFullSort" in draft.names else {(1, 4): 1})
    draft.set(isFullSort=not draft.choose.one_in(4))


def _concat(case: CaseBuilder, aims: Aims) -> None:
    """Shown through a Sort of the tensor that it renames, which until then lies elsewhere."""
    sort = next(it for it in variants("Sort", case.target.name) if it.slot() == case.variant.slot())
    repeats = aims.values.get("repeatTime", case.choose.between(1, 4))
    shown = Aims({"repeatTime": max(-(-repeats // 2), 1)}, first=aims.first and "src0", last=aims.last and "src0")
    tensors = case.write(case.draft(sort, shown))
    given = {"concat": tensors["dst"], "src": tensors["src0"], "tmp": tensors["dst"]}
    case.calls.insert(-1, call(case.variant.api.name, **given, repeatTime=repeats))


def _extract(draft: Draft) -> None:
    draft.draw("repeatTime", {(1, 3): 1})


def _lists(operand: Operand, lengths: Sequence[int], *, is_sorted: bool) -> Source:
    """Lists that follow each other from the start of an operand. Their indices are random."""
    dtype = operand.dtype

    def source(recipe: str, seed: int, size: int) -> bytes:
        words = np.column_stack([periodic_words(seed + (it << 64), sum(lengths)) for it in (0, 1)])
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
    is_free = not (draft.aims.values or draft.aims.first or draft.aims.last)
    if values.get("repeatTimes", 1) > 1 or (is_free and choose.one_in(4)):
        length = choose.between(1, 9 if values.get("repeatTimes", 1) < 32 else 2)
        draft.set(elementLengths=(length,) * 4, validBit=15, ifExhaustedSuspension=False)
        draft.set(repeatTimes=choose.between(2, 3))
        operands["src1"].data = _lists(operands["src1"], (length,) * 4 * values["repeatTimes"], is_sorted=is_sorted)
        for at, name in enumerate(_LISTS):
            it = operands[name]
            it.home, it.lead, it.alignment = "src1" * bool(at), at * length * _PAIR_BYTES, BLOCK_BYTES
        return
    aimed = [values.get(it) for it in _LENGTHS]
    fewest = max([2, *(at + 1 for at, it in enumerate(_LISTS) if it in (draft.aims.first, draft.aims.last))])
    fewest = max([fewest, *(at + 1 for at, it in enumerate(aimed) if it is not None)])
    draft.set(validBit=(16 >> choose.below(5 - fewest)) - 1, repeatTimes=1)
    draft.set(ifExhaustedSuspension=choose.one_in(3) and 0 not in aimed)
    # Each length is drawn alone, but from so few that any two are often equal.
    few = [choose.between(1, 40), choose.between(1, 24), choose.between(int(values["ifExhaustedSuspension"]), 2)]
    draft.set(elementLengths=tuple(choose.pick(few) if it is None else it for it in aimed))
    if not any(values["elementLengths"][: values["validBit"].bit_count()]):
        draft.set(elementLengths=tuple(1 if it is None else it for it in aimed))
    if values["ifExhaustedSuspension"]:  # with room to spare, so that the data never decides whether dst is too short
        operands["dst"].least = _PAIR_BYTES * sum(values["elementLengths"]) + 2 * BLOCK_BYTES
    for name, length in zip(_LISTS, values["elementLengths"], strict=True):
        operands[name].least = _PAIR_BYTES
        operands[name].data = _lists(operands[name], [length], is_sorted=is_sorted)


def _pairs_taken(case: CaseBuilder, aims: Aims) -> None:
    api, merge = case.variant.api, case.choose.pick(variants("MrgSort", case.target.name))
    for _ in range(case.choose.between(1, 2)):  # the last must replace the counts of the one before
        case.write(case.draft(merge, aims.plus(ifExhaustedSuspension=True)))
        case.deliver()
    names = [f"taken.{it}" for it in api.results("plain")]
    keep_answers(case, get_dtype("uint16_t"), [call(api.name, result="taken")], names)


def _elements_of_pairs(case: CaseBuilder, aims: Aims) -> None:
    api, names = case.variant.api, [f"answer{at}" for at in range(4)]
    pairs = [aims.values.get("pairs", case.choose.below(1 << 13)), *(case.choose.pick(_EDGES) for _ in names[1:])]
    calls = [call(api.name, pairs=n, T=case.variant.slot().name, result=it) for n, it in zip(pairs, names, strict=True)]
    keep_answers(case, get_dtype(api.returns), calls, names)


def _top_k(draft: Draft) -> None:
    choose, api, values, operands = draft.choose, draft.api, draft.values, draft.operands
    draft.recipes = _RECIPES
    rows, length, ends = along(draft, "rows"), along(draft, "columns"), (draft.aims.first, draft.aims.last)
    draft.set(**{flag: True for name, flag in (("finish", "isHasfinish"), ("srcIndex", "isInitIndex")) if name in ends})
    is_small = choose.one_in(3) and not (rows > 255 or length > 32 or values.get("isHasfinish"))
    is_normal = draft.pick("topkMode", "TOPK_NSMALL" if is_small else "TOPK_NORMAL") == "TOPK_NORMAL"
    inner = round_up(length, 32) or 32 * choose.pick((1, 2, 3, 5, 6) if is_normal and not rows else (1,))
    draft.set(inner=inner, outter=choose.between(1, 3 if inner < 256 else 2), n=length or inner - choose.below(32))
    draft.set(k=length or choose.between(1, values["n"]), isLargest=choose.one_in(2), isReuseSrc=False)
    draft.set(**{it: values.get(it, choose.one_in(2)) for it in ("isInitIndex", *["isHasfinish"] * is_normal)})
    draft.keeps_defaults = True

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
