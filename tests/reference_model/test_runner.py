"""The quick ways to a case's expectations give what the plain way does."""

import pytest

from conformance.strategies.seeded import seeded_cases
from reference_model import RuleError, run_case
from reference_model.execution.stacking import Stack
from reference_model.runner import expectations_of
from specs.catalog import list_apis

ELEMENTWISE = [(it.name, chip) for chip in ("a2", "310p", "910a") for it in list_apis(chip) if it.executor == "vector"]
QUICK = [("Add", "a2"), ("Exp", "310p"), ("Cast", "a2"), ("Axpy", "910a"), ("Log", "a2")]


def alone(case):
    return run_case(case, expectations=True).expected


@pytest.fixture
def stacked(monkeypatch):
    rows, run = [], Stack.run
    monkeypatch.setattr(Stack, "run", lambda self, *given: (rows.append(given[0]), run(self, *given))[1])
    return rows


@pytest.mark.parametrize(
    ("api", "target"), [it if it in QUICK else pytest.param(*it, marks=pytest.mark.slow) for it in ELEMENTWISE]
)
def test_cases_that_run_at_once_expect_what_they_do_alone(api, target):
    for case, expected in expectations_of(seeded_cases(api, target, 3, range(32))):
        assert expected == alone(case)


def test_only_work_that_goes_by_lane_runs_at_once(stacked):
    list(expectations_of(seeded_cases("ReduceSum", "a2", 0, range(16))))
    assert not stacked
    list(expectations_of(seeded_cases("Mul", "a2", 0, range(16))))
    assert max(stacked) == 4


def test_each_of_several_illegal_cases_that_are_alike_gets_its_error():
    (case,) = seeded_cases("Add", "a2", 0, range(1), illegal=True)
    outcomes = [it for _, it in expectations_of([case, case])]
    assert [(type(it), it.rule) for it in outcomes] == [(RuleError, case.broken_rule)] * 2


@pytest.mark.parametrize("api", ["Exp", "Cast"])
def test_a_long_output_has_the_same_claims_when_it_is_taken_in_stretches(api, monkeypatch):
    cases = list(seeded_cases(api, "a2", 0, range(0, 60, 5)))
    whole = [alone(it) for it in cases]
    monkeypatch.setattr("reference_model.runner._STRETCH_BYTES", 32)
    assert [alone(it) for it in cases] == whole
