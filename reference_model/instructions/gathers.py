"""Moves within UB whose addresses come from data."""

from functools import reduce

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic import bits
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import (
    BLOCKS_PER_REPEAT,
    REPEAT_BYTES,
    Footprint,
    Lanes,
    Strides,
    grid,
    register,
    span,
    table,
)
from reference_model.execution.plan import Instruction, Plan, Steered, Work
from reference_model.execution.works import require_inside_memory
from reference_model.instructions.lanes import MAX_LANES, decode_lanes, lanes_of
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.formats import Array, Mask
from specs import UsageError, get_dtype

_KEPT_LANES = {1: (2, 0), 2: (2, 1), 3: (4, 0), 4: (4, 1), 5: (4, 2), 6: (4, 3), 7: (1, 0)}  # one in n, and which


def _by_offsets(call: BoundCall, to: Footprint, offsets: Footprint, base: int, size: int) -> Steered:
    """Each offset brings `size` bytes, which are no better known than it is."""
    src = call.places["src"]
    onwards = replace(src, size=src.capacity - src.address, dtype=get_dtype("uint8_t"))

    def meaning(unit: Unit, found: Values, entries: Values) -> Values:
        return unit.following(found.reshape(-1, size), unit.exactly(entries).reshape(-1, 1)).reshape(-1)

    def decide(entries: Array, plan: Plan) -> None:
        starts = entries.astype(np.intp) + base
        if (wrong := np.flatnonzero((starts % size != 0) | (starts + size > onwards.size))).size:
            detail = f"entry {wrong[0]} leads to byte {starts[wrong[0]]} of src, which starts at UB[{src.address}]"
            raise BrokenRule("gather-offset", f"{detail}; allowed: multiples of {size}, inside UB")
        origin = table(onwards, starts, size)
        if origin.reach > src.size:
            detail = f"the offsets, from a base of {base}, reach {origin.reach} bytes into src, of {src.size}"
            plan.report("gather-outside", detail)
        plan.add(Work(meaning, [origin, offsets], [to], bases=("bit-copy",), may_share=(offsets.place.name,)))

    return Steered(offsets, decide, Work(None, [span(src), offsets], [to]))


