"""DataCopyPad, which moves bursts of any length, and the calls that fill GM."""

from msgspec.structs import replace

from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import grid, lent_space, span
from reference_model.execution.plan import Instruction, Plan
from reference_model.execution.works import require_inside_memory
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Scalar


def _copy_padded(call: BoundCall, plan: Plan) -> None:
    if not plan.is_empty(call, "blockCount", "blockLen"):
        (_copy_in if "isPad" in call.args else _copy_out)(call, plan)
        plan.holds_anywhere = True


def _copy_out(call: BoundCall, plan: Plan) -> None:
    bursts, length = call.number("blockCount"), call.number("blockLen")
    origin = grid(call.places["src"], length, (bursts, whole_blocks(length) + call.number("srcStride") * BLOCK_BYTES))
    plan.move(grid(call.places["dst"], length, (bursts, length + call.number("dstStride"))), origin)


def _padding(call: BoundCall, plan: Plan) -> Scalar | None:
    """As an element of dst, if it is known."""
    dtype, value = call.dtype(), call.registers.pad_value
    if call.number("isPad"):
        typed = call.api.parameters["paddingValue"].type == "T"
        given = call.scalar("paddingValue") if typed else Scalar("uint64_t", call.number("paddingValue"))
        # The call overwrites SetPadValue's register, but the page promises nothing of that to a later call.
        plan.sets["pad_value"], value = value and given, given
    if value is None or (value.bits and dtype.bits == 64):
        return None
    if value.dtype == dtype.name:
        return value
    bases = (*value.bases, *["follows-inexact"] * bool(value.ends))  # a bound holds in its own type alone
    return Scalar(dtype.name, value.bits % (1 << dtype.bits), bases=bases)


def _copy_in(call: BoundCall, plan: Plan) -> None:
    dst, src, width, value = call.places["dst"], call.places["src"], call.dtype().size_of(1), _padding(call, plan)
    bursts, length = call.number("blockCount"), call.number("blockLen")
    left, right = (call.number(it) * width for it in ("leftPadding", "rightPadding"))
    whole = whole_blocks(left + length + right)
    in_ub, in_gm = (bursts, whole + call.number("dstStride") * BLOCK_BYTES), (bursts, length + call.number("srcStride"))
    to = grid(dst, length, in_ub, start=left)
    plan.move(replace(to, reach=to.reach + right), grid(src, length, in_gm))
    for start, size in ((0, left), (left + length, whole - left - length)):
        if not size:
            continue
        filler = replace(grid(dst, size, in_ub, start=start), reach=0)  # the tensor need not hold the last block's rest
        if left + right and value:
            plan.move(filler, value)
        elif left + right or width == 8:  # the vendor moves a 64-bit element as two, so its first is in doubt
            plan.spoil(filler)
        else:
            plan.move(filler, grid(src, width, in_gm, (size // width, 0)))


def _fill_gm(call: BoundCall, plan: Plan) -> None:
    dst, size = call.places["dst"], call.dtype().size_of(call.number("size"))
    require_inside_memory(span(dst, size))
    space = span(lent_space(call), min(call.lent_bytes, call["most_space"])).read_as(dst.dtype)
    plan.move(space, call.scalar("value"))
    plan.order("V", "MTE3")
    for done in range(0, size, space.size):
        part = min(space.size, size - done)
        plan.move(span(dst, part, done), span(space.place, part), pipe="MTE3")


INSTRUCTIONS: dict[str, Instruction] = {
    "DataCopyPad": _copy_padded,
    "DataCopyPadShort": _copy_padded,
    "SetPadValue": lambda call, plan: plan.sets.update(pad_value=call.scalar("padValue")),
    "InitGlobalMemory": _fill_gm,
    "InitOutput": _fill_gm,
}
