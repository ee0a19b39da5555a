"""The APIs that work lane by lane."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import (
    FLOAT,
    HALF,
    UNDEFINED,
    WIDE,
    Number,
    Setting,
    decode,
    fit,
    fit_integer,
    lifted,
    relu,
    scaled,
)
from specs import get_dtype
from specs.schema import DType


def whole(x: Number, mode: str) -> int:
    exact = Fraction(float(x))
    if mode == "CAST_ROUND":
        return math.trunc(exact + Fraction(1 if exact > 0 else -1, 2))
    functions: dict[str, Callable[[Fraction], int]] = {
        "CAST_FLOOR": math.floor, "CAST_CEIL": math.ceil, "CAST_TRUNC": math.trunc,
    }  # fmt: skip
    return functions.get(mode, round)(exact)


def _cast(s: Setting, x: Number, scale: Number = None) -> Number:
    if scale is not None:
        return fit(scaled(x, scale), s.dst, s)
    if s.dst.is_float and s.src != s.dst:
        return fit(WIDE.plus(x if s.src.is_float else gmpy2.mpfr(x, 64)), s.dst, s, s.mode)
    if s.dst.is_float:
        return gmpy2.mpfr(whole(x, s.mode)) if gmpy2.is_finite(x) else x
    if s.src.is_float and not gmpy2.is_finite(x):
        if not s.saturate_casts:
            return UNDEFINED
        return 0 if gmpy2.is_nan(x) else fit_integer((1 if x > 0 else -1) << 70, s.dst, clamp=True)
    return fit_integer(whole(x, s.mode) if s.src.is_float else x, s.dst, clamp=s.saturate_casts)


def _add(s: Setting, a: Number, b: Number, dtype: DType | None = None) -> Number:
    return fit(a + b if isinstance(a, int) else WIDE.add(a, b), dtype or s.dst, s)


def _mul(s: Setting, a: Number, b: Number) -> Number:
    return fit(a * b if isinstance(a, int) else WIDE.mul(a, b), s.dst, s)


def _pick(choose: Callable[..., Number]) -> Callable[[Setting, Number, Number], Number]:
    def picked(s: Setting, a: Number, b: Number) -> Number:
        if a != a or b != b:
            return fit(gmpy2.nan(), s.dst, s)
        return fit(choose(a, b, key=lambda x: (x, math.copysign(1, x))), s.dst, s)

    return picked


def _add_relu(s: Setting, a: Number, b: Number) -> Number:
    if isinstance(a, int) and fit_integer(a + b, s.dst, clamp=True) != a + b:
        return UNDEFINED
    return relu(_add(s, a, b))


def _add_relu_cast(s: Setting, a: Number, b: Number) -> Number:
    exact = a + b if isinstance(a, int) else WIDE.add(a, b)
    if exact != exact if s.dst.is_float else not (s.saturate_casts or exact <= 127):
        return UNDEFINED
    return _cast(s, relu(exact if isinstance(a, int) else fit(exact, s.src, s)))


def _mul_cast(s: Setting, a: Number, b: Number) -> Number:
    exact, lowest = WIDE.mul(a, b), -128 * (s.dst.kind == "signed")
    return _cast(s, fit(exact, s.src, s)) if s.saturate_casts or lowest <= exact <= lowest + 255 else UNDEFINED


def _add_deq_relu(s: Setting, a: int, b: int, scale: Number) -> Number:
    return relu(_cast(s, _add(s, a, b, s.src), scale))


def _to_byte(x: int, scale: Number, offset: int, signed: bool) -> int:
    lowest, whole = -128 * signed, round(float(min(max(scaled(x, scale), -256), 255)))
    return min(max(whole + offset, lowest), lowest + 255)


def _reciprocal(s: Setting, x: Number) -> Number:
    """Arm's RecipEstimate, in integers."""
    if not gmpy2.is_regular(x):
        return fit(WIDE.div(1, x), s.dst, s)
    fraction, twos = math.frexp(abs(float(x)))
    estimate = ((1 << 19) // (2 * int(512 * fraction) + 1) + 1) // 2
    return fit(gmpy2.mpfr(math.copysign(math.ldexp(estimate, -8 - twos), x)), s.dst, s)


def _reciprocal_root(s: Setting, x: Number) -> Number:
    """Arm's RecipSqrtEstimate, in integers."""
    if not gmpy2.is_regular(x) or x < 0:
        return fit(WIDE.div(1, WIDE.sqrt(x)), s.dst, s)
    fraction, twos = math.frexp(float(x))
    cell = 2 * int(256 * fraction) + 1 if twos % 2 else 4 * int(256 * fraction) + 2
    estimate = (math.isqrt(((1 << 28) - 1) // cell) + 1) // 2
    return fit(gmpy2.mpfr(math.ldexp(estimate, -8 - (twos + 1) // 2)), s.dst, s)


def _shift_left(s: Setting, x: int, count: int) -> int:
    digits = f"{x % (1 << s.dst.bits):0{s.dst.bits}b}"
    kept = int(s.dst.kind == "signed")
    return int((digits[:kept] + digits[kept + count :]).ljust(s.dst.bits, "0"), 2)


def _shift_right(s: Setting, x: int, count: int) -> int:
    rounds = s.mode == "roundEn" and s.dst.kind == "signed" and count > 0
    return (x >> count) + (x >> count - 1 & 1 if rounds else 0)


def _of(function: Callable[..., Number]) -> Callable[..., Number]:
    return lambda s, *operands: fit(function(*operands), s.dst, s)


# Each takes the setting, then the sources, the old dst if it is read, and the scalar.
FUNCTIONS: dict[str, Callable[..., Number]] = {
    "Exp": _of(WIDE.exp),
    "Ln": _of(WIDE.log),
    "Log": _of(WIDE.log),
    "Sqrt": _of(WIDE.sqrt),
    "Div": _of(WIDE.div),
    "Abs": _of(abs),
    "Relu": _of(relu),
    "Reciprocal": _reciprocal,
    "Rsqrt": _reciprocal_root,
    "Not": lambda s, x: -1 - x,
    "And": lambda s, a, b: a & b,
    "Or": lambda s, a, b: a | b,
    **dict.fromkeys(("Add", "Adds"), _add),
    **dict.fromkeys(("Mul", "Muls"), _mul),
    **dict.fromkeys(("Max", "Maxs"), _pick(max)),
    **dict.fromkeys(("Min", "Mins"), _pick(min)),
    "Sub": lambda s, a, b: _add(s, a, -b),
    "AddRelu": _add_relu,
    "SubRelu": lambda s, a, b: _add_relu(s, a, -b),
    "AddReluCast": _add_relu_cast,
    "SubReluCast": lambda s, a, b: _add_relu_cast(s, a, -b),
    "AddDeqRelu": _add_deq_relu,
    "MulAddDst": lambda s, a, b, old: _add(s, _mul(s, a, b), old),
    "Axpy": lambda s, x, old, scalar: _add(s, _mul(s, x, scalar), old),
    "MulCast": _mul_cast,
    "FusedMulAdd": lambda s, a, b, old: _add(s, _mul(s, a, old), b),
    "FusedMulAddRelu": lambda s, a, b, old: relu(_add(s, _mul(s, a, old), b)),
    "ShiftLeft": _shift_left,
    "ShiftRight": _shift_right,
    "LeakyRelu": lambda s, x, slope: _mul(s, x, slope) if gmpy2.is_signed(x) else fit(x, s.dst, s),
    "Cast": _cast,
}


def _by_lane(core: Core, call: Step, function: Callable[..., Number] | None, *, each_repeat: bool = False) -> None:
    """With no function, it copies bits."""
    names = [it for it in call.api.operands if it != "dst"] + ["dst"] * (call.api.operands["dst"].access == "update")
    src, dst = call[[*names, "dst"][0]].dtype, call.dst.dtype
    scalars = [core.settings["deq"].scale] if (src.name, dst) == ("int32_t", HALF) else []
    scalars = [call.scalarValue] if "scalarValue" in call else scalars
    setting = core.setting(src, dst, "roundEn" if call.get("roundEn") else call.get("roundMode", "CAST_RINT"))
    types = [it.dtype for it in (*(call[name] for name in names), *scalars)]
    apply = lifted(partial(function, setting), dst, *types) if function else lambda it: it
    width = min(src.elements_in(256), dst.elements_in(256))
    for repeat, lanes in core.repeats(call, width, each_repeat=each_repeat):
        operands = [call.read(it, repeat, lanes, width) for it in names] + [it.element for it in scalars]
        call.dst.put(call.place("dst", repeat, lanes, width), apply(*operands))


def _bitwise(core: Core, call: Step, function: Callable[..., Number]) -> None:
    """The unit has these for 16 bits only, and counts a wider type in such lanes."""
    halves = {it: replace(call[it], dtype=get_dtype("uint16_t")) for it in call.api.operands}
    _by_lane(core, call.changed(**halves), function)


def _through_sources(core: Core, call: Step) -> None:
    """On a2, AddDeqRelu takes 32 repeats at a time, and leaves their floats in src0 and their halves in src1."""
    if core.target.name != "a2":
        return _by_lane(core, call, _add_deq_relu)
    s, repeats, scale = core.setting(call.src0.dtype, HALF), core.repeats(call, 64), core.settings["deq"].scale
    to_float = lifted(lambda a, b, scale: scaled(_add(s, a, b, s.src), scale), FLOAT, s.src, s.src, HALF)
    for first in range(0, len(repeats), 32):
        part = repeats[first : first + 32]
        repeat, lane = np.concatenate([np.broadcast_arrays(*it) for it in part], axis=1)
        floats = to_float(call.read("src0", repeat, lane), call.read("src1", repeat, lane), scale.element)
        halves, packed = lifted(lambda x: fit(x, HALF, s), HALF, FLOAT)(floats), (repeat - first) * 64 + lane
        replace(call.src0, dtype=FLOAT).put(call.place("src0", first, 0) + packed, floats)
        replace(call.src1, dtype=HALF).put(2 * call.place("src1", first, 0) + packed, halves)
        call.dst.put(call.place("dst", repeat, lane, 64), lifted(relu, HALF, HALF)(halves))
    return None


def _dequantise(core: Core, call: Step) -> None:
    """From int16_t, a block of the source fills half a block."""
    if call.dst.dtype.is_float:
        return _by_lane(core, call, _cast)
    word = core.settings["deq"]
    scale = decode(word.floatScale.element >> 13 << 13, FLOAT)
    apply = lifted(lambda x: _to_byte(x, scale, word.offset, word.signMode), call.dst.dtype, call.src.dtype)
    wide = call.changed(dst=replace(call.dst, dtype=call.src.dtype))
    for repeat, lanes in core.repeats(call, 128):
        at = wide.place("dst", repeat, lanes)
        call.dst.put(at // 16 * 32 + 16 * call.halfBlock + at % 16, apply(call.read("src", repeat, lanes)))
    return None


STEPS: Steps = {
    **{api: partial(_by_lane, function=it) for api, it in FUNCTIONS.items()},
    **{api: partial(_bitwise, function=FUNCTIONS[api]) for api in ("And", "Or")},
    "Duplicate": partial(_by_lane, function=None),
    "Copy": partial(_by_lane, function=None, each_repeat=True),
    "AddDeqRelu": _through_sources,
    "CastDequant": _dequantise,
}
