"""The free functions, made from the specs."""

from dataclasses import astuple, dataclass
from functools import cache, partial
from itertools import product
from numbers import Integral
from typing import Any

from reference_model.ascendc.context import caller, issue
from reference_model.ascendc.structs import Struct, spread
from reference_model.ascendc.templates import Template, element_type
from reference_model.ascendc.tensors import AnyTensor, scalar_here
from reference_model.numerics import formats
from reference_model.record import Scalar, Value
from specs import UsageError, get_api, get_dtype
from specs.catalog import overloads_named
from specs.schema import Api

_FLOATS = ("half", "float", "bfloat16_t")


@dataclass
class SliceInfo:
    startIndex: int = 0
    endIndex: int = 31
    stride: int = 0
    burstLen: int = 1
    shapeValue: int = 0


def function(name: str) -> Template[Any]:
    return Template(partial(_call, name))


@cache
def _parameters(api: str, overload: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The template parameters in the C++ order, and the ordinary ones."""
    spec = get_api(api)
    return spec.template_parameters(overload), spec.ordinary_parameters(overload)


def _fits(api: Api, name: str, value: Any) -> bool:
    if name == "sharedTmpBuffer" and api.header and isinstance(value, AnyTensor) and not api.operands[name].used_if:
        return value.element.dtype.name == api.operands[name].type  # another overload may have a tensor in its place
    if name in api.operands or isinstance(value, AnyTensor):
        return name in api.operands and isinstance(value, AnyTensor)
    if name in api.structs:
        fields = api.structs[name]
        if isinstance(value, tuple | list) and len(value) <= len(fields):
            named = (bool(api.parameters[it].choices) for it in fields if it in api.parameters)
            return all(isinstance(it, str) == is_enum for it, is_enum in zip(value, named, strict=False))
        return type(value).__name__ == name
    declared = api.parameters[name]
    if declared.filled_if:
        return isinstance(value, list)
    if declared.choices:
        return isinstance(value, str)
    if declared.type.endswith("]"):
        element = (SliceInfo, tuple, list) if declared.type == "SliceInfo[]" else Integral
        return isinstance(value, tuple | list) and all(isinstance(it, element) for it in value)
    return isinstance(value, Integral) or declared.type in (*api.slots, *_FLOATS)


def _call(name: str, template: tuple[Any, ...], *args: Any) -> Any:
    if "skips_empty_first" in get_api(name).facts and args and isinstance(args[0], AnyTensor) and args[0].is_empty:
        args = args[1:]
    for without_count, (api, overload) in product((False, True), overloads_named(name)):
        fixed, ordinary = _parameters(api.name, overload)
        if counts := api.counts(overload) if without_count else {}:
            ordinary = tuple(it for it in ordinary if it not in counts)
        if (
            len(template) <= len(fixed)
            and not any(_is_required_choice(api, it) for it in fixed[len(template) :])
            and len(args) <= len(ordinary)
            and all(map(api.is_optional, ordinary[len(args) :]))
            and all(_fits(api, *pair) for pair in zip(ordinary, args, strict=False))
        ):
            given = dict(zip(ordinary, args, strict=False)) | dict(zip(fixed, template, strict=False))
            given |= {it: given[tensor].GetSize() for it, tensor in counts.items()}
            given |= {it: tuple(api.default_config(it).values()) for it in api.configs if it in fixed[len(template) :]}
            for it, origin in ((it, api.operands[it].becomes) for it in given if it in api.operands):
                if origin:
                    given[it].assign(given[origin])
            result = issue(api.name, overload, **(values := _values(api, given)))
            if (array := api.filled_array(overload)) and values.get(api.parameters[array].filled_if):
                given[array][:] = [result >> 16 * at & 0xFFFF for at in range(api.parameters[array].length)]
            for tiling, field, origin in api.changed_fields(overload):
                if isinstance(given[tiling], Struct) and values[origin]:
                    setattr(given[tiling], field, values[origin])
            return _answer(api, overload, values, result)
    forms = dict.fromkeys(_signature(*it) for it in overloads_named(name))
    raise UsageError(f"{caller()}: no overload of {name} takes these arguments; it has {'; '.join(forms)}")


def _signature(api: Api, overload: str) -> str:
    fixed, ordinary = _parameters(api.name, overload)
    needed = ", ".join(it for it in fixed if _is_required_choice(api, it))
    return f"[{needed}]" * bool(needed) + f"({', '.join(ordinary)})"


def _is_required_choice(api: Api, name: str) -> bool:
    return bool((it := api.parameters.get(name)) and it.choices and it.default is None)


def _answer(api: Api, overload: str, values: dict[str, Value], bits: int) -> Any:
    """What C++ gives through several references is a tuple."""
    declared = [api.parameters[it].type.rstrip("&") for it in api.results(overload)] or [api.returns]
    if declared[0] in ("", "bool"):
        return bool(bits) if declared[0] else bits
    dtype = get_dtype(str(values.get(declared[0], declared[0])))
    parts = ((bits >> at * dtype.bits) % (1 << dtype.bits) for at in range(len(declared)))
    numbers = tuple(formats.scalar_array(Scalar(dtype.name, it))[0].item() for it in parts)
    return numbers if len(numbers) > 1 else numbers[0]


def _values(api: Api, given: dict[str, Any]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    types = {api.operands[name].type: it.element.dtype for name, it in given.items() if name in api.operands}
    types |= {slot: element_type(given[slot]).dtype for slot in api.slots if slot in given and slot not in types}
    for struct in [name for name in given if name in api.structs]:
        given = {name: it for name, it in given.items() if name != struct} | dict(spread(api, struct, given[struct]))
    for name, value in given.items():
        declared = api.parameters[name].type if name in api.parameters else ""
        if name in api.operands:
            if value is not None and not (api.operands[name].used_if and value.is_empty):
                values[name] = value.record()
        elif declared == "typename":
            values[name] = element_type(value).dtype.name
        elif name in api.slots:
            if element_type(value).dtype != types[name]:
                raise UsageError(f"{caller()}: {name} is {element_type(value)}, but the tensor is {types[name].name}")
        elif declared in api.slots and declared not in types:
            raise UsageError(f"{caller()}: {api.name} needs its types, as in {api.name}[{', '.join(api.slots)}]")
        elif declared in (*api.slots, *_FLOATS):
            values[name] = scalar_here(value, types.get(declared) or get_dtype(declared))
        elif declared == "SliceInfo[]":
            values[name] = tuple(
                int(number) for it in value for number in astuple(it if isinstance(it, SliceInfo) else SliceInfo(*it))
            )
        elif declared.endswith("]"):
            values[name] = tuple(map(int, value))
        else:
            values[name] = str(value) if isinstance(value, str) else bool(value) if declared == "bool" else int(value)
    return values
