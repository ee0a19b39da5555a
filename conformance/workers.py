"""Runs tasks in this process or in local ones, and gives their results in order."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, Generic, NamedTuple, TypeVar

from specs import UsageError

Result = TypeVar("Result")
Task = Callable[[], Result]

AHEAD_PER_WORKER = 16  # so that others go on during a slow task. It bounds the results that wait in memory
_TRIES = 3
_PROBE_SECONDS = 2


class Started(NamedTuple, Generic[Result]):
    wait: Task[Result]
    is_done: Callable[[], bool] = lambda: True


class Workers:
    """This process alone. A subclass starts each task elsewhere."""

    def start(self, task: Task[Result]) -> Started[Result]:
        return Started(partial(perform, task))

    def capacity(self) -> int:
        return 1

    def close(self) -> None:
        """There is nothing to end."""

    def do(self, task: Task[Result]) -> Result:
        return self.start(task).wait()

    def in_order(self, tasks: Iterable[Task[Result]], ahead: int | None = None) -> Iterator[Result]:
        """A task is taken only after the result of the one `ahead` places before it has been used."""
        pending: deque[Started[Result]] = deque()
        for started in self._starting(tasks):
            pending.append(started)
            while pending and (pending[0].is_done() or len(pending) >= min(self.capacity(), ahead or len(pending) + 1)):
                yield pending.popleft().wait()
        while pending:
            yield pending.popleft().wait()

    def _starting(self, tasks: Iterable[Task[Result]]) -> Iterator[Started[Result]]:
        return map(self.start, tasks)


def perform(task: Task[Result]) -> Result:
    from reference_model.numerics.formats import require_ieee_host  # late, so that a helper can start before it

    require_ieee_host()
    return task()


@contextmanager
def _blocking(number: signal.Signals) -> Iterator[None]:
    """A process started in the block never gets this signal, which a terminal sends to the whole group."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [number])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Spawner(SpawnContext):
    """Keeps its processes, as a pool that breaks while it starts one waits for that one forever."""

    def __init__(self) -> None:
        self.started: list[SpawnProcess] = []

    def Process(self, *args: Any, **options: Any) -> SpawnProcess:  # type: ignore[override]
        self.started.append(SpawnProcess(*args, **options))
        return self.started[-1]


class Processes(Workers):
    """When a process dies, the pool is made again and the tasks that it held are redone."""

    def __init__(self, jobs: int) -> None:
        self._jobs, self._spawner = jobs, _Spawner()
        self._pool = self._new_pool()
        self._open: dict[object, tuple[Task[Any], Future[Any]]] = {}

    def _new_pool(self) -> ProcessPoolExecutor:
        while self._spawner.started:
            if (process := self._spawner.started.pop()).pid:
                process.kill()
        with _blocking(signal.SIGHUP):  # Python's resource tracker must outlive the pool
            return ProcessPoolExecutor(self._jobs, self._spawner, initializer=_follow_parent)

    def _is_lost(self, future: Future[Any]) -> bool:
        """Before Python 3.12, a task that is submitted as the pool breaks is never told so."""
        while wait([future], _PROBE_SECONDS).not_done:
            if (probe := self._submit(int)).done() and probe.exception():
                return True
        return isinstance(future.exception(), BrokenProcessPool)

    def capacity(self) -> int:
        return self._jobs * AHEAD_PER_WORKER

    def _submit(self, task: Task[Result]) -> Future[Result]:
        try:
            with _blocking(signal.SIGINT):  # Ctrl-C is left to the parent
                return self._pool.submit(perform, task)
        except (BrokenProcessPool, OSError, ValueError) as error:  # a breaking pool closes the pipes of a new process
            lost: Future[Result] = Future()
            lost.set_exception(BrokenProcessPool(error))
            return lost

    def start(self, task: Task[Result]) -> Started[Result]:
        key = object()
        self._open[key] = task, self._submit(task)

        def outcome() -> Result:
            for _ in range(_TRIES):
                if not self._is_lost(self._open[key][1]):
                    result: Result = self._open.pop(key)[1].result()
                    return result
                self._pool.shutdown(wait=False)
                self._pool = self._new_pool()
                self._open = {name: (it, self._submit(it)) for name, (it, _) in self._open.items()}
            raise UsageError(f"a worker process died {_TRIES} times, perhaps for want of memory; try a lower -j")

        return Started(outcome, lambda: self._open[key][1].done())

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class WithOneHelper(Processes):
    """It does a task itself while the helper has a `backlog`, which should last as long as the longest task.

    The backlog shrinks over the last `horizon` tasks, which wait in memory, so that both processes end together.
    """

    def __init__(self, backlog: int = 2, horizon: int = 2) -> None:
        super().__init__(1)
        self._backlog, self._horizon = backlog, horizon
        self._submit(_tune_memory)
        _tune_memory()

    def capacity(self) -> int:
        return 4 * self._backlog

    def _starting(self, tasks: Iterable[Task[Result]]) -> Iterator[Started[Result]]:
        tasks = iter(tasks)
        coming = deque(islice(tasks, self._horizon))
        while coming:
            coming += islice(tasks, 1)
            task = coming.popleft()
            waiting = sum(not future.done() for _, future in self._open.values())
            has_room = waiting / self._backlog < len(coming) / self._horizon
            yield self.start(task) if has_room else Started(partial(_same, perform(task)))


def _tune_memory() -> None:
    """For a process that makes many cases. No code of a user's may run in it, as a collection closes their files."""
    gc.set_threshold(20_000, 100)  # as seldom between tasks as `among_many_cases` makes it within one
    bytes(30 << 20)  # once glibc has freed so large a block, it keeps freed memory for the next arrays
    atexit.register(gc.freeze)  # Python's last collection would take a second


def _same(result: Result) -> Result:
    return result


def _follow_parent() -> None:
    """Ends this worker if the parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
