"""Makes golden files."""

import gc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from conformance.coverage.tour import default_goldens
from conformance.probes import assumptions, probes
from conformance.strategies.seeded import default_count, seeded_cases
from conformance.strategies.sweeps import exhaustive_case, exhaustive_parts
from conformance.strategies.variants import variants
from conformance.workers import Task, Workers
from golden import Golden
from golden.describe import mismatches
from golden.store.batches import Batch, compress
from golden.store.encoding import Packed, pack
from golden.store.writer import write_goldens
from golden.tally import tally
from golden.verdicts.reruns import in_batches, remade
from reference_model import RuleError
from reference_model.alternatives import followed_profile
from reference_model.profiles import Profile
from reference_model.runner import among_many_cases, expectations_of, run_case
from specs import UsageError

if TYPE_CHECKING:
    from reference_model.native.running import NativeRun

_CASES_PER_TASK = 256


@dataclass(frozen=True)
class Request:
    """What fixes a file's contents. `cases` is for each API; None asks for its default cases."""

    target: str
    apis: tuple[str, ...]
    cases: int | None = None
    illegal: int = 0
    seed: int = 0
    probes: bool = False
    exhaustive: bool = False
    profile: Profile | None = None

    def count(self, api: str) -> int:
        return default_count(api, self.target) if self.cases is None else self.cases

    @property
    def total(self) -> int:
        """Without the probes and the aimed cases, whose number is known once they are made."""
        return sum(self.count(api) + self.illegal + len(self.parts(api)) for api in self.apis)

    def parts(self, api: str) -> list[tuple[int, int]]:
        return exhaustive_parts(api, self.target) if self.exhaustive else []


def generate(
    request: Request, path: Path, workers: Workers | None = None, advance: Callable[[int], object] = int
) -> Counter[str]:
    """Writes the file and gives its tally. `advance` hears how many cases each step adds."""
    total = Counter[str]()

    def batches() -> Iterator[Batch]:
        for batch, counts in (workers or Workers()).in_order(
            partial(_packed, it, request.profile) for it in _tasks(request)
        ):
            total.update(counts)
            advance(len(batch))
            yield batch

    provenance = {
        "target": request.target,
        "seed": request.seed,
        "cases": request.cases,
        "illegal": request.illegal,
        **({"exhaustive": True} if request.exhaustive else {}),
        **({"profile": request.profile} if request.profile else {}),
    }
    write_goldens(path, batches(), provenance)
    return total


def save_run(run: "NativeRun", path: str | PathLike[str]) -> str:
    """Stores what `run_kernel(..., record=True)` did as a golden file of one case, and gives its digest."""
    golden = golden_of(run, "kernel-00000")
    provenance = {"target": golden.case.target, "seed": 0, "cases": 1, "illegal": 0}
    provenance |= {"profile": profile} if (profile := followed_profile()) else {}
    return write_goldens(Path(path), [[pack(golden)]], provenance)


def golden_of(run: "NativeRun", name: str) -> Golden:
    if run.case is None or run.outputs is None:
        raise UsageError("this run was not recorded; pass record=True to run_kernel")
    gc.collect()  # the kernel's machine lies in cycles, and may hold most of the process's memory
    outcome = run_case(run.case, expectations=True)
    # Past its limit the model does not follow pointers, so replaying the calls would miss their writes.
    unseen = [
        name
        for name, it in outcome.expected.items()
        if not np.array_equal(outcome.outputs[name], run.outputs[name])
        and (
            len(run.case.cores) == 1 or it.where("undefined").any() or mismatches({name: it}, {name: run.outputs[name]})
        )
    ]
    if unseen:
        raise UsageError(f"the run cannot be a golden: its Ascend C calls alone do not give {', '.join(unseen)}")
    return Golden(name, run.case, outcome.expected)


@among_many_cases()
def _packed(make: Task[Iterable[Golden]], profile: Profile | None) -> tuple[Batch, Counter[str]]:
    """A profile changes no case, only what is expected of it, so that one run of a device can be judged either way."""
    counts = Counter[str]()

    def counted(golden: Golden) -> Packed:
        counts.update(tally(golden))
        return pack(golden)

    goldens = (it for batch in in_batches(make()) for it in (remade(batch, profile) if profile else batch))
    return compress(map(counted, goldens)), counts


def _tasks(request: Request) -> Iterator[Task[Iterable[Golden]]]:
    for api in request.apis:
        if request.cases is None:
            yield partial(default_goldens, api, request.target, request.seed)
        for illegal, count in ((False, request.cases or 0), (True, request.illegal)):
            for start in range(0, count, _CASES_PER_TASK):
                yield partial(_drawn, request, api, range(start, min(start + _CASES_PER_TASK, count)), illegal)
        for index, part in enumerate(request.parts(api)):
            yield partial(_every_input, api, request.target, index, *part)
    for assumption in assumptions(request.target) if request.probes else ():
        yield partial(probes, assumption, request.target)


def _every_input(api: str, target: str, index: int, variant: int, first: int) -> Iterator[Golden]:
    case = exhaustive_case(variants(api, target)[variant], first)
    yield Golden(f"{api}-exhaustive-{index:05d}", case, run_case(case, expectations=True).expected)


def _drawn(request: Request, api: str, indices: range, illegal: bool) -> Iterator[Golden]:
    drawn = seeded_cases(api, request.target, request.seed, indices, illegal=illegal)
    for index, (case, outcome) in zip(indices, expectations_of(drawn), strict=True):
        name = f"{api}{'-illegal' * illegal}-{index:05d}"
        rule, expected = (outcome.rule, {}) if isinstance(outcome, RuleError) else ("", outcome)
        if rule != case.broken_rule:
            raise AssertionError(f"the strategy and the model disagree on {name}:\n{case!r}\n{outcome}")
        yield Golden(name, case, expected)
