"""What a worker does. Each result follows from the arguments alone, so any batch can be done again anywhere."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec import Struct

from conformance.fuzz.checker import MODEL, CaseChecker, shared_checker
from conformance.fuzz.shrinking import Failed, Shrinker
from conformance.fuzz.steering import CellGroup, Progress, Steering, cell_groups
from golden import Golden
from golden.store.encoding import Packed, pack
from golden.verdicts.reruns import expected_on, unclaimed
from reference_model import Case, Claim, Expected
from reference_model.profiles import Profile
from specs import list_apis


class Settings(Struct, frozen=True):
    """What fixes a campaign's cases. No APIs means all of them."""

    backend: str
    target: str
    apis: tuple[str, ...]
    seed: int
    illegal: bool
    timeout: float
    profile: Profile | None = None

    def cell_groups(self) -> tuple[CellGroup, ...]:
        apis = self.apis or tuple(api.name for api in list_apis(self.target) if api.forms)
        # The oracles are slow on long calls, and the suite has them see every 16-bit value.
        return cell_groups(self.target, apis, illegal=self.illegal, walks=self.backend != MODEL)

    def checker(self) -> CaseChecker:
        return shared_checker(self.backend, self.timeout, self.profile)


@dataclass(frozen=True)
class Batch:
    settings: Settings
    group: int
    progress: Progress
    cases: int
    avoided: tuple[str, ...]


@dataclass
class BatchResult:
    batch: Batch
    progress: Progress
    counts: Counter[str] = field(default_factory=Counter)
    judged: int = 0  # elements
    failed: list[tuple[int, Failed]] = field(default_factory=list)  # each with its place in the batch


def checks_rules(backend: str, timeout: float, profile: Profile | None) -> bool:
    return shared_checker(backend, timeout, profile).checks_rules


def run_batch(batch: Batch) -> BatchResult:
    settings = batch.settings
    checker = settings.checker()
    steering = Steering(settings.cell_groups()[batch.group], batch.progress, settings.seed, batch.avoided)
    done, step = BatchResult(batch, steering.progress), batch.cases if checker.batches else 1
    for first in range(0, batch.cases if steering.labels else 0, step):
        drawn = [steering.next() for _ in range(step)]
        checks = checker.check_all([case for _, case in drawn])
        for at, ((trial, case), check) in enumerate(zip(drawn, checks, strict=True), first):
            done.counts[check.state] += 1
            done.judged += check.judged
            if check.state == "lacking":
                steering.note_lacking(trial.cell)
            else:
                steering.note_run(case)
            if check.failure:
                done.failed.append((at, Failed.of(trial, case, check.failure)))
                if check.failure.kind in ("crash", "hang"):  # each costs a new process, so the other groups go first
                    return done
    return done


def locate(settings: Settings, failed: Failed) -> Failed:
    return Shrinker(settings.checker(), failed).locate()


def shrink(settings: Settings, failed: Failed, name: str) -> tuple[Packed, str]:
    """The small case as it is stored, and how it fails."""
    best = Shrinker(settings.checker(), failed).shrink()
    case = best.trial.case()
    expected = {} if case.broken_rule else _expected(case, settings.profile)
    return pack(Golden(name, case, expected)), settings.checker().explained(case, best.failure)


def _expected(case: Case, profile: Profile | None) -> dict[str, Expected]:
    try:
        return expected_on(case, profile)
    except Exception:  # the finding is the model's own failure, so nothing is claimed
        return unclaimed(case, Claim("undefined", "assumed", (), ()))
