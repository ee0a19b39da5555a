"""How a vector core has its block's cube core compute.

The cube core does nothing else meanwhile. So its work runs on the vector core's own MTE1, M and FIX, which a vector
core has no other use for, and the messages between the two are flags.
"""

from msgspec.structs import replace

from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import fixed_place, span
from reference_model.execution.plan import Plan

_SENT_OPERANDS = ("a", "b", "bias")


def is_served(call: BoundCall) -> bool:
    return call.core_kind == "vector"


def register(call: BoundCall, plan: Plan) -> None:
    plan.sets["matmul_server"] = True


def post_message(plan: Plan) -> None:
    """It goes out through MTE3, after all the copies before it."""
    for first, second in (("S", "MTE3"), ("MTE3", "MTE1"), ("MTE3", "FIX")):
        plan.order(first, second)


def wait(call: BoundCall, plan: Plan) -> None:
    plan.order("FIX", "S")


def _sent(call: BoundCall, tensor: Place, operand: int) -> Place:
    address = (call["object"] * len(_SENT_OPERANDS) + operand) * call.target.memories["UB"].size
    return replace(fixed_place(call, tensor.name, "MESSAGES", address, tensor.dtype), size=tensor.size)


def send_operand(call: BoundCall, plan: Plan) -> None:
    plan.order("V", "MTE3")
    plan.order("MTE1", "MTE3")  # the vendor takes fresh room each time, where the model has one place
    plan.order("MTE3", "MTE3")
    plan.move(span(_sent(call, call["src"], call["operand"])), span(call["src"]))


def source_of(call: BoundCall, name: str) -> Place:
    """Where the cube core finds an operand."""
    tensor: Place = call[name]
    return _sent(call, tensor, _SENT_OPERANDS.index(name)) if tensor.space == "UB" else tensor
