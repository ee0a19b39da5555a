"""The terms that atomic copies have brought to each element of a GM buffer, in no known order."""

import numpy as np
from numpy.typing import NDArray

from reference_model.expectations.notes import Notes
from reference_model.numerics import sums
from reference_model.numerics.formats import Array, Mask
from specs.schema import DType

_ORDERS_TRIED_UP_TO = 5


class AtomicLog:
    def __init__(self, size: int, operation: str, dtype: DType) -> None:
        self.operation, self.dtype = operation, dtype
        self.counts = np.zeros(dtype.elements_in(size), np.intp)
        # Row 0 is what GM held. An unused place holds -0, which changes no sum.
        self._terms = np.full((2, self.counts.size), -0.0)

    def restart(self, addresses: NDArray[np.intp]) -> None:
        """A plain copy has replaced these bytes."""
        self.counts[np.minimum(addresses // self.dtype.size_of(1), self.counts.size - 1)] = 0

    def add(self, elements: NDArray[np.intp], old: Array, new: Array) -> None:
        first = self.counts[elements] == 0
        self._terms[:, elements[first]] = -0.0
        self._terms[0, elements[first]] = old[first]
        self.counts[elements] += 1
        if self.counts[elements].max() == len(self._terms):
            self._terms = np.vstack([self._terms, np.full_like(self._terms, -0.0)])
        self._terms[self.counts[elements], elements] = new

    def note_orders(self, elements: NDArray[np.intp], notes: Notes, *, saturating: bool) -> None:
        """Opens the expectation of the elements that more than one update has reached."""
        counts = self.counts[elements]
        several, terms = counts > 1, self._terms[: counts.max() + 1, elements]
        if not several.any() or not self.dtype.is_float:
            return
        notes.add("atomic-any-order", several)
        has_nan: Mask = np.isnan(terms).any(axis=0)
        if self.operation != "Add":
            notes.add("sum-overflow", several & has_nan & saturating)
            notes.add("zero-order", several & ((terms == 0) & ~np.signbit(terms)).any(axis=0))
            return
        risky = sums.may_overflow(terms, counts, self.dtype)
        notes.add("sum-overflow", several & risky & (saturating | ~has_nan))
        tame = np.where(risky, 0.0, terms)
        notes.add("atomic-arithmetic", several & ~sums.never_rounds(tame, self.dtype))
        if counts.max() <= _ORDERS_TRIED_UP_TO:
            low, high = sums.order_bounds(tame[0], tame[1:], self.dtype)
        else:
            low, high = sums.error_bounds(tame, counts, self.dtype)
        notes.bound(several & ~risky & (low != high), low, high)
