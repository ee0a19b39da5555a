"""Keeps what decoding made of a call, since most calls of a kernel repeat."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Action, Plan, Report, Steered
from reference_model.execution.works import PlacedWork
from reference_model.machine.core import Core
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.registers import Registers
from reference_model.record import Call, Tensor

_CALLS_KEPT, _BYTES_KEPT = 256, 1 << 14  # for each core; a listed byte takes eight to keep
_NEW_EACH_TIME = ("result", "tensor")  # the names that a kernel gives its tensors, which no rule reads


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
    in_gm: int | None  # the offset of its first tensor in GM
    reports: list[Report] = field(default_factory=list)
    steps: list[PipeWork | Action] = field(default_factory=list)
    plan: Plan = field(default_factory=Plan)
    registers_read: dict[str, Any] = field(default_factory=dict)

    def steps_for(self, registers: Registers, in_gm: int | None) -> list[PipeWork | Action] | None:
        """Its steps, if they still hold. Those of a plain copy hold further along in GM too, as far as they fit."""
        for name, value in self.registers_read.items():
            if getattr(registers, name) != value:
                return None
        if in_gm == self.in_gm:
            return self.steps
        if not self.plan.holds_along_gm or self.reports or in_gm is None or self.in_gm is None:
            return None
        tensor, place = next((self.call.args[name], it) for name, it in self.call.places.items() if it.space == "GM")
        if not (isinstance(tensor, Tensor) and 0 <= in_gm <= place.capacity - (tensor.size or 0)):
            return None
        steps: list[PipeWork | Action] = []
        for step in self.steps:
            if isinstance(step, PipeWork):
                works = [it.along_gm(in_gm - self.in_gm) for it in step.works if isinstance(it, PlacedWork)]
                if any(it.stop > it.memory.size for work in works for it, _ in work.accesses):
                    return None
                step = PipeWork(step.pipe, [*works])
            steps.append(step)
        return steps


def key_of(core: Core, record: Call) -> tuple[Hashable, int | None]:
    """All that decoding reads of a call, but for the registers and the offset in GM, which comes second."""
    framework, in_gm = core.framework, None
    key: list[Hashable] = [record.api, record.overload, record.staging, record.unsure, *record.args]
    for name, it in record.args.items():
        if type(it) is not Tensor:
            key.append(it if type(it) is not str else name in _NEW_EACH_TIME or core.numbers.get(it, it))
        elif (binding := core.tensors.get(it.base)) and not binding.lease.ended:
            block = binding.lease.block.queue.space, binding.address, binding.size
            key.append((block, it.dtype, it.offset, it.size, it.trait, it.shape))
        elif in_gm is None and it.base in core.device.buffers:
            in_gm = it.offset
            key.append((it.base, it.dtype, in_gm % BLOCK_BYTES, it.size, it.trait, it.shape))
        else:
            key.append(it)
    return (framework and framework.cursors["UB"], *key), in_gm


_OF_ANY_CORE: dict[Hashable, Decoded] = {}  # flags and queue calls are the same from one case to the next


def _on_any_core(core: Core, key: Hashable) -> Hashable:
    return core.device.target.name, core.kind, core.device.is_mixed, key


def kept(core: Core, key: Hashable) -> Decoded | None:
    if (found := core.decoded.get(key)) is None and (found := _OF_ANY_CORE.get(_on_any_core(core, key))):
        _add(core.decoded, key, found, _CALLS_KEPT)
    return found


def _add(calls: dict[Hashable, Decoded], key: Hashable, decoded: Decoded, most: int) -> None:
    if len(calls) >= most:
        del calls[next(iter(calls))]
    calls[key] = decoded


def keep(core: Core, key: Hashable, decoded: Decoded, *, for_any_core: bool) -> None:
    if for_any_core and not decoded.reports:
        _add(_OF_ANY_CORE, _on_any_core(core, key), decoded, 8 * _CALLS_KEPT)
    works = (it for step in decoded.steps if isinstance(step, PipeWork) for it in step.works)
    regions = (region for it in works if isinstance(it, PlacedWork) for region, _ in it.accesses)
    if all(isinstance(it.index, slice) or it.size <= _BYTES_KEPT for it in regions):
        _add(core.decoded, key, decoded, _CALLS_KEPT)
