"""The setters of the vector unit's registers."""

from conformance.oracles.core import ALL_LANES, Core, Step, Steps, Typed, keep
from conformance.oracles.elements import BYTE, HALF
from specs import get_dtype


def _set_mask(core: Core, call: Step) -> None:
    if "len" in call:
        core.mask = call.len if call.maskMode == "COUNTER" else (1 << min(call.len, 128)) - 1
    else:
        core.mask = call.maskHigh << 64 | call.maskLow


def _initialise(core: Core, call: Step) -> None:
    core.mask, core.counter, core.atomic = ALL_LANES, False, None
    if "boundary" in core.target.kinds[core.kind].initialised:
        core.settings.update(boundary=0, padding=0)


def _get_flag(core: Core, call: Step) -> None:
    s = core.setting(HALF, HALF)
    flags = {"FLOAT": s.saturate_floats, "INT": s.saturate_integers, "CAST": s.saturate_casts}
    core.names[call.result] = Typed(int(flags[call.mode]), BYTE)


def _get_ctrl(core: Core, call: Step) -> None:
    core.names[call.result] = Typed(1 - core.setting(HALF, HALF).saturate_floats, get_dtype("int64_t"))


STEPS: Steps = {
    "GetSaturationFlag": _get_flag,
    "GetCtrlSpr": _get_ctrl,
    "SetCtrlSpr": lambda core, call: core.settings.update(FLOAT=call.value == 0),
    "SetVectorMask": _set_mask,
    "ResetMask": lambda core, call: setattr(core, "mask", ALL_LANES),
    "SetMaskCount": lambda core, call: setattr(core, "counter", True),
    "SetMaskNorm": lambda core, call: setattr(core, "counter", False),
    "SetDeqScale": keep("deq"),
    "SetSaturationFlag": lambda core, call: core.settings.update({call.mode: call.enableSat}),
    "InitSocState": _initialise,
}
