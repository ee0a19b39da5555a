"""The SPM buffer: a stretch of GM where a kernel parks data of UB."""

from msgspec.structs import replace

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan
from reference_model.instructions.copies.bursts import copy_between


def _init(call: BoundCall, plan: Plan) -> None:
    plan.sets["spm"] = replace(call.places["workspace"], name="the SPM buffer", size=call.number("bufferSize"))


def _copy(call: BoundCall, plan: Plan) -> None:
    whole, skipped = call.registers.spm, call.dtype().size_of(call.number("offset"))
    parked = replace(whole, address=whole.address + skipped, size=whole.size - skipped, dtype=call.dtype())
    copy_between(call, plan, call.places.get("dst", parked), call.places.get("src", parked))


INSTRUCTIONS: dict[str, Instruction] = {"InitSpmBuffer": _init, "WriteSpmBuffer": _copy, "ReadSpmBuffer": _copy}
