"""How much temporary space the high-level APIs take: the vendor's host formulas, and where they fail.

Each host function of the specs is here under its own name. It returns what the C++ one gives through references.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from math import prod
from typing import Any

from reference_model.ascendc.structs import struct
from specs import UsageError, get_api, get_dtype, get_target, list_apis
from specs.catalog import DEFAULT_TARGET, overloads_named
from specs.errors import unknown_name
from specs.formulas import value_of
from specs.host import HostFunction, HostNames, host_functions
from specs.schema import Api, Signature

__all__ = ["TmpSize", "elements_per_pass", "tmp_size"]

_REPEAT_BYTES = 256
_HOST_WORD = 1 << 32


@dataclass(frozen=True)
class TmpSize:
    """The vendor's four figures, in bytes, then what the kernel really needs and any warnings."""

    max: int
    min: int
    max_live_node_count: int
    extra_buf: int
    needed: int
    notes: tuple[str, ...] = ()


def _spec(api: str, target: str) -> Api:
    """A library function may share its name with a basic API, as Exp does."""
    named = [it for it, _ in overloads_named(get_api(api).name)]
    if (spec := next((it for it in named if "most_space" in it.derived), None)) is None:
        have = ", ".join(dict.fromkeys(it.written_as or it.name for it in list_apis() if "most_space" in it.derived))
        raise UsageError(f"{named[0].name} takes no temporary space; these do: {have}")
    return get_api(spec.name, target)


def _row(spec: Api, target: str, dtype: str, second: str | None) -> Signature:
    """`dtype` is that of the first slot. The second is by default the same, or else the first that goes with it."""
    rows = {tuple(it.types.values()): it for it in spec.signatures[target]}
    if not (fitting := [it for it in rows if it[0] == dtype]):
        raise UsageError(f"{spec.name} has no {dtype}; it has {', '.join(dict.fromkeys(it[0] for it in rows))}")
    if second is None:
        return rows[max(fitting, key=lambda it: it.count(dtype))]
    if len(spec.slots) < 2:
        raise UsageError(f"{spec.name} has no accumulator type")
    if not (fitting := [it for it in fitting if it[1] == second]):
        verb = "accumulate" if "accType" in spec.slots else "give"
        raise UsageError(f"{spec.name} cannot {verb} {dtype} in {second}")
    return rows[fitting[0]]


def _checked_shape(shape: Sequence[int]) -> tuple[int, ...]:
    if not len(shape) or min(shape) < 1 or prod(map(int, shape)) >= _HOST_WORD:
        raise UsageError(f"the shape {tuple(shape)} must have 1 to {_HOST_WORD - 1} elements")
    return tuple(map(int, shape))


def _worked_out(names: HostNames, formula: str) -> Any:
    try:
        return value_of(formula, names)
    except KeyError as error:
        raise UsageError(f"the size for {names.api.name} depends on {error.args[0]}; give it as a setting") from None
    except IndexError:
        raise UsageError(f"a shape has too few dimensions for {names.api.name}") from None


