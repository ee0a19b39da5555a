"""Comparisons, which make one bit for each lane, and Select, which follows such bits."""

import operator
from dataclasses import replace

import numpy as np

from conformance.oracles.core import Core, Step, Steps, Typed
from conformance.oracles.elements import BYTE, UNDEFINED, Array, doubt, lifted
from conformance.oracles.memory import View, axes

_PACK = np.frompyfunc(lambda *bits: doubt(*bits) or sum(it << at for at, it in enumerate(bits)), 8, 1)
_BIT = np.frompyfunc(lambda byte, at: doubt(byte) or byte >> at & 1, 2, 1)
_CHOOSE = np.frompyfunc(lambda bit, first, second: doubt(bit) or (first if bit else second), 3, 1)


def bits_of(view: View, index: Array) -> Array:
    found: Array = _BIT(view.as_bytes.get(index // 8), index % 8)
    return found


def _sources(call: Step, repeat: object, lanes: Array) -> list[Array]:
    tensors = [call.read(it, repeat, lanes) for it in ("src", "src0", "src1") if it in call]
    return tensors + [it.element for it in call.scalars]


def _compared(call: Step, repeat: object, lanes: Array) -> Array:
    """Any comparison with a NaN is false."""
    dtype, holds = (call.get("src") or call.src0).dtype, getattr(operator, call.cmpMode.lower())
    return lifted(lambda a, b: a == a and b == b and holds(a, b), BYTE, dtype, dtype)(*_sources(call, repeat, lanes))


def _compare(core: Core, call: Step) -> None:
    width = 8 * (call.get("src") or call.src0).c0
    bits = _compared(call, *axes(call.count // width if "count" in call else call.repeatTime, width))
    call.dst.as_bytes.put(np.arange(bits.size // 8), _PACK(*bits.reshape(-1, 8).T))


def _compare_to_register(core: Core, call: Step) -> None:
    bits = np.zeros(128, object)
    for repeat, lanes in core.repeats(call, 8 * call.src0.c0)[:1]:
        bits[lanes] = _compared(call, repeat, lanes)
    core.settings["comparison"] = _PACK(*bits.reshape(-1, 8).T)


def _select(core: Core, call: Step, *scalar: Typed) -> None:
    width = 8 * call.dst.c0
    for repeat, lanes in core.repeats(call, width):
        bits = bits_of(call.selMask, lanes + repeat * width * (call.selMode != "VSEL_CMPMASK_SPR"))
        sources = *_sources(call, repeat, lanes), *(it.element for it in scalar)
        call.dst.put(call.place("dst", repeat, lanes), _CHOOSE(bits, *sources))


def _select_by_register(core: Core, call: Step) -> None:
    held, call = core.fresh("UB", 16, BYTE), call.changed(isSetMask=False)
    held.put(range(16), core.settings["comparison"])
    if "selMask" in call:
        scalar = Typed(replace(held, dtype=call.dst.dtype).get(0).item(), call.dst.dtype)
        return _select(core, call.changed(selMode="VSEL_TENSOR_SCALAR_MODE"), scalar)
    if call.selMode == "VSEL_TENSOR_TENSOR_MODE":
        held = core.local("UB", BYTE, sum(it << 8 * at for at, it in enumerate(held.get(range(4)))))
    return _select(core, call.changed(selMask=held))


STEPS: Steps = {
    "SetCmpMask": lambda core, call: core.settings.update(comparison=call.src.as_bytes.get(range(16))),
    **dict.fromkeys(("SelectByRegister", "SelectScalarByRegister"), _select_by_register),
    **dict.fromkeys(("Compare", "CompareScalar"), _compare),
    "CompareToRegister": _compare_to_register,
    "GetCmpMask": lambda core, call: call.dst.as_bytes.put(range(16), core.settings.get("comparison", UNDEFINED)),
    "Select": _select,
}
