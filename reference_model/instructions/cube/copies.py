"""Copies into and out of L1, and the broadcast into L0C."""

from functools import partial

import numpy as np

from reference_model.alternatives import instead
from reference_model.cube.layouts import SIDE
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import (
    is_empty,
    leave_open,
    order,
    pipe_of,
    require_disjoint,
    runs,
    span,
)
from reference_model.instructions.moves import issue_move
from reference_model.machine.memory import BLOCK_BYTES, Memory, Region, whole_blocks
from reference_model.machine.site import Site
from reference_model.record import Scalar


def _bursts(site: Site, unit: int) -> tuple[int, int]:
    """How many, and the source bytes of each."""
    if "count" not in site.args:
        return site.number("blockCount"), site.number("blockLen") * unit
    dtype = site.places["src"].dtype
    wanted = dtype.size_of(site.number("count"))
    if wanted % unit:
        moved = dtype.elements_in(wanted - wanted % unit)
        site.report("copy-rounds-down", f"count {site.number('count')} moves only {moved} elements")
    return 1, wanted - wanted % unit


def _copy_l1(site: Site) -> None:
    pipe, (bursts, length) = pipe_of(site), _bursts(site, BLOCK_BYTES)
    if not bursts * length:
        return site.report("empty-call", f"{bursts} bursts of {length // BLOCK_BYTES} blocks")
    gaps = {name: site.number(f"{name}Stride") * BLOCK_BYTES if bursts > 1 else 0 for name in ("dst", "src")}
    to, origin = (runs(site, site.places[it], np.arange(bursts) * (length + gaps[it]), length) for it in gaps)
    return issue_move(site, to, origin, pipe)


def _copy_to_table(site: Site) -> None:
    pipe, dst, src = pipe_of(site), site.places["dst"], site.places["src"]
    unit = site.target.memories[dst.memory.space].alignment
    bursts, length = _bursts(site, unit)
    if not bursts * length:
        return None
    if instead("bias-widening"):
        length = length * src.dtype.bits // dst.dtype.bits
    widened = length * dst.dtype.bits // src.dtype.bits
    if bursts > 1:
        reach = min(bursts * (widened + site.number("dstStride") * unit), dst.size)
        return leave_open(site, span(site, dst, max(reach, widened)), "the pages disagree on the gaps", pipe)
    to, origin, ledger = span(site, dst, widened), span(site, src, length), site.core.device.ledger
    if src.dtype == dst.dtype:
        return issue_move(site, to, origin, pipe)

    def widen() -> None:
        Tracked.read(origin, src.dtype, ledger).write(to, dst.dtype, ledger, site.notes("bias-widening"))

    return site.issue(widen, (origin, "read"), (to, "write"), pipe=pipe)


def _nd_to_nz(site: Site) -> None:
    pipe, dst, src = pipe_of(site), site.places["dst"], site.places["src"]
    if is_empty(site, "ndNum", "nValue", "dValue"):
        return
    width, count, rows = src.dtype.size_of(1), site.number("ndNum"), site.number("nValue")
    length, matrix_stride = site.number("dValue") * width, site.number("dstNzMatrixStride") * width
    if count > 1 and matrix_stride % BLOCK_BYTES:
        raise site.fatal("nd2nz-whole-blocks", f"the matrices lie {matrix_stride} bytes apart")
    blocks, in_software = whole_blocks(length) // BLOCK_BYTES, not site.target.has_split_cores
    strides = matrix_stride, *(site.number(it) * BLOCK_BYTES for it in ("dstNzNStride", "dstNzC0Stride"))
    reach = sum((size - 1) * stride for size, stride in zip((count, rows, blocks), strides, strict=True)) + BLOCK_BYTES
    site.require_extent(dst, reach)
    if count * rows * blocks * BLOCK_BYTES > reach:
        raise site.fatal("writes-overlap", f"{count * rows * blocks} blocks fall within {reach} bytes")
    matrix, row, block = np.ogrid[:count, :rows, :blocks]
    to = runs(site, dst, matrix * strides[0] + row * strides[1] + block * strides[2], BLOCK_BYTES)
    require_disjoint(site, to)
    starts = (matrix * site.number("srcNdMatrixStride") + row * site.number("srcDValue")) * width
    origin = runs(site, src, starts, length)
    # A row as it lands, with its zeros.
    staged = Memory("ND2NZ", "L1", to.size, marked=to.memory.marks is not None)
    whole = Region(staged, slice(0, to.size))
    filled = Region(staged, whole.addresses().reshape(count * rows, -1)[:, :length].ravel())
    mark = site.basis_mark("fractal-layout")

    def read() -> None:
        whole.fill(Scalar("uint8_t", 0), mark)
        filled.copy_from(origin, mark)

    write = partial(to.copy_from, whole)
    if not in_software:
        site.issue(read, (origin, "read"), pipe=pipe)
        site.issue(write, (to, "write"), pipe=pipe)
        return
    scratch = Region(site.core.memory("UB"), slice(site.target.scratch_start, site.target.memories["UB"].size))
    order(site, "MTE3_MTE2")
    site.issue(read, (runs(site, src, starts, whole_blocks(length)), "read"), (scratch, "write"), pipe="MTE2")
    order(site, "MTE2_V")
    order(site, "V_MTE3")
    site.issue(scratch.forget, (scratch, "write"), pipe="MTE3")
    if site.number("dstNzNStride") == 1:
        site.issue(write, (to, "write"), pipe="MTE3")
    else:
        leave_open(site, span(site, dst, reach), "the 310p code ignores dstNzNStride within a tile", "MTE3")
    order(site, "MTE3_MTE2")


def _broadcast(site: Site) -> None:
    pipe, dst, src = pipe_of(site), site.places["dst"], site.places["src"]
    row, length = src.dtype.size_of(SIDE), site.number("blockLen")
    burst, vector = np.ogrid[: site.number("blockCount"), :length]
    to = runs(site, dst, (burst * (length + site.number("dstGap")) + vector) * SIDE * row, SIDE * row)
    starts = burst * (length * row + site.number("srcGap") * BLOCK_BYTES) + vector * row
    origin = runs(site, src, starts.ravel().repeat(SIDE), row)
    site.issue(
        partial(to.copy_from, origin, site.basis_mark("fractal-layout")), (origin, "read"), (to, "write"), pipe=pipe
    )


EXECUTORS = {
    "DataCopyL1": _copy_l1,
    "DataCopyToTable": _copy_to_table,
    "DataCopyNd2Nz": _nd_to_nz,
    "BroadCastVecToMM": _broadcast,
}
