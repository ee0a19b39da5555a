"""Tiling values by field name, and the bytes that they become."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from reference_model.native.layouts import Field, Layout
from reference_model.native.preprocessing import read_text
from reference_model.numerics import formats
from reference_model.numerics.formats import Bytes
from reference_model.numerics.literals import to_scalar
from specs import UsageError, get_dtype, list_apis

_MOST_NAMED = 12
_DEEPEST = 32


@dataclass(frozen=True)
class Tiling:
    """The argument that a kernel's tiling struct is passed as.

    `values` may nest as the struct does, or have keys such as "tile.sizes[2]". `struct` and `header` name the struct
    and the host's file with its BEGIN_TILING_DATA_DEF, where the kernel's folder does not tell.
    """

    values: Mapping[str, Any] = field(default_factory=dict)
    struct: str | None = None
    header: str | Path | None = None


def read_values(path: Path) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if repeated := [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]:
            raise UsageError(f"{path} gives {repeated[0]} twice")
        return dict(pairs)

    try:
        values = json.loads(read_text(path), object_pairs_hook=without_repeats, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path} is not JSON: {error}") from None
    except RecursionError:
        raise UsageError(f"{path} nests more than {_DEEPEST} deep") from None
    if not isinstance(values, dict):
        raise UsageError(f"{path} must hold one JSON object, with a value for each field")
    return values


def flattened(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each number under its own path. Text with commas or brackets is a list."""
    if depth > _DEEPEST:
        raise UsageError(f"the tiling values nest more than {_DEEPEST} deep")
    if isinstance(value, str) and any(it in value for it in ",[{"):
        value = _listed(path, value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from flattened(inner, ".".join(filter(None, (path, "".join(str(name).split())))), depth + 1)
    elif isinstance(value, list | tuple):
        for at, inner in enumerate(value):
            yield from flattened(inner, f"{path}[{at}]", depth + 1)
    else:
        yield path, value


def _listed(path: str, text: str) -> list[Any]:
    """Rows stay rows, so that a short one moves no later value up."""
    lists: list[list[Any]] = [[]]
    tokens = re.findall(r"[][,]|[^][,\s]+", text.replace("{", "[").replace("}", "]"))
    for before, token in zip([",", *tokens], tokens, strict=False):
        if token == "," and before in ("[", ","):
            raise UsageError(f"tiling field {path} has an empty value in its list")
        if token == "[":
            lists.append([])
        elif token == "]" and len(lists) > 1:
            row = lists.pop()
            lists[-1].append(row)
        elif token != ",":
            lists[-1].append(token)
    if len(lists) > 1:
        raise UsageError(f"tiling field {path} has a list that is not closed")
    return lists[0][0] if len(lists[0]) == 1 and tokens[0] == "[" else lists[0]


def _number(path: str, given: Any) -> Decimal:
    text = str(given).strip().lower()
    try:
        if re.fullmatch(r"[+-]?0[xb]\w+", text):
            return Decimal(int(text, 0))
        return Decimal({"true": "1", "false": "0"}.get(text, text))
    except (ArithmeticError, ValueError):
        raise UsageError(f"tiling field {path} is {given!r}, which is no number") from None


def _encoded(path: str, given: Any, name: str) -> bytes:
    if not name:
        raise UsageError(f"tiling field {path} is a pointer or a bit-field, and takes no value")
    number, dtype = _number(path, given), get_dtype("uint8_t" if name == "bool" else name)
    if dtype.is_float:
        with suppress(UsageError):  # the message below names the field
            value = formats.scalar_array(to_scalar(float("nan") if number.is_nan() else float(number), dtype))
            if not number.is_finite() or np.isfinite(formats.widen(value, dtype)[0]):
                return value.tobytes()
        raise UsageError(f"tiling field {path} is {given}, which is too large for {name}")
    lowest, highest = (0, 1) if name == "bool" else formats.integer_limits(dtype)
    if not number.is_finite() or not lowest <= number <= highest or number != int(number):
        raise UsageError(f"tiling field {path} is {given}; {name} holds whole numbers from {lowest} to {highest}")
    return int(number).to_bytes(dtype.bits // 8, "little", signed=lowest < 0)


def _shown(it: Field) -> str:
    return it.path + "".join(f"[{length}]" for length in it.shape)


def _find(layout: Layout, path: str) -> tuple[Field, int] | None:
    """The field and the element in it. One index counts through all of an array's dimensions."""
    name, indices = re.fullmatch(r"(.*?)((?:\[\d{1,20}\])*)", path, re.DOTALL).groups()  # type: ignore[union-attr]
    index = [int(it) for it in re.findall(r"\d+", indices)]
    for it in (it for it in layout.fields if it.path == name):
        shape = it.shape if len(index) > 1 else (prod(it.shape),)
        if len(index) > len(it.shape) or len(index or [0]) != len(shape) or any(map(int.__ge__, index, shape)):
            raise UsageError(f"tiling field {path} does not fit: the struct has {it.dtype} {_shown(it)}")
        return it, int(np.ravel_multi_index(index or [0], shape))
    return None


class TilingData:
    """Fills the buffer when the kernel first reads it as some struct, as its key may choose among several."""

    def __init__(self, tiling: Tiling, layouts: Sequence[Layout], default: str | None) -> None:
        self._values = dict(flattened(tiling.values))
        self.layouts = [it for it in layouts if it.site is not None] or [_only(layouts, tiling.struct or default)]
        self.size = max(it.size + -it.size % 64 for it in self.layouts)
        self._filled: list[Layout] = []
        for path in (it for it in self._values if not any(_find(layout, it) for layout in self.layouts)):
            names = dict.fromkeys(_shown(it) for layout in self.layouts for it in layout.fields)
            hint = "".join(f" (did you mean {it}?)" for it in get_close_matches(path, names, n=1))
            raise UsageError(f"there is no tiling field '{path}'{hint}; there are: {', '.join(names)}")

    def fill(self, data: Bytes, site: int | None, size: int) -> None:
        layout = next((it for it in self.layouts if (it.site, it.size) == (site, size)), None)
        if layout is None or any(it.fields == layout.fields for it in self._filled):
            return
        for path, given in self._values.items():
            if found := _find(layout, path):
                raw = _encoded(path, given, found[0].dtype)
                data[found[0].offset + found[1] * len(raw) :][: len(raw)] = np.frombuffer(raw, np.uint8)
        self._filled.append(layout)

    def remarks(self) -> Iterator[str]:
        """On the fields that were read and not given, and the values that no struct took."""
        taken = set()
        for layout in self._filled:
            found = {path: it for path in self._values if (it := _find(layout, path))}
            taken |= set(found)
            given = Counter(it for it, _ in set(found.values()))
            unset = [
                f"{prod(it.shape) - given[it]} of {_shown(it)}" if it in given else _shown(it)
                for it in layout.fields
                if it.dtype and given[it] < prod(it.shape)
            ]
            if unset:
                yield f"these fields of {layout.name} were given no value, and are 0: {', '.join(unset)}"
        if unused := [it for it in self._values if it not in taken]:
            yield f"the kernel read no struct that has these: {', '.join(unused[:_MOST_NAMED])}"


def fields_of(data: bytes, layouts: Sequence[Layout], site: int | None, struct: str | None) -> dict[str, Any]:
    """The values in tiling data, as the struct that the kernel read at `site`, or else the one that it casts it to."""
    try:
        layout = next((it for it in layouts if site is not None and it.site == site), None) or _only(
            [it for it in layouts if it.site is not None][:1] or layouts, struct
        )
    except UsageError:
        return {"bytes": data.hex()}
    values = {}
    for it in (it for it in layout.fields if it.dtype):
        dtype = get_dtype("uint8_t" if it.dtype == "bool" else it.dtype)
        if len(raw := data[it.offset :][: (size := dtype.size_of(prod(it.shape)))]) == size:
            held = formats.unpack(np.frombuffer(raw, np.uint8), dtype)
            values[it.path] = (held.astype(str) if dtype.is_float else held).reshape(it.shape).tolist()
    return values


def _only(layouts: Sequence[Layout], name: str | None) -> Layout:
    """For a kernel that casts the pointer itself."""
    fitting = [it for it in layouts if (it.name == name.rpartition("::")[2] if name else "tiling" in it.name.lower())]
    of_library = {"GemmTiling", "TCubeTiling", *(it for api in list_apis() for it in api.tilings)}
    fitting = [it for it in fitting if name or it.name not in of_library]
    if len(fitting) != 1:
        seen = f" It has {', '.join(it.name for it in fitting)}." * bool(fitting)
        problem = f"uses no struct {name}" if name else "does not say which struct its tiling data is"
        raise UsageError(f"the kernel {problem}; name it with --tiling-struct.{seen}")
    return fitting[0]
