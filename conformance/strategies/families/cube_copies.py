"""Copies into and out of L1, the broadcast into L0C, and the watches on UB."""

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.families.copies import draw_bursts
from conformance.strategies.kernel import BYTE, call
from conformance.strategies.modes import combine
from conformance.strategies.template import finite
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from specs import get_api


def draw_atomic(draft: Draft) -> None:
    """Now and then a result is added to what GM holds."""
    dst = draft.operands["dst"]
    can_add = dst.space == "GM" and get_api("SetAtomicAdd").signature(draft.target.name, {"T": dst.dtype.name})
    if can_add and "atomic" not in draft.aims.values and draft.choose.one_in(4):
        combine(draft, "Add")


def _copy_l1(draft: Draft) -> None:
    draw_bursts(draft)
    draw_atomic(draft)


def _nd_to_nz(draft: Draft) -> None:
    choose, width = draft.choose, draft.variant.slot().size_of(1)
    count, rows = draft.pick("ndNum", choose.between(1, 2)), draft.pick("nValue", choose.between(1, 20))
    least = 1 + BLOCK_BYTES // width * draft.aims_at("dstNzC0Stride")
    columns = draft.pick("dValue", min(choose.between(least, 80 // width), draft.values.get("srcDValue", 80)))
    pitch = draft.pick("srcDValue", columns + choose.below(9))
    row_stride = draft.pick("dstNzNStride", choose.between(1, 1 + draft.target.has_split_cores))
    blocks = whole_blocks(columns * width) // BLOCK_BYTES
    strip = draft.pick("dstNzC0Stride", min((rows - 1) * row_stride + 1 + choose.below(4), 1 << 14))
    apart = {
        "srcNdMatrixStride": rows * pitch + choose.below(5),
        "dstNzMatrixStride": (blocks * strip + choose.below(3)) * BLOCK_BYTES // width,
    }
    draft.set(**{name: it if count > 1 else min(it, 1 << 14) for name, it in apart.items()})


def _broadcast(draft: Draft) -> None:
    draft.recipes = ("dyadic",)
    for name, limits in {"blockCount": (1, 3), "blockLen": (1, 3), "srcGap": (0, 2), "dstGap": (0, 1)}.items():
        draft.draw(name, {limits: 1})


def _watched_copy(case: CaseBuilder, aims: Aims) -> None:
    """A vector copy whose source lies beside the watched range, or under a watch for other kinds of access."""
    choose, blocks, name = case.choose, case.choose.between(1, 8), case.variant.api.name
    src = case.guarded("src", "VECIN", BYTE, size := blocks * BLOCK_BYTES, finite(BYTE), None)
    dst, first = case.guarded("dst", "VECCALC", BYTE, size, None, BYTE), src.offset // BLOCK_BYTES
    start, end, reads = choose.pick(
        [(first - 1, first + blocks - 1, False), (first + blocks - 1, first + blocks, True), (0, first - 1, True)]
    )
    others = dict.fromkeys(("isVectorWrite", "isMteRead", "isMteWrite", "isScalarRead", "isScalarWrite"), True)
    number = choose.below(4)
    watch = call(name, enableBit=number, startAddr=start, endAddr=end, isVectorRead=reads, isEnable=True, **others)
    case.add(watch, call("DataCopy", "count", dst=dst, src=src, count=size), call(name, enableBit=number))


SKETCHES = {"DataCopyL1": _copy_l1, "DataCopyNd2Nz": _nd_to_nz, "BroadCastVecToMM": _broadcast}
SCENES = {"CheckLocalMemoryIA": _watched_copy}
