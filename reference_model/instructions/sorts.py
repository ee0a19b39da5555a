"""Sorts and merges of pairs of a score and an index, and TopK."""

import numpy as np

from reference_model.arithmetic.sorts import descending, ranks, sort_rows
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values, joined
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import Footprint, fixed_place, grid, lent_space, register, span, table
from reference_model.execution.plan import Instruction, Plan, Steered, Work
from reference_model.execution.works import require_inside_memory
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from specs import get_dtype

_PAIR_BYTES, _PAIRS_PER_REPEAT = 8, 32
_INDEX, _COUNT = get_dtype("uint32_t"), get_dtype("uint16_t")
_LISTS = ("src1", "src2", "src3", "src4")


def _parts(place: Place, count: int, *outer: tuple[int, int]) -> list[Footprint]:
    """The scores of some pairs, and their indices."""
    axes = (*outer, (count, _PAIR_BYTES))
    return [grid(place, place.dtype.size_of(1), *axes), grid(place, 4, *axes, start=4).read_as(_INDEX)]


def _write_pairs(plan: Plan, dst: Place, count: int, work: Work) -> None:
    """Adds a work that writes pairs. No page says what a device leaves between a half score and its index."""
    plan.add(work)
    if dst.dtype.bits == 16:
        gaps = grid(dst, 2, (count, _PAIR_BYTES), start=2)
        plan.add(Work(lambda unit: constant(0, dst.dtype), [], [gaps], bases=("not-described",)))


def _sort(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "repeatTime"):
        return
    dst, count = call.places["dst"], _PAIRS_PER_REPEAT * call.number("repeatTime")
    width = count if call["isFullSort"] else _PAIRS_PER_REPEAT

    def meaning(unit: Unit, scores: Values, indices: Values) -> list[Values]:
        return [it.reshape(-1) for it in sort_rows(unit, scores.reshape(-1, width), indices.reshape(-1, width))]

    sources = [span(it, it.dtype.size_of(count)) for it in (call.places["src0"], call.places["src1"])]
    _write_pairs(plan, dst, count, Work(meaning, sources, _parts(dst, count)))
    if call["isFullSort"]:  # the merges go to and fro between these two, when the sources are done with
        pairs = span(dst, count * _PAIR_BYTES)
        plan.add(Work(None, [pairs], [pairs], [span(call.places["sharedTmpBuffer"], pairs.size)]))
        plan.sets["merge_stopped"] = None


def _require_sorted(name: str, rows: Array) -> None:
    if (rising := np.argwhere(rows[:, :-1] < rows[:, 1:])).size:
        repeat, at = rising[0]
        where = f" of repeat {repeat}" * (len(rows) > 1)
        detail = f"pair {at} of {name}{where} has the score {rows[repeat, at]:g}, and the next {rows[repeat, at + 1]:g}"
        raise BrokenRule("merge-sorted", detail)


def _merging(call: BoundCall, lists: list[Footprint], scores: Array, plan: Plan, *, is_apart: bool) -> None:
    """`scores` has a row for each repeat, in which the lists follow each other."""
    dst, dtype, lengths, stops = call.places["dst"], call.dtype(), call["lengths"], call["ifExhaustedSuspension"]
    (repeats, total), ends = scores.shape, np.cumsum(lengths)
    in_doubt = np.zeros((repeats, 1), np.bool_)  # a NaN or a zero lies where a sort would not have put it
    for name, rows in zip(_LISTS, np.split(scores, ends[:-1], axis=1), strict=False):
        if is_apart:  # or else the overlap is the fault
            _require_sorted(name, formats.widen(rows, dtype))
        in_doubt |= (np.diff(ranks(rows, dtype)) > 0).any(axis=1, keepdims=True)
    order = descending(scores, dtype)[0]
    taken = int(np.isin(order, ends - 1).argmax()) + 1 if stops else total
    counts = np.bincount(np.searchsorted(ends, order[:taken], side="right"), minlength=len(_LISTS))

    def meaning(unit: Unit, *parts: Values) -> list[Values]:
        keys, indices = (joined(np.hstack, [it.reshape(repeats, -1) for it in parts[at::2]]) for at in (0, 1))
        keys = unit.noted(keys, "not-described", np.broadcast_to(in_doubt, scores.shape))
        made = [it[:, :taken].reshape(-1) for it in sort_rows(unit, keys, indices)]
        if not stops:
            return made
        # Where it stops is as well known as which pair comes last.
        last = sort_rows(unit, keys, constant(np.zeros(scores.shape), _INDEX)).indices[0, taken - 1 : taken]
        return [unit.following(it, last) for it in (*made, unit.noted(constant(counts, _COUNT), "merge-stops-at-once"))]

    rest = span(dst, max(min(total * _PAIR_BYTES, dst.size) - taken * _PAIR_BYTES, 0), taken * _PAIR_BYTES)
    writes = _parts(dst, repeats * taken) + [register("merged", _COUNT)] * stops
    _write_pairs(plan, dst, repeats * taken, Work(meaning, lists, writes, unclaimed=[rest]))


