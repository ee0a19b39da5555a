"""Comparisons, which make one bit for each lane, and Select, which follows such bits."""

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic import bits
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values, placed
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, Footprint, Lanes, fixed_place, register, scratch, span
from reference_model.execution.plan import Instruction, Plan, Steered, Work
from reference_model.instructions.lanes import counted_lanes, decode_lanes, lanes_of
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.runs import Addresses
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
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
    chooser = span(call.places["selMask"], int(numbers.max()) // 8 + 1)
    spilled = dtype.size_of(1) if "scalarValue" in call.args else 4  # the scalar, or else the address of selMask
    plan.add(
        replace(_selection(call, lanes, numbers, chooser), spoils=[scratch(call, _SCRATCH_LANES * spilled)] * advances)
    )


def _selection(call: BoundCall, lanes: Lanes, numbers: Addresses, chooser: Footprint, *more: Footprint) -> Work:
    """`numbers` are those of each lane's bit in `chooser`. `more` is the register, where that holds the scalar."""

    def meaning(unit: Unit, held: Values, first: Values, second: Values) -> Values:
        if more:
            alike = np.unique(formats.to_bits(second.data, second.dtype)).size == 1
            second = second[:1] if alike else unit.noted(second[:1], "not-described")
        return unit.select(bits.unpacked(unit, held, numbers), first, second)

    reads = [chooser.read_as(get_dtype("uint8_t")), *_sources(call, lanes), *more]
    return Work(meaning, reads, [lanes_of(call, "dst", lanes)], bases=("bit-copy",))


def _set_register(call: BoundCall, plan: Plan) -> None:
    held = register("comparison", get_dtype("uint8_t"))
    plan.move(held, span(call.places["src"], held.size))
    plan.sets["comparison"] = True


def _select_by_register(call: BoundCall, plan: Plan) -> None:
    dtype, held = call.dtype(), register("comparison", call.dtype())
    if not (lanes := decode_lanes(call, plan, dtype)).total:
        return
    advances = call.args.get("selMode") != "VSEL_CMPMASK_SPR"
    numbers = lanes.numbers(dtype.elements_in(REPEAT_BYTES) * advances)
    size, whole = int(numbers.max()) // 8 + 1, fixed_place(call, "selMask", "UB")

    def from_address(address: Array, later: Plan) -> None:
        if (start := int(address[0])) % BLOCK_BYTES:
            raise BrokenRule("operand-alignment", f"the register holds the address {start}; allowed: multiples of 32")
        later.add(_selection(call, lanes, numbers, span(whole, size, start)))

    if "selMask" in call.places:
        plan.add(_selection(call, lanes, numbers, span(call.places["selMask"], size), held))
    elif advances:
        anywhere = replace(_selection(call, lanes, numbers, span(whole)), may_share=("selMask",))
        plan.add(Steered(register("comparison", get_dtype("uint32_t"), 1), from_address, anywhere))
    else:
        plan.add(_selection(call, lanes, numbers, held))


INSTRUCTIONS: dict[str, Instruction] = {
    "Compare": _compare,
    "CompareScalar": _compare,
    "CompareToRegister": _compare_to_register,
    "GetCmpMask": _get_register,
    "Select": _select,
    "SetCmpMask": _set_register,
    **dict.fromkeys(("SelectByRegister", "SelectScalarByRegister"), _select_by_register),
}
