"""The cases that a check may draw, and one case as plain data."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from conformance.operators.references import Function, Named, call, widened
from conformance.operators.signatures import ABSENT, LEADING, Signature, parse_signature, shape_of
from reference_model.native.host.definition import Attribute, Definition, Row, stored_as
from reference_model.native.host.program import Question, Shape
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from specs import UsageError, get_dtype
from specs.errors import unknown_name

RECIPES = ("constant", "counting", "whole", "random")  # the simplest first
USUAL_ELEMENTS = 1 << 20  # in one tensor, unless the dimensions that the user gives need more
MOST_ELEMENTS = 1 << 26
_LARGEST = 1e308
_USUAL_RANGES = {"float": (-2.0, 2.0), "signed": (-10, 10), "unsigned": (0, 10), "bool": (0, 1)}


@dataclass(frozen=True)
class Span:
    """The numbers from `low` to `high` that an attribute may have."""

    low: float
    high: float


@dataclass(frozen=True)
class Trial:
    row: Row
    sizes: Mapping[str, int]
    attributes: Mapping[str, Any]
    recipe: str = "random"
    seed: int = 0

    def resized(self, name: str, size: int) -> "Trial":
        return replace(self, sizes={**self.sizes, name: size})

    @property
    def plain_attributes(self) -> dict[str, Any]:
        """With the fewest digits that give each float its 32 bits."""
        return {
            name: float(str(np.float32(it))) if isinstance(it, float) else it for name, it in self.attributes.items()
        }

    @property
    def structure(self) -> tuple[object, ...]:
        """All but its data."""
        return self.row, *self.sizes.items(), *self.attributes.items()


@dataclass(frozen=True)
class Space:
    """`choices` has each attribute's values, the simplest first. `ranges` has those that the user gave for inputs."""

    definition: Definition
    signature: Signature
    dims: Mapping[str, range]
    rows: Sequence[Row]
    choices: Mapping[str, Sequence[Any] | Span]
    ranges: Mapping[str, tuple[float, float]]
    given_dims: Sequence[str]
    prepare: Function | Named | None = None  # makes drawn inputs legal, as by turning one into a permutation

    @cached_property
    def most_elements(self) -> int:
        return max(USUAL_ELEMENTS, *map(self.elements, [self.smallest(self.rows[0]), *self.ends()]))

    def smallest(self, row: Row) -> Trial:
        first = {name: it.low if isinstance(it, Span) else it[0] for name, it in self.choices.items()}
        return Trial(row, {name: it[0] for name, it in self.dims.items()}, first)

    def ends(self) -> list[Trial]:
        """For each dimension whose sizes the user gave, a case at its upper end."""
        return [self.smallest(self.rows[0]).resized(name, self.dims[name][-1]) for name in self.given_dims]

    def described(self, trial: Trial) -> str:
        tensors = zip(self.definition.inputs, trial.row.types, self.input_shapes(trial), strict=False)
        inputs = (f"{it.name}: {name}{list(shape)}" for it, name, shape in tensors if shape is not None)
        return ", ".join([*inputs, *(f"{name}={it}" for name, it in trial.plain_attributes.items())])

    def signature_of(self, trial: Trial) -> str:
        sides: list[Sequence[Shape | None]] = [self.input_shapes(trial), *filter(None, [self.output_shapes(trial)])]
        return "->".join(
            ",".join(ABSENT if it is None else f"({','.join(map(str, it))})" for it in side) for side in sides
        )

    def types_of(self, trial: Trial) -> list[str]:
        """As few as tell its combination from all the others."""
        rows, needed = self.definition.rows, []
        for at, (tensor, name) in enumerate(zip(self.definition.tensors, trial.row.types, strict=True)):
            if len(left := [it for it in rows if it.types[at] == name]) < len(rows):
                needed.append(f"{tensor.name}={name}" if at else name)
            rows = left
        return needed

    def input_shapes(self, trial: Trial) -> list[Shape | None]:
        sizes = {**trial.attributes, **trial.sizes}
        return [None if it is None else shape_of(it, sizes) for it in self.signature.inputs]

    def output_shapes(self, trial: Trial) -> list[Shape] | None:
        sizes, terms = {**trial.attributes, **trial.sizes}, self.signature.outputs
        return None if terms is None else [shape_of(it, sizes) for it in terms]

    def elements(self, trial: Trial) -> int:
        """Of its largest tensor."""
        return max(math.prod(it or ()) for it in (*self.input_shapes(trial), *(self.output_shapes(trial) or ())))

    def question(self, trial: Trial) -> Question:
        inputs = self.definition.inputs
        arrays = zip(inputs, self.inputs(trial), strict=True) if any(it.is_read for it in inputs) else ()
        values = {it.name: array for it, array in arrays if array is not None}
        return Question(trial.row, self.input_shapes(trial), self.output_shapes(trial), trial.attributes, values)

    def inputs(self, trial: Trial) -> list[Array | None]:
        arrays: list[Array | None] = []
        for at, (tensor, shape) in enumerate(zip(self.definition.inputs, self.input_shapes(trial), strict=True)):
            name, random = trial.row.types[at], np.random.default_rng([trial.seed, at])
            values = _filled(trial.recipe, math.prod(shape or ()), name, self.range_of(tensor.name, name), random)
            arrays.append(None if shape is None else values.reshape(shape))
        return self._prepared(self.prepare, arrays, trial) if self.prepare else arrays

    def _prepared(self, prepare: Function | Named, arrays: list[Array | None], trial: Trial) -> list[Array | None]:
        present = {
            it.name: array for it, array in zip(self.definition.inputs, arrays, strict=True) if array is not None
        }
        made = call("--prepare", prepare, widened(arrays), trial.attributes, list(present))
        for (name, drawn), array in zip(present.items(), made, strict=True):
            if array.shape != drawn.shape:
                raise UsageError(f"--prepare returns the shape {array.shape} for {name}, which has {drawn.shape}")
            drawn[...] = array
        return arrays

    def range_of(self, tensor: str, name: str) -> tuple[float, float]:
        dtype = stored_as(name)
        low, high = self.ranges.get(tensor, _USUAL_RANGES[name if name == "bool" else dtype.kind])
        if dtype.is_float:
            largest = formats.float_limits(dtype).largest if dtype.bits < 64 else 1e300
            held = max(low, -largest), min(high, largest)
        else:
            least, most = (0, 1) if name == "bool" else formats.integer_limits(dtype)
            held = max(math.ceil(low), least), min(math.floor(high), most)
        if held[0] > held[1]:
            raise UsageError(f"the range of {tensor} is {low:g}:{high:g}, and no {name} lies in it")
        return held


