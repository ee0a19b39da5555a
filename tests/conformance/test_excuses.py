"""A goal is excused by the smallest call that the families know. A search for a smaller one must find none."""

import random
from collections import defaultdict
from contextlib import suppress

import pytest

from conformance.cli.options import chosen_apis
from conformance.coverage.aiming import CANNOT_BE_BUILT, aims_at, likeness
from conformance.coverage.reading import Reader, reaches
from conformance.coverage.reasons import reason, within_reach
from conformance.strategies.choices import Chooser
from conformance.strategies.families import build
from conformance.strategies.kernel import AT_THE_START, GM_BYTES, after_setters, bound
from golden import Golden
from reference_model import RuleError, run_case
from specs import get_target

TRIES = 120


class MostlySimplest(Chooser):
    def __init__(self, seed):
        self._dice = random.Random(seed)
        self._share = self._dice.choice((0.15, 0.4, 1))

    def below(self, bound):
        return self._dice.randrange(bound) if bound > 1 and self._dice.random() < self._share else 0


def first_excused(api, target):
    """Of each field, the least size that is said not to fit, with the variants that might meet it."""
    fields = defaultdict(list)
    candidates = within_reach(api, target, lambda it: it.kind == "limits" and 0 < it.values[-1][1] <= GM_BYTES)
    for goal in sorted(candidates, key=lambda it: it.values[-1][1]):
        fields[goal.values[:-1], goal.values[-1][0]].append(goal)
    for own in fields.values():
        if goal := next((it for it in own if reason(api, target, it)), None):
            yield goal, list({likeness(it): it for it in candidates[goal]}.values())


def repeats_overlap(case):
    (core,), target = case.cores, get_target(case.target)
    at, call = next((at, it) for at, it in enumerate(core.calls) if it.api == case.api and not it.staging)
    registers = after_setters(AT_THE_START, core.calls[:at], target)
    return any(size > reach for *_, reach, size in reaches(bound(call, target, registers, core.kind)))


def counterexample(goal, variants):
    for seed in range(TRIES):
        variant = variants[seed % len(variants)]
        with suppress(*CANNOT_BE_BUILT, RuleError):
            template = build(MostlySimplest(seed), variant, aims_at(variant, [goal], least=True))
            case = template.with_data(template.recipes[0], 0)
            if "overlap" in reason(case.api, case.target, goal) and repeats_overlap(case):
                continue
            if Reader({goal}).exercised(Golden("", case, run_case(case, expectations=True).expected)):
                return case.cores[0].calls
    return None


def false_excuses(api, target):
    return {str(goal): found for goal, own in first_excused(api, target) if (found := counterexample(goal, own))}


@pytest.mark.parametrize(
    ("api", "target"),
    [
        *((it, "a2") for it in ("LayerNorm", "LayerNormGrad", "AdjustSoftMaxRes", "WholeReduceMax", "GatherMask")),
        ("DataCopyEnhanced", "910a"),
    ],
)
def test_no_call_meets_a_size_that_is_said_not_to_fit(api, target):
    assert list(first_excused(api, target))
    assert false_excuses(api, target) == {}


@pytest.mark.slow
@pytest.mark.parametrize("target", ["a2", "310p", "910a"])
def test_no_call_of_any_api_meets_a_size_that_is_said_not_to_fit(target):
    assert {api: found for api in chosen_apis((), target) if (found := false_excuses(api, target))} == {}
