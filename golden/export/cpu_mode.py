"""Which cases the vendor's CPU mode would abort on. Its checks ask more of a call than a card does."""

from collections.abc import Iterator
from typing import Any

from reference_model.execution.allowed import Allowed
from reference_model.execution.binding import Place
from reference_model.record import Call, Case, Tensor
from specs import get_api, get_dtype, get_target
from specs.formulas import names_in, value_of

_AMPLE = 1 << 30  # the size of a tensor that the checks do not measure: one in GM, or a queue's whole block


def refusal(case: Case) -> str:
    """Why the CPU mode cannot run a legal case; empty if it can."""
    return next((why for core in case.cores for call in core.calls for why in _refusals(call, case)), "")


def _place(name: str, tensor: Tensor, case: Case) -> Place:
    memory = get_target(case.target).positions.get(tensor.base, tensor.base)
    size = _AMPLE if tensor.size is None or any(it.name == memory for it in case.buffers) else tensor.size
    return Place(name, memory, memory, tensor.offset, size, get_dtype(tensor.dtype), _AMPLE)


def _refusals(call: Call, case: Case) -> Iterator[str]:
    api = get_api(call.api)
    for check in (it for it in api.cpu_checks if it.covers(call.overload, case.target)):
        places = {name: _place(name, it, case) for name, it in call.args.items() if isinstance(it, Tensor)}
        widest = max((it.dtype for it in places.values()), key=lambda it: it.bits, default=None)
        defaults = {name: it.default for name, it in api.parameters.items() if it.compile_time}
        names: dict[str, Any] = {**defaults, **call.args, **places, "widest": widest}
        for subject in check.parameters:
            applies = all(names_in(it) <= names.keys() for it in (subject, *check.formulas))
            if applies and (not check.when or value_of(check.when, names)):
                value, allowed = value_of(subject, names), Allowed.by(check, names)
                if value not in allowed:
                    why = "; ".join(filter(None, [f"{subject} is {value}", f"allowed: {allowed}", check.hint]))
                    yield f"the vendor's CPU mode refuses {call.api} where {why}"
