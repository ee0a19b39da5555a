"""The verdict on one case, and on a whole run."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from golden.verdicts.assumptions import AssumptionResult
from golden.verdicts.differences import Difference
from golden.verdicts.grouping import Group
from golden.verdicts.journal import Journal
from golden.verdicts.pictures import Picture
from golden.verdicts.tolerance import Tolerance
from golden.verdicts.waivers import Waiver
from reference_model import Case
from reference_model.numerics.formats import Array
from reference_model.profiles import Profile, Reading

FAILING = ("mismatch", "not built", "timeout", "fault", "untouched")  # the case was tried, and these can be waived
HARMLESS = ("unsupported", "skipped", "unjudged", "waived")  # these neither pass nor fail a run
STATES = ("pass", "mismatch", "missing", "not built", "timeout", "fault", "untouched", *HARMLESS)
ULP_BINS = ("0", "1", "2", "3-4", "5-16", "17-256", "more")
_ULP_EDGES = np.array([0, 1, 2, 4, 16, 256], np.uint64)


@dataclass(frozen=True)
class Terms:
    """What a run is judged by, beside the goldens."""

    tolerance: Tolerance = field(default_factory=Tolerance)
    profile: Profile | None = None
    waivers: list[Waiver] = field(default_factory=list)
    apis: tuple[str, ...] = ()  # empty: all
    allow_missing: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    id: str
    api: str
    state: str
    detail: str = ""
    differences: tuple[Difference, ...] = ()
    judged: int = 0  # elements


@dataclass(frozen=True)
class Example:
    """The smallest case of a group."""

    verdict: Verdict
    case: Case
    pictures: list[Picture]


@dataclass
class UlpErrors:
    """How far finite float results lie from the model's values."""

    counts: Array = field(default_factory=lambda: np.zeros(len(ULP_BINS), np.int64))
    worst: int = 0
    is_inexact: bool = False  # some results have bounds

    def add(self, distances: Array) -> None:
        self.counts += np.bincount(np.searchsorted(_ULP_EDGES, distances), minlength=len(ULP_BINS))
        self.worst = max(self.worst, int(distances.max(initial=0)))


@dataclass
class Report:
    digest: str
    target: str
    date: str
    journal: Journal
    terms: Terms
    verdicts: list[Verdict] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)  # of the first groups
    grid: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # API and type
    ulps: dict[str, UlpErrors] = field(default_factory=lambda: defaultdict(UlpErrors))
    assumptions: list[AssumptionResult] = field(default_factory=list)
    readings: dict[str, Reading] = field(default_factory=dict)  # by this run's probes
    warnings: list[str] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(it.state for it in self.verdicts)
        return {state: counted[state] for state in STATES}

    @property
    def judged(self) -> int:
        return sum(it.judged for it in self.verdicts)

    @property
    def succeeded(self) -> bool:
        harmless = {"pass", *HARMLESS, *["missing"] * self.terms.allow_missing}
        return bool(self.counts["pass"]) and all(state in harmless for state, n in self.counts.items() if n)

    def as_profile(self) -> Profile | None:
        """What the run's probes say; None if none was judged."""
        if not any(it.probes for it in self.readings.values()):
            return None
        ran = self.journal
        return Profile(
            target=self.target,
            ran_on=ran.mode,
            chip=ran.chip,
            cann=ran.cann,
            date=self.date,
            goldens=self.digest,
            assumptions=self.readings,
        ).sealed()
