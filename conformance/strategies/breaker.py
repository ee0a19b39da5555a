"""Makes every illegal case: changes a legal one so that it breaks one rule, and no other.

The changes come from the rule's data, or else from the table in `mistakes`. The model then says which of them breaks
the rule alone, so none can be wrong about that.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import permutations, product
from math import lcm
from typing import Any

from msgspec.structs import replace

from conformance.strategies.choices import Chooser, Recorded, Scripted, Simplest
from conformance.strategies.draft import Aims, UnreachableError, arguments_in
from conformance.strategies.families import build
from conformance.strategies.kernel import AT_THE_START, POSITIONS, after_setters, bound
from conformance.strategies.mistakes import MISTAKES, Legal, Mistake
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants
from reference_model.execution.allowed import Allowed
from reference_model.execution.footprints import REPEAT_BYTES
from reference_model.execution.rules import Constraint, constraints
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar
from reference_model.record import Call, Scalar, Tensor
from reference_model.runner import broken_rules
from specs import UsageError, get_api, get_dtype, list_apis
from specs.catalog import shipped
from specs.schema import Rule

_FEWEST_ATTEMPTS = 200
_PRIME = 7919  # a step that visits every variant, and no two alike in a row
_MOST_REBUILT = 1 << 17  # no memory holds a call with a larger size


@cache
def breaches(api: str, target: str) -> tuple[Rule, ...]:
    """The error rules that a call of the API can break on this target."""
    errors = (it for it in get_api(api, target).rules_on(target) if it.severity == "error")
    return tuple(it for it in errors if _variants_under(api, target, it.name))


@cache
def _variants_under(api: str, target: str, rule: str) -> list[Variant]:
    types = set(shipped().rules[rule].types)
    return [
        it for it in variants(api, target) if not types or (it.signature and types & {*it.signature.types.values()})
    ]


def build_illegal(choose: Chooser, api: str, target: str, rule: Rule) -> Template:
    """The first legal case is the chooser's. Where no change to it will do, others are tried."""
    dice = Scripted({}, random.Random(choose.below(1 << 32)))
    fitting = choose.in_turn(_variants_under(api, target, rule.name))
    # The calls of a queue program name tensors and IDs, and so have no numbers that a rule's data could change.
    has_data = (rule.all_clauses or rule.is_general) and get_api(api).executor != "program"
    listed = MISTAKES.get(rule.name, [])
    mistakes = [Mistake(_from_data)] * bool(has_data or not listed) + choose.in_turn(listed)
    for attempt in range(max(_FEWEST_ATTEMPTS, 3 * len(fitting))):
        variant = fitting[attempt * _PRIME % len(fitting)] if attempt < len(fitting) else dice.pick(fitting)
        mistake = mistakes[attempt % len(mistakes)]
        drawn = Recorded(choose if not attempt else dice if dice.below(4) else Simplest())
        legal = Legal(build(drawn, variant, Aims(mistake.aims)), variant, rule, dice, drawn.made)
        for changed in mistake.changes(legal):
            if _broken_by(changed) == {rule.name}:
                return changed.with_case(api=variant.api.name, form=variant.form_name, broken_rule=rule.name)
    raise UnreachableError(f"no case of {api} on {target} breaks {rule.name} alone")


def _broken_by(template: Template) -> set[str]:
    try:
        return broken_rules(template.with_data(template.recipes[0], 0))
    except UsageError:  # the change would not compile, or is not modelled
        return set()


def _from_data(legal: Legal) -> Iterator[Template]:
    rule = legal.rule
    if rule.kind == "target":
        yield from _lacking(legal)
    elif rule.kind == "core":
        yield legal.template.with_case(cores=tuple(replace(it, kind="vector") for it in legal.template.case.cores))
    for at in legal.find()[:1]:
        call = legal.calls[at]
        if rule.all_clauses or rule.kind == "fields":
            yield from _outside(legal, at)
        if rule.forbids:
            changes = list(_overlaps(legal, call))
        elif rule.is_general and rule.kind in _OF_TENSORS:
            changes = list(_OF_TENSORS[rule.kind](legal, call))
        else:
            names = (it for it in call.args if rule.checked_by and it in legal.variant.api.parameters)
            changes = [{name: it} for name in names for it in _others(legal, at, name)]
        yield from (legal.changed(at, **it) for it in legal.dice.in_turn(changes))


