"""A case whose calls have been checked once, as steps that can run on any data."""

import weakref
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from reference_model import instructions
from reference_model.arithmetic.pooling import Pool
from reference_model.arithmetic.values import Values
from reference_model.errors import Finding
from reference_model.execution.stacking import Stack, stack_of
from reference_model.expectations.claims import Expected, by_row, in_one
from reference_model.expectations.ledger import Ledger
from reference_model.machine.core import Core, Device
from reference_model.machine.hazards import History, NoHistory
from reference_model.machine.memory import Memory, Region
from reference_model.machine.pipes import Step
from reference_model.machine.signals import Blocked, deadlock
from reference_model.numerics.formats import Bytes
from reference_model.record import Buffer, Call, Case
from specs import UsageError, get_api, get_dtype, get_target
from specs.schema import DType

_STRETCH_BYTES = 1 << 20


@dataclass(frozen=True)
class Outcome:
    """Each output buffer by name. `expected` is empty unless expectations were asked for."""

    outputs: dict[str, Bytes]
    expected: dict[str, Expected]
    warnings: list[Finding]


def structure_of(case: Case) -> object:
    return case.target, case.cores, [(it.name, it.role, it.dtype, it.size) for it in case.buffers]


def _data(buffer: Buffer) -> bytes:
    if len(buffer.data) != buffer.size:
        raise UsageError(f"buffer {buffer.name} has {len(buffer.data)} bytes of data, not {buffer.size}")
    return buffer.data


def _contents(buffer: Buffer) -> bytes | None:
    return None if buffer.role == "out" else _data(buffer)


def _runs_as_written(case: Case) -> bool:
    """Whether it has one vector core, on which only the flags of its staging order the calls."""
    tested = {case.api, *(it.api for core in case.cores for it in core.calls if not it.staging)}
    is_alone = [it.kind for it in case.cores] == ["vector"]
    return is_alone and all(it and get_api(it).executor not in ("program", "cores") for it in tested)


def _without_flags(case: Case) -> Case:
    (core,) = case.cores
    calls = tuple(it for it in core.calls if get_api(it.api).family != "sync")
    return replace(case, cores=(replace(core, calls=calls),))


def issue_calls(device: Device, case: Case) -> None:
    for buffer in case.buffers:
        device.add_buffer(buffer.name, buffer.size, _contents(buffer))
    cores = [device.add_core(program.kind) for program in case.cores]
    for core in cores:  # an exported case always has a TPipe, whether or not its calls name one
        for register in core.spec.initialised:
            del core.registers.unknown[register]
    left = {core: deque(enumerate(program.calls)) for core, program in zip(cores, case.cores, strict=True)}
    while left:
        blocked = [it for core in list(left) if (it := _go_on(core, left))]
        if blocked and not any(it.may_go_on() for it in blocked):
            raise deadlock(blocked)


def _go_on(core: Core, left: dict[Core, deque[tuple[int, Call]]]) -> Blocked | None:
    """Runs a core until it ends or must wait for another."""
    calls = left[core]
    while calls:
        try:
            instructions.execute(core, calls[0][1], f"core {core.index}, call {calls[0][0]}")
        except Blocked as blocked:
            return blocked.with_traceback(None)  # which would keep every caller's arrays in a cycle
        calls.popleft()
    instructions.finish(core)
    del left[core]
    return None


def _dismantle(device: Device, steps: list[Step]) -> None:
    steps.clear()
    device.close()


