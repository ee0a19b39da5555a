"""Which bytes of an operand a call touches. A footprint knows its reach before it lists any byte."""

import math
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reference_model.execution.binding import BoundCall, Place
from reference_model.machine.core import REGISTER_BYTES, REGISTER_SPACE, Core
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.runs import Addresses, Runs, listed
from specs import get_dtype
from specs.schema import DType

BLOCKS_PER_REPEAT = 8
REPEAT_BYTES = BLOCKS_PER_REPEAT * BLOCK_BYTES
SCRATCH = "the scratch"
# The address and size of each.
_REGISTERS = {"comparison": (0, 16), "last_sum": (16, 4), "count": (24, 8), "extreme": (32, 8), "scalar": (40, 8)}
_REGISTERS |= {"merged": (48, 8)}


class Strides(Struct, frozen=True, gc=False):
    """In blocks, from start to start."""

    block: int
    repeat: int


class Footprint(Struct, frozen=True, eq=False):
    """Bytes of a place, in the order in which the meaning gets or gives their elements. Offsets are from its start."""

    place: Place
    dtype: DType
    size: int
    first: int  # the lowest offset
    reach: int  # the highest offset, and one more
    offsets: Callable[[], slice | Runs]
    strides: Strides | None = None  # of a footprint of lanes
    repeat_size: int = 0  # its bytes in one whole repeat
    spans_blocks: bool = False  # whether a repeat has lanes in two blocks

    def read_as(self, dtype: DType) -> "Footprint":
        return replace(self, dtype=dtype)

    def picked(self, pick: Callable[[Addresses], Addresses], size: int | None = None) -> "Footprint":
        """Its elements in another order, or some of them, or some twice. `pick` gets them as rows of offsets."""

        def offsets() -> Runs:
            return Runs(pick(listed(self.offsets()).reshape(-1, self.dtype.size_of(1))).ravel())

        return Footprint(self.place, self.dtype, self.size if size is None else size, self.first, self.reach, offsets)

    def part(self, first: int, stop: int) -> "Footprint":
        """Its bytes from the first-th up to the stop-th. It keeps the reach of the whole."""

        def offsets() -> slice | Runs:
            own = self.offsets()
            return slice(own.start + first, own.start + stop) if isinstance(own, slice) else own.part(first, stop)

        return Footprint(self.place, self.dtype, stop - first, self.first, self.reach, offsets)

    def region(self, core: Core, moved_to: Place | None = None) -> Region:
        place, offsets = moved_to or self.place, self.offsets()
        memory = core.device.buffers[place.memory] if place.space == "GM" else core.memory(place.space)
        if isinstance(offsets, slice):
            return Region(memory, slice(place.address + offsets.start, place.address + offsets.stop))
        return Region(memory, offsets.moved(place.address))


def span(place: Place, size: int | None = None, start: int = 0) -> Footprint:
    """Consecutive bytes; by default the whole tensor."""
    stop = place.size if size is None else start + size
    return Footprint(place, place.dtype, stop - start, start, stop, lambda: slice(start, stop))


def grid(place: Place, length: int, *axes: tuple[int, int], start: int = 0) -> Footprint:
    """Runs of `length` bytes: bursts, blocks or fractals. An axis is (count, pitch in bytes), the outermost first."""
    left = [it for it in axes if it[0] != 1]
    while left and left[-1][1] == length:
        length *= left.pop()[0]
    size, ends = length * math.prod(count for count, _ in left), [(count - 1) * pitch for count, pitch in left]
    if not left or not size:
        return span(place, size, start)

    def offsets() -> Runs:
        steps = [np.arange(count) * pitch for count, pitch in left]
        return Runs(np.asarray(reduce(np.add.outer, steps)).ravel() + start, length)

    first, reach = start + sum(min(it, 0) for it in ends), start + length + sum(max(it, 0) for it in ends)
    return Footprint(place, place.dtype, size, first, reach, offsets)


