"""What scalar code reads and writes."""

from functools import partial

from reference_model.machine.memory import Memory, Region
from reference_model.machine.site import Place, Site
from reference_model.record import Tensor
from specs import UsageError


def _element(site: Site, place: Place) -> Region:
    index, width = site.number("index"), place.dtype.size_of(1)
    if place.memory.space not in ("UB", "GM"):
        raise site.fatal("operand-position", f"{place.name} lies in {place.memory.space}; allowed: UB, GM")
    if place.dtype.bits < 8:
        raise UsageError(f"{site.origin}: single {place.dtype.name} elements are not modelled")
    if not 0 <= index < place.size // width:
        raise site.fatal("tensor-extent", f"index is {index}; the tensor has {place.size // width} elements")
    return place.region(slice(index * width, (index + 1) * width))


def _get_value(site: Site) -> None:
    element = _element(site, site.places["src"])
    register = Memory(site.text("result"), "S", element.size, marked=site.core.device.ledger is not None)
    held = site.core.scalars[register.name] = Region(register, slice(0, element.size))
    site.issue(partial(held.copy_from, element), (element, "read"))


def _set_value(site: Site) -> None:
    dst, mark = site.places["dst"], site.basis_mark("bit-copy")
    if dst.memory.space == "GM":
        raise UsageError(
            f"{site.origin}: SetValue on a GlobalTensor goes through the scalar cache, which is not modelled"
        )
    element, value = _element(site, dst), site.args["value"]
    if not isinstance(value, str):
        step = partial(element.fill, site.scalar("value"), mark)
    elif (held := site.core.scalars.get(value)) and held.size == element.size:
        step = partial(element.copy_from, held, mark)
    else:
        raise UsageError(f"{site.origin}: '{value}' is no {dst.dtype.name} that GetValue has read")
    site.issue(step, (element, "write"))


def _get_size(site: Site) -> int:
    place, tensor = site.places["src"], site.args["src"]
    if isinstance(tensor, Tensor) and tensor.size is None and place.memory.space == "GM":
        site.report("size-not-set", f"the tensor on {place.memory.name} was given no length, so its size is 0")
        return 0
    return place.dtype.elements_in(place.size)


EXECUTORS = {
    "GetValue": _get_value,
    "SetValue": _set_value,
    "GetSize": _get_size,
    "GetBlockIdx": lambda site: site.core.index,
    "GetBlockNum": lambda site: len(site.core.device.cores),
}
