"""The backend returns what the goldens accept."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from conformance import cases
from conformance.coverage.tour import default_goldens
from conformance.fuzz.checker import CaseChecker, Check, Failure
from conformance.suite.conftest import ForAll
from golden.verdicts.counting import NOTHING_TO_JUDGE
from golden.verdicts.differences import input_lines
from reference_model import Case
from specs import UsageError


@contextmanager
def _counted(request: pytest.FixtureRequest) -> Iterator[list[Check]]:
    """Reports how many elements the checks judged. A test that judged none is skipped."""
    checks: list[Check] = []
    try:
        yield checks
    except UsageError as error:
        pytest.exit(str(error), returncode=2)
    finally:
        request.node.user_properties.append(("judged_elements", sum(it.judged for it in checks)))
    if not any(it.judged for it in checks):
        pytest.skip(next((f"the backend lacks {it.lacks}" for it in checks if it.state == "lacking"), NOTHING_TO_JUDGE))


def test_drawn_cases(
    target: str, api: str, checker: CaseChecker, for_all: ForAll, request: pytest.FixtureRequest
) -> None:
    failed: list[tuple[Case, Failure]] = []  # the last, which is the smallest

    def judge(case: Case) -> list[str]:
        if failed and failed[0][1].kind == "crash":  # each crash costs a new process, so the first is not shrunk
            return [failure.detail for it, failure in failed if it == case]
        checks.append(check := checker.check(case))
        if check.failure:
            failed[:] = [(case, check.failure)]
        return [check.failure.detail] if check.failure else []

    with _counted(request) as checks:
        try:
            for_all(cases(api, target), judge)
        except AssertionError as error:
            for line in (line for case, it in failed for line in input_lines(case, it.wrong, checker.profile)):
                error.add_note(line)
            raise


@pytest.mark.sweep
def test_default_goldens(target: str, api: str, checker: CaseChecker, request: pytest.FixtureRequest) -> None:
    drawn = {it.id: it.case for it in default_goldens(api, target, 0)}
    with _counted(request) as checks:
        for (name, case), check in zip(drawn.items(), checker.check_all(list(drawn.values())), strict=True):
            checks.append(check)
            if check.failure:
                detail = checker.explained(case, check.failure)
                lines = [f"case {name} of `ascheck generate`", detail, repr(case)]
                pytest.fail("\n".join(lines), pytrace=False)
