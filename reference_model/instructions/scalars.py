"""What scalar code reads and writes."""

from functools import partial

from reference_model.machine.memory import Memory, Region
from reference_model.machine.site import Place, Site
from reference_model.numerics import formats
from reference_model.record import Tensor
from specs import UsageError


def _element(site: Site, place: Place) -> Region:
    index, width = site.number("index") if "index" in site.args else 0, place.dtype.size_of(1)
    if place.memory.space not in ("UB", "GM"):
        raise site.fatal("operand-position", f"{place.name} lies in {place.memory.space}; allowed: UB, GM")
    if place.dtype.bits < 8:
        raise UsageError(f"{site.origin}: single {place.dtype.name} elements are not modelled")
    if not 0 <= index < place.size // width:
        raise site.fatal("tensor-extent", f"index is {index}; the tensor has {place.size // width} elements")
    return place.region(slice(index * width, (index + 1) * width))


def _get_value(site: Site) -> int:
    core, bypasses = site.core, "address" in site.places
    element, name = _element(site, site.places["address" if bypasses else "src"]), site.args.get("result", "value")
    register = Memory(str(name), "S", element.size, marked=core.device.ledger is not None)
    held = core.scalars[register.name] = Region(register, slice(0, element.size))
    core.load(
        element, site.origin, partial(held.copy_from, element), cached=element.memory.space == "GM" and not bypasses
    )
    return int.from_bytes(register.data.tobytes(), "little")


def _write_past_cache(site: Site) -> None:
    element = _element(site, site.places["address"])
    step = partial(element.fill, site.scalar("value"), site.basis_mark("bit-copy"))
    site.core.store(element, site.origin, step, cached=False)


def _set_value(site: Site) -> None:
    dst, mark, core = site.places["dst"], site.basis_mark("bit-copy"), site.core
    element, value = _element(site, dst), site.args["value"]
    if not isinstance(value, str):
        step = partial(element.fill, site.scalar("value"), mark)
    elif (held := core.scalars.get(value)) and held.size == element.size:
        step = partial(element.copy_from, held, mark)
    else:
        raise UsageError(f"{site.origin}: '{value}' is no {dst.dtype.name} that GetValue has read")
    core.store(element, site.origin, step, cached=dst.memory.space == "GM")


def _dump(site: Site) -> None:
    place = site.places["src"]
    count = min(site.number("dumpSize"), place.dtype.elements_in(place.size))
    region = place.region(slice(0, place.dtype.size_of(count)))
    head = f"DumpTensor: desc={site.number('desc')}, addr={place.address:x}, data_type={place.dtype.numpy}"

    def show() -> None:
        values = formats.widen(region.read(place.dtype), place.dtype)[:count].tolist()
        texts = ", ".join(f"{it:f}" if place.dtype.is_float else str(it) for it in values)
        print(f"{head}, position={place.memory.space}, dump_size={count}\n[{texts}]", flush=True)

    site.core.pipes.barrier("ALL", site.origin)
    site.issue(show, pipe="S")


def _get_size(site: Site) -> int:
    place, tensor = site.places["src"], site.args["src"]
    if isinstance(tensor, Tensor) and tensor.size is None and place.memory.space == "GM":
        site.report("size-not-set", f"the tensor on {place.memory.name} was given no length, so its size is 0")
        return 0
    return place.dtype.elements_in(place.size)


EXECUTORS = {
    "GetValue": _get_value,
    "SetValue": _set_value,
    "ReadGmByPassDCache": _get_value,
    "WriteGmByPassDCache": _write_past_cache,
    "DataSyncBarrier": lambda site: None,
    "GetSize": _get_size,
    "GetPhyAddr": lambda site: site.places["src"].address,
    "DumpTensor": _dump,
    "GetBlockIdx": lambda site: site.core.index,
    "GetBlockNum": lambda site: len(site.core.device.cores),
}
