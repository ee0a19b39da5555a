"""Gives each case one state, and gathers what the reports show."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from golden import comparison
from golden.arrays import FORMATS, decode_array
from golden.describe import accepted_text, claim_text, value_text
from golden.export.bundle import why_unsupported
from golden.store.encoding import Golden
from golden.verdicts.assumptions import AssumptionResult, AssumptionTally
from golden.verdicts.counting import NOTHING_TO_JUDGE, defined_results, guards, judged_elements
from golden.verdicts.journal import Journal
from golden.verdicts.results import Results
from golden.verdicts.sources import Sources, find_sources
from reference_model import Expected
from reference_model.numerics import formats
from reference_model.numerics.formats import POISON, Array, Bytes, Mask
from specs import UsageError

HARMLESS = ("unsupported", "skipped", "unjudged")  # these neither pass nor fail a run
STATES = ("pass", "mismatch", "missing", "not built", "timeout", "fault", "untouched", *HARMLESS)
ULP_BINS = ("0", "1", "2", "3-4", "5-16", "17-256", "more")
MAP_CELLS = 64
MOST_DETAILS = 500  # cases; past this only their states are kept
_ULP_EDGES = np.array([0, 1, 2, 4, 16, 256], np.uint64)
_ELEMENTS_SHOWN = 5
_FROM_JOURNAL = {"not-built": "not built"} | {it: it for it in ("timeout", "fault", "untouched", "skipped")}
_WHY_MISSING = {
    "start": "the run stopped in this case",
    "stale": "its kernel has changed since it ran",
    "unsaved": "the host could not write its results",
}


@dataclass(frozen=True)
class Element:
    index: int
    observed: str
    accepted: str
    rests_on: str
    made_from: Sources


@dataclass(frozen=True)
class Difference:
    """`guards` counts the wrong elements that the call should have left alone, and `wrong` the others."""

    buffer: str
    elements: int
    wrong: int
    guards: int
    first: int
    last: int
    shown: list[Element]
    where: list[int]  # wrong elements in each equal part of the buffer


@dataclass(frozen=True, slots=True)
class Verdict:
    id: str
    api: str
    state: str
    detail: str = ""
    differences: tuple[Difference, ...] = ()
    judged: int = 0  # elements


@dataclass(frozen=True)
class Tolerance:
    """The rule of the vendor's scripts: |observed - golden| <= absolute + relative |golden|, but for a share."""

    relative: float = 0
    absolute: float = 0
    forgiven: float = 0

    def __post_init__(self) -> None:
        for option, value in (("--rtol", self.relative), ("--atol", self.absolute), ("--forgive", self.forgiven)):
            if not math.isfinite(value):
                raise UsageError(f"{option} is {value}, under which nothing would be judged; give a finite number")

    def still_rejected(self, expected: Expected, actual: Array, rejected: Mask) -> Mask:
        if self == Tolerance() or not rejected.any():
            return rejected
        computed = defined_results(expected)
        with np.errstate(all="ignore"):
            ours, theirs = (it.astype(np.float64) for it in (expected.values, actual))
            close = np.isclose(theirs, ours, self.relative, self.absolute) & bool(self.relative or self.absolute)
        wrong = rejected & computed & ~close
        lanes: Mask = (rejected & ~computed) | (wrong & bool(wrong.sum() > self.forgiven * computed.sum()))
        return lanes


@dataclass
class Report:
    digest: str
    ran_on: str
    tolerance: Tolerance
    verdicts: list[Verdict] = field(default_factory=list)
    grid: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # API and type
    ulps: dict[str, Array] = field(default_factory=lambda: defaultdict(lambda: np.zeros(len(ULP_BINS), np.int64)))
    assumptions: list[AssumptionResult] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    details_left: int = MOST_DETAILS

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(it.state for it in self.verdicts)
        return {state: counted[state] for state in STATES}

    @property
    def judged(self) -> int:
        return sum(it.judged for it in self.verdicts)

    def succeeded(self, *, allow_missing: bool) -> bool:
        harmless = {"pass", *HARMLESS, *(["missing"] if allow_missing else [])}
        return bool(self.counts["pass"]) and all(state in harmless for state, n in self.counts.items() if n)


