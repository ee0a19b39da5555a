"""The footprints of the high-level functions and of Mean, which work in temporary space."""

from reference_model.arithmetic.high_level import mean
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, Footprint, grid, lent_space, span
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.instructions.elementwise import meaning_of
from reference_model.machine.registers import FULL_MASK


def _temporary(call: BoundCall) -> list[Footprint]:
    return [span(call.places.get("sharedTmpBuffer") or lent_space(call))] if call["least_space"] else []


def _function(call: BoundCall, plan: Plan) -> None:
    dtype, lost = call.dtype(), _temporary(call)
    if size := dtype.size_of(call.number("count")):
        dst, src = (span(call.places[it], size) for it in ("dst", "src"))
        lost += [src] * call["reuses_source"]
        plan.add(Work(meaning_of(call, dtype), [src], [dst], lost, in_place=call["works_in_place"]))


def _mean(call: BoundCall, plan: Plan) -> None:
    dtype, accumulator = call.dtype(), call.dtype("accType")
    rows, inner, n = map(call.number, ("outter", "inner", "n"))
    src = grid(call.places["src"], dtype.size_of(n), (rows, dtype.size_of(inner)))
    dst = span(call.places["dst"], dtype.size_of(rows))
    plan.add(Work(lambda unit, it: mean(unit, it.reshape(rows, n), accumulator), [src], [dst], _temporary(call)))
    # One of the vendor's three paths omits ResetMask, and leaves the count of rows in the register.
    plan.sets["mask"] = rows if accumulator == dtype and dtype.size_of(n) > REPEAT_BYTES else FULL_MASK


INSTRUCTIONS: dict[str, Instruction] = {"function": _function, "mean": _mean}
