"""Takes each call through its rules and its plan, and hands the data work to a pipe."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, cast

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.errors import BrokenRule, Finding, Origin, RuleError
from reference_model.execution import traits
from reference_model.execution.binding import BoundCall, bind
from reference_model.execution.decoded import Decoded, PipeWork, PlacedSteered, WatchedRegisters, keep, recalled
from reference_model.execution.effects import plan_with_effects
from reference_model.execution.footprints import Footprint
from reference_model.execution.plan import Action, Instruction, MachineCall, Plan, Report, Steered, Work
from reference_model.execution.rules import open_constraints, rows_of
from reference_model.execution.works import PlacedWork, check_extent, placed
from reference_model.machine.core import Core
from reference_model.machine.hazards import Accesses, AccessKind
from reference_model.machine.memory import Memory, Region
from reference_model.machine.registers import AtomicMode, Registers
from reference_model.record import Call
from specs import UsageError, get_dtype
from specs.catalog import get_rule
from specs.formulas import value_of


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
            registers = core.registers
            if decoded := recalled(core, record, where):
                call = decoded.call
                origin = call.origin_of(record, where)
                if decoded.reports:
                    report_all(core, call, origin, decoded.reports)
            else:
                call = bind(core, record, where, cast(Registers, watched := WatchedRegisters(registers)))
                if core.device.is_mixed and _is_for_the_other_kind(call):
                    return None
                self._decode(core, decoded := Decoded(call))
                decoded.registers_read, origin = dict(watched.read), call.origin
                keep(core, record, decoded)
            for name in registers.unknown if decoded.registers_read else ():
                if name in decoded.registers_read:
                    core.rely_on(name, origin)
            machine_call = self.machine_calls.get(call.api.name)
            return machine_call(core, call.again(core, origin)) if machine_call else _run(core, decoded, origin)
        except BrokenRule as broken:
            raise RuleError(Finding(get_rule(broken.rule), broken.detail, Origin(record, where))) from None

    def _decode(self, core: Core, decoded: Decoded) -> None:
        call, reports, plan = decoded.call, decoded.reports, decoded.plan
        _require_modelled(call)
        reports += traits.reports(call)
        try:
            for constraint in open_constraints(call):
                if not constraint.holds:
                    reports.append(Report(constraint.rule.name, str(constraint)))
        except (ArithmeticError, AttributeError, LookupError, TypeError):
            # A formula may count on the rules before it, such as that the types are a row of the table.
            if not reports:
                raise
        report_all(core, call, call.origin, reports)
        if call.api.executor not in ("vector", "move", "program"):  # the others have no meaning after an error
            core.device.diagnostics.stop_after_errors()
        if call.api.name not in self.machine_calls:
            told = len(reports)
            try:
                try:
                    plan_with_effects(self._instruction(call), call, plan)
                finally:
                    reports += [it for it in plan.steps if isinstance(it, Report)]
                decoded.steps = _on_pipes(core, call, plan, reports)
            finally:
                report_all(core, call, call.origin, reports[told:])


def report_all(core: Core, call: BoundCall, origin: Origin, reports: Iterable[tuple[str, str]]) -> None:
    """Reports each rule, with its detail, if the spec gives it to the call, or if it is one for every call."""
    for name, detail in reports:
        if rule := call.rule(name) or (get_rule(name).for_every_api and get_rule(name)):
            core.device.diagnostics.report(rule, detail, origin)


def _is_for_the_other_kind(call: BoundCall) -> bool:
    """Both kinds of core run a mixed kernel's code, and the vendor's functions return at once on the wrong one."""
    if call.api.executor in ("program", "cores"):
        return False
    if call.core_kind == "vector":
        return call.rule("core-kind") is not None
    return (
        call.api.pipe == "V" or "borrows_ub" in call.api.facts or any(it.space == "UB" for it in call.places.values())
    )


def _require_modelled(call: BoundCall) -> None:
    """Refuses a route that the device has and the model lacks, before any rule can be blamed for it."""
    if call.target.name in call.api.unmodelled_on:
        raise UsageError(f"{call.origin}: {call.target.name} has this call; it is not modelled there")
    if (routes := call.api.unmodelled.get(call.target.name)) and " -> ".join(call.spaces) in routes:
        origin, to = call.spaces
        raise UsageError(f"{call.origin}: {call.target.name} has this copy from {origin} to {to}; it is not modelled")
    for what, formula in call.api.unmodelled_calls.items():
        exists = call.signature in rows_of(call.api.name, call.overload, call.target.name)
        if exists and value_of(formula, call):
            raise UsageError(f"{call.origin}: {what} is not modelled")
    if call.core_kind == "cube" and call.target.has_split_cores and not call.rule("core-kind"):
        if "borrows_ub" in call.api.facts:
            raise BrokenRule("core-kind", "it works through UB, and this is a cube core")
        for name, place in call.places.items():
            if place.space == "UB":
                raise BrokenRule("core-kind", f"{name} lies in UB, and this is a cube core")


def _on_pipes(core: Core, call: BoundCall, plan: Plan, reports: list[Report]) -> list[PipeWork | Action]:
    usual = route.pipe if (route := call.route) else call.api.pipe or "S"

    def pipe_of(step: Work | Steered | Action) -> str:
        return (step.pipe or usual) if isinstance(step, Work) else usual if isinstance(step, Steered) else ""

    def place(step: Any) -> PlacedWork | PlacedSteered:
        if isinstance(step, Work):
            return placed(core, call, replace(step, bases=(*step.bases, *plan.bases)) if plan.bases else step, reports)
        reports.extend(check_extent(step.by))
        return PlacedSteered(step, step.by.region(core), placed(core, call, step.at_most, []))

    steps: list[Any] = []
    for pipe, run in groupby((it for it in plan.steps if not isinstance(it, Report)), pipe_of):
        together = list(run)
        steps += [PipeWork.of(pipe, [place(it) for it in together])] if pipe else together
    return steps


def _steered_works(core: Core, call: BoundCall, it: PlacedSteered, reports: list[Report]) -> list[PlacedWork]:
    it.steered.decide(it.by.load(it.steered.by.dtype).data, plan := Plan())
    reports += [step for step in plan.steps if isinstance(step, Report)]
    return [placed(core, call, step, reports) for step in plan.steps if isinstance(step, Work)]


def _known_so_far(core: Core, call: BoundCall, work: PlacedSteered) -> list[PlacedWork]:
    if core.pipes.is_current(work.by):
        with suppress(BrokenRule):  # it is raised again when the work is performed, after any race
            return _steered_works(core, call, work, [])
    return [work.at_most]


def _run(core: Core, decoded: Decoded, origin: Origin) -> int | None:
    registers, call, plan = core.registers, decoded.call, decoded.plan
    for step in decoded.steps:
        if not isinstance(step, PipeWork):
            step(core, origin)
            continue
        if (accesses := step.accesses) is None or registers.atomic:
            accesses = _accesses_now(core, call, origin, step)
        unit = Unit(call.target, registers.saturation, core.device.ledger, pool=core.device.pool)
        core.issue(step.pipe, origin, accesses, DataWork(core, call, origin, step.works, unit, registers.atomic))
    for name, value in plan.sets.items():
        registers.set(name, value, origin)
    for name in plan.forgets:
        registers.forget(name, origin)
    if plan.answer is None:
        return None
    if (call := call.again(core, origin)).args.get("result"):
        _keep_answer(core, call, call.text("result"), plan.answer)
    if isinstance(plan.answer, Footprint):
        return core.answer(plan.answer.region(core), plan.answer.dtype, origin)
    return plan.answer


def _accesses_now(core: Core, call: BoundCall, origin: Origin, step: PipeWork) -> Accesses:
    accesses: list[tuple[Region, AccessKind]] = []
    for work in step.works:
        for known in (work,) if isinstance(work, PlacedWork) else _known_so_far(core, call, work):
            own = known.atomic_accesses(mode) if (mode := core.registers.atomic) else known.accesses
            accesses += _after_loads(core, origin, known.work, step.pipe, own) if known.work.loaded_by else own
    return accesses


def _after_loads(core: Core, origin: Origin, work: Work, pipe: str, accesses: Accesses) -> Accesses:
    """Hands the reads that earlier pipes do to those, and gives the accesses that are left."""
    by_pipe: dict[str, list[tuple[Region, AccessKind]]] = {pipe: []}
    for region, kind in accesses:
        loader = work.loaded_by.get(region.memory.space, pipe) if kind == "read" else pipe
        by_pipe.setdefault(loader, []).append((region, kind))
    for loader in [it for it in by_pipe if it != pipe]:
        core.issue(loader, origin, by_pipe[loader], lambda: None)
        core.pipes.order(loader, pipe, origin)
    return by_pipe[pipe]


def _keep_answer(core: Core, call: BoundCall, name: str, answer: int | Footprint) -> None:
    """For a later SetValue of the same case. Each of several results is `name.parameter`."""
    results, byte = call.api.results(call.overload), get_dtype("uint8_t")
    declared = call.api.parameters[results[0]].type.rstrip("&") if results else call.api.returns
    width = get_dtype(call.types.get(declared, "uint8_t" if declared == "bool" else declared)).size_of(1)
    size = width * max(len(results), 1)
    held = Region(Memory(name, "S", size, marked=core.device.ledger is not None), slice(0, size))
    for at, it in enumerate([f"{name}.{it}" for it in results] or [name]):
        core.scalars[it] = held.part(at * width, (at + 1) * width)
    if isinstance(answer, Footprint):
        register = answer.region(core)
        core.issue("S", call.origin, [], lambda: held.store(register.load(byte)))
    else:
        held.store(Values(byte, np.frombuffer(answer.to_bytes(size, "little"), np.uint8)))


class DataWork(Struct, frozen=True, eq=False):
    """The part of a call that depends on data, as a step for its pipe."""

    core: Core
    call: BoundCall  # or an earlier one that was decoded alike
    origin: Origin
    works: Sequence[PlacedWork | PlacedSteered]
    unit: Unit
    atomic: AtomicMode | None

    def _report(self, rule: str, detail: str) -> None:
        report_all(self.core, self.call, self.origin, [(rule, detail)])

    def __call__(self) -> None:
        core, call, unit, atomic, report = self.core, self.call, self.unit, self.atomic, self._report
        watch = partial(core.device.on_work, core.index, self.origin, bool(atomic)) if core.device.on_work else None
        try:
            for work in self.works:
                if isinstance(work, PlacedWork):
                    work.perform(unit, atomic, report, watch)
                    continue
                reports: list[Report] = []
                steered = _steered_works(core, call, work, reports)
                report_all(core, call, self.origin, reports)
                for one in steered:
                    one.perform(unit, atomic, report, watch)
        except BrokenRule as broken:
            raise RuleError(Finding(get_rule(broken.rule), broken.detail, self.origin)) from None
