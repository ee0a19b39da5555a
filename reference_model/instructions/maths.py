"""CumSum, which is the one mathematical function that needs more than the library's contract."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan
from reference_model.instructions.library import by_contract
from reference_model.machine.registers import FULL_MASK


def _cumulative_sum(call: BoundCall, plan: Plan) -> None:
    by_contract(call, plan)
    plan.sets["counter_mode"] = call["leaves_counter_mode"]
    plan.sets["mask"] = call["outter"] * call["inner"] if call["leaves_counter_mode"] else FULL_MASK


INSTRUCTIONS: dict[str, Instruction] = {"cumulative-sum": _cumulative_sum}
