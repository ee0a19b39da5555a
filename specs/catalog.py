"""Looks up the shipped specs by the names that people type."""

from functools import cache
from pathlib import Path

from specs.errors import UsageError, unknown_name
from specs.loader import Specs, load
from specs.schema import Api, Basis, DType, Rule, Target

DEFAULT_TARGET = "a2"


@cache
def shipped() -> Specs:
    return load(Path(__file__).parent / "data")


@cache
def get_target(name: str) -> Target:
    """A target by its own name or a SoC name, in any letter case."""
    wanted = name.strip().lower()
    if wanted in ("ascend910b", "910b"):
        raise UsageError(
            f"'{name}' is ambiguous: Ascend910B with no digit is a first-generation chip (target 910a), "
            "yet people say it for the A2 chips Ascend910B1 to Ascend910B4 (target a2). Pass 910a or a2."
        )
    targets = {name: it for it in shipped().targets.values() for name in (it.name, *it.aliases, *it.socs)}
    for known, target in targets.items():
        if known.lower() in (wanted, f"ascend{wanted}"):
            return target
    for target in shipped().targets.values():
        if wanted.removeprefix("ascend").startswith(target.nearest_to):
            raise UsageError(
                f"the chip '{name}' is not modelled; the nearest target is {target.name}, "
                "whose memories, types and rules may differ"
            )
    raise unknown_name("target", name, targets)


@cache
def get_dtype(name: str) -> DType:
    """A type by its Ascend C name or a usual alias."""
    dtypes = {name: dtype for dtype in shipped().dtypes.values() for name in (dtype.name, *dtype.aliases)}
    try:
        return dtypes[name.strip().lower()]
    except KeyError:
        raise unknown_name("type", name, dtypes) from None


@cache
def get_api(name: str, target: str | None = None) -> Api:
    """An API by its old or new name. With a target, one that the target lacks is refused."""
    apis = {name: api for api in shipped().apis.values() for name in (api.name, *api.aliases)}
    api = apis.get(name.strip().removeprefix("AscendC::"))
    if api is None:
        raise unknown_name("or unmodelled API", name, apis)
    if target is not None and (chip := get_target(target).name) not in api.targets:
        if chip in api.unmodelled_on:
            raise UsageError(f"{api.name} is not modelled on {chip}; it is on {', '.join(api.targets)}")
        raise UsageError(f"{chip} has no {api.name}; the targets that have it: {', '.join(api.targets)}")
    return api


def list_apis(target: str | None = None) -> list[Api]:
    """Every API, or those of one target."""
    apis = shipped().apis.values()
    return [api for api in apis if target is None or get_target(target).name in api.targets]


def position_names() -> tuple[str, ...]:
    """Every TPosition that some target has."""
    return tuple(dict.fromkeys(["GM", *(name for target in shipped().targets.values() for name in target.positions)]))


@cache
def enums() -> dict[str, tuple[str, ...]]:
    """The members of each C++ enum that a kernel can name."""
    found = {"TPosition": position_names()}
    for parameter in (it for api in list_apis() for it in api.parameters.values() if it.choices):
        found[parameter.type] = tuple(dict.fromkeys([*found.get(parameter.type, ()), *parameter.choices]))
    return found


@cache
def overloads_named(name: str) -> tuple[tuple[Api, str], ...]:
    """Every overload that a kernel calls by this name. Several specs may share one."""
    own = get_api(name)
    apis = [own, *(it for it in list_apis() if it.written_as == name or it.shares_name in own.spellings)]
    return tuple((api, overload) for api in apis for overload in api.overloads)


def get_rule(name: str) -> Rule:
    return shipped().rules[name]


def get_basis(name: str) -> Basis:
    return shipped().bases[name]
