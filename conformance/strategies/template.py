"""A case without its data. One structure is paired with several recipes, as it costs more to draw."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from conformance.strategies.recipes import (
    RECIPES,
    Operands,
    Words,
    counting_words,
    draw_bits,
    finite_values,
    plain_bits,
    random_words,
)
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.record import Buffer, Case
from specs import get_api, get_dtype
from specs.schema import DType

MAX_LEAD = 64  # elements in the guard block before an operand, at most
EVERY_PATTERN = "every-pattern"
EXACT_RECIPES = ("bits", "boundary")  # all that a move can tell apart
# Long data repeats, so that it costs a golden file little. Both periods are prime, so a power of two, or any other
# likely error in an address, still brings other data.
PERIOD_LANES, NOISE_PERIOD_BYTES = 1021, 509

# The first bytes of a buffer, from a recipe, a seed and its size. A case's seeds differ in their low 8 bits alone.
Source = Callable[[str, int, int], bytes]


def fixed(contents: bytes) -> Source:
    return lambda recipe, seed, size: contents


def _repeated(period: Array, length: int) -> Array:
    return (period if len(period) >= length else np.concatenate([period] * -(-length // len(period))))[:length]


def finite(dtype: DType, result: DType | None = None, scale: float = 1) -> Source:
    """With a `scale` that will multiply the values, ties are placed so that the products are the ties."""

    def source(recipe: str, seed: int, size: int) -> bytes:
        count = dtype.elements_in(size)
        drawn = _repeated(finite_values(dtype, min(count, PERIOD_LANES), recipe, seed, result), count)
        if recipe == "ties" and scale != 1 and dtype.name == "float":
            drawn = (drawn.astype(np.float64) / scale).astype(drawn.dtype)
        return formats.pack(drawn, dtype).tobytes()

    return source


class Fill(Struct, frozen=True, gc=False):
    """Which column of a recipe's data a buffer holds, after `lead` elements of guard."""

    operands: Operands
    column: int = 0
    lead: int = 0


@dataclass(frozen=True)
class Template:
    """An input with no fill and no source gets random bytes, so that any stray write shows."""

    case: Case
    fills: dict[str, Fill]  # by buffer
    recipes: tuple[str, ...] = tuple(RECIPES)
    sources: dict[str, Source] = field(default_factory=dict)  # by buffer, for data that has a structure

    @property
    def dtype(self) -> DType:
        """Of the first operand."""
        return next((it.operands.dtype for it in self.fills.values()), get_dtype(self.case.buffers[0].dtype))

    @cached_property
    def rows(self) -> int:
        """Lanes of data that the buffers hold."""
        filled = (buffer for buffer in self.case.buffers if buffer.name in self.fills)
        return max((get_dtype(it.dtype).elements_in(it.size) - self.fills[it.name].lead for it in filled), default=0)

    @cached_property
    def _period(self) -> int | None:
        """In data that repeats, the greatest value always lies near the start."""
        picks = self.case.api and get_api(self.case.api).facts.get("picks_among_all_lanes")
        return None if picks else PERIOD_LANES

    @cached_property
    def _columns(self) -> dict[Operands, int]:
        fills = self.fills.values()
        return {it.operands: 1 + max(one.column for one in fills if one.operands == it.operands) for it in fills}

    def with_case(self, **fields: Any) -> "Template":
        return Template(replace(self.case, **fields), self.fills, self.recipes, self.sources)

    def with_data(self, recipe: str, seed: int, keep: range | None = None, skip: int = 0) -> Case:
        """The case. The data starts `skip` lanes in, and then lanes outside `keep` hold 1."""

        def table(operands: Operands, columns: int) -> Words:
            """Where the data repeats, one period stands for all."""
            if recipe == EVERY_PATTERN:
                bits = counting_words(seed, np.arange(-MAX_LEAD, self.rows) + skip, columns)
            else:
                length = MAX_LEAD + self.rows + skip
                bits = draw_bits(recipe, random_words(seed, min(length, self._period or length), columns), operands)
                bits = _repeated(bits, length)[skip:] if skip or keep is not None else bits
            if keep is not None:
                bits[: MAX_LEAD + keep.start] = bits[MAX_LEAD + keep.stop :] = plain_bits(operands.dtype)
            return bits

        def filled(buffer: Buffer) -> Buffer:
            if buffer.role == "out":
                return buffer
            if (fill := self.fills.get(buffer.name)) is None:
                data = hashlib.shake_128(f"{seed}/{buffer.name}".encode()).digest(NOISE_PERIOD_BYTES)
                data *= buffer.size // NOISE_PERIOD_BYTES + 1
                if source := self.sources.get(buffer.name):
                    data = source(recipe, seed << 8 | list(self.sources).index(buffer.name), buffer.size) + data
                return replace(buffer, data=data[: buffer.size])
            own, dtype, rows = get_dtype(buffer.dtype), fill.operands.dtype, tables[fill.operands]
            is_wider = own.bits > dtype.bits and own.is_float and dtype.is_float
            column = formats.from_bits(
                _widened(rows, fill.column, dtype, own) if is_wider else rows[:, fill.column], own
            )
            first = MAX_LEAD - fill.lead
            elements = _repeated(column, first + own.elements_in(buffer.size))[first:]
            return replace(buffer, data=formats.pack(elements, own).tobytes())

        tables = {it: table(it, columns) for it, columns in self._columns.items()}
        return replace(self.case, buffers=tuple(map(filled, self.case.buffers)), recipe=recipe)


def _widened(rows: Words, column: int, narrow: DType, wide: DType) -> Words:
    """A column in a wider float type. Half of its values also get bits that the narrow type lacks."""
    values = formats.narrow(formats.widen(formats.from_bits(rows[:, column], narrow), narrow), wide)
    low_bits = (rows[:, 0] & (1 << wide.precision - narrow.precision) - 1) * (rows[:, 1] & 1)
    return (formats.to_bits(values, wide) | low_bits).astype(np.int64)
