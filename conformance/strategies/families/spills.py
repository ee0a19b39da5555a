"""A tensor that goes to the SPM buffer, and a part of it that comes back."""

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, NoRoomError
from conformance.strategies.kernel import GM_BYTES, call
from reference_model.machine.memory import BLOCK_BYTES


def _there_and_back(case: CaseBuilder, aims: Aims) -> None:
    choose, dtype = case.choose, case.variant.slot()
    per_block, blocks = dtype.elements_in(BLOCK_BYTES), choose.between(1, 20)
    first, back = choose.below(3), choose.between(1, blocks)
    if "count" in aims.values:
        blocks = back = max(aims.values["count"] // per_block, 1)
    if "offset" in aims.values:
        first, back = aims.values["offset"] // per_block, blocks
    if blocks > 2048 or first * BLOCK_BYTES > GM_BYTES:
        raise NoRoomError(f"{case.variant}: UB or GM is full")
    case.cursors["UB"] = choose.below(1000) * BLOCK_BYTES
    workspace = case.in_gm("parked", dtype, size := (first + blocks + 1) * BLOCK_BYTES, role="inout")
    src = case.filled("src", "VECIN", dtype, blocks * BLOCK_BYTES)
    dst = case.guarded("dst", "VECCALC", dtype, back * BLOCK_BYTES, None, dtype)
    case.set(call("InitSpmBuffer", "count", workspace=workspace, bufferSize=size))
    case.add(call("WriteSpmBuffer", "count", src=src, count=blocks * per_block, offset=first * per_block))
    case.add(
        call("ReadSpmBuffer", "count", dst=dst, count=back * per_block, offset=(first + blocks - back) * per_block)
    )


SCENES = dict.fromkeys(("InitSpmBuffer", "WriteSpmBuffer", "ReadSpmBuffer"), _there_and_back)
