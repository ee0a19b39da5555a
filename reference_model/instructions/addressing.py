"""Routes and regions, as the cube and the irregular vector instructions need them."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from reference_model.instructions.events import take_flag, wait_and_release
from reference_model.machine.memory import Addresses, Region
from reference_model.machine.site import Place, Site
from specs.schema import Form


def pipe_of(site: Site) -> str:
    """The pipe of the call's route. A route that the target lacks, or lacks for this type, is refused."""
    spaces = (site.places["src"].memory.space if "src" in site.places else "", site.places["dst"].memory.space)

    def routes(forms: Iterable[Form]) -> dict[tuple[str, str], str]:
        return {(it.src, it.dst): it.pipe for f in forms if f.overload == site.call.overload and (it := f.route)}

    def text(pairs: Iterable[tuple[str, str]]) -> str:
        return ", ".join(" to ".join(filter(None, it)) for it in pairs)

    for rule, signature in (("operand-position", None), ("type-supported", site.signature)):
        allowed = routes(site.api.forms_on(site.target.name, signature).values())
        if spaces not in allowed:
            subject = f"for {signature}, " if signature else ""
            raise site.fatal(rule, f"{subject}{site.target.name} has no {text([spaces])}; it has {text(allowed)}")
    return allowed[spaces]


def span(site: Site, place: Place, size: int, start: int = 0) -> Region:
    site.require_extent(place, start + size)
    return place.region(slice(start, start + size))


def runs(site: Site, place: Place, starts: Addresses, length: int) -> Region:
    """`length` bytes from each start."""
    starts = starts.ravel()
    if starts.min() < 0:
        raise site.fatal("tensor-extent", f"the call reaches {-starts.min()} bytes before the start of {place.name}")
    site.require_extent(place, int(starts.max()) + length)
    if (np.diff(starts) == length).all():
        return span(site, place, starts.size * length, int(starts[0]))
    return Region(place.memory, ((place.address + starts)[:, None] + np.arange(length)).ravel())


def require_disjoint(site: Site, region: Region) -> None:
    if (distinct := sum(stop - start for start, stop in region.spans())) < region.size:
        raise site.fatal("writes-overlap", f"its {region.size} bytes fall on {distinct} addresses")


def require_apart(site: Site, to: Region, origin: Region) -> None:
    if to.overlaps(origin):
        detail = f"dst is UB[{to.start}:{to.stop}] and src is UB[{origin.start}:{origin.stop}]"
        raise site.fatal("disjoint-operands", detail)


def take_scratch(site: Site, operands: Sequence[Region], used: range) -> Region | None:
    """The bytes that the source writes, of the 8 KiB that the page reserves."""
    start = site.target.scratch_start
    if (end := max(it.stop for it in operands)) > start:
        raise site.fatal("select-scratch", f"an operand reaches byte {end} of UB; the scratch starts at {start}")
    return Region(site.core.memory("UB"), slice(start + used.start, start + used.stop)) if used else None


def claim_nothing(site: Site, region: Region) -> None:
    """Keeps the model's bytes, and makes them undefined in a golden."""
    if (ledger := site.core.device.ledger) and region.memory.marks is not None:
        region.memory.marks[region.index] |= np.uint64(ledger.bit("not-described"))


def is_empty(site: Site, *names: str) -> bool:
    """Whether a size of 0 makes the call do nothing."""
    zeros = [name for name in names if not site.number(name)]
    if zeros:
        site.report("empty-call", f"{zeros[0]} is 0")
    return bool(zeros)


def leave_open(site: Site, region: Region, why: str, pipe: str) -> None:
    """Issues a write whose bytes are undefined."""
    site.report("result-open", why)
    site.issue(partial(write_open, site, region), (region, "write"), pipe=pipe)


def write_open(site: Site, region: Region) -> None:
    region.forget()
    if (ledger := site.core.device.ledger) and region.memory.marks is not None:
        region.memory.written[region.index] = True
        region.memory.marks[region.index] = ledger.bit("cube-open")


def order(site: Site, event: str) -> None:
    """A flag that the vendor's own software sets and waits for."""
    flag = take_flag(site, event)
    site.core.pipes.set_flag(flag, site.origin)
    wait_and_release(site, flag)