def _gather(call: BoundCall, plan: Plan) -> None:
    dtype, entries = call.dtype(), call.places["srcOffset"]
    if not (lanes := decode_lanes(call, plan, dtype)).total:
        return
    width, pitch = dtype.elements_in(REPEAT_BYTES), BLOCKS_PER_REPEAT
    if "dstRepStride" in call.args:
        kept_bits = call.api.parameters["dstRepStride"].kept_bits.get(call.target.name, 16)
        pitch = call.number("dstRepStride") % (1 << kept_bits)
    to = lanes.of(call.places["dst"], Strides(1, pitch))
    offsets = lanes.of(entries, Strides(1, entries.dtype.size_of(width) // BLOCK_BYTES))
    whole, tail = divmod(lanes.total, width)
    if "count" in call.args and whole > 255:  # the whole repeats are one call, whose repeatTime is a byte
        require_inside_memory(to)
        if not (done := np.r_[: whole % 256 * width, whole * width : whole * width + tail]).size:
            plan.add(Work(None, [], [], [replace(span(to.place, 0), reach=to.reach)]))
            plan.forgets.append("mask")
            return
        to = replace(table(to.place, done * dtype.size_of(1), dtype.size_of(1)), reach=to.reach)
        offsets = table(entries, done * entries.dtype.size_of(1), entries.dtype.size_of(1))
    plan.add(_by_offsets(call, to, offsets, call.number("srcBaseAddr"), dtype.size_of(1)))


def whole_blocks_of_dst(call: BoundCall) -> Footprint:
    """For the calls that write eight whole blocks in each repeat."""
    repeats = call.number("repeatTime"), call.number("dstRepStride") * BLOCK_BYTES
    blocks = BLOCKS_PER_REPEAT, (call.number("dstBlkStride") or 1) * BLOCK_BYTES
    return grid(call.places["dst"], BLOCK_BYTES, repeats, blocks)


def _gather_blocks(call: BoundCall, plan: Plan) -> None:
    if not plan.is_empty(call, "repeatTime"):
        to, entries = whole_blocks_of_dst(call), call.places["srcOffset"]
        plan.add(_by_offsets(call, to, span(entries, entries.dtype.size_of(to.size // BLOCK_BYTES)), 0, BLOCK_BYTES))


def _candidates(call: BoundCall) -> Lanes:
    width, total = call["repeat_lanes"], call["candidates"]
    lanes = Lanes(np.arange(min(width, MAX_LANES)), total)
    if total > MAX_LANES:
        require_inside_memory(lanes_of(call, "src0", lanes))
        raise UsageError(f"{call.origin}: the model's limit is {MAX_LANES} lanes in one call")
    return lanes


def _packing(call: BoundCall, kept: Mask, numbers: Array, src: Footprint, *pattern: Footprint) -> Work:
    """`numbers` has the bit of the pattern that decides each lane."""
    size, count, counter = call.dtype().size_of(1), int(kept.sum()), register("count", get_dtype("uint64_t"))
    to = span(call.places["dst"], count * size)

    def meaning(unit: Unit, candidates: Values, *held: Values) -> list[Values]:
        made = [candidates.reshape(-1, size)[kept].reshape(-1), constant(count, counter.dtype)]
        # One doubtful bit moves every later element.
        doubts = [unit.along_rows(unit.exactly(bits.unpacked(unit, it, numbers)).reshape(1, -1)) for it in held]
        return [unit.following(it, *doubts) for it in made]

    rest = span(to.place, -to.size % BLOCK_BYTES, to.size)
    return Work(meaning, [src, *pattern], [to, counter], unclaimed=[rest], bases=("bit-copy",))


def _gather_by_mask(call: BoundCall, plan: Plan) -> None:
    plan.answer, dst, byte = 0, call.places["dst"], get_dtype("uint8_t")
    if not (lanes := _candidates(call)).total:
        plan.report("empty-call", "no lane is enabled")
        return
    src = lanes_of(call, "src0", lanes).read_as(byte)
    if "src1Pattern" in call.places:
        numbers = lanes.numbers(call.number("src1RepeatStride") * BLOCK_BYTES * 8)
        pattern = span(call.places["src1Pattern"], int(numbers.max()) // 8 + 1).read_as(byte)

        def decide(held: Array, steered: Plan) -> None:
            steered.add(_packing(call, held[numbers // 8] >> numbers % 8 & 1 == 1, numbers, src, pattern))

        plan.add(Steered(pattern, decide, Work(None, [src, pattern], [span(dst, min(src.size, dst.size))])))
    else:
        numbers, (period, which) = lanes.numbers(0), _KEPT_LANES[call.number("src1Pattern")]
        plan.add(_packing(call, numbers % period == which, numbers, src))
    plan.order("V", "S")  # scalar code reads the count
    plan.answer = register("count", get_dtype("uint64_t"))


def _interpolate(call: BoundCall, plan: Plan) -> None:
    """The rows are gathered into the work space, as the vendor's are."""
    dtype, space, rows, terms = call.dtype(), call.places["sharedTmpBuffer"], call["vRepeat"], call["hRepeat"]
    if not (enabled := decode_lanes(call, plan, dtype).enabled).size:
        return
    gathered = span(space, rows * terms * REPEAT_BYTES)
    offsets = span(call.places["srcOffset"], 4 * rows * terms * BLOCKS_PER_REPEAT)
    weight_of_lane = enabled // dtype.elements_in(BLOCK_BYTES) * call["repeatMode"]

    def meaning(unit: Unit, found: Values, weights: Values) -> Values:
        weights = weights.reshape(rows, terms, -1)[:, :, weight_of_lane]
        products = unit.Mul(weights, found.reshape(rows, terms, -1)[:, :, enabled])
        return unit.Adds(reduce(unit.Add, (products[:, at] for at in range(terms))), 0).reshape(-1)

    strides = Strides(call["dstBlkStride"], dtype.size_of(call["vROffset"]) // BLOCK_BYTES)
    dst = Lanes(enabled, enabled.size * rows).of(call.places["dst"], strides)
    weights = span(call.places["weights"], dtype.size_of(call["weight_count"]))
    plan.add(_by_offsets(call, gathered, offsets, 0, BLOCK_BYTES))
    plan.add(Work(meaning, [gathered.read_as(dtype), weights], [dst]))
    plan.spoil(span(space, call["work_space"]))


INSTRUCTIONS: dict[str, Instruction] = {
    "BilinearInterpolation": _interpolate,
    "Gather": _gather,
    "Gatherb": _gather_blocks,
    "GatherMask": _gather_by_mask,
    "GatherMaskByTensor": _gather_by_mask,
}
