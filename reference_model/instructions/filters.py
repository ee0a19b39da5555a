"""What DropOut does beyond the library's contract."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan
from reference_model.instructions.library import by_contract


def _drop_out(call: BoundCall, plan: Plan) -> None:
    by_contract(call, plan)
    if call["per_byte"] > 1:  # its Select takes the 0 from that register
        plan.sets["comparison"] = None
        plan.forgets.append("comparison")


INSTRUCTIONS: dict[str, Instruction] = {"drop-out": _drop_out}
