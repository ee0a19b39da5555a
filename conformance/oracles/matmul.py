"""The high-level Matmul on a cube core, tile by tile as its pages tell it."""

from dataclasses import replace
from functools import partial
from itertools import product

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.cube_compute import ascending, hf32_operands, multiply
from conformance.oracles.cube_output import fixpipe_element
from conformance.oracles.elements import FLOAT, UNDEFINED, Array, Setting, lifted, round_to
from conformance.oracles.elementwise import FUNCTIONS
from conformance.oracles.memory import View, axes, up
from specs import get_dtype
from specs.schema import DType

_EXACT = gmpy2.context(precision=640)  # from the least product of two floats to past the greatest sum


def true_sums(terms: Array, dtype: DType) -> Array:
    """The goldens' bits: each sum is rounded once."""
    sums = [float(round_to(_EXACT.fsum(it), FLOAT)) for it in terms.reshape(len(terms), -1).T.tolist()]
    return (np.array(sums, np.float64) + 0.0).reshape(terms.shape[1:])


def _tiles(call: Step) -> list[tuple[int, int]]:
    """The first row and column of each, in the order of Iterate."""
    tops, lefts = range(0, call.singleM, call.baseM), range(0, call.singleN, call.baseN)
    if call.iterateOrder:
        return sorted(product(tops, lefts), key=lambda it: (it[0] // (call.stepM * call.baseM), it[1], it[0]))
    return sorted(product(tops, lefts), key=lambda it: (it[1] // (call.stepN * call.baseN), it[0], it[1]))


def _extent(call: Step, tile: int) -> tuple[Array, Array]:
    top, left = _tiles(call)[tile]
    i, j = axes(min(call.baseM, call.singleM - top), min(call.baseN, call.singleN - left))
    return top + i, left + j


def _factor(call: Step, name: str, row: Array, column: Array, shape: tuple[int, int]) -> Array:
    view: View = call[name]
    if call[f"isTranspose{name.upper()}"]:
        row, column, shape = column, row, shape[::-1]
    if call[f"{name}Format"] == "NZ":
        return view.get((column // view.c0 * up(shape[0], 16) * 16 + row) * view.c0 + column % view.c0)
    return view.get(row * shape[1] + column)


def _accumulator(core: Core, call: Step) -> View:
    own: View | None = call.get("localCmatrix")
    return own or core.local("L0C", get_dtype("float" if get_dtype(call.U).is_float else "int32_t"))


def _iterate(core: Core, call: Step) -> None:
    (i, j), k, dst = _extent(call, call.tile), np.arange(call.singleK), _accumulator(core, call)
    a = _factor(call, "a", i, k[None], (call.orgM, call.orgKa))
    b = _factor(call, "b", k[:, None], j, (call.orgKb, call.orgN))
    start = None if call.enPartialSum else np.zeros(1, object)
    if "bias" in call:
        start = lifted(lambda it: it, dst.dtype, call.bias.dtype)(call.bias.get(j))
    summing = replace(core, summation=true_sums) if core.summation is ascending else core
    multiply(summing, dst, *hf32_operands(core, a, b, call.a.dtype), (call.a.dtype, call.b.dtype), start)


def _place_in_c(call: Step, i: Array, j: Array) -> Array:
    rows, pitch = call.orgM, call.orgKc or call.orgN
    if call.enSequentialWrite:
        i, j, rows, pitch = i - i.min(), j - j.min(), up(i.size, 16) * 16, j.size
    if call.cFormat == "NZ":
        strip, rows = (8, up(rows, 16) * 16) if call.isEnableChannelSplit else (max(16, call.c.c0), rows)
        return np.asarray(j // strip * rows * strip + i * strip + j % strip)
    is_aligned = call.cFormat == "ND_ALIGN" and not call.enSequentialWrite
    return np.asarray(i * (up(pitch, call.c.c0) * call.c.c0 if is_aligned else pitch) + j)


def _get_tensor_c(core: Core, call: Step) -> None:
    (i, j), src, c = _extent(call, call.tile), _accumulator(core, call), call.c
    row, column = axes(i.size, j.size)
    found = src.get((column // 16 * up(i.size, 16) * 16 + row) * 16 + column % 16)
    if src.dtype != c.dtype:
        by_column = "quantTensor" in call and not (src.dtype.is_float and c.dtype.is_float)
        words = call.quantTensor.get(j) if by_column else np.asarray(call.quantScalar, object)
        convert = partial(fixpipe_element, Setting(src.dtype, c.dtype), False)
        found = lifted(convert, c.dtype, src.dtype, get_dtype("uint64_t"))(found, words)
    if call.enAtomic:
        core.atomic = FUNCTIONS[("Add", "Max", "Min")[call.enAtomic - 1]], c.dtype
    core.store(c, _place_in_c(call, i, j), core.code.of(found, c.dtype))
    if call.enAtomic:
        core.atomic = None
    if call.cFormat == "ND_ALIGN" and not call.enSequentialWrite:
        c.put(_place_in_c(call, i, np.arange(j.max() + 1, up(j.max() + 1, c.c0) * c.c0)), UNDEFINED)
    if call.isEnableChannelSplit and i.size % 16:
        padded = _place_in_c(call, i.min() + np.arange(up(i.size, 16) * 16)[:, None], j)
        c.put(padded[i.size :], UNDEFINED)


def _iterate_all(core: Core, call: Step) -> None:
    for tile in range(len(_tiles(call))):
        _iterate(core, one := call.changed(tile=tile, enSequentialWrite=False))
        _get_tensor_c(core, one)


STEPS: Steps = {"IterateAll": _iterate_all, "Iterate": _iterate, "GetTensorC": _get_tensor_c}
