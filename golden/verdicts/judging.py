"""Gives each case one state, and gathers what the reports show."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from golden import comparison
from golden.describe import accepted_text, claim_text, value_text
from golden.export.bundle import why_unsupported
from golden.store.encoding import Golden
from golden.verdicts.results import Results
from golden.verdicts.settling import Docket, Settlement
from golden.verdicts.sources import Sources, find_sources
from reference_model import Expected
from reference_model.expectations.claims import claimed
from reference_model.machine.memory import POISON
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Bytes, Mask

STATES = ("pass", "mismatch", "missing", "not built", "timeout", "fault", "untouched", "unsupported")
ULP_BINS = ("0", "1", "2", "3-4", "5-16", "17-256", "more")
MAP_CELLS = 64
MOST_DETAILS = 500  # cases; past this only their states are kept
_ULP_EDGES = np.array([0, 1, 2, 4, 16, 256], np.uint64)
_ELEMENTS_SHOWN = 5
_FROM_JOURNAL = {"not-built": "not built", "timeout": "timeout", "fault": "fault", "untouched": "untouched"}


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


@dataclass(frozen=True)
class Tolerance:
    """The rule of the vendor's scripts: |observed - golden| <= absolute + relative |golden|, but for a share."""

    relative: float = 0
    absolute: float = 0
    forgiven: float = 0

    def still_rejected(self, expected: Expected, actual: Array, rejected: Mask) -> Mask:
        if self == Tolerance() or not rejected.any():
            return rejected
        computed = ~_guards(expected)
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
    assumptions: list[Settlement] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    details_left: int = MOST_DETAILS

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(it.state for it in self.verdicts)
        return {state: counted[state] for state in STATES}

    def succeeded(self, *, allow_missing: bool) -> bool:
        harmless = {"pass", "unsupported", *(["missing"] if allow_missing else [])}
        return bool(self.counts["pass"]) and all(state in harmless for state, n in self.counts.items() if n)


def judge(
    goldens: Iterable[Golden],
    digest: str,
    results: Results,
    tolerance: Tolerance,
    advance: Callable[[int], object] = int,
) -> Report:
    report, docket = Report(digest, results.ran_on, tolerance), Docket()
    if tolerance != Tolerance():
        report.warnings.append(f"judged loosely, with {tolerance}")
    for golden in goldens:
        report.verdicts.append(verdict := _verdict(golden, results, report, docket))
        dtype = next((it.dtype.name for it in golden.expected.values()), "none")
        report.grid[golden.case.api, dtype][verdict.state] += 1
        advance(1)
    report.assumptions = docket.settle()
    if results.files:
        report.warnings.append(f"{len(results.files)} files belong to no case, such as {min(results.files)!r}")
    return report


def _guards(expected: Expected) -> Mask:
    """The elements that the call must leave alone."""
    return claimed(expected, lambda claim: not claim.bases)


def _take(results: Results, case: str, name: str, expected: Expected) -> Bytes | str | None:
    """The bytes of one output, or what is wrong with its file; None if there is none."""
    size = expected.dtype.size_of(expected.values.size)
    if read := results.files.pop(f"{case}/{name}.bin", None):
        data = np.frombuffer(read(), np.uint8)
    elif read := results.files.pop(f"{case}/{name}.npy", None):
        try:
            array = np.load(io.BytesIO(read()), allow_pickle=False)
        except (ValueError, EOFError, MemoryError):
            return f"{name}.npy cannot be read"
        stand_in = {"int4b_t": "int8", "bfloat16_t": "uint16"}.get(expected.dtype.name, expected.dtype.numpy)
        if not isinstance(array, np.ndarray) or array.dtype not in (np.dtype(stand_in), np.uint8):
            return f"{name}.npy is not {stand_in}"
        unpacked = expected.dtype.bits == 4 and array.dtype == np.int8
        if unpacked and not ((array >= -8) & (array < 8)).all():
            return f"{name}.npy has values outside int4"
        data = formats.pack(array.ravel(), expected.dtype) if unpacked else array.ravel().view(np.uint8)
    else:
        return None
    return data if data.size == size else f"{name} has {data.size} bytes, not {size}"


