"""Compares two plain arrays. Every element counts: no share of them is forgiven."""

import numpy as np

from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from reference_model.numerics.rounding import integers_as_floats, round_float
from specs import UsageError
from specs.schema import DType

_CHUNK = 1 << 20


def round_to(expected: Array, source: DType, dtype: DType) -> Array:
    """A golden of another type, as the best value that an output of `dtype` could hold."""
    if source == dtype:
        return expected
    with np.errstate(all="ignore"):
        if dtype.is_float:
            wide = integers_as_floats(expected) if source.name == "int64_t" else expected.astype(np.float64)
            return formats.narrow(round_float(wide, dtype), dtype)
        typed = formats.from_bits(expected.astype(np.int64), dtype)
        held = (typed.astype(expected.dtype) == expected) & (typed.astype(np.float64) == expected.astype(np.float64))
    if not held.all():
        at = int(np.argmin(held))
        raise UsageError(f"expected element {at} is {expected[at]}, which {dtype.name} cannot hold")
    return typed


def ulp_distances(expected: Array, actual: Array, dtype: DType) -> Array:
    """Steps from one value to the other. The two zeros are the same point."""
    places = [formats.ordinals(x, dtype) for x in (expected, actual)]
    if dtype.is_float:
        places = [np.where(x >> np.uint64(dtype.bits - 1), x, x + np.uint64(1)) for x in places]
    distances: Array = np.maximum(*places) - np.minimum(*places)
    return distances


def widest_distance(dtype: DType) -> int:
    """Steps from the least finite value to the greatest."""
    return 2 * (int(formats.infinity_bits(dtype)) - 1) if dtype.is_float else (1 << dtype.bits) - 1


def is_finite(values: Array, dtype: DType) -> Mask:
    if not dtype.is_float:
        return np.ones(values.shape, np.bool_)
    infinity = formats.infinity_bits(dtype)
    finite: Mask = formats.to_bits(values, dtype) & infinity != infinity
    return finite


def close_to(expected: Array, actual: Array, dtype: DType, rtol: float, atol: float | Array) -> Mask:
    """The best value of the type for `expected`, or a finite one within atol + rtol * |expected| of it."""
    with np.errstate(all="ignore"):
        wanted, observed = expected.astype(np.float64), actual.astype(np.float64)
        if dtype.is_float:
            best = round_float(wanted.ravel(), dtype).reshape(wanted.shape)
            same, distance = (observed == best) | (np.isnan(observed) & np.isnan(best)), np.abs(observed - wanted)
        elif expected.dtype.kind in "iub":  # float64 cannot tell two large integers apart
            exact = (
                object
                if 8 in (expected.itemsize, actual.itemsize) and np.abs(wanted).max(initial=0) >= 2**53
                else np.float64
            )
            distance = np.abs(actual.astype(exact) - expected.astype(exact), dtype=exact)
            same, distance = distance == 0, np.asarray(distance, np.float64)
        else:
            same, distance = observed == wanted, np.abs(observed - wanted)
        return np.asarray(same | (np.isfinite(distance) & (distance <= atol + rtol * np.abs(wanted))))


def matches(expected: Array, actual: Array, dtype: DType, ulps: int = 0) -> Mask:
    """Equal bits, two NaNs, or two finite values no more than `ulps` apart."""
    agreed = np.empty(expected.size, np.bool_)
    for start in range(0, expected.size, _CHUNK):
        ours, theirs = expected[start : start + _CHUNK], actual[start : start + _CHUNK]
        same = formats.to_bits(ours, dtype) == formats.to_bits(theirs, dtype)
        same |= formats.is_nan(ours, dtype) & formats.is_nan(theirs, dtype)
        if ulps:
            same |= is_finite(ours, dtype) & is_finite(theirs, dtype) & (ulp_distances(ours, theirs, dtype) <= ulps)
        agreed[start : start + _CHUNK] = same
    return agreed
