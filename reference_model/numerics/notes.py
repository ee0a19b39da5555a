"""What one call's arithmetic observed about its lanes."""

from dataclasses import dataclass, field

import numpy as np

from reference_model.numerics.formats import Array, Mask


@dataclass(slots=True)
class Notes:
    everywhere: tuple[str, ...] = ()  # the bases of every lane
    bases: list[tuple[str, Mask]] = field(default_factory=list)
    bounds: tuple[Mask, Array, Array] | None = None  # the lanes, and their wide ends

    def add(self, basis: str, lanes: Mask | None = None) -> None:
        if lanes is None:
            self.everywhere += (basis,)
        elif np.count_nonzero(lanes):
            self.bases.append((basis, lanes))

    def bound(self, lanes: Mask, low: Array, high: Array) -> None:
        self.bounds = lanes, low, high
