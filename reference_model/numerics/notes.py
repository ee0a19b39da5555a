"""What one call's arithmetic observed about its lanes."""

import numpy as np
from msgspec import Struct

from reference_model.numerics.formats import Array, Mask


class Notes(Struct, eq=False):
    everywhere: tuple[str, ...] = ()  # the bases of every lane
    bases: list[tuple[str, Mask]] = []
    bounds: tuple[Mask, Array, Array] | None = None  # the lanes, and their wide ends

    def add(self, basis: str, lanes: Mask | None = None) -> None:
        if lanes is None:
            self.everywhere += (basis,)
        elif np.count_nonzero(lanes):
            self.bases.append((basis, lanes))

    def bound(self, lanes: Mask, low: Array, high: Array) -> None:
        self.bounds = lanes, low, high