def table(place: Place, starts: Addresses, length: int) -> Footprint:
    """`length` bytes from each offset of a table."""
    flat = starts.ravel()
    if flat.size < 2 or (flat[1:] - flat[:-1] == length).all():
        return span(place, flat.size * length, int(flat[0]) if flat.size else 0)
    size, first, reach = flat.size * length, int(flat.min()), int(flat.max()) + length
    return Footprint(place, place.dtype, size, first, reach, lambda: Runs(flat, length))


class Lanes(Struct, frozen=True, eq=False):
    """The lanes that each repeat enables. The call stops after `total`, so the last repeat may be partial."""

    enabled: Addresses
    total: int

    @property
    def repeats(self) -> int:
        return -(-self.total // self.enabled.size) if self.total else 0

    def numbers(self, pitch: int) -> Addresses:
        """Of each enabled lane, where a repeat moves on by `pitch` lanes."""
        return (np.arange(self.repeats)[:, None] * pitch + self.enabled).ravel()[: self.total]

    def of(self, place: Place, strides: Strides, dtype: DType | None = None) -> Footprint:
        """The enabled lanes of an operand, in lane order."""
        dtype, width, pitch = dtype or place.dtype, self.enabled.size, strides.repeat * BLOCK_BYTES
        size, each = dtype.size_of(self.total), dtype.size_of(width)
        is_unbroken = self.enabled.item(-1) == width - 1
        if is_unbroken and strides.block == 1 and (self.total <= width or each == pitch):
            return Footprint(place, dtype, size, 0, size, lambda: slice(0, size), strides, each)
        last = self.repeats - 1

        def offset(lane: Any) -> Any:
            """In a repeat, of one lane or of an array of them."""
            packed = lane * dtype.bits // 8
            return packed if strides.block == 1 else packed + packed // BLOCK_BYTES * (strides.block - 1) * BLOCK_BYTES

        def furthest(lanes: int) -> int:
            return int(offset(self.enabled.item(lanes - 1)) if strides.block else offset(self.enabled[:lanes]).max())

        reach = last * pitch + furthest(self.total - last * width)
        reach = max(reach, (last - 1) * pitch + furthest(width) if last else 0) + dtype.size_of(1)

        def offsets() -> Runs:
            is_in_runs = is_unbroken and dtype.bits > 4
            run = math.gcd(size, each, each if strides.block == 1 else BLOCK_BYTES) if is_in_runs else dtype.size_of(1)
            starts = np.arange(last + 1)[:, None] * pitch + offset(self.enabled[:: dtype.elements_in(run)])
            return Runs(starts.ravel()[: size // run], run)

        in_block = dtype.elements_in(BLOCK_BYTES)
        spans_blocks = self.enabled.item(0) // in_block != self.enabled.item(min(self.total, width) - 1) // in_block
        return Footprint(place, dtype, size, 0, reach, offsets, strides, each, spans_blocks)


@cache
def packed_strides(dtype: DType, widest: DType) -> Strides:
    return Strides(1, dtype.size_of(widest.elements_in(REPEAT_BYTES)) // BLOCK_BYTES)


def fixed_place(call: BoundCall, name: str, space: str, address: int = 0, dtype: DType | None = None) -> Place:
    """From an address to the end of a memory that the call uses with no tensor, such as the bias table."""
    capacity = call.target.memories[space].size
    return Place(name, space, space, address, capacity - address, dtype or get_dtype("uint8_t"), capacity)


def scratch(call: BoundCall, size: int, start: int = 0) -> Footprint:
    """Of the UB that some of the vendor's sequences take for themselves."""
    return span(fixed_place(call, SCRATCH, "UB", call.target.scratch_start), size, start)


def lent_space(call: BoundCall, name: str = "the temporary space") -> Place:
    return replace(fixed_place(call, name, "UB", call.lent_from or 0), size=call.lent_bytes)


def register(name: str, dtype: DType, count: int | None = None) -> Footprint:
    """A register that holds data, and so has claims as memory does. By default all of it."""
    place = Place(f"the {name} register", REGISTER_SPACE, REGISTER_SPACE, *_REGISTERS[name], dtype, REGISTER_BYTES)
    return span(place, count and dtype.size_of(count))
