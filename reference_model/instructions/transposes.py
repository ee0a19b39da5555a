"""Moves within UB that follow a fixed pattern: broadcasts and transposes."""

import numpy as np
from msgspec.structs import replace

from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint, fixed_place, grid, scratch, span, table
from reference_model.execution.plan import Instruction, Plan
from reference_model.instructions.gathers import whole_blocks_of_dst
from reference_model.machine.memory import BLOCK_BYTES

_SIDE = 16
_BROADCAST_SCRATCH = {16: (768, 1024), 32: (256, 0)}  # size and start, by the bits of the type


def _broadcast(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "repeatTime"):
        return
    dtype, to, lost = call.dtype(), whole_blocks_of_dst(call), []
    size = dtype.size_of(1)
    origin = grid(call.places["src"], size, (to.size // BLOCK_BYTES, size), (BLOCK_BYTES // size, 0))
    if call["by_scalar_code"]:
        for pipe in ("MTE2", "V", "MTE3"):
            plan.order(pipe, "S")
        lost = [scratch(call, 0)]
    elif call["in_software"]:
        lost = [scratch(call, *_BROADCAST_SCRATCH[dtype.bits])]
    plan.move(to, origin, spoils=lost)


def _transposed(call: BoundCall, matrices: int, rows: int, columns: int) -> tuple[Footprint, Footprint]:
    """Of dst and src."""
    size = call.dtype().size_of(1)
    origin = grid(call.places["src"], size, (matrices, rows * columns * size), (columns, size), (rows, columns * size))
    return span(call.places["dst"], origin.size), origin


def _square(call: BoundCall, plan: Plan) -> None:
    plan.move(*_transposed(call, 1, _SIDE, _SIDE), in_place=True)


def _change_layout(call: BoundCall, plan: Plan) -> None:
    call.choice("transposeType")
    if call["is_square"]:
        _square(call, plan)
    elif not plan.is_empty(call, "nSize", "cSize", "hSize", "wSize"):
        channels, pixels, space = call["cSize"], call["hSize"] * call["wSize"], call["work_space"]
        sides = (channels, pixels) if call["to_nhwc"] else (pixels, channels)
        plan.lanes_in_doubt |= call["channel_repeats"] > 255
        plan.move(*_transposed(call, call["nSize"], *sides), spoils=[span(call.places["sharedTmpBuffer"], space)])


def _listed_blocks(call: BoundCall, side: str) -> Footprint:
    """The 16 blocks of each repeat. 8-bit types use half of each."""
    name, dtype, repeats = f"{side}List", call.dtype(), call.number("repeatTimes")
    place, listed = fixed_place(call, name, "UB", dtype=dtype), call.words(name)
    steps = (np.arange(repeats) + (repeats == 1)) * call.number(f"{side}RepStride") * BLOCK_BYTES
    if (reach := max(listed) + int(steps[-1]) + BLOCK_BYTES) > place.size:
        raise BrokenRule("memory-capacity", f"{name} reaches byte {reach}; UB has {place.size}")
    if wrong := [it for it in listed if it % BLOCK_BYTES]:
        raise BrokenRule("operand-alignment", f"{name} has the address {wrong[0]}; allowed: multiples of 32")
    half = _SIDE * (dtype.bits == 8 and call.number(f"{side}HighHalf"))
    return table(place, steps[:, None] + np.array(listed, np.intp) + half, min(dtype.size_of(_SIDE), BLOCK_BYTES))


def _to_5hd(call: BoundCall, plan: Plan) -> None:
    if not plan.is_empty(call, "repeatTimes"):
        to, origin = _listed_blocks(call, "dst"), _listed_blocks(call, "src")
        shape = call.number("repeatTimes"), _SIDE, -1, call.dtype().size_of(1)
        origin = origin.picked(lambda it: it.reshape(shape).transpose(0, 2, 1, 3))
        to, origin = (replace(it, repeat_size=it.size // shape[0]) for it in (to, origin))
        plan.move(to, origin)


INSTRUCTIONS: dict[str, Instruction] = {
    "Brcb": _broadcast,
    "Transpose": _square,
    "TransposeLayout": _change_layout,
    "TransDataTo5HD": _to_5hd,
}
