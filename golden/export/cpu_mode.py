"""Which cases the vendor's CPU mode would abort on. Its checks ask more of a call than a card does."""

from collections.abc import Collection, Iterator
from typing import Any

from reference_model.execution.allowed import Allowed
from reference_model.execution.binding import Place
from reference_model.execution.rules import Constraint
from reference_model.record import Call, Case, Tensor
from specs import get_api, get_dtype, get_target
from specs.formulas import names_in, value_of
from specs.schema import Rule

_AMPLE = 1 << 30  # the size of a tensor that the checks do not measure: one in GM, or a queue's whole block
CPU_MODE = Rule(
    name="cpu-mode", kind="range", severity="warning", evidence="vendor-source", source="each check names its own",
    statement="The vendor's CPU mode aborts on a call that fails one of its checks.",
)  # fmt: skip


def refusal(case: Case) -> str:
    """Why the CPU mode cannot run a legal case; empty if it can."""
    buffers = {it.name for it in case.buffers}
    for call in (it for core in case.cores for it in core.calls):
        for it in checks(call, case.target, buffers):
            if not it.holds:
                return f"the vendor's CPU mode refuses {call.api} where {it}"
    return ""


def _place(name: str, tensor: Tensor, target: str, buffers: Collection[str]) -> Place:
    memory = get_target(target).positions.get(tensor.base, tensor.base)
    size = _AMPLE if tensor.size is None or memory in buffers else tensor.size
    return Place(name, memory, memory, tensor.offset, size, get_dtype(tensor.dtype), _AMPLE)


def checks(call: Call, target: str, buffers: Collection[str]) -> Iterator[Constraint]:
    """Each check that applies to the call, whether or not it holds. `buffers` names the case's GM."""
    api = get_api(call.api)
    if not (listed := [it for it in api.cpu_checks if it.covers(call.overload, target)]):
        return
    places = {name: _place(name, it, target, buffers) for name, it in call.args.items() if isinstance(it, Tensor)}
    widest = max((it.dtype for it in places.values()), key=lambda it: it.bits, default=None)
    defaults = {name: it.default for name, it in api.parameters.items() if it.compile_time}
    names: dict[str, Any] = {**defaults, **call.args, **places, "widest": widest}
    for check in listed:
        for subject in check.parameters:
            applies = all(names_in(it) <= names.keys() for it in (subject, *check.formulas))
            if applies and (not check.when or value_of(check.when, names)):
                yield Constraint(CPU_MODE, subject, value_of(subject, names), Allowed.by(check, names), check.hint)
