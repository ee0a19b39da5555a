"""What a call writes when it is allowed, but no page or source says what the result is."""

from reference_model.arithmetic.unit import Unit, unwritten
from reference_model.arithmetic.values import Values
from reference_model.execution.footprints import Footprint
from reference_model.execution.plan import Plan, Work
from specs import get_dtype
from specs.schema import DType


def open_value(unit: Unit, dtype: DType | None = None) -> Values:
    """One element, by default a byte, that counts as written and of which nothing is claimed."""
    dtype = dtype or get_dtype("uint8_t")
    return unit.noted(Values(dtype, unwritten(dtype).data), "cube-open")


def leave_open(plan: Plan, to: Footprint, why: str, pipe: str = "") -> None:
    plan.report("result-open", why)
    plan.add(Work(open_value, [], [to], pipe=pipe))
