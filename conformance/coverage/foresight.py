"""What the formulas of a spec say before a call is drawn, when only its variant and a few of its values are known."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from typing import Any

from conformance.strategies.variants import Variant
from reference_model.execution.allowed import Allowed
from reference_model.execution.rules import clauses_about
from specs import get_api
from specs.formulas import GOAL_NAMES, names_in, value_of
from specs.schema import Clause, Rule

# A formula fails so on what is not known. Of an array, only the greatest number is.
_UNKNOWN = (KeyError, AttributeError, TypeError, ArithmeticError)
_STAND_INS: dict[object, Variant] = {}


class Known:
    """The names of the formulas, for the calls of a variant that have these values and a result to judge."""

    def __init__(self, variant: Variant, values: Mapping[str, Any]) -> None:
        self.variant, self._values = variant, values

    def __getitem__(self, name: str) -> Any:
        if name in self._values:
            return self._values[name]
        api, fixed = self.variant.api, _fixed(self.variant)
        if name in fixed:
            return fixed[name]
        if name in api.arguments(self.variant.form.overload):
            raise KeyError(name)
        return value_of(api.derived[name], self) if name in api.derived else api.facts[name]

    def truth(self, formula: str) -> bool | None:
        """None where it depends on what is not known."""
        decisive, parts = _terms(formula)
        if parts:
            found = [self.truth(it) for it in parts]
            return decisive if decisive in found else None if None in found else not decisive
        try:
            return bool(value_of(formula, self))
        except _UNKNOWN:
            return None

    def allowed(self, subject: str) -> Allowed:
        """By the rules that hold for all these calls."""
        found = Allowed()
        for _, allowed in self._constraints(subject):
            found &= allowed
        return found

    def broken_rule(self) -> str:
        """One that none of these calls keeps."""
        for subject in _knowable(self.variant, frozenset(self._values)):
            try:
                value = value_of(subject, self)
                for rule, allowed in self._constraints(subject):
                    if value not in allowed:
                        return rule.name
            except _UNKNOWN:
                continue
        return ""

    def _constraints(self, subject: str) -> Iterator[tuple[Rule, Allowed]]:
        for rule, clause in _clauses(*_key(self.variant)).get(subject, ()):
            if rule.is_for(_types(self.variant)) and (not clause.when or self.truth(clause.when)):
                with suppress(*_UNKNOWN):
                    yield rule, Allowed.by(clause, self)


@cache
def bearing_on(api: str, formulas: tuple[str, ...], names: frozenset[str]) -> list[str]:
    """Those that these names can decide: each needs one of them, or no more than a variant."""
    spec = get_api(api)
    varying = spec.parameters.keys() - {*spec.slots} | GOAL_NAMES - {"target", "type", "form", "calls"}
    return [it for it in formulas if _needs(api, it) & names or not _needs(api, it) & varying]


@cache
def stand_in(variant: Variant, names: frozenset[str]) -> Variant:
    """The first variant that differs in nothing that the formulas about these names ask for."""
    api, key = variant.api, _key(variant)
    rules = [it for subject in _subjects(*key, names) for it in _clauses(*key)[subject]]
    declared = (*api.unmodelled_calls.values(), *(it for some in api.out_of_reach.values() for it in some))
    formulas = [*bearing_on(api.name, declared, names), *_subjects(*key, names)]
    formulas += [it for _, clause in rules for it in clause.formulas]
    needed, types = {name for it in formulas for name in _needs(api.name, it)}, _types(variant)
    fixed = _fixed(variant) | {"type": (variant.signature, variant.mode), "form": variant.form_name}
    values = [repr(fixed[it]) for it in sorted(needed & fixed.keys() - {"api", "target"})]
    typed = (rule.is_for(types) for rule, _ in rules)
    return _STAND_INS.setdefault((*key, variant.form.route, names, *values, *typed), variant)


@cache
def _needs(api: str, formula: str) -> frozenset[str]:
    """Its names, and those of the derived numbers among them."""
    derived, found = get_api(api).derived, names_in(formula)
    while more := {name for it in found & derived.keys() for name in names_in(derived[it])} - found:
        found |= more
    return found


@cache
def _subjects(api: str, overload: str, target: str, names: frozenset[str]) -> list[str]:
    return [
        subject
        for subject, own in _clauses(api, overload, target).items()
        if any(_needs(api, it) & names for _, clause in own for it in (subject, *clause.formulas))
    ]


@cache
def _knowable(variant: Variant, names: frozenset[str]) -> list[str]:
    """The subjects that these names bear on, without the arguments that neither the names nor the variant give."""
    unknown = {*variant.api.arguments(variant.form.overload)} - names - _fixed(variant).keys()
    return [it for it in _subjects(*_key(variant), names) if it not in unknown]


def _types(variant: Variant) -> set[str]:
    return {*variant.signature.types.values()} if variant.signature else set()


def _key(variant: Variant) -> tuple[str, str, str]:
    return variant.api.name, variant.form.overload, variant.target.name


@cache
def _fixed(variant: Variant) -> dict[str, Any]:
    api, form = variant.api, variant.form
    found: dict[str, Any] = {"api": api, "target": variant.target, "overload": form.overload, "has_work": True}
    found |= form.args
    found |= {api.mode_parameter: variant.mode} if variant.mode else {}
    if variant.signature:
        found |= {"row": variant.signature, **{it: variant.slot(it) for it in api.slots}}
        for name in (it for it in api.arguments(form.overload) if it in api.operands):
            memory = api.operands[name].memory
            space = getattr(form.route, name, "") or (memory[0] if len(memory) == 1 else "")
            found[name] = SimpleNamespace(dtype=variant.dtype(name), **({"space": space} if space else {}))
    return found


@cache
def _terms(formula: str) -> tuple[bool, list[str]]:
    """Those of an `and` or an `or`, and the value with which one of them decides it."""
    node = ast.parse(formula, mode="eval").body
    if not isinstance(node, ast.BoolOp):
        return False, []
    return isinstance(node.op, ast.Or), [ast.unparse(it) for it in node.values]


@cache
def _clauses(api: str, overload: str, target: str) -> dict[str, list[tuple[Rule, Clause]]]:
    """Of the error rules, by their subjects."""
    found: dict[str, list[tuple[Rule, Clause]]] = {}
    for rule in (it for it in get_api(api).rules_on(target) if it.severity == "error"):
        for clause, subject in clauses_about(api, overload, target, rule):
            found.setdefault(subject, []).append((rule, clause))
    return found
