"""Each illegal case is refused under its own rule, and breaks no other."""

import pytest

from conformance import ModelBackend, cases
from conformance.strategies.seeded import seeded_cases
from conformance.strategies.structures import breaches
from conformance.suite.conftest import ForAll
from reference_model import Case, RuleError
from reference_model.runner import broken_rules

pytestmark = pytest.mark.usefixtures("model_only")


def _judge(case: Case) -> list[str]:
    with pytest.raises(RuleError) as refusal:
        ModelBackend().run(case)
    broken = broken_rules(case) | {refusal.value.rule}
    return [] if broken == {case.broken_rule} else [f"it breaks {', '.join(sorted(broken))}"]


def test_drawn_cases(target: str, api: str, for_all: ForAll) -> None:
    for_all(cases(api, target, illegal=True), _judge)


def test_every_rule(target: str, api: str) -> None:
    for case in seeded_cases(api, target, 0, range(2 * len(breaches(api, target))), illegal=True):
        assert not _judge(case), repr(case)