def _constraints(legal: Legal, at: int, **args: Any) -> list[tuple[Constraint, bool]]:
    """Each with whether it holds, up to the first formula that a broken rule has left with no value."""
    target, call, found = legal.variant.target, legal.calls[at], list[tuple[Constraint, bool]]()
    registers = after_setters(AT_THE_START, legal.calls[:at], target)
    with suppress(ArithmeticError, AttributeError, LookupError, TypeError, UsageError):
        for it in constraints(bound(replace(call, args=call.args | args), target, registers, legal.kind)):
            found.append((it, it.holds))
    return found


def _outside(legal: Legal, at: int) -> Iterator[Template]:
    """For a rule with clauses: a value just outside one of them."""
    call, api, rule = legal.calls[at], legal.variant.api, legal.rule
    known = [it for it, _ in _constraints(legal, at)]
    unseen = {it.rule.name for it, holds in _constraints(legal, at) if not holds} - {rule.name}  # no setter keeps them
    for it in legal.dice.in_turn([it for it in known if it.rule == rule]):
        name, _, part = it.subject.partition(".")
        changes: list[tuple[str, Any]] = []
        if isinstance(tensor := call.args.get(name), Tensor) and part in ("size", "address"):
            near = it.allowed.outside() if part == "size" else [tensor.offset + step for step in it.allowed.outside()]
            changes = [
                (name, replace(tensor, **{"size" if part == "size" else "offset": to})) for to in near if to >= 0
            ]
        elif it.subject in api.parameters and name in api.arguments(call.overload):
            # A value past a limit must still be a multiple of what other rules ask.
            in_step = Allowed(multiple=lcm(*(other.allowed.multiple for other in known if other.subject == name)))
            wrong = [*it.allowed.outside(_others(legal, at, name)), *(it.allowed & in_step).outside()[:2]]
            changes = [(name, _like(call.args.get(name), to)) for to in dict.fromkeys(wrong)]
        changes = legal.dice.in_turn(changes)
        formulas = [it.subject, *(text for clause in rule.all_clauses for text in clause.formulas if rule.clauses)]
        names = dict.fromkeys(name for text in formulas for name in arguments_in(api.name, call.overload, text))
        changes += [(name, to) for name in names for to in _others(legal, at, name)]
        for name, value in changes:
            broken = (it.rule for it, holds in _constraints(legal, at, **{name: value}) if not holds)
            if {it.name for it in broken if it.severity == "error"} - unseen == {rule.name}:
                yield legal.changed(at, **{name: value})
                yield from _rebuilt(legal, name, value)
        if name == "lent_bytes":
            for pool, left in product(legal.find("InitBuffer"), it.allowed.outside()):
                yield legal.changed(pool, len=legal.variant.target.stack_end - left)
        if "registers" in it.subject or it.subject in api.derived:  # a setter may be missing
            yield from (legal.replaced(to) for to in reversed(range(at)) if not legal.calls[to].staging)


def _rebuilt(legal: Legal, name: str, value: Any) -> Iterator[Template]:
    """With operands that hold all that the wrong value makes the call reach."""
    if type(value) is int and 0 < value < _MOST_REBUILT and legal.variant.api.executor in ("vector", "move"):
        with suppress(UnreachableError):
            yield build(Scripted(legal.script), legal.variant, Aims({name: value}, breaks=legal.rule.name))


def _like(old: Any, number: Any) -> Any:
    """A number in the form of an argument."""
    if isinstance(old, Scalar) and isinstance(number, int):
        return Scalar(old.dtype, number % (1 << get_dtype(old.dtype).bits))
    return (number,) * len(old) if isinstance(old, tuple) else number


def _others(legal: Legal, at: int, name: str) -> tuple[Any, ...]:
    """Values that an argument might have in its place."""
    declared = legal.variant.api.parameters[name]
    value = legal.calls[at].args.get(name, declared.default)

    def near(number: int) -> list[int]:
        found = (number + 1, number - 1, 0, 1, 2 * number, number + 16, (declared.limits or (0, 0))[1])
        return [it for it in dict.fromkeys(found) if it != number and it >= 0]

    if declared.choices or declared.type == "bool":
        return tuple(it for it in declared.choices or (False, True) if it != value)
    if isinstance(value, tuple):
        return tuple((*value[:at], to, *value[at + 1 :]) for at, it in enumerate(value) for to in near(it))
    if isinstance(value, Scalar):
        return (to_scalar(1, get_dtype(value.dtype)),)
    return tuple(near(value)) if isinstance(value, int) and declared.limits else ()


