"""DataCopy: bursts of whole blocks between memories."""

from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import grid
from reference_model.execution.plan import Instruction, Plan
from reference_model.instructions.copies.slices import copy_slice
from reference_model.machine.memory import BLOCK_BYTES


def copy_bursts(call: BoundCall, plan: Plan) -> None:
    copy_between(call, plan, call.places["dst"], call.places["src"])
    plan.holds_anywhere = True


def copy_between(call: BoundCall, plan: Plan, dst: Place, src: Place) -> None:
    if "count" in call.args:
        bursts, blocks, gaps = 1, call.dtype().size_of(max(call.number("count"), 0)) // BLOCK_BYTES, [0, 0]
    else:
        bursts, blocks, *gaps = (max(call.number(it), 0) for it in ("blockCount", "blockLen", "dstStride", "srcStride"))
    if not bursts or not blocks:
        plan.report("empty-call", f"{bursts} bursts of {blocks} blocks")
        return
    to, origin = (
        grid(place, blocks * BLOCK_BYTES, (bursts, (blocks + gap) * BLOCK_BYTES))
        for place, gap in zip((dst, src), gaps, strict=True)
    )
    plan.move(to, origin, in_place=True)


def _data_copy(call: BoundCall, plan: Plan) -> None:
    (copy_slice if "dimValue" in call.args else copy_bursts)(call, plan)


INSTRUCTIONS: dict[str, Instruction] = {"DataCopy": _data_copy}
