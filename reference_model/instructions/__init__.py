"""The instructions, by family. Each turns a call into footprints and a meaning, or acts on the machine."""

from importlib import import_module
from pkgutil import iter_modules

from reference_model.errors import Origin
from reference_model.execution.executor import Executor
from reference_model.instructions.queues.allocation import destroy_pipe
from reference_model.machine.core import Core

_FAMILIES = [import_module(it.name) for it in iter_modules(__path__, f"{__name__}.")]
_EXECUTOR = Executor(
    {name: it for family in _FAMILIES for name, it in getattr(family, "INSTRUCTIONS", {}).items()},
    {name: it for family in _FAMILIES for name, it in getattr(family, "MACHINE_CALLS", {}).items()},
)
execute, plan = _EXECUTOR.execute, _EXECUTOR.plan


def finish(core: Core) -> None:
    """Ends a core's kernel, and checks what it leaves behind."""
    destroy_pipe(core, Origin(None, f"the end of the kernel on core {core.index}"))
    core.finish()
