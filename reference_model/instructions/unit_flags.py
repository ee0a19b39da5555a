"""The flags in L0C through which Mmad and Fixpipe hand fractals to each other."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint
from reference_model.execution.plan import Plan, Work

_FLIPS = 3


def add_flagged(call: BoundCall, plan: Plan, work: Work, pipe: str, units: Footprint, *, raised: bool) -> None:
    """With a unitFlag, the work waits until the flags of these units are `raised`, or clear, and may flip them."""
    if call["unitFlag"]:
        plan.add(lambda core, origin: core.pipes.wait_units(pipe, units.region(core), origin, raised=raised))
    plan.add(work)
    if call["unitFlag"] == _FLIPS:
        plan.add(lambda core, origin: core.pipes.set_units(pipe, units.region(core), raised=not raised, origin=origin))
