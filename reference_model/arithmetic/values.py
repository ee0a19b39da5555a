"""Elements, together with all that is known of them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from reference_model.expectations.ledger import Marks
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from specs.schema import DType

Ends = tuple[Array, Array]


class Values(Struct, frozen=True, eq=False, gc=False):
    """Arrays of one shape. The last three are None in the usual case, which then costs nothing."""

    dtype: DType
    data: Array  # the model's result, in the type's own NumPy type, so that a move keeps every bit
    written: Mask | None = None  # None: all of them
    marks: Marks | None = None  # None: no marks, or no claims are wanted
    ends: Ends | None = None  # the least and the greatest that a device may hold; they equal `data` where it is exact

    @property
    def wide(self) -> Array:
        return formats.widen(self.data, self.dtype)

    @property
    def low(self) -> Array:
        return formats.widen(self.ends[0] if self.ends else self.data, self.dtype)

    @property
    def high(self) -> Array:
        return formats.widen(self.ends[1] if self.ends else self.data, self.dtype)

    @property
    def is_bounded(self) -> Mask:
        if self.ends is None:
            return np.zeros(self.data.shape, np.bool_)
        return np.asarray(formats.to_bits(self.ends[0], self.dtype) != formats.to_bits(self.ends[1], self.dtype))

    @property
    def is_written(self) -> Mask:
        return np.ones(self.data.shape, np.bool_) if self.written is None else self.written

    def arranged(self, arrange: Callable[[Array], Array]) -> "Values":
        """Applies a reshape, a transposition or a choice of elements."""
        written = None if self.written is None else arrange(self.written)
        marks = None if self.marks is None else arrange(self.marks)
        ends = self.ends and (arrange(self.ends[0]), arrange(self.ends[1]))
        return Values(self.dtype, arrange(self.data), written, marks, ends)

    def __getitem__(self, index: Any) -> "Values":
        return self.arranged(lambda it: it[index])

    def reshape(self, *shape: int) -> "Values":
        return self.arranged(lambda it: it.reshape(shape))

    def spread(self, shape: tuple[int, ...]) -> "Values":
        return self if self.data.shape == shape else self.arranged(lambda it: np.broadcast_to(it, shape))

    def filling(self, size: int) -> "Values":
        """A single element stands for as many as fill these bytes."""
        if self.data.size != 1 or (count := self.dtype.elements_in(size)) == 1:
            return self
        return self.arranged(lambda it: it.repeat(count))

    def as_bytes(self, byte: DType) -> "Values":
        """The same, flat and byte by byte."""
        dtype = self.dtype
        if dtype is byte and self.data.ndim == 1:
            return self
        written = None if self.written is None else ~_by_byte(~self.written.ravel(), dtype)
        marks = None if self.marks is None else _by_byte(self.marks.ravel(), dtype)
        ends = self.ends and (formats.pack(self.ends[0], dtype), formats.pack(self.ends[1], dtype))
        return Values(byte, formats.pack(self.data, dtype), written, marks, ends)

    def as_elements(self, dtype: DType) -> "Values":
        """Flat bytes as elements. Each is no better known than the least known of its bytes."""
        written = None if self.written is None else ~_by_element(~self.written, dtype)
        marks = None if self.marks is None else _by_element(self.marks, dtype)
        ends = self.ends and (formats.unpack(self.ends[0], dtype), formats.unpack(self.ends[1], dtype))
        return Values(dtype, formats.unpack(self.data, dtype), written, marks, ends)


def joined(join: Callable[[list[Array]], Array], parts: Sequence[Values]) -> Values:
    """Applies a concatenation, or a choice between arrays, to values of one type."""
    written = marks = ends = None
    if any(it.written is not None for it in parts):
        written = join([it.is_written for it in parts])
    if any(it.marks is not None for it in parts):
        marks = join([np.zeros(it.data.shape, np.uint8) if it.marks is None else it.marks for it in parts])
    if any(it.ends for it in parts):
        low, high = (join([it.ends[end] if it.ends else it.data for it in parts]) for end in (0, 1))
        ends = low, high
    return Values(parts[0].dtype, join([it.data for it in parts]), written, marks, ends)


def where(lanes: Mask, chosen: Values, other: Values) -> Values:
    return joined(lambda pair: np.where(lanes, *pair), [chosen, other])


def placed(values: Values, lanes: Mask, filler: Values) -> Values:
    """An array of the shape of `lanes`, with the values in order where that is true, and one filler elsewhere."""

    def place(pair: list[Array]) -> Array:
        whole = np.full(lanes.shape, pair[1].ravel()[0], np.result_type(*pair))
        whole[lanes] = pair[0].ravel()
        return whole

    return joined(place, [values, filler])


def distinct_lanes(operands: Sequence[Values]) -> tuple[Array, Array]:
    """Of flat operands of one length: one lane of each kind, and for every lane which of those is just like it."""
    columns = [formats.to_bits(each, it.dtype) for it in operands for each in (it.data, *(it.ends or ()))]
    columns += [each for it in operands for each in (it.written, it.marks) if each is not None]
    order = np.lexsort(columns)
    is_new = np.ones(order.size, np.bool_)
    is_new[1:] = np.any([np.diff(it[order]) != 0 for it in columns], axis=0)
    like = np.empty_like(order)
    like[order] = is_new.cumsum() - 1
    return order[is_new], like


def _by_element(per_byte: Array, dtype: DType) -> Array:
    if dtype.bits == 4:
        return np.repeat(per_byte, 2)
    for _ in range((dtype.bits // 8).bit_length() - 1):
        per_byte = per_byte[0::2] | per_byte[1::2]
    return per_byte


def _by_byte(per_element: Array, dtype: DType) -> Array:
    if dtype.bits == 4:
        return np.asarray(per_element[0::2] | per_element[1::2])
    return per_element.repeat(dtype.bits // 8)
