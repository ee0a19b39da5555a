"""The instructions. Each checks its call, then hands the data work to a pipe as a step."""

from collections.abc import Callable

from msgspec.structs import replace

from reference_model.errors import Origin
from reference_model.instructions import (
    allocation,
    atomics,
    between_cores,
    cube,
    deq_relu,
    dequant,
    events,
    gathers,
    high_level,
    moves,
    padded,
    progressions,
    queues,
    reductions,
    scalars,
    selection,
    sync,
    transposes,
    vector,
    vector_state,
)
from reference_model.instructions.effects import with_effects
from reference_model.machine.checks import check
from reference_model.machine.core import Core
from reference_model.machine.site import Site
from reference_model.record import Call
from specs import UsageError

# By API name, or else by the executor that its spec names. A result is a size, an ID or an answer.
_EXECUTORS: dict[str, Callable[[Site], int | None]] = {"vector": vector.execute, "AddDeqRelu": deq_relu.execute}
for _family in (
    allocation, atomics, between_cores, cube, dequant, events, gathers, high_level, moves, padded, progressions, queues,
    reductions, scalars, selection, sync, transposes, vector_state,
):  # fmt: skip
    _EXECUTORS.update(_family.EXECUTORS)


def _is_for_the_other_kind(site: Site) -> bool:
    """Both kinds of core run a mixed kernel's code, and the vendor's functions return at once on the wrong one."""
    if site.api.executor in ("program", "cores"):
        return False
    if site.core.kind == "vector":
        return site.has_rule("core-kind")
    return site.api.pipe == "V" or any(it.memory.space == "UB" for it in site.places.values())


def execute(core: Core, call: Call, where: str) -> int | None:
    site = Site(core, call, where)
    if site.api.name == "DataCopy" and (name := moves.cube_overloads(site)):
        site = Site(core, replace(call, api=name), where)
    executor = _EXECUTORS.get(site.api.name) or _EXECUTORS.get(site.api.executor)
    if executor is None:
        raise UsageError(f"{where}: {site.api.name} is a type, and cannot be called")
    moves.require_modelled(site)
    if core.device.is_mixed and _is_for_the_other_kind(site):
        return None
    check(site)
    if site.api.executor in ("cube", "irregular", "cores"):
        core.device.diagnostics.stop_after_errors()
    return with_effects(site, executor)


def finish(core: Core) -> None:
    """Ends a core's kernel, and checks what it leaves behind."""
    allocation.destroy_pipe(core, Origin(None, f"the end of the kernel on core {core.index}"))
    core.finish()
