"""Copies, fills and loads of whole fractals."""

from functools import lru_cache, partial

import numpy as np
from msgspec.structs import replace

from conformance.strategies.cube import data
from conformance.strategies.cube.stage import BYTE, CubeStage
from conformance.strategies.recipes import random_words
from reference_model import cube
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Scalar, Tensor, Value
from specs import get_api
from specs.schema import DType, Route


def route_of(stage: CubeStage) -> Route:
    assert stage.variant.form.route is not None
    return stage.variant.form.route


def any_scalar(stage: CubeStage, dtype: DType) -> Scalar:
    return Scalar(dtype.name, 1 + stage.choose.below((1 << dtype.bits) - 1))


def _source(stage: CubeStage, size: int) -> Tensor:
    dtype = stage.dtype()
    if route_of(stage).src == "GM":
        return stage.in_gm("src", dtype, size, lead=stage.choose.below(8) * dtype.size_of(1))
    return stage.filled("src", "A1", dtype, size)


def maybe_atomic(stage: CubeStage, dtype: DType) -> bool:
    """Turns atomic add on, now and then. The caller turns it off."""
    atomic = bool(get_api("SetAtomicAdd").signature(stage.target.name, {"T": dtype.name})) and stage.choose.one_in(4)
    if atomic:
        stage.call("SetAtomicAdd", T=dtype.name)
    return atomic


def _copy_l1(stage: CubeStage) -> None:
    choose, dtype, length = stage.choose, stage.dtype(), stage.choose.between(1, 20)
    bursts, src_gap, dst_gap = 1, 0, 0
    args: dict[str, Value] = {"count": dtype.elements_in(length * BLOCK_BYTES + choose.one_in(3) * choose.below(32))}
    if stage.variant.form.overload == "params":
        bursts, src_gap, dst_gap = choose.between(1, 5), choose.below(4), choose.below(4)
        args = {"blockCount": bursts, "blockLen": length, "srcStride": src_gap, "dstStride": dst_gap}
    src_size, dst_size = ((bursts * (length + gap) - gap) * BLOCK_BYTES for gap in (src_gap, dst_gap))
    src, dst = _source(stage, src_size), stage.judged(route_of(stage).dst, dtype, dst_size)
    atomic = route_of(stage).dst == "GM" and maybe_atomic(stage, dtype)
    stage.test(dst=dst, src=src, **args)
    if atomic:
        stage.call("SetAtomicNone")


