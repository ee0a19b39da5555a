"""Matrices that lie in fractals, as the operands and the result of a product."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reference_model.arithmetic.products import matrix_product
from reference_model.arithmetic.unit import Unit, unwritten
from reference_model.arithmetic.values import Values, joined
from reference_model.cube import layouts
from reference_model.cube.layouts import SIDE, c0, round_up
from reference_model.execution.binding import Place
from reference_model.execution.footprints import Footprint, span
from reference_model.execution.plan import Work


class Matrix(NamedTuple):
    """`made` gets the unit and the values of `reads`, and gives the matrix."""

    reads: Sequence[Footprint]
    made: Callable[..., Values]

    def then(self, change: Callable[[Unit, Values], Values]) -> "Matrix":
        return Matrix(self.reads, lambda unit, *flat: change(unit, self.made(unit, *flat)))


def in_fractals(place: Place, layout: str, shape: tuple[int, int], width: int = 0) -> Matrix:
    """`width` is 32 bytes' worth by default."""
    width, (across, along) = width or c0(place.dtype), shape[::-1] if layout == "Zn" else shape
    whole = span(place, place.dtype.size_of(round_up(across, SIDE) * round_up(along, width)))
    return Matrix([whole], lambda unit, flat: flat.arranged(lambda it: layouts.unpack(it, layout, shape, width=width)))


def product(to: Footprint, matrices: Sequence[Matrix], *bases: str) -> Work:
    """Of the first two matrices, added to the third if there is one. It leaves nothing in the padding of `to`."""

    def meaning(unit: Unit, *flat: Values) -> Values:
        read = iter(flat)
        a, b, *start = (it.made(unit, *[next(read) for _ in it.reads]) for it in matrices)
        parts = [matrix_product(unit, a, b, to.dtype, *start), unwritten(to.dtype)]
        return joined(lambda pair: layouts.pack(pair[0], "Nz", width=SIDE, fill=pair[1][0]), parts)

    return Work(meaning, [read for it in matrices for read in it.reads], [to], bases=bases)
