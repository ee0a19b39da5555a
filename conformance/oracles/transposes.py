"""Transposes of a square, of a layout, and of sixteen listed blocks."""

import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.memory import axes
from specs import get_dtype


def _transpose(core: Core, call: Step) -> None:
    kind, batch, rows, columns = call.get("transposeType", "TRANSPOSE_ND2ND_B16"), 1, 16, 16
    if kind != "TRANSPOSE_ND2ND_B16":
        batch, rows, columns = call.nSize, call.cSize, call.hSize * call.wSize
        rows, columns = (columns, rows) if kind == "TRANSPOSE_NHWC2NCHW" else (rows, columns)
    n, row, column = axes(batch, rows, columns)
    call.dst.copy((n * columns + column) * rows + row, call.src, (n * rows + row) * columns + column)


def _to_5hd(core: Core, call: Step) -> None:
    """With one repeat, the strides still apply once."""
    ub, size = core.local("UB", get_dtype(call.T)), get_dtype(call.T).size_of(1)
    element, block = axes(8 if size == 4 else 16, 16)
    for repeat in [1] if call.repeatTimes == 1 else range(call.repeatTimes):
        to, origin = (
            (np.array(call[f"{it}List"]) + 32 * repeat * call[f"{it}RepStride"]) // size
            + 16 * (size == 1 and call[f"{it}HighHalf"])
            for it in ("dst", "src")
        )
        there = to[2 * element + block // 8] + block % 8 if size == 4 else to[element] + block
        ub.copy(there, ub, origin[block] + element)


STEPS: Steps = {"Transpose": _transpose, "TransposeLayout": _transpose, "TransDataTo5HD": _to_5hd}
