"""The library's Select and DropOut, one element at a time."""

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import FLOAT, UNKNOWN, WIDE, Number, decode, fit, lifted, round_to
from conformance.oracles.memory import axes


def _select(core: Core, call: Step) -> None:
    row, column = axes(call.firstAxis, call.srcLastAxis)
    at, mask = row * call.srcLastAxis + column, call.selMask.get(row * call.maskLastAxis + column)
    is_zero = mask == 0
    if call.selMask.dtype.bits == 32:  # as floats: -0 is 0, and a cast that saturates makes 0 of NaN
        size = mask.astype(np.int64) % (1 << 31)
        is_zero = (size == 0) | ((size > 0x7F800000) & core.setting(FLOAT, FLOAT).saturate_floats)
    keeps = is_zero == (call.overload == "tensor-first")
    call.dst.put(at, np.where(keeps, call.src.get(at), call.scalar.element))
    if call.isReuseMask and call.maskLastAxis > call.srcLastAxis:
        call.selMask.fill(UNKNOWN)


def _drop_out(core: Core, call: Step) -> None:
    dtype, length, pitch = call.dst.dtype, call.srcLastAxis, call.maskLastAxis
    mode = call.dropOutMode or {length: 2, length / 8: 3}.get(pitch, 1 if pitch > length else 4)
    row, column = axes(call.firstAxis, length)
    at, s = row * length + column, core.setting(dtype, dtype)
    place = {1: row * pitch + column, 2: at, 3: at, 4: row * pitch * 8 + column}[mode]
    mask = call.selMask.get(place) if mode < 3 else call.selMask.get(place // 8) >> place % 8 & 1
    scale = round_to(round_to(WIDE.div(1, decode(*call.keepProb)), FLOAT), dtype)

    def result(x: Number, factor: int) -> Number:
        kept = fit(WIDE.mul(x, gmpy2.mpfr(factor)), dtype, s) if mode < 3 else x if factor else gmpy2.mpfr(0)
        return fit(WIDE.mul(kept, scale), dtype, s)

    call.dst.put(at, lifted(result, dtype, dtype, call.selMask.dtype)(call.src.get(at), mask))
    if mode in (1, 4):
        call.selMask.fill(UNKNOWN)


STEPS: Steps = {"SelectWithBytesMask": _select, "DropOut": _drop_out}
