"""The input elements that an output element is made from, found by changing the inputs and running the model again.

Under strides, masks and layouts an operand may lie at any index, and this needs no knowledge of the API. What it names
does bear on the element. It misses an operand that does not, such as one beside a NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from golden.describe import value_text
from reference_model import Case, RuleError
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.record import Buffer
from reference_model.runner import on_other_data
from specs import get_dtype

_MOST_OF_A_BUFFER = 2
# Bytes that spell a great value, a great negative float, a great negative integer, and an offset that is always legal.
_FILLERS = (0x7B, 0xFB, 0x84, 0x00)


@dataclass
class Sources:
    values: dict[str, str] = field(default_factory=dict)  # by a name such as "src0[17]"
    more_in: list[str] = field(default_factory=list)  # the buffers that hold further ones


def find_sources(case: Case, output: str, elements: Sequence[int]) -> dict[int, Sources]:
    found = {it: Sources() for it in elements}
    try:
        search = _Search(case, output)
    except RuleError:  # a rule may be newer than the golden file
        return found
    for buffer in sorted((it for it in case.buffers if it.role != "out"), key=lambda it: it.name):
        dtype = get_dtype(buffer.dtype)
        values = formats.unpack(np.frombuffer(buffer.data, np.uint8), dtype)
        for element, places in search.within(buffer, values, elements).items():
            for at in places[:_MOST_OF_A_BUFFER]:
                found[element].values[f"{buffer.name}[{at}]"] = value_text(values, at, dtype)
            found[element].more_in += [buffer.name] * (len(places) > _MOST_OF_A_BUFFER)
    return found


class _Search:
    def __init__(self, case: Case, output: str) -> None:
        self._case, self._output, self._run = case, output, on_other_data(case)
        self._dtype = get_dtype(next(it.dtype for it in case.buffers if it.name == output))
        self._unchanged = self._bits(case)

    def within(self, buffer: Buffer, values: Array, elements: Sequence[int]) -> dict[int, list[int]]:
        """The first places of the buffer that bear on each element, by halving."""
        places: dict[int, list[int]] = {it: [] for it in elements}
        spans = [(0, values.size, set(elements))]
        while spans:
            start, stop, suspects = spans.pop()
            wanted = {it for it in suspects if len(places[it]) <= _MOST_OF_A_BUFFER}
            moved = self._moved(buffer, values, slice(start, stop), wanted)
            if stop - start == 1:
                for element in moved:
                    places[element].append(start)
            elif moved:
                middle = (start + stop) // 2
                spans += [(middle, stop, moved), (start, middle, moved)]
        return places

    def _moved(self, buffer: Buffer, values: Array, span: slice, elements: set[int]) -> set[int]:
        dtype, moved = get_dtype(buffer.dtype), set[int]()
        for filler in _FILLERS:
            if moved == elements:
                break
            changed = values.copy()
            changed[span] = formats.unpack(np.full(8, filler, np.uint8), dtype)[0]
            other = replace(buffer, data=formats.pack(changed, dtype).tobytes())
            buffers = tuple(other if it is buffer else it for it in self._case.buffers)
            try:
                bits = self._bits(replace(self._case, buffers=buffers))
            except RuleError:  # some data has rules of its own, as a gather's offsets do
                continue
            moved |= {it for it in elements if bits[it] != self._unchanged[it]}
        return moved

    def _bits(self, case: Case) -> Array:
        return formats.to_bits(formats.unpack(self._run(case).outputs[self._output], self._dtype), self._dtype)
