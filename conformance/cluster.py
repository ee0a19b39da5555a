"""Workers on a Dask cluster. The scheduler redoes the tasks of a worker that is lost."""

import sys
import threading
import time
from concurrent.futures import CancelledError
from typing import Any

from conformance.workers import AHEAD_PER_WORKER, Result, Started, Task, Workers, perform
from specs import UsageError
from specs.release import VERSION

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
_ONE_AT_A_TIME = threading.Lock()  # a process has one backend, and more threads would only share the GIL


def _perform_as(release: str, task: Task[Result]) -> Result:
    if release != VERSION:
        raise UsageError(f"a worker has ascendc-conformance {VERSION}, and this command is {release}")
    with _ONE_AT_A_TIME:
        return perform(task)


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError("--scheduler needs Dask: pip install 'ascendc-conformance[dask]'") from None
        if not address.strip():  # Dask would start a cluster of its own
            raise UsageError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
        self._address, self._killed = address, distributed.KilledWorker
        try:
            self._client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._count, self._counted = len(self._client.nthreads()), time.monotonic()
        if not self._count:
            print(f"ascheck: waiting for a worker to join {address}", file=sys.stderr)

    def capacity(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._count, self._counted = len(self._client.nthreads()), time.monotonic()
        return max(self._count, 1) * AHEAD_PER_WORKER

    def start(self, task: Task[Result]) -> Started[Result]:
        future = self._client.submit(_perform_as, VERSION, task, pure=False, key=None)

        def wait() -> Result:
            try:
                result: Result = future.result()
            except self._killed as error:
                raise UsageError(f"one task ended several workers, perhaps for want of memory: {error}") from None
            except CancelledError:
                raise UsageError(f"the scheduler at {self._address} is gone") from None
            return result

        return Started(wait, future.done)

    def close(self) -> None:
        self._client.close()
