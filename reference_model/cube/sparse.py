"""4:2 sparsity. Four values down a column become two weights, at rows i0 and 1 + i1 of the four."""

import numpy as np
from numpy.typing import ArrayLike

from reference_model.cube import layouts
from reference_model.numerics.formats import Array, Bytes, Mask
from specs import UsageError

INDICES_PER_BYTE = 4
_SHIFTS = np.arange(0, 8, 2, dtype=np.uint8)


def sparsify(matrix: ArrayLike) -> tuple[Array, Bytes]:
    """The weights and the packed indices of an int8 matrix of k rows and n columns, both in Zn."""
    dense = np.asarray(matrix)
    if dense.dtype != np.int8 or dense.ndim != 2:
        raise UsageError(f"a sparse matrix is int8 in 2 dimensions, not {dense.dtype} in {dense.ndim}")
    groups = np.pad(dense, ((0, -len(dense) % 4), (0, 0))).reshape(-1, 4, dense.shape[1])
    present = groups != 0
    if (crowded := np.argwhere(present.sum(axis=1) > 2)).size:
        row, column = 4 * crowded[0][0], crowded[0][1]
        raise UsageError(f"rows {row} to {row + 3} of column {column} hold more than 2 values that are not zero")
    first = present[:, :3].argmax(axis=1)
    later = present[:, 1:] & ((np.arange(1, 4)[:, None] > first[:, None]) | ~present[:, :3].any(axis=1)[:, None])
    indices = np.stack([first, later.argmax(axis=1)], axis=1)
    weights = np.take_along_axis(groups, indices + np.array([[0], [1]]), axis=1)
    weights[:, 1] *= later.any(axis=1)
    weights, indices = (layouts.pack(it.reshape(-1, dense.shape[1]), "Zn", width=32) for it in (weights, indices))
    return weights, pack_indices(indices)


def pack_indices(indices: Array) -> Bytes:
    packed: Bytes = np.bitwise_or.reduce(indices.astype(np.uint8).reshape(-1, INDICES_PER_BYTE) << _SHIFTS, axis=1)
    return packed


def unpack_indices(packed: Array) -> Array:
    return (packed[:, None] >> _SHIFTS & 3).ravel()


def densify(weights: Array, indices: Array) -> tuple[Array, Mask]:
    """The matrix of twice the rows, and which of its groups have a meaning that the manual gives."""
    w0, w1, i0, i1 = weights[0::2], weights[1::2], indices[0::2], indices[1::2]
    rows = np.arange(4)[:, None]
    dense = w0[:, None] * (i0[:, None] == rows) + w1[:, None] * (i1[:, None] + 1 == rows)
    listed = (i0 < 3) & (i1 < 3) & ((i0 <= i1) | ((i1 == 0) & (w1 == 0)))
    return dense.reshape(-1, weights.shape[1]), listed.repeat(4, axis=0)
