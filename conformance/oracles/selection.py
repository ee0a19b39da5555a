"""Comparisons, which make one bit for each lane, and Select, which follows such bits."""

import operator

import numpy as np

from conformance.oracles.core import Core, Step, Steps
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


def _select(core: Core, call: Step) -> None:
    width = 8 * call.dst.c0
    for repeat, lanes in core.repeats(call, width):
        bits = bits_of(call.selMask, lanes + repeat * width * (call.selMode != "VSEL_CMPMASK_SPR"))
        call.dst.put(call.place("dst", repeat, lanes), _CHOOSE(bits, *_sources(call, repeat, lanes)))


STEPS: Steps = {
    **dict.fromkeys(("Compare", "CompareScalar"), _compare),
    "CompareToRegister": _compare_to_register,
    "GetCmpMask": lambda core, call: call.dst.as_bytes.put(range(16), core.settings.get("comparison", UNDEFINED)),
    "Select": _select,
}
