"""Sin and Cos by the vendor's sequence: take off k times pi in several parts, then sum a series, all in float."""

import numpy as np

from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array
from reference_model.numerics.rounding import round_float, round_integral
from specs import get_dtype

_LARGEST = 65504.0


def _floats(*values: float) -> list[Array]:
    return [np.array([it], np.float32).astype(np.float64) for it in values]


_OVER_PI, _HALF, _ONE = _floats(0.3183098733425140380859375, 0.5, 1)
_PI_PARTS = _floats(
    3.140625, 0.0009670257568359375, 6.2771141529083251953125e-7, 1.21644916362129151821136474609375e-10
)
_LAST_PART, _HALF_PI, _HALF_PI_REST = _floats(-1.0290623200529979e-13, 1.57079637050628662109375, -4.371139000189375e-8)
_SERIES = _floats(2.604926501e-6, -0.0001980894471, 0.008333049340, -0.1666665792, 1)


def sine(alu: Alu, x: Array, *, cosine: bool) -> Array:
    single = get_dtype("float")

    def less(rest: Array, *parts: Array) -> Array:
        for part in parts:
            rest = alu.add(rest, -alu.mul(turns, part, single), single)
        return rest

    alu.note("sine-series")
    alu.note("outside-domain", lambda: ~(np.abs(x) <= _LARGEST))
    turns = alu.mul(x, _OVER_PI, single)
    turns = (np.rint(alu.add(turns, _HALF, single)) if cosine else round_integral(turns, "CAST_ROUND")) + 0.0
    if cosine:
        rest = less(alu.add(less(x, *_PI_PARTS[:2]), _HALF_PI, single), *_PI_PARTS[2:], _LAST_PART)
        rest = alu.add(rest, _HALF_PI_REST, single)
    else:
        rest = less(x, *_PI_PARTS)
    square, series = alu.mul(rest, rest, single), _SERIES[0]
    for coefficient in _SERIES[1:]:
        series = alu.add(alu.mul(series, square, single), coefficient, single)
    result = alu.mul(series, rest, single) * np.where(turns % 2, -_ONE, _ONE)
    return alu.finish(round_float(np.clip(result, -1, 1) if cosine else result, alu.dst))
