"""Claims as bit sets ("marks"), so that they can follow bytes through memory and be merged with OR.

An array of marks has the narrowest unsigned type that holds them, and Python's integers past 64 bits.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference_model.alternatives import any_switched, followed_profile
from reference_model.expectations.claims import Claim, Expected, Kind, make_claim
from reference_model.numerics.formats import Array
from specs.schema import DType

Marks = NDArray[Any]

ANY_NAN = 1
BOUNDED = 2
BITWISE = 4  # of packed bits: the ends hold for each bit alone
TORN = 8  # the element has bytes of an inexact value, but not all of them in their places
_FEW_RUNS = 128  # Python goes through so many sooner than NumPy starts
_FLAGS = ANY_NAN | BOUNDED | BITWISE | TORN


@lru_cache(maxsize=4096)
def as_marks(bits: int) -> Marks:
    marks = np.array(bits, np.min_scalar_type(bits))
    marks.flags.writeable = False
    return marks


_usual_claim = lru_cache(maxsize=4096)(make_claim)


def _in_runs(marks: Marks) -> tuple[Marks, NDArray[np.intp]]:
    """The mark of each run of equal ones, and its length. Most runs are long."""
    is_edge = np.empty(marks.size + 1, np.bool_)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(marks[1:], marks[:-1], out=is_edge[1:-1])
    (edges,) = is_edge.nonzero()
    return marks[edges[:-1]], edges[1:] - edges[:-1]


def _distinct(marks: Marks) -> list[int]:
    """np.unique takes several times as long."""
    if marks.size > _FEW_RUNS:
        marks = np.sort(marks)
        marks = np.concatenate([marks[:1], marks[1:][marks[1:] != marks[:-1]]])
    return list(set(marks.tolist()))


def _looked_up(marks: Marks, numbers: dict[int, int]) -> NDArray[np.uint16]:
    if marks.size <= _FEW_RUNS:
        return np.array([*map(numbers.__getitem__, marks.tolist())], np.uint16)
    if marks.itemsize > 2:
        distinct = sorted(numbers)
        return np.array([numbers[it] for it in distinct], np.uint16).take(
            np.array(distinct, marks.dtype).searchsorted(marks)
        )
    table = np.empty(1 << 8 * marks.itemsize, np.uint16)
    table[list(numbers)] = list(numbers.values())
    return table.take(marks)


class Ledger:
    """Gives a bit to each basis that one run meets, and to each type that holds an inexact result."""

    def __init__(self, target: str = "") -> None:
        self._target = target
        self._bits: dict[str | DType, int] = {}
        self._types = self._bases = 0
        self._marks: dict[tuple[str, ...], Marks] = {}
        self._claims: dict[tuple[int, str], Claim] = {}

    def _bit(self, key: str | DType) -> int:
        return self._bits.setdefault(key, _FLAGS + 1 << len(self._bits))

    def marks(self, *bases: str) -> Marks:
        if (found := self._marks.get(bases)) is None:
            found = self._marks[bases] = as_marks(bits := sum({self._bit(it) for it in bases}))
            self._bases |= bits
        return found

    def inexact(self, flag: int, dtype: DType) -> Marks:
        """A bound or an open payload means something only in its own type."""
        self._types |= self._bit(dtype)
        return as_marks(flag | self._bit(dtype))

    def moved(self, marks: Marks, distances: Array) -> Marks:
        """Of bytes that a copy takes so far. An inexact element is torn unless it moves by whole elements."""
        for dtype, bit in self._bits.items():
            if isinstance(dtype, DType):
                marks = marks | ((marks & as_marks(bit) != 0) & (distances % dtype.size_of(1) != 0)) * as_marks(TORN)
        return marks

    def _foreign(self, dtype: DType) -> int:
        return TORN | self._types & ~self._bits.get(dtype, 0)

    def passed_on(self, marks: Marks, dtype: DType) -> Marks:
        """The bases that a result takes over from an operand that is read as `dtype`."""
        if not self._types:
            return marks
        bases, misread = marks & as_marks(self._bases), marks & as_marks(self._foreign(dtype))
        return np.asarray(
            bases | (misread != 0) * self.marks("follows-inexact") if np.count_nonzero(misread) else bases
        )

    def expected(self, dtype: DType, values: Array, marks: Marks | None, ends: tuple[Array, Array] | None) -> Expected:
        if marks is None:
            claims = (self.claim(0, dtype),) * bool(values.size)
            return Expected(dtype, values, claims, np.zeros(values.shape, np.uint16), values, values)
        of_runs, lengths = _in_runs(marks.ravel())
        found = {mark: self.claim(mark, dtype) for mark in _distinct(of_runs)}
        claims = tuple(sorted(set(found.values())))
        numbers = {mark: claims.index(it) for mark, it in found.items()}
        index = _looked_up(of_runs, numbers).repeat(lengths).reshape(marks.shape)
        expected = Expected(dtype, values, claims, index, values, values)
        if ends is None:
            return expected
        bounded = expected.where("bounded")
        return Expected(dtype, values, claims, index, *(np.where(bounded, it, values) for it in ends))

    def claim(self, mark: int, dtype: DType) -> Claim:
        key = (mark, dtype.name)
        if key not in self._claims:
            names = {name for name, bit in self._bits.items() if mark & bit and isinstance(name, str)}
            if mark & self._foreign(dtype):
                names.add("follows-inexact")
            kind: Kind = "bounded" if mark & BOUNDED else "any-nan" if mark & ANY_NAN else "exact"
            make = make_claim if any_switched() or followed_profile() else _usual_claim
            self._claims[key] = make(kind, frozenset(names), self._target)
        return self._claims[key]
