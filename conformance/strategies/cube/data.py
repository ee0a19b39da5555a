"""What the input buffers of a cube case hold. A buffer with no source gets random bytes."""

from functools import partial

import numpy as np

from conformance.strategies.recipes import Operands, draw_bits, random_words
from conformance.strategies.template import Source
from reference_model import cube
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from specs.schema import DType

# The first two never round in a float sum, so they are exact and show any term that is lost or misplaced.
PRODUCT_RECIPES = ("whole", "dyadic", "everyday", "ties")
CONVERSION_RECIPES = ("everyday", "ties", "overflow", "whole")
_FOR_INTEGERS = {"whole": "whole", "ties": "boundary"}


def values(dtype: DType, count: int, recipe: str, seed: int, result: DType | None = None) -> Array:
    """Finite values, as a single inf or NaN would leave a whole row of a product undefined."""
    recipe = recipe if dtype.is_float else _FOR_INTEGERS.get(recipe, "bits")
    drawn = formats.from_bits(
        draw_bits(recipe, random_words(seed, count, 1), Operands(dtype, result or dtype))[:, 0], dtype
    )
    if dtype.is_float:
        wide = formats.widen(drawn, dtype)
        drawn[~np.isfinite(wide) | ((wide == 0) & (recipe in ("whole", "dyadic")))] = 1  # a zero hides a lost term
    return drawn


def numbers(dtype: DType, size: int, result: DType | None = None, scale: float = 1) -> Source:
    """With a `scale` that will multiply them, ties are placed so that the products are the ties."""

    def source(recipe: str, seed: int) -> bytes:
        drawn = values(dtype, dtype.elements_in(size), recipe, seed, result)
        if recipe == "ties" and scale != 1 and dtype.name == "float":
            drawn = (drawn.astype(np.float64) / scale).astype(drawn.dtype)
        return formats.pack(drawn, dtype).tobytes()

    return source


def _same(contents: bytes, recipe: str, seed: int) -> bytes:
    return contents


def fixed(contents: bytes | Array) -> Source:
    return partial(_same, contents if isinstance(contents, bytes) else contents.tobytes())


def identity(dtype: DType, side: int, layout: str, diagonal: float = 1) -> Source:
    return fixed(cube.pack((np.eye(side) * diagonal).astype(formats.numpy_type(dtype)), layout))
