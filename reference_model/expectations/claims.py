"""An array of results, each with what a device may return in its place."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Literal, get_args

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from reference_model.alternatives import evidence_of
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from specs import UsageError
from specs.catalog import get_basis
from specs.schema import DType, Evidence

Kind = Literal["exact", "any-nan", "bounded", "undefined"]


class Claim(Struct, frozen=True, order=True):
    """What an element must be, and how that is known. No bases: the call must leave it alone."""

    kind: Kind
    evidence: Evidence  # the weakest among the bases
    bases: tuple[str, ...]
    assumptions: tuple[str, ...]  # the bases that are assumed


def make_claim(kind: Kind, names: frozenset[str], target: str = "") -> Claim:
    bases = [get_basis(name) for name in sorted(names)]
    if reasons := [basis for basis in bases if basis.undefined]:
        kind, bases = "undefined", reasons
    strongest_first = get_args(Evidence)
    evidence = strongest_first[max((strongest_first.index(evidence_of(it, target)) for it in bases), default=0)]
    assumptions = tuple(basis.name for basis in bases if basis.is_assumption)
    return Claim(kind, evidence, tuple(basis.name for basis in bases), assumptions)


@dataclass(frozen=True, eq=False)
class Expected:
    """The model's values with a claim for each. `low` and `high` equal `values` where nothing is bounded."""

    dtype: DType
    values: Array
    claims: tuple[Claim, ...]
    claim_index: NDArray[np.uint16]
    low: Array
    high: Array

    def claim(self, element: int) -> Claim:
        return self.claims[int(self.claim_index.flat[element])]

    def where(self, kind: Kind) -> Mask:
        """Which elements have this kind of expectation."""
        return claimed(self, lambda claim: claim.kind == kind)

    def accepts(self, actual: ArrayLike) -> Mask:
        """One bool for each element. A value that the result's type cannot hold is never accepted."""
        given = np.asarray(actual)
        if given.shape != self.values.shape:
            raise UsageError(f"expected shape {self.values.shape}, got {given.shape}")
        with np.errstate(all="ignore"):
            typed = given.astype(self.values.dtype, copy=False)
            fits = True if typed is given else _same_numbers(typed, given)
        if self.low is self.high:
            inside = formats.to_bits(typed, self.dtype) == formats.to_bits(self.low, self.dtype)
        else:
            place, low, high = (formats.ordinals(x, self.dtype) for x in (typed, self.low, self.high))
            inside = (low <= place) & (place <= high)
        accepted = np.where(self.where("any-nan"), formats.is_nan(typed, self.dtype), inside)
        return (accepted & fits) | self.where("undefined")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Expected)
            and (self.dtype, self.claims) == (other.dtype, other.claims)
            and np.array_equal(self.claim_index, other.claim_index)
            and all(
                np.array_equal(formats.to_bits(ours, self.dtype), formats.to_bits(theirs, self.dtype))
                for ours, theirs in (
                    (self.values, other.values),
                    (self.low, other.low),
                    (self.high, other.high),
                )
            )
        )


def _same_numbers(typed: Array, given: Array) -> Mask:
    wide, given_wide = typed.astype(np.float64), given.astype(np.float64)
    # The round trip catches what float64 blurs, and the float64 comparison catches wrapping.
    same: Mask = (typed.astype(given.dtype) == given) & (wide == given_wide)
    return same | (np.isnan(wide) & np.isnan(given_wide))


def in_one(parts: Iterable[Expected], dtype: DType, count: int) -> Expected:
    """Joins them in order. No part is kept, and the ends take no memory unless some part has its own."""
    values, index = np.empty(count, formats.numpy_type(dtype)), np.empty(count, np.uint16)
    low, high, done = values, values, 0
    stretches: list[tuple[slice, tuple[Claim, ...]]] = []
    for part in parts:
        if low is values and part.low is not part.values:
            low, high = values.copy(), values.copy()
        at = slice(done, done := done + part.values.size)
        values[at], index[at] = part.values, part.claim_index
        if low is not values:
            low[at], high[at] = part.low, part.high
        stretches.append((at, part.claims))
    claims = tuple(sorted({it for _, own in stretches for it in own}))
    for at, own in stretches:
        if own != claims[: len(own)]:
            index[at] = np.array([claims.index(it) for it in own], np.uint16)[index[at]]
    return Expected(dtype, values, claims, index, low, high)


def by_row(rows: Expected) -> Iterator[Expected]:
    """Each with no claims but its own."""
    has = np.array([(rows.claim_index == at).any(axis=1) for at in range(len(rows.claims))]).T
    for at, (own, numbers) in enumerate(zip(has.tolist(), has.cumsum(axis=1, dtype=np.uint16) - 1, strict=True)):
        index, values = rows.claim_index[at], rows.values[at]
        low, high = (values, values) if rows.low is rows.values else (rows.low[at], rows.high[at])
        claims = tuple(compress(rows.claims, own))
        yield Expected(rows.dtype, values, claims, index if all(own) else numbers.take(index), low, high)


def claimed(expected: Expected, test: Callable[[Claim], bool]) -> Mask:
    """The elements whose claim passes the test."""
    chosen = [test(claim) for claim in expected.claims]
    index, count = expected.claim_index, sum(chosen)
    if count in (0, len(chosen)):
        return np.full(index.shape, count > 0)
    first = chosen.index(True)
    if all(chosen[first : first + count]):  # the claims are sorted by their kinds, and this is quicker than a table
        return np.asarray(index - np.uint16(first) < count)
    return np.asarray(np.array(chosen).take(index))
