"""The modes that a call may run under. Each is set just before the call, and put back after it."""

from functools import cache

from conformance.strategies.draft import Draft
from conformance.strategies.kernel import call
from specs import list_apis
from specs.schema import Api

ON_BY_DEFAULT = {"FLOAT": False, "INT": False, "CAST": True}


@cache
def atomic_modes() -> dict[str, Api]:
    """The setters, by their operation."""
    return {
        str(it.facts["operation"]): it for it in list_apis() if it.family == "atomics" and it.facts.get("operation")
    }


def saturate(draft: Draft, switch: str, on: bool) -> None:
    draft.before.append(call("SetSaturationFlag", enableSat=on, mode=switch))
    draft.after += [call("SetSaturationFlag", enableSat=not on, mode=switch)] * (on != ON_BY_DEFAULT[switch])


def combine(draft: Draft, operation: str) -> None:
    """The result is combined with what GM holds."""
    draft.before.append(call(atomic_modes()[operation].name, T=draft.operands["dst"].dtype.name))
    draft.after.append(call("SetAtomicNone"))


def set_aimed_modes(draft: Draft) -> None:
    """The setting "saturation" is a switch and its value, and "atomic" is an operation. None sets no mode."""
    if setting := draft.aims.values.get("saturation"):
        saturate(draft, *setting)
    if operation := draft.aims.values.get("atomic"):
        combine(draft, operation)
