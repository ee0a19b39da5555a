"""Each illegal case is refused under its own rule, and breaks no other."""

import pytest

from conformance import cases
from conformance.judges import against_rule
from conformance.strategies.breaker import breaches
from conformance.strategies.seeded import seeded_cases
from conformance.suite.conftest import ForAll

pytestmark = pytest.mark.usefixtures("model_only")


def test_drawn_cases(target: str, api: str, for_all: ForAll) -> None:
    for_all(cases(api, target, illegal=True), against_rule)


@pytest.mark.slow
@pytest.mark.sweep
def test_every_rule(target: str, api: str) -> None:
    for case in seeded_cases(api, target, 0, range(2 * len(breaches(api, target))), illegal=True):
        assert not against_rule(case), repr(case)
