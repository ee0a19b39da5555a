"""Conversions between types."""

import numpy as np

from reference_model.alternatives import instead
from reference_model.numerics.alu import Alu, clamp, wrap
from reference_model.numerics.formats import Array, Mask, float_limits, integer_limits
from reference_model.numerics.rounding import NEAREST_EVEN, integers_as_floats, round_float, round_integral
from specs import get_dtype
from specs.schema import DType

_INT64_SPAN = 2.0**64


def convert(alu: Alu, x: Array, src: DType, dst: DType, mode: str = NEAREST_EVEN) -> Array:
    alu.note("cast-rounding")
    if not dst.is_float:
        return _float_to_integer(alu, x, dst, mode) if src.is_float else _narrow_integer(alu, x, dst)
    if src == dst:
        whole = round_integral(x, mode)
        alu.note("integral-zero-sign", lambda: (whole == 0) & (x < 0))
        keeps_sign = (x < 0) & bool(instead("integral-zero-sign"))
        return alu.finish(np.where(keeps_sign, np.copysign(whole, x), whole + 0.0), dst)
    if not src.is_float:
        x = integers_as_floats(x)
    elif dst.bits > src.bits:
        alu.note("ieee-zero-sign", lambda: (x == 0) & np.signbit(x))
        x = x + 0.0 if instead("ieee-zero-sign") else x
    rounded = round_float(x, dst, mode)
    if not alu.saturates_floats:
        overflow = float_limits(dst).overflow
        alu.note("directed-overflow", lambda: np.isfinite(rounded) & (np.abs(x) >= overflow))
        if instead("directed-overflow"):
            rounded = np.where(np.abs(x) >= overflow, np.copysign(np.inf, x), rounded)
    return alu.finish(rounded, dst)


def deq_scaled(alu: Alu, x: Array, scale: Array) -> Array:
    """int32 times the deq scale, in float. The vendor shifts by 17 bits around the product."""
    single = get_dtype("float")
    product = convert(alu, x, get_dtype("int32_t"), single)
    for factor in (np.array([2.0**-17]), scale, np.array([2.0**17])):
        product = alu.mul(product, factor, single)
    return product


def _narrow_integer(alu: Alu, x: Array, dst: DType) -> Array:
    fitted = clamp(x, dst) if alu.saturation.casts else wrap(x, dst)
    _note_overflow(alu, fitted != x)
    return fitted


def _float_to_integer(alu: Alu, x: Array, dst: DType, mode: str) -> Array:
    lowest, highest = integer_limits(dst)
    whole = round_integral(x, mode)
    # highest + 1 is a power of two, so unlike highest it is exact as a float.
    above, below = whole >= float(highest + 1), whole < float(lowest)
    _note_overflow(alu, above | below)
    if alu.saturation.casts:
        inside = np.where(above | below | np.isnan(x), 0.0, whole).astype(np.int64)
        return np.where(above, highest, np.where(below, lowest, inside))
    alu.note("unsaturated-cast", lambda: ~np.isfinite(x))
    finite = np.where(np.isfinite(x), whole, 0.0)
    low_bits = finite - np.rint(finite / _INT64_SPAN) * _INT64_SPAN
    return wrap(np.where(low_bits == _INT64_SPAN / 2, -low_bits, low_bits).astype(np.int64), dst)


def _note_overflow(alu: Alu, lanes: Mask) -> None:
    alu.note("cast-overflow", lambda: lanes)
    if not alu.saturation.casts:
        alu.jumps(lambda: lanes)
    if not alu.target.has_boundary_tables:
        alu.note_special(lambda: lanes)
