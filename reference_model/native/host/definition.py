"""An operator's definition: its tensors, the combinations of their types, and its attributes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from specs import UsageError, get_dtype
from specs.schema import DType, Target

_CHIPS = {"a2": ("ascend910b", "ascend910_93"), "310p": ("ascend310p",), "910a": ("ascend910",)}
_PLAIN_FORMATS = ("ND", "NCHW", "NHWC", "NCDHW", "NDHWC", "NCL", "HWCN", "NC")
_MOST_ROWS = 1024
# The element types that can be checked, by the host's names for them.
TYPES = {
    "DT_FLOAT": "float", "DT_FLOAT16": "half", "DT_BF16": "bfloat16_t", "DT_DOUBLE": "double", "DT_BOOL": "bool",
    **{f"DT_{sign}INT{bits}": f"{sign.lower()}int{bits}_t" for sign in ("", "U") for bits in (8, 16, 32, 64)},
}  # fmt: skip
_HOST_NAMES = {ours: theirs for theirs, ours in TYPES.items()}
ELEMENTS: dict[str, Any] = {"Bool": np.bool_, "Int": np.int64, "Float": np.float32}


def stored_as(name: str) -> DType:
    return get_dtype("uint8_t" if name == "bool" else name)


class Parameter(Struct, frozen=True):
    """An input or an output. `initial` is what the runtime fills an output with before the launch."""

    name: str
    optional: bool
    is_list: bool
    types: tuple[str, ...]
    formats: tuple[str, ...]
    types_combine: bool
    follows: str
    is_read: bool  # the host looks at its values
    is_shaped_by_kernel: bool
    initial: tuple[str, ...]


class Attribute(Struct, frozen=True):
    name: str
    kind: str
    default: Any

    @property
    def depth(self) -> int:
        return self.kind.count("List")

    @property
    def element(self) -> str:
        return self.kind.replace("List", "")

    def typed(self, given: Any, depth: int | None = None) -> Any:
        """The value as the host gets it, so a float is rounded to 32 bits. A list becomes a tuple."""
        depth = self.depth if depth is None else depth
        if depth and isinstance(given, Sequence | np.ndarray) and not isinstance(given, str):
            return tuple(self.typed(it, depth - 1) for it in given)
        if not depth and self.element == "String" and isinstance(given, str):
            return given
        if not depth and self.element != "String" and isinstance(given, int | float | np.number | np.bool_):
            with np.errstate(all="ignore"):
                held = np.asarray(float(given) if abs(float(given)) > 2.0**63 else given).astype(ELEMENTS[self.element])
            if self.element == "Float" or held == given:
                return held.item()
        raise UsageError(f"the attribute {self.name} is of type {self.kind}, and cannot be {given!r}")


class _Config(Struct):
    chip: str
    inputs: list[Parameter]
    outputs: list[Parameter]
    settings: dict[str, str]


class Described(Struct):
    """As `main.cpp` reports it."""

    name: str
    common: _Config
    chips: list[_Config]
    attributes: list[Attribute]
    inputs_read: list[int]
    has_tiling: bool
    data_classes: list[str]


@dataclass(frozen=True)
class Row:
    """A type and a format for each input, and then for each output. `number` is its place in the definition's lists."""

    number: int
    types: tuple[str, ...]
    formats: tuple[str, ...]

    def host_type(self, at: int) -> str:
        return _HOST_NAMES[self.types[at]]


@dataclass(frozen=True)
class Definition:
    name: str
    inputs: list[Parameter]
    outputs: list[Parameter]
    attributes: list[Attribute]
    rows: list[Row]
    rows_left_out: int  # for a type or a format that cannot be checked
    kernel_name: str
    entry_name: str
    has_data_by_key: bool
    has_outputs: bool  # if not, it updates its first input, and that stands as its output

    @property
    def tensors(self) -> list[Parameter]:
        return [*self.inputs, *self.outputs]


def definition_of(described: Described, target: Target) -> Definition:
    own = next((it for it in described.chips if it.chip in _CHIPS[target.name]), described.common)
    inputs, outputs = _merged(described.common.inputs, own.inputs), _merged(described.common.outputs, own.outputs)
    inputs = [replace(it, is_read=it.is_read or at in described.inputs_read) for at, it in enumerate(inputs)]
    name = described.name
    if not described.has_tiling:
        raise UsageError(f"{name} has no tiling function: op_host/ has neither SetTiling nor IMPL_OP_OPTILING for it")
    if not inputs:
        raise UsageError(f"{name} has no input, so it cannot be checked")
    has_outputs = bool(outputs)
    outputs = outputs or [replace(inputs[0], types=(), types_combine=False, follows=inputs[0].name)]
    for it in (*inputs, *outputs):
        if it.is_list or it.is_shaped_by_kernel:
            what = "a list of tensors" if it.is_list else "an output whose shape the kernel decides"
            raise UsageError(f"{it.name} of {name} is {what}, which is not modelled")
    listed = list(islice(_rows([*inputs, *outputs]), _MOST_ROWS))
    rows: dict[tuple[str, ...], Row] = {}
    for number, types, formats in listed:
        if TYPES.keys() >= set(types) and set(formats) <= set(_PLAIN_FORMATS):
            rows.setdefault(types, Row(number, tuple(TYPES[it] for it in types), formats))
    if not rows:
        raise UsageError(f"each combination of types that {name} has needs a type or a format that is not modelled")
    attributes = [replace(it, default=_default(it, it.default)) for it in described.attributes]
    file = own.settings.get("opFile.value", name)
    return Definition(
        name, inputs, outputs, attributes, list(rows.values()),
        len({types for _, types, _ in listed}) - len(rows), file, own.settings.get("opInterface.value", name),
        any(it.startswith(f"{name}_") for it in described.data_classes), has_outputs,
    )  # fmt: skip


def _default(attribute: Attribute, value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_default(attribute, it) for it in value)
    return float(np.float32(value)) if attribute.element == "Float" and value is not None else value


def _merged(common: list[Parameter], of_chip: list[Parameter]) -> list[Parameter]:
    """A chip's own entry replaces the types and formats of the common one."""
    own = {it.name: it for it in of_chip}
    merged = [
        replace(it, types=other.types or it.types, formats=other.formats or it.formats)
        if (other := own.pop(it.name, None))
        else it
        for it in common
    ]
    return [*merged, *own.values()]


def _rows(tensors: list[Parameter]) -> Iterator[tuple[int, tuple[str, ...], tuple[str, ...]]]:
    """DataType lists go together by position, and a DataTypeList combines with everything."""
    names = [it.name for it in tensors]
    for it in tensors:
        if not it.types and it.follows not in names:
            raise UsageError(f"the definition gives {it.name} no DataType")
    free = [at for at, it in enumerate(tensors) if it.types_combine]
    count = max((len(it.types) for it in tensors if not it.types_combine), default=0) or 1
    for number, chosen in product(range(count), product(*(tensors[at].types for at in free))):
        types = [it.types[min(number, len(it.types) - 1)] if it.types else "" for it in tensors]
        for at, name in zip(free, chosen, strict=True):
            types[at] = name
        yield (
            number,
            tuple(own or types[names.index(it.follows)] for own, it in zip(types, tensors, strict=True)),
            tuple(it.formats[min(number, len(it.formats) - 1)] if it.formats else "ND" for it in tensors),
        )
