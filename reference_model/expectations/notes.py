"""What one call's arithmetic observed about its lanes."""

from dataclasses import dataclass, field

from reference_model.numerics.formats import Array, Mask


@dataclass
class Bounds:
    lanes: Mask
    low: Array  # wide values
    high: Array


@dataclass
class Notes:
    bases: list[tuple[str, Mask | None]] = field(default_factory=list)  # None: every lane
    bounds: Bounds | None = None

    def add(self, basis: str, lanes: Mask | None = None) -> None:
        if lanes is None or lanes.any():
            self.bases.append((basis, lanes))

    def bound(self, lanes: Mask, low: Array, high: Array) -> None:
        self.bounds = Bounds(lanes, low, high)
