"""Lists what programs can rely on, one fact a line. Run it in the checkout of a release to make that one's listing."""

import inspect
import json
import re
from contextlib import suppress
from enum import EnumType
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from click.testing import CliRunner

import pytest_ascheck
from conformance.cli import ascheck
from specs.catalog import shipped

MODULES = (
    "conformance",
    "golden",
    "specs",
    "reference_model",
    "reference_model.ascendc",
    "reference_model.cube",
    "reference_model.native",
    "reference_model.tmp_space",
)
DATA = Path(__file__).parent / "data"
JSON_COMMANDS = {
    "specs": ["Add"],
    "show": [DATA / "format-1.h5"],
    "compare": [DATA / "format-1.h5", DATA / "stand-in-cann"],  # a folder with no results
    "tmp-size": ["Sin", "--shape", "64", "--dtype", "half"],
}


def is_ours(value):
    return getattr(value, "__module__", "").partition(".")[0] in MODULES


def arguments(path, function):
    with suppress(ValueError):  # a class with a built-in constructor
        for at, it in enumerate(it for it in inspect.signature(function).parameters.values() if it.name != "self"):
            if it.kind in (it.POSITIONAL_ONLY, it.POSITIONAL_OR_KEYWORD):
                yield f"{path} takes {it.name} at {at}"
            elif it.kind is it.KEYWORD_ONLY:
                yield f"{path} takes {it.name}"
            if it.default is it.empty and it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD):
                yield f"{path} requires {it.name}"


def members(path, kind):
    own = [it for it in kind.__mro__ if is_ours(it)] or [kind]
    names = {name for it in own for name in (*vars(it), *vars(it).get("__annotations__", ()))}
    for name in (it for it in names if not it.startswith("_")):
        yield f"{path}.{name}"
        if inspect.isfunction(member := getattr(kind, name, None)):
            yield from arguments(f"{path}.{name}", member)


def python_names():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            yield path
            if inspect.isclass(value):
                yield from members(path, value)
            if inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value)):
                yield from arguments(path, value) if is_ours(value) and not isinstance(value, EnumType) else ()
            if is_ours(result := getattr(inspect.unwrap(value), "__annotations__", {}).get("return")):
                yield from members(f"{path}()", result)


def commands():
    for name, command in ascheck.commands.items():
        yield f"ascheck {name}"
        for parameter in command.params:
            yield from (f"ascheck {name} {it}" for it in (*parameter.opts, *parameter.secondary_opts) if it[0] == "-")
            yield from [f"ascheck {name} requires {parameter.opts[-1]}"] * parameter.required
    for name, given in JSON_COMMANDS.items():
        printed = json.loads(CliRunner().invoke(ascheck, [name, *map(str, given), "--json"]).stdout)
        yield from (f"ascheck {name} prints {key}" for key in printed)


def pytest_options():
    found = []
    group = SimpleNamespace(addoption=lambda name, **_: found.append(f"pytest {name}"))
    pytest_ascheck.pytest_addoption(SimpleNamespace(getgroup=lambda *_: group))
    return found


def spec_names():
    specs = shipped()
    yield from (f"rule {it}" for it in specs.rules)
    yield from (f"alternative {name}={key}" for name, it in specs.bases.items() for key in it.alternatives)
    for api in specs.apis.values():
        for overload, names in api.overloads.items():
            yield f"call {api.name} {overload} ({', '.join(names)})"
            if names and names[-1] == "result" and api.is_optional("result"):  # a call need not name its answer
                yield f"call {api.name} {overload} ({', '.join(names[:-1])})"


def listing():
    lines = {*python_names(), *commands(), *pytest_options(), *spec_names()}
    return {re.sub(r"^reference_model\.ascendc\.", "ascendc.", it) for it in lines}


if __name__ == "__main__":
    print(*sorted(listing()), sep="\n")
