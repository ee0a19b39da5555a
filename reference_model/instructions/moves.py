"""DataCopy: bursts of whole blocks between memories."""

from functools import partial

import numpy as np

from reference_model.instructions import atomics
from reference_model.instructions.slices import slice_regions
from reference_model.machine.hazards import AccessKind
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.pipes import Step
from reference_model.machine.site import Place, Site
from reference_model.numerics.alu import Alu, Saturation
from specs import UsageError
from specs.schema import Route

_CUBE_ROUTES = {
    ("GM", "L1"): "DataCopyL1",
    ("L1", "GM"): "DataCopyL1",
    ("L1", "BT"): "DataCopyToTable",
    ("L1", "FB"): "DataCopyToTable",
}


def _data_copy(site: Site) -> None:
    dst, src = site.places["dst"], site.places["src"]
    route = _route(site, src, dst)
    if site.call.overload == "slice":
        return issue_move(site, *slice_regions(site), route.pipe if route else "V")
    if "count" in site.args:
        wanted = src.dtype.size_of(max(site.number("count"), 0))
        bursts, length, src_gap, dst_gap = 1, wanted - wanted % BLOCK_BYTES, 0, 0
        if length != wanted:
            moved = src.dtype.elements_in(length)
            site.report("copy-rounds-down", f"count {site.number('count')} moves only {moved} elements")
    else:
        bursts = max(site.number("blockCount"), 0)
        length, src_gap, dst_gap = (
            max(site.number(name), 0) * BLOCK_BYTES for name in ("blockLen", "srcStride", "dstStride")
        )
    if not bursts or not length:
        rule = "burst-nonzero" if site.has_rule("burst-nonzero") else "empty-call"
        return site.report(rule, f"{bursts} bursts of {length // BLOCK_BYTES} blocks")
    to, origin = _bursts(site, dst, bursts, length, dst_gap), _bursts(site, src, bursts, length, src_gap)
    if to.overlaps(origin) and not np.array_equal(to.addresses(), origin.addresses()):
        site.report("copy-overlap", f"dst is UB[{to.start}:{to.stop}] and src is UB[{origin.start}:{origin.stop}]")
    return issue_move(site, to, origin, route.pipe if route else "V")


def cube_overloads(site: Site) -> str | None:
    """The spec that has a DataCopy between these memories, if it is one of the cube unit's."""
    spaces = (site.places["src"].memory.space, site.places["dst"].memory.space)
    return None if site.call.overload == "slice" else _CUBE_ROUTES.get(spaces)


def require_modelled(site: Site) -> None:
    """Refuses a route that the device has and the model lacks, before any rule can be blamed for it."""
    if routes := site.api.unmodelled.get(site.target.name):
        origin, to = (site.places[it].memory.space for it in ("src", "dst"))
        if f"{origin} -> {to}" in routes:
            raise UsageError(
                f"{site.origin}: {site.target.name} has this copy from {origin} to {to}; it is not modelled"
            )


def _route(site: Site, src: Place, dst: Place) -> Route | None:
    routes = {(it.src, it.dst): it for form in site.api.forms_on(site.target.name).values() if (it := form.route)}
    spaces = (src.memory.space, dst.memory.space)
    if spaces not in routes:
        allowed = ", ".join(f"{origin} to {to}" for origin, to in routes)
        site.report("operand-position", f"this form has no {spaces[0]} to {spaces[1]}; allowed: {allowed}")
    return routes.get(spaces)


def _bursts(site: Site, place: Place, bursts: int, length: int, gap: int) -> Region:
    site.require_extent(place, bursts * length + (bursts - 1) * gap)
    if bursts == 1 or not gap:
        return place.region(slice(0, bursts * length))
    return place.region((np.arange(bursts)[:, None] * (length + gap) + np.arange(length)).ravel())


def issue_move(site: Site, to: Region, origin: Region, pipe: str) -> None:
    work, access = move_step(site, to, origin)
    site.issue(work, (origin, "read"), (to, access), pipe=pipe)


def move_step(site: Site, to: Region, origin: Region) -> tuple[Step, AccessKind]:
    """The work of a move, and how it touches `to`."""
    registers, read = site.core.registers, [origin]
    mode = registers.atomic if to.memory.space == "GM" else None
    if mode is None:
        work: Step = partial(to.copy_from, origin, site.basis_mark("bit-copy"))
    else:
        if (to.addresses()[::BLOCK_BYTES] % mode.dtype.size_of(1)).any():
            raise site.fatal("operand-alignment", f"dst starts at byte {to.start}, within an atomic {mode.dtype.name}")
        alu = Alu(site.target, Saturation(floats=registers.saturation.floats), mode.dtype, mode.dtype, atomic=True)
        work, read = partial(atomics.update, mode, alu, to, origin, site.core.device.ledger), [origin, to]
    if to.memory.space == "GM":
        work = partial(_to_gm, site, read, work)
    return work, "atomic" if mode else "write"


def _to_gm(site: Site, read: list[Region], work: Step) -> None:
    for region in read:
        if not (written := region.memory.written[region.index]).all():
            first = f"{region.memory.name}[{region.addresses()[np.argmin(written)]}]"
            site.report("uninitialised-to-gm", f"{np.count_nonzero(~written)} bytes were never written, from {first}")
    work()


EXECUTORS = {"DataCopy": _data_copy}
