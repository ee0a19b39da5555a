"""The order of scores, and what is known of it when they have bounds."""

from typing import NamedTuple

import numpy as np

from reference_model.alternatives import instead
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.expectations.ledger import ANY_NAN
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from specs.schema import DType

_TOP = 1 << 32  # above the rank of every number


class Sorted(NamedTuple):
    scores: Values
    indices: Values


def ranks(scores: Array, dtype: DType) -> Array:
    """Integers that compare as a sort compares the scores."""
    found, zero = formats.ordinals(scores, dtype).astype(np.int64), 1 << dtype.bits - 1
    if not instead("sort-zeros-equal"):
        found[found == zero - 1] = zero
    if not instead("sort-nan-first"):
        found[formats.is_nan(scores, dtype)] = _TOP
    return found


def descending(scores: Array, dtype: DType) -> Array:
    """Where each place of each sorted row comes from."""
    return np.argsort(-ranks(scores, dtype), axis=-1, kind="stable")


def sort_rows(unit: Unit, scores: Values, indices: Values) -> Sorted:
    """Each place rests on all the scores of its row. It has an index only if every order gives it the same one."""
    order = descending(scores.data, scores.dtype)
    scores, indices = (it.arranged(lambda rows: np.take_along_axis(rows, order, 1)) for it in (scores, indices))
    row = unit.along_rows(scores).reshape(-1, 1)
    if scores.ends and (may_move := _may_move(scores, *scores.ends)).any():
        # The n-th greatest cannot fall when a score rises, so its ends are the n-th greatest of the ends.
        low, high = (np.take_along_axis(it, descending(it, scores.dtype), 1) for it in scores.ends)
        low, high = (formats.widen(it, scores.dtype) for it in (low, high))
        scores = unit.bounded(scores, may_move, np.where(low == 0, -0.0, low), np.where(high == 0, 0.0, high))
        indices = unit.noted(indices, "follows-inexact", may_move)
    bases = _assumed(scores) if unit.ledger else {}

    def resting(values: Values) -> Values:
        for basis, lanes in bases.items():
            values = unit.noted(values, basis, lanes)
        return unit.noted(unit.following(values, row), "sort-order")

    return Sorted(resting(scores), resting(indices))


def _may_move(scores: Values, low: Array, high: Array) -> Mask:
    """The places of a sorted row whose score may meet another's, where at least one of the two is bounded."""
    low, high, is_bounded = ranks(low, scores.dtype), ranks(high, scores.dtype), scores.is_bounded

    def meets(others: Mask) -> Mask:
        least_before = np.minimum.accumulate(np.where(others, low, _TOP + 1), 1)
        most_after = np.maximum.accumulate(np.where(others, high, -1)[:, ::-1], 1)[:, ::-1]
        found = np.zeros(low.shape, np.bool_)
        found[:, 1:] = least_before[:, :-1] <= high[:, 1:]
        found[:, :-1] |= most_after[:, 1:] >= low[:, :-1]
        return found

    return np.where(is_bounded, meets(np.ones_like(is_bounded)), meets(is_bounded))


def _assumed(scores: Values) -> dict[str, Mask]:
    """The places of sorted rows that rest on each basis."""

    def rows_with(lanes: Mask) -> Mask:
        return np.broadcast_to(lanes.any(axis=1, keepdims=True), lanes.shape)

    wide = scores.wide
    zeros, negative = wide == 0, np.signbit(wide)
    found = {
        "sort-nan-first": rows_with(np.isnan(wide)),
        "sort-zeros-equal": zeros & rows_with(zeros & negative) & rows_with(zeros & ~negative),
    }
    if instead("sort-nan-first") and scores.marks is not None:  # the bits of a computed NaN are open
        found["follows-inexact"] = rows_with(scores.marks & ANY_NAN != 0)
    return found