def _nd_to_nz(stage: CubeStage) -> None:
    choose, dtype = stage.choose, stage.dtype()
    width = dtype.size_of(1)
    count, rows, columns = choose.between(1, 2), choose.between(1, 20), choose.between(1, 80 // width)
    pitch, row_stride = columns + choose.below(9), choose.between(1, 1 + stage.target.has_split_cores)
    strip, blocks = (rows - 1) * row_stride + 1 + choose.below(4), whole_blocks(columns * width) // BLOCK_BYTES
    src_step, dst_step = rows * pitch + choose.below(5), (blocks * strip + choose.below(3)) * BLOCK_BYTES
    size = (count - 1) * dst_step + ((blocks - 1) * strip + (rows - 1) * row_stride + 1) * BLOCK_BYTES
    stage.test(
        src=_source(stage, count * src_step * width + BLOCK_BYTES), dst=stage.judged("L1", dtype, size),
        ndNum=count, nValue=rows, dValue=columns, srcNdMatrixStride=src_step, srcDValue=pitch,
        dstNzC0Stride=strip, dstNzNStride=row_stride, dstNzMatrixStride=dst_step // width,
    )  # fmt: skip


def _broadcast(stage: CubeStage) -> None:
    choose, dtype = stage.choose, stage.dtype()
    bursts, length, src_gap, dst_gap = choose.between(1, 3), choose.between(1, 3), choose.below(3), choose.below(2)
    stage.recipes = ("dyadic",)
    dst = stage.judged("L0C", dtype, dtype.size_of((bursts * (length + dst_gap) - dst_gap) * SIDE * SIDE))
    src = stage.filled("src", "VECIN", dtype, bursts * (dtype.size_of(length * SIDE) + src_gap * BLOCK_BYTES))
    stage.test(dst=dst, src=src, blockCount=bursts, blockLen=length, srcGap=src_gap, dstGap=dst_gap)


def _fill(stage: CubeStage) -> None:
    choose, dtype, space = stage.choose, stage.dtype(), route_of(stage).dst
    repeats, units, gap = choose.between(1, 3), choose.between(1, 3 if space != "L1" else 20), choose.below(3)
    size = repeats * FRACTAL_BYTES
    if stage.target.has_split_cores:
        size = (repeats * (units + gap) - gap) * (BLOCK_BYTES if space == "L1" else FRACTAL_BYTES)
    dst = stage.judged(space, dtype, size)
    stage.test(dst=dst, repeatTimes=repeats, blockNum=units, dstGap=gap, initValue=any_scalar(stage, dtype))


def load_2d(stage: CubeStage) -> None:
    choose, dtype, route = stage.choose, stage.dtype(), route_of(stage)
    oldest = stage.target.npu_arch == 1001
    repeats, stride, gap = choose.between(1, 4), choose.below(4), 0 if oldest else choose.below(3)
    descends = route.dst == "L1" and not oldest and choose.one_in(3)
    start = choose.below(3) + descends * (repeats - 1) * stride
    stage.test(
        src=_source(stage, (start + 1 + (not descends) * (repeats - 1) * stride) * FRACTAL_BYTES),
        dst=stage.judged(route.dst, dtype, (repeats * (1 + gap) - gap) * FRACTAL_BYTES),
        startIndex=start, repeatTimes=repeats, srcStride=stride, dstGap=gap, addrMode=int(descends),
        ifTranspose=dtype.bits == 16 and route.src == "L1" and choose.one_in(2),
    )  # fmt: skip


def _load_with_transpose(stage: CubeStage) -> None:
    choose, dtype = stage.choose, stage.dtype()
    pieces = max(c0(dtype), SIDE) ** 2 // (SIDE * c0(dtype))
    repeats, stride, start, spare = choose.between(1, 3), choose.below(3), choose.below(2), choose.below(2)
    # Either the pieces of a square stay together, or each piece goes to a band of its own.
    gap, piece_gap = (0, repeats - 1 + spare) if choose.one_in(2) else (pieces - 1 + spare, 0)
    last = (repeats - 1) * (1 + gap) + (pieces - 1) * (1 + piece_gap)
    stage.test(
        src=_source(stage, (start + 1 + (repeats - 1) * stride) * pieces * FRACTAL_BYTES),
        dst=stage.judged(route_of(stage).dst, dtype, (last + 1) * FRACTAL_BYTES),
        startIndex=start, repeatTimes=repeats, srcStride=stride, dstGap=gap, dstFracGap=piece_gap,
    )  # fmt: skip


@lru_cache(maxsize=8)
def _zipped(size: int, kind: int, seed: int) -> tuple[bytes, bytes]:
    """Kinds 0 and 1 are the two dictionaries, on bytes whose frequencies fall off. Kind 2 does not shrink."""
    words = random_words(seed, size, 1)[:, 0]
    spread = 256 if kind == 2 else np.array([1, 1, 1, 1, 1, 4, 8, 64])[words >> 8 & 7]
    block = (words & 0xFF) % spread * 37 + (seed & 0xFF)
    return cube.compress(block.astype(np.uint8).tobytes(), high_sparsity=kind == 1)


def _unzip(stage: CubeStage) -> None:
    choose, route = stage.choose, stage.variant.form.route
    blocks = [(choose.between(1, 4) * FRACTAL_BYTES, choose.below(3)) for _ in range(choose.between(1, 2))]
    parts = [partial(_zipped, *it) for it in blocks]
    table = stage.in_gm("index", BYTE, 512, lambda _, seed: b"".join(it(seed >> 8)[0] for it in parts))
    stage.call("LoadUnzipIndex", src=table, numOfIndexTabEntry=len(blocks))
    dst = stage.judged(route.dst if route else "L1", BYTE, sum(size for size, _ in blocks))
    for (size, _), part in zip(blocks, parts, strict=True):
        src = stage.in_gm("stream", BYTE, size, partial(_stream, part))
        stage.call("LoadDataUnzip", dst=replace(dst, size=size), src=src)
        dst = replace(dst, offset=dst.offset + size)


def _stream(part: "partial[tuple[bytes, bytes]]", recipe: str, seed: int) -> bytes:
    return part(seed >> 8)[1]


def _watched_copy(stage: CubeStage) -> None:
    """A vector copy whose source lies beside the watched range, or under a watch for other kinds of access."""
    choose, blocks = stage.choose, stage.choose.between(1, 8)
    stage.core_kind = "vector"
    stage.start_at("UB", choose.between(1, 2000) * BLOCK_BYTES)
    src = stage.filled("src", "VECIN", BYTE, blocks * BLOCK_BYTES, data.numbers(BYTE, blocks * BLOCK_BYTES))
    stage.room("VECIN", BYTE, BLOCK_BYTES)
    dst, first = stage.judged("UB", BYTE, blocks * BLOCK_BYTES), src.offset // BLOCK_BYTES
    start, end, reads = choose.pick(
        [(first - 1, first + blocks - 1, False), (first + blocks - 1, first + blocks, True), (0, first - 1, True)]
    )
    number = choose.below(4)
    others = dict.fromkeys(("isVectorWrite", "isMteRead", "isMteWrite", "isScalarRead", "isScalarWrite"), True)
    stage.test(enableBit=number, startAddr=start, endAddr=end, isVectorRead=reads, isEnable=True, **others)
    stage.call("DataCopy", "count", dst=dst, src=src, count=blocks * BLOCK_BYTES)
    stage.test(enableBit=number)


BUILDERS = {
    "DataCopyL1": _copy_l1,
    "DataCopyNd2Nz": _nd_to_nz,
    "BroadCastVecToMM": _broadcast,
    "InitConstValue": _fill,
    "LoadDataWithTranspose": _load_with_transpose,
    "LoadUnzipIndex": _unzip,
    "LoadDataUnzip": _unzip,
    "CheckLocalMemoryIA": _watched_copy,
}
