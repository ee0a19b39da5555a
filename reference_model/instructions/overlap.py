"""The rules on a destination that overlaps a source, and the order that legal overlap needs."""

from dataclasses import dataclass

import numpy as np

from reference_model.instructions.lanes import Lanes, Strides
from reference_model.machine.memory import BLOCK_BYTES, Addresses, Region
from reference_model.machine.site import Place, Site
from specs.schema import DType


@dataclass(frozen=True, slots=True)
class Stream:
    """The enabled lanes of one operand."""

    name: str
    address: int
    dtype: DType
    strides: Strides
    region: Region
    repeat_size: int  # bytes that a whole repeat takes from the region

    @classmethod
    def of(cls, place: Place, dtype: DType, strides: Strides, lanes: Lanes) -> "Stream":
        region = place.region(lanes.offsets(dtype, strides))
        return cls(place.name, place.address, dtype, strides, region, dtype.size_of(lanes.enabled.size))

    def repeats(self, first: int, stop: int) -> "Stream":
        region = self.region.part(first * self.repeat_size, stop * self.repeat_size)
        address = self.address + first * self.strides.repeat * BLOCK_BYTES
        return Stream(self.name, address, self.dtype, self.strides, region, self.repeat_size)

    def repeat_of_bytes(self) -> Addresses:
        return np.arange(self.region.size) // self.repeat_size


@dataclass(slots=True)
class Overlap:
    in_order: bool = False  # the repeats must run one by one
    bases: tuple[str, ...] = ()


def check_overlap(site: Site, dst: Stream, sources: list[Stream], lanes: Lanes) -> Overlap:
    found = Overlap()
    if dst.strides.block == 0:
        blocks = lanes.enabled[: lanes.total] // dst.dtype.elements_in(BLOCK_BYTES)
        if blocks[0] != blocks[-1]:
            site.report("dst-block-stride", "the block stride of dst is 0; allowed: 1 or more")
            return found
    rewrites = _rewrites_itself(dst)
    for source in sources:
        if not dst.region.may_overlap(source.region) or (not rewrites and _same_lanes(dst, source)):
            continue
        if source.dtype.bits < dst.dtype.bits and site.has_rule("no-mixed-overlap"):
            if dst.region.overlaps(source.region):
                site.report("no-mixed-overlap", f"dst overlaps {source.name}")
            continue
        if _check_within_repeats(site, dst, source):
            _check_across_repeats(site, dst, source, found)
            if source.dtype.bits > dst.dtype.bits and dst.region.overlaps(source.region):
                found.bases += ("narrowing-in-place",)
    if rewrites and not found.in_order:
        found.in_order = True
        found.bases += ("repeats-in-order",)
    return found


def _rewrites_itself(dst: Stream) -> bool:
    region = dst.region
    return not isinstance(region.index, slice) and sum(stop - start for start, stop in region.spans()) < region.size


def _same_lanes(dst: Stream, source: Stream) -> bool:
    return (dst.address, dst.dtype.bits, dst.strides) == (source.address, source.dtype.bits, source.strides)


def _check_within_repeats(site: Site, dst: Stream, source: Stream) -> bool:
    writes, reads = dst.repeat_of_bytes(), source.repeat_of_bytes()
    shared = np.isin(reads << 32 | source.region.addresses(), writes << 32 | dst.region.addresses())
    for repeat in np.unique(reads[shared]).tolist():
        written, read = dst.repeats(repeat, repeat + 1), source.repeats(repeat, repeat + 1)
        to, origin = written.region, read.region
        if dst.dtype.bits < source.dtype.bits:
            legal = dst.strides.block == source.strides.block == 1 and written.address == read.address
        else:
            legal = np.array_equal(to.addresses(), origin.addresses())
        if not legal:
            site.report(
                "overlap-in-repeat",
                f"in repeat {repeat} dst is UB[{to.start}:{to.stop}] and {source.name} is "
                f"UB[{origin.start}:{origin.stop}]",
            )
            return False
    return True


def _check_across_repeats(site: Site, dst: Stream, source: Stream, found: Overlap) -> None:
    written, first_byte = np.unique(dst.region.addresses(), return_index=True)
    addresses, reads = source.region.addresses(), source.repeat_of_bytes()
    at = np.minimum(np.searchsorted(written, addresses), written.size - 1)
    writes = first_byte[at] // dst.repeat_size
    stale = np.flatnonzero((written[at] == addresses) & (writes < reads))
    if not stale.size:
        return
    found.in_order = True
    accumulates = source.name == "src1" and dst.dtype.name in site.api.accumulates
    if not (accumulates and 0 in (dst.strides.repeat, source.strides.repeat)):
        byte = stale[0]
        site.report(
            "overlap-across-repeats",
            f"repeat {reads[byte]} reads UB[{addresses[byte]}] as {source.name}, which repeat {writes[byte]} wrote",
        )