def tmp_size(
    api: str, shape: Sequence[int], dtype: str, *, acc_dtype: str | None = None, target: str = DEFAULT_TARGET,
    settings: Mapping[str, Any] | None = None,
) -> TmpSize:  # fmt: skip
    """Sizes for an input of this shape. `settings` are other arguments of the host function, such as isReuseSource.

    `acc_dtype` is the second type of an API that has two, such as the accumulator of Mean.
    """
    chip, spec = get_target(target), _spec(api, target)
    row = _row(spec, chip.name, get_dtype(dtype).name, acc_dtype and get_dtype(acc_dtype).name)
    known = [it.name for function in host_functions(spec) for it in function.parameters if not it.is_result]
    for name in (it for it in settings or () if it not in known):
        raise unknown_name(f"setting of {spec.name}", name, known)
    given = {slot: get_dtype(it) for slot, it in row.types.items()} | {"srcShape": _checked_shape(shape)}
    names = HostNames(spec, {**given, "target": chip, **(settings or {})})
    most, least, nodes, extra, written = (
        int(_worked_out(names, it)) if it in spec.derived else 0
        for it in ("most_space", "least_space", "live_nodes", "extra_space", "written_space")
    )
    needed, notes = max(least, -(-written // 32) * 32), []
    if needed > least:
        notes.append(f"The vendor's formula is too small: the kernel writes {written} bytes. Reserve {needed}.")
    notes += [note for note, when in spec.size_notes.items() if _worked_out(names, when)]
    if most >= _HOST_WORD:
        notes.append(f"The vendor's 32-bit arithmetic wraps: the true maximum is {most}.")
    if most > chip.host_ub_size:
        notes.append(f"max is more than the {chip.host_ub_size} bytes of UB on {chip.name}.")
    return TmpSize(most % _HOST_WORD, least % _HOST_WORD, nodes, extra, needed, tuple(notes))


def elements_per_pass(space: int, apis: Sequence[str], dtype: str) -> int:
    """The manual's (space - extraBuf) / maxLiveNodeCount / size, for the API that allows least.

    The result is at least one repeat. Space that a C++ host would wrap around, or below an API's minimum, is refused.
    """
    element, allowed = get_dtype(dtype), []
    if isinstance(apis, str) or not apis:
        raise UsageError("apis must be a list of one or more names")
    for api in apis:
        size, spec = tmp_size(api, (1,), dtype), _spec(api, DEFAULT_TARGET)
        if "live_nodes" not in spec.derived:
            raise UsageError(f"the vendor gives no factor for {spec.name}")
        if space < size.min:
            wraps = "; the manual's unsigned arithmetic would wrap" * (space < 0)
            raise UsageError(f"{space} bytes is less than the minimum of {spec.name}, {size.min}{wraps}")
        each = (space - size.extra_buf) // max(size.max_live_node_count, 1)
        allowed.append(element.elements_in(max(each, _REPEAT_BYTES)))
    return min(allowed)


def _argument(api: Api, declared: str, name: str, value: Any) -> Any:
    sizes = {get_dtype(it).size_of(1) for rows in api.signatures.values() for row in rows for it in row.types.values()}
    sizes |= {2, 4}  # the vendor's own tests give these to any function
    if "typesize" in name.lower() and value not in sizes:
        raise UsageError(f"the type size is {value}; allowed: {' or '.join(map(str, sorted(sizes)))}")
    return _checked_shape(value) if "Shape" in declared else get_dtype(value) if "DataType" in declared else value


def _in_python(api: Api, function: HostFunction) -> Callable[..., Any]:
    """The target stands in place of the platform, and the flags at the end are false unless given."""
    inputs = {it.name: it.type for it in function.parameters if not it.is_result and "Platform" not in it.type}
    required = max((at for at, it in enumerate(inputs.values()) if it != "bool"), default=-1)
    Parameter = inspect.Parameter
    parameters = [
        Parameter(it, Parameter.POSITIONAL_OR_KEYWORD, default=False if at > required else Parameter.empty)
        for at, it in enumerate(inputs)
    ]
    signature = inspect.Signature([*parameters, Parameter("target", Parameter.KEYWORD_ONLY, default=DEFAULT_TARGET)])

    def host_function(*args: Any, **keywords: Any) -> Any:
        bound = signature.bind(*args, **keywords)
        bound.apply_defaults()
        given = {name: _argument(api, declared, name, bound.arguments[name]) for name, declared in inputs.items()}
        target = bound.arguments["target"]
        names = HostNames(get_api(api.name, target), given | {"target": get_target(target)})
        results = [it.name for it in function.parameters if it.is_result]
        if results and function.returns and not _worked_out(names, function.returns):
            raise UsageError(f"{function.name} gives false for these arguments, as it needs {function.returns}")
        if tiling := next((it.struct for it in function.parameters if it.struct in api.tilings), None):
            fields = {api.member_name(it): _worked_out(names, it) for it in api.structs[tiling] if it in api.derived}
            return struct(api, tiling)(**fields)
        numbers = tuple(int(_worked_out(names, it)) % _HOST_WORD for it in results or [function.returns])
        return numbers if results else numbers[0]

    host_function.__name__ = host_function.__qualname__ = function.name
    host_function.__signature__ = signature  # type: ignore[attr-defined]
    return host_function


def _overloaded(forms: list[Callable[..., Any]]) -> Callable[..., Any]:
    """The first form that takes the arguments."""

    @wraps(forms[0])
    def host_function(*args: Any, **keywords: Any) -> Any:
        def fits(form: Callable[..., Any]) -> bool:
            with suppress(TypeError):
                return bool(inspect.signature(form).bind(*args, **keywords))
            return False

        return next(filter(fits, forms), forms[0])(*args, **keywords)

    return host_function


def _host_functions() -> dict[str, Callable[..., Any]]:
    """Those that give sizes or a tiling."""
    forms: dict[str, list[Callable[..., Any]]] = {}
    for api in list_apis():
        for function in host_functions(api):
            if all(it.is_result == (it.type == "uint32_t&" or it.struct in api.tilings) for it in function.parameters):
                forms.setdefault(function.name, []).append(_in_python(api, function))
    return {name: _overloaded(it) for name, it in forms.items()}


_HOST_FUNCTIONS = _host_functions()
__all__.extend(_HOST_FUNCTIONS)


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in _HOST_FUNCTIONS:
        raise AttributeError(str(unknown_name("host function", name, _HOST_FUNCTIONS)))
    return _HOST_FUNCTIONS[name]
