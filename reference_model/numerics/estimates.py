"""The 9-bit estimates behind Reciprocal and Rsqrt (assumption estimate-table).

Each cuts [0.5, 1) into cells and gives the function at the middle of the cell, in 256ths.
"""

import numpy as np

from reference_model.alternatives import instead
from reference_model.numerics.formats import Array


def _entry(value: Array) -> Array:
    entry: Array = np.floor(value) if instead("estimate-table") == "cut" else np.rint(value)
    return entry


def reciprocal(x: Array) -> Array:
    fraction, twos = np.frexp(np.abs(x))
    middle = (np.floor(512 * fraction) + 0.5) / 512
    estimate = np.ldexp(_entry(256 / middle), -twos - 8)
    return np.where(np.isfinite(x) & (x != 0), np.copysign(estimate, x), 1 / x)


def reciprocal_root(x: Array) -> Array:
    fraction, twos = np.frexp(x)
    odd = twos & 1
    middle = (np.floor(256 * fraction) + 0.5) / np.where(odd, 512, 256)
    estimate = np.ldexp(_entry(256 / np.sqrt(middle)), -((twos + odd) >> 1) - 8)
    return np.where(np.isfinite(x) & (x > 0), estimate, 1 / np.sqrt(x))