def _verdict(golden: Golden, results: Results, report: Report, docket: Docket) -> Verdict:
    def verdict(state: str, detail: str = "", differences: tuple[Difference, ...] = ()) -> Verdict:
        return Verdict(golden.id, golden.case.api, state, detail, differences)

    taken = {name: _take(results, golden.id, name, it) for name, it in golden.expected.items()}
    state, detail = results.states.get(golden.id, ("", ""))
    if golden.case.broken_rule and state:
        did = "ran to its end" if state == "done" else f"{_FROM_JOURNAL.get(state, 'stopped')} {detail}".strip()
        return verdict("unsupported", f"it breaks {golden.case.broken_rule}; when tried: {did}")
    if state in _FROM_JOURNAL:
        return verdict(_FROM_JOURNAL[state], detail)
    outputs = {name: it for name, it in taken.items() if isinstance(it, np.ndarray)}
    if not golden.expected or (not outputs and why_unsupported(golden.case)):
        return verdict("unsupported", why_unsupported(golden.case) or "it has no output")
    if faults := [it for it in taken.values() if isinstance(it, str)]:
        return verdict("mismatch", "; ".join(faults))
    if len(outputs) < len(taken):
        absent = ", ".join(name for name in taken if name not in outputs)
        return verdict("missing", "the run stopped in this case" if state == "start" else f"no file for {absent}")
    values = {name: formats.unpack(it, golden.expected[name].dtype) for name, it in outputs.items()}
    rejected = {name: ~golden.expected[name].accepts(it) for name, it in values.items()}
    failed = any(it.any() for it in rejected.values())
    if failed and all(
        _is_as_before(it.role, it.data, outputs[it.name]) for it in golden.case.buffers if it.role != "in"
    ):
        return verdict("untouched", "every output holds what it held before the launch")
    docket.add(golden, values, rejected)
    for name, expected in golden.expected.items():
        _count_ulps(report, golden, expected, values[name])
    rejected = {it: report.tolerance.still_rejected(golden.expected[it], values[it], rejected[it]) for it in rejected}
    if not any(it.any() for it in rejected.values()):
        return verdict("pass")
    guards = sum(int((it & _guards(golden.expected[name])).sum()) for name, it in rejected.items())
    detail = (
        f"{sum(int(it.sum()) for it in rejected.values()) - guards} wrong elements, {guards} changed guard elements"
    )
    if not report.details_left:
        return verdict("mismatch", detail)
    report.details_left -= 1
    found = tuple(_difference(golden, name, values[name], it) for name, it in rejected.items() if it.any())
    return verdict("mismatch", detail, found)


def _is_as_before(role: str, data: bytes, observed: Bytes) -> bool:
    return bool((observed == POISON).all()) if role == "out" else observed.tobytes() == data


def _count_ulps(report: Report, golden: Golden, expected: Expected, actual: Array) -> None:
    if (dtype := expected.dtype).is_float:
        computed = ~_guards(expected) & ~expected.where("undefined")
        lanes = computed & comparison.is_finite(expected.values, dtype) & comparison.is_finite(actual, dtype)
        distances = comparison.ulp_distances(expected.values[lanes], actual[lanes], dtype)
        report.ulps[golden.case.api] += np.bincount(np.searchsorted(_ULP_EDGES, distances), minlength=len(ULP_BINS))


def _difference(golden: Golden, name: str, actual: Array, rejected: Mask) -> Difference:
    expected, places = golden.expected[name], np.flatnonzero(rejected)
    is_guard = _guards(expected)[places]
    shown = [
        Element(
            at, value_text(actual, at, expected.dtype), accepted_text(expected, at), claim_text(expected.claim(at)), it
        )
        for at, it in find_sources(golden.case, name, places[:_ELEMENTS_SHOWN].tolist()).items()
    ]
    where = np.bincount(places * MAP_CELLS // actual.size, minlength=MAP_CELLS).tolist()
    guards = int(is_guard.sum())
    return Difference(name, actual.size, places.size - guards, guards, int(places[0]), int(places[-1]), shown, where)
