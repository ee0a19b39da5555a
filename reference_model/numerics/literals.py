"""Python numbers as elements of a type."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np

from reference_model.numerics import formats
from reference_model.numerics.rounding import round_float
from reference_model.record import Scalar
from specs import UsageError
from specs.schema import DType

Number = int | float | Decimal


def to_scalar(value: object, dtype: DType) -> Scalar:
    """Rounds a number once to a float type, as a C++ literal is. One outside the type is refused."""
    if isinstance(value, np.generic | np.ndarray):
        if value.size != 1:
            raise UsageError(f"a scalar is one value, not {value.size}")
        if value.dtype == formats.numpy_type(dtype):
            return Scalar(dtype.name, int(formats.to_bits(np.reshape(value, 1), dtype)[0]))
        value = value.item()
    if not isinstance(value, Number):
        raise UsageError(f"{value!r} is not a number")
    return Scalar(dtype.name, _float_bits(value, dtype) if dtype.is_float else _integer_bits(value, dtype))


def _integer_bits(value: Number, dtype: DType) -> int:
    lowest, highest = formats.integer_limits(dtype)
    if value != value or not lowest <= value <= highest or value != int(value):
        raise UsageError(f"{value} is outside {dtype.name}, which holds the integers {lowest} to {highest}")
    return int(value) % (1 << dtype.bits)


def _float_bits(value: Number, dtype: DType) -> int:
    exact = Decimal(value)
    near = float(exact)
    if dtype.bits < 64 and near and math.isfinite(near) and Fraction(exact) != Fraction(near):
        # Round to odd first, so that the second rounding cannot meet a tie that the first one made.
        other = math.nextafter(near, math.inf if Fraction(exact) > Fraction(near) else -math.inf)
        near = near if np.float64(near).view(np.uint64) & np.uint64(1) else other
    with np.errstate(all="ignore"):
        rounded = round_float(np.array([near]), dtype)
    if exact.is_finite() and np.isinf(rounded[0]):
        largest = formats.float_limits(dtype).largest
        raise UsageError(f"{value} is outside {dtype.name}, whose largest finite value is {largest:.8g}")
    return int(formats.to_bits(formats.narrow(rounded, dtype), dtype)[0])
