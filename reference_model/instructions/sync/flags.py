"""Flags and barriers."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import MachineCall
from reference_model.machine.core import Core
from reference_model.machine.pipes import Flag


def _flag(call: BoundCall) -> Flag:
    return Flag(call.choice("event"), call.number("eventID"))


def _set_flag(core: Core, call: BoundCall) -> None:
    if not core.has_path(event := (flag := _flag(call)).event):
        where = f"a {core.kind} core of " * call.target.has_split_cores + call.target.name
        core.report("flag-path", f"{where} has no path for {event}", call.origin)
    core.pipes.set_flag(flag, call.origin)


def _wait_flag(core: Core, call: BoundCall) -> None:
    core.pipes.wait_flag(_flag(call), call.origin)


def _pipe_barrier(core: Core, call: BoundCall) -> None:
    core.pipes.barrier(call.text("pipe").removeprefix("PIPE_"), call.origin)


MACHINE_CALLS: dict[str, MachineCall] = {"SetFlag": _set_flag, "WaitFlag": _wait_flag, "PipeBarrier": _pipe_barrier}
