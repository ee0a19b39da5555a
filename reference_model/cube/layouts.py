"""The fractal layouts. A fractal has 16 rows of `width` elements; in Zn it has 16 columns of that height."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from specs import UsageError
from specs.errors import unknown_name
from specs.schema import DType

SIDE = 16
FRACTAL_BYTES = 512
_LAYOUTS = ("Zz", "Zn", "Nz")


def c0(dtype: DType) -> int:
    """Elements in 32 bytes."""
    return dtype.elements_in(FRACTAL_BYTES // SIDE)


def round_up(size: int, step: int) -> int:
    return -(-size // step) * step


def _width(array: Array, layout: str, width: int | None) -> int:
    if layout not in _LAYOUTS:
        raise unknown_name("layout", layout, _LAYOUTS)
    if width is not None and width < 1:
        raise UsageError(f"width is {width}; allowed: 1 or more")
    return width or c0(formats.dtype_of(array))


def pack(matrix: ArrayLike, layout: str, *, width: int | None = None, fill: Any = 0) -> Array:
    """A matrix as a flat array of whole fractals, padded with `fill`.

    `width` is 32 bytes' worth by default. A matrix in L0C has width 16, whatever its type.
    """
    array = np.asarray(matrix)
    width = _width(array, layout, width)
    if array.ndim != 2:
        raise UsageError(f"a matrix has 2 dimensions, not {array.ndim}")
    if layout == "Zn":
        array = array.T
    rows, columns = array.shape
    padded = np.full((round_up(rows, SIDE), round_up(columns, width)), fill, array.dtype)
    padded[:rows, :columns] = array
    tiles = padded.reshape(len(padded) // SIDE, SIDE, padded.shape[1] // width, width)
    return tiles.transpose((0, 2, 1, 3) if layout == "Zz" else (2, 0, 1, 3)).ravel()


def unpack(fractals: ArrayLike, layout: str, shape: tuple[int, int], *, width: int | None = None) -> Array:
    """The matrix of this shape that `pack` would turn into these fractals."""
    array = np.asarray(fractals)
    width = _width(array, layout, width)
    rows, columns = shape[::-1] if layout == "Zn" else shape
    down, across = -(-rows // SIDE), -(-columns // width)
    if min(shape) < 0 or array.size != down * across * SIDE * width:
        raise UsageError(f"{shape} in {layout} takes {down * across * SIDE * width} elements, not {array.size}")
    if layout == "Zz":
        tiles = array.reshape(down, across, SIDE, width).transpose(0, 2, 1, 3)
    else:
        tiles = array.reshape(across, down, SIDE, width).transpose(1, 2, 0, 3)
    matrix = tiles.reshape(down * SIDE, across * width)[:rows, :columns]
    return matrix.T if layout == "Zn" else matrix
