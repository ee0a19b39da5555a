"""Gives each test the targets, APIs and backend that the command line asks for."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conformance.fuzz.checker import MODEL, CaseChecker
from conformance.suite.known_failures import mark_known_failures
from reference_model.profiles import Profile, load_profile
from specs import UsageError, get_target, list_apis
from specs.catalog import DEFAULT_TARGET, shipped

Judge = Callable[[Any], list[str]]
ForAll = Callable[[st.SearchStrategy[Any], Judge], None]


def chosen_targets(config: pytest.Config) -> list[str]:
    name = config.getoption("--ascend-target", None) or DEFAULT_TARGET
    try:
        return list(shipped().targets) if name == "all" else [get_target(name).name]
    except UsageError as error:
        pytest.exit(str(error), returncode=2)


def chosen_backend(config: pytest.Config) -> str:
    return str(config.getoption("--ascend-backend", MODEL))


def chosen_profile(config: pytest.Config) -> Profile | None:
    if not (path := config.getoption("--ascend-profile", None)):
        return None
    try:
        if len(targets := chosen_targets(config)) > 1:
            raise UsageError("a profile is of one target; name that one with --ascend-target")
        return load_profile(Path(path), targets[0])
    except UsageError as error:
        pytest.exit(str(error), returncode=2)


def marks_for(target: str) -> list[pytest.MarkDecorator]:
    return [] if target == DEFAULT_TARGET else [pytest.mark.older_chip]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slow: takes many seconds")
    config.addinivalue_line("markers", "sweep: goes through every type, form, rule or input")
    config.addinivalue_line("markers", "older_chip: is for another target than the default")


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """The model cannot fail against its own goldens."""
    return True if collection_path.name == "test_backend.py" and chosen_backend(config) == MODEL else None


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test of `api` runs for each API of each target, narrowed by its module's `applies_to`."""
    if "api" in metafunc.fixturenames:
        applies = getattr(metafunc.module, "applies_to", lambda api: True)
        pairs = [
            pytest.param(it, api.name, marks=marks_for(it))
            for it in chosen_targets(metafunc.config)
            for api in list_apis(it)
            if api.forms and applies(api)
        ]
        metafunc.parametrize(("target", "api"), pairs)


@pytest.hookimpl(tryfirst=True)  # before -k leaves tests out, so that their entries still match
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    chosen_profile(config)  # a bad one is refused even where no test would read it
    if path := config.getoption("--ascend-known-failures", None):
        mark_known_failures(Path(path), items)


@pytest.fixture(scope="session")
def checker(pytestconfig: pytest.Config) -> Iterator[CaseChecker]:
    try:
        with closing(CaseChecker(chosen_backend(pytestconfig), math.inf, chosen_profile(pytestconfig))) as opened:
            yield opened
    except UsageError as error:
        pytest.exit(str(error), returncode=2)


@pytest.fixture
def model_only(pytestconfig: pytest.Config) -> None:
    if chosen_backend(pytestconfig) != MODEL:
        pytest.skip("judges the model, not a backend")


@pytest.fixture
def for_all(pytestconfig: pytest.Config) -> ForAll:
    """Applies a judge to drawn cases, and shrinks the first that fails. Seeded, unless --hypothesis-seed is given."""
    chosen = settings(
        max_examples=pytestconfig.getoption("--ascend-examples", 20),
        derandomize=pytestconfig.getoption("--hypothesis-seed", None) is None,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
    )

    def run(strategy: st.SearchStrategy[Any], judge: Judge) -> None:
        __tracebackhide__ = True

        @chosen
        @given(strategy)
        def holds(case: object) -> None:
            __tracebackhide__ = True
            if problems := judge(case):
                raise AssertionError("\n".join([*problems, repr(case)]))

        holds()

    return run
