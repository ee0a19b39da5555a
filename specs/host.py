"""The library's host functions, which a spec gives as C++ signatures over its derived numbers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from specs.formulas import value_of
from specs.schema import Api

_SIGNATURE = re.compile(r"(\w+) (\w+)\((.*)\)(?: -> (.+))?")
_PARAMETER = re.compile(r"(.+?) (\w+)(?: = (\w+))?")


class HostParameter(NamedTuple):
    type: str
    name: str
    default: str

    @property
    def is_result(self) -> bool:
        """A reference that is not const gets the derived number of its name. A struct gets one for each field."""
        return self.type.endswith("&") and not self.type.startswith("const ")

    @property
    def struct(self) -> str:
        """The name of its type, with no namespace."""
        return self.type.removesuffix("&").rpartition(":")[2]


class HostFunction(NamedTuple):
    type: str
    name: str
    parameters: tuple[HostParameter, ...]
    returns: str  # a formula; empty for void


@cache
def parsed(signature: str, api: str) -> HostFunction:
    """`{}` in a signature stands for the API's name."""
    whole = _SIGNATURE.fullmatch(signature.replace("{}", api))
    parts = [_PARAMETER.fullmatch(it) for it in whole[3].split(", ") if it] if whole else [None]
    if whole is None or not all(parts):
        raise ValueError(f"'{signature}' is not of the form 'type Name(type name, ...) -> formula'")
    return HostFunction(whole[1], whole[2], tuple(HostParameter(*it.groups("")) for it in parts if it), whole[4] or "")


def host_functions(api: Api) -> list[HostFunction]:
    return [parsed(it, api.written_as or api.name) for it in api.host.values() if it]


@dataclass(frozen=True)
class HostNames(Mapping[str, Any]):
    """What a name stands for on the host: what was given, or else a derived number, a fact or a default."""

    api: Api
    given: Mapping[str, Any]
    _derived: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        api = self.api
        if name in self.given:
            return self.given[name]
        if name in api.derived:
            if name not in self._derived:
                self._derived[name] = value_of(api.derived[name], self)
            return self._derived[name]
        defaults = {name: it.default for name, it in api.parameters.items() if it.default is not None}
        first = api.arguments(next(iter(api.overloads)))  # stands for the call, which the host does not know
        return {"api": api, "args": first, **defaults, **api.facts}[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.given)

    def __len__(self) -> int:
        return len(self.given)
