"""Every error rule of every API has an illegal case that breaks it alone."""

import pytest

from conformance.strategies.breaker import breaches, build_illegal
from conformance.strategies.choices import Simplest
from conformance.strategies.draft import UnreachableError
from conformance.strategies.seeded import seeded_cases
from reference_model.runner import broken_rules
from specs import list_apis
from specs.catalog import get_rule, shipped

TARGETS = list(shipped().targets)
ERRORS = [it for it in shipped().rules.values() if it.severity == "error"]


def errors(api, target):
    """From the spec alone. A rule on some types is not about an API that has none of them on this target."""
    types = {name for row in api.signatures.get(target, ()) for name in row.types.values()}
    return [it.name for it in api.rules_on(target) if it.severity == "error" and (not it.types or types & {*it.types})]


def check(api, target, number, seed=1):
    (case,) = seeded_cases(api.name, target, seed, range(number, number + 1), illegal=True)
    assert broken_rules(case) == {case.broken_rule} == {errors(api, target)[number]}, repr(case)
    if case.broken_rule != "api-on-target" and api.operands:
        assert any(it.api == api.name for core in case.cores for it in core.calls), repr(case)


@pytest.mark.parametrize("target", TARGETS)
def test_each_rule_is_broken_alone_by_one_of_its_apis(target):
    places = {
        rule: (api, target, number)
        for api in list_apis(target)
        if api.forms
        for number, rule in enumerate(errors(api, target))
    }
    for place in places.values():
        check(*place)
    listed = {it.name for api in list_apis(target) for it in api.rules_on(target)}
    left = [it for it in ERRORS if it.name not in places]
    assert [it.name for it in left if it.name in listed and not it.types] == []


def test_each_error_rule_belongs_to_an_api_that_has_cases():
    listed = {it.name for api in list_apis() if api.forms for it in api.rules}
    assert {it.name for it in ERRORS} <= listed


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_each_rule_of_each_api_is_broken_alone(target):
    for api in (it for it in list_apis(target) if it.forms):
        assert len(breaches(api.name, target)) == len(errors(api, target)) > 0
        for number in range(len(errors(api, target))):
            check(api, target, number)


def test_a_rule_that_the_api_cannot_break_is_refused():
    with pytest.raises(UnreachableError, match="no case of Transpose on a2 breaks field-range alone"):
        build_illegal(Simplest(), "Transpose", "a2", get_rule("field-range"))
