"""The library's reductions along an axis. `v` is the vector unit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reference_model.arithmetic import reductions
from reference_model.arithmetic.rows import row_sums
from reference_model.arithmetic.sequences import as_type, in_float
from reference_model.arithmetic.unit import COMPOSITIONS, Unit
from reference_model.arithmetic.values import Values, joined

_Reduction = Callable[[Unit, Values, bool], Values]  # of each row; the flag says whether they are the rows of src


def _tree_sums(v: Unit, rows: Values, basis: str) -> Values:
    return v.noted(reductions.totals(v, rows, basis, (rows.data.shape[1] - 1).bit_length()), "page-formula")


def _sums(v: Unit, rows: Values, by_row: bool) -> Values:
    return _tree_sums(v, rows, "axis-sum-order")


def _means(v: Unit, rows: Values, by_row: bool) -> Values:
    return v.noted(v.Mul(_sums(v, rows, by_row), 1 / rows.data.shape[1]), "mean-by-reciprocal")


def _extremes(v: Unit, rows: Values, by_row: bool, *, larger: bool) -> Values:
    """The source copies by adding 0. That meets every result of a column, and only some terms of a row."""
    found = reductions.extremes(v, rows, np.ones(rows.data.shape, np.bool_), larger=larger)
    if not by_row:
        return v.Add(found, 0)
    if v.ledger is None or not (lanes := (found.high == 0) & np.signbit(found.high)).any():
        return found
    return v.noted(v.widened(found, lanes, v.Add(found[lanes], 0).reshape(1, -1)), "either-zero", lanes)


def _truths(v: Unit, rows: Values, by_row: bool, *, larger: bool) -> Values:
    if rows.dtype.is_float:
        found = _extremes(v, rows, by_row, larger=larger)
    else:
        found = v.noted(v.fold(lambda alu, it: it.max(1) if larger else it.min(1), rows.dtype, rows), "page-formula")
    return v.noted(found, "not-described", np.asarray(~np.isin([rows.low, rows.high], (0, 1)).all(axis=(0, 2))))


def _products(v: Unit, rows: Values, by_row: bool) -> Values:
    while (length := rows.data.shape[1]) > 1:
        kept = 1 << (length - 1).bit_length() - 1
        folded = v.Mul(rows[:, : length - kept], rows[:, kept:])
        rows = joined(np.hstack, [folded, rows[:, length - kept : kept]])
    return v.noted(v.Add(rows[:, 0], 0), "library-sequence")


def _by_pattern(reduce: _Reduction) -> Callable[..., Values]:
    def meaning(v: Unit, x: Values, *, by_row: bool) -> Values:
        return reduce(v, x if by_row else x.arranged(np.transpose), by_row)

    return meaning


def _xor_sum(v: Unit, one: Values, other: Values) -> Values:
    total = row_sums(v, in_float(v, v.Xor(one, other)))
    return v.noted(as_type(v, total, one.dtype, "CAST_ROUND"), "library-sequence")


COMPOSITIONS |= {
    "Sum": lambda v, rows: _tree_sums(v, rows, "pairwise-sum"),
    "ReduceSumByPattern": _by_pattern(_sums),
    "ReduceMean": _by_pattern(_means),
    "ReduceMaxByPattern": _by_pattern(partial(_extremes, larger=True)),
    "ReduceMinByPattern": _by_pattern(partial(_extremes, larger=False)),
    "ReduceAny": _by_pattern(partial(_truths, larger=True)),
    "ReduceAll": _by_pattern(partial(_truths, larger=False)),
    "ReduceProd": _by_pattern(_products),
    "ReduceXorSum": _xor_sum,
}
