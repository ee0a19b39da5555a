"""Turns goals into the aims of one call."""

from collections.abc import Iterable
from functools import cache
from random import Random
from typing import Any

from allpairspy import AllPairs  # type: ignore[import-untyped]
from msgspec.structs import replace

from conformance.coverage.goals import (
    BOUNDARY_LANES,
    COUNTER,
    Goal,
    goals,
    is_stride,
    meets_its_scalar,
    numbers,
    orders,
    scalars,
    settings,
    special_values,
)
from conformance.strategies.draft import Aims
from conformance.strategies.kernel import GM_BYTES
from conformance.strategies.lanes import widest
from conformance.strategies.siblings import can_vary
from conformance.strategies.variants import Variant
from reference_model.errors import BrokenRule
from reference_model.execution.footprints import REPEAT_BYTES
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Scalar
from specs import get_api
from specs.schema import Api

# A family may fail in any of these ways on values that no legal call has.
CANNOT_BE_BUILT = (ValueError, ArithmeticError, LookupError, AttributeError, TypeError, BrokenRule)
_ROW_COUNTS = ("repeatTime", "repeatTimes", "blockCount", "ndNum", "nValue", "vRepeat")
_WITH_EMPTY_CALLS = (
    "elementwise",
    "copies",
    "reductions",
    "sorts",
)  # elsewhere the oracles do not know what a size of 0 does
FAR_STRIDE = 512  # a greater one takes a call of its own, with few lanes
_PACKED_ELEMENTS = 1024  # of a call of the library that aims at several sizes
_PACKED_ROOM = 2048
_LONG_COUNT = 1280  # more than a period of the data
_TIMES = {"made twice": 2, "used twice": 2, "builds up": 3}


def least_that_count(variant: Variant, stride: str) -> dict[str, int]:
    """The least sizes at which a stride moves what the call touches: a second row, repeat or block."""
    form, own = variant.form, numbers(variant)
    owner = next((name for name, it in variant.api.operands.items() if it.block_stride == stride), None)
    between_matrices = "Nd" in stride or "Matrix" in stride
    found = {name: 2 for name in _ROW_COUNTS if name in own and (name == "ndNum") == between_matrices}
    if stride.endswith(("C0Stride", "srcNStride")):  # it lies between strips, which the sketch gives
        return {}
    if not owner:
        is_long = form.counter and not form.per_repeat
        return found | ({COUNTER: widest(variant).elements_in(REPEAT_BYTES) + 2} if is_long else {})
    second = variant.lane_type(owner).elements_in(BLOCK_BYTES)
    lanes = 3 | 3 << second if form.lanes == "bits" else second + 2
    return {"mask" if "mask" in own else COUNTER: lanes} | ({"repeatTime": 1} if "repeatTime" in own else {})


@cache
def _covering_array(factors: tuple[tuple[Any, ...], ...]) -> list[list[Any]]:
    return list(AllPairs([list(it) for it in factors])) if len(factors) > 1 else [[it] for it in factors[0]]


def settings_rows(variant: Variant, lead: Goal) -> list[dict[str, Any]]:
    """Few calls that together have every pair of values of two settings, each with the lead's size."""
    own, size = settings(variant), {name: it for name, it in lead.values if name in numbers(variant)}
    return [dict(zip(own, it, strict=True)) | size for it in _covering_array(tuple(own.values()))] if own else []


def _setting(name: str, value: Any) -> Any:
    if name == "saturation":
        switch, _, state = value.partition(" ")
        return (switch, state == "on") if state in ("on", "off") else None
    return None if (name, value) == ("atomic", "none") else value


@cache
def aimed_goals(api: str, target: str) -> tuple[Goal, ...]:
    """Those that the structure of one call can meet, and that chance is unlikely to."""
    kinds = ("limits", "ends", "pairs", "scalars", "sequences")
    return tuple(it for it in goals(api, target) if it.kind in kinds and can_be_aimed_at(it, get_api(api)))


def is_library(api: Api) -> bool:
    """Each of its calls is a long sequence of basic ones."""
    return api.accuracy == "library-sequence" or api.executor in ("matmul", "library", "function") or bool(api.axes)


def likeness(variant: Variant) -> tuple[object, ...]:
    """Variants that are alike have the same footprints. In the library, types of one size may take different paths."""
    api = variant.api
    if api.axes:
        return variant.form_name, str(variant.signature)
    return variant.form_name, *(variant.lane_type(it).bits for it in api.operands)


def can_be_aimed_at(goal: Goal, api: Api) -> bool:
    """No size can pass the GM of a case, though other numbers can."""
    name, value = goal.values[-1]
    if goal.kind != "limits":
        return True
    if value == 0 and not is_stride(name):
        is_no_size = not api.accuracy or (name in api.parameters and api.parameters[name].length > 0)  # as of a setter
        return api.family in _WITH_EMPTY_CALLS or is_library(api) or is_no_size
    is_size = name in (*api.axis_of, "count") or not (is_library(api) or api.executor == "scalar" or api.governs)
    return abs(value) <= GM_BYTES or not is_size


