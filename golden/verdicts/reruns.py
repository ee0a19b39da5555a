"""A stored case, run again on the model under other readings of the assumptions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from golden.store.encoding import Golden
from golden.store.reader import GoldenFile
from reference_model import Case, Claim, Expected, RuleError, assuming, run_case
from reference_model.alternatives import following
from reference_model.expectations.claims import claimed, make_claim
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from reference_model.profiles import Profile, checked_profile
from reference_model.runner import expectations_of
from specs import get_dtype
from specs.catalog import shipped

PROBE_PREFIX = "probe-"
_BATCH_CASES, _BATCH_BYTES = 32, 1 << 22

Alternatives = Mapping[str, str]  # by assumption; one that is absent holds as stated


def resting_on(expected: Expected, assumption: str) -> Mask:
    return claimed(expected, lambda claim: assumption in claim.assumptions)


def assumptions_of(expected: Mapping[str, Expected]) -> set[str]:
    return {name for it in expected.values() for claim in it.claims for name in claim.assumptions}


def expected_under(case: Case, chosen: Alternatives) -> dict[str, Expected] | None:
    """None where the case would break a rule, as it may when an alternative moves its addresses."""
    try:
        with assuming(chosen):
            return run_case(case, expectations=True).expected
    except RuleError:
        return None


def stored_profile(file: GoldenFile) -> Profile | None:
    """The profile that the file was made under."""
    content = file.provenance.get("profile")
    return None if content is None else checked_profile(content, file.target, f"the profile in {file.path}")


def expected_on(case: Case, profile: Profile | None) -> dict[str, Expected]:
    """What the profile's chip must give. Nothing is claimed of a legal case that its readings make illegal."""
    try:
        with following(profile):
            return run_case(case, expectations=True).expected
    except RuleError:
        if not profile or expected_under(case, {}) is None:
            raise
    return unclaimed(case, make_claim("undefined", frozenset(["illegal-under-profile"])))


def in_batches(goldens: Iterable[Golden]) -> Iterator[list[Golden]]:
    """Neighbours that are run again together share their checks. A large case ends its batch, to bound the memory."""
    batch, size = [], 0
    for golden in goldens:
        batch.append(golden)
        size += sum(it.size for it in golden.case.buffers)
        if len(batch) == _BATCH_CASES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def expected_again(cases: Sequence[Case], profile: Profile | None) -> list[dict[str, Expected] | None]:
    """As `expected_on` has them. None for a case that breaks a rule, which may be newer than its file."""
    with following(profile):
        outcomes = [it for _, it in expectations_of(cases, have_no_race=True)]
    found: list[dict[str, Expected] | None] = [None] * len(cases)
    for at, (case, outcome) in enumerate(zip(cases, outcomes, strict=True)):
        with suppress(RuleError):
            expected = expected_on(case, profile) if isinstance(outcome, RuleError) else outcome
            found[at] = None if case.broken_rule else expected
    return found


def expecting(golden: Golden, expected: dict[str, Expected] | None) -> Golden:
    return golden if expected is None else replace(golden, expected=expected)


def remade(goldens: Sequence[Golden], profile: Profile | None) -> list[Golden]:
    return list(map(expecting, goldens, expected_again([it.case for it in goldens], profile)))


def unclaimed(case: Case, reason: Claim) -> dict[str, Expected]:
    found = {}
    for buffer in (it for it in case.buffers if it.role != "in"):
        values = formats.unpack(np.zeros(buffer.size, np.uint8), dtype := get_dtype(buffer.dtype))
        found[buffer.name] = Expected(dtype, values, (reason,), np.zeros(values.size, np.uint16), values, values)
    return found


def with_evidence(expected: Expected, profile: Profile) -> Expected:
    """The same claims, with the evidence that the profile gives to their assumptions."""
    with following(profile):
        claims = tuple(
            make_claim(it.kind, frozenset(it.bases), profile.target)
            if it.assumptions and shipped().bases.keys() >= set(it.bases)
            else it
            for it in expected.claims
        )
    return replace(expected, claims=claims)


def values_of(expected: Mapping[str, Expected]) -> dict[str, Array]:
    return {name: it.values for name, it in expected.items()}


def rejected(expected: Mapping[str, Expected], observed: Mapping[str, Array]) -> Mask:
    """The wrong elements of every output, end to end."""
    wrong = []
    for name, it in expected.items():
        differs = formats.to_bits(it.values, it.dtype) != formats.to_bits(observed[name], it.dtype)
        wrong.append(differs & ~it.accepts(observed[name]) if differs.any() else differs)
    return np.concatenate(wrong)


@dataclass(frozen=True, eq=False)
class Rerun:
    """How a case's results look under some readings. The masks run over every output, end to end."""

    expected: Mapping[str, Expected]
    wrong: Mask
    misses: int
    resting: dict[str, Mask]  # by assumption


class Observation:
    """A case, and what came back for it."""

    def __init__(self, golden: Golden, observed: Mapping[str, Array], *, is_stated: bool = True) -> None:
        """`is_stated` says that the golden's own expectations follow no alternative."""
        self.case, self._observed = golden.case, observed
        self._stored, self._is_stated = golden.expected, is_stated
        self._reruns: dict[frozenset[tuple[str, str]], Rerun] = {}

    def under(self, chosen: Alternatives) -> Rerun:
        """Only the readings that the case rests on cost a run. Taking one may make it rest on a further one."""
        taken: dict[str, str] = {}
        while True:
            rerun = self._rerun(taken)
            more = {name: chosen[name] for name in chosen.keys() & rerun.resting.keys() - taken.keys()}
            if not more:
                return rerun
            taken |= more

    def _rerun(self, chosen: Alternatives) -> Rerun:
        if (key := frozenset(chosen.items())) not in self._reruns:
            stated = self._rerun({}) if chosen else None
            expected = expected_under(self.case, chosen) if chosen or not self._is_stated else None
            expected = expected or (dict(stated.expected) if stated else self._stored)
            resting = dict(stated.resting if stated else {})
            for name in assumptions_of(expected) & shipped().bases.keys():
                lanes = np.concatenate([resting_on(it, name) for it in expected.values()])
                resting[name] = lanes | resting.get(name, False)
            wrong = rejected(expected, self._observed)
            self._reruns[key] = Rerun(expected, wrong, int(wrong.sum()), resting)
        return self._reruns[key]