class CheckedCase:
    """Making one raises RuleError. Cases that run together are given one ledger and one pool."""

    def __init__(
        self, case: Case, *, expectations: bool, auto_sync: bool = True, quiet: bool = False,
        shared: tuple[Ledger, Pool] | None = None, has_no_race: bool = False,
    ) -> None:  # fmt: skip
        self._case = case
        self._loaded: Case | None = case  # whose data lies in GM, as the checks change none of it
        self._steps: list[Step] = []
        target = get_target(case.target)
        self.device = Device(target, self._steps.append, expectations=expectations, auto_sync=auto_sync)
        self.device.is_quiet = quiet
        if shared:
            self.device.ledger, self.device.pool = shared
        weakref.finalize(self, _dismantle, self.device, self._steps)
        self.device.history = History(is_lazy=True)  # the steps keep every access in any case
        if has_no_race and _runs_as_written(case):
            self.device.history, case = NoHistory(), _without_flags(case)
        issue_calls(self.device, case)

    def fits(self, case: Case) -> bool:
        return not self.device.reads_data_early and structure_of(case) == structure_of(self._case)

    def readings(self) -> list[tuple[Call, Expected]]:
        """What scalar code has read in the last run, each with the call that read it."""
        ledger, cores = self.device.ledger, self.device.cores
        assert ledger is not None
        return [(origin.call, _expected(ledger, it)) for core in cores for origin, it in core.readings if origin.call]

    def stack(self) -> Stack | None:
        if self.device.reads_data_early or self._diverges:
            return None
        return stack_of(self._steps, self.device.buffers.values())

    def run_stacked(self, stack: Stack, cases: Sequence[Case]) -> list[dict[str, Expected]]:
        buffers, ledger = self.device.buffers, self.device.ledger
        assert ledger is not None
        columns = [it for it in zip(*(case.buffers for case in cases), strict=True) if it[0].role != "out"]
        memories = stack.run(len(cases), {buffers[it[0].name]: b"".join(map(_data, it)) for it in columns})
        expected: list[dict[str, Expected]] = [{} for _ in cases]
        for buffer in (it for it in self._case.buffers if it.role != "in"):
            memory = memories[buffers[buffer.name]]
            held = Region(memory, slice(0, memory.size)).load(get_dtype(buffer.dtype)).reshape(len(cases), -1)
            for its, row in zip(expected, by_row(_expected(ledger, held)), strict=True):
                its[buffer.name] = row
        return expected

    @cached_property
    def _diverges(self) -> bool:
        return any(call.unsure for program in self._case.cores for call in program.calls)

    @np.errstate(all="ignore")
    def perform(self, case: Case) -> None:
        device = self.device
        for memory in () if self._loaded else device.local_memories:
            memory.reset()
        device.caches.drop_all()
        for core in device.cores:
            core.readings.clear()
        for buffer in () if case is self._loaded else case.buffers:
            device.buffers[buffer.name].reset(_contents(buffer))
        self._loaded = None
        for step in self._steps:
            step()

    def run(self, case: Case, *, is_last: bool = False) -> Outcome:
        self.perform(case)
        device = self.device
        for it in case.buffers if is_last else ():
            if it.role == "in":
                device.buffers[it.name].release()
        judged = [(device.buffers[it.name], get_dtype(it.dtype)) for it in case.buffers if it.role != "in"]
        outputs = {memory.name: memory.data.copy() for memory, _ in judged}
        expected = {}
        if ledger := device.ledger:
            expected = {it.name: _expected_in(ledger, it, dtype, diverges=self._diverges) for it, dtype in judged}
        return Outcome(outputs, expected, device.diagnostics.findings)


def _expected_in(ledger: Ledger, memory: Memory, dtype: DType, *, diverges: bool) -> Expected:
    """A stretch at a time, since the working arrays are many times the size of what they describe."""
    whole = Region(memory, slice(0, memory.size))
    if memory.size <= _STRETCH_BYTES:
        return _expected(ledger, whole.load(dtype), diverges=diverges)
    stretches = (whole.part(at, at + _STRETCH_BYTES) for at in range(0, memory.size, _STRETCH_BYTES))
    parts = (_expected(ledger, it.load(dtype), diverges=diverges) for it in stretches)
    return in_one(parts, dtype, dtype.elements_in(memory.size))


def _expected(ledger: Ledger, held: Values, *, diverges: bool = False) -> Expected:
    if held.marks is None and held.written is None and not diverges:
        return ledger.expected(held.dtype, held.data, None, None)
    marks = np.zeros(held.data.shape, np.uint8) if held.marks is None else held.marks
    if diverges:  # the calls that a device makes instead may write what these leave alone
        marks = np.where(marks == 0, ledger.marks("follows-inexact"), marks)
    if held.written is not None:
        marks = np.where(held.written, marks, ledger.marks("uninitialised"))
    return ledger.expected(held.dtype, held.data, marks, held.ends)
