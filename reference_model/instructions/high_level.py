"""The footprints of Mean."""

from reference_model.arithmetic.high_level import mean
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, grid, span
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.instructions.library import lost_space
from reference_model.machine.registers import FULL_MASK


def _mean(call: BoundCall, plan: Plan) -> None:
    dtype, accumulator = call.dtype(), call.dtype("accType")
    rows, inner, n = map(call.number, ("outter", "inner", "n"))
    src = grid(call.places["src"], dtype.size_of(n), (rows, dtype.size_of(inner)))
    dst = span(call.places["dst"], dtype.size_of(rows))
    plan.add(Work(lambda unit, it: mean(unit, it.reshape(rows, n), accumulator), [src], [dst], lost_space(call)))
    # One of the vendor's three paths omits ResetMask, and leaves the count of rows in the register.
    plan.sets["mask"] = rows if accumulator == dtype and dtype.size_of(n) > REPEAT_BYTES else FULL_MASK


INSTRUCTIONS: dict[str, Instruction] = {"mean": _mean}
