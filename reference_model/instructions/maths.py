"""CumSum, which is the one mathematical function that needs more than the library's contract."""

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values, joined
from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.instructions.library import by_contract
from reference_model.machine.registers import FULL_MASK


def _with_last_row_in_dst(work: Work) -> Work:
    """Where lastRow is the last row of dst itself, the two results are one write."""
    (dst, row), meaning = work.writes, work.meaning
    assert meaning is not None

    def as_one(unit: Unit, *given: Values) -> list[Values]:
        made = meaning(unit, *given)
        assert not isinstance(made, Values)
        sums, last = made
        return [joined(np.concatenate, [sums[: -len(last.data)], last])]

    is_folded = row.place.address + row.size == dst.place.address + dst.size
    return replace(work, meaning=as_one, writes=[dst]) if is_folded else work


def _cumulative_sum(call: BoundCall, plan: Plan) -> None:
    by_contract(call, plan)
    plan.steps = [
        _with_last_row_in_dst(it) if isinstance(it, Work) and len(it.writes) == 2 else it for it in plan.steps
    ]
    plan.sets["counter_mode"] = call["leaves_counter_mode"]
    plan.sets["mask"] = call["outter"] * call["inner"] if call["leaves_counter_mode"] else FULL_MASK


INSTRUCTIONS: dict[str, Instruction] = {"cumulative-sum": _cumulative_sum}
