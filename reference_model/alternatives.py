"""Switches the model from an assumption to one of its alternatives. Goldens are never made with one on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from specs import UsageError
from specs.catalog import shipped
from specs.errors import unknown_name

_CHOSEN: ContextVar[Mapping[str, str] | None] = ContextVar("alternatives", default=None)


def instead(assumption: str) -> str:
    """The key of the alternative that is on; empty while the assumption holds."""
    chosen = _CHOSEN.get()
    return chosen.get(assumption, "") if chosen else ""


def any_switched() -> bool:
    return bool(_CHOSEN.get())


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
    token = _CHOSEN.set(dict(chosen))
    try:
        yield
    finally:
        _CHOSEN.reset(token)
