"""Gives each case one state, and gathers what the reports show."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import numpy as np

from golden import comparison
from golden.arrays import FORMATS, decode_array
from golden.export.bundle import why_unsupported
from golden.store.encoding import Golden
from golden.store.reader import GoldenFile
from golden.verdicts.assumptions import AssumptionTally
from golden.verdicts.counting import NOTHING_TO_JUDGE, defined_results, guards, judged_elements
from golden.verdicts.differences import Difference, difference
from golden.verdicts.grouping import Grouper
from golden.verdicts.journal import Journal
from golden.verdicts.pictures import picture
from golden.verdicts.reruns import assumptions_of, expected_again, expecting, in_batches, remade, stored_profile
from golden.verdicts.results import Results
from golden.verdicts.signs import UNREADABLE, signs_of
from golden.verdicts.tolerance import Tolerance
from golden.verdicts.verdict import FAILING, Example, Report, Terms, Verdict
from reference_model import Expected
from reference_model.numerics import formats
from reference_model.numerics.formats import POISON, Array, Bytes, Mask
from reference_model.profiles import DEVICE, Profile
from reference_model.runner import among_many_cases
from specs import UsageError

Expectations = list[dict[str, Expected] | None]
Remaking = Callable[[], Expectations]
InOrder = Callable[[Iterable[Remaking]], Iterator[Expectations]]

MOST_DETAILS = 500  # cases; past this only their states are kept
MOST_EXAMPLES = 40  # groups
_FROM_JOURNAL = {"not-built": "not built"} | {it: it for it in ("timeout", "fault", "untouched", "skipped")}
_WHY_MISSING = {
    "start": "the run stopped in this case",
    "stale": "its kernel has changed since it ran",
    "unsaved": "the host could not write its results",
}


def _here(tasks: Iterable[Remaking]) -> Iterator[Expectations]:
    return (task() for task in tasks)


@among_many_cases()
def judge(
    file: GoldenFile,
    results: Results,
    terms: Terms,
    details: int = 0,
    advance: Callable[[int], object] = int,
    in_order: InOrder = _here,
) -> Report:
    """`details` is the number of mismatches to look into, beside the smallest of each group.

    `in_order` does the tasks that run cases again under a profile, and may do so in other processes.
    """
    run = _Run(file, results, terms, details)
    waiting = deque[tuple[list[Golden], list[str]]]()  # itertools.tee would keep dozens of batches that are done with

    def tasks() -> Iterator[Remaking]:
        for batch in in_batches(file.of_apis(terms.apis)):
            changed = {it.id: it.case for it in batch if run.is_outdated(it)}
            waiting.append((batch, list(changed)))
            yield partial(expected_again, list(changed.values()), run.profile)

    for again in in_order(tasks()):
        batch, ids = waiting.popleft()
        newer = dict(zip(ids, again, strict=True))
        for golden in batch:
            run.add(expecting(golden, newer.get(golden.id)))
        advance(len(batch))
    return run.finish()


@dataclass(frozen=True)
class _Outputs:
    """The outputs that came back and can be read, with their expectations."""

    expected: dict[str, Expected]
    values: dict[str, Array]
    rejected: dict[str, Mask]

    def wrong(self, tolerance: Tolerance) -> dict[str, Mask]:
        left = {
            name: tolerance.still_rejected(it, self.values[name], self.rejected[name])
            for name, it in self.expected.items()
        }
        return {name: it for name, it in left.items() if it.any()}


def _outputs(golden: Golden, taken: dict[str, Array | str | None]) -> _Outputs:
    values = {name: it for name, it in taken.items() if isinstance(it, np.ndarray)}
    expected = {name: golden.expected[name] for name in values}
    return _Outputs(expected, values, {name: ~it.accepts(values[name]) for name, it in expected.items()})


class _Run:
    def __init__(self, file: GoldenFile, results: Results, terms: Terms, details: int) -> None:
        self._file, self._results, self._details_left = file, results, details
        made_under = stored_profile(file)
        self.profile = terms.profile or made_under
        self._stored, self._wanted = (it.alternatives if it else {} for it in (made_under, self.profile))
        self._strays, self._returned = set(results.files), {it.partition("/")[0] for it in results.files}
        self._tally, self._grouper = AssumptionTally(self._wanted), Grouper()
        terms = replace(terms, profile=self.profile)
        self._report = Report(file.digest, file.target, date.today().isoformat(), results.journal, terms)

    def add(self, golden: Golden) -> None:
        verdict = self._waived(self._verdict(golden))
        self._report.verdicts.append(verdict)
        dtype = next((it.dtype.name for it in golden.expected.values()), "none")
        self._report.grid[golden.case.api, dtype][verdict.state] += 1

    def finish(self) -> Report:
        report, terms = self._report, self._report.terms
        report.assumptions = self._tally.results()
        report.readings = self._tally.for_profile(report.target)
        report.groups = self._grouper.groups(self._tally.false_assumptions(report.assumptions))
        verdicts = {it.id: it for it in report.verdicts if it.state == "mismatch"}
        report.examples = [self._example(verdicts[it.cases[0]]) for it in report.groups[:MOST_EXAMPLES]]
        if terms.tolerance != Tolerance():
            report.warnings.append(f"judged loosely, with {terms.tolerance}")
        report.warnings += _misfits(self.profile, report.journal) if self.profile else []
        if not terms.apis and (strays := [*self._strays, *self._results.others]):
            report.warnings.append(f"{len(strays)} files belong to no case, such as {min(strays)!r}")
        return report

    def is_outdated(self, golden: Golden) -> bool:
        """A stored expectation stands unless it rests on an assumption that the profile reads in another way."""
        if self._wanted == self._stored or golden.id not in self._returned:
            return False
        return bool(self._stored or assumptions_of(golden.expected) & self._wanted.keys())

    def _taken(self, golden: Golden) -> dict[str, Array | str | None]:
        return {name: self._take(golden.id, name, it) for name, it in golden.expected.items()}

    def _take(self, case: str, name: str, expected: Expected) -> Array | str | None:
        """The elements of one output, or what is wrong with its files; None if there is none."""
        dtype, found = expected.dtype, dict[str, Array]()
        files = {name + it: read for it in FORMATS if (read := self._results.files.get(f"{case}/{name}{it}"))}
        self._strays.difference_update(f"{case}/{it}" for it in files)
        for file, data in [(file, read()) for file, read in files.items()]:
            try:
                found[file] = decode_array(data, file, dtype)
            except UsageError as error:
                return str(error)
            if (count := found[file].size) != expected.values.size:
                return f"{file} has {count} elements ({dtype.size_of(count)} bytes), not {expected.values.size}"
        if len(found) > 1 and len({formats.pack(it, dtype).tobytes() for it in found.values()}) > 1:
            return f"{' and '.join(found)} differ"
        return next(iter(found.values()), None)

    def _verdict(self, golden: Golden) -> Verdict:
        verdict, taken = partial(Verdict, golden.id, golden.case.api), self._taken(golden)
        if not_run := _from_journal(golden, self._results.journal):
            return verdict(*not_run)
        is_absent = all(it is None for it in taken.values())
        if not golden.expected or (is_absent and why_unsupported(golden.case)):
            return verdict("unsupported", why_unsupported(golden.case) or "it has no output")
        outputs = _outputs(golden, taken)
        judged = judged_elements(outputs.expected)
        if len(outputs.values) == len(taken):
            if any(it.any() for it in outputs.rejected.values()) and _is_untouched(golden, outputs.values):
                return verdict("untouched", "every output holds what it held before the launch", judged=judged)
            self._tally.add(golden, outputs.values, outputs.rejected)
        self._count_ulps(golden, outputs)
        faults = [it for it in taken.values() if isinstance(it, str)]
        absent = [f"no file for {name}" for name, it in taken.items() if it is None]
        if wrong := outputs.wrong(self._report.terms.tolerance):
            total = sum(int(it.sum()) for it in wrong.values())
            changed = sum(int((it & guards(outputs.expected[name])).sum()) for name, it in wrong.items())
            faults.append(f"{total - changed} wrong elements, {changed} changed guard elements")
        if faults:
            return verdict("mismatch", "; ".join(faults + absent), self._note_mismatch(golden, outputs, wrong), judged)
        if absent:
            return verdict("missing", "; ".join(absent), judged=judged)
        if not judged:
            return verdict("unjudged", NOTHING_TO_JUDGE)
        self._grouper.add(golden, None)
        return verdict("pass", judged=judged)

    def _note_mismatch(self, golden: Golden, outputs: _Outputs, wrong: dict[str, Mask]) -> tuple[Difference, ...]:
        report = self._report
        if any(it.covers(report.target, golden.case.api) for it in report.terms.waivers):
            return ()
        self._grouper.add(golden, signs_of(outputs.expected, outputs.values, wrong) if wrong else UNREADABLE)
        self._details_left -= 1
        return self._differences(golden, outputs, wrong) if self._details_left >= 0 else ()

    def _differences(self, golden: Golden, outputs: _Outputs, wrong: dict[str, Mask]) -> tuple[Difference, ...]:
        return tuple(
            difference(golden.case, name, outputs.expected[name], outputs.values[name], it, self.profile)
            for name, it in wrong.items()
        )

    def _waived(self, verdict: Verdict) -> Verdict:
        waivers = [it for it in self._report.terms.waivers if it.covers(self._report.target, verdict.api)]
        for waiver in waivers:
            waiver.passed += verdict.state == "pass"
            waiver.waived += [verdict.id] * (verdict.state in FAILING)
        if not waivers or verdict.state not in FAILING:
            return verdict
        why = waivers[0].reason or waivers[0].place
        return replace(verdict, state="waived", detail=": ".join(filter(None, [why, verdict.state, verdict.detail])))

    def _count_ulps(self, golden: Golden, outputs: _Outputs) -> None:
        for name, expected in outputs.expected.items():
            if (dtype := expected.dtype).is_float:
                actual, errors = outputs.values[name], self._report.ulps[golden.case.api]
                finite = comparison.is_finite(expected.values, dtype) & comparison.is_finite(actual, dtype)
                lanes = defined_results(expected) & finite
                errors.add(comparison.ulp_distances(expected.values[lanes], actual[lanes], dtype))
                errors.is_inexact |= any(it.kind == "bounded" for it in expected.claims)

    def _example(self, verdict: Verdict) -> Example:
        stored = self._file[verdict.id]
        (golden,) = remade([stored], self.profile) if self.is_outdated(stored) else [stored]
        outputs = _outputs(golden, self._taken(golden))
        wrong = outputs.wrong(self._report.terms.tolerance)
        detailed = replace(verdict, differences=verdict.differences or self._differences(golden, outputs, wrong))
        return Example(detailed, golden.case, [picture(name, outputs.expected[name], it) for name, it in wrong.items()])


def _misfits(profile: Profile, journal: Journal) -> list[str]:
    """Why the profile may not speak for this run."""
    if profile.ran_on != DEVICE:
        return [f"the profile is {profile}"]
    pairs = (("chip", profile.chip, journal.chip), ("CANN", profile.cann, journal.cann))
    return [
        f"the profile is of {what} {theirs}, and the run of {ours}"
        for what, theirs, ours in pairs
        if theirs and ours and theirs != ours
    ]


def _from_journal(golden: Golden, journal: Journal) -> tuple[str, str] | None:
    """The state of a case that did not run to its end. Any files that it has are from another run."""
    state, detail = journal.states.get(golden.id, ("", ""))
    if golden.case.broken_rule and state not in ("", "stale"):
        did = "ran to its end" if state == "done" else f"{_FROM_JOURNAL.get(state, 'stopped')} {detail}".strip()
        return "unsupported", f"it breaks {golden.case.broken_rule}; when tried: {did}"
    if state in _FROM_JOURNAL:
        return _FROM_JOURNAL[state], detail
    if state == "done" or not journal.lists_cases:
        return None
    if reason := why_unsupported(golden.case):
        return "unsupported", reason
    return "missing", ": ".join(filter(None, [_WHY_MISSING.get(state, "the journal does not say that it ran"), detail]))


def _is_untouched(golden: Golden, values: dict[str, Array]) -> bool:
    return all(
        _is_as_before(it.role, it.data, formats.pack(values[it.name], golden.expected[it.name].dtype))
        for it in golden.case.buffers
        if it.role != "in"
    )


def _is_as_before(role: str, data: bytes, observed: Bytes) -> bool:
    return bool((observed == POISON).all()) if role == "out" else observed.tobytes() == data
