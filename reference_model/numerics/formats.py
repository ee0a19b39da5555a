"""Element types as NumPy sees them, and their bytes."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference_model.record import Scalar
from specs import UsageError, get_dtype
from specs.catalog import shipped
from specs.schema import DType

Array = NDArray[Any]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_UNSIGNED = {8 * size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
POISON = 0xCD  # fresh memory is never zero, so that reading it shows


@dataclass(frozen=True)
class FloatLimits:
    epsilon: float  # the gap above 1
    smallest_normal: float
    largest: float
    overflow: float  # the first power of two that is out of range


def _library(dtype: DType) -> ModuleType:
    # ml_dtypes takes longer to import than all the rest, so only the types that need it pay for that.
    return np if hasattr(np, dtype.numpy) else import_module("ml_dtypes")


@cache
def numpy_type(dtype: DType) -> np.dtype[Any]:
    found: np.dtype[Any] = np.dtype(getattr(_library(dtype), dtype.numpy))
    return found


def dtype_of(array: Array) -> DType:
    for dtype in shipped().dtypes.values():
        if dtype.numpy == array.dtype.name and numpy_type(dtype) == array.dtype:
            return dtype
    raise UsageError(f"NumPy type {array.dtype} is no Ascend C type")


@cache
def float_limits(dtype: DType) -> FloatLimits:
    info = _library(dtype).finfo(numpy_type(dtype))
    overflow = 2.0 * 2.0 ** (info.maxexp - 1)
    return FloatLimits(float(info.eps), float(info.smallest_normal), float(info.max), overflow)


def integer_limits(dtype: DType) -> tuple[int, int]:
    lowest = -(1 << dtype.bits - 1) if dtype.kind == "signed" else 0
    return lowest, lowest + (1 << dtype.bits) - 1


def unpack(data: Bytes, dtype: DType) -> Array:
    """Little-endian bytes as elements. An even int4 element is the low nibble of its byte."""
    if dtype.bits != 4:
        return data.view(numpy_type(dtype))
    return from_bits(np.stack([data & 15, data >> 4], axis=-1).ravel(), dtype)


def pack(values: Array, dtype: DType) -> Bytes:
    """Elements as bytes. An odd number of int4 elements ends in a zero nibble."""
    if dtype.bits != 4:
        return values.ravel().view(_UNSIGNED[8])
    nibbles = np.append(to_bits(values, dtype).ravel(), np.zeros(values.size % 2, np.uint8))
    return (nibbles[0::2] | nibbles[1::2] << 4).astype(np.uint8, copy=False)


def to_bits(values: Array, dtype: DType) -> Array:
    if dtype.bits == 4:
        return values.astype(np.int8).view(np.uint8) & 15
    return values.view(_UNSIGNED[dtype.bits])


def from_bits(bits: Array, dtype: DType) -> Array:
    """The elements that have these low bits."""
    if dtype.bits == 4:
        return ((bits.astype(np.int8) << 4) >> 4).astype(numpy_type(dtype))
    return bits.astype(_UNSIGNED[dtype.bits], copy=False).view(numpy_type(dtype))


@lru_cache(maxsize=256)
def scalar_array(scalar: Scalar) -> Array:
    found = from_bits(np.array([scalar.bits], np.uint64), get_dtype(scalar.dtype))
    found.flags.writeable = False
    return found


@cache
def wide_type(dtype: DType) -> np.dtype[Any]:
    """float64 or int64, which hold every operand of the vector unit exactly."""
    return np.dtype(np.float64 if dtype.is_float else np.int64)


@np.errstate(invalid="ignore")  # a signalling NaN is just a NaN
def widen(values: Array, dtype: DType) -> Array:
    return values.astype(wide_type(dtype))


def narrow(wide: Array, dtype: DType) -> Array:
    """Wide values that the type holds exactly, as elements.

    Hosts disagree on a NaN's sign and payload, so each becomes 0x7f..f, as published A2 runs show.
    """
    if not dtype.is_float:
        return from_bits(wide, dtype)
    if 1 not in (nan := np.isnan(wide)).tobytes():
        return wide.astype(numpy_type(dtype))
    with np.errstate(invalid="ignore"):
        values = wide.astype(numpy_type(dtype))
    to_bits(values, dtype)[nan] = (1 << dtype.bits - 1) - 1
    return values


def is_nan(values: Array, dtype: DType) -> Mask:
    if not dtype.is_float:
        return np.zeros(values.shape, np.bool_)
    found: Mask = to_bits(values, dtype) & ((1 << dtype.bits - 1) - 1) > infinity_bits(dtype)
    return found


def is_subnormal(wide: Array, dtype: DType) -> Mask:
    return np.asarray((np.abs(wide) < float_limits(dtype).smallest_normal) & (wide != 0))


def infinity_bits(dtype: DType) -> int:
    return (1 << dtype.bits - 1) - (1 << dtype.precision - 1)


def ordinals(values: Array, dtype: DType) -> NDArray[np.uint64]:
    """Each value's place in its type: neighbours differ by 1, and -0 comes just before +0."""
    bits = to_bits(values, dtype).astype(np.uint64)
    if dtype.kind == "unsigned":
        return bits
    sign = np.uint64(1 << dtype.bits - 1)
    if dtype.kind == "signed":
        return bits ^ sign
    return np.where(bits & sign, bits ^ np.uint64((1 << dtype.bits) - 1), bits ^ sign)


def hull(lows: Array, highs: Array, dtype: DType) -> tuple[Array, Array]:
    """The least row of `lows` and the greatest of `highs`, column by column, in the order of `ordinals`."""
    if not dtype.is_float:
        return np.minimum.reduce(lows), np.maximum.reduce(highs)

    def in_order(bits: Array) -> Array:  # it is its own inverse
        return np.asarray(bits ^ (bits >> dtype.bits - 1 & (1 << dtype.bits - 1) - 1))

    low = in_order(lows.view(signed := f"i{dtype.bits // 8}"))
    high = low if highs is lows else in_order(highs.view(signed))
    ends = in_order(np.array([np.minimum.reduce(low), np.maximum.reduce(high)])).view(lows.dtype)
    return ends[0], ends[1]


def require_ieee_host() -> None:
    """A library built with -ffast-math can make the whole process flush subnormals, and spoil goldens."""
    least = np.array([1], np.uint32).view(np.float32)
    if not least.astype(np.float64).astype(np.float32).view(np.uint32)[0]:
        raise UsageError("this process flushes subnormal floats to zero, so the model cannot be trusted in it")
