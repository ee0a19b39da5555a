"""Switches the model from its assumptions to their alternatives: by hand, to try one, or as a chip's profile says."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from types import MappingProxyType
from typing import NamedTuple

from reference_model.profiles import Profile
from specs import UsageError
from specs.catalog import shipped
from specs.errors import unknown_name
from specs.schema import Basis, Evidence


class _Switches(NamedTuple):
    chosen: Mapping[str, str]
    profile: Profile | None = None


_NONE = _Switches(MappingProxyType({}))
_SWITCHES = ContextVar("alternatives", default=_NONE)


def instead(assumption: str) -> str:
    """The key of the alternative that is on; empty while the assumption holds."""
    return _SWITCHES.get().chosen.get(assumption, "")


def any_switched() -> bool:
    return bool(_SWITCHES.get().chosen)


def followed_profile() -> Profile | None:
    return _SWITCHES.get().profile


def evidence_of(basis: Basis, target: str) -> Evidence:
    chosen, profile = _SWITCHES.get()
    if profile:
        return profile.evidence(basis)
    return "assumed" if basis.name in chosen else basis.evidence_on(target)


@contextmanager
def assuming(chosen: Mapping[str, str]) -> Iterator[None]:
    """Within the block, the model follows these alternatives, given as {assumption: key}."""
    bases = shipped().bases
    for name, key in chosen.items():
        if name not in bases or not bases[name].is_assumption:
            raise unknown_name("assumption", name, (it.name for it in bases.values() if it.is_assumption))
        if not bases[name].alternatives:
            raise UsageError(f"no alternative of {name} is known well enough to be modelled")
        if key not in bases[name].alternatives:
            raise unknown_name(f"alternative of {name}", key, bases[name].alternatives)
    with _switched(_Switches(dict(chosen))):
        yield


def following(profile: Profile | None) -> AbstractContextManager[None]:
    """Within the block, the model takes the profile's readings and evidence. None changes nothing."""
    return _switched(_Switches(profile.alternatives, profile)) if profile else nullcontext()


@contextmanager
def _switched(switches: _Switches) -> Iterator[None]:
    token = _SWITCHES.set(switches)
    try:
        yield
    finally:
        _SWITCHES.reset(token)
