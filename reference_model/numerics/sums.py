"""Bounds on float sums whose order is open. Terms are wide values, one row for each term."""

from itertools import combinations

import numpy as np

from reference_model.alternatives import instead
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array, Mask, float_limits
from reference_model.numerics.rounding import round_float
from specs.schema import DType

_DOUBLE_ROUNDOFF = 2.0**-53
_FEW_SUMS = 128  # of more, a step for each term is quicker than a pass for each sum


def _total(terms: Array) -> Array:
    # `np.sum` picks its order by the host's vector width. Both of these go first to last.
    total: Array = sum(terms[1:], terms[0]) if terms[0].size > _FEW_SUMS else np.add.accumulate(terms, axis=0)[-1]
    return total


def _error_factor(depth: int | Array, dtype: DType) -> Array:
    """d u / (1 - d u) bounds (1 + u)^d - 1. Where it fails, past d u = 1, nothing is claimed."""
    spent = np.asarray(depth * float_limits(dtype).epsilon / 2, np.float64)
    return np.where(spent < 1, spent / np.where(spent < 1, 1 - spent, 1), np.inf)


def may_overflow(terms: Array, depth: int | Array, dtype: DType) -> Mask:
    """Whether some order meets inf or NaN."""
    safe: Mask = _total(np.abs(terms)) * (1 + _error_factor(depth, dtype)) <= float_limits(dtype).largest
    return ~safe


def open_and_settled(terms: Array, depth: int | Array, dtype: DType, *, saturating: bool) -> tuple[Mask, Mask]:
    """Which sums depend on the order through inf or NaN, and which are the same inf, or NaN, in every order."""
    finite = np.isfinite(terms)
    special, overflows = ~finite.all(axis=0), may_overflow(np.where(finite, terms, 0.0), depth, dtype)
    settled = special & (np.isnan(_total(np.where(finite, 0.0, terms))) | ~overflows) & (not saturating)
    return (special | overflows) & ~settled, settled


def never_rounds(terms: Array, dtype: DType) -> Mask:
    """Whether every partial sum is exact: all terms are multiples of a step, and few enough steps in all."""
    step = np.ldexp(1.0, np.frexp(_total(np.abs(terms)))[1] - dtype.precision)
    exact: Mask = (np.rint(terms / step) * step == terms).all(axis=0)
    return exact


def may_be_subnormal(terms: Array, dtype: DType) -> Mask:
    """Whether some term or partial sum may be: none is, if all terms are multiples of the smallest normal number."""
    steps = terms / float_limits(dtype).smallest_normal
    lanes: Mask = (np.rint(steps) != steps).any(axis=0)
    return lanes


def error_bounds(terms: Array, depth: int | Array, alu: Alu) -> tuple[Array, Array]:
    """Values of the type that enclose any order in which a term passes through at most `depth` additions.

    Each addition multiplies its result by 1 + e with |e| <= u, and is exact when the result is subnormal.
    So the sum is that of the terms, each times at most `depth` such factors. The second part of `error`
    covers the float64 arithmetic here. An addition that truncates has twice that u, and a unit that flushes may lose
    up to the smallest normal number in each term and in each addition.
    """
    dtype, exact, magnitude = alu.dst, _total(terms), _total(np.abs(terms))
    factor = _error_factor(depth * (1 + alu.truncates), dtype) + 4 * len(terms) * _DOUBLE_ROUNDOFF
    error = np.where(never_rounds(terms, dtype), 0.0, magnitude * factor)
    if instead("subnormals-kept"):
        lost = 2 * len(terms) * float_limits(dtype).smallest_normal * (1 + factor)
        error = np.where(may_be_subnormal(terms, dtype), magnitude * factor + lost, error)
    low, high = np.where(error == 0, exact, exact - error), np.where(error == 0, exact, exact + error)
    return round_float(low, dtype, "CAST_CEIL"), round_float(high, dtype, "CAST_FLOOR")


def order_bounds(first: Array, others: Array, alu: Alu) -> tuple[Array, Array]:
    """The least and the greatest result of adding `others` to `first` one by one, over every order.

    Rounded addition is monotone, so the extreme for a set of terms comes from that of a subset.
    """

    def add(one: Array, other: Array) -> Array:
        return alu.add(alu.operand(one, alu.dst), alu.operand(other, alu.dst))

    extremes: dict[frozenset[int], tuple[Array, Array]] = {frozenset(): (first, first)}
    for size in range(1, len(others) + 1):
        for chosen in map(frozenset, combinations(range(len(others)), size)):
            lows, highs = ([add(extremes[chosen - {last}][end], others[last]) for last in chosen] for end in (0, 1))
            extremes[chosen] = np.min(lows, axis=0), np.max(highs, axis=0)
    return extremes[frozenset(range(len(others)))]
