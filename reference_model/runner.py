"""Runs a case on the model."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import groupby, islice

import numpy as np

from reference_model.arithmetic.pooling import Pool
from reference_model.checked_case import CheckedCase, Outcome, issue_calls, structure_of
from reference_model.errors import RuleError
from reference_model.expectations.claims import Expected
from reference_model.expectations.ledger import Ledger
from reference_model.machine.core import Device
from reference_model.machine.pipes import Step
from reference_model.record import Call, Case
from specs import get_api, get_target

_MOST_POOLED = 32

_Check = Callable[..., CheckedCase]


def run_case(case: Case, *, expectations: bool = False, auto_sync: bool = True) -> Outcome:
    """Runs one case, or raises RuleError."""
    return CheckedCase(case, expectations=expectations, auto_sync=auto_sync).run(case, is_last=True)


def readings_of(case: Case) -> list[tuple[Call, Expected]]:
    """What scalar code reads in a case, each with the call that reads it. Nothing is printed."""
    checked = CheckedCase(case, expectations=True, quiet=True)
    checked.run(case)
    return checked.readings()


def quiet_expectations(case: Case) -> dict[str, Expected]:
    return CheckedCase(case, expectations=True, quiet=True).run(case).expected


def run_cases(cases: Iterable[Case]) -> Iterator[tuple[Case, Outcome | RuleError]]:
    """Runs cases with expectations. Neighbours that differ only in their data are checked once."""
    return _one_by_one(cases, partial(CheckedCase, expectations=True))


def expectations_of(
    cases: Iterable[Case], *, have_no_race: bool = False
) -> Iterator[tuple[Case, dict[str, Expected] | RuleError]]:
    """What `run_cases` expects. It looks ahead, so that neighbours which allow it can run at once.

    Cases that have run before are known to `have_no_race`.
    """
    check = partial(CheckedCase, expectations=True, has_no_race=have_no_race)
    for target, alike in groupby(cases, lambda it: _goes_by_lane(it) and it.target):
        for case, it in _pooled(alike, check, target) if target else _stacked(alike, check):
            yield case, it.expected if isinstance(it, Outcome) else it


def _goes_by_lane(case: Case) -> bool:
    return bool(case.api) and get_api(case.api).executor == "function"


def _pooled(cases: Iterator[Case], check: _Check, target: str) -> Iterator[tuple[Case, Outcome | RuleError]]:
    while some := list(islice(cases, _MOST_POOLED)):
        pool, ledger = Pool(), Ledger(get_target(target).name)
        checked, rehearsed = None, list[CheckedCase | None]()
        for case in some:
            try:
                if checked is None or not checked.fits(case):
                    checked = check(case, shared=(ledger, pool))
                checked.perform(case)
            except RuleError:  # it is raised again below
                checked = None
            rehearsed.append(checked)
        pool.end_rehearsal()
        for case, checked in zip(some, rehearsed, strict=True):
            yield from _one_by_one([case], check, checked)


def _stacked(cases: Iterable[Case], check: _Check) -> Iterator[tuple[Case, dict[str, Expected] | Outcome | RuleError]]:
    for _, neighbours in groupby(cases, structure_of):
        alike, checked, stack = list(neighbours), None, None
        with suppress(RuleError):  # it is raised again for each case
            stack = len(alike) > 1 and (checked := check(alike[0])).stack()
        if checked and stack and stack.most > 1:
            for some in (alike[at : at + stack.most] for at in range(0, len(alike), stack.most)):
                yield from zip(some, checked.run_stacked(stack, some), strict=True)
        else:
            yield from _one_by_one(alike, check, checked)


def _one_by_one(
    cases: Iterable[Case], check: _Check, checked: CheckedCase | None = None
) -> Iterator[tuple[Case, Outcome | RuleError]]:
    for case in cases:
        try:
            if checked is None or not checked.fits(case):
                checked = check(case)
            yield case, checked.run(case)
        except RuleError as error:
            yield case, error


@contextmanager
def among_many_cases() -> Iterator[None]:
    """A case leaves few cycles behind, and looking for them as often as Python does takes a tenth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(20_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def on_other_data(case: Case) -> Callable[[Case], Outcome]:
    """Runs cases that differ from this one in their data alone, without checking their calls again."""
    checked = CheckedCase(case, expectations=False)
    return lambda other: checked.run(other) if checked.fits(other) else run_case(other)


@np.errstate(all="ignore")
def broken_rules(case: Case, *, auto_sync: bool = True) -> set[str]:
    """Every error-level rule that the case breaks, as far as it has a meaning after the first."""
    steps: list[Step] = []
    device = Device(get_target(case.target), steps.append, survey=True, auto_sync=auto_sync)
    broken = set()
    try:
        issue_calls(device, case)
        device.diagnostics.stop_after_errors()
        # A few rules are about data, such as the scales in a table.
        for step in steps:
            step()
    except RuleError as error:
        broken.add(error.rule)
    return broken | {it.rule.name for it in device.diagnostics.findings if it.rule.severity == "error"}
