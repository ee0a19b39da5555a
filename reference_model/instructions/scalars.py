"""What scalar code reads and writes."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import register, span
from reference_model.execution.plan import Instruction, MachineCall, Plan, Work
from reference_model.machine.core import Core
from reference_model.machine.memory import Memory, Region
from reference_model.numerics.alu import Saturation
from specs import UsageError, get_dtype

_WORD = 1 << 64


def _element(core: Core, call: BoundCall, place: Place) -> Region:
    index, width = call.number("index") if "index" in call.args else 0, place.dtype.size_of(1)
    if place.space not in ("UB", "GM"):
        raise BrokenRule("operand-position", f"{place.name} lies in {place.space}; allowed: UB, GM")
    if place.dtype.bits < 8:
        raise UsageError(f"{call.origin}: single {place.dtype.name} elements are not modelled")
    element = span(place, width, index * width)
    if not 0 <= index < place.size // width:
        detail = f"index is {index}; the tensor has {place.size // width} elements"
        if not 0 <= place.address + index * width <= place.capacity - width:
            raise BrokenRule("tensor-extent", detail)
        core.report("tensor-extent", detail, call.origin)
    return element.region(core)


def get_value(core: Core, call: BoundCall) -> int:
    place = call.places.get("address") or call.places["src"]
    element, name = _element(core, call, place), str(call.args.get("result", "value"))
    register = Memory(name, "S", element.size, marked=core.device.ledger is not None)
    held = core.scalars[name] = Region(register, slice(0, element.size))

    def step() -> None:
        held.store(element.load(get_dtype("uint8_t")))
        core.note_reading(element, place.dtype, call.origin)

    core.load(element, call.origin, step, cached=place.space == "GM" and "address" not in call.places)
    return int.from_bytes(register.data.tobytes(), "little")


def set_value(core: Core, call: BoundCall) -> None:
    place = call.places.get("address") or call.places["dst"]
    element, value, unit = _element(core, call, place), call.args["value"], Unit(call.target, ledger=core.device.ledger)
    held = core.scalars.get(value) if isinstance(value, str) else None
    if isinstance(value, str) and not (held and held.size == element.size):
        raise UsageError(f"{call.origin}: '{value}' is no {place.dtype.name} that GetValue has read")
    scalar = None if held else call.scalar("value")

    def step() -> None:
        values = unit.scalar(scalar) if scalar else held and held.load(get_dtype("uint8_t"))
        assert values
        for basis in ["bit-copy"] * (not call.record.staging) + ["follows-inexact"] * call.record.unsure:
            values = unit.noted(values, basis)
        element.store(values)

    core.store(element, call.origin, step, cached=place.space == "GM" and "address" not in call.places)


def _dump(core: Core, call: BoundCall) -> None:
    place = call.places["src"]
    count = min(call.number("dumpSize"), place.dtype.elements_in(place.size))
    region = span(place, place.dtype.size_of(count)).region(core)
    head = f"DumpTensor: desc={call.number('desc')}, addr={place.address:x}, data_type={place.dtype.numpy}"

    def show() -> None:
        values = region.load(place.dtype).wide[:count].tolist()
        texts = ", ".join(f"{it:f}" if place.dtype.is_float else str(it) for it in values)
        print(f"{head}, position={place.space}, dump_size={count}\n[{texts}]", flush=True)

    core.pipes.barrier("ALL", call.origin)
    core.issue("S", call.origin, [], (lambda: None) if core.device.is_quiet else show)


def _get_size(core: Core, call: BoundCall) -> int:
    place = call.places["src"]
    if place.space == "GM" and getattr(call.args["src"], "size", 0) is None:
        core.report("size-not-set", f"the tensor on {place.memory} was given no length, so its size is 0", call.origin)
        return 0
    return place.dtype.elements_in(place.size)


def _preload(core: Core, call: BoundCall) -> None:
    place, offset = call.places["src"], call.number("cacheOffset")
    if 0 <= place.address + offset < place.capacity:
        core.preload(span(place, 1, offset).region(core), call.origin)


def _of_bits(count: Callable[[str, str], int]) -> Instruction:
    """`count` gets the 64 bits as text, the highest first, and the bit that the call asks about."""

    def instruction(call: BoundCall, plan: Plan) -> None:
        bits = f"{call.number('valueIn') % _WORD:064b}"
        plan.answer = count(bits, str(call.args.get("countValue", 0))) % _WORD

    return instruction


def _leading(bits: str, bit: str) -> int:
    return len(bits) - len(bits.lstrip(bit))


def _cast(call: BoundCall, plan: Plan) -> None:
    dtype, mode = get_dtype(call.types.get(call.api.returns, call.api.returns)), call.args.get("roundMode", "CAST_RINT")
    most = 65504 if dtype.is_float else 2**31 - 1

    def meaning(unit: Unit, value: Values) -> Values:
        result = replace(unit, saturation=Saturation(floats=False)).call("Cast", value, dst=dtype, mode=str(mode))
        fits = (np.abs(value.low) <= most) & (np.abs(value.high) <= most)
        return result if call.api.facts.get("built_in") else unit.noted(result, "not-described", ~fits)

    plan.answer = register("scalar", dtype, 1)
    plan.add(Work(meaning, [call.scalar("valueIn")], [plan.answer]))


INSTRUCTIONS: dict[str, Instruction] = {
    "CountLeadingZero": _of_bits(_leading),
    "CountBitsCntSameAsSignBit": _of_bits(lambda bits, _: _leading(bits, bits[0]) % 64 - 1),
    "GetBitCount": _of_bits(str.count),
    "GetSFFValue": _of_bits(lambda bits, bit: bits[::-1].find(bit)),
    **dict.fromkeys(("ScalarCast", "ToBfloat16", "ToFloat"), _cast),
}
MACHINE_CALLS: dict[str, MachineCall] = {
    "DataCachePreload": _preload,
    "GetValue": get_value,
    "SetValue": set_value,
    "GetSize": _get_size,
    "GetPhyAddr": lambda core, call: call.places["src"].address,
    "DumpTensor": _dump,
    "GetBlockIdx": lambda core, call: core.index,
    "GetBlockNum": lambda core, call: len(core.device.cores),
}