def numpy_type(name: str) -> np.dtype[Any]:
    return np.dtype(np.bool_) if name == "bool" else formats.numpy_type(get_dtype(name))


def _filled(recipe: str, count: int, name: str, limits: tuple[Any, Any], random: np.random.Generator) -> Array:
    (low, high), dtype = limits, stored_as(name)
    if recipe == "random" and not dtype.is_float:
        return random.integers(low, high, count, formats.numpy_type(dtype), endpoint=True).astype(numpy_type(name))
    if recipe == "random":
        return random.uniform(low, high, count).astype(numpy_type(name))
    # The simple values are whole numbers near 1, so they tie and meet 0; or quarters, in a range that has too few.
    first, last = math.ceil(low), math.floor(high)
    near = min(max(1, first), last)
    simple = list(range(max(first, near - 8), min(last, near + 8) + 1))
    values = np.array(simple if len(simple) > 1 or not dtype.is_float else np.linspace(low, high, 5), numpy_type(name))
    if recipe == "constant":
        return np.full(count, values[np.abs(values.astype(np.float64) - 1).argmin()])
    return np.resize(values, count) if recipe == "counting" else random.choice(values, count)


def space_of(
    definition: Definition, shapes: str | None, dims: Mapping[str, Any], dtypes: Iterable[Any],
    attrs: Mapping[str, Any], ranges: Mapping[str, Any], prepare: Function | Named | None = None,
) -> Space:  # fmt: skip
    signature, attributes = parse_signature(shapes, definition), {it.name: it for it in definition.attributes}
    drawn = [it for it in signature.names if it not in attributes or attributes[it].kind != "Int"]
    known = {
        "dimension": (dims, ["..." if it in LEADING else it for it in drawn]),
        "attribute": (attrs, list(attributes)),
        "input": (ranges, [it.name for it in definition.inputs]),
    }
    for what, (given, names) in known.items():
        for name in (it for it in given if it not in names):
            raise unknown_name(what, name, dict.fromkeys(names))
    sizes = {name: _sizes(name, it) for name, it in dims.items()}
    whole = range(1, USUAL_ELEMENTS + 1)
    leading = {LEADING[-1]: sizes["..."]} if "..." in sizes else {}
    leading |= dict.fromkeys(LEADING[:-1], range(1) if leading else range(whole.stop))
    space = Space(
        definition, signature, {it: (sizes | leading).get(it, whole) for it in drawn}, _rows(definition, dtypes),
        {name: _choices(it, attrs) for name, it in attributes.items()},
        {name: _range(name, it) for name, it in ranges.items()}, [LEADING[-1] if it == "..." else it for it in sizes],
        prepare,
    )  # fmt: skip
    for row in space.rows:
        for tensor, name in zip(definition.inputs, row.types, strict=False):
            space.range_of(tensor.name, name)
    if space.most_elements > MOST_ELEMENTS:
        raise UsageError(f"these dimensions give a tensor {space.most_elements} elements; the limit is {MOST_ELEMENTS}")
    return space


