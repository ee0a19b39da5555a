"""Three ways to plant a defect, none of which touches the model's executor.

Rewrite the calls before the model runs them, replace a public function of its numerics, or replace a step of the
oracle, which then runs the cases that have that call.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from unittest.mock import patch

from msgspec.structs import replace

from conformance import ModelBackend
from conformance.judges import as_bytes
from conformance.oracles import machine
from reference_model import RuleError
from reference_model.arithmetic.unit import COMPOSITIONS
from reference_model.numerics.elementwise import MEANINGS
from reference_model.record import Tensor
from specs import UsageError


@dataclass(frozen=True)
class Defect:
    name: str
    apis: tuple[str, ...]  # where to look first
    target: str = "a2"
    patched: Callable = nullcontext
    rewrite: Callable | None = None
    oracle_when: str = ""  # the API whose calls send a case to the oracle


CATALOGUE: dict[str, Defect] = {}


class Planted(ModelBackend):
    def __init__(self, defect: Defect) -> None:
        self._defect = defect

    def run(self, case):
        if not case.broken_rule:
            # A defect that would make the model refuse the case stays hidden, so only wrong bytes catch one.
            try:
                with self._defect.patched():
                    if any(call.api == self._defect.oracle_when for core in case.cores for call in core.calls):
                        return as_bytes(case, machine.run(case))
                    return super().run(self.rewritten(case))
            except (RuleError, UsageError):
                pass
        return super().run(case)

    def rewritten(self, case):
        def changed(call, core):
            applies = self._defect.rewrite and call.api in self._defect.apis and not call.staging
            found = self._defect.rewrite(call, core) if applies else None
            if not found or isinstance(found, list):
                return [call] if found is None else found
            # Hardware knows no tensor's size.
            args = {
                name: replace(it, size=None) if isinstance(it, Tensor) else it
                for name, it in (call.args | found).items()
            }
            return [replace(call, args=args)]

        cores = [
            replace(core, calls=tuple(new for call in core.calls for new in changed(call, number)))
            for number, core in enumerate(case.cores)
        ]
        return replace(case, cores=tuple(cores))


def _register(apis, **fields):
    def register(function):
        made = {name: it(function) if callable(it) else it for name, it in fields.items()}
        CATALOGUE[function.__name__] = Defect(function.__name__, tuple(apis.split()), **made)

    return register


def meaning(api, target="a2"):
    """The function takes the right meaning, then that one's arguments."""
    table = MEANINGS if api in MEANINGS else COMPOSITIONS
    right = table[api]
    return _register(
        api, target=target, patched=lambda wrong: lambda: patch.dict(table, {api: lambda *it: wrong(right, *it)})
    )


def function(path, apis, target="a2"):
    """The function takes the right one, then that one's arguments."""
    path = f"reference_model.numerics.{path}"
    right = resolve_name(path)
    return _register(
        apis, target=target, patched=lambda wrong: lambda: patch(path, lambda *it, **more: wrong(right, *it, **more))
    )


def step(api, when=""):
    """The function takes the oracle's right step, the core and the call."""
    right, when = machine.STEPS[api], when or api
    return _register(
        when, oracle_when=when, patched=lambda wrong: lambda: patch.dict(machine.STEPS, {api: partial(wrong, right)})
    )


def calls(apis, target="a2"):
    """The function takes a call and its core's number. It gives new arguments, a list of calls, or None."""
    return _register(apis, target=target, rewrite=lambda wrong: wrong)
