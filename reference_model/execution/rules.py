"""Turns the rules of a spec into constraints on one call. The executor checks them, and cases keep or break them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any

from msgspec import Struct

from reference_model.execution.allowed import Allowed
from reference_model.execution.binding import BoundCall, routes_of, rules_of
from specs import get_api, get_target
from specs.formulas import compiled, names_in
from specs.schema import Clause, DType, Rule, Signature


class Constraint(Struct, frozen=True, gc=False):
    """`subject` is a parameter, an operand's `.space`, `.address` or `.size`, a register, or a trait of the call."""

    rule: Rule
    subject: str
    value: Any
    allowed: Allowed
    hint: str = ""

    @property
    def holds(self) -> bool:
        return self.value in self.allowed

    def __str__(self) -> str:
        found = "not set" if self.value is None else f"{self.value}; allowed: {self.allowed}"
        return f"{self.subject} is {found}" + f"; {self.hint}" * bool(self.hint)


def constraints(call: BoundCall, only: Rule | None = None) -> Iterator[Constraint]:
    """In the order of the spec's rules. A later formula may fail on a call that breaks an earlier rule."""
    for rule, source in _sources(call.api.name, call.overload, call.target.name):
        if (not only or rule is only) and rule.is_for(call.types.values()):
            yield from source(call, rule)


def open_constraints(call: BoundCall) -> Iterator[Constraint]:
    """The same, without those that hold. One on an operand's size or address stays, as cases are laid out by it.

    Those that an earlier call with the same types and memories has shown to hold are not worked out again.
    """
    places = map(_kind_of_place, call.places.values())
    key = (call.api.name, call.overload, call.target.name, call.core_kind, *call.types.values(), *places)
    if (sources := _OPEN.get(key)) is None:
        sources = _OPEN[key] = [
            (rule, source)
            for rule, source in _sources(call.api.name, call.overload, call.target.name, only_open=True)
            if call.rule(rule.name) and not (source in _STANDING and all(it.holds for it in source(call, rule)))
        ]
    for rule, source in sources:
        yield from source(call, rule)


_Source = Callable[[BoundCall, Rule], Iterable[Constraint]]
_kind_of_place = attrgetter("name", "space", "dtype")
_OPEN: dict[Hashable, list[tuple[Rule, _Source]]] = {}


def clauses_about(api: str, overload: str, target: str, rule: Rule) -> Iterator[tuple[Clause, str]]:
    """Each with one of its subjects. A clause is about the overloads that have all that it names."""
    spec = get_api(api)
    known = spec.names(overload)
    subjects = known - (spec.facts.keys() - spec.arguments(overload))
    for clause in rule.all_clauses:
        if clause.covers(overload, target) and all(names_in(it) <= known for it in clause.formulas):
            yield from ((clause, it) for it in clause.parameters if names_in(it) <= subjects)


@cache
def _sources(api: str, overload: str, target: str, *, only_open: bool = False) -> list[tuple[Rule, _Source]]:
    found: list[tuple[Rule, _Source]] = []
    for rule in rules_of(api, target).values():
        if rule.is_general:
            found.append((rule, _open_fields if only_open and rule.kind == "fields" else _GENERAL[rule.kind]))
        found += [(rule, _source(*it, only_open=only_open)) for it in clauses_about(api, overload, target, rule)]
    return found


@cache
def names_an_address(api: str, overload: str, target: str) -> bool:
    """Whether a rule asks more of where an operand starts than that it is aligned and inside its memory."""
    clauses = (it for rule in rules_of(api, target).values() for it in clauses_about(api, overload, target, rule))
    return any(".address" in text for clause, subject in clauses for text in (subject, *clause.formulas))


@cache
def _source(clause: Clause, subject: str, *, only_open: bool) -> _Source:
    fixed = Allowed.by(clause, {}) if clause.formulas in ([], [clause.when]) else None
    applies, value_in = clause.when and compiled(clause.when), compiled(subject)
    may_drop = only_open and not subject.endswith((".size", ".address"))

    def source(call: BoundCall, rule: Rule) -> Iterable[Constraint]:
        if applies and not applies(call):
            return ()
        value, allowed = value_in(call), fixed or Allowed.by(clause, call)
        return () if may_drop and value in allowed else (Constraint(rule, subject, value, allowed, clause.hint),)

    return source


@cache
def rows_of(api: str, overload: str, target: str) -> tuple[Signature, ...]:
    """The rows of types that have this overload."""
    spec = get_api(api)
    rows = spec.signatures.get(target, ())
    if not spec.forms:
        return rows
    return tuple(it for it in rows if any(form.overload == overload for form in spec.forms_on(target, it).values()))