def _sizes(name: str, given: Any) -> range:
    numbers = list(given) if isinstance(given, tuple | list) else [given, given]
    low, high, step = [*numbers, 1, 1, 1][:3]
    is_whole = len(numbers) in (2, 3) and all(isinstance(it, int | np.integer) for it in numbers)
    if not is_whole or not 0 <= low <= high or step < 1:
        shown = ":".join(map(str, numbers))
        raise UsageError(f"the dimension {name} is {shown}; allowed: whole numbers LOW:HIGH[:STEP], 0 <= LOW <= HIGH")
    return range(low, high + 1, step)


def _range(name: str, given: Any) -> tuple[float, float]:
    numbers: list[Any] = list(given) if isinstance(given, tuple | list) else [given, given]
    is_finite = all(isinstance(it, Real) for it in numbers) and all(abs(it) < _LARGEST for it in numbers)
    if len(numbers) != 2 or not is_finite or numbers[0] > numbers[1]:
        raise UsageError(f"the range of {name} is {':'.join(map(str, numbers))}; allowed: finite numbers LOW:HIGH")
    return numbers[0], numbers[1]


def _choices(attribute: Attribute, attrs: Mapping[str, Any]) -> Sequence[Any] | Span:
    """A list one deeper than the attribute itself has choices. A pair in a tuple is a span of numbers."""
    name = attribute.name
    if name not in attrs:
        if attribute.default is None and attribute.kind != "Bool":
            raise UsageError(f"the attribute {name} has no default; give it, as in --attr {name}=VALUE")
        return (False, True) if attribute.default is None else (attribute.default,)
    given = attrs[name]
    if attribute.kind in ("Int", "Float") and isinstance(given, tuple):
        return Span(*map(attribute.typed, _range(name, given)))
    depth, inner = 0, given
    while isinstance(inner, list | tuple):
        depth, inner = depth + 1, inner[0] if inner else None
    return tuple(map(attribute.typed, given if depth > attribute.depth and given else [given]))


def _rows(definition: Definition, dtypes: Iterable[Any]) -> list[Row]:
    """A plain type is that of the first tensor that can have it. `NAME=TYPE` must hold as well."""
    names, plain = [it.name for it in definition.tensors], list[Row]()
    named: dict[int, set[str]] = {}
    for given in dtypes:
        tensor, _, text = (given if isinstance(given, str) else np.dtype(given).name).rpartition("=")
        if tensor and tensor not in names:
            raise unknown_name("tensor", tensor, names)
        name = text if text == "bool" else get_dtype(text).name
        places = [names.index(tensor)] if tensor else range(len(names))
        at = next((at for at in places if any(row.types[at] == name for row in definition.rows)), None)
        if at is None:
            has = dict.fromkeys(row.types[at] for row in definition.rows for at in places)
            raise UsageError(f"{tensor or definition.name} has no {name}; it has {', '.join(has)}")
        if tensor:
            named.setdefault(at, set()).add(name)
        else:
            plain += [row for row in definition.rows if row.types[at] == name]
    rows = [it for it in definition.rows if not plain or it in plain]
    if rows := [it for it in rows if all(it.types[at] in wanted for at, wanted in named.items())]:
        return rows
    raise UsageError(f"{definition.name} has no such combination of types")
