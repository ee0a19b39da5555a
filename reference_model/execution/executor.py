"""Takes each call through its rules and its plan, and hands the data work to a pipe."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, cast

from reference_model.arithmetic.unit import Unit
from reference_model.errors import BrokenRule, Finding, Origin, RuleError
from reference_model.execution import traits
from reference_model.execution.binding import BoundCall, bind
from reference_model.execution.effects import plan_with_effects
from reference_model.execution.footprints import Footprint
from reference_model.execution.plan import Action, Instruction, MachineCall, Plan, Report, Steered, Work
from reference_model.execution.rules import constraints, rows_of
from reference_model.execution.works import PlacedWork, check_atomic_alignment, check_extent, placed
from reference_model.machine.core import REGISTER_SPACE, Core
from reference_model.machine.hazards import AccessKind
from reference_model.machine.memory import Region
from reference_model.machine.registers import AtomicMode, Registers
from reference_model.record import Call, Tensor
from specs import UsageError
from specs.catalog import get_rule
from specs.formulas import value_of

_CALLS_KEPT, _BYTES_KEPT = 256, 1 << 14  # for each core; a listed byte takes eight to keep


class _Watched:
    """Registers that remember which of them were read. A plan holds for as long as those stay as they were."""

    def __init__(self, registers: Registers) -> None:
        self._registers = registers
        self.read: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._registers, name)
        self.read[name] = dict(value) if isinstance(value, dict) else value
        return value


class _PlacedSteered(NamedTuple):
    steered: Steered
    by: Region
    at_most: PlacedWork


class _PipeWork(NamedTuple):
    pipe: str
    works: list[PlacedWork | _PlacedSteered]


@dataclass(slots=True)
class _Decoded:
    """All that is the same each time that a core makes this call."""

    reports: list[Report] = field(default_factory=list)
    steps: list[_PipeWork | Action] = field(default_factory=list)
    plan: Plan = field(default_factory=Plan)
    registers_read: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Executor:
    """Both tables go by an API's name, or else by the `executor` that its spec names."""

    instructions: Mapping[str, Instruction]
    machine_calls: Mapping[str, MachineCall]

    def plan(self, call: BoundCall) -> Plan:
        """The footprints and meanings of a call that keeps its rules. It needs no core."""
        plan_with_effects(self._instruction(call), call, plan := Plan())
        return plan

    def _instruction(self, call: BoundCall) -> Instruction:
        if instruction := self.instructions.get(call.api.name) or self.instructions.get(call.api.executor):
            return instruction
        raise UsageError(f"{call.origin.where}: {call.api.name} is a type, and cannot be called")

    def execute(self, core: Core, record: Call, where: str) -> int | None:
        try:
            watched = _Watched(core.registers)
            call = bind(core, record, where, cast(Registers, watched))
            if core.device.is_mixed and _is_for_the_other_kind(call):
                return None
            machine_call = self.machine_calls.get(call.api.name)
            key = _key(call)
            decoded: _Decoded | None = core.decoded.get(key)
            if decoded and all(getattr(core.registers, name) == it for name, it in decoded.registers_read.items()):
                report_all(core, call, decoded.reports)
            else:
                decoded = self._decode(core, call, planned=machine_call is None)
                decoded.registers_read = watched.read
                _keep(core, key, decoded)
            for name in decoded.registers_read.keys() & core.registers.unknown.keys():
                core.rely_on(name, call.origin)
            return machine_call(core, call) if machine_call else _run(core, call, decoded)
        except BrokenRule as broken:
            raise RuleError(Finding(get_rule(broken.rule), broken.detail, Origin(record, where))) from None

    def _decode(self, core: Core, call: BoundCall, *, planned: bool) -> _Decoded:
        decoded = _Decoded()
        reports, plan = decoded.reports, decoded.plan
        _require_modelled(call)
        reports += traits.reports(call)
        try:
            for constraint in constraints(call):
                if not constraint.holds:
                    reports.append(Report(constraint.rule.name, str(constraint)))
        except (ArithmeticError, AttributeError, LookupError, TypeError):
            # A formula may count on the rules before it, such as that the types are a row of the table.
            if not reports:
                raise
        report_all(core, call, reports)
        if call.api.executor not in ("vector", "move", "program"):  # the others have no meaning after an error
            core.device.diagnostics.stop_after_errors()
        if planned:
            told = len(reports)
            try:
                try:
                    plan_with_effects(self._instruction(call), call, plan)
                finally:
                    reports += [it for it in plan.steps if isinstance(it, Report)]
                decoded.steps = _on_pipes(core, call, plan, reports)
            finally:
                report_all(core, call, reports[told:])
        return decoded


def report_all(core: Core, call: BoundCall, reports: Iterable[tuple[str, str]]) -> None:
    """Reports each rule, with its detail, if the spec gives it to the call, or if it is one for every call."""
    for name, detail in reports:
        if rule := call.rule(name) or (get_rule(name).for_every_api and get_rule(name)):
            core.device.diagnostics.report(rule, detail, call.origin)


def _is_for_the_other_kind(call: BoundCall) -> bool:
    """Both kinds of core run a mixed kernel's code, and the vendor's functions return at once on the wrong one."""
    if call.api.executor in ("program", "cores"):
        return False
    if call.core_kind == "vector":
        return call.rule("core-kind") is not None
    return call.api.pipe == "V" or any(it.space == "UB" for it in call.places.values())