@cache
def _targets(api: str, overload: str) -> Allowed:
    spec = get_api(api)
    return Allowed(choices=tuple(it for it in spec.targets if not spec.signatures or rows_of(api, overload, it)))


def _target(call: BoundCall, rule: Rule) -> Iterator[Constraint]:
    form = f"the {call.overload} form of " * (call.target.name in call.api.targets)
    hint = f"{call.target.name} has no {call.api.name}" if not form else f"it lacks {form}{call.api.name}"
    yield Constraint(rule, "target", call.target.name, _targets(call.api.name, call.overload), hint)


def _core(call: BoundCall, rule: Rule) -> Iterator[Constraint]:
    yield Constraint(rule, "core", call.core_kind, Allowed(choices=("cube",)), "launch the kernel on cube cores")


@cache
def _rows(api: str, overload: str, target: str, spaces: tuple[str, str] | None) -> Allowed:
    rows, spec = rows_of(api, overload, target), get_api(api)
    return Allowed(choices=tuple(it for it in rows if not spaces or spaces in spec.routes(target, overload, it)))


def _types(call: BoundCall, rule: Rule) -> Iterator[Constraint]:
    # With no rows the target lacks the API, which is a rule of its own.
    rows = _rows(call.api.name, call.overload, call.target.name, call.spaces if call.route else None)
    if rows.choices:
        for name, place in call.places.items():
            slot = call.api.operands[name].type
            if place.dtype.name != (wanted := call.types.get(slot, slot)):
                yield Constraint(rule, f"{name}.dtype", place.dtype.name, Allowed(choices=(wanted,)))
        yield Constraint(rule, "type", call.signature or Signature(types=call.types), rows)


def _positions(call: BoundCall, rule: Rule) -> Iterator[Constraint]:
    for name, place in call.places.items():
        yield Constraint(rule, f"{name}.space", place.space, Allowed(choices=call.api.operands[name].memory))
    if routes := routes_of(call.api.name, call.overload, call.target.name):
        taken, *others = (" to ".join(filter(None, it)) for it in (call.spaces, *routes))
        yield Constraint(rule, "route", taken, Allowed(choices=tuple(others)))


def _alignments(call: BoundCall, rule: Rule) -> Iterator[Constraint]:
    for name, place in call.places.items():
        subject, allowed = _alignment(call.api.name, call.target.name, name, place.space, place.dtype)
        yield Constraint(rule, subject, place.address, allowed)


@cache
def _alignment(api: str, target: str, name: str, space: str, dtype: DType) -> tuple[str, Allowed]:
    operand = get_api(api).operands[name]
    boundary = max(dtype.size_of(operand.aligned_elements), 1)
    if space != "GM":
        boundary = max(boundary, operand.own_alignment or get_target(target).memories[space].alignment)
    return f"{name}.address", Allowed(multiple=boundary)


def _inside_memory(call: BoundCall, rule: Rule) -> Iterator[Constraint]:
    for name, place in call.places.items():
        if not 0 <= place.address <= place.address + place.size <= place.capacity:
            hint = f"{name} is {place.memory}[{place.address}:{place.address + place.size}], of {place.capacity} bytes"
            yield Constraint(rule, f"{name}.address", place.address, Allowed(0, place.capacity), hint)
            yield Constraint(rule, f"{name}.size", place.size, Allowed(0, place.capacity - place.address), hint)


def _fields(call: BoundCall, rule: Rule) -> Iterator[Constraint]:
    for name, allowed in _limits(call.api.name, call.overload):
        yield Constraint(rule, name, it if type(it := call.args[name]) is int else call[name], allowed)


def _open_fields(call: BoundCall, rule: Rule) -> Iterable[Constraint]:
    args = call.args
    for name, allowed in _limits(call.api.name, call.overload):
        if not isinstance(it := args[name], int) or not (allowed.low or 0) <= it <= (allowed.high or 0):
            return (it for it in _fields(call, rule) if not it.holds)
    return ()


@cache
def _limits(api: str, overload: str) -> list[tuple[str, Allowed]]:
    spec = get_api(api)
    declared = ((name, spec.parameters[name]) for name in spec.arguments(overload) if name in spec.parameters)
    return [(name, Allowed(*it.limits)) for name, it in declared if it.limits]


# The kinds whose numbers are in the API's own spec. `extent` is checked on footprints, by the executor.
_GENERAL: dict[str, _Source] = {
    "target": _target,
    "core": _core,
    "type": _types,
    "position": _positions,
    "alignment": _alignments,
    "memory": _inside_memory,
    "fields": _fields,
    "extent": lambda call, rule: (),
}
_STANDING = (_target, _core, _types, _positions, _GENERAL["extent"])  # no number or address of a call changes these
