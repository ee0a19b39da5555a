"""Runs the cases that were built for goals. Such a case may prove illegal, or judge nothing."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance.coverage.aiming import CANNOT_BE_BUILT
from conformance.coverage.reading import judges_a_result
from conformance.strategies.template import Template
from golden import Golden
from reference_model import RuleError
from reference_model.runner import expectations_of


class Attempt(NamedTuple):
    template: Template
    recipe: str
    seed: int


def goldens_of(attempts: Sequence[Attempt]) -> list[Golden | None]:
    """None for a case that breaks a rule, is not modelled, or judges no result."""
    found: list[Golden | None] = []
    with suppress(*CANNOT_BE_BUILT):
        for case, outcome in expectations_of([it.template.with_data(it.recipe, it.seed) for it in attempts]):
            golden = None if isinstance(outcome, RuleError) else Golden("", case, outcome)
            found.append(golden if golden and judges_a_result(golden) else None)
    if len(attempts) == 1:
        return found or [None]
    return found + [goldens_of([it])[0] for it in attempts[len(found) :]]  # the fault may lie in any of these


def has_an_unjudged_result(golden: Golden) -> bool:
    """Some output holds results, and nothing is claimed of any of them."""
    return any({claim.kind for claim in it.claims if claim.bases} == {"undefined"} for it in golden.expected.values())
