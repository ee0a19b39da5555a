"""Why no legal call can meet a goal. A reason is given only where a rule, a footprint or the spec shows it."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import repeat

import numpy as np

from conformance.coverage.aiming import CANNOT_BE_BUILT, aims_at, least_that_count, likeness
from conformance.coverage.foresight import Known, bearing_on, stand_in
from conformance.coverage.goals import (
    COUNTER,
    PROGRAMS,
    Goal,
    goals,
    is_stride,
    numbers,
    scalars,
    special_values,
    traits,
)
from conformance.coverage.reading import reaches
from conformance.strategies.choices import Simplest
from conformance.strategies.draft import Aims, Draft, MemoryFullError, footprints
from conformance.strategies.families import build, new_case
from conformance.strategies.kernel import GM_BYTES
from conformance.strategies.variants import Variant, variants
from reference_model import RuleError
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.instructions import plan
from reference_model.numerics import formats
from reference_model.record import Scalar
from reference_model.runner import quiet_expectations
from specs import get_api
from specs.catalog import get_rule


def reason(api: str, target: str, goal: Goal) -> str:
    """Empty where none is known."""
    found = []
    for variant in goals(api, target)[goal]:
        if not (why := reason_for(variant, goal)):
            return ""
        found.append(why)
    weakest = (it for it in dict.fromkeys(found) if not any(it != other and other.startswith(it) for other in found))
    return "; or ".join(weakest) or declared_reason(api, target, goal)


def reason_for(variant: Variant, goal: Goal) -> str:
    return _foreseen(variant, goal) or _by_its_size(variant, goal)


def declared_reason(api: str, target: str, goal: Goal) -> str:
    """That which the spec's formulas give, with no call drawn."""
    own = goals(api, target)[goal] or variants(api, target)
    return _foreseen(own[0], goal) * all(_foreseen(it, goal) for it in own)


def within_reach(api: str, target: str, wanted: Callable[[Goal], bool]) -> dict[Goal, list[Variant]]:
    """The wanted goals with no declared reason, each with the variants that have none."""
    found, spec = {}, get_api(api)
    for goal, own in (it for it in goals(api, target).items() if wanted(it[0])):
        if spec.out_of_reach or not _names(goal).isdisjoint(spec.parameters):
            asked = _asked(own, goal)
            barred = {it for it in set(asked) if _foreseen_of(it, goal)}
            own = [it for it, alike in zip(own, asked, strict=True) if alike not in barred] if barred else own
        found[goal] = own
    return {goal: own for goal, own in found.items() if own}


def _foreseen(variant: Variant, goal: Goal) -> str:
    """By a rule, by `unmodelled_calls` or by `out_of_reach`, from the variant and the goal's own values."""
    return _foreseen_of(_asked([variant], goal)[0], goal)


def _asked(own: list[Variant], goal: Goal) -> list[Variant]:
    """The variants that answer for these. The value of a scalar depends on its type, so there none can."""
    return own if goal.kind == "scalars" else [*map(stand_in, own, repeat(_names(goal)))]


@lru_cache(maxsize=256)
def _names(goal: Goal) -> frozenset[str]:
    return frozenset(name for name, _ in goal.values)


@lru_cache(maxsize=256)
def _foreseen_of(variant: Variant, goal: Goal) -> str:
    api, values = variant.api, dict(goal.values)
    if declared := _declared_for(api.name, _names(goal)):
        known = Known(variant, traits(variant) | values | {"case_gm_bytes": GM_BYTES})
        for why, formula in declared:
            if known.truth(formula):
                return why
    arguments = [(name, it) for name, it in goal.values if name in api.parameters]
    if goal.kind == "scalars":
        ((name, label),) = arguments
        dtype = scalars(variant)[name]
        scalar = formats.scalar_array(Scalar(dtype.name, special_values(dtype)[label]))
        arguments = [(name, formats.widen(scalar, dtype).item())]
    return _refusal(variant, *arguments) if arguments else ""


@cache
def _declared_for(api: str, names: frozenset[str]) -> list[tuple[str, str]]:
    """The reasons of `out_of_reach` that these names can decide, each with a formula."""
    return [(why, it) for why, formulas in get_api(api).out_of_reach.items() for it in bearing_on(api, formulas, names)]


def _refusal(variant: Variant, *arguments: tuple[str, object]) -> str:
    known, names = Known(variant, dict(arguments)), frozenset(dict(arguments))
    for what, formula in variant.api.unmodelled_calls.items():
        if bearing_on(variant.api.name, (formula,), names) and known.truth(formula):
            return f"{what} is not modelled"
    return f"breaks {rule}" if (rule := known.broken_rule()) else ""


