"""Chooses the builder for an API, and the rule that an illegal case breaks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from msgspec.structs import replace as replace_field

from conformance.strategies import cube, exchanges, high_level, irregular, moves, setters, vector
from conformance.strategies.breakers import Breaker, breaker_for
from conformance.strategies.choices import Chooser
from conformance.strategies.programs import drawing
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants
from specs import get_api
from specs.schema import Rule

_BUILDERS: dict[str, Callable[[Chooser, Variant], Template]] = {
    "vector": vector.draw_template,
    "move": moves.draw_template,
    "setter": setters.draw_template,
    "shape": setters.draw_shaped,
    "function": high_level.draw_template,
    "mean": high_level.draw_template,
    "irregular": irregular.draw_template,
    "cores": exchanges.draw_template,
    "cube": cube.draw_template,
    "program": drawing.draw_template,
}


@dataclass(frozen=True)
class Breach:
    """A rule, and the variants in which it can be broken alone."""

    rule: Rule
    breaker: Breaker
    variants: tuple[Variant, ...]


def draw_legal(choose: Chooser, variant: Variant) -> Template:
    return _BUILDERS[variant.api.executor](choose, variant)


@cache
def breaches(api: str, target: str) -> tuple[Breach, ...]:
    spec = get_api(api, target)
    if spec.governs and spec.executor != "cube":
        # A setter has few rules of its own, so its illegal cases break one of a call that it governs.
        found = (it for name in spec.governs if target in get_api(name).targets for it in breaches(name, target))
        return tuple({it.rule.name: it for it in found}.values())
    breakers = [(rule, breaker_for(spec.executor, rule)) for rule in spec.rules_on(target) if rule.severity == "error"]
    return tuple(
        Breach(rule, breaker, fitting)
        for rule, breaker in breakers
        if breaker and (fitting := tuple(it for it in variants(api, target) if breaker.fits(it, rule)))
    )


def draw_illegal(choose: Chooser, api: str, breach: Breach) -> Template:
    template = breach.breaker.apply(choose, choose.pick(breach.variants), breach.rule)
    return replace(template, case=replace_field(template.case, api=api, broken_rule=breach.rule.name))
