"""Copies to and from the SPM buffer."""

from dataclasses import replace

from conformance.oracles.copies import copy
from conformance.oracles.core import Core, Step, Steps, keep


def _copy(core: Core, call: Step) -> None:
    whole, dtype = core.settings["spm"].workspace, (call.get("src") or call.dst).dtype
    parked = replace(whole, start=whole.start + call.offset * dtype.bits // 8, dtype=dtype)
    copy(core, call.changed(**{"dst" if "src" in call else "src": parked}))


STEPS: Steps = {"InitSpmBuffer": keep("spm"), "WriteSpmBuffer": _copy, "ReadSpmBuffer": _copy}
