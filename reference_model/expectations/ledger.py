"""Claims as bit sets ("marks"), so that they can follow bytes through memory and be merged with OR."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reference_model.expectations.claims import Claim, Expected, Kind, make_claim
from reference_model.expectations.notes import Notes
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from specs.schema import DType

Marks = NDArray[np.uint64]

ANY_NAN = 1
BOUNDED = 2
_INEXACT = ANY_NAN | BOUNDED
_TYPE_PREFIX = "type:"


@dataclass
class Marked:
    """Results with their marks. `bounds` is (low, high), or None where no lane is bounded."""

    values: Array
    marks: Marks
    bounds: tuple[Array, Array] | None = None


class Ledger:
    """Gives a bit to each basis that one run meets, and to each type that holds an inexact result."""

    def __init__(self, target: str = "") -> None:
        self._target = target
        self._bits: dict[str, int] = {}
        self._type_bits = 0
        self._claims: dict[tuple[int, str], Claim] = {}

    def bit(self, basis: str) -> int:
        if basis not in self._bits:
            self._bits[basis] = 4 << len(self._bits)
            if self._bits[basis] >> 64:
                raise OverflowError("one case rests on more bases than a 64-bit mark holds")
        return self._bits[basis]

    def _type_bit(self, dtype: DType) -> int:
        bit = self.bit(_TYPE_PREFIX + dtype.name)
        self._type_bits |= bit
        return bit

    def bases_only(self, marks: Marks) -> Marks:
        return marks & ~np.uint64(_INEXACT | self._type_bits)

    def inherit(self, operand: Marks, dtype: DType) -> Marks:
        """What a result takes over from an operand that is read as `dtype`."""
        own_type = self._type_bit(dtype)
        spoiled = operand & np.uint64(BOUNDED | self._type_bits & ~own_type) != 0
        inherited = self.bases_only(operand)
        if spoiled.any():
            inherited |= spoiled * np.uint64(self.bit("follows-inexact"))
        return inherited

    def mark(self, values: Array, dtype: DType, notes: Notes) -> Marked:
        """Marks for results of arithmetic, whose NaN payloads are open."""
        everywhere = sum({self.bit(basis) for basis, lanes in notes.bases if lanes is None})
        marks = np.full(values.shape, everywhere, np.uint64)
        for basis, lanes in notes.bases:
            if lanes is not None:
                marks |= lanes * np.uint64(self.bit(basis))
        if dtype.is_float and (nan := formats.is_nan(values, dtype)).any():
            marks |= nan * np.uint64(ANY_NAN | self._type_bit(dtype))
        if notes.bounds is None:
            return Marked(values, marks)
        marks |= notes.bounds.lanes * np.uint64(BOUNDED | self._type_bit(dtype))
        low, high = (formats.narrow(x, dtype) for x in (notes.bounds.low, notes.bounds.high))
        return Marked(values, marks, (low, high))

    def expected(self, marked: Marked, dtype: DType) -> Expected:
        ordered = np.sort(marked.marks, axis=None)  # several times quicker than np.unique, which hashes
        distinct = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
        found = [self._claim(mark, dtype) for mark in distinct.tolist()]
        claims = tuple(sorted(set(found)))
        numbers = np.array([claims.index(claim) for claim in found], np.uint16)
        index = numbers[np.searchsorted(distinct, marked.marks)]
        low = high = values = marked.values
        if marked.bounds is not None:
            bounded = np.array([claim.kind == "bounded" for claim in claims], np.bool_)[index]
            low, high = values.copy(), values.copy()
            low[bounded], high[bounded] = marked.bounds[0][bounded], marked.bounds[1][bounded]
        return Expected(dtype, values, claims, index, low, high)

    def _claim(self, mark: int, dtype: DType) -> Claim:
        key = (mark, dtype.name)
        if key not in self._claims:
            names = {name for name, bit in self._bits.items() if mark & bit & ~self._type_bits}
            if mark & self._type_bits & ~self._bits.get(_TYPE_PREFIX + dtype.name, 0):
                names.add("follows-inexact")
            kind: Kind = "bounded" if mark & BOUNDED else "any-nan" if mark & ANY_NAN else "exact"
            self._claims[key] = make_claim(kind, frozenset(names), self._target)
        return self._claims[key]
