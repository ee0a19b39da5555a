"""The terms that atomic copies have brought to each element of a GM buffer, in no known order."""

import numpy as np
from numpy.typing import NDArray

from reference_model.numerics import sums
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array
from reference_model.numerics.notes import Notes
from specs.schema import DType

_ORDERS_TRIED_UP_TO = 5


class AtomicLog:
    def __init__(self, size: int, operation: str, dtype: DType) -> None:
        self.operation, self.dtype = operation, dtype
        self.counts = np.zeros(dtype.elements_in(size), np.intp)
        # By term, end and element. Term 0 is what GM held. An unused place holds -0, which changes no sum.
        # An element's places are filled at its first update, since a wide stride leaves most elements without one.
        self._terms = np.zeros((2, 2, self.counts.size))

    def restart(self, addresses: NDArray[np.intp]) -> None:
        """A plain copy has replaced these bytes."""
        self.counts[np.minimum(addresses // self.dtype.size_of(1), self.counts.size - 1)] = 0

    def add(self, elements: NDArray[np.intp], old: tuple[Array, Array], new: tuple[Array, Array]) -> None:
        """Each term comes as its low and its high end."""
        first = self.counts[elements] == 0
        self._terms[..., elements[first]] = -0.0
        self.counts[elements] += 1
        if self.counts[elements].max() == len(self._terms):
            self._terms = np.vstack([self._terms, np.full_like(self._terms, -0.0)])
        for end in (0, 1):
            self._terms[0, end, elements[first]] = old[end][first]
            self._terms[self.counts[elements], end, elements] = new[end]

    def note_orders(self, elements: NDArray[np.intp], notes: Notes, alu: Alu) -> None:
        """Opens the expectation of the elements that more than one update has reached."""
        counts, saturating = self.counts[elements], self.dtype.bits == 16 and alu.saturates_floats
        several, terms = counts > 1, self._terms[: counts.max() + 1][..., elements]
        if not several.any() or not self.dtype.is_float:
            return
        notes.add("atomic-any-order", several)
        if self.operation != "Add":
            notes.add("sum-overflow", several & np.isnan(terms).any(axis=(0, 1)) & saturating)
            notes.add("zero-order", several & ((terms == 0) & ~np.signbit(terms)).any(axis=(0, 1)))
            return
        ends, special = [], np.zeros_like(several)
        for end in (0, 1):  # in any one order, the sum rises with each term
            risky, settled = sums.open_and_settled(terms[:, end], counts, self.dtype, saturating=saturating)
            tame = np.where(risky | settled, 0.0, terms[:, end])
            notes.add("sum-overflow", several & risky)
            notes.add("atomic-arithmetic", several & ~sums.never_rounds(tame, self.dtype))
            notes.add("subnormals-kept", several & sums.may_be_subnormal(tame, self.dtype))
            special |= risky | settled
            if counts.max() <= _ORDERS_TRIED_UP_TO:
                ends.append(sums.order_bounds(tame[0], tame[1:], alu)[end])
            else:
                ends.append(sums.error_bounds(tame, counts, alu)[end])
        differ = (terms[:, 0] < terms[:, 1]).any(axis=0)
        notes.add("sum-overflow", several & special & differ & ~np.isnan(terms[:, 0]).any(axis=0))
        notes.bound(several & ~special & (ends[0] != ends[1]), *ends)
