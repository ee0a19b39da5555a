"""Copies between GM and UB: bursts, slices, padded bursts and fills."""

import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import UNDEFINED, Array
from conformance.oracles.memory import axes, up


def _slice(call: Step, name: str) -> Array:
    """Every element whose index in each dimension lies in a burst, and not in a gap."""
    found, pitch = np.zeros(1, np.int64), 1
    for at in range(call.dimValue):
        start, end, gap, burst, length = call[f"{name}SliceInfo"][5 * at : 5 * at + 5]
        index, unit = np.arange(start, end + 1), 1 if at else burst * call.src.c0
        found = (index[(index - start) % (unit + gap) < unit, None] * pitch + found).ravel()
        pitch *= length or call[name].shape[at]
    return found


def copy(core: Core, call: Step) -> None:
    if "dimValue" in call:
        return core.store(call.dst, _slice(call, "dst"), call.src.cells(_slice(call, "src")))
    c0 = call.src.c0
    blocks = call.count // c0 if "count" in call else call.blockLen
    burst, at = axes(call.get("blockCount", 1), blocks * c0)
    to, origin = (burst * (blocks + call.get(gap, 0)) * c0 + at for gap in ("dstStride", "srcStride"))
    return core.store(call.dst, to, call.src.cells(origin))


def _copy_padded(core: Core, call: Step) -> None:
    dst, src, length, size = call.dst.as_bytes, call.src.as_bytes, call.blockLen, call.dst.dtype.size_of(1)
    if not (call.blockCount and length):  # the manual makes it a no-op
        return
    burst, at = axes(call.blockCount, length)
    if "isPad" not in call:
        origin = burst * (up(length, 32) + call.srcStride) * 32 + at
        core.store(dst, burst * (length + call.dstStride) + at, src.cells(origin))
        return
    if call.isPad and "pad" in core.settings:  # the call overwrites the register
        core.settings["pad"] = call.bits("paddingValue")
    left, pads = call.leftPadding * size, (call.leftPadding + call.rightPadding) * size
    blocks, origin = up(length + pads, 32), burst * (length + call.srcStride)
    first = burst * (blocks + call.dstStride) * 32
    whole = first // size + np.arange(blocks * call.dst.c0)
    value = call.bits("paddingValue") if call.isPad else core.settings.get("pad", UNDEFINED)
    if pads or size == 8:  # a 64-bit element moves as two, so only zero is sure
        sure = value is not UNDEFINED and pads and not (size == 8 and value)
        call.dst.put(whole, value % (1 << 8 * size) if sure else UNDEFINED)
    else:  # the rest of the last block repeats the first element
        dst.copy(first + np.arange(32 * blocks), src, origin + np.arange(32 * blocks) % size)
    dst.copy(first + left + at, src, origin + at)


def _fill(core: Core, call: Step) -> None:
    core.store(call.dst, np.arange(call.size), core.code.of(call.bits("value"), call.dst.dtype))


def _to_rows(core: Core, call: Step) -> None:
    matrix, row, column = axes(call.ndNum, call.nValue, call.dValue)
    origin = 256 * matrix * call.srcNdMatrixStride + 16 * (column // 16 * call.srcNStride + row) + column % 16
    core.store(call.dst, matrix * call.dstNdMatrixStride + row * call.dstDStride + column, call.src.cells(origin))


STEPS: Steps = {
    "DataCopyNz2Nd": _to_rows,
    "DataCopy": copy,
    **dict.fromkeys(("DataCopyPad", "DataCopyPadShort"), _copy_padded),
    "SetPadValue": lambda core, call: core.settings.update(pad=call.bits("padValue")),
    **dict.fromkeys(("InitGlobalMemory", "InitOutput"), _fill),
}
