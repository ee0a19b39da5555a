"""A kernel's outputs, and the bytes of them that nothing wrote."""

from dataclasses import dataclass

import numpy as np

from reference_model.errors import Diagnostics, Origin
from reference_model.machine.hazards import Accesses, History, Instruction
from reference_model.machine.memory import Memory
from reference_model.numerics.formats import POISON, Array, Mask
from specs.catalog import get_rule

_MOST_NAMED = 4
_SHORTEST_RAW_GAP = 4  # a value stored through a pointer may hold the poison in some bytes, as 0.1f does


@dataclass(frozen=True)
class Output:
    """An array that the kernel should fill. It starts as never written, and a warning names the bytes that stay so."""

    array: Array


class Stores(History):
    """Also keeps which bytes of GM a call has stored to. `Memory.written` is false where it stored garbage."""

    def __init__(self) -> None:
        super().__init__()
        self.stored: dict[Memory, Mask] = {}

    def record(self, instruction: Instruction, accesses: Accesses) -> None:
        super().record(instruction, accesses)
        for region, kind in accesses:
            if kind != "read" and (memory := region.memory).space == "GM":
                if memory not in self.stored:
                    self.stored[memory] = np.zeros(memory.size, np.bool_)
                region.write(self.stored[memory], True)


def report_unwritten(memory: Memory, stores: Stores, diagnostics: Diagnostics) -> None:
    by_calls = memory.written | stores.stored.get(memory, False)
    by_pointers = (memory.data != POISON) & ~by_calls
    gaps = np.flatnonzero(np.diff(by_calls | by_pointers, prepend=True, append=True)).reshape(-1, 2)
    if by_pointers.any():
        gaps = gaps[gaps[:, 1] - gaps[:, 0] >= _SHORTEST_RAW_GAP]
    count, origin = int(np.diff(gaps).sum()), Origin(None, memory.name)
    if count == memory.size > 0:
        diagnostics.report(get_rule("output-untouched"), f"nothing wrote to {memory.name}", origin)
    elif count:
        named = ", ".join(f"{memory.name}[{start}:{stop}]" for start, stop in gaps[:_MOST_NAMED])
        more = f" and {len(gaps) - _MOST_NAMED} more" * (len(gaps) > _MOST_NAMED)
        detail = f"nothing wrote {count} of the {memory.size} bytes: {named}{more}"
        diagnostics.report(get_rule("output-partly-written"), detail, origin)
