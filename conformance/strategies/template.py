"""A case without its data. One structure is paired with several recipes, as it costs more to draw."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from conformance.strategies.recipes import RECIPES, Operands, Words, counting_words, draw_bits, plain_bits, random_words
from reference_model.numerics import formats
from reference_model.record import Buffer, Call, Case, Tensor
from specs import get_dtype
from specs.schema import DType

MAX_LEAD = 64  # elements in the guard block before an operand, at most
EVERY_PATTERN = "every-pattern"
EXACT_RECIPES = ("bits", "boundary")  # all that a move can tell apart

# The first bytes of a buffer, from a recipe and a seed. The buffers of a case share all but the seed's low 8 bits.
Source = Callable[[str, int], bytes]


@dataclass(frozen=True)
class Fill:
    """Which operand's data a buffer holds, after `lead` elements of guard."""

    column: int
    lead: int = 0


@dataclass(frozen=True)
class Template:
    case: Case
    operands: Operands
    fills: dict[str, Fill]  # by buffer; other inputs get random bytes, so that any stray write shows
    recipes: tuple[str, ...] = tuple(RECIPES)
    sources: dict[str, Source] = field(default_factory=dict)  # by buffer, for data that has a structure

    @property
    def rows(self) -> int:
        """Lanes of data that the buffers hold."""
        filled = (buffer for buffer in self.case.buffers if buffer.name in self.fills)
        return max((get_dtype(it.dtype).elements_in(it.size) - self.fills[it.name].lead for it in filled), default=0)

    def with_traits(self) -> "Template":
        """The same case on TensorTrait tensors."""

        def converted(call: Call) -> Call:
            args = {name: replace(it, trait=True) if isinstance(it, Tensor) else it for name, it in call.args.items()}
            return replace(call, args=args)

        cores = tuple(replace(core, calls=tuple(map(converted, core.calls))) for core in self.case.cores)
        return Template(replace(self.case, cores=cores), self.operands, self.fills, self.recipes, self.sources)

    def with_data(self, recipe: str, seed: int, keep: range | None = None, skip: int = 0) -> Case:
        """The case. The data starts `skip` lanes in, and then lanes outside `keep` hold 1."""
        operands, dtype = self.operands, self.operands.dtype
        columns = 1 + max((fill.column for fill in self.fills.values()), default=0)
        if recipe == EVERY_PATTERN:
            bits = counting_words(seed, np.arange(-MAX_LEAD, self.rows) + skip, columns)
        else:
            bits = draw_bits(recipe, random_words(seed, MAX_LEAD + self.rows + skip, columns)[skip:], operands)
        if keep is not None:
            bits[: MAX_LEAD + keep.start] = bits[MAX_LEAD + keep.stop :] = plain_bits(dtype)
        noise = np.random.PCG64(seed ^ 1 << 64) if len(self.fills) < len(self.case.buffers) else None

        def filled(buffer: Buffer) -> Buffer:
            if buffer.role == "out":
                return buffer
            if (fill := self.fills.get(buffer.name)) is None:
                assert noise is not None
                data = noise.random_raw(-(-buffer.size // 8)).tobytes()
                if source := self.sources.get(buffer.name):
                    data = source(recipe, seed << 8 | list(self.sources).index(buffer.name)) + data
                return replace(buffer, data=data[: buffer.size])
            own, first = get_dtype(buffer.dtype), MAX_LEAD - fill.lead
            rows = bits[first : first + own.elements_in(buffer.size)]
            column = rows[:, fill.column]
            if own.bits > dtype.bits and own.is_float and dtype.is_float:
                column = _widened(rows, fill.column, dtype, own)
            return replace(buffer, data=formats.pack(formats.from_bits(column, own), own).tobytes())

        return replace(self.case, buffers=tuple(map(filled, self.case.buffers)), recipe=recipe)


def _widened(rows: Words, column: int, narrow: DType, wide: DType) -> Words:
    """A column in a wider float type. Half of its values also get bits that the narrow type lacks."""
    values = formats.narrow(formats.widen(formats.from_bits(rows[:, column], narrow), narrow), wide)
    low_bits = (rows[:, 0] & (1 << wide.precision - narrow.precision) - 1) * (rows[:, 1] & 1)
    return (formats.to_bits(values, wide) | low_bits).astype(np.int64)
