"""A work in the memories of one core: its extents and overlaps are checked once, and it is then performed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reference_model.alternatives import instead
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.errors import BrokenRule
from reference_model.execution import atomics, overlap
from reference_model.execution.binding import BoundCall, rules_of
from reference_model.execution.footprints import SCRATCH, Footprint
from reference_model.execution.overlap import Operand
from reference_model.execution.plan import Report, Work
from reference_model.expectations.ledger import Ledger
from reference_model.machine.core import REGISTER_SPACE, Core
from reference_model.machine.hazards import AccessKind
from reference_model.machine.memory import Region
from reference_model.machine.registers import AtomicMode
from reference_model.record import Scalar
from specs import UsageError, get_dtype
from specs.schema import Relation, Rule

MAX_BYTES = 1 << 27  # zero strides let a footprint exceed any memory; this bounds the work


class PlacedWork(Struct, eq=False):
    work: Work
    reads: Sequence[Operand | Scalar]
    writes: Sequence[Operand]
    spoils: Sequence[Operand] = ()
    unclaimed: Sequence[Operand] = ()
    bases: tuple[str, ...] = ()
    in_order: bool = False
    parts: Sequence["PlacedWork"] = ()

    @property
    def sources(self) -> list[Operand]:
        return [it for it in self.reads if type(it) is Operand]

    @property
    def accesses(self) -> list[tuple[Region, AccessKind]]:
        found: list[tuple[Region, AccessKind]] = []
        for it in self.reads:
            if type(it) is Operand and _may_race(it.region):
                found.append((it.region, "read"))
        for it in self._changed() if self.spoils or self.parts else self.writes:
            if _may_race(it.region):
                found.append((it.region, "write"))
        return found

    def _changed(self) -> Iterable[Operand]:
        return chain(self.spoils, self.writes, *[part.writes for part in self.parts])

    def atomic_accesses(self, mode: AtomicMode) -> list[tuple[Region, AccessKind]]:
        element, within = mode.dtype.size_of(1), f"within an atomic {mode.dtype.name}"
        for to in (it.region for it in self.writes if it.region.memory.space == "GM" and it.region.size):
            if to.start % element:
                raise BrokenRule("operand-alignment", f"dst starts at byte {to.start}, {within}")
            if edges := [it for span in to.spans() for it in span if it % element]:
                raise BrokenRule("atomic-whole-elements", f"a burst of dst starts or ends at byte {edges[0]}, {within}")
        return [(it, "atomic" if kind == "write" and it.memory.space == "GM" else kind) for it, kind in self.accesses]

    def perform(
        self, unit: Unit, atomic: AtomicMode | None, report: Callable[[str, str], None],
        watch: Callable[["PlacedWork", Unit], None] | None = None,
    ) -> None:  # fmt: skip
        for piece in self.pieces() if self.parts or self.in_order else (self,):
            if watch:
                watch(piece, unit)
            if piece.work.meaning or atomic or (unit.ledger and piece.bases) or not piece._copied():
                piece._perform(unit, atomic, report)

    def pieces(self) -> Iterable["PlacedWork"]:
        """Each reads all of its operands before it writes."""
        return self.parts or (self._repeats() if self.in_order else [self])

    def _repeats(self) -> Iterator["PlacedWork"]:
        repeats = range(-(-self.writes[0].region.size // self.writes[0].footprint.repeat_size))
        for at in reversed(repeats) if "repeats-in-order" in self.bases and instead("repeats-in-order") else repeats:
            reads = [it.repeat(at) if isinstance(it, Operand) else it for it in self.reads]
            yield replace(self, reads=reads, writes=[self.writes[0].repeat(at)])

    def _perform(self, unit: Unit, atomic: AtomicMode | None, report: Callable[[str, str], None]) -> None:
        meaning, byte, read = self.work.meaning, get_dtype("uint8_t"), []
        for source in self.reads:
            if isinstance(source, Operand):
                read.append(source.region.load(source.footprint.dtype if meaning else byte))
            else:
                read.append(unit.scalar(source))
        if unit.ledger and len(read) == 2 and _are_the_same(*self.reads):
            read[1] = read[0]  # so that x * x is known not to be negative
        made = meaning(unit, *read) if meaning else read
        for it in self.spoils:
            it.region.forget()
        if unit.ledger and not meaning:
            made = [_moved(unit.ledger, *it) for it in zip(read, self.reads, self.writes, strict=True)]
        for to, values in zip(self.writes, [made] if isinstance(made, Values) else made, strict=True):
            for basis in self.bases if unit.ledger else ():
                values = unit.noted(values, basis)
            if values.data.size == 1:
                values = values.filling(to.region.size)
            if to.region.memory.space == "GM" and (atomic or values.written is not None):
                self._check_written(values, to if atomic else None, report)
                if atomic:
                    new = values.as_bytes(byte).as_elements(atomic.dtype)
                    to.region.store(atomics.combined(unit, atomic, to.region, new), keeps_order=True)
                    continue
            to.region.store(values)
        for it in self.unclaimed if unit.ledger else ():
            it.region.store(unit.noted(it.region.load(byte), "not-described"), keeps_order=True)

    def _copied(self) -> bool:
        """A move that adds nothing to what is known of its bytes, and has nothing to report, needs no values."""
        if len(self.reads) != 1 or type(source := self.reads[0]) is not Operand or self.spoils or self.unclaimed:
            return False
        origin, to = source.region, self.writes[0].region
        if (
            to.size != origin.size
            or to.memory is origin.memory
            or (to.memory.space == "GM" and not origin.is_written())
            or _may_tear(origin, to)
        ):
            return False
        to.take(origin)
        return True

    def _check_written(self, values: Values, updated: Operand | None, report: Callable[[str, str], None]) -> None:
        byte, origin = get_dtype("uint8_t"), None if self.work.meaning else next(iter(self.sources), None)
        for source, held in [(origin, values), *([(updated, updated.region.load(byte))] if updated else [])]:
            if held.written is not None and not (written := held.as_bytes(byte).is_written).all():
                at = int(np.argmin(written))
                first = f"{source.region.memory.name}[{source.region.addresses()[at]}]" if source else f"byte {at}"
                report("uninitialised-to-gm", f"{np.count_nonzero(~written)} bytes were never written, from {first}")


def _may_tear(origin: Region, to: Region) -> bool:
    return origin.memory.marks is not None and not (origin.keeps_elements_whole() and to.keeps_elements_whole())


def _moved(ledger: Ledger, values: Values, source: Operand | Scalar, to: Operand) -> Values:
    """A stride in bytes may put an element across two others, of which its bounds say nothing."""
    if values.marks is None or type(source) is not Operand or not _may_tear(source.region, to.region):
        return values
    return replace(values, marks=ledger.moved(values.marks, to.region.addresses() - source.region.addresses()))


def _may_race(region: Region) -> bool:
    """A register belongs to one pipe, which keeps its own uses of it in order."""
    return region.size > 0 and region.memory.space != REGISTER_SPACE


def _are_the_same(one: Operand | Scalar, other: Operand | Scalar) -> bool:
    if not (isinstance(one, Operand) and isinstance(other, Operand)):
        return False
    ours, theirs = one.footprint, other.footprint
    lie_alike = one.region.start == other.region.start and ours.strides is not None and ours.strides == theirs.strides
    return lie_alike and ours.dtype is theirs.dtype


def check_extent(footprint: Footprint) -> Iterator[Report]:
    """A call may be allowed to leave its tensor, but past its memory it has no meaning."""
    place = footprint.place
    if footprint.first < 0:
        raise BrokenRule("tensor-extent", f"the call reaches {-footprint.first} bytes before the start of {place.name}")
    if footprint.reach > place.size:
        detail = f"the call reaches {footprint.reach} bytes into {place.name}, of {place.size}"
        if place.address + place.size <= place.capacity < place.address + footprint.reach:
            raise BrokenRule("tensor-extent", detail)
        yield Report("tensor-extent", detail)
    if footprint.size > max(MAX_BYTES, place.capacity):
        raise UsageError(f"one call goes through {footprint.size} bytes of {place.name}; the limit is {MAX_BYTES}")


def require_inside_memory(footprint: Footprint) -> Footprint:
    """For an instruction that lists the elements of a footprint, before it does."""
    list(check_extent(footprint))
    return footprint


def _in_memory(core: Core, work: Work, reports: list[Report]) -> PlacedWork:
    for it in (*work.writes, *work.reads, *work.spoils):
        if type(it) is Footprint:
            reports += check_extent(it)
    reads = [Operand(it, it.region(core)) if isinstance(it, Footprint) else it for it in work.reads]
    whole = PlacedWork(work, reads, [Operand(it, it.region(core)) for it in work.writes])
    if work.spoils or work.unclaimed or work.parts:
        whole.parts = [_in_memory(core, it, reports) for it in work.parts]
        whole.spoils, whole.unclaimed = (
            [Operand(it, it.region(core)) for it in some if it.size or it.place.name == SCRATCH]
            for some in (work.spoils, work.unclaimed)
        )
    return whole


@cache
def _overlap_rules(api: str, target: str, *types: str) -> tuple[list[Rule], set[Relation]]:
    """And the relations that they forbid."""
    rules = [it for it in rules_of(api, target).values() if it.forbids and it.is_for(types)]
    return rules, {it.forbids for it in rules if it.forbids}


def placed(core: Core, call: BoundCall, work: Work, reports: list[Report]) -> PlacedWork:
    """Adds what the work breaks to `reports`."""
    whole = _in_memory(core, work, reports)
    writes, sources, spoils, unclaimed = whole.writes, whole.sources, whole.spoils, list(whole.unclaimed)
    rules, forbidden = _overlap_rules(call.api.name, call.target.name, *call.types.values())
    found = overlap.Overlaps()
    if writes and writes[0].footprint.strides and (work.by_lane or "in-repeat" in forbidden):
        found = overlap.between_lanes(call.api, writes[0], [it for it in sources if it.footprint.strides], forbidden)
    elif writes and writes[0].footprint.repeat_size:
        found = overlap.between_repeats(call.api, writes[0], sources)
    if any(relation not in forbidden for relation, _ in found.found):
        unclaimed += writes  # no rule of this API refuses it, and no page gives its result
    if forbidden & overlap.OF_OPERANDS:
        apart, lost = ([it for it in some if it.name not in work.may_share] for some in (sources, spoils))
        found.found += overlap.between_operands(apart, [*writes, *lost], in_place=work.in_place)
    for rule in rules:
        reports += [Report(rule.name, detail) for relation, detail in found.found if relation == rule.forbids][:1]
    if not work.by_lane:  # nothing says which of two writes of a byte comes last
        unclaimed += [it for it in writes if found.in_order or it.region.repeats_itself()]
    bases = (() if call.record.staging else (*work.bases, *found.bases)) + ("follows-inexact",) * call.record.unsure
    for each in (whole, *whole.parts):
        each.bases = bases
    whole.unclaimed, whole.in_order = unclaimed, found.in_order and work.by_lane
    return whole
