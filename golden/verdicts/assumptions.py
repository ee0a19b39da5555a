"""Which assumptions a run confirms or refutes, found by running its cases again under each alternative."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from golden.store.encoding import Golden
from reference_model import Case, Expected, RuleError, assuming, run_case
from reference_model.expectations.claims import claimed
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from specs.catalog import shipped

PROBE_PREFIX = "probe-"
_KEPT = {False: 2, True: 8}  # cases besides the probes that agree with an assumption, and that do not


def resting_on(expected: Expected, assumption: str) -> Mask:
    return claimed(expected, lambda claim: assumption in claim.assumptions)


def expected_under(case: Case, chosen: Mapping[str, str]) -> dict[str, Expected] | None:
    """None where the case would break a rule, as it may when an alternative moves its addresses."""
    try:
        with assuming(chosen):
            return run_case(case, expectations=True).expected
    except RuleError:
        return None


def values_of(expected: Mapping[str, Expected]) -> dict[str, Array]:
    return {name: it.values for name, it in expected.items()}


def rejected(expected: Mapping[str, Expected], observed: Mapping[str, Array]) -> Mask:
    """The wrong elements of every output, end to end. A switched model may stray from its own bounds."""
    wrong = []
    for name, it in expected.items():
        differs = formats.to_bits(it.values, it.dtype) != formats.to_bits(observed[name], it.dtype)
        wrong.append(differs & ~it.accepts(observed[name]) if differs.any() else differs)
    return np.concatenate(wrong)


@dataclass(frozen=True)
class _KeptCase:
    golden: Golden
    observed: dict[str, Array]

    def expected(self, chosen: Mapping[str, str]) -> dict[str, Expected] | None:
        return expected_under(self.golden.case, chosen) if chosen else self.golden.expected

    def misses(self, assumption: str, chosen: Mapping[str, str]) -> int:
        """Wrong elements among those that rest on the assumption."""
        lanes = np.concatenate([resting_on(it, assumption) for it in self.golden.expected.values()])
        return int((rejected(self.expected(chosen) or self.golden.expected, self.observed) & lanes).sum())


@dataclass(frozen=True)
class AssumptionResult:
    """`fits` has the keys of the alternatives that match what was seen, and `open` of those not yet ruled out."""

    name: str
    state: str
    agreed: int
    disagreed: int
    cases: list[str]
    fits: list[str]
    open: list[str]


@dataclass
class AssumptionTally:
    """Counts elements by the assumptions that they rest on, and keeps a few cases of each to run again."""

    agreed: Counter[str] = field(default_factory=Counter)
    disagreed: Counter[str] = field(default_factory=Counter)
    cases_against: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _cases: dict[str, list[_KeptCase]] = field(default_factory=lambda: defaultdict(list))
    _kept: Counter[tuple[str, bool]] = field(default_factory=Counter)

    def add(self, golden: Golden, observed: dict[str, Array], wrong: Mapping[str, Mask]) -> None:
        against: Counter[str] = Counter()
        for output, expected in golden.expected.items():
            if not any(claim.assumptions for claim in expected.claims):
                continue
            totals = np.bincount(expected.claim_index, minlength=len(expected.claims))
            misses = np.bincount(expected.claim_index[wrong[output]], minlength=len(expected.claims))
            for claim, total, missed in zip(expected.claims, totals.tolist(), misses.tolist(), strict=True):
                for name in claim.assumptions:
                    self.agreed[name] += total - missed
                    against[name] += missed
        for name, missed in against.items():
            self.disagreed[name] += missed
            self.cases_against[name] += [golden.id] * bool(missed)
            is_probe = golden.id.startswith(f"{PROBE_PREFIX}{name}-")
            if is_probe or self._kept[name, bool(missed)] < _KEPT[bool(missed)]:
                self._kept[name, bool(missed)] += not is_probe
                self._cases[name].append(_KeptCase(golden, observed))

    def results(self) -> list[AssumptionResult]:
        names = sorted(name for name in self._cases if name in shipped().bases)
        mended, found = self._mend(names), []
        for name in names:
            others = {it: key for it, key in mended.items() if it != name}
            fits, unsettled = self._try(name, others)
            if self._misses(name, others):
                probed = any(it.startswith(f"{PROBE_PREFIX}{name}-") for it in self.cases_against[name])
                state = "refuted" if fits else "in doubt"
                state = "refuted" if probed and not shipped().bases[name].alternatives else state
            else:
                state = "held" if unsettled else "confirmed"
            counts = self.agreed[name], self.disagreed[name]
            found.append(AssumptionResult(name, state, *counts, self.cases_against[name], fits, unsettled))
        return found

    def _misses(self, name: str, chosen: Mapping[str, str]) -> int:
        return sum(it.misses(name, chosen) for it in self._cases[name]) if self.disagreed[name] else 0

    def _mend(self, names: list[str]) -> dict[str, str]:
        """The fewest alternatives that explain the most. One false assumption spoils elements of others too."""
        mended: dict[str, str] = {}
        count = -1
        while count < len(mended):
            count = len(mended)
            for name in sorted(names, key=lambda it: -self.disagreed[it]):  # a few elements can fit by chance
                if name not in mended and self._misses(name, mended) and (fits := self._try(name, mended)[0]):
                    mended[name] = fits[0]
        for name in list(mended):
            rest = {it: key for it, key in mended.items() if it != name}
            if rest and self._misses(name, rest) <= self._misses(name, mended):
                mended = rest
        return mended

    def _try(self, name: str, others: Mapping[str, str]) -> tuple[list[str], list[str]]:
        """The alternatives that fit best, and those that this run cannot tell from the assumption."""
        basis, gains, visible = shipped().bases[name], {}, set()
        runs = [(it, expected) for it in self._cases[name] if (expected := it.expected(others))]
        for key in basis.alternatives_on(self._cases[name][0].golden.case.target):
            gains[key] = 0
            for kept, expected in runs:
                if switched := kept.expected({**others, name: key}):
                    before, after = rejected(expected, kept.observed), rejected(switched, kept.observed)
                    if (after & ~before).any():
                        del gains[key]
                        break
                    gains[key] += int((before & ~after).sum())
                    # One that only loosens a claim refuses nothing, but would have shown itself here.
                    if rejected(expected, values_of(switched)).any():
                        visible.add(key)
        if best := max(gains.values(), default=0):
            return [key for key, gain in gains.items() if gain == best], []
        narrower = [] if self._misses(name, others) else [it for it in gains if it in basis.narrower]
        return narrower, [it for it in gains if it not in basis.narrower and it not in visible]