def judge(
    goldens: Iterable[Golden],
    digest: str,
    results: Results,
    tolerance: Tolerance,
    advance: Callable[[int], object] = int,
) -> Report:
    report, tally = Report(digest, results.journal.ran_on, tolerance), AssumptionTally()
    if tolerance != Tolerance():
        report.warnings.append(f"judged loosely, with {tolerance}")
    for golden in goldens:
        report.verdicts.append(verdict := _verdict(golden, results, report, tally))
        dtype = next((it.dtype.name for it in golden.expected.values()), "none")
        report.grid[golden.case.api, dtype][verdict.state] += 1
        advance(1)
    report.assumptions = tally.results()
    if strays := [*results.files, *results.others]:
        report.warnings.append(f"{len(strays)} files belong to no case, such as {min(strays)!r}")
    return report


def _take(results: Results, case: str, name: str, expected: Expected) -> Array | str | None:
    """The elements of one output, or what is wrong with its files; None if there is none."""
    dtype, found = expected.dtype, dict[str, Array]()
    files = {name + it: read for it in FORMATS if (read := results.files.pop(f"{case}/{name}{it}", None))}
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


def _verdict(golden: Golden, results: Results, report: Report, tally: AssumptionTally) -> Verdict:
    verdict = partial(Verdict, golden.id, golden.case.api)
    taken = {name: _take(results, golden.id, name, it) for name, it in golden.expected.items()}
    if not_run := _from_journal(golden, results.journal):
        return verdict(*not_run)
    values = {name: it for name, it in taken.items() if isinstance(it, np.ndarray)}
    if not golden.expected or (all(it is None for it in taken.values()) and why_unsupported(golden.case)):
        return verdict("unsupported", why_unsupported(golden.case) or "it has no output")
    expected = {name: golden.expected[name] for name in values}
    rejected = {name: ~it.accepts(values[name]) for name, it in expected.items()}
    judged = judged_elements(expected)
    if len(values) == len(taken):
        if any(it.any() for it in rejected.values()) and all(
            _is_as_before(it.role, it.data, formats.pack(values[it.name], expected[it.name].dtype))
            for it in golden.case.buffers
            if it.role != "in"
        ):
            return verdict("untouched", "every output holds what it held before the launch", judged=judged)
        tally.add(golden, values, rejected)
    for name, it in expected.items():
        _count_ulps(report, golden, it, values[name])
    rejected = {
        name: report.tolerance.still_rejected(it, values[name], rejected[name]) for name, it in expected.items()
    }
    faults, differences = [it for it in taken.values() if isinstance(it, str)], tuple[Difference, ...]()
    if wrong := {name: it for name, it in rejected.items() if it.any()}:
        total = sum(int(it.sum()) for it in wrong.values())
        changed = sum(int((it & guards(expected[name])).sum()) for name, it in wrong.items())
        faults.append(f"{total - changed} wrong elements, {changed} changed guard elements")
        if report.details_left:
            report.details_left -= 1
            differences = tuple(_difference(golden, name, values[name], it) for name, it in wrong.items())
    absent = [f"no file for {name}" for name, it in taken.items() if it is None]
    if faults or absent:
        return verdict("mismatch" if faults else "missing", "; ".join(faults + absent), differences, judged)
    return verdict("pass", judged=judged) if judged else verdict("unjudged", NOTHING_TO_JUDGE)


def _is_as_before(role: str, data: bytes, observed: Bytes) -> bool:
    return bool((observed == POISON).all()) if role == "out" else observed.tobytes() == data


def _count_ulps(report: Report, golden: Golden, expected: Expected, actual: Array) -> None:
    if (dtype := expected.dtype).is_float:
        computed = defined_results(expected)
        lanes = computed & comparison.is_finite(expected.values, dtype) & comparison.is_finite(actual, dtype)
        distances = comparison.ulp_distances(expected.values[lanes], actual[lanes], dtype)
        report.ulps[golden.case.api] += np.bincount(np.searchsorted(_ULP_EDGES, distances), minlength=len(ULP_BINS))


def _difference(golden: Golden, name: str, actual: Array, rejected: Mask) -> Difference:
    expected, places = golden.expected[name], np.flatnonzero(rejected)
    is_guard = guards(expected)[places]
    shown = [
        Element(
            at, value_text(actual, at, expected.dtype), accepted_text(expected, at), claim_text(expected.claim(at)), it
        )
        for at, it in find_sources(golden.case, name, places[:_ELEMENTS_SHOWN].tolist()).items()
    ]
    where = np.bincount(places * MAP_CELLS // actual.size, minlength=MAP_CELLS).tolist()
    changed = int(is_guard.sum())
    return Difference(name, actual.size, places.size - changed, changed, int(places[0]), int(places[-1]), shown, where)
