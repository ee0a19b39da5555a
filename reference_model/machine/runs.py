"""Bytes that do not lie end to end: bursts, blocks or single elements."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from reference_model.numerics.formats import Array

Addresses = NDArray[np.intp]


class Runs(Struct, frozen=True, eq=False, gc=False):
    """`length` bytes from each start, in this order. They may overlap."""

    starts: Addresses
    length: int = 1

    def moved(self, distance: int) -> "Runs":
        return Runs(self.starts + distance, self.length)

    def part(self, first: int, stop: int) -> "Runs":
        """The bytes from the first-th up to the stop-th."""
        if first % self.length or stop % self.length:
            return Runs(listed(self)[first:stop])
        return Runs(self.starts[first // self.length : stop // self.length], self.length)

    def spans(self) -> list[tuple[int, int]]:
        """The same bytes as sorted, disjoint (start, stop) pairs."""
        starts = np.sort(self.starts)
        (gaps,) = (starts[1:] - starts[:-1] > self.length).nonzero()
        lasts = np.concatenate([starts[gaps], starts[-1:]])
        return list(zip([int(starts[0]), *starts[gaps + 1].tolist()], (lasts + self.length).tolist(), strict=True))

    def distinct_size(self) -> int:
        starts = np.sort(self.starts)
        return int(np.minimum(starts[1:] - starts[:-1], self.length).sum()) + self.length

    def read(self, plane: Array) -> Array:
        """A plane has an item for each byte of a memory."""
        if plane.dtype.hasobject:
            return plane[listed(self)]
        return self._from_each_byte(plane)[self.starts].view(plane.dtype)

    def write(self, plane: Array, new: Array | int) -> None:
        if plane.dtype.hasobject:
            plane[listed(self)] = new
            return
        items = (
            np.full(self.length, new, plane.dtype) if isinstance(new, int) else np.ascontiguousarray(new, plane.dtype)
        )
        runs = self._from_each_byte(plane)
        runs[self.starts] = items.view(runs.dtype)

    def _from_each_byte(self, plane: Array) -> Array:
        """The plane as one opaque item for the run that starts at each byte, so that NumPy moves whole runs."""
        count, item = plane.size - self.length + 1, f"V{self.length * plane.itemsize}"
        return np.ndarray((count,), item, plane, 0, (plane.itemsize,))


def listed(where: slice | Runs) -> Addresses:
    """Byte by byte."""
    if isinstance(where, slice):
        return np.arange(where.start, where.stop)
    return where.starts if where.length == 1 else (where.starts[:, None] + np.arange(where.length)).ravel()
