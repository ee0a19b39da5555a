"""The 64-bit word that drives quantisation on the way out of L0C."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reference_model.numerics.formats import Array, Mask

SIGNED_BIT, RELU_BIT = 46, 47
SHIFT_BIT, NARROW_BIT, OFFSET_BIT = 32, 36, 37


@dataclass(frozen=True)
class Words:
    """The fields of an array of words."""

    bits: NDArray[np.uint64]

    def _field(self, first: int, width: int) -> Array:
        return (self.bits >> np.uint64(first) & np.uint64((1 << width) - 1)).astype(np.int64)

    def scale(self, dropped_bits: int = 0) -> Array:
        with np.errstate(invalid="ignore"):
            kept = self._field(dropped_bits, 32 - dropped_bits) << dropped_bits
            return kept.astype(np.uint32).view(np.float32).astype(np.float64)

    def half_scale(self) -> Array:
        return self._field(0, 16).astype(np.uint16).view(np.float16).astype(np.float64)

    @property
    def shift(self) -> Array:
        return self._field(SHIFT_BIT, 4) + 1

    @property
    def narrows(self) -> Mask:
        return self._field(NARROW_BIT, 1).astype(np.bool_)

    @property
    def offset(self) -> Array:
        return (self._field(OFFSET_BIT, 9) ^ 256) - 256

    @property
    def signed(self) -> Mask:
        return self._field(SIGNED_BIT, 1).astype(np.bool_)
