"""Copies into and out of L1, the broadcast into L0C, and the watches on UB."""

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.families.copies import draw_bursts
from conformance.strategies.kernel import BYTE, call
from conformance.strategies.modes import combine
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
    choose, width, aimed = draft.choose, draft.variant.slot().size_of(1), draft.aims.values
    is_large = any(aimed.get(it, 0) > 64 for it in ("dstNzC0Stride", "dstNzNStride", "nValue", "dValue"))
    is_tight = "dstNzMatrixStride" in aimed or aimed.get("ndNum", 0) > 64  # each matrix is then one block
    count = draft.pick("ndNum", 1 if is_large else choose.between(1, 2))
    rows = draft.pick("nValue", 1 if is_tight else choose.between(1, min(aimed.get("dstNzC0Stride", 20), 20)))
    least = 1 + BLOCK_BYTES // width * draft.aims_at("dstNzC0Stride")
    most = BLOCK_BYTES // width if is_tight or (is_large and least == 1) else 64 // width if is_large else 80 // width
    columns = draft.pick("dValue", min(choose.between(least, max(most, least)), aimed.get("srcDValue", 80)))
    pitch = draft.pick("srcDValue", columns + choose.below(9))
    row_stride = draft.pick("dstNzNStride", choose.between(1, 1 + (draft.target.has_split_cores and least == 1)))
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
    """A vector copy whose source borders on the watched range, or lies in it where no such read is watched."""
    choose, api, aimed = case.choose, case.variant.api, aims.values
    flags = {name: aimed.get(name, not choose.one_in(4)) for name, it in api.parameters.items() if it.type == "bool"}
    blocks, last = choose.between(1, 8), case.target.scratch_start // BLOCK_BYTES - 32
    start = aimed.get("startAddr", max(aimed.get("endAddr", choose.below(last)) - choose.between(1, 40), 0))
    end = aimed.get("endAddr", min(start + choose.between(1, 40), 0xFFFF))
    beside = [it for it in (start + 1 - blocks, end + 1) if 0 <= it < last] or [last]
    first = choose.pick(beside) if flags["isVectorRead"] and flags["isEnable"] else min(start + 1, last)
    size, case.cursors["UB"] = blocks * BLOCK_BYTES, first * BLOCK_BYTES
    src = case.filled("src", "VECIN", BYTE, size)
    case.cursors["UB"] = 0 if start > 32 else max(end + 1, first + blocks) * BLOCK_BYTES
    dst, number = case.guarded("dst", "VECCALC", BYTE, size, None, BYTE), aimed.get("enableBit", choose.below(4))
    watch = call(api.name, enableBit=number, startAddr=start, endAddr=end, **flags)
    case.add(watch, call("DataCopy", "count", dst=dst, src=src, count=size), call(api.name, enableBit=number))


SKETCHES = {"DataCopyL1": _copy_l1, "DataCopyNd2Nz": _nd_to_nz, "BroadCastVecToMM": _broadcast}
SCENES = {"CheckLocalMemoryIA": _watched_copy}
