"""Copies into and out of L1, and the broadcast into L0C."""

import numpy as np

from conformance.oracles.copies import copy
from conformance.oracles.core import Core, Step, Steps, nothing
from conformance.oracles.elements import lifted
from conformance.oracles.memory import axes, up


def _to_table(core: Core, call: Step) -> None:
    dst, src, unit = call.dst, call.src, call.src.c0 * (4 if call.dst.memory.space == "FB" else 2)
    at = np.arange(call.count // unit * unit if "count" in call else call.blockLen * unit * bool(call.blockCount))
    dst.put(at, src.get(at) if src.dtype == dst.dtype else lifted(lambda x: x, dst.dtype, src.dtype)(src.get(at)))


def _nd_to_nz(core: Core, call: Step) -> None:
    dst, src = (it.as_bytes if it.dtype.bits == 4 else it for it in (call.dst, call.src))
    i, r, c = axes(call.ndNum, call.nValue, up(call.dValue, src.c0) * src.c0)
    to = i * call.dstNzMatrixStride + (c // src.c0 * call.dstNzC0Stride + r * call.dstNzNStride) * src.c0 + c % src.c0
    dst.put(to, 0)
    dst.copy(to[..., : call.dValue], src, i * call.srcNdMatrixStride + r * call.srcDValue + c[..., : call.dValue])


def _broadcast(core: Core, call: Step) -> None:
    burst, vector, at = axes(call.blockCount, call.blockLen, 256)
    origin = burst * (16 * call.blockLen + call.srcGap * call.src.c0) + 16 * vector + at % 16
    call.dst.copy((burst * (call.blockLen + call.dstGap) + vector) * 256 + at, call.src, origin)


STEPS: Steps = {
    "DataCopyL1": copy,
    "DataCopyToTable": _to_table,
    **dict.fromkeys(("DataCopyNd2Nz", "DataCopyNd2NzToUb"), _nd_to_nz),
    "BroadCastVecToMM": _broadcast,
    "CheckLocalMemoryIA": nothing,
}
