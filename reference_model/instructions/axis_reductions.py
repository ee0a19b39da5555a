"""What the library's reductions do beyond its contract."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, span
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.instructions.library import by_contract
from reference_model.machine.registers import FULL_MASK


def _sum(call: BoundCall, plan: Plan) -> None:
    by_contract(call, plan)
    terms, lanes = call["repeats"], call.dtype().elements_in(REPEAT_BYTES)
    while terms > lanes:
        terms = -(-terms // lanes)
    plan.sets["mask"] = terms if terms > 1 else FULL_MASK


def _by_pattern(call: BoundCall, plan: Plan) -> None:
    by_contract(call, plan)
    if spilled := call["spilled_bytes"]:
        plan.add(Work(None, [], [], unclaimed=[span(call.places["dst"], spilled, call["last"])]))


INSTRUCTIONS: dict[str, Instruction] = {"sum": _sum, "by-pattern": _by_pattern}
