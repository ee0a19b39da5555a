"""Comparisons, which make one bit for each lane, and Select, which follows such bits."""

import numpy as np

from reference_model.arithmetic import bits
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values, placed
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, Footprint, Lanes, register, scratch, span
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.instructions.lanes import counted_lanes, decode_lanes, lanes_of
from reference_model.record import Scalar
from specs import get_dtype

_SCRATCH_LANES = 32


def _sources(call: BoundCall, lanes: Lanes) -> list[Footprint | Scalar]:
    tensors = [lanes_of(call, it, lanes) for it in ("src", "src0", "src1") if it in call.places]
    return [*tensors, *([call.scalar("scalarValue")] if "scalarValue" in call.args else [])]


def _compare(call: BoundCall, plan: Plan) -> None:
    dtype, mode, api = call.dtype("U"), call.choice("cmpMode"), call.api.name
    width = dtype.elements_in(REPEAT_BYTES)
    repeats = call.number("count") // width if "count" in call.args else call.number("repeatTime")
    if not (lanes := counted_lanes(repeats * width, dtype)).total:
        plan.report("empty-call", "no lane is compared")
        return
    dst = span(call.places["dst"], lanes.total // 8)
    plan.add(
        Work(lambda unit, a, b: bits.packed(unit, bits.compare(unit, a, b, mode, api)), _sources(call, lanes), [dst])
    )


def _compare_to_register(call: BoundCall, plan: Plan) -> None:
    enabled, mode = decode_lanes(call, plan, call.dtype()).enabled, call.choice("cmpMode")
    dst = register("comparison", get_dtype("uint8_t"))
    lands = np.isin(np.arange(8 * dst.size), enabled)

    def meaning(unit: Unit, a: Values, b: Values) -> Values:
        other = unit.noted(Values(dst.dtype, np.zeros(1, np.uint8)), "not-described")
        return bits.packed(unit, placed(bits.compare(unit, a, b, mode), lands, other))

    plan.sets["comparison"] = True
    if enabled.size:
        plan.add(Work(meaning, _sources(call, Lanes(enabled, enabled.size)), [dst]))
    else:
        plan.spoil(dst)


def _get_register(call: BoundCall, plan: Plan) -> None:
    held, place = register("comparison", get_dtype("uint8_t")), call.places["dst"]
    dst, rest = span(place, held.size), max(min(place.size, call.api.operands["dst"].least_bytes) - held.size, 0)
    if call.registers.comparison:
        plan.move(dst, held)
    else:
        plan.spoil(dst)
    plan.add(Work(None, [], [], unclaimed=[span(place, rest, held.size)]))


def _select(call: BoundCall, plan: Plan) -> None:
    dtype = call.dtype()
    if not (lanes := decode_lanes(call, plan, dtype)).total:
        return
    advances = call.choice("selMode") != "VSEL_CMPMASK_SPR"
    numbers = lanes.numbers(dtype.elements_in(REPEAT_BYTES) * advances)
    chooser = span(call.places["selMask"], int(numbers.max()) // 8 + 1).read_as(get_dtype("uint8_t"))
    spilled = dtype.size_of(1) if "scalarValue" in call.args else 4  # the scalar, or else the address of selMask

    def meaning(unit: Unit, held: Values, first: Values, second: Values) -> Values:
        return unit.select(bits.unpacked(unit, held, numbers), first, second)

    lost = [scratch(call, _SCRATCH_LANES * spilled)] * advances
    plan.add(
        Work(meaning, [chooser, *_sources(call, lanes)], [lanes_of(call, "dst", lanes)], lost, bases=("bit-copy",))
    )


INSTRUCTIONS: dict[str, Instruction] = {
    "Compare": _compare,
    "CompareScalar": _compare,
    "CompareToRegister": _compare_to_register,
    "GetCmpMask": _get_register,
    "Select": _select,
}
