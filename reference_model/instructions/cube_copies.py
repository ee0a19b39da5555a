"""Copies into and out of L1, the broadcast into L0C, and the watches on UB."""

from functools import partial

import numpy as np

from reference_model.alternatives import instead
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values, placed
from reference_model.cube.layouts import SIDE
from reference_model.errors import BrokenRule, Origin
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import grid, scratch, span
from reference_model.execution.plan import Instruction, MachineCall, Plan, Work
from reference_model.instructions.copies.bursts import copy_bursts
from reference_model.instructions.open_results import leave_open
from reference_model.instructions.sync.events import take_flag, wait_and_release
from reference_model.machine.core import Core
from reference_model.machine.memory import BLOCK_BYTES, Region, whole_blocks
from reference_model.machine.watches import Watch
from specs import get_dtype


def _copy_to_table(call: BoundCall, plan: Plan) -> None:
    dst, src, step = call.places["dst"], call.places["src"], call["table_unit"]
    if "count" in call.args:
        bursts, length = 1, src.dtype.size_of(call["count"]) // step * step
    else:
        bursts, length = call["blockCount"], call["blockLen"] * step
    if not bursts * length:
        return
    if instead("bias-widening"):
        length = length * src.dtype.bits // dst.dtype.bits
    to, origin = span(dst, length * dst.dtype.bits // src.dtype.bits), span(src, length)
    if bursts > 1:
        reach = min(bursts * (to.size + call["dstStride"] * step), dst.size)
        leave_open(plan, span(dst, max(reach, to.size)), "the pages disagree on the gaps")
    elif src.dtype == dst.dtype:
        plan.move(to, origin)
    else:
        plan.add(
            Work(lambda unit, it: unit.apply(lambda alu, x: x, dst.dtype, it), [origin], [to], bases=("bias-widening",))
        )


def _pass_flag(call: BoundCall, event: str, core: Core, origin: Origin) -> None:
    """The vendor's software takes this flag from the kernel's TPipe."""
    flag = take_flag(core, call, event)
    core.pipes.set_flag(flag, origin)
    wait_and_release(core, call, flag)


def _nd_to_nz(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "ndNum", "nValue", "dValue"):
        return
    dst, src, byte = call.places["dst"], call.places["src"], get_dtype("uint8_t")
    width, count, rows = src.dtype.size_of(1), call["ndNum"], call["nValue"]
    length = call["dValue"] * width
    padded = whole_blocks(length)
    in_src = (count, call["srcNdMatrixStride"] * width), (rows, call["srcDValue"] * width)
    in_dst = (count, call["dstNzMatrixStride"] * width), (rows, call["dstNzNStride"] * BLOCK_BYTES)
    to = grid(dst, BLOCK_BYTES, *in_dst, (padded // BLOCK_BYTES, call["dstNzC0Stride"] * BLOCK_BYTES))
    if to.size > to.reach <= dst.size:  # too many, perhaps, to list
        raise BrokenRule("writes-overlap", f"{to.size // BLOCK_BYTES} blocks fall within {to.reach} bytes")

    def fill_rows(unit: Unit, read: Values) -> Values:
        return placed(read, np.broadcast_to(np.arange(padded) < length, (count * rows, padded)), constant(0, byte))

    copy = partial(Work, fill_rows, [grid(src, length, *in_src).read_as(byte)], [to], bases=("fractal-layout",))
    if call.target.has_split_cores:
        plan.add(copy())
        return
    staging = scratch(call, call.target.memories["UB"].size - call.target.scratch_start)
    plan.add(partial(_pass_flag, call, "MTE3_MTE2"))
    plan.add(Work(lambda unit, read: (), [grid(src, padded, *in_src)], [], [staging]))
    plan.add(partial(_pass_flag, call, "MTE2_V"))
    plan.add(partial(_pass_flag, call, "V_MTE3"))
    plan.spoil(staging, pipe="MTE3")
    plan.add(copy(pipe="MTE3"))
    if call["dstNzNStride"] != 1:
        leave_open(plan, span(dst, to.reach), "the 310p code ignores dstNzNStride within a tile", "MTE3")
    plan.add(partial(_pass_flag, call, "MTE3_MTE2"))


def _broadcast(call: BoundCall, plan: Plan) -> None:
    row, bursts, length = call.dtype().size_of(SIDE), call["blockCount"], call["blockLen"]
    to = grid(call.places["dst"], length * SIDE * row, (bursts, (length + call["dstGap"]) * SIDE * row))
    axes = (bursts, length * row + call["srcGap"] * BLOCK_BYTES), (length, row), (SIDE, 0)
    plan.move(to, grid(call.places["src"], row, *axes), "fractal-layout")


def _watch(core: Core, call: BoundCall) -> None:
    core.watches.pop(call["enableBit"], None)
    start, stop = ((call[it] + 1) * BLOCK_BYTES for it in ("startAddr", "endAddr"))
    if call["isEnable"] and start < stop:
        flags = frozenset(name for name, it in call.api.parameters.items() if it.type == "bool" and call[name])
        core.watches[call["enableBit"]] = Watch(Region(core.memory("UB"), slice(start, stop)), flags, call.origin)


INSTRUCTIONS: dict[str, Instruction] = {
    "DataCopyL1": copy_bursts,
    "DataCopyToTable": _copy_to_table,
    "DataCopyNd2Nz": _nd_to_nz,
    "BroadCastVecToMM": _broadcast,
}
MACHINE_CALLS: dict[str, MachineCall] = {"CheckLocalMemoryIA": _watch}
