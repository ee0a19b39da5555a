"""The setters of the atomic mode, under which a copy to GM combines with what is there."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan
from reference_model.machine.registers import AtomicMode


def _set_mode(call: BoundCall, plan: Plan) -> None:
    plan.sets["atomic"] = AtomicMode(call["operation"], call.dtype()) if call["operation"] else None


INSTRUCTIONS: dict[str, Instruction] = dict.fromkeys(
    ("SetAtomicAdd", "SetAtomicMax", "SetAtomicMin", "SetAtomicNone"), _set_mode
)
