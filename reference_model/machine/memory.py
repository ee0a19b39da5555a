"""Byte-addressed memory. Beside each byte lie whether it was ever written, and its expectation."""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

import numpy as np

from reference_model.arithmetic.values import Values
from reference_model.expectations.atomic_log import AtomicLog
from reference_model.expectations.ledger import BOUNDED, TORN, Marks, as_marks
from reference_model.machine.runs import Addresses, Runs, listed
from reference_model.numerics.formats import POISON, Array, Bytes, Mask, pack, unpack
from specs import get_dtype
from specs.schema import DType

BLOCK_BYTES = 32
_BYTE, _BOOL = np.dtype(np.uint8), np.dtype(np.bool_)
_WIDEST_BYTES = 8  # of an element
_FEW_BYTES = 512  # so many move sooner one by one than in runs

# By space, size and whether they are marked. Filling a new memory takes longer than most cases do.
_RECYCLED: dict[tuple[str, int, bool], list["Memory"]] = defaultdict(list)
_RECYCLED_BYTES = 1 << 22  # of each of those kinds


def whole_blocks(size: int) -> int:
    return -(-size // BLOCK_BYTES) * BLOCK_BYTES


def _is_any_torn(ones: Bytes, width: int) -> bool:
    """Whether an element has both bytes that are set and bytes that are not."""
    return bool(np.count_nonzero(ones) != width * np.count_nonzero(ones.view(f"u{width}")))


class Memory:
    """One physical buffer of a core, or one GM buffer."""

    def __init__(self, name: str, space: str, size: int, contents: bytes | None = None, *, marked: bool) -> None:
        self.name = name
        self.space = space
        self.size = size
        first = bytearray([POISON]) * size if contents is None else bytearray(contents)
        self.data: Bytes = np.frombuffer(first, _BYTE)
        self.written: Mask = np.zeros(size, _BOOL) if contents is None else np.frombuffer(bytearray([1]) * size, _BOOL)
        self.is_marked = marked  # claims are wanted
        self.marks: Marks | None = None  # made when first needed
        self.bounds: tuple[Bytes, Bytes] | None = None  # low and high; made when first needed
        self.atomic_logs: dict[tuple[str, str], AtomicLog] = {}  # by operation and type
        self._used = slice(size, 0)

    @staticmethod
    def of_core(space: str, size: int, *, marked: bool) -> "Memory":
        try:
            return _RECYCLED[space, size, marked].pop()
        except IndexError:
            return Memory(space, space, size, marked=marked)

    def recycle(self) -> None:
        """Leaves a core's memory to a later device. This one may no longer use it."""
        if len(alike := _RECYCLED[self.space, self.size, self.is_marked]) * self.size < _RECYCLED_BYTES:
            self.reset()
            self._used = slice(self.size, 0)
            alike.append(self)

    def use(self, start: int, stop: int) -> None:
        if start < self._used.start or stop > self._used.stop:
            self._used = slice(min(start, self._used.start), max(stop, self._used.stop))

    def reset(self, contents: bytes | None = None) -> None:
        """Makes the memory fresh, or fills it as the host would."""
        if contents is None:
            self.data[self._used], self.written[self._used] = POISON, False
        else:
            self.data[:], self.written[:] = np.frombuffer(contents, np.uint8), True
        self.marks = None
        self.atomic_logs.clear()

    def release(self) -> None:
        """Gives its bytes back to the host. Nothing may use it afterwards."""
        del self.data, self.written, self.marks, self.bounds


class Region:
    """Some bytes of a memory, in the order in which a call goes through them."""

    __slots__ = ("_key", "_spans", "index", "memory", "size", "start", "stop")

    def __init__(self, memory: Memory, index: slice | Runs) -> None:
        self.memory = memory
        self.index = index
        self._spans: list[tuple[int, int]] | None = None
        self._key: slice | Addresses | None  # what NumPy can index a plane with
        if isinstance(index, slice):
            self.start, self.stop = index.start, index.stop
            self.size, self._key = index.stop - index.start, index
        else:
            self.start, self.stop = int(index.starts.min()), int(index.starts.max()) + index.length
            self.size = index.starts.size * index.length
            self._key = listed(index) if self.size <= _FEW_BYTES else None
        memory.use(self.start, self.stop)

    def addresses(self) -> Addresses:
        return listed(self.index)

    def part(self, first: int, stop: int) -> "Region":
        """The bytes from the first-th up to the stop-th."""
        if isinstance(self.index, slice):
            return Region(self.memory, slice(self.start + first, min(self.start + stop, self.stop)))
        return Region(self.memory, self.index.part(first, stop))

    def keeps_elements_whole(self) -> bool:
        """Whether a copy between two such regions moves each byte by a multiple of the widest element."""
        index = self.index
        edges = self.start if isinstance(index, slice) else int(np.bitwise_or.reduce(index.starts)) | index.length
        return edges % _WIDEST_BYTES == 0

    def may_overlap(self, other: "Region") -> bool:
        return self.memory is other.memory and self.start < other.stop and other.start < self.stop

    def overlaps(self, other: "Region") -> bool:
        if not self.may_overlap(other):
            return False
        contiguous = isinstance(self.index, slice) and isinstance(other.index, slice)
        return contiguous or bool(np.isin(self.addresses(), other.addresses(), kind="table").any())

    def spans(self) -> list[tuple[int, int]]:
        """The same bytes as sorted, disjoint (start, stop) pairs."""
        if isinstance(self.index, slice):
            return [(self.start, self.stop)]
        if self._spans is None:
            self._spans = self.index.spans()
        return self._spans

    def distinct_size(self) -> int:
        return self.size if isinstance(self.index, slice) else self.index.distinct_size()

    def repeats_itself(self) -> bool:
        return not isinstance(self.index, slice) and self.index.distinct_size() < self.size

    def load(self, dtype: DType) -> Values:
        """The elements, with all that is known of them."""
        memory, marks, ends = self.memory, None, None
        data, written = self.read(memory.data).copy(), self.read(memory.written)
        is_whole = 0 not in written.tobytes()
        if memory.marks is not None and np.count_nonzero(held := self.read(memory.marks)):
            marks = held.copy()
        elif is_whole:
            return Values(dtype, unpack(data, dtype))
        if marks is not None and memory.bounds is not None and np.count_nonzero(bounded := marks & BOUNDED != 0):
            ones = np.negative(bounded.view(np.uint8))  # np.where would go byte by byte
            ends = (
                (self.read(memory.bounds[0]) ^ data) & ones ^ data,
                (self.read(memory.bounds[1]) ^ data) & ones ^ data,
            )
            if dtype.bits > 8 and _is_any_torn(ones, width := dtype.size_of(1)):
                marks = marks | (bounded != bounded[::width].repeat(width)) * as_marks(TORN)
        values = Values(byte := get_dtype("uint8_t"), data, None if is_whole else written.copy(), marks, ends)
        return values if dtype is byte else values.as_elements(dtype)

    def store(self, values: Values, *, keeps_order: bool = False) -> None:
        """Unless it `keeps_order`, the bytes no longer follow from the atomic updates before."""
        memory = self.memory
        is_plain = not memory.is_marked and values.written is None and not memory.atomic_logs
        if is_plain and (key := self._key) is not None:  # as in most of a kernel's run
            memory.data[key], memory.written[key] = pack(values.data, values.dtype), True
            return
        values = values.as_bytes(get_dtype("uint8_t"))
        self.write(memory.data, values.data)
        self.write(memory.written, True if values.written is None else values.written)
        for log in () if keeps_order else memory.atomic_logs.values():
            log.restart(self.addresses())
        if memory.is_marked:
            self._mark(values.marks, values.ends or ())

    def take(self, source: "Region") -> None:
        """Stores what as many bytes of another memory hold, as a load and a store would."""
        memory, other = self.memory, source.memory
        self.write(memory.data, source.read(other.data))
        self.write(memory.written, source.read(other.written))
        for log in memory.atomic_logs.values():
            log.restart(self.addresses())
        if other.marks is not None and np.count_nonzero(marks := source.read(other.marks)):
            is_bounded = other.bounds is not None and np.count_nonzero(marks & BOUNDED)
            self._mark(marks, [*map(source.read, other.bounds)] if other.bounds is not None and is_bounded else ())
        elif memory.marks is not None:
            self._mark(None, ())

    def _mark(self, marks: Marks | None, ends: Sequence[Bytes]) -> None:
        memory = self.memory
        if marks is not None and memory.marks is None:
            memory.marks = np.zeros(memory.size, marks.dtype)
        elif marks is not None and memory.marks is not None and marks.dtype is not memory.marks.dtype:
            memory.marks = memory.marks.astype(np.promote_types(memory.marks.dtype, marks.dtype), copy=False)
        if memory.marks is not None:
            self.write(memory.marks, 0 if marks is None else marks)
        if ends:
            if memory.bounds is None:
                memory.bounds = np.zeros(memory.size, np.uint8), np.zeros(memory.size, np.uint8)
            for plane, end in zip(memory.bounds, ends, strict=True):
                self.write(plane, end)

    def is_written(self) -> bool:
        return 0 not in self.read(self.memory.written).tobytes()

    def read(self, plane: Array) -> Array:
        """Its items of an array that has one for each byte of the memory. They may be a view."""
        return cast(Runs, self.index).read(plane) if self._key is None else plane[self._key]

    def write(self, plane: Array, new: Array | int) -> None:
        if self._key is None:
            cast(Runs, self.index).write(plane, new)
        else:
            plane[self._key] = new

    def disown(self) -> None:
        """Keeps the bytes, as the hardware does, but counts them as never written."""
        self.write(self.memory.written, False)

    def forget(self) -> None:
        """Leaves the bytes as a call leaves its scratch: holding nothing that a kernel may use."""
        self.write(self.memory.data, POISON)
        self.disown()
