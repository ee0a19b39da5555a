"""The backend returns what the goldens accept."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from conformance import cases
from conformance.backends import Backend, run_all
from conformance.strategies.seeded import default_count, seeded_cases
from conformance.suite.conftest import ForAll
from golden.describe import mismatches
from reference_model import Case, run_case
from reference_model.numerics.formats import Bytes
from specs import UsageError


def _judge(case: Case, outputs: dict[str, Bytes]) -> list[str]:
    return mismatches(run_case(case, expectations=True).expected, outputs)


@contextmanager
def _supported(lacking: list[str]) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        lacking.append(str(error))
    except UsageError as error:
        pytest.exit(str(error), returncode=2)


def test_drawn_cases(target: str, api: str, backend: Backend, for_all: ForAll) -> None:
    lacking: list[str] = []
    judged = []

    def judge(case: Case) -> list[str]:
        with _supported(lacking):
            judged.append(_judge(case, backend.run(case)))
            return judged[-1]
        return []

    for_all(cases(api, target), judge)
    if not judged:
        pytest.skip(f"the backend lacks {lacking[0]}")


def test_default_goldens(target: str, api: str, backend: Backend) -> None:
    drawn = list(seeded_cases(api, target, 0, range(default_count(api, target))))
    lacking: list[str] = []
    results = run_all(backend, drawn)
    for number, case in enumerate(drawn):
        with _supported(lacking):
            # A batch ends at the first case that the backend lacks, and the rest go one by one.
            if problems := _judge(case, backend.run(case) if lacking else next(results)):
                lines = [f"case {api}-{number:05d} of `ascheck generate`", *problems, repr(case)]
                pytest.fail("\n".join(lines), pytrace=False)
    if len(lacking) == len(drawn):
        pytest.skip(f"the backend lacks {lacking[0]}")
