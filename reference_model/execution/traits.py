"""The rules on tensors of TensorTrait, which hold for every API."""

from collections.abc import Iterator

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Report
from reference_model.record import Tensor
from specs import get_api


def reports(call: BoundCall) -> Iterator[Report]:
    traits = [it for it in call.args.values() if isinstance(it, Tensor) and it.trait]
    if not traits:
        return
    if len(traits) < len(call.places):
        detail = f"{len(traits)} of its {len(call.places)} tensors are TensorTrait; allowed: all or none"
        yield Report("trait-mixed", detail)
    allowed = {row.types["T"] for rows in get_api("TensorTrait").signatures.values() for row in rows}
    if others := {it.dtype for it in traits} - allowed:
        yield Report("trait-type", f"there is no TensorTrait<{min(others)}>")
    if call.api.traits == "neither" or call.overload == "slice":
        yield Report("trait-api", f"the {call.overload} form of {call.api.name} takes plain tensors only")
    elif call.api.traits in ("older", "newer"):
        yield Report("trait-lists-differ", f"only the {call.api.traits} list has {call.api.name}")
