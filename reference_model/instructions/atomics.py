"""The setters of the atomic mode, under which a copy to GM combines with what is there."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan
from reference_model.machine.registers import AtomicMode
from specs.catalog import enums


def _set_mode(call: BoundCall, plan: Plan) -> None:
    plan.sets["atomic"] = AtomicMode(call["operation"], call.dtype()) if call["operation"] else None


def _set_type(call: BoundCall, plan: Plan) -> None:
    held = call.registers.atomic
    plan.sets["atomic"] = AtomicMode(held.operation if held else "Add", call.dtype())
    plan.forgets += ["atomic"] * (held is None)


def _get_store_config(call: BoundCall, plan: Plan) -> None:
    plan.answer = enums()["AtomicDtype"].index(str(call.registers.store_atomic))


INSTRUCTIONS: dict[str, Instruction] = {
    **dict.fromkeys(("SetAtomicAdd", "SetAtomicMax", "SetAtomicMin", "SetAtomicNone"), _set_mode),
    "SetAtomicType": _set_type,
    "SetStoreAtomicConfig": lambda call, plan: plan.sets.update(store_atomic=call.choice("type")),
    "GetStoreAtomicConfig": _get_store_config,
}
