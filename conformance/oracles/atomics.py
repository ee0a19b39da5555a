"""The atomic mode, which `Core.store` obeys."""

from functools import partial

from conformance.oracles.core import Core, Step, Steps, Typed, keep
from conformance.oracles.elementwise import FUNCTIONS
from specs import get_dtype


def _set(core: Core, call: Step, operation: str = "") -> None:
    core.atomic = (FUNCTIONS[operation], get_dtype(call.T)) if operation else None


def _set_type(core: Core, call: Step) -> None:
    core.atomic = (core.atomic or (FUNCTIONS["Add"],))[0], get_dtype(call.T)


def _get_config(core: Core, call: Step) -> None:
    number = ("NONE", "F32", "F16", "S16", "S32", "S8", "BF16").index(core.settings["store"].type.split("_")[1])
    for name, it in (("atomicType", number), ("atomicOp", 0)):
        core.names[f"{call.result}.{name}"] = Typed(it, get_dtype("uint16_t"))


STEPS: Steps = {
    "SetAtomicType": _set_type,
    "SetStoreAtomicConfig": keep("store"),
    "GetStoreAtomicConfig": _get_config,
    "SetAtomicAdd": partial(_set, operation="Add"),
    "SetAtomicMax": partial(_set, operation="Max"),
    "SetAtomicMin": partial(_set, operation="Min"),
    "SetAtomicNone": _set,
}
