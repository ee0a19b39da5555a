"""Which assumptions a run bears out. The probes speak first; other cases only for what no probe rests on."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from golden.store.encoding import Golden
from golden.verdicts.readings import find_readings
from golden.verdicts.reruns import PROBE_PREFIX, Alternatives, Observation
from reference_model import Case
from reference_model.expectations.claims import claimed
from reference_model.numerics.formats import Array, Mask
from reference_model.profiles import STATED, Reading
from specs.catalog import get_basis, shipped

_KEPT = {False: 2, True: 8}  # cases besides the probes that agree with an assumption, and that do not


def _apis_under_test(case: Case) -> set[str]:
    return {it.api for core in case.cores for it in core.calls if not it.staging}


@dataclass(frozen=True)
class AssumptionResult:
    """`fits` has the keys of the alternatives that match what was seen, and `open` of those not yet ruled out.

    The state is of the assumption as stated. The counts and the cases are under the reading that they were `judged_by`.
    """

    name: str
    state: str
    agreed: int
    disagreed: int
    cases: list[str]
    fits: list[str]
    open: list[str]
    judged_by: str = STATED


@dataclass
class AssumptionTally:
    """Counts elements by the assumptions that they rest on, and keeps the probes and a few other cases to run again."""

    judged_by: Alternatives = field(default_factory=dict)
    agreed: Counter[str] = field(default_factory=Counter)
    disagreed: Counter[str] = field(default_factory=Counter)
    cases_against: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _probes: list[Observation] = field(default_factory=list)
    _defective: set[str] = field(default_factory=set)  # APIs with a wrong element that rests on no assumption
    _others: dict[tuple[str, bool], list[Observation]] = field(default_factory=lambda: defaultdict(list))

    def add(self, golden: Golden, observed: dict[str, Array], wrong: Mapping[str, Mask]) -> None:
        against: Counter[str] = Counter()
        for output, expected in golden.expected.items():
            if wrong[output].any() and (wrong[output] & claimed(expected, lambda it: not it.assumptions)).any():
                self._defective |= apis if len(apis := _apis_under_test(golden.case)) == 1 else set()
            if not any(claim.assumptions for claim in expected.claims):
                continue
            totals = np.bincount(expected.claim_index, minlength=len(expected.claims))
            misses = np.bincount(expected.claim_index[wrong[output]], minlength=len(expected.claims))
            for claim, total, missed in zip(expected.claims, totals.tolist(), misses.tolist(), strict=True):
                for name in claim.assumptions:
                    self.agreed[name] += total - missed
                    against[name] += missed
        observation = Observation(golden, observed, is_stated=not self.judged_by)
        if is_probe := golden.id.startswith(PROBE_PREFIX):
            self._probes.append(observation)
        for name, missed in against.items():
            self.disagreed[name] += missed
            self.cases_against[name] += [golden.id] * bool(missed)
            if not is_probe and len(kept := self._others[name, bool(missed)]) < _KEPT[bool(missed)]:
                kept.append(observation)

    @cached_property
    def probed(self) -> dict[str, Reading]:
        """What the probes say, once every case is added. One that leans on another, defective API says nothing."""
        sound = [it for it in self._probes if self._defective.isdisjoint(_apis_under_test(it.case) - {it.case.api})]
        return find_readings(sound, {})

    def results(self) -> list[AssumptionResult]:
        unprobed = [it for (name, _), kept in self._others.items() if name not in self.probed for it in kept]
        readings = self.probed | find_readings(list(dict.fromkeys(unprobed)), self.probed)
        chosen = {name: it.reading for name, it in readings.items() if it.reading != STATED}
        return [self._result(name, readings[name], chosen) for name in sorted(readings)]

    def _result(self, name: str, found: Reading, chosen: Alternatives) -> AssumptionResult:
        fits, untried = list(found.narrower), list(found.also_fits)
        if found.reading != STATED:
            state, fits, untried = "refuted", [it for it in (found.reading, *found.also_fits) if it != STATED], []
        elif found.unexplained or self._is_contradicted(name, chosen):
            is_refuted = found.unexplained and name in self.probed and not get_basis(name).alternatives
            state, fits, untried = "refuted" if is_refuted else "in doubt", [], []
        else:
            state = "confirmed" if found.state == "supported" else "held"
        counts = self.agreed[name], self.disagreed[name], self.cases_against[name]
        return AssumptionResult(name, state, *counts, fits, untried, self.judged_by.get(name, STATED))

    def _is_contradicted(self, name: str, chosen: Alternatives) -> bool:
        reruns = (it.under(chosen) for it in self._others.get((name, True), ()))
        return any((it.wrong & it.resting.get(name, False)).any() for it in reruns)

    def false_assumptions(self, results: list[AssumptionResult]) -> set[str]:
        """Those that were judged by a reading which the run speaks against."""
        found = {name: it.reading for name, it in self.probed.items() if it.state == "supported"}
        found |= {it.name: it.fits[0] for it in results if it.state == "refuted" and it.fits}
        misread = {name for name, key in found.items() if key != self.judged_by.get(name, STATED)}
        return misread | {name for name, it in self.probed.items() if it.unexplained}

    def for_profile(self, target: str) -> dict[str, Reading]:
        """Every assumption of the target, whether or not a probe of it came back."""
        names = [
            it.name
            for it in shipped().bases.values()
            if it.is_assumption
            and target in (it.targets or [target])
            and any(target in shipped().apis[api].targets for api in it.probed_by)
        ]
        return dict(sorted((dict.fromkeys(names, Reading("not probed")) | self.probed).items()))
