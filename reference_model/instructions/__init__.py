"""The instructions. Each checks its call, then hands the data work to a pipe as a step."""

from collections.abc import Callable

from msgspec.structs import replace

from reference_model.errors import Origin
from reference_model.instructions import (
    allocation,
    atomics,
    cube,
    deq_relu,
    events,
    high_level,
    moves,
    queues,
    scalars,
    sync,
    vector,
    vector_state,
)
from reference_model.machine.checks import check
from reference_model.machine.core import Core
from reference_model.machine.site import Site
from reference_model.record import Call
from specs import UsageError

# By API name, or else by the executor that its spec names. A result is a size, an ID or an answer.
_EXECUTORS: dict[str, Callable[[Site], int | None]] = {"vector": vector.execute, "AddDeqRelu": deq_relu.execute}
for _family in (allocation, atomics, cube, events, high_level, moves, queues, scalars, sync, vector_state):
    _EXECUTORS.update(_family.EXECUTORS)


def execute(core: Core, call: Call, where: str) -> int | None:
    site = Site(core, call, where)
    if site.api.name == "DataCopy" and (name := moves.cube_overloads(site)):
        site = Site(core, replace(call, api=name), where)
    executor = _EXECUTORS.get(site.api.name) or _EXECUTORS.get(site.api.executor)
    if executor is None:
        raise UsageError(f"{where}: {site.api.name} is a type, and cannot be called")
    check(site)
    if site.api.executor == "cube":
        core.device.diagnostics.stop_after_errors()
    return executor(site)


def finish(core: Core) -> None:
    """Ends a core's kernel, and checks what it leaves behind."""
    allocation.destroy_pipe(core, Origin(None, f"the end of the kernel on core {core.index}"))
    core.finish()
