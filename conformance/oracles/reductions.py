"""Reductions of each pair, block or repeat, and of a whole call."""

import math
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from conformance.oracles.core import Core, Step, Steps, Typed
from conformance.oracles.elements import UNDEFINED, WIDE, Element, Number, Setting, doubt, encode, fit, number
from specs import get_dtype

Row = list[Element | None]  # None for a lane that is off


def tree_sum(s: Setting, terms: list[Number]) -> Number:
    """Neighbours are added in pairs, and so on. A term of None is left out."""
    if len(terms) == 1:
        return terms[0]
    half = 1 << (len(terms) - 1).bit_length() - 1
    found = [it for it in (tree_sum(s, terms[:half]), tree_sum(s, terms[half:])) if it is not None]
    return fit(WIDE.add(*found) if len(found) == 2 else found[0], s.dst, s) if found else None


def _reduced(s: Setting, operation: str, row: Row) -> tuple[Element, Element]:
    """The result, and for an extreme the first place that has it."""
    if lost := doubt(*filter(None, row)):
        return lost, lost
    terms = [None if it is None else number(it, s.src) for it in row]
    if operation == "SUM":
        return encode(tree_sum(s, terms), s.dst), 0
    given = [(it, at) for at, it in enumerate(terms) if it is not None]
    nans = [it for it in given if it[0] != it[0]]
    choose = max if operation == "MAX" else min
    best, at = nans[0] if nans else choose(given, key=lambda it: (it[0], math.copysign(1, it[0])))
    return encode(fit(best, s.dst, s), s.dst), at if nans else next(at for it, at in given if it == best)


def _rows(core: Core, call: Step) -> list[Row]:
    rows = []
    for repeat, lanes in core.repeats(call, 8 * call.src.c0):
        row = np.full(8 * call.src.c0, None)
        row[lanes] = call.read("src", repeat, lanes)
        rows.append(row.tolist())
    return rows


def _by_group(core: Core, call: Step, group: str, operation: str = "") -> None:
    dst, width, operation = call.dst, 8 * call.src.c0, operation or call.reduceType
    size, s = {"pair": 2, "block": width // 8, "repeat": width}[group], core.setting(dst.dtype, dst.dtype)
    order = "ORDER_ONLY_VALUE" if operation == "SUM" else call.get("order", "ORDER_ONLY_VALUE")
    rows = _rows(core, call)
    core.settings["extreme"] = lambda: _reduced(s, operation, [it for row in rows for it in row])
    for repeat, row in enumerate(rows):
        for first in (it for it in range(0, width, size) if row[it : it + size] != [None] * size):
            value, index = _reduced(s, operation, row[first : first + size])
            at = (repeat * call.dstRepStride * width + first) // size
            if order == "ORDER_ONLY_VALUE":
                dst.put(at, value)
            elif order == "ORDER_ONLY_INDEX":
                replace(dst, dtype=get_dtype("uint32_t")).put(at, index)
            else:
                dst.put([2 * at, 2 * at + 1], [value, index] if order == "ORDER_VALUE_INDEX" else [index, value])


def _to_one(core: Core, call: Step, operation: str) -> None:
    dst, s = call.dst, core.setting(call.dst.dtype, call.dst.dtype)
    if not (parts := [_reduced(s, operation, row) for row in _rows(core, call) if any(it is not None for it in row)]):
        return
    value, repeat = _reduced(s, operation, [it for it, _ in parts])
    if operation == "SUM" and "count" in call and core.target.name == "a2":  # an accumulator takes them one by one
        value = reduce(lambda a, b: _reduced(s, operation, [a, b])[0], [it for it, _ in parts])
    dst.put(0, value)
    core.settings["extreme"] = lambda: (value, UNDEFINED)
    if call.get("calIndex"):
        index = call.place("src", repeat, parts[repeat][1]) if isinstance(repeat, int) else 0
        dst.put(1, doubt(repeat) or index % (1 << dst.dtype.bits))


def _last_extreme(core: Core, call: Step) -> None:
    for name, it in zip(("maxMinValue", "maxMinIndex"), core.settings["extreme"](), strict=True):
        core.names[f"{call.result}.{name}"] = Typed(it, get_dtype(call.T))


_OPERATIONS = {"Sum": "SUM", "Max": "MAX", "Min": "MIN"}
STEPS: Steps = {
    **{f"WholeReduce{name}": partial(_by_group, group="repeat", operation=it) for name, it in _OPERATIONS.items()},
    **{f"BlockReduce{name}": partial(_by_group, group="block", operation=it) for name, it in _OPERATIONS.items()},
    **{f"Reduce{name}": partial(_to_one, operation=it) for name, it in _OPERATIONS.items()},
    "GetReduceRepeatMaxMinSpr": _last_extreme,
    "PairReduceSum": partial(_by_group, group="pair", operation="SUM"),
    "ReduceRepeat": partial(_by_group, group="repeat"),
    "ReduceDataBlock": partial(_by_group, group="block"),
    "ReducePairElem": partial(_by_group, group="pair"),
}
