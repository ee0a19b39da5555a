"""Keeps what decoding made of a call, since most calls of a kernel repeat."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from reference_model.errors import Origin
from reference_model.execution.binding import BoundCall, Place, place_of
from reference_model.execution.footprints import Footprint
from reference_model.execution.overlap import Operand
from reference_model.execution.plan import Action, Plan, Report, Steered, Work
from reference_model.execution.rules import names_an_address
from reference_model.execution.works import PlacedWork
from reference_model.machine.core import Core
from reference_model.machine.hazards import Accesses, AccessKind
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.registers import Registers
from reference_model.record import Call, Tensor

_CALLS_KEPT = 256  # for each core
_RUNS_KEPT = 1 << 13  # of one operand
_KEPT_FOR_ANY_CORE = 4096
_NEW_EACH_TIME = ("result", "tensor")  # the names that a kernel gives its tensors, which no rule reads

Kept = TypeVar("Kept")


class WatchedRegisters:
    """They remember which of them were read. A plan holds for as long as those stay as they were."""

    def __init__(self, registers: Registers) -> None:
        self._registers = registers
        self.read: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._registers, name)
        self.read[name] = dict(value) if isinstance(value, dict) else value
        return value


class PlacedSteered(NamedTuple):
    steered: Steered
    by: Region
    at_most: PlacedWork


class PipeWork(Struct, frozen=True, eq=False):
    pipe: str
    works: list[PlacedWork | PlacedSteered]
    accesses: Accesses | None  # those of all its works, unless they follow from data or are shared with another pipe

    @staticmethod
    def of(pipe: str, works: list[PlacedWork | PlacedSteered]) -> "PipeWork":
        accesses: list[tuple[Region, AccessKind]] = []
        for it in works:
            if type(it) is not PlacedWork or it.work.loaded_by:
                return PipeWork(pipe, works, None)
            accesses += it.accesses
        return PipeWork(pipe, works, accesses)


class Decoded(Struct, eq=False):
    """All that is the same each time that a core makes this call."""

    call: BoundCall
    reports: list[Report] = []
    steps: list[PipeWork | Action] = []
    plan: Plan = field(default_factory=Plan)
    registers_read: dict[str, Any] = {}


class _Copy(Struct, frozen=True, eq=False):
    """A copy between two memories that keeps every rule, wherever its tensors are aligned and fit."""

    decoded: Decoded  # without its steps, which hold the memories of one core
    pipe: str
    works: list[tuple[Work, tuple[str, ...]]]  # each with its bases
    reaches: dict[str, int]  # by operand

    def at(self, core: Core, places: dict[str, Place]) -> Decoded | None:
        for name, it in places.items():
            if it.address < 0 or it.address + it.size > it.capacity or self.reaches[name] > it.size:
                return None

        def placed(it: Any) -> Any:
            return Operand(it, it.region(core, places[it.place.name])) if type(it) is Footprint else it

        works: list[PlacedWork | PlacedSteered] = []
        for work, bases in self.works:
            reads, writes = [*map(placed, work.reads)], [*map(placed, work.writes)]
            works.append(PlacedWork(work, reads, writes, [*map(placed, work.spoils)], (), bases))
        return replace(self.decoded, steps=[PipeWork.of(self.pipe, works)])


# By the sort of core. Flags, setters and queue calls are the same from one case to the next.
_WITHOUT_TENSORS: dict[Hashable, dict[Hashable, Decoded]] = defaultdict(dict)
_COPIES: dict[Hashable, _Copy] = {}
_COPYING: dict[str, set[str]] = {}  # by API, the overloads that are among those


def recalled(core: Core, record: Call, where: str) -> Decoded | None:
    """What an earlier call has shown of this one, if that still holds."""
    found = None
    if record.api in _COPYING and record.overload in _COPYING[record.api]:
        key, places = _key_of_copy(core, record, where)
        found = copy.at(core, places) if (copy := _COPIES.get(key)) else None
    if found is None:
        key, has_tensors = _key_of(core, record)
        if (found := (not has_tensors and _WITHOUT_TENSORS[core.sort].get(key)) or core.decoded.get(key)) is None:
            return None
    for name, value in found.registers_read.items():
        if getattr(core.registers, name) != value:
            return None
    return found


def keep(core: Core, record: Call, decoded: Decoded) -> None:
    call = decoded.call
    if copy := _as_copy(decoded):
        _COPYING.setdefault(record.api, set()).add(record.overload)
        _add(_COPIES, _key_of_copy(core, record, call.origin.where)[0], copy, _KEPT_FOR_ANY_CORE)
        return
    key, has_tensors = _key_of(core, record)
    if not (has_tensors or decoded.steps or decoded.reports) and decoded.plan.answer is None:
        _add(_WITHOUT_TENSORS[core.sort], key, decoded, _KEPT_FOR_ANY_CORE)
    else:
        works = (it for step in decoded.steps if isinstance(step, PipeWork) for it in step.works)
        operands = (it for work in works if isinstance(work, PlacedWork) for it in (*work.sources, *work.writes))
        if all(isinstance(runs := it.region.index, slice) or runs.starts.size <= _RUNS_KEPT for it in operands):
            _add(core.decoded, key, decoded, _CALLS_KEPT)


def _add(calls: dict[Hashable, Kept], key: Hashable, new: Kept, most: int) -> None:
    if len(calls) >= most:
        calls.clear()  # a loop brings its calls back within one turn
    calls[key] = new


def _as_copy(decoded: Decoded) -> _Copy | None:
    call, places = decoded.call, decoded.call.places
    if not decoded.plan.holds_anywhere or decoded.reports:
        return None
    if names_an_address(call.api.name, call.overload, call.target.name):
        return None
    if len({it.space for it in places.values()}) < len(places):  # they might overlap
        return None
    match decoded.steps:
        case [PipeWork(pipe, steps)] if all(type(it) is PlacedWork and not it.unclaimed for it in steps):
            works = [it for it in steps if type(it) is PlacedWork]
            reaches = dict.fromkeys(places, 0)
            for it in (it.footprint for work in works for it in (*work.sources, *work.writes, *work.spoils)):
                reaches[it.place.name] = max(reaches[it.place.name], it.reach)
            return _Copy(replace(decoded, steps=[]), pipe, [(it.work, it.bases) for it in works], reaches)
    return None


def _key_of(core: Core, record: Call) -> tuple[Hashable, bool]:
    """All that decoding reads of a call, but for the registers. Also whether the call has tensors."""
    key: list[Hashable] = [record.api, record.overload, record.staging, record.unsure, *record.args]
    has_tensors = False
    for name, it in record.args.items():
        if type(it) is str:
            key.append(name in _NEW_EACH_TIME or core.numbers.get(it, it))
        elif type(it) is not Tensor:
            key.append(it)
        elif (binding := core.tensors.get(it.base)) and not binding.lease.ended:
            space, has_tensors = binding.lease.block.queue.space, True
            key.append((space, binding.address, binding.size, it.dtype, it.offset, it.size, it.trait, it.shape))
        else:
            has_tensors = True
            key.append(it)
    if has_tensors:  # no other call borrows temporary space
        key.append(core.lent_from)
    return tuple(key), has_tensors


def _key_of_copy(core: Core, record: Call, where: str) -> tuple[Hashable, dict[str, Place]]:
    """The same without the addresses. A tensor that runs to the end of GM is one tensor wherever it starts."""
    origin, places = Origin(record, where), {}
    key: list[Hashable] = [core.sort, core.registers.matmul_server, record.api, record.overload, record.staging]
    key += (record.unsure, *record.args)
    for name, it in record.args.items():
        if type(it) is Tensor:
            place = places[name] = place_of(core, origin, name, it)
            if place.space == "GM":
                lie = place.address % BLOCK_BYTES, it.size
            else:
                lie = place.address % core.device.target.memories[place.space].alignment, place.size
            key.append((place.space, lie, it.dtype, it.trait, it.shape))
        else:
            key.append(it if type(it) is not str else core.numbers.get(it, it))
    return tuple(key), places
