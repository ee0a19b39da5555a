"""The setters of the vector unit's registers."""

from conformance.oracles.core import ALL_LANES, Core, Step, Steps, keep


def _set_mask(core: Core, call: Step) -> None:
    if "len" in call:
        core.mask = call.len if call.maskMode == "COUNTER" else (1 << min(call.len, 128)) - 1
    else:
        core.mask = call.maskHigh << 64 | call.maskLow


def _initialise(core: Core, call: Step) -> None:
    core.mask, core.counter, core.atomic = ALL_LANES, False, None
    if "boundary" in core.target.kinds[core.kind].initialised:
        core.settings.update(boundary=0, padding=0)


STEPS: Steps = {
    "SetVectorMask": _set_mask,
    "ResetMask": lambda core, call: setattr(core, "mask", ALL_LANES),
    "SetMaskCount": lambda core, call: setattr(core, "counter", True),
    "SetMaskNorm": lambda core, call: setattr(core, "counter", False),
    "SetDeqScale": keep("deq"),
    "SetSaturationFlag": lambda core, call: core.settings.update({call.mode: call.enableSat}),
    "InitSocState": _initialise,
}
