"""The contract of the high-level library. The spec gives a call's footprints, and COMPOSITIONS its meaning."""

import inspect
import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from reference_model.arithmetic.pooling import lane_by_lane
from reference_model.arithmetic.rows import repeated
from reference_model.arithmetic.sequences import as_type
from reference_model.arithmetic.unit import COMPOSITIONS, Unit, constant
from reference_model.arithmetic.values import Values
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint, grid, lent_space, span
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.numerics.rounding import NEAREST_EVEN
from specs import get_api
from specs.formulas import value_of


def lost_space(call: BoundCall) -> list[Footprint]:
    """All of the temporary space, since the vendor's code spreads its work over what it gets."""
    return [span(call.places.get("sharedTmpBuffer") or lent_space(call))] if call["uses_space"] else []


def _numbers(call: BoundCall, formula: str) -> tuple[int, ...]:
    value = value_of(formula, call)
    return value if isinstance(value, tuple) else (value,)


def _footprint(call: BoundCall, name: str) -> Footprint:
    place, operand = call.places[name], call.api.operands[name]
    *outer, length = _numbers(call, operand.shape)
    if not operand.pitches:
        return span(place, place.dtype.size_of(length * math.prod(outer)))
    pitches = map(place.dtype.size_of, _numbers(call, operand.pitches))
    return grid(place, place.dtype.size_of(length), *zip(outer, pitches, strict=True))


def _sources_under(call: BoundCall, result: Footprint) -> list[str]:
    """Those that start where a result does, and may."""
    allowed = value_of(call.api.operands[result.place.name].may_be or "[]", call)
    return [it.name for it in allowed if it.address == result.place.address]


def _fitted(unit: Unit, call: BoundCall, values: Values, to: Footprint) -> Values:
    """A result that was given by name, in its operand's type. A short row repeats, as a row's sum fills a block."""
    length = _numbers(call, call.api.operands[to.place.name].shape)[-1]
    return repeated(as_type(unit, values, to.dtype, str(call.api.facts.get("narrows_by", NEAREST_EVEN))), length)


def _function(unit: Unit, call: BoundCall, settings: dict[str, Any], operands: dict[str, Values]) -> Values:
    """Of an API that goes lane by lane."""
    tensors = {name: it for name, it in operands.items() if name in call.places}

    def steps(*lanes: Values) -> Values:
        given = operands | dict(zip(tensors, lanes, strict=True))
        return COMPOSITIONS[call.api.name](unit, *given.values(), **settings)

    if unit.pool is None:
        return lane_by_lane(steps, list(tensors.values()))
    scalars = [(name, call.scalar(name)) for name in operands if name not in tensors]
    function = (call.api.name, unit.saturation, *call.types.values(), *settings.values(), *tensors, *scalars)
    return unit.pool.result(function, steps, list(tensors.values())) or constant(0, call.places["dst"].dtype)


@cache
def _settings(api: str) -> list[str]:
    """The keywords that a meaning asks for. Each is a name that the spec's formulas could use."""
    parameters = inspect.signature(COMPOSITIONS[api]).parameters.values()
    keywords = (it for it in parameters if it.kind is it.KEYWORD_ONLY)
    return [it.name for it in keywords if it.default is it.empty or it.name in get_api(api).parameters]


def by_contract(call: BoundCall, plan: Plan) -> None:
    """The meaning gets the tensors that are read, in their shapes, and the scalars, in the order of the arguments."""
    api, lost = call.api, lost_space(call)
    shaped = {name: it for name in call.args if (it := api.operands.get(name)) and it.shape}
    shapes = {name: _numbers(call, it.shape) for name, it in shaped.items()}
    footprints = {name: _footprint(call, name) for name in shaped if math.prod(shapes[name])}
    if not (writes := [it for name, it in footprints.items() if shaped[name].access != "read"]):
        return
    scalars = [name for name, it in api.parameters.items() if it.type in (*api.slots, "half", "float")]
    inputs = [it for it in call.args if it in scalars or (it in footprints and shaped[it].access != "write")]
    overwritten = [name for it in writes for name in _sources_under(call, it)]
    lost += [it for name, it in footprints.items() if any(_numbers(call, shaped[name].lost_if or "False"))]
    settings = {name: call[name] for name in _settings(api.name)}

    def meaning(unit: Unit, *given: Values) -> Sequence[Values]:
        operands = {name: it.reshape(*shapes.get(name, (1,))) for name, it in zip(inputs, given, strict=True)}
        if api.executor == "function":
            return [_function(unit, call, settings, operands)]
        made = COMPOSITIONS[api.name](unit, *operands.values(), **settings)
        if isinstance(made, dict):
            return [_fitted(unit, call, made[it.place.name], it).reshape(-1) for it in writes]
        return [it.reshape(-1) for it in ([made] if isinstance(made, Values) else made)]

    reads = [footprints.get(it) or call.scalar(it) for it in inputs]
    in_place, dst = bool(call["works_in_place"]), writes[0]
    # A narrower result never catches up with a source that starts where it does.
    wider = (name for name, it in footprints.items() if it.place.address == dst.place.address and it.size > dst.size)
    may_share = (*overwritten, *(wider if in_place else ()))
    plan.add(Work(meaning, reads, writes, lost, in_place=in_place, may_share=may_share))


INSTRUCTIONS: dict[str, Instruction] = {"library": by_contract, "function": by_contract}
