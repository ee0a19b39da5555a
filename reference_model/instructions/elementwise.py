"""The APIs that work lane by lane. Their footprints follow from their specs, and their meanings go by their names."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, Footprint, Lanes, packed_strides, scratch
from reference_model.execution.plan import Instruction, Meaning, Plan, Work
from reference_model.instructions.lanes import decode_lanes, lanes_of, strides_of
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.runs import Addresses
from reference_model.numerics import elementwise
from reference_model.record import Scalar
from specs import get_dtype
from specs.schema import DType

_SCRATCH_REPEATS = 32  # AddDeqRelu works on as many repeats at a time as fit its 8 KiB of scratch


def meaning_of(call: BoundCall, dst: DType) -> Meaning | None:
    if call.api.accuracy == "bit-copy":
        return None
    mode = "roundEn" if call.args.get("roundEn") else str(call.args.get("roundMode", "CAST_RINT"))
    api = call.api.name
    return lambda unit, *operands: unit.call(api, *operands, dst=dst, mode=mode)


def _scalars(call: BoundCall) -> list[Scalar]:
    if call.signature and call.signature.deq_scale:
        return [it for it in [call.registers.deq_scale if call.dtype().is_float else call.registers.deq_word] if it]
    return [call.scalar("scalarValue")] if "scalarValue" in call.args else []


def _by_lane(call: BoundCall, plan: Plan) -> Lanes:
    runs_as = call.signature.runs_as if call.signature else ""
    dtypes = {name: get_dtype(runs_as) if runs_as else place.dtype for name, place in call.places.items()}
    widest = max(dtypes.values(), key=lambda dtype: dtype.bits)
    lanes = decode_lanes(call, plan, widest)
    splits_bytes = call.rule("int4-pairs") and (lanes.total % 2 or lanes.enabled.size % 2)  # a survey goes on past that
    if lanes.total and not splits_bytes:
        operands = {name: lanes_of(call, name, lanes, widest, dtype) for name, dtype in dtypes.items()}
        dst = operands.pop("dst")
        updated = [dst] * (call.api.operands["dst"].access == "update")
        reads: list[Footprint | Scalar] = [*operands.values(), *updated, *_scalars(call)]
        meaning = meaning_of(call, dst.dtype)
        plan.add(Work(meaning, reads, [dst], bases=() if meaning else ("bit-copy",), by_lane=True))
    return lanes


def _elementwise(call: BoundCall, plan: Plan) -> None:
    _by_lane(call, plan)


def _add_deq_relu(call: BoundCall, plan: Plan) -> None:
    """On a2 it is a software sequence that keeps its intermediate values in its sources."""
    lanes = _by_lane(call, plan)
    if not lanes.total or not call.rule("deq-relu-mask"):
        return
    whole = plan.steps.pop()
    assert isinstance(whole, Work)
    used = scratch(call, min(lanes.repeats, _SCRATCH_REPEATS) * REPEAT_BYTES)
    parts = [Work(None, [], [], [used])]
    single, half, width = get_dtype("float"), get_dtype("half"), lanes.enabled.size
    for first in range(0, lanes.repeats, _SCRATCH_REPEATS):
        part = replace(lanes, total=min(lanes.total - first * width, _SCRATCH_REPEATS * width))
        lanes_in = partial(_later_lanes, call, part, first)
        floats, halves = lanes_in("src0", single), lanes_in("src1", half)
        sources: list[Footprint | Scalar] = [lanes_in("src0"), lanes_in("src1"), *_scalars(call)]
        for step, reads, to in (
            (elementwise.scaled_sum, sources, floats),
            (elementwise.float_to_half, [floats], halves),
            (elementwise.rectify, [halves], lanes_in("dst")),
        ):
            parts.append(Work(partial(_step, step, to.dtype), reads, [to]))
    plan.add(replace(whole, spoils=[used], bases=("deq-relu-sequence",), parts=parts))


def _step(step: elementwise.Meaning, dst: DType, unit: Unit, *operands: Values) -> Values:
    return unit.apply(elementwise.on_operands(step, [it.dtype for it in operands]), dst, *operands)


def _later_lanes(call: BoundCall, lanes: Lanes, first: int, name: str, packed_as: DType | None = None) -> Footprint:
    """An operand from one of its repeats on, or else other values that lie packed from there."""
    place, widest = call.places[name], call.dtype("U")
    strides = strides_of(call, name, place.dtype, widest)
    skipped = first * strides.repeat * BLOCK_BYTES
    place = replace(place, address=place.address + skipped, size=place.size - skipped)
    return lanes.of(place, packed_strides(packed_as, widest) if packed_as else strides, packed_as)


def _cast_dequant(call: BoundCall, plan: Plan) -> None:
    """From int32_t it is a Cast. From int16_t a block gives half a block of bytes."""
    src, dst = call.dtype("U"), call.dtype()
    if dst.is_float:
        return _elementwise(call, plan)
    half = BLOCK_BYTES // 2
    start = half * call.number("halfBlock")

    def narrowed(wide: Addresses) -> Addresses:
        return np.asarray(wide - wide % BLOCK_BYTES + wide % BLOCK_BYTES // 2 + start)

    if (lanes := decode_lanes(call, plan, src)).total:
        as_wide = lanes_of(call, "dst", lanes, dtype=src)
        to = as_wide.picked(lambda it: narrowed(it[:, 0]), lanes.total)
        reach = int(narrowed(np.array(as_wide.reach - src.size_of(1)))) + 1
        to = replace(to, dtype=dst, reach=reach, repeat_size=lanes.enabled.size)
        plan.add(Work(meaning_of(call, dst), [lanes_of(call, "src", lanes), *_scalars(call)], [to]))
    return None


INSTRUCTIONS: dict[str, Instruction] = {
    "vector": _elementwise,
    "AddDeqRelu": _add_deq_relu,
    "CastDequant": _cast_dequant,
}
