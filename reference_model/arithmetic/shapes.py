"""Broadcast, Pad, UnPad and the library's Transpose, which only arrange elements. `v` is the vector unit."""

import math

import numpy as np

from reference_model.arithmetic.unit import COMPOSITIONS, Unit, constant
from reference_model.arithmetic.values import Values, where

# By scene, where the axes of an NZ source go. They are batch, head, group of 16 columns, row and column.
_NEW_AXES = {1: (0, 3, 1, 2, 4), 2: (0, 3, 2, 1, 4), 4: (0, 1, 3, 2, 4), 5: (0, 3, 1, 2, 4), 7: (1, 0)}


def _broadcast(v: Unit, x: Values, *, dstShape: tuple[int, ...], axis: int) -> Values:
    times = math.prod(dstShape) // x.data.size
    return v.noted(x.arranged(lambda it: it.repeat(times) if axis else np.tile(it, times)), "bit-copy")


def _pad(v: Unit, x: Values, *, widens: bool, leftPad: int, rightPad: int, padValue: int, srcOriWidth: int) -> Values:
    width = x.data.shape[1]
    origins = np.arange(-leftPad, width + rightPad * widens)
    end = width if widens else srcOriWidth
    is_padding = (origins < 0) | ((end <= origins) & (origins < end + rightPad))
    return v.noted(where(is_padding, constant(padValue, x.dtype), x[:, origins.clip(0, width - 1)]), "bit-copy")


def _transpose(v: Unit, x: Values, *, scene: int, srcShape: tuple[int, ...]) -> Values:
    """From NZ to NZ, heads of whole groups are split or joined where they lie."""
    shape = srcShape if len(srcShape) == 2 else (*srcShape[:2], -1, srcShape[2], 16)
    axes = _NEW_AXES.get(scene, range(len(shape)))
    return v.noted(x.arranged(lambda it: it.reshape(shape).transpose(axes)), "bit-copy")


COMPOSITIONS |= {
    "Broadcast": _broadcast,
    "Pad": _pad,
    "UnPad": lambda v, x: v.noted(x, "bit-copy"),
    "ConfusionTranspose": _transpose,
}