def _merge(call: BoundCall, plan: Plan) -> None:
    lengths, repeats, stops, dst = call["lengths"], call["repeatTimes"], call["ifExhaustedSuspension"], call["dst"]
    if plan.is_empty(call, "repeatTimes") or not (total := sum(lengths)):
        return
    places = [(call.places[name], length) for name, length in zip(_LISTS, lengths, strict=False) if length]
    if repeats > 1 and (steps := {*np.diff([it.address for it, _ in places]).tolist()}) != {lengths[0] * _PAIR_BYTES}:
        plan.report("merge-repeats", f"lists of {lengths[0] * _PAIR_BYTES} bytes start {sorted(steps)} bytes apart")
    lists = [it for place, length in places for it in _parts(place, length, (repeats, total * _PAIR_BYTES))]
    firsts = np.hstack([it.address + _PAIR_BYTES * np.arange(length) for it, length in places])
    starts = firsts + total * _PAIR_BYTES * np.arange(repeats)[:, None]
    scores = table(fixed_place(call, "the lists", "UB", 0, call.dtype()), starts, call["typeSize"])
    # A merge that stops early needs room only for what it takes.
    whole = span(dst, min(total * _PAIR_BYTES, dst.size) if stops else repeats * total * _PAIR_BYTES)
    if under_dst := int(np.count_nonzero((starts >= dst.address) & (starts < dst.address + whole.size))):
        plan.report("disjoint-operands", f"{under_dst} pairs of the lists lie in the {whole.size} bytes of dst")

    def decide(held: Array, steered: Plan) -> None:
        _merging(call, lists, held.reshape(repeats, total), steered, is_apart=not under_dst)

    plan.add(Steered(scores, decide, Work(None, [require_inside_memory(it) for it in lists], [whole])))
    plan.sets["merge_stopped"] = True if stops else None
    if stops and "sortedNum" in call.args:
        _pairs_taken(call, plan)


def _pairs_taken(call: BoundCall, plan: Plan) -> None:
    plan.order("V", "S")  # scalar code reads the counts
    plan.answer = register("merged", _COUNT)


def _extract(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "repeatTime"):
        return
    src, dst, dst_index = (call.places[it] for it in ("src", "dst", "dstIndex"))
    scores, indices = _parts(src, _PAIRS_PER_REPEAT * call.number("repeatTime"))
    values, to = span(dst, scores.size), span(dst_index, indices.size)
    overrun = min(to.size, dst_index.capacity - dst_index.address - to.size) if dst.dtype.bits == 16 else 0
    plan.move(values, scores)
    in_place = ("src",) if dst_index.address == src.address else ()
    plan.move(to, indices, may_share=in_place, unclaimed=[span(dst_index, max(overrun, 0), to.size)])


def _rows_of_k(call: BoundCall, name: str, pitch: int) -> tuple[Footprint, Footprint]:
    """The results in one of TopK's outputs, and the padding that a device may write."""
    place, rows = call.places[name], call.number("outter")
    size, step = place.dtype.size_of(call.number("k")), place.dtype.size_of(pitch)
    if call["small"]:
        return span(place, rows * size), span(place, -rows * size % BLOCK_BYTES, rows * size)
    return grid(place, size, (rows, step)), grid(place, step - size, (rows, step), start=size)


def _top_k(call: BoundCall, plan: Plan) -> None:
    rows, inner, k, is_largest, n = (call[it] for it in ("outter", "inner", "k", "isLargest", "n"))
    values, after_values = _rows_of_k(call, "dst", call["value_pitch"])
    indices, after_indices = _rows_of_k(call, "dstIndex", call["index_pitch"])

    def meaning(unit: Unit, scores: Values, *given: Values) -> list[Values]:
        numbers = (given[0] if given else constant(np.arange(inner), indices.dtype)).reshape(-1, inner)
        scores = scores if is_largest else unit.Muls(scores, -1)
        made = sort_rows(unit, scores.reshape(rows, inner), numbers.spread((rows, inner)))
        best, places = (it[:, :k].reshape(-1) for it in made)
        return [best if is_largest else unit.Muls(best, -1), places]

    def finished(unit: Unit, found: Values, flags: Values) -> Values:
        flags = unit.exactly(flags).arranged(lambda it: it.repeat(k))
        return unit.select(flags, constant(n, found.dtype), found)

    reads = [span(call.places["src"], call.dtype().size_of(rows * inner))]
    if call["isInitIndex"]:
        reads.append(span(call.places["srcIndex"], 4 * inner * (rows if call["small"] else 1)))
    space = span(call.places.get("sharedTmpBuffer") or lent_space(call), max(call["tiled_space"], call["least_space"]))
    plan.add(Work(meaning, reads, [values, indices], [space], unclaimed=[after_values, after_indices]))
    if call["isHasfinish"]:  # scalar code reads the flags, between two steps of the vector unit
        plan.order("V", "S")
        plan.order("S", "V")
        plan.add(Work(finished, [indices, span(call.places["finish"], rows)], [indices]))
    plan.sets["merge_stopped"] = None


def _elements_of_pairs(call: BoundCall, plan: Plan) -> None:
    plan.answer = call.number("pairs") * call.dtype().elements_in(_PAIR_BYTES) % (1 << 32)


INSTRUCTIONS: dict[str, Instruction] = {
    **dict.fromkeys(("Sort32", "Sort"), _sort),
    **dict.fromkeys(("MrgSort", "MrgSortCounted"), _merge),
    **dict.fromkeys(("GetSortLen", "GetSortOffset"), _elements_of_pairs),
    "GetMrgSortResult": _pairs_taken,
    "Concat": lambda call, plan: None,  # the front ends give the tensor its new name
    "Extract": _extract,
    "TopK": _top_k,
}
