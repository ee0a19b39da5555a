"""AscendQuant, AscendDequant and AscendAntiQuant, one rounded step at a time."""

from dataclasses import replace
from typing import Any

import gmpy2
import numpy as np

from conformance.oracles import elementwise
from conformance.oracles.core import Core, Step, Steps, Typed
from conformance.oracles.elements import FLOAT, HALF, UNDEFINED, UNKNOWN, WIDE, Array, Number, fit, lifted, scaled
from conformance.oracles.memory import axes, up
from specs.schema import DType


def _either(call: Step, at: Array, *names: str) -> list[tuple[Any, DType]]:
    """Of these arguments, those that the call has: a scalar, or else the elements of a tensor."""
    given = (call[it] for it in names if it in call)
    return [(it.element if isinstance(it, Typed) else it.get(at), it.dtype) for it in given]


def _quantise(core: Core, call: Step) -> None:
    s, at = core.setting(HALF, call.dst.dtype), np.arange(call.count)

    def one(*given: Number) -> Number:
        x, scale, offset = (fit(it, HALF, s) for it in given)
        return elementwise.FUNCTIONS["Cast"](s, fit(WIDE.add(fit(WIDE.mul(x, scale), HALF, s), offset), HALF, s))

    names = "scale", "scaleValue", "offset", "offsetValue", "offsetScalar"
    elements, dtypes = zip(
        *_either(call, at, "src"), *_either(call, at % call.get("scaleLength", 1), *names), strict=True
    )
    call.dst.put(at, lifted(one, call.dst.dtype, *dtypes)(*elements))
    for name in ("scale", "offset"):
        if name in call and call.src.dtype == FLOAT:
            call[name].put(np.arange(call.scaleLength), UNKNOWN)


def _dequantise(core: Core, call: Step) -> None:
    dst, s = call.dst, core.setting(FLOAT, call.dst.dtype)
    if "count" in call:
        n = used = call.deqScale.dtype.elements_in(call.deqScale.size)
        m = call.count // n
    else:
        m, n, used = call.m, call.n, call.calCount
    if call.mode.endswith("SINGLE_ROW") and m == 1 and used % dst.c0 == n % used == 0:
        m, n = n // used, used
    row, column = axes(m, used)
    if "deqScale" in call and call.deqScale.dtype.bits == 64:
        scale, dtype = replace(call.deqScale, dtype=FLOAT).get(2 * column), FLOAT
    else:
        ((scale, dtype),) = _either(call, column, "deqScale", "scaleValue")

    def one(x: int, scale: Number) -> Number:
        return fit(scaled(x, scale) + 0 if dst.dtype == FLOAT else scaled(x, scale), dst.dtype, s)

    starts = row * up(n, dst.c0) * dst.c0
    dst.put(starts + np.arange(n), UNDEFINED)
    dst.put(starts + column, lifted(one, dst.dtype, call.src.dtype, dtype)(call.src.get(row * n + column), scale))


def _anti_quantise(core: Core, call: Step) -> None:
    result, at = call.dst.dtype, np.arange(call.src.dtype.elements_in(call.src.size))
    s, inner = core.setting(result, result), HALF if result == HALF else FLOAT

    def one(x: int, *given: Number) -> Number:
        shifted = fit(WIDE.add(gmpy2.mpfr(x), given[0] if len(given) > 1 else 0), inner, s)
        return fit(fit(WIDE.mul(shifted, given[-1]), inner, s), result, s)

    channel = at if "scale" not in call else at // call.k if call.isTranspose else at % (at.size // call.k)
    given = _either(call, channel, "offset", "offsetValue", "scale", "scaleValue")
    elements, dtypes = zip(*_either(call, at, "src"), *given, strict=True)
    call.dst.put(at, lifted(one, result, *dtypes)(*elements))


STEPS: Steps = {"AscendQuant": _quantise, "AscendDequant": _dequantise, "AscendAntiQuant": _anti_quantise}
