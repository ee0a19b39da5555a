"""One matrix product from tracked operands to Nz fractals, for Mmad and for the APIs built on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from reference_model.alternatives import instead
from reference_model.cube import layouts
from reference_model.cube.layouts import SIDE, round_up
from reference_model.expectations.ledger import Marks
from reference_model.expectations.tracked import Tracked
from reference_model.machine.memory import Region
from reference_model.machine.site import Site
from reference_model.numerics import products
from reference_model.numerics.alu import Alu, Saturation, flushed
from reference_model.numerics.formats import Array, Mask, float_limits
from reference_model.numerics.notes import Notes
from reference_model.numerics.rounding import round_float
from specs.schema import DType


def result_bytes(m: int, n: int, dtype: DType) -> int:
    return dtype.size_of(round_up(m, SIDE) * round_up(n, SIDE))


def read_matrix(site: Site, region: Region, dtype: DType, layout: str, shape: tuple[int, int]) -> Tracked:
    flat = Tracked.read(region, dtype, site.core.device.ledger)
    return flat.arranged(lambda it: layouts.unpack(it, layout, shape, width=layouts.c0(dtype)))


@dataclass(frozen=True)
class Product:
    """`dst` is whole fractals. `saturation` is the register as it was when the call was issued."""

    site: Site
    dst: Region
    shape: tuple[int, int]
    saturation: Saturation
    bases: Sequence[str] = ()

    @property
    def _dtype(self) -> DType:
        return self.site.places["dst"].dtype

    def _matrix(self, flat: Array) -> Array:
        return layouts.unpack(flat, "Nz", self.shape, width=SIDE)

    def old_result(self) -> Tracked:
        return Tracked.read(self.dst, self._dtype, self.site.core.device.ledger, keep_bounds=True).arranged(
            self._matrix
        )

    def write(self, a: Tracked, b: Tracked, start: Tracked | None) -> None:
        site, dtype, ledger = self.site, self._dtype, self.site.core.device.ledger
        first = np.zeros(self.shape, np.float64 if dtype.is_float else np.int64) if start is None else start.values
        notes = site.notes(*self.bases, *["integer-product"] * (not dtype.is_float))
        if start is not None and start.bounds is not None and not dtype.is_float:
            start = start.resting_on("follows-inexact", start.bounds[0] != start.bounds[1], ledger)
        if dtype.is_float:
            with np.errstate(all="ignore"):
                values = self._floats(a.values, b.values, first, start.bounds if start else None, notes)
        else:
            values = products.integer_product(a.values, b.values, first, dtype, notes)
        written, marks = ~_reaches(a, b, ~a.written, ~b.written, dtype), _merged_marks(a, b, dtype)
        if start is not None:
            written &= start.written
            marks = None if marks is None or start.marks is None else marks | start.marks
        fractals = partial(layouts.pack, layout="Nz", width=SIDE)
        Tracked(values, written, marks).write(self.dst, dtype, ledger, notes, fractals)
        if self.shape[0] % SIDE or self.shape[1] % SIDE:
            padding = ~fractals(np.ones(self.shape, np.bool_)).repeat(dtype.size_of(1))
            Region(self.dst.memory, self.dst.addresses()[padding]).forget()

    def _floats(
        self, a: Array, b: Array, start: Array, bounds: tuple[Array, Array] | None, notes: Notes | None
    ) -> Array:
        site, dtype = self.site, self._dtype
        source = site.operand_type("U")
        if notes is not None:
            notes.add("cube-accumulator")
            small_a, small_b = ((it != 0) & (np.abs(it) < float_limits(source).smallest_normal) for it in (a, b))
            notes.add("subnormals-kept", small_a.any(axis=1)[:, None] | small_b.any(axis=0))
            products.note_any_order(a, b, bounds or (start, start), dtype, notes)
        if instead("subnormals-kept") in ("operands", "both"):
            a, b = flushed(a, source), flushed(b, source)
        total = round_float(products.in_order(order := instead("cube-accumulator"), a, b, start), dtype)
        if order and notes is not None:
            notes.bound(total == 0, *products.both_zeros(total, total))
        return Alu(site.target, self.saturation, source, dtype).saturate(total, dtype)


def _reaches(a: Tracked, b: Tracked, in_a: Mask, in_b: Mask, dtype: DType, *, marked: bool = False) -> Mask:
    """The results that these elements of the operands can change. An integer times a sure zero changes none."""
    found: Mask = np.logical_or.outer(in_a.any(axis=1), in_b.any(axis=0))
    if dtype.is_float or not found.any():
        return found
    live_a, live_b = (
        (it.values != 0) | ~it.written | (it.marks != 0 if marked and it.marks is not None else False) for it in (a, b)
    )
    return products.exact_product(in_a, live_b) + products.exact_product(live_a, in_b) > 0


def _merged_marks(a: Tracked, b: Tracked, dtype: DType) -> Marks | None:
    if a.marks is None or b.marks is None:
        return None
    merged = np.zeros((len(a.marks), b.marks.shape[1]), np.uint64)
    left = int(np.bitwise_or.reduce(a.marks, axis=None) | np.bitwise_or.reduce(b.marks, axis=None))
    while left:
        bit = np.uint64(left & -left)
        merged |= _reaches(a, b, a.marks & bit != 0, b.marks & bit != 0, dtype, marked=True) * bit
        left &= left - 1
    return merged
