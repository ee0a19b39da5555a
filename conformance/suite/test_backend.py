"""The backend returns what the goldens accept."""

import pytest

from conformance import cases
from conformance.backends import Backend
from conformance.strategies.seeded import default_count, seeded_cases
from conformance.suite.conftest import ForAll
from golden.describe import mismatches
from reference_model import Case, run_case


def _judge(backend: Backend, case: Case) -> list[str]:
    return mismatches(run_case(case, expectations=True).expected, backend.run(case))


def test_drawn_cases(target: str, api: str, backend: Backend, for_all: ForAll) -> None:
    for_all(cases(api, target), lambda case: _judge(backend, case))


def test_default_goldens(target: str, api: str, backend: Backend) -> None:
    for number, case in enumerate(seeded_cases(api, target, 0, range(default_count(api, target)))):
        if problems := _judge(backend, case):
            pytest.fail(
                "\n".join([f"case {api}-{number:05d} of `ascheck generate`", *problems, repr(case)]),
                pytrace=False,
            )
