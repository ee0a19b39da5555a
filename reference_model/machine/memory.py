"""Byte-addressed memory. Beside each byte lie whether it was ever written, and its expectation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference_model.expectations.atomic_log import AtomicLog
from reference_model.expectations.ledger import Marked, Marks
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Bytes, Mask
from reference_model.record import Scalar
from specs import get_dtype
from specs.schema import DType

BLOCK_BYTES = 32
POISON = 0xCD  # fresh memory is never zero, so that reading it shows

Addresses = NDArray[np.intp]


def whole_blocks(size: int) -> int:
    return -(-size // BLOCK_BYTES) * BLOCK_BYTES


class Memory:
    """One physical buffer of a core, or one GM buffer."""

    def __init__(self, name: str, space: str, size: int, *, marked: bool) -> None:
        self.name = name
        self.space = space
        self.size = size
        self.data: Bytes = np.full(size, POISON, np.uint8)
        self.written: Mask = np.zeros(size, np.bool_)
        self.marks: Marks | None = np.zeros(size, np.uint64) if marked else None
        self.bounds: Bytes | None = None  # two rows, low and high; made when first needed
        self.atomic_logs: dict[tuple[str, str], AtomicLog] = {}  # by operation and type
        self._used = slice(size, 0)

    def use(self, start: int, stop: int) -> None:
        self._used = slice(min(start, self._used.start), max(stop, self._used.stop))

    def reset(self, contents: bytes | None = None) -> None:
        """Makes the memory fresh, or fills it as the host would."""
        if contents is None:
            self.data[self._used], self.written[self._used] = POISON, False
        else:
            self.data[:], self.written[:] = np.frombuffer(contents, np.uint8), True
        if self.marks is not None:
            self.marks[self._used] = 0
        self.atomic_logs.clear()

    def bounds_plane(self) -> Bytes:
        if self.bounds is None:
            self.bounds = np.zeros((2, self.size), np.uint8)
        return self.bounds


class Region:
    """Some bytes of a memory, in the order in which a call goes through them."""

    __slots__ = ("_spans", "index", "memory", "size", "start", "stop")

    def __init__(self, memory: Memory, index: slice | Addresses) -> None:
        self.memory = memory
        self.index = index
        self._spans: list[tuple[int, int]] | None = None
        if isinstance(index, slice):
            self.start, self.stop = index.start, index.stop
            self.size = index.stop - index.start
        else:
            self.start, self.stop = int(index.min()), int(index.max()) + 1
            self.size = index.size
        memory.use(self.start, self.stop)

    def addresses(self) -> Addresses:
        return np.arange(self.start, self.stop) if isinstance(self.index, slice) else self.index

    def part(self, first: int, stop: int) -> "Region":
        """The bytes from the first-th up to the stop-th."""
        if isinstance(self.index, slice):
            return Region(self.memory, slice(self.start + first, min(self.start + stop, self.stop)))
        return Region(self.memory, self.index[first:stop])

    def may_overlap(self, other: "Region") -> bool:
        return self.memory is other.memory and self.start < other.stop and other.start < self.stop

    def overlaps(self, other: "Region") -> bool:
        if not self.may_overlap(other):
            return False
        contiguous = isinstance(self.index, slice) and isinstance(other.index, slice)
        return contiguous or bool(np.isin(self.addresses(), other.addresses()).any())

    def spans(self) -> list[tuple[int, int]]:
        """The same bytes as sorted, disjoint (start, stop) pairs."""
        if isinstance(self.index, slice):
            return [(self.start, self.stop)]
        if self._spans is None:
            touched = np.zeros(self.stop - self.start + 2, np.bool_)
            touched[self.index - (self.start - 1)] = True
            edges = (np.flatnonzero(touched[1:] != touched[:-1]) + self.start).tolist()
            self._spans = list(zip(edges[0::2], edges[1::2], strict=True))
        return self._spans

    def read(self, dtype: DType) -> Array:
        return formats.unpack(self.memory.data[self.index], dtype)

    def read_written(self, dtype: DType) -> Mask | None:
        """Which elements were wholly written; None if all were."""
        written = self.memory.written[self.index]
        return None if written.all() else ~_by_element(~written, dtype)

    def is_marked(self) -> bool:
        return self.memory.marks is not None and bool(self.memory.marks[self.index].any())

    def read_marks(self, dtype: DType) -> Marks:
        assert self.memory.marks is not None
        return _by_element(self.memory.marks[self.index], dtype)

    def write(self, values: Array, dtype: DType, written: Mask | None = None) -> None:
        self.memory.data[self.index] = formats.pack(values, dtype)
        self.memory.written[self.index] = True if written is None else ~_by_byte(~written, dtype)

    def write_marks(self, marked: Marked, dtype: DType) -> None:
        assert self.memory.marks is not None
        self.memory.marks[self.index] = _by_byte(marked.marks, dtype)
        if marked.bounds is not None:
            for plane, values in zip(self.memory.bounds_plane(), marked.bounds, strict=True):
                plane[self.index] = formats.pack(values, dtype)

    def copy_from(self, source: "Region", mark: int = 0) -> None:
        """Moves bytes with all that is known of them, and adds `mark`."""
        to, origin = self.memory, source.memory
        to.data[self.index] = origin.data[source.index]
        to.written[self.index] = origin.written[source.index]
        for log in to.atomic_logs.values():
            log.restart(self.addresses())
        if to.marks is not None and origin.marks is not None:
            marks = origin.marks[source.index]
            to.marks[self.index] = marks | np.uint64(mark) if mark else marks
            if origin.bounds is not None:
                to.bounds_plane()[:, self.index] = origin.bounds[:, source.index]

    def fill(self, scalar: Scalar, mark: int) -> None:
        dtype = get_dtype(scalar.dtype)
        self.write(formats.scalar_array(scalar).repeat(dtype.elements_in(self.size)), dtype)
        if self.memory.marks is not None:
            self.memory.marks[self.index] = mark

    def disown(self) -> None:
        """Keeps the bytes, as the hardware does, but counts them as never written."""
        self.memory.written[self.index] = False

    def forget(self) -> None:
        """Leaves the bytes as a call leaves its scratch: holding nothing that a kernel may use."""
        self.memory.data[self.index] = POISON
        self.disown()


def _by_element(per_byte: NDArray[Any], dtype: DType) -> NDArray[Any]:
    """The union of each element's bytes."""
    if dtype.bits == 4:
        return np.repeat(per_byte, 2)
    for _ in range((dtype.bits // 8).bit_length() - 1):
        per_byte = per_byte[0::2] | per_byte[1::2]
    return per_byte


def _by_byte(per_element: NDArray[Any], dtype: DType) -> NDArray[Any]:
    if dtype.bits == 4:
        pairs: NDArray[Any] = per_element[0::2] | per_element[1::2]
        return pairs
    return per_element.repeat(dtype.bits // 8)
