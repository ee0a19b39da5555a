"""Hands out batches and takes their results in order, so that the state depends on neither workers nor timing."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from conformance.fuzz import folder as stored
from conformance.fuzz.batches import Batch, BatchResult, Settings, locate, run_batch, shrink
from conformance.fuzz.causes import add_failure, finding_for
from conformance.fuzz.folder import Finding, State
from conformance.fuzz.shrinking import Failed
from conformance.fuzz.steering import Progress, coverage
from conformance.workers import Workers
from golden.store.writer import write_goldens

_BATCH_SIZES = (4, 8, 16)  # by round; the first are small, so that a short campaign is a wide one
_TOUR_SIZE = 32
_SAVE_SECONDS = 2


class Campaign:
    def __init__(self, folder: Path, settings: Settings, workers: Workers) -> None:
        self.state: State = stored.load(folder, settings)
        self._folder, self._settings, self._workers = folder, settings, workers
        self._groups = settings.cell_groups()
        self._round = sum(not it.is_tour for it in self._groups)

    def coverage(self) -> dict[str, tuple[int, int]]:
        return coverage(self._groups, self.state.progress.values())

    def path_of(self, finding: Finding) -> Path:
        return self._folder / stored.FINDINGS / f"{finding.name}.h5"

    @property
    def avoided(self) -> tuple[str, ...]:
        """An API that hung is not tried again, as each try would cost a timeout."""
        return tuple(api for it in self.state.findings if it.kind == "hang" for api in it.seen_in)

    def run(self, seconds: float | None, cases: int | None) -> Iterator[list[Finding]]:
        """Goes on until a total is reached. After each batch, it gives the findings that are new."""
        state, idle, saved = self.state, 0, time.monotonic()
        started = saved - state.seconds
        stored.save(self._folder, state)
        if seconds is not None and state.seconds >= seconds:
            return
        # No further ahead than a round: a group's next batch starts from its last one's progress.
        for done in self._workers.in_order(self._tasks(cases), ahead=self._round):
            if done.batch.avoided != self.avoided:
                done = self._workers.do(partial(run_batch, replace(done.batch, avoided=self.avoided)))
            known = len(state.findings)
            self._merge(done)
            state.seconds = time.monotonic() - started
            idle = 0 if done.counts else idle + 1
            over = (seconds is not None and state.seconds >= seconds) or idle == len(self._groups)
            if over or len(state.findings) > known or time.monotonic() - saved > _SAVE_SECONDS:
                stored.save(self._folder, state)
                saved = time.monotonic()
            yield state.findings[known:]
            if over:
                return
        stored.save(self._folder, state)

    def _tasks(self, cases: int | None) -> Iterator[Callable[[], BatchResult]]:
        number, planned = self.state.batches, self.state.cases
        while cases is None or planned < cases:
            group, size = self._batch(number)
            size = size if cases is None else min(size, cases - planned)
            progress = self.state.progress.get(self._groups[group].name, Progress())
            yield partial(run_batch, Batch(self._settings, group, progress, size, self.avoided))
            number, planned = number + 1, planned + size

    def _batch(self, number: int) -> tuple[int, int]:
        """Its group and size. The tours come at the end of each round."""
        lap, group = divmod(number, len(self._groups))
        return group, _TOUR_SIZE if self._groups[group].is_tour else _BATCH_SIZES[min(lap, len(_BATCH_SIZES) - 1)]

    def _merge(self, done: BatchResult) -> None:
        state = self.state
        for at, failed in done.failed:
            finding = finding_for(failed, state.findings)
            if finding is None:
                located = self._workers.do(partial(locate, self._settings, failed))
                finding = finding_for(located, state.findings) or self._record(located, state.cases + at + 1)
            add_failure(finding, failed)
        for name, count in (*done.counts.items(), ("skipped", done.batch.cases - done.counts.total())):
            state.counts[name] = state.counts.get(name, 0) + count
        state.progress[self._groups[done.batch.group].name] = done.progress
        state.batches += 1
        state.judged += done.judged
        state.cases += done.batch.cases

    def _record(self, failed: Failed, number: int) -> Finding:
        api, failure = failed.suspects[0], failed.failure
        name = f"{len(self.state.findings) + 1:03d}-{api}-{failure.kind}"
        packed, detail = self._workers.do(partial(shrink, self._settings, failed, name))
        finding = Finding(name, api, failure.kind, sorted(failure.marks), detail, number, [])
        origin = {"target": self._settings.target, "seed": self._settings.seed, "cases": 1, "illegal": 0}
        origin |= {"found_on": self._settings.backend, "finding": detail}
        origin |= {"profile": self._settings.profile} if self._settings.profile else {}
        write_goldens(self.path_of(finding), [[packed]], origin)
        self.state.findings.append(finding)
        return finding
