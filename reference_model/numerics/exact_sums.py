"""A matrix product with each true sum rounded once to float, at the speed of BLAS and with no bit that depends on it.

A product of two floats is exact in float64. BLAS adds them in an order of its own, but every order stays within a known
distance of the true sum. Where all within that distance rounds to one float, that is the answer. The few other sums are
worked out exactly.
"""

import math

import numpy as np

from reference_model.numerics.formats import Array
from reference_model.numerics.products import Range, ascending_k, lowest_bit

_ROUNDOFF = 2.0**-53
_TERMS_AT_ONCE = 1 << 16
_DOUBTS_PER_LINE = 4  # above this many for each row and column, a closer look at all sums is cheaper than exact ones


def rounded_once(a: Array, b: Array, start: Array) -> Array:
    """`start + a @ b`, of wide values. A sum with inf or NaN among its terms is taken in ascending k."""
    lengths = np.sqrt(np.vecdot(a, a)), np.sqrt(np.einsum("kj,kj->j", b, b))
    rows, columns = (~np.isfinite(it) for it in lengths)
    if not (rows.any() or columns.any()) and np.isfinite(start).all():
        return _of_finite(a, b, start, np.outer(*lengths))
    columns |= ~np.isfinite(start).all(axis=0)
    total = rounded_once(*(np.where(np.isfinite(it), it, 0.0) for it in (a, b, start)))
    for lanes in (np.s_[rows, :], np.s_[:, columns]):
        if (part := total[lanes]).size:
            stepwise = ascending_k(a[lanes[0]], b[:, lanes[1]], start[lanes])
            total[lanes] = np.where(np.isfinite(stepwise), part, stepwise)
    return total


def _of_finite(a: Array, b: Array, start: Array, magnitude: Array) -> Array:
    """`magnitude` is at least the sum of the products' magnitudes."""
    near = a @ b
    near += start
    magnitude += np.abs(start)
    total, doubts = _rounded(near, magnitude, len(b))
    if np.count_nonzero(doubts) > _DOUBTS_PER_LINE * sum(near.shape):
        # Data with many zeros, or with few bits. Its sums are often ties or zero, and often exact in any order.
        magnitude = np.abs(a) @ np.abs(b) + np.abs(start)
        steps = [lowest_bit(Range(it, it)) for it in (a, b, start)]
        step = np.minimum(np.outer(steps[0].min(axis=1), steps[1].min(axis=0)), steps[2])
        total, doubts = _rounded(near, np.where(magnitude < step * 2.0**52, 0.0, magnitude), len(b))
    rows, columns = np.divmod(np.flatnonzero(doubts), doubts.shape[1])
    count = max(_TERMS_AT_ONCE // len(b), 1)
    for first in range(0, len(rows), count):
        lanes = rows[first : first + count], columns[first : first + count]
        terms = np.column_stack([a[lanes[0]] * b.take(lanes[1], axis=1).T, start[lanes]])
        total[lanes] = _in_groups(terms, magnitude[lanes])
    return np.add(total, 0.0, dtype=np.float64)


def _rounded(near: Array, magnitude: Array, depth: int) -> tuple[Array, Array]:
    """A term passes through at most `depth` additions. The rest of the margin covers the arithmetic here."""
    error = magnitude * ((depth + 4) * _ROUNDOFF * (1 + 2.0**-16))
    low, high = (np.empty(near.shape, np.float32) for _ in range(2))
    np.subtract(near, error, out=low)
    np.add(near, error, out=high)
    return low, low != high


def _in_groups(terms: Array, magnitude: Array) -> Array:
    """A sum of short sums takes each term through far fewer additions, which settles most rows."""
    length = math.isqrt(terms.shape[1])
    groups = np.add.reduceat(terms, np.arange(0, terms.shape[1], length), axis=1)
    total, doubts = _rounded(groups.sum(axis=1), magnitude, length + groups.shape[1])
    if doubts.any():
        total[doubts] = _exactly(terms[doubts])
    return total


def _exactly(terms: Array) -> Array:
    """Each row's true sum, rounded to odd in float64, from which it rounds to float as the sum itself would."""
    parts, room = [np.zeros(len(terms))], terms.shape[1].bit_length() + 1
    while (largest := np.abs(terms).max(axis=1, keepdims=True)).any():
        # Rump's extraction: these leading bits lie on one grid, and add up exactly in any order.
        shift = np.ldexp(1.0, np.frexp(largest)[1] + room)
        leading = terms + shift - shift
        parts.append(leading.sum(axis=1))
        terms -= leading
    rows = np.transpose(parts).tolist()
    nearest = np.array([math.fsum(it) for it in rows])
    rest = np.array([math.fsum([*it, -total]) for it, total in zip(rows, nearest, strict=True)])
    moves = (rest != 0) & (nearest.view(np.int64) & 1 == 0)
    return np.where(moves, np.nextafter(nearest, np.copysign(np.inf, rest)), nearest)
