"""Keeps what decoding made of a call, since most calls of a kernel repeat."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from reference_model.errors import Origin
from reference_model.execution.binding import BoundCall, Place, place_of
from reference_model.execution.footprints import Footprint
from reference_model.execution.overlap import Operand
from reference_model.execution.plan import Action, Plan, Report, Steered, Work
from reference_model.execution.rules import names_an_address
from reference_model.execution.works import PlacedWork
from reference_model.machine.core import Core
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.registers import Registers
from reference_model.record import Call, Tensor

_CALLS_KEPT, _BYTES_KEPT = 256, 1 << 14  # for each core; a listed byte takes eight to keep
_KEPT_FOR_ANY_CORE = 2048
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


class PipeWork(NamedTuple):
    pipe: str
    works: list[PlacedWork | PlacedSteered]


@dataclass(slots=True)
class Decoded:
    """All that is the same each time that a core makes this call."""

    call: BoundCall
    reports: list[Report] = field(default_factory=list)
    steps: list[PipeWork | Action] = field(default_factory=list)
    plan: Plan = field(default_factory=Plan)
    registers_read: dict[str, Any] = field(default_factory=dict)

    def holds_under(self, registers: Registers) -> bool:
        return not [name for name, value in self.registers_read.items() if getattr(registers, name) != value]


class _Copy(NamedTuple):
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

        works: list[PlacedWork | PlacedSteered] = [
            PlacedWork(it, [*map(placed, it.reads)], [*map(placed, it.writes)], [*map(placed, it.spoils)], (), bases)
            for it, bases in self.works
        ]
        known = self.decoded
        return Decoded(known.call, [], [PipeWork(self.pipe, works)], known.plan, known.registers_read)


_OF_ANY_CORE: dict[Hashable, Decoded] = {}  # flags, setters and queue calls are the same from one case to the next
_COPIES: dict[Hashable, _Copy] = {}
_COPYING: set[tuple[str, str]] = set()  # the APIs and overloads that are among those


def recalled(core: Core, record: Call, where: str) -> Decoded | None:
    """What an earlier call has shown of this one, if that still holds."""
    found = None
    if (record.api, record.overload) in _COPYING:
        key, places = _key_of_copy(core, record, where)
        found = copy.at(core, places) if (copy := _COPIES.get(key)) else None
    if found is None:
        key = _key_of(core, record)
        found = core.decoded.get(key) or _OF_ANY_CORE.get((core.sort, key))
    return found if found and found.holds_under(core.registers) else None


def keep(core: Core, record: Call, decoded: Decoded) -> None:
    call = decoded.call
    if copy := _as_copy(decoded):
        _COPYING.add((record.api, record.overload))
        _add(_COPIES, _key_of_copy(core, record, call.origin.where)[0], copy, _KEPT_FOR_ANY_CORE)
    elif not (call.places or decoded.steps or decoded.reports) and decoded.plan.answer is None:
        _add(_OF_ANY_CORE, (core.sort, _key_of(core, record)), decoded, _KEPT_FOR_ANY_CORE)
    else:
        works = (it for step in decoded.steps if isinstance(step, PipeWork) for it in step.works)
        regions = (region for it in works if isinstance(it, PlacedWork) for region, _ in it.accesses)
        if all(isinstance(it.index, slice) or it.size <= _BYTES_KEPT for it in regions):
            _add(core.decoded, _key_of(core, record), decoded, _CALLS_KEPT)


def _add(calls: dict[Hashable, Kept], key: Hashable, new: Kept, most: int) -> None:
    if len(calls) >= most:
        calls.clear()  # a loop brings its calls back within one turn
    calls[key] = new


def _as_copy(decoded: Decoded) -> _Copy | None:
    call, places = decoded.call, decoded.call.places
    if not decoded.plan.holds_anywhere or decoded.reports or names_an_address(call.api.name, call.target.name):
        return None
    if len({it.space for it in places.values()}) < len(places):  # they might overlap
        return None
    match decoded.steps:
        case [PipeWork(pipe, steps)] if all(type(it) is PlacedWork and not it.unclaimed for it in steps):
            works = [it for it in steps if type(it) is PlacedWork]
            touched = [it.footprint for work in works for it in (*work.sources, *work.writes, *work.spoils)]
            reaches = {name: max(it.reach for it in touched if it.place.name == name) for name in places}
            return _Copy(replace(decoded, steps=[]), pipe, [(it.work, it.bases) for it in works], reaches)
    return None


def _key_of(core: Core, record: Call) -> Hashable:
    """All that decoding reads of a call, but for the registers."""
    key: list[Hashable] = [record.api, record.overload, record.staging, record.unsure, *record.args]
    for name, it in record.args.items():
        if type(it) is not Tensor:
            key.append(it if type(it) is not str else name in _NEW_EACH_TIME or core.numbers.get(it, it))
        elif (binding := core.tensors.get(it.base)) and not binding.lease.ended:
            block = binding.lease.block.queue.space, binding.address, binding.size
            key.append((block, it.dtype, it.offset, it.size, it.trait, it.shape))
        else:
            key.append(it)
    key.append(core.framework and core.framework.cursors["UB"])
    return tuple(key)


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
