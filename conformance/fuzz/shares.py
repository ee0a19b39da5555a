"""What a worker does. Each result follows from the arguments alone, so any share can be done again anywhere."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct

from conformance.fuzz.referee import MODEL, Failure, Referee, shared_referee
from conformance.fuzz.shrinking import Failed, Shrinker
from conformance.fuzz.steering import Steering, Strand, Trail, strands
from golden import Golden
from golden.store.encoding import Packed, pack
from reference_model import Case, Claim, Expected, run_case
from reference_model.numerics import formats
from specs import get_dtype, list_apis


class Settings(Struct, frozen=True):
    """What fixes a campaign's cases. No APIs means all of them."""

    backend: str
    target: str
    apis: tuple[str, ...]
    seed: int
    illegal: bool
    timeout: float

    def strands(self) -> tuple[Strand, ...]:
        apis = self.apis or tuple(api.name for api in list_apis(self.target) if api.forms)
        # The oracles are slow on long calls, and the suite has them see every 16-bit value.
        return strands(self.target, apis, illegal=self.illegal, walks=self.backend != MODEL)

    def referee(self) -> Referee:
        return shared_referee(self.backend, self.timeout)


@dataclass(frozen=True)
class Share:
    settings: Settings
    strand: int
    trail: Trail
    cases: int
    avoided: tuple[str, ...]


@dataclass
class Done:
    share: Share
    trail: Trail
    counts: Counter[str] = field(default_factory=Counter)
    failed: list[tuple[int, Failed]] = field(default_factory=list)  # each with its place in the share


def checks_rules(backend: str, timeout: float) -> bool:
    return shared_referee(backend, timeout).checks_rules


def run_share(share: Share) -> Done:
    settings = share.settings
    referee = settings.referee()
    steering = Steering(settings.strands()[share.strand], share.trail, settings.seed, share.avoided)
    done, step = Done(share, steering.trail), share.cases if referee.batches else 1
    for first in range(0, share.cases if steering.labels else 0, step):
        drawn = [steering.next() for _ in range(step)]
        rulings = referee.rule_on_all([case for _, case in drawn])
        for at, ((trial, case), ruling) in enumerate(zip(drawn, rulings, strict=True), first):
            done.counts["failed" if isinstance(ruling, Failure) else ruling] += 1
            if ruling == "lacking":
                steering.note_lacking(trial.cell)
            else:
                steering.note_run(case)
            if isinstance(ruling, Failure):
                done.failed.append((at, Failed.of(trial, case, ruling)))
                if ruling.kind in ("crash", "hang"):  # each costs a new process, so the other strands go first
                    return done
    return done


def locate(settings: Settings, failed: Failed) -> Failed:
    return Shrinker(settings.referee(), failed).locate()


def shrink(settings: Settings, failed: Failed, name: str) -> tuple[Packed, str]:
    """The small case as it is stored, and how it fails."""
    best = Shrinker(settings.referee(), failed).shrink()
    case = best.trial.case()
    return pack(Golden(name, case, {} if case.broken_rule else _expected(case))), best.failure.detail


def _expected(case: Case) -> dict[str, Expected]:
    try:
        return run_case(case, expectations=True).expected
    except Exception:  # the finding is the model's own failure, so nothing is claimed
        claims, found = (Claim("undefined", "assumed", (), ()),), {}
        for buffer in (it for it in case.buffers if it.role != "in"):
            values = formats.unpack(np.zeros(buffer.size, np.uint8), dtype := get_dtype(buffer.dtype))
            found[buffer.name] = Expected(dtype, values, claims, np.zeros(values.size, np.uint16), values, values)
        return found