def along_with(api: Api, lead: Goal, others: list[Goal], dice: Random) -> list[Goal]:
    """A call of the library costs much, so it takes one goal of each kind along, and one size for each axis."""
    found, room = dict[str, Goal](), _PACKED_ELEMENTS
    for it in (lead, *dice.sample(others, len(others))):
        name, value = (it.kind, 0) if it.kind == "ends" else it.values[-1]
        is_size = it.kind == "limits" and (name in api.axis_of or name == "count")
        fits = 0 < value <= max(room, 2) if is_size else it.kind in ("limits", "ends")
        if (key := api.axis_of.get(name, name)) not in found and (it is lead or fits):
            found[key], room = it, room // max(value, 1) if is_size else room
    return list(found.values())[1:]


def agreeing_pairs(variant: Variant, others: list[Goal], *, with_sizes: bool = False) -> list[Goal]:
    """Pairs that one call can have together."""
    found, chosen, sizes = [], dict[str, Any](), () if with_sizes else numbers(variant)
    for goal in (it for it in others if it.kind == "pairs"):
        if all(name not in sizes and chosen.get(name, value) == value for name, value in goal.values):
            found.append(goal)
            chosen.update(goal.values)
    return found


def small_enough(variant: Variant, lead: Goal, others: list[Goal], dice: Random) -> list[Goal]:
    """Of a basic call, one limit of each other field. Sizes multiply, so only small ones go with a great one."""
    own, value = lead.values[-1]
    least, room = least_that_count(variant, own) if is_stride(own) else {}, _PACKED_ROOM // max(abs(value), 1)
    by_name: dict[str, list[Goal]] = {}
    for it in others:
        by_name.setdefault(it.values[-1][0], []).append(it)
    found = []
    for name in sorted(by_name.keys() - {own}, key=lambda it: (is_stride(it), it)):
        low = int(name.startswith("dst")) if is_stride(name) else least.get(name, 2)  # 0 would write some bytes twice
        # Lanes take room by the block.
        unit = widest(variant).elements_in(BLOCK_BYTES) if name in ("mask", COUNTER) else 1
        high = min(max(room * 8, 8), FAR_STRIDE) if is_stride(name) else min(room * unit, 64)
        if fitting := [it for it in by_name[name] if low <= it.values[-1][1] <= high]:
            found.append(fitting[dice.getrandbits(16) % min(len(fitting), 4)])
            room = room if is_stride(name) else max(room // -(-found[-1].values[-1][1] // unit), 3)
    return found


def aims_at(variant: Variant, wanted: Iterable[Goal], *, least: bool = False) -> Aims:
    """With `least`, a stride gets no more lanes than it needs to count."""
    aims, values = Aims(), dict[str, Any]()
    for goal in wanted:
        named = dict(goal.values)
        name, value = goal.values[-1]
        if goal.kind == "limits":
            values[name] = value
        elif goal.kind == "pairs":
            values |= {key: _setting(key, it) for key, it in named.items() if key in settings(variant)}
            values |= {key: it for key, it in named.items() if key in numbers(variant)}
        elif goal.kind == "scalars":
            dtype = scalars(variant)[name]
            values[name] = Scalar(dtype.name, special_values(dtype)[value])
            if meets_its_scalar(variant):
                aims, values["count"] = replace(aims, recipe="boundary"), BOUNDARY_LANES
        elif goal.kind == "ends":
            aims = replace(aims, first=named.get("start", aims.first), last=named.get("end", aims.last))
            values["sharing"] = "apart"
        elif goal.kind == "recipes":
            is_long = "count" in numbers(variant) and not least  # a long sum of some recipes has no claim
            aims, values = replace(aims, recipe=value), {"count": _LONG_COUNT} if is_long else {}
        elif goal in orders(variant.api.name):
            values |= orders(variant.api.name)[goal]
        elif goal.kind == "sequences":
            aims = _in_sequence(variant, aims, name, value)
    strides = [it for it in values if is_stride(it)]
    for stride in reversed(strides):  # the last is that of the leading goal
        sizes = least_that_count(variant, stride)
        if least or values[stride] > FAR_STRIDE:
            values = sizes | values
        else:
            values = {name: it for name, it in sizes.items() if it == 2} | values
    if least:
        values["sharing"] = values.get("sharing", "apart" if strides else "tightest")
    return replace(aims, values={**aims.values, **values})


def _in_sequence(variant: Variant, aims: Aims, name: str, value: Any) -> Aims:
    if name in ("cores", "placement", "after", "answer", "offsets"):
        return aims.plus(**{name: value})
    if name == "through":
        return replace(aims, through=value)
    if name == "inherits":
        return replace(aims, times=2, inherits=value)
    if (name, value) == ("setting", "changed"):
        return aims.plus(changed=True)
    if value == "made twice" and any(map(can_vary, variant.api.parameters.values())):
        return replace(aims, times=3, varies=True)
    if value == "builds up":
        adding = {"atomic": "Add", "cmatrixInitVal": False}
        aims = aims.plus(sharing="apart", **{key: it for key, it in adding.items() if key in settings(variant)})
    return replace(aims, times=_TIMES.get(value, 1), builds_up=value == "builds up")
