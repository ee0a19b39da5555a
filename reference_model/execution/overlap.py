"""How the footprints of one work lie to each other. A rule of the kind `overlap` names the relation that it forbids."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from msgspec import Struct

from reference_model.execution.footprints import SCRATCH, Footprint
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.runs import Addresses
from specs.schema import Api, Relation

OF_OPERANDS = frozenset({"written-twice", "past-scratch", "in-scratch", "in-place", "shared-bytes"})


class Operand(Struct, frozen=True, eq=False):
    """A footprint in the memory of one core."""

    footprint: Footprint
    region: Region

    @property
    def name(self) -> str:
        return self.footprint.place.name

    def __str__(self) -> str:
        return f"{self.name} is {self.region.memory.name}[{self.region.start}:{self.region.stop}]"

    def repeat(self, number: int) -> "Operand":
        size = self.footprint.repeat_size
        return Operand(self.footprint, self.region.part(number * size, (number + 1) * size))

    def repeat_of_bytes(self) -> Addresses:
        return np.arange(self.region.size) // self.footprint.repeat_size


class Overlaps(Struct):
    found: list[tuple[Relation, str]] = []
    in_order: bool = False  # the repeats must run one by one
    bases: tuple[str, ...] = ()


def between_operands(
    reads: Sequence[Operand], writes: Sequence[Operand], *, in_place: bool
) -> Iterator[tuple[Relation, str]]:
    """`writes` includes what the work spoils."""
    for it in writes:
        if it.region.repeats_itself():
            yield "written-twice", f"its {it.region.size} bytes fall on {it.region.distinct_size()} addresses"
    for one, other in [*((it, read) for it in writes for read in reads), *combinations(writes, 2)]:
        if one.name == other.name or one.region.memory is not other.region.memory:
            continue
        if SCRATCH in (one.name, other.name):
            scratch, it = (one, other) if one.name == SCRATCH else (other, one)
            if it.region.stop > (start := scratch.footprint.place.address):
                yield "past-scratch", f"{it}; the scratch starts at {start}"
            if one.region.overlaps(other.region):
                yield "in-scratch", f"{one} and {other}"
        elif in_place and other in reads and one is writes[0] and one.region.spans() == other.region.spans():
            yield "in-place", f"{one.name} is {other.name}"
        elif one.region.overlaps(other.region):
            yield "shared-bytes", f"{one} and {other}"


def between_lanes(api: Api, dst: Operand, sources: Sequence[Operand], forbidden: set[Relation]) -> Overlaps:
    """For a destination and sources that are all footprints of lanes."""
    overlaps, own = Overlaps(), dst.footprint
    assert own.strides is not None
    if own.strides.block == 0 and own.spans_blocks:
        return Overlaps([("blocks-coincide", "the block stride of dst is 0; allowed: 1 or more")])
    rewrites = dst.region.repeats_itself()
    for source in sources:
        theirs = source.footprint
        same_lanes = (own.place.address, own.dtype.bits, own.strides) == (
            theirs.place.address, theirs.dtype.bits, theirs.strides
        )  # fmt: skip
        if not dst.region.may_overlap(source.region) or (same_lanes and not rewrites):
            continue
        if theirs.dtype.bits < own.dtype.bits and "over-narrower" in forbidden:
            if dst.region.overlaps(source.region):
                overlaps.found.append(("over-narrower", f"dst overlaps {source.name}"))
        elif detail := _within_a_repeat(dst, source):
            overlaps.found.append(("in-repeat", detail))
        else:
            _across_repeats(api, dst, source, overlaps)
            if theirs.dtype.bits > own.dtype.bits and dst.region.overlaps(source.region):
                overlaps.bases += ("narrowing-in-place",)
    if rewrites and not overlaps.in_order:
        overlaps.in_order = True
        overlaps.bases += ("repeats-in-order",)
    return overlaps


def between_repeats(api: Api, dst: Operand, sources: Sequence[Operand]) -> Overlaps:
    """For footprints that have repeats, but no lanes in common."""
    overlaps = Overlaps()
    for source in sources:
        if source.footprint.repeat_size and dst.region.may_overlap(source.region):
            _across_repeats(api, dst, source, overlaps)
    return overlaps


def _within_a_repeat(dst: Operand, source: Operand) -> str:
    writes, reads, own, theirs = dst.repeat_of_bytes(), source.repeat_of_bytes(), dst.footprint, source.footprint
    assert own.strides is not None
    assert theirs.strides is not None
    of_dst, of_source = np.sort(writes << 32 | dst.region.addresses()), reads << 32 | source.region.addresses()
    shared = of_dst.take(of_dst.searchsorted(of_source), mode="clip") == of_source
    for repeat in np.flatnonzero(np.bincount(reads[shared])).tolist():
        written, read = dst.repeat(repeat), source.repeat(repeat)
        if own.dtype.bits < theirs.dtype.bits:
            apart = theirs.place.address - own.place.address
            apart += repeat * (theirs.strides.repeat - own.strides.repeat) * BLOCK_BYTES
            legal = own.strides.block == theirs.strides.block == 1 and not apart
        else:
            legal = np.array_equal(written.region.addresses(), read.region.addresses())
        if not legal:
            return f"in repeat {repeat} {written} and {read}"
    return ""


def _across_repeats(api: Api, dst: Operand, source: Operand, overlaps: Overlaps) -> None:
    written, first_byte = np.unique(dst.region.addresses(), return_index=True)
    addresses, reads = source.region.addresses(), source.repeat_of_bytes()
    at = np.minimum(np.searchsorted(written, addresses), written.size - 1)
    writes = first_byte[at] // dst.footprint.repeat_size
    stale = np.flatnonzero((written[at] == addresses) & (writes < reads))
    if not stale.size:
        return
    overlaps.in_order = True
    stands_still = any(it.footprint.strides and not it.footprint.strides.repeat for it in (dst, source))
    if not (stands_still and source.name == "src1" and dst.footprint.dtype.name in api.accumulates):
        byte = stale[0]
        detail = f"repeat {reads[byte]} reads UB[{addresses[byte]}] as {source.name}, which repeat {writes[byte]} wrote"
        overlaps.found.append(("across-repeats", detail))
