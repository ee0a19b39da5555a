"""Matrix products. Float64 holds each product of two operands exactly, and each sum of integers."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Steps, nothing
from conformance.oracles.cube_loads import sparse_indices, zn, zz
from conformance.oracles.elements import FLOAT, UNDEFINED, UNKNOWN, Array, Number, doubt, fit, lifted, number
from conformance.oracles.memory import View, axes, up
from specs.schema import DType

_TERMS_AT_ONCE = 1 << 23


def ascending(terms: Array, dtype: DType) -> Array:
    """The order that the goldens' bits have: each product and each partial sum is rounded to float."""
    total: Array = terms[0].astype(np.float32)
    for term in terms[1:]:
        total += term.astype(np.float32)
    total += 0  # -0 becomes +0
    return total


def _hf32(x: Number, ties_to_even: bool) -> Number:
    """12 significant bits. The pages disagree on the other way to round a tie."""
    if not gmpy2.is_regular(x):
        return x
    twos = max(math.frexp(x)[1], -125)
    steps = Fraction(float(x)) * Fraction(2) ** (12 - twos)
    rounded = gmpy2.mpfr(math.copysign(math.ldexp(round(steps), twos - 12), x))
    return UNDEFINED if steps.denominator == 2 and not ties_to_even else rounded


def hf32_operands(core: Core, a: Array, b: Array, dtype: DType) -> tuple[Array, Array]:
    if dtype == FLOAT and core.settings.get("hf32"):
        a, b = map(lifted(lambda x: _hf32(x, not core.settings.get("hf32 ties")), FLOAT, FLOAT), (a, b))
    return a, b


def _numbers(elements: Array, dtype: DType) -> Array:
    """Zero stands for an element that is no number."""
    return np.asarray(np.vectorize(cache(lambda it: 0.0 if doubt(it) else float(number(it, dtype))), [float])(elements))


def multiply(core: Core, dst: View, a: Array, b: Array, types: tuple[DType, DType], start: Array | None) -> None:
    """Without a start, the sum begins with what dst holds."""
    (m, n), own = axes(len(a), b.shape[1]), dst.dtype
    at = zn(n, m, len(a), 16)
    start = dst.get(at) if start is None else np.broadcast_to(start, at.shape)
    x, y, first = _numbers(a, types[0]), _numbers(b, types[1]), _numbers(start, own)
    if own.is_float:
        bands, s = np.array_split(np.arange(len(a)), up(a.size * b.shape[1], _TERMS_AT_ONCE)), core.setting(own, own)
        terms = (np.concatenate([first[None, it], x.T[:, it, None] * y[:, None]]) for it in bands)
        sums = np.concatenate([core.summation(it, own) for it in terms]).astype(np.float32).view(np.uint32)
        result = lifted(lambda it: fit(it, own, s), own, FLOAT)(sums.astype(object))
    else:
        result = (np.clip(first + x @ y, -(2**31), 2**31 - 1).astype(np.int64) % 2**32).astype(object)
    # An integer times a sure zero changes nothing.
    live_a, live_b = (own.is_float | (it != 0) for it in (a, b))
    for lost in (UNKNOWN, UNDEFINED):
        result[((a == lost) * 1.0 @ live_b + live_a @ ((b == lost) * 1.0) > 0) | (start == lost)] = lost
    dst.put(np.arange(up(len(a), 16) * up(b.shape[1], 16) * 256), UNDEFINED)
    dst.put(at, result)


def _start(core: Core, call: Step) -> Array | None:
    if call.cmatrixInitVal and not (call.isBias and "bias" not in call):
        return np.zeros(1, object)
    if "bias" in call or (call.cmatrixSource and core.target.has_split_cores):
        return replace(call.get("bias") or core.local("BT", FLOAT), dtype=call.dst.dtype).get(np.arange(call.n))
    return None


