"""Broadcast, Pad and UnPad, by the place of each element."""

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import encode, round_to
from conformance.oracles.memory import axes


def _broadcast(core: Core, call: Step) -> None:
    to = np.arange(np.prod(call.dstShape)).reshape(call.dstShape)
    call.dst.copy(to, call.src, np.arange(np.prod(call.srcShape)).reshape(call.srcShape))


def _pad(core: Core, call: Step) -> None:
    dtype, width = call.dst.dtype, call.srcWidth
    is_whole = width % call.dst.c0 == 0
    pitch = width if is_whole else call.leftPad + width + call.rightPad
    row, column = axes(call.srcHeight, width)
    call.dst.copy(row * pitch + call.leftPad + column, call.src, row * width + column)
    end = call.srcOriWidth if is_whole else call.leftPad + width
    value = round_to(gmpy2.mpfr(call.padValue), dtype) if dtype.is_float else call.padValue
    call.dst.put(row * pitch + np.r_[: call.leftPad, end : end + call.rightPad], encode(value, dtype))


def _unpad(core: Core, call: Step) -> None:
    row, column = axes(call.srcHeight, width := call.srcWidth - call.rightPad)
    call.dst.copy(row * width + column, call.src, row * call.srcWidth + column)


STEPS: Steps = {"Broadcast": _broadcast, "Pad": _pad, "UnPad": _unpad}
