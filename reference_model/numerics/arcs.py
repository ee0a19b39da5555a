"""Asin and Acos by the vendor's method (basis arc-series).

With P the series of arcsin up to t^15, the magnitude is P(|x|) below 1/sqrt(2), and pi/2 - P(sqrt(1 - x^2))
from there on. The sign is Mx / (|Mx| + 1/M). Sqrt and Div are only known to within a bound, so each
value goes with the least and the greatest that a device may hold in its place.
"""

from dataclasses import dataclass
from math import comb, pi

import numpy as np

from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array, Mask
from reference_model.numerics.rounding import round_float
from specs import get_dtype
from specs.catalog import get_basis
from specs.schema import DType

_SERIES = [comb(2 * j, j) / (4**j * (2 * j + 1)) for j in range(8)]
_BRANCH_POINT = 0.7071067811865476
_SIGN_SCALES = {"half": 2.0**15, "float": 2.0**62}


@dataclass(frozen=True)
class _Enclosed:
    value: Array
    low: Array
    high: Array

    def __neg__(self) -> "_Enclosed":
        return _Enclosed(-self.value, -self.high, -self.low)


def _exactly(x: Array) -> _Enclosed:
    return _Enclosed(x, x, x)


@dataclass(frozen=True)
class _Unit:
    """Vector calls of one type. Rounding is monotone, so the ends of a range stay its ends."""

    alu: Alu
    dtype: DType

    def constant(self, number: float) -> _Enclosed:
        return _exactly(round_float(round_float(np.array([number]), get_dtype("float")), self.dtype))

    def rounded(self, value: Array, low: Array, high: Array) -> _Enclosed:
        return _Enclosed(value, round_float(low, self.dtype), round_float(high, self.dtype))

    def add(self, a: _Enclosed, b: _Enclosed) -> _Enclosed:
        return self.rounded(self.alu.add(a.value, b.value, self.dtype), a.low + b.low, a.high + b.high)

    def mul(self, a: _Enclosed, b: _Enclosed) -> _Enclosed:
        corners = [ours * theirs for ours in (a.low, a.high) for theirs in (b.low, b.high)]
        return self.rounded(self.alu.mul(a.value, b.value, self.dtype), np.min(corners, 0), np.max(corners, 0))

    def approximately(self, true_value: Array) -> _Enclosed:
        value = round_float(true_value, self.dtype)
        low, high = self.alu.neighbours(value, get_basis("two-ulp").ulps, self.dtype)
        inexact = true_value != 0
        self.alu.note("two-ulp", lambda: inexact)
        return _Enclosed(value, np.where(inexact, low, value), np.where(inexact, high, value))

    def series(self, square: _Enclosed, t: _Enclosed) -> _Enclosed:
        total = self.constant(_SERIES[-1])
        for coefficient in _SERIES[-2::-1]:
            total = self.add(self.mul(total, square), self.constant(coefficient))
        return self.mul(total, t)

    def sign(self, x: Array) -> _Enclosed:
        scale = _SIGN_SCALES[self.dtype.name]
        scaled = self.alu.mul(x, np.array([scale]), self.dtype)
        return self.approximately(scaled / self.alu.add(np.abs(scaled), np.array([1 / scale]), self.dtype))


def _blend(magnitude: _Enclosed, branch_point: _Enclosed, near: _Enclosed, far: _Enclosed) -> _Enclosed:
    """Either branch may be taken where the magnitude's range holds the branch point."""
    may_be_near, may_be_far = magnitude.low < branch_point.value, magnitude.high >= branch_point.value

    def end(near_end: Array, far_end: Array, near_is_outer: Mask) -> Array:
        return np.where(may_be_near & (~may_be_far | near_is_outer), near_end, far_end)

    value = np.where(magnitude.value < branch_point.value, near.value, far.value)
    return _Enclosed(value, end(near.low, far.low, near.low < far.low), end(near.high, far.high, near.high > far.high))


def arc(alu: Alu, x: Array, *, cosine: bool) -> Array:
    own, single = _Unit(alu, alu.dst), _Unit(alu, get_dtype("float"))
    given, quarter_turn = _exactly(x), single.constant(pi / 2)
    square = single.mul(given, given)
    rest = single.add(-square, single.constant(1))
    root = single.approximately(np.sqrt(rest.value))
    if own == single:
        magnitude = single.approximately(np.sqrt(square.value))
        near, far = single.series(square, magnitude), single.series(single.mul(root, root), root)
    else:
        magnitude = _exactly(np.abs(x))
        near, far = own.series(own.mul(magnitude, magnitude), magnitude), single.series(rest, root)
    size = _blend(magnitude, own.constant(_BRANCH_POINT), near, single.add(-far, quarter_turn))
    result = single.mul(size, own.sign(x))
    if cosine:
        result = -single.add(result, -quarter_turn)
    result = own.rounded(round_float(result.value, alu.dst), result.low, result.high)
    alu.note("arc-series")
    alu.note("outside-domain", lambda: ~(np.abs(x) <= 1))
    if alu.notes is not None:
        # The ends were compared as numbers, so a zero among them may have had either sign.
        low, high = np.where(result.low == 0, -0.0, result.low), np.where(result.high == 0, 0.0, result.high)
        alu.notes.bound((np.abs(x) <= 1) & (result.low != result.high), low, high)
    return alu.finish(result.value)