def _mmad(core: Core, call: Step) -> None:
    if not call.m * call.n * call.k:
        return
    (m, k), c0, types = axes(call.m, call.k), call.fm.c0, (call.fm.dtype, call.filter.dtype)
    pitch = up(call.k, 16) * 16 if call.kDirectionAlign and types[0] == FLOAT else call.k
    a, b = (
        call.fm.get(k if call.m == 1 else zz(m, k, pitch, c0)),
        call.filter.get(zn(k.T, np.arange(call.n), call.n, c0)),
    )
    multiply(core, call.dst, *hf32_operands(core, a, b, types[0]), types, _start(core, call))


def _dense(row: int, first: int, second: int, i: int, j: int) -> Number:
    """Of four rows, row i has the first weight, and row 1 + j the second."""
    listed = i < 3 and j < 3 and (i <= j or j == second == 0)
    return (first if row == i else second if row == 1 + j else 0) if listed else UNDEFINED


def _mmad_sparse(core: Core, call: Step) -> None:
    if not call.m * call.n * call.k:
        return
    (m, k), int8 = axes(call.m, call.k), call.filter.dtype
    pair = [zn(k.T // 4 * 2 + it, np.arange(call.n), call.n, 32) for it in (0, 1)]
    held = [view.get(at) for view in (call.filter, sparse_indices(core, call.filter)) for at in pair]
    b = lifted(_dense, int8, *[int8] * 5)(k.T % 4, *held)
    multiply(core, call.dst, call.fm.get(zz(m, k, call.k, 32)), b, (int8, int8), _start(core, call.changed(isBias=0)))


def _tiled(core: Core, call: Step, a: Array, left: View, right: View, *, adds: bool, delivers: bool) -> None:
    """The vendor's sequence goes through L0A and L0B, and for a result in UB through the start of L0C."""
    k, n = axes(call.kNum, call.nNum)
    b, dst, whole = right.get(zn(k, n, call.nNum, right.c0)), call.dst, np.arange(up(len(a), 16) * up(n.size, 16) * 256)
    for space in ("L0A", "L0B"):
        core.local(space, FLOAT).fill(UNDEFINED)
    result = core.local("L0C", dst.dtype) if dst.memory.space == "UB" else dst
    result.copy(whole, dst, whole)
    multiply(core, result, a, b, (left.dtype, right.dtype), None if adds else np.zeros(1, object))
    if delivers:
        dst.copy(whole, result, whole)


def _gemm(core: Core, call: Step) -> None:
    m, k = axes(call.m, call.k)
    a = call.src0.get(zn(k, m, call.m, call.src0.c0))
    _tiled(core, call, a, call.src0, call.src1, adds=call.initValue, delivers=True)


def _conv2d(core: Core, call: Step) -> None:
    c0, (left, right, top, bottom) = call.featureMap.c0, call.padList
    shape = (call.cin // c0, *call.imgShape, c0)
    image = call.featureMap.get(np.arange(math.prod(shape)).reshape(shape))
    padded = np.zeros((shape[0], top + shape[1] + bottom, left + shape[2] + right, c0), object)
    padded[:, top : top + shape[1], left : left + shape[2]] = image
    reach = tuple(dilation * (size - 1) + 1 for dilation, size in zip(call.dilation, call.kernelShape, strict=True))
    windows = np.lib.stride_tricks.sliding_window_view(padded, reach, (1, 2))
    windows = windows[:, :: call.stride[0], :: call.stride[1], :, :: call.dilation[0], :: call.dilation[1]]
    a = windows.transpose(1, 2, 0, 4, 5, 3).reshape(-1, call.kNum)
    _tiled(core, call, a, call.featureMap, call.weight, adds=call.initY, delivers=not call.partialSum)


STEPS: Steps = {
    "Mmad": _mmad,
    "MmadWithSparse": _mmad_sparse,
    "Gemm": _gemm,
    "Conv2D": _conv2d,
    "SetHF32Mode": lambda core, call: core.settings.update(hf32=call.get("hf32Mode", call.mode == "ENABLE")),
    "SetHF32TransMode": lambda core, call: core.settings.update(
        {"hf32 ties": call.get("hf32TransMode", call.mode == "NEAREST_ZERO")}
    ),
    **dict.fromkeys(("SetMMLayoutTransform", "SetMMRowMajor", "SetMMColumnMajor"), nothing),
}
