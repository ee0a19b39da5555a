"""Why no legal call can meet a goal. A reason is given only where a rule, a footprint or the spec shows it."""

from bisect import bisect_left
from contextlib import suppress
from functools import cache

import numpy as np

from conformance.coverage.aiming import CANNOT_BE_BUILT, aims_at, least_that_count
from conformance.coverage.goals import COUNTER, PROGRAMS, Goal, goals, is_stride, numbers, scalars, special_values
from conformance.coverage.reading import reaches
from conformance.strategies.choices import Simplest
from conformance.strategies.draft import Aims, Draft, MemoryFullError, arguments_in, footprints
from conformance.strategies.families import build, new_case
from conformance.strategies.kernel import GM_BYTES
from conformance.strategies.variants import Variant, variants
from reference_model import RuleError
from reference_model.execution.binding import BoundCall
from reference_model.execution.rules import constraints
from reference_model.instructions import plan
from reference_model.record import Scalar
from reference_model.runner import quiet_expectations
from specs import get_api, get_target
from specs.catalog import get_rule
from specs.formulas import names_in, value_of


def reason(api: str, target: str, goal: Goal) -> str:
    """Empty where none is known."""
    if why := declared_reason(api, target, goal):
        return why
    candidates = goals(api, target)[goal]
    if goal.kind not in ("limits", "pairs", "scalars"):
        return ""
    if candidates[0].api.executor in PROGRAMS:
        return _past_the_core(candidates[0], *goal.values[-1]) if goal.kind == "limits" else ""
    found = []
    for variant in candidates:
        why = _forbidden(variant, goal)
        if not why and goal.kind == "limits":
            why = _out_of_range(_like(variant), *goal.values[-1])
        if not why:
            return ""
        found.append(why)
    weakest = (it for it in dict.fromkeys(found) if not any(it != other and other.startswith(it) for other in found))
    return "; or ".join(weakest)


def declared_reason(api: str, target: str, goal: Goal) -> str:
    """A formula of the spec is about the goals that have all that it names."""
    names = {"target": get_target(target), **dict(goal.values)}
    for why, formulas in get_api(api).out_of_reach.items():
        if any(names_in(it) <= names.keys() and value_of(it, names) for it in formulas):
            return why
    return ""


def _past_the_core(variant: Variant, name: str, value: int) -> str:
    largest = max(it.size for it in variant.target.memories.values())
    return "fits no memory of the core" * (variant.api.parameters[name].unit == "bytes" and value > largest)


def _simplest(variant: Variant, values: dict[str, object]) -> BoundCall:
    draft: Draft = new_case(Simplest(), variant).draft(variant, Aims(values))
    draft.draw_arguments()
    return draft.bound()


def _forbidden(variant: Variant, goal: Goal) -> str:
    """By a rule that depends on nothing but the variant and the goal's own values."""
    api, overload = variant.api, variant.form.overload
    values = {name: it for name, it in goal.values if name in api.parameters}
    for name, dtype in scalars(variant).items() if goal.kind == "scalars" else ():
        values |= {name: Scalar(dtype.name, special_values(dtype)[values[name]])} if name in values else {}
    with suppress(*CANNOT_BE_BUILT):
        for it in constraints(_simplest(variant, values)) if values else ():
            if it.rule.severity == "error" and it.subject.partition(".")[0] not in api.operands and not it.holds:
                formulas = [it.subject, *(each for clause in it.rule.all_clauses for each in clause.formulas)]
                named = {name for each in formulas for name in arguments_in(api.name, overload, each)}
                on_state = any(names_in(each) & {"registers", "args", "mask_bits"} for each in formulas)
                if named & values.keys() and named <= {*values, *api.slots, api.mode_parameter} and not on_state:
                    return f"breaks {it.rule.name}"
    return ""


def _out_of_range(variant: Variant, name: str, value: int) -> str:
    """Footprints grow with a number, so all that lie above the first one to overflow do so too."""
    if not value:
        return _at_zero(variant, name)
    firsts = (find(variant, name) for find in (_first_overflow, _first_crowding))
    return next((why for first, why in firsts if why and value >= first), "")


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
def _first_crowding(variant: Variant, name: str) -> tuple[int, str]:
    """Above the greatest edge that fits, the first at which the operands of the smallest call fill their memory."""
    found = 0, ""
    for edge in reversed([it for it in numbers(variant)[name].edges() if 0 < it <= GM_BYTES]):
        try:
            new_case(Simplest(), variant).draft(variant, _smallest(variant, name, edge)).settle()
        except MemoryFullError as error:
            found = edge, f"does not fit {error.space} in the smallest case without a stride of 0"
        except CANNOT_BE_BUILT:
            continue
        else:
            break
    return found


@cache
def _like(variant: Variant) -> Variant:
    """The first one with the same footprints: that of the same form, with types of the same sizes."""

    def key(it: Variant) -> object:
        return it.form_name, [it.lane_type(name).bits for name in it.api.operands]

    return next(it for it in variants(variant.api.name, variant.target.name) if key(it) == key(variant))


@cache
def _first_overflow(variant: Variant, name: str) -> tuple[int, str]:
    edges = [it for it in numbers(variant)[name].edges() if it > 0]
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
    with suppress(*CANNOT_BE_BUILT):
        if is_stride(name):
            least |= least_that_count(variant, name)
        base = {it[0]: it[3] for it in reaches(_simplest(variant, least))} if is_stride(name) else {}
        for operand, space, _, reach, _ in reaches(_simplest(variant, least | {name: value})):
            if space == "GM" and reach - base.get(operand, 0) > GM_BYTES:
                return f"takes more than the {GM_BYTES >> 20} MiB of GM that a case may have"
            if space in variant.target.memories and reach - base.get(operand, 0) > variant.target.memories[space].size:
                return f"does not fit {space}"
    return ""