def _by_its_size(variant: Variant, goal: Goal) -> str:
    if goal.kind != "limits":
        return ""
    if variant.api.executor in PROGRAMS:
        return _past_the_core(variant, *goal.values[-1])
    return _out_of_range(variant if variant.api.out_of_reach else _like(variant), *goal.values[-1])


def _past_the_core(variant: Variant, name: str, value: int) -> str:
    largest = max(variant.target.memories[it].size for it in variant.target.positions.values())
    return "fits no memory of the core" * (variant.api.parameters[name].unit == "bytes" and value > largest)


def _simplest(variant: Variant, values: dict[str, object]) -> BoundCall:
    draft: Draft = new_case(Simplest(), variant).draft(variant, Aims(values))
    draft.draw_arguments()
    return draft.bound()


def _out_of_range(variant: Variant, name: str, value: int) -> str:
    """Footprints grow with a number, so all that lie above the first one to overflow do so too."""
    if not value:
        return _at_zero(variant, name)
    fitting, crowding = _crowding(variant, name)
    firsts = _first_overflow(variant, name), crowding
    return next((why for first, why in firsts if why and value >= first and value > fitting), "")


def _edges(variant: Variant, name: str) -> list[int]:
    above_zero = (it for it in numbers(variant)[name].edges() if it > 0)
    return [it for it in above_zero if not _foreseen(variant, Goal("limits", ((name, it),)))]


def _smallest(variant: Variant, name: str, value: int) -> Aims:
    return aims_at(variant, [Goal("limits", ((name, value),))], least=True)


@cache
@np.errstate(divide="raise")  # a size of 0 may leave nothing to divide by
def _at_zero(variant: Variant, name: str) -> str:
    with suppress(*CANNOT_BE_BUILT):
        if not is_stride(name):
            writes = [it for it, part in footprints(plan(_simplest(variant, {name: 0}))) if part == "writes"]
            return "leaves no result to judge" * ("dst" in variant.api.operands and not any(it.size for it in writes))
        case = build(Simplest(), variant, _smallest(variant, name, 0)).with_data("whole", 0)
        try:
            claims = [claim for it in quiet_expectations(case).values() for claim in it.claims]
        except RuleError as error:
            return f"breaks {error.rule}" * (get_rule(error.rule).kind == "overlap")
        return "writes the same bytes twice, in no known order" * any("not-described" in it.bases for it in claims)
    return ""


@cache
def _crowding(variant: Variant, name: str) -> tuple[int, tuple[int, str]]:
    """The greatest edge that fits, and the first above it at which the smallest case fills a memory."""
    found = 0, ""
    for edge in reversed([it for it in _edges(variant, name) if it <= GM_BYTES]):
        try:
            build(Simplest(), variant, _smallest(variant, name, edge))
        except MemoryFullError as error:
            found = edge, f"does not fit {error.space} in the smallest case, unless its repeats overlap"
        except CANNOT_BE_BUILT:
            continue
        else:
            return edge, found
    return 0, found


@cache
def _like(variant: Variant) -> Variant:
    return next(it for it in variants(variant.api.name, variant.target.name) if likeness(it) == likeness(variant))


@cache
def _first_overflow(variant: Variant, name: str) -> tuple[int, str]:
    edges = _edges(variant, name)
    at = bisect_left(edges, True, key=lambda it: bool(_overflow(variant, name, it)))
    return (edges[at], _overflow(variant, name, edges[at])) if at < len(edges) else (0, "")


def _overflow(variant: Variant, name: str, value: int) -> str:
    """With every other number at its least. For a stride, only the distance that it adds is counted."""
    least: dict[str, object] = {
        other: min((it for it in allowed.edges() if it >= (not is_stride(other))), default=0)
        for other, allowed in numbers(variant).items()
    }
    if name == COUNTER:  # with strides of 0, any number of repeats fits
        return ""
    try:
        if is_stride(name):
            least |= least_that_count(variant, name)
        base = {it[0]: it[3] for it in reaches(_simplest(variant, least))} if is_stride(name) else {}
        for operand, space, _, reach, _ in reaches(_simplest(variant, least | {name: value})):
            if space == "GM" and reach - base.get(operand, 0) > GM_BYTES:
                return f"takes more than the {GM_BYTES >> 20} MiB of GM that a case may have"
            if space in variant.target.memories and reach - base.get(operand, 0) > variant.target.memories[space].size:
                return f"does not fit {space}"
    except BrokenRule as broken:  # an instruction that lists its elements first checks that they lie in the memory
        return "does not fit UB" * (variant.api.pipe == "V" and broken.rule in ("memory-capacity", "tensor-extent"))
    except CANNOT_BE_BUILT:
        pass
    return ""
