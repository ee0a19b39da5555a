"""What Broadcast does beyond the library's contract."""

import math

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan
from reference_model.instructions.library import by_contract


def _broadcast(call: BoundCall, plan: Plan) -> None:
    if math.prod(call["srcShape"]) == 1 < math.prod(call["dstShape"]):  # scalar code reads the one element
        plan.order("V", "S")
        plan.order("S", "V")
    by_contract(call, plan)


INSTRUCTIONS: dict[str, Instruction] = {"broadcast": _broadcast}
