"""The library's reductions. A sum by pattern is held to its true value, and the others are worked out term by term."""

import math
from collections.abc import Callable
from functools import partial

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import (
    UNDEFINED,
    UNKNOWN,
    WIDE,
    Array,
    Number,
    Setting,
    doubt,
    encode,
    fit,
    fit_integer,
    number,
)
from conformance.oracles.memory import up
from conformance.oracles.reductions import tree_sum
from conformance.oracles.rough import cells, load, store

Reduction = Callable[[Setting, list[Number]], Number]


def _groups(call: Step) -> Array:
    """The indices of the terms, with a row for each result."""
    if "srcShape" not in call:
        return cells(call.outter, call.n, call.inner)
    rows, columns = call.srcShape
    index = cells(rows, columns, up(columns, call.src.c0) * call.src.c0)
    return index if call.pattern == "AR" else index.T


def _each_group(reduce: Reduction, core: Core, call: Step) -> None:
    dtype = call.dst.dtype
    for at, terms in enumerate(groups := call.src.get(_groups(call))):
        result = doubt(*terms) or reduce(core.setting(dtype, dtype), [number(it, dtype) for it in terms])
        if call.get("pattern") == "RA" and isinstance(result, gmpy2.mpfr):
            result = WIDE.add(result, 0)
        call.dst.put(at, encode(result, dtype))
    if call.get("pattern") == "RA" and dtype.bits == 8 and len(groups) % 2:
        call.dst.put(len(groups), UNDEFINED)


def _extreme(choose: Callable[..., Number], s: Setting, terms: list[Number]) -> Number:
    nans = [it for it in terms if it != it]
    return fit(nans[0] if nans else choose(terms, key=lambda it: (it, math.copysign(1, it))), s.dst, s)


def _truth(holds: Callable[[list[Number]], bool], s: Setting, terms: list[Number]) -> Number:
    return int(holds(terms)) if all(it in (0, 1) for it in terms) else UNDEFINED


def _product(s: Setting, terms: list[Number]) -> Number:
    """The last step joins the factors at even places with those at odd ones, and so on down."""

    def of(factors: list[Number]) -> Number:
        return fit(WIDE.mul(of(factors[::2]), of(factors[1::2])), s.dst, s) if factors[1:] else factors[0]

    return WIDE.add(of(terms), 0)


def _true_sums(core: Core, call: Step, *, divides: bool) -> None:
    sums = load(call.src, groups := _groups(call)).sum()
    store(call.dst, cells(len(groups), 1), sums / groups.shape[1] if divides else sums)


def _xor_sum(core: Core, call: Step) -> None:
    at, dtype = np.arange(call.count), call.dst.dtype
    terms = [number(it, dtype) for it in call.src0.get(at) ^ call.src1.get(at)]
    is_exact = sum(map(abs, terms)) <= 1 << 24
    total = fit_integer(sum(terms), dtype, clamp=core.setting(dtype, dtype).saturate_casts)
    call.dst.put(0, encode(total, dtype) if is_exact else UNKNOWN)


_REDUCTIONS: dict[str, Reduction] = {
    "Sum": tree_sum,
    "ReduceMaxByPattern": partial(_extreme, max),
    "ReduceMinByPattern": partial(_extreme, min),
    "ReduceAny": partial(_truth, any),
    "ReduceAll": partial(_truth, all),
    "ReduceProd": _product,
}
STEPS: Steps = {
    **{name: partial(_each_group, it) for name, it in _REDUCTIONS.items()},
    "ReduceSumByPattern": partial(_true_sums, divides=False),
    "ReduceMean": partial(_true_sums, divides=True),
    "ReduceXorSum": _xor_sum,
}
