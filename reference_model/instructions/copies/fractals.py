"""DataCopy between rows in GM and strips in UB. On a2 the vendor's software copies one strip at a time."""

from reference_model.cube.layouts import SIDE
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import grid
from reference_model.execution.plan import Instruction, Plan
from reference_model.machine.memory import BLOCK_BYTES


def _to_strips(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "ndNum", "nValue", "dValue"):
        return
    rows, size_of = call["nValue"], call.dtype().size_of
    strips = size_of(call["dValue"]) // BLOCK_BYTES
    to = grid(call.places["dst"], rows * BLOCK_BYTES, (strips, call["dstNzC0Stride"] * BLOCK_BYTES))
    plan.move(to, grid(call.places["src"], BLOCK_BYTES, (strips, BLOCK_BYTES), (rows, size_of(call["srcDValue"]))))


def _to_rows(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "ndNum"):
        return
    count, rows, strips, size_of = call["ndNum"], call["nValue"], call["dValue"] // SIDE, call.dtype().size_of
    width = size_of(SIDE)
    in_dst = (count, size_of(call["dstNdMatrixStride"])), (strips, width), (rows, size_of(call["dstDStride"]))
    in_src = (count, call["srcNdMatrixStride"] * SIDE * width), (strips, call["srcNStride"] * width)
    plan.move(grid(call.places["dst"], width, *in_dst), grid(call.places["src"], rows * width, *in_src))


INSTRUCTIONS: dict[str, Instruction] = {"DataCopyNd2NzToUb": _to_strips, "DataCopyNz2Nd": _to_rows}
