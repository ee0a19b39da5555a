"""Broadcast, Pad, UnPad and the library's Transpose, by the place of each element."""

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import Array, encode, round_to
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


def _transpose(core: Core, call: Step) -> None:
    """By the shapes on the page, whose letters these are. D is its H/N."""
    kind = call.transposeType.removeprefix("TRANSPOSE_")
    if kind == "ND2ND_ONLY":
        h, w = axes(call.param1, call.param2)
        call.dst.copy(w * call.param1 + h, call.src, h * call.param2 + w)
        return
    N, D = call.param2, call.param3
    S = call.param4 if "0213" in kind else 16 * (call.param7 if kind == "NZ2NZ_012_WITH_N" else call.param6)
    b, n, s, d = axes(call.param1, N, S, D)

    def nz(matrix: Array, row: Array, column: Array, rows: int, columns: int) -> Array:
        return np.asarray(matrix * rows * columns + column // 16 * rows * 16 + row * 16 + column % 16)

    apart, together = nz(b * N + n, s, d, S, D), nz(b, s, n * D + d, S, N * D)
    to, origin = {
        "NZ2ND_0213": (((b * S + s) * N + n) * D + d, apart),
        "NZ2NZ_0213": (nz(b * S + s, n, d, N, D), apart),
        "NZ2NZ_012_WITH_N": (apart, together),
        "NZ2ND_012_WITH_N": (((b * N + n) * S + s) * D + d, together),
        "NZ2ND_012_WITHOUT_N": ((b * S + s) * N * D + n * D + d, apart),
        "NZ2NZ_012_WITHOUT_N": (together, apart),
    }[kind]
    call.dst.copy(to, call.src, origin)


STEPS: Steps = {"Broadcast": _broadcast, "Pad": _pad, "UnPad": _unpad, "ConfusionTranspose": _transpose}
