"""Wide values that keep what is known of them while they are rearranged between reading and writing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reference_model.expectations.ledger import BOUNDED, Ledger, Marks
from reference_model.expectations.notes import Notes
from reference_model.machine.memory import Region
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from specs.schema import DType


@dataclass(frozen=True)
class Tracked:
    """`marks` is None when no expectations are wanted, and `bounds` when no element is bounded."""

    values: Array
    written: Mask
    marks: Marks | None
    bounds: tuple[Array, Array] | None = None

    @staticmethod
    def read(region: Region, dtype: DType, ledger: Ledger | None, *, keep_bounds: bool = False) -> "Tracked":
        """Without `keep_bounds`, whatever follows from a bounded element is undefined."""
        values, written = formats.widen(region.read(dtype), dtype), region.read_written(dtype)
        written = np.ones(values.shape, np.bool_) if written is None else written
        if ledger is None:
            return Tracked(values, written, None)
        marks, planes = region.read_marks(dtype), region.memory.bounds
        if not keep_bounds or planes is None or not (bounded := marks & np.uint64(BOUNDED) != 0).any():
            return Tracked(values, written, ledger.inherit(marks, dtype))
        low, high = (
            np.where(bounded, formats.widen(formats.unpack(it[region.index], dtype), dtype), values) for it in planes
        )
        return Tracked(values, written, ledger.inherit(marks & ~np.uint64(BOUNDED), dtype), (low, high))

    def arranged(self, arrange: Callable[[Array], Array]) -> "Tracked":
        marks = None if self.marks is None else arrange(self.marks)
        bounds = None if self.bounds is None else (arrange(self.bounds[0]), arrange(self.bounds[1]))
        return Tracked(arrange(self.values), arrange(self.written), marks, bounds)

    def resting_on(self, basis: str, lanes: Mask, ledger: Ledger | None) -> "Tracked":
        if ledger is None or self.marks is None or not lanes.any():
            return self
        return Tracked(self.values, self.written, self.marks | lanes * np.uint64(ledger.bit(basis)), self.bounds)

    def write(
        self, region: Region, dtype: DType, ledger: Ledger | None, notes: Notes | None,
        flatten: Callable[[Array], Array] = np.ravel,
    ) -> None:  # fmt: skip
        """`notes` has the shape of the values, and `flatten` puts an array of that shape in the region's order."""
        values = formats.narrow(self.values, dtype)
        region.write(flatten(values), dtype, None if self.written.all() else flatten(self.written))
        if ledger is not None and notes is not None and self.marks is not None:
            marked = ledger.mark(values, dtype, notes)
            marked.marks = flatten(marked.marks | self.marks)
            if marked.bounds is not None:
                marked.bounds = flatten(marked.bounds[0]), flatten(marked.bounds[1])
            region.write_marks(marked, dtype)
