"""Broadcast, Pad and UnPad, which only arrange elements. `v` is the vector unit."""

import math

import numpy as np

from reference_model.arithmetic.unit import COMPOSITIONS, Unit, constant
from reference_model.arithmetic.values import Values, where


def _broadcast(v: Unit, x: Values, *, dstShape: tuple[int, ...], axis: int) -> Values:
    times = math.prod(dstShape) // x.data.size
    return v.noted(x.arranged(lambda it: it.repeat(times) if axis else np.tile(it, times)), "bit-copy")


def _pad(v: Unit, x: Values, *, widens: bool, leftPad: int, rightPad: int, padValue: int, srcOriWidth: int) -> Values:
    width = x.data.shape[1]
    origins = np.arange(-leftPad, width + rightPad * widens)
    end = width if widens else srcOriWidth
    is_padding = (origins < 0) | ((end <= origins) & (origins < end + rightPad))
    return v.noted(where(is_padding, constant(padValue, x.dtype), x[:, origins.clip(0, width - 1)]), "bit-copy")


COMPOSITIONS |= {"Broadcast": _broadcast, "Pad": _pad, "UnPad": lambda v, x: v.noted(x, "bit-copy")}
