"""The atomic mode, which `Core.store` obeys."""

from functools import partial

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elementwise import FUNCTIONS
from specs import get_dtype


def _set(core: Core, call: Step, operation: str = "") -> None:
    core.atomic = (FUNCTIONS[operation], get_dtype(call.T)) if operation else None


STEPS: Steps = {
    "SetAtomicAdd": partial(_set, operation="Add"),
    "SetAtomicMax": partial(_set, operation="Max"),
    "SetAtomicMin": partial(_set, operation="Min"),
    "SetAtomicNone": _set,
}
