"""Sums and extremes of groups of lanes. A group is a row, and `on` says which of its lanes are enabled."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from reference_model.alternatives import any_switched, instead
from reference_model.numerics import sums
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array, Mask
from reference_model.numerics.notes import Notes


def any_in_row(lanes: Mask) -> Mask:
    return np.asarray(lanes.any(axis=1))


def _by_lane(alu: Alu) -> Alu:
    return alu if alu.notes is None else replace(alu, notes=Notes())


def _fold(alu: Alu, inner: Alu, groups: int) -> None:
    """What any lane of a group rests on, its result does."""
    if alu.notes is not None and inner.notes is not None:
        alu.notes.everywhere += inner.notes.everywhere
        for basis, lanes in inner.notes.bases:
            alu.notes.add(basis, any_in_row(lanes.reshape(groups, -1)))


def _either_zero(alu: Alu, result: Array, lanes: Mask) -> None:
    if alu.notes is not None and lanes.any():
        alu.notes.add("either-zero", lanes)
        alu.notes.bound(lanes, np.full_like(result, -0.0), np.zeros_like(result))


def _enabled(alu: Alu, terms: Array, on: Mask, neutral: float) -> Array:
    """The terms as the unit reads them, with `neutral` in the other lanes."""
    if 0 not in on.tobytes():
        return alu.operand(terms, alu.dst)
    return np.where(on, alu.operand(np.where(on, terms, 1.0), alu.dst), neutral)


def tree_sums(alu: Alu, terms: Array, on: Mask) -> Array:
    inner = _by_lane(alu)
    terms = _enabled(inner, terms, on, -0.0)  # -0 changes no sum
    partial = terms
    if instead("disabled-lanes-add-zero"):
        partial = np.take_along_axis(terms, np.argsort(~on, axis=1, kind="stable"), axis=1)
    add: Callable[[Array, Array], Array] = inner.add
    if alu.notes is None and alu.dst.name == "float" and not any_switched():  # then it is the host's own addition
        add, partial = np.add, partial.astype(np.float32)
    while partial.shape[1] > 1:
        partial = add(partial[:, 0::2], partial[:, 1::2])
    result = partial[:, 0].astype(terms.dtype, copy=False)
    _fold(alu, inner, len(terms))
    if alu.notes is not None:
        gapped, special = any_in_row(~on), any_in_row(~np.isfinite(terms))
        holes = (on[:, 1:] & ~on[:, :-1]).any(axis=1)
        tame = np.where(special[:, None], 0.0, terms).T
        order_matters = ~sums.never_rounds(tame, alu.dst) | sums.may_overflow(tame, 0, alu.dst)
        alu.note("tree-sum")
        alu.note("disabled-lanes-add-zero", lambda: (holes & order_matters) | (gapped & special))
        _either_zero(alu, result, gapped & (result == 0) & np.signbit(result))
    return result


def totals(alu: Alu, rows: Array, basis: str, depth: int, *, one_by_one: bool) -> Array:
    """Adds one by one, or neighbours in pairs. The bounds hold for any order of that depth."""
    quiet, terms, partial = replace(alu, notes=None), rows.T, rows.T
    while len(partial) > 1:
        pairs = 1 if one_by_one else len(partial) // 2
        partial = np.vstack([quiet.add(partial[: 2 * pairs : 2], partial[1 : 2 * pairs : 2]), partial[2 * pairs :]])
    if alu.notes is not None:
        saturating = alu.dst.bits == 16 and alu.saturates_floats
        risky, settled = sums.open_and_settled(terms, depth, alu.dst, saturating=saturating)
        tame = np.where(risky | settled, 0.0, terms)
        low, high = sums.error_bounds(tame, depth, quiet)
        alu.notes.add("sum-overflow", risky)
        alu.notes.add(basis, (low != high) | settled)
        alu.notes.add("nearest-even", ~sums.never_rounds(tame, alu.dst))
        alu.notes.add("subnormals-kept", sums.may_be_subnormal(tame, alu.dst))
        # Disabled lanes may or may not add +0, so a zero has either sign.
        alu.notes.add("either-zero", ~settled & (low == high) & (low == 0))
        alu.notes.bound(~(risky | settled) & ((low != high) | (low == 0)), np.where(low == 0, -0.0, low), high + 0.0)
        alu.finish(partial[0])
    return np.asarray(partial[0])


def extremes(alu: Alu, terms: Array, on: Mask, *, larger: bool) -> Array:
    """NaN wins."""
    inner, sign = _by_lane(alu), 1.0 if larger else -1.0
    terms = _enabled(inner, terms, on, sign * -np.inf)
    best = (np.maximum if larger else np.minimum).reduce(terms, axis=1)
    _fold(alu, inner, len(terms))
    alu.note("page-formula")
    if np.count_nonzero(best) == best.size:
        return alu.finish(best)
    signed, best = sign * terms, sign * best
    minus, plus = ((on & (signed == 0) & (np.signbit(signed) == it)).any(axis=1) for it in (True, False))
    result = alu.finish(sign * np.where(best == 0, np.where(plus, 0.0, -0.0), best))
    _either_zero(alu, result, (best == 0) & minus & plus)
    return result
