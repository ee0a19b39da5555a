"""The one norm that needs more than its contract."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import grid
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.instructions.library import by_contract


def _layer_norm_rstd(call: BoundCall, plan: Plan) -> None:
    """First it multiplies the padding of its source by 0, in place."""
    size_of = call.dtype().size_of
    length, pitch = size_of(call["rLength"]), size_of(call["columns"])
    if length < pitch:
        padding = grid(call.places["src"], pitch - length, (call["rows"], pitch), start=length)
        plan.add(Work(lambda unit, it: unit.Mul(it, 0), [padding], [padding]))
    by_contract(call, plan)


INSTRUCTIONS: dict[str, Instruction] = {"layer-norm-rstd": _layer_norm_rstd}
