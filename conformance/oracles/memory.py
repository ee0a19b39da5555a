"""Memory as one cell for each 4 bits. A cell holds its bits, or else tells why it has none."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conformance.oracles.elements import BYTE, UNDEFINED, UNKNOWN, Array, Element, Open
from specs.schema import DType

# A cell of 0 is undefined, 1 is unknown, 16 to 31 hold bits, and each later one stands for an open element of one type.
_BITS, _TYPED = 16, 32


class Cells:
    """Turns elements into rows of cells and back, for one run."""

    def __init__(self) -> None:
        self._codes: dict[tuple[Open, str], int] = {}
        self._opens: list[tuple[Open, str]] = []

    def _code(self, element: Open, dtype: DType) -> int:
        if element in (UNDEFINED, UNKNOWN):
            return int(element is UNKNOWN)
        if (key := (element, dtype.name)) not in self._codes:
            self._codes[key] = _TYPED + len(self._opens)
            self._opens.append(key)
        return self._codes[key]

    def of(self, elements: Any, dtype: DType) -> Array:
        flat = np.ravel(np.asarray(elements, object)).tolist()
        bits = np.array([0 if isinstance(it, Open) else it for it in flat], np.uint64)
        rows = (bits[:, None] >> np.arange(0, dtype.bits, 4, dtype=np.uint64) & 15).astype(np.int32) + _BITS
        if opens := {at: self._code(it, dtype) for at, it in enumerate(flat) if isinstance(it, Open)}:
            rows[list(opens)] = np.array(list(opens.values()))[:, None]
        return rows.reshape(*np.shape(elements), dtype.bits // 4)

    def elements(self, cells: Array, dtype: DType) -> Array:
        """An open element that is read in part, or as another type, is undefined."""
        rows = cells.reshape(-1, dtype.bits // 4)
        found: Array = (
            ((rows & 15).astype(np.uint64) << np.arange(0, dtype.bits, 4, dtype=np.uint64)).sum(1).astype(object)
        )
        if (is_open := (rows >> 4 != 1).any(1)).any():
            least = rows.min(1)
            found[is_open] = np.where(least[is_open] == 1, np.array(UNKNOWN), np.array(UNDEFINED))
            for at in np.flatnonzero((least >= _TYPED) & (least == rows.max(1))):
                element, name = self._opens[least[at] - _TYPED]
                found[at] = element if name == dtype.name else UNDEFINED
        return found.reshape(cells.shape[:-1])


class Memory:
    def __init__(self, space: str, size: int, code: Cells, data: bytes = b"") -> None:
        self.space, self.size, self.code, self.cells = space, size, code, np.zeros(2 * size, np.int32)
        given = np.frombuffer(data, np.uint8)
        self.cells[: 2 * given.size] = np.stack([given & 15, given >> 4], axis=1).ravel() + _BITS


@dataclass(frozen=True)
class View:
    """A tensor. An index counts elements, and may be an array. Like a device, it can reach past its size."""

    memory: Memory
    start: int
    size: int
    dtype: DType
    shape: tuple[int, ...] = ()

    @property
    def c0(self) -> int:
        """The elements in a block."""
        return 256 // self.dtype.bits

    @property
    def as_bytes(self) -> "View":
        return replace(self, dtype=BYTE)

    def _at(self, index: Any) -> Array:
        width = self.dtype.bits // 4
        at = 2 * self.start + np.asarray(index, np.int64)[..., None] * width + np.arange(width)
        if at.min(initial=0) < 0:
            raise IndexError(f"an element lies before the start of {self.memory.space}")
        return at

    def cells(self, index: Any) -> Array:
        return self.memory.cells[self._at(index)]

    def set_cells(self, index: Any, cells: Array) -> None:
        self.memory.cells[at := self._at(index)] = cells
        if self.dtype.bits == 4:  # a golden claims whole bytes
            self.memory.cells[at[self.memory.cells[at] == 0] ^ 1] = 0

    def get(self, index: Any) -> Array:
        return self.memory.code.elements(self.cells(index), self.dtype)

    def put(self, index: Any, elements: Any) -> None:
        self.set_cells(index, self.memory.code.of(elements, self.dtype))

    def copy(self, to: Any, src: "View", origin: Any) -> None:
        to, origin = np.broadcast_arrays(to, origin)
        self.set_cells(to, src.cells(origin))

    def snapshot(self) -> "View":
        """What it holds now, whatever is written later."""
        memory = copy.copy(self.memory)
        memory.cells = memory.cells.copy()
        return replace(self, memory=memory)

    def fill(self, element: Element) -> None:
        self.put(np.arange(self.dtype.elements_in(min(self.size, self.memory.size - self.start))), element)


def axes(*sizes: int) -> tuple[Array, ...]:
    """The indices of nested loops, as arrays that broadcast."""
    return np.ix_(*(np.arange(it) for it in sizes))


def up(size: int, step: int) -> int:
    """How many steps cover the size."""
    return -(-size // step)
