"""The slice form of DataCopy: the same bursts from each of several rows."""

from dataclasses import dataclass
from math import prod

import numpy as np

from reference_model.machine.memory import BLOCK_BYTES, Addresses, Region
from reference_model.machine.site import Place, Site
from reference_model.record import Tensor
from specs import UsageError

_MAX_ROWS = 1536
_FIELDS = 5


@dataclass(frozen=True)
class _Dimension:
    start: int
    end: int  # inclusive
    gap: int
    burst_blocks: int
    length: int

    def count(self, unit: int) -> int:
        return (self.end - self.start + 1 + self.gap) // (unit + self.gap)


def _dimensions(site: Site, name: str) -> list[_Dimension]:
    numbers, count, tensor = site.words(f"{name}SliceInfo"), site.number("dimValue"), site.args[name]
    assert isinstance(tensor, Tensor)
    if not 1 <= count <= 8:
        raise site.fatal("slice-dimensions", f"dimValue is {count}; allowed: 1 to 8")
    if len(numbers) < _FIELDS * count:
        raise UsageError(
            f"{site.origin}: dimValue is {count}, but {name}SliceInfo has {len(numbers) // _FIELDS} entries"
        )
    entries = [list(numbers[at * _FIELDS : (at + 1) * _FIELDS]) for at in range(count)]
    if site.words("srcSliceInfo")[_FIELDS - 1 : _FIELDS] == (0,):
        if len(tensor.shape) < count:
            raise site.fatal("slice-shape-known", f"{name} has a shape of {len(tensor.shape)} dimensions, not {count}")
        for entry, length in zip(entries, tensor.shape, strict=False):
            entry[-1] = length
    dimensions = [_Dimension(*entry) for entry in entries]
    for at, it in enumerate(dimensions):
        if not it.start < it.end < it.length:
            raise site.fatal("slice-bounds", f"{name}, entry {at}: {it.start} to {it.end}, of {it.length}")
    return dimensions


def _counts(site: Site, name: str, dimensions: list[_Dimension], per_block: int) -> tuple[int, int, int]:
    """Blocks in a burst, bursts in a row, and rows."""
    row, burst = dimensions[0], dimensions[0].burst_blocks * per_block
    if not burst or any(it.burst_blocks != 1 for it in dimensions[1:]):
        raise site.fatal("slice-bursts", f"{name} has the burstLens {[it.burst_blocks for it in dimensions]}")
    if (row.end - row.start + 1 + row.gap) % (burst + row.gap):
        detail = f"{name}: elements {row.start} to {row.end} are not whole bursts of {burst} with gaps of {row.gap}"
        raise site.fatal("slice-bursts", detail)
    return row.burst_blocks, row.count(burst), prod(it.count(1) for it in dimensions[1:])


def _burst_starts(dimensions: list[_Dimension], burst: int) -> Addresses:
    """In elements, with the innermost dimension running fastest."""
    starts, pitch = np.zeros(1, np.intp), 1
    for at, it in enumerate(dimensions):
        unit = 1 if at else burst
        starts = ((it.start + np.arange(it.count(unit)) * (unit + it.gap))[:, None] * pitch + starts).ravel()
        pitch *= it.length
    return starts


def _region(site: Site, place: Place, dimensions: list[_Dimension]) -> Region:
    width, size = place.dtype.size_of(1), dimensions[0].burst_blocks * BLOCK_BYTES
    last, pitch = 0, 1
    for at, it in enumerate(dimensions):
        last += pitch * (it.start + (it.count(1) - 1) * (1 + it.gap) if at else it.end)
        pitch *= it.length
    if (last + 1) * width > place.size:
        raise site.fatal(
            "tensor-extent", f"the slice reaches {(last + 1) * width} bytes into {place.name}, of {place.size}"
        )
    starts = _burst_starts(dimensions, size // width) * width
    if place.memory.space == "UB" and (odd := starts[starts % BLOCK_BYTES != 0]).size:
        site.report("slice-ub-alignment", f"a burst starts at byte {odd[0]} of {place.name}")
    return place.region((starts[:, None] + np.arange(size)).ravel())


def slice_regions(site: Site) -> tuple[Region, Region]:
    """The bytes of dst, and of src."""
    if {place.memory.space for place in site.places.values()} != {"GM", "UB"}:
        raise site.fatal("operand-position", "a slice is copied between GM and UB")
    sides = {name: _dimensions(site, name) for name in site.places}
    dtype = site.places["src"].dtype
    counts = {name: _counts(site, name, it, dtype.elements_in(BLOCK_BYTES)) for name, it in sides.items()}
    _, bursts, rows = counts["src"]
    if counts["dst"] != counts["src"] or rows > _MAX_ROWS:
        raise site.fatal(
            "slice-bursts", f"(burstLen, bursts, rows) is {counts['src']} in src and {counts['dst']} in dst"
        )
    gaps = {place.memory.space: dtype.size_of(sides[name][0].gap) for name, place in site.places.items()}
    if gaps["GM"] % BLOCK_BYTES and bursts > (1 if gaps["UB"] else 2):
        site.report("slice-gm-gap", f"{bursts} bursts with a GM gap of {gaps['GM']} bytes and a UB gap of {gaps['UB']}")
    return _region(site, site.places["dst"], sides["dst"]), _region(site, site.places["src"], sides["src"])
