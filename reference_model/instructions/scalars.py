"""What scalar code reads and writes."""

from reference_model.arithmetic.unit import Unit
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import span
from reference_model.execution.plan import MachineCall
from reference_model.machine.core import Core
from reference_model.machine.memory import Memory, Region
from specs import UsageError, get_dtype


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


MACHINE_CALLS: dict[str, MachineCall] = {
    "GetValue": get_value,
    "SetValue": set_value,
    "GetSize": _get_size,
    "GetPhyAddr": lambda core, call: call.places["src"].address,
    "DumpTensor": _dump,
    "GetBlockIdx": lambda core, call: core.index,
    "GetBlockNum": lambda core, call: len(core.device.cores),
}
