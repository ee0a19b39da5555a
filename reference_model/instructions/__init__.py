"""The instructions, by family. Each turns a call into footprints and a meaning, or acts on the machine."""

from reference_model.errors import Origin
from reference_model.execution.executor import Executor
from reference_model.instructions import (
    atomics,
    between_cores,
    copies,
    cube_compute,
    cube_copies,
    cube_loads,
    cube_output,
    elementwise,
    gathers,
    high_level,
    progressions,
    queues,
    reductions,
    scalars,
    selection,
    sync,
    transposes,
    vector_state,
)
from reference_model.instructions.queues.allocation import destroy_pipe
from reference_model.machine.core import Core

_FAMILIES = (
    atomics,
    between_cores,
    copies,
    cube_compute,
    cube_copies,
    cube_loads,
    cube_output,
    elementwise,
    gathers,
    high_level,
    progressions,
    queues,
    reductions,
    scalars,
    selection,
    sync,
    transposes,
    vector_state,
)
_EXECUTOR = Executor(
    {name: it for family in _FAMILIES for name, it in getattr(family, "INSTRUCTIONS", {}).items()},
    {name: it for family in _FAMILIES for name, it in getattr(family, "MACHINE_CALLS", {}).items()},
)
execute, plan = _EXECUTOR.execute, _EXECUTOR.plan


def finish(core: Core) -> None:
    """Ends a core's kernel, and checks what it leaves behind."""
    destroy_pipe(core, Origin(None, f"the end of the kernel on core {core.index}"))
    core.finish()