def _tensors(call: Call) -> dict[str, Tensor]:
    return {name: it for name, it in call.args.items() if isinstance(it, Tensor)}


def _other_types(legal: Legal, call: Call) -> Iterator[dict[str, Any]]:
    """One slot has another type, in all that is declared with it."""
    api = legal.variant.api
    declared = {name: it.type for name, it in (api.operands | api.parameters).items()}
    for slot, dtype in ((a, b) for a in api.slots for b in shipped().dtypes):
        typed = {name: it for name, it in call.args.items() if declared[name] == slot}
        retyped = {
            name: replace(it, dtype=dtype) if isinstance(it, Tensor) else Scalar(dtype, 0) for name, it in typed.items()
        }
        yield retyped | ({slot: dtype} if slot in call.args else {})


def _other_positions(legal: Legal, call: Call) -> Iterator[dict[str, Any]]:
    positions = [it for it in POSITIONS.values() if it in legal.variant.target.positions]
    return ({name: replace(it, base=to, offset=0)} for name, it in _tensors(call).items() for to in positions)


def _misaligned(legal: Legal, call: Call) -> Iterator[dict[str, Any]]:
    for name, it in _tensors(call).items():
        yield from ({name: replace(it, offset=it.offset + step)} for step in (get_dtype(it.dtype).size_of(1), 16))
        yield {name: replace(it, offset=it.offset + 1)}


def _past_the_end(legal: Legal, call: Call) -> Iterator[dict[str, Any]]:
    target, buffers = legal.variant.target, {it.name: it.size for it in legal.template.case.buffers}
    for name, it in _tensors(call).items():
        end = target.memories[target.positions[it.base]].size if it.base in target.positions else buffers.get(it.base)
        for step in (BLOCK_BYTES, 1024) if end else ():
            yield {name: replace(it, offset=max((end or 0) - (it.size or 0), 0) // step * step + step)}


def _too_short(legal: Legal, call: Call) -> Iterator[dict[str, Any]]:
    for name, it in _tensors(call).items():
        element = get_dtype(it.dtype).size_of(1)
        yield from (
            {name: replace(it, size=max((it.size or 0) - cut, 0))} for cut in (element, BLOCK_BYTES + element, 1 << 30)
        )


_OF_TENSORS = {
    "type": _other_types,
    "position": _other_positions,
    "alignment": _misaligned,
    "memory": _past_the_end,
    "extent": _too_short,
}


def _overlaps(legal: Legal, call: Call) -> Iterator[dict[str, Any]]:
    tensors, relation, target = _tensors(call), legal.rule.forbids or "", legal.variant.target
    if relation.endswith("scratch"):
        yield from ({name: replace(it, offset=target.scratch_start)} for name, it in tensors.items())
    elif relation in ("blocks-coincide", "written-twice"):
        numbers = [name for name, it in call.args.items() if type(it) is int]
        yield from ({name: to} for name in numbers for to in (0, 1) if to != call.args[name])
    else:
        for (name, it), (_, other) in permutations(tensors.items(), 2):
            yield from ({name: replace(it, offset=other.offset + shift)} for shift in (0, BLOCK_BYTES, REPEAT_BYTES))


def _lacking(legal: Legal) -> Iterator[Template]:
    """A form of the API that only other targets have. If it has them all, another API that the target lacks."""
    own, target = legal.variant.api, legal.variant.target.name
    overloads = {it.form.overload for it in variants(own.name, target)}
    lacking = [it for it in list_apis() if it.forms and target not in it.targets and it.executor != "program"]
    for api in (own, *legal.dice.in_turn(lacking)):
        elsewhere = (it for other in api.targets for it in variants(api.name, other))
        if variant := next((it for it in elsewhere if api != own or it.form.overload not in overloads), None):
            yield build(Simplest(), variant).with_case(target=target)
