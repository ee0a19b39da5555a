"""Holds the cases of a golden file to today's model."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal

import numpy as np

from golden import Golden, GoldenFile
from golden.describe import accepted_text, claim_text, mismatches
from golden.verdicts.reruns import expected_on, in_batches, stored_profile
from reference_model import Case, Expected, RuleError
from reference_model.checked_case import Outcome
from reference_model.numerics import formats
from reference_model.numerics.formats import Mask
from reference_model.profiles import Profile
from reference_model.runner import run_cases
from specs import UsageError
from specs.release import VERSION

# A looser case accepts all that the model does, so it fails no device that a new golden would pass.
Standing = Literal["same", "looser", "different"]
_Result = Outcome | RuleError | UsageError


def recompute(file: GoldenFile) -> Iterator[tuple[Golden, Standing, list[str]]]:
    """Each case, with lines that tell how it differs. Only a file of another release may be looser."""
    formats.require_ieee_host()
    profile = stored_profile(file)
    for batch in in_batches(file):
        for golden, result in zip(batch, _results(it.case for it in batch), strict=True):
            if profile and not golden.case.broken_rule:
                with suppress(RuleError, UsageError):  # the run without the profile has met it too
                    result = _under_profile(golden.case, profile)
            yield golden, *_standing(golden, result, may_be_looser=file.release != VERSION)


def _under_profile(case: Case, profile: Profile) -> Outcome:
    expected = expected_on(case, profile)
    return Outcome({name: formats.pack(it.values, it.dtype) for name, it in expected.items()}, expected, [])


def _results(cases: Iterable[Case]) -> Iterator[_Result]:
    """A case that the model cannot run at all does not hide those after it."""
    rest = iter(cases)
    while True:
        try:
            yield from (result for _, result in run_cases(rest))
            return
        except UsageError as error:
            yield error


def _standing(golden: Golden, result: _Result, *, may_be_looser: bool) -> tuple[Standing, list[str]]:
    rule = golden.case.broken_rule
    if isinstance(result, RuleError) and result.rule == rule:
        return "same", []
    if rule or not isinstance(result, Outcome):
        said = "legal" if isinstance(result, Outcome) else result
        return "different", [f"stored as {f'breaking {rule}' if rule else 'legal'}, but the model says: {said}"]
    changed = {name: stored for name, stored in golden.expected.items() if stored != result.expected[name]}
    if not changed:
        refused = mismatches(golden.expected, result.outputs)  # by the model's own claims
        return "different" if refused else "same", refused
    if may_be_looser:
        lines = [line for name, stored in changed.items() for line in _overclaims(name, stored, result.expected[name])]
        return "different" if lines else "looser", lines
    return "different", mismatches(changed, result.outputs) or [
        f"{name}: the stored bits, bounds or evidence are not the model's" for name in changed
    ]


def _overclaims(name: str, stored: Expected, fresh: Expected) -> list[str]:
    wrong = np.flatnonzero(~(_covers(stored, fresh) & stored.accepts(stored.values)))
    return [
        f"{name}: {wrong.size} elements could fail a correct device. Element {at} is stored as "
        f"{accepted_text(stored, at)}, but the model says {accepted_text(fresh, at)} ({claim_text(fresh.claim(at))})"
        for at in wrong[:1].tolist()
    ]


def _covers(stored: Expected, fresh: Expected) -> Mask:
    """Where the stored claim accepts every value that the fresh one does."""
    is_range = ~(fresh.where("any-nan") | fresh.where("undefined"))
    ends = stored.accepts(fresh.low) & stored.accepts(fresh.high)
    return stored.where("undefined") | (stored.where("any-nan") & fresh.where("any-nan")) | (is_range & ends)
