"""Steps that the library's functions share. `v` is the vector unit."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import numpy as np

from reference_model.arithmetic.unit import COMPOSITIONS, Unit, constant
from reference_model.arithmetic.values import Values
from reference_model.numerics.formats import Mask
from reference_model.numerics.rounding import NEAREST_EVEN
from specs import get_dtype
from specs.schema import DType

Composition = Callable[..., Values]
# Their sum is pi, and the product of each with a small whole number is exact.
PI_PARTS = [3.140625, 0.0009670257568359375, 6.2771141529083251953125e-7, 1.21644916362129151821136474609375e-10]
_SIGN_SCALES = {"half": 2.0**15, "float": 2.0**62}


def means(api: str) -> Callable[[Composition], Composition]:
    """Makes a function the meaning of an API that follows the vendor's sequence."""

    def register(steps: Composition) -> Composition:
        @wraps(steps)
        def noted(v: Unit, *operands: Values, **settings: Any) -> Values:
            return v.noted(steps(v, *operands, **settings), "library-sequence")

        COMPOSITIONS[api] = noted
        return steps

    return register


def widened(steps: Composition, mode: str = NEAREST_EVEN) -> Composition:
    """The steps run in float, and `mode` rounds their result to the type of the first operand."""

    @wraps(steps)
    def in_and_out(v: Unit, *operands: Values, **settings: Any) -> Values:
        return as_type(v, steps(v, *(in_float(v, it) for it in operands), **settings), operands[0].dtype, mode)

    return in_and_out


def as_type(v: Unit, x: Values, dtype: DType, mode: str = NEAREST_EVEN) -> Values:
    return x if x.dtype == dtype else v.Cast(x, dst=dtype, mode=mode)


def in_float(v: Unit, x: Values) -> Values:
    return as_type(v, x, get_dtype("float"))


def polynomial(v: Unit, coefficients: Sequence[float], x: Values) -> Values:
    """By Horner's rule, with the highest power first."""
    total = constant(coefficients[0], x.dtype)
    for coefficient in coefficients[1:]:
        total = v.Add(v.Mul(total, x), coefficient)
    return total


def sign_by_division(v: Unit, x: Values) -> Values:
    scaled = v.Mul(x, scale := _SIGN_SCALES[x.dtype.name])
    return v.Div(scaled, v.Add(v.Abs(scaled), 1 / scale))


def floor(v: Unit, x: Values) -> Values:
    return v.Cast(x, mode="CAST_FLOOR")


def parity(v: Unit, whole: Values) -> Values:
    """1 for an odd number, and 0 for an even one."""
    return v.Sub(whole, v.Mul(floor(v, v.Mul(whole, 0.5)), 2))


def beyond(x: Values, limit: float) -> Mask:
    return np.asarray(~(np.maximum(np.abs(x.low), np.abs(x.high)) <= limit))