def _require_modelled(call: BoundCall) -> None:
    """Refuses a route that the device has and the model lacks, before any rule can be blamed for it."""
    if (routes := call.api.unmodelled.get(call.target.name)) and " -> ".join(call.spaces) in routes:
        origin, to = call.spaces
        raise UsageError(f"{call.origin}: {call.target.name} has this copy from {origin} to {to}; it is not modelled")
    for what, formula in call.api.unmodelled_calls.items():
        exists = call.signature in rows_of(call.api.name, call.overload, call.target.name)
        if exists and value_of(formula, cast(Mapping[str, Any], call)):
            raise UsageError(f"{call.origin}: {what} is not modelled")
    if call.core_kind == "cube" and call.target.has_split_cores and not call.rule("core-kind"):
        for name, place in call.places.items():
            if place.space == "UB":
                raise BrokenRule("core-kind", f"{name} lies in UB, and this is a cube core")


def _key(call: BoundCall) -> Hashable:
    """The name that a call gives a tensor is new each time, and changes nothing."""
    record, args = call.record, list[Hashable]()
    for name, it in call.args.items():
        if isinstance(it, Tensor):
            args.append((it.trait, it.shape, call.places.get(name, it)))
        elif name not in ("result", "tensor"):
            args.append(call.numbers.get(it, it) if isinstance(it, str) else it)
    return record.api, record.overload, record.staging, record.unsure, call.lent_from, *args


def _keep(core: Core, key: Hashable, decoded: _Decoded) -> None:
    works = (it for step in decoded.steps if isinstance(step, _PipeWork) for it in step.works)
    regions = (region for it in works if isinstance(it, PlacedWork) for region, _ in _accesses(it, atomic=False))
    if all(isinstance(it.index, slice) or it.size <= _BYTES_KEPT for it in regions):
        if len(core.decoded) >= _CALLS_KEPT:
            core.decoded.pop(next(iter(core.decoded)))
        core.decoded[key] = decoded


def _on_pipes(core: Core, call: BoundCall, plan: Plan, reports: list[Report]) -> list[_PipeWork | Action]:
    usual = route.pipe if (route := call.route) else call.api.pipe or "S"

    def pipe_of(step: Work | Steered | Action) -> str:
        return (step.pipe or usual) if isinstance(step, Work) else usual if isinstance(step, Steered) else ""

    def place(step: Any) -> PlacedWork | _PlacedSteered:
        if isinstance(step, Work):
            return placed(core, call, replace(step, bases=(*step.bases, *plan.bases)) if plan.bases else step, reports)
        reports.extend(check_extent(step.by))
        return _PlacedSteered(step, step.by.region(core), placed(core, call, step.at_most, []))

    steps: list[Any] = []
    for pipe, run in groupby((it for it in plan.steps if not isinstance(it, Report)), pipe_of):
        together = list(run)
        steps += [_PipeWork(pipe, [place(it) for it in together])] if pipe else together
    return steps


def _accesses(work: PlacedWork, *, atomic: bool) -> list[tuple[Region, AccessKind]]:
    accesses: list[tuple[Region, AccessKind]] = [(it.region, "read") for it in work.sources]
    for it in (*work.spoils, *work.writes, *(to for part in work.parts for to in part.writes)):
        accesses.append((it.region, "atomic" if atomic and it.region.memory.space == "GM" else "write"))
    # A register belongs to one pipe, which keeps its own uses of it in order.
    return [it for it in accesses if it[0].size and it[0].memory.space != REGISTER_SPACE]


def _steered_works(core: Core, call: BoundCall, it: _PlacedSteered, reports: list[Report]) -> list[PlacedWork]:
    it.steered.decide(it.by.load(it.steered.by.dtype).data, plan := Plan())
    reports += [step for step in plan.steps if isinstance(step, Report)]
    return [placed(core, call, step, reports) for step in plan.steps if isinstance(step, Work)]


def _run(core: Core, call: BoundCall, decoded: _Decoded) -> int | None:
    registers, origin, plan = core.registers, call.origin, decoded.plan
    for step in decoded.steps:
        if not isinstance(step, _PipeWork):
            step(core, origin)
            continue
        accesses: list[tuple[Region, AccessKind]] = []
        for work in step.works:
            known: Sequence[PlacedWork] = [work] if isinstance(work, PlacedWork) else [work.at_most]
            if isinstance(work, _PlacedSteered) and core.pipes.is_current(work.by):
                with suppress(BrokenRule):  # it is raised again when the work is performed, after any race
                    known = _steered_works(core, call, work, [])
            accesses += [it for one in known for it in _accesses(one, atomic=registers.atomic is not None)]
            for to in (it for one in known for it in one.writes if it.region.memory.space == "GM"):
                if registers.atomic:
                    check_atomic_alignment(to, registers.atomic)
        unit = Unit(call.target, registers.saturation, core.device.ledger)
        core.issue(step.pipe, origin, accesses, partial(_perform, core, call, step.works, unit, registers.atomic))
    for name, value in plan.sets.items():
        registers.set(name, value, origin)
    for name in plan.forgets:
        registers.forget(name, origin)
    if isinstance(plan.answer, Footprint):
        return core.answer(plan.answer.region(core), plan.answer.dtype, origin)
    return plan.answer


def _perform(
    core: Core, call: BoundCall, works: Sequence[PlacedWork | _PlacedSteered], unit: Unit, atomic: AtomicMode | None
) -> None:
    def report(rule: str, detail: str) -> None:
        report_all(core, call, [(rule, detail)])

    try:
        for work in works:
            reports: list[Report] = []
            for one in [work] if isinstance(work, PlacedWork) else _steered_works(core, call, work, reports):
                report_all(core, call, reports)
                reports.clear()
                one.perform(unit, atomic, report)
    except BrokenRule as broken:
        raise RuleError(Finding(get_rule(broken.rule), broken.detail, call.origin)) from None
