"""The instructions. Each checks its call, then hands the data work to a pipe as a step."""

from collections.abc import Callable

from reference_model.instructions import deq_relu, moves, sync, vector, vector_state
from reference_model.machine.checks import check
from reference_model.machine.core import Core
from reference_model.machine.site import Site
from reference_model.record import Call

# By API name, or else by the executor that its spec names.
_EXECUTORS: dict[str, Callable[[Site], None]] = {
    "vector": vector.execute,
    "AddDeqRelu": deq_relu.execute,
    **moves.EXECUTORS,
    **sync.EXECUTORS,
    **vector_state.EXECUTORS,
}


def execute(core: Core, call: Call, where: str) -> None:
    site = Site(core, call, where)
    check(site)
    (_EXECUTORS.get(site.api.name) or _EXECUTORS[site.api.executor])(site)
