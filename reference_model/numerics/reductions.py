"""Sums and extremes of groups of lanes. A group is a row, and `on` says which of its lanes are enabled."""

from dataclasses import replace

import numpy as np

from reference_model.alternatives import instead
from reference_model.expectations.notes import Notes
from reference_model.numerics import sums
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array, Mask


def any_in_row(lanes: Mask) -> Mask:
    return np.asarray(lanes.any(axis=1))


def _by_lane(alu: Alu) -> Alu:
    return replace(alu, notes=None if alu.notes is None else Notes())


def _fold(alu: Alu, inner: Alu, groups: int) -> None:
    """What any lane of a group rests on, its result does."""
    if alu.notes is not None and inner.notes is not None:
        for basis, lanes in inner.notes.bases:
            alu.notes.add(basis, None if lanes is None else any_in_row(lanes.reshape(groups, -1)))


def _either_zero(alu: Alu, result: Array, lanes: Mask) -> None:
    if alu.notes is not None and lanes.any():
        alu.notes.add("either-zero", lanes)
        alu.notes.bound(lanes, np.full_like(result, -0.0), np.zeros_like(result))


def tree_sums(alu: Alu, terms: Array, on: Mask) -> Array:
    inner = _by_lane(alu)
    terms = np.where(on, inner.operand(np.where(on, terms, 0.0), alu.dst), -0.0)  # -0 changes no sum
    partial = terms
    if instead("disabled-lanes-add-zero"):
        partial = np.take_along_axis(terms, np.argsort(~on, axis=1, kind="stable"), axis=1)
    while partial.shape[1] > 1:
        partial = inner.add(partial[:, 0::2], partial[:, 1::2])
    result = partial[:, 0]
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


def total(alu: Alu, parts: Array, *, one_by_one: bool) -> Array:
    """The sum of the repeats' sums, with bounds that hold for any pairing of that depth."""
    quiet, partial = replace(alu, notes=None), parts
    while partial.size > 1:
        pairs = 1 if one_by_one else partial.size // 2
        partial = np.append(quiet.add(partial[: 2 * pairs : 2], partial[1 : 2 * pairs : 2]), partial[2 * pairs :])
    if alu.notes is not None:
        terms, depth = parts[:, None], parts.size - 1 if one_by_one else (parts.size - 1).bit_length() + 1
        risky = sums.may_overflow(terms, depth, alu.dst)
        low, high = sums.error_bounds(np.where(risky, 0.0, terms), depth, alu.dst)
        alu.notes.add("sum-overflow", risky)
        alu.notes.add("sum-across-repeats", low != high)
        alu.notes.add("nearest-even", low != high)
        alu.notes.add("either-zero", (low == high) & (low == 0))
        alu.note_subnormal(partial, alu.dst)
        alu.notes.bound(~risky & ((low != high) | (low == 0)), np.where(low == 0, -0.0, low), high + 0.0)
    return partial


def extremes(alu: Alu, terms: Array, on: Mask, *, larger: bool) -> tuple[Array, Array, Mask]:
    """Each group's extreme, the first lane that has it, and whether that lane is in doubt. NaN wins."""
    inner, sign = _by_lane(alu), 1.0 if larger else -1.0
    signed = np.where(on, sign * inner.operand(np.where(on, terms, 1.0), alu.dst), -np.inf)
    best = signed.max(axis=1)
    holders = on & ((signed == best[:, None]) | np.isnan(signed))
    minus, plus = ((holders & (np.signbit(signed) == it)).any(axis=1) for it in (True, False))
    mixed = (best == 0) & minus & plus
    best = np.where(best == 0, np.where(plus, 0.0, -0.0), best)
    _fold(alu, inner, len(terms))
    alu.note("page-formula")
    result = alu.finish(sign * best)
    _either_zero(alu, result, mixed)
    saturated = alu.dst.bits == 16 and alu.saturates_floats
    return result, holders.argmax(axis=1), mixed | np.isnan(best) | (np.isinf(best) & saturated)
