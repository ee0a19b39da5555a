"""Keeps a backend in a process of its own, so that it can end nothing else and change neither a case nor the model."""

import contextlib
import math
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any, Literal

import numpy as np

from conformance.backends import Backend, load_backend
from reference_model import Case, RuleError
from reference_model.numerics.formats import Bytes
from specs import UsageError

_START_SECONDS = 600
_TRACE_LINES = 8
_LONGEST_WAIT = 2_000_000  # seconds; poll() takes milliseconds as an int, so a longer limit is no limit


@dataclass
class NoOutputs:
    """`what` is a rule, an exception's type or a signal."""

    kind: Literal["refusal", "error", "crash", "hang", "lacking", "unusable"]
    what: str = ""
    detail: str = ""

    def __post_init__(self) -> None:
        # A backend's message may hold a file name that is no Unicode, which no report could store.
        self.what, self.detail = (it.encode(errors="backslashreplace").decode() for it in (self.what, self.detail))


Answer = dict[str, Bytes] | NoOutputs


@dataclass(frozen=True)
class Abilities:
    checks_rules: bool
    batches: bool
    limits_time: bool


class Isolated:
    """The backend is made once, and again after each crash or hang."""

    def __init__(self, name: str, timeout: float) -> None:
        self._name, self._timeout = name, timeout
        self._running: tuple[subprocess.Popen[bytes], Connection[Any, Any], int] | None = None
        self.abilities = self._start()

    def _start(self) -> Abilities:
        (ours, theirs), (watched, lifeline) = Pipe(), os.pipe()
        command = [sys.executable, "-P", "-m", __name__, self._name, str(theirs.fileno()), str(watched)]
        # A session of its own keeps Ctrl-C from looking like a crash. What it prints must not spoil --json.
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=2, pass_fds=(theirs.fileno(), watched), start_new_session=True
        )
        theirs.close()
        os.close(watched)
        self._running = process, ours, lifeline
        reply = self._exchange(sys.path, _START_SECONDS)
        if isinstance(reply, Abilities):
            return reply
        self.close()
        if reply.kind == "unusable":
            raise UsageError(reply.detail)
        raise UsageError(f"cannot make backend '{self._name}': {reply.detail}")

    def _exchange(self, request: object, seconds: float) -> Any:
        assert self._running is not None
        process, connection, _ = self._running
        try:
            connection.send(request)
            if connection.poll(seconds if seconds < _LONGEST_WAIT else None):
                return connection.recv()
        except (EOFError, OSError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)
            self.close()
            code = process.returncode
            how = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"status {code}"
            return NoOutputs("crash", how, f"the backend's process ended with {how}")
        except BaseException:
            self.close()  # its answer would be taken for the next case's
            raise
        self.close()
        return NoOutputs("hang", "", f"the backend gave no answer in {seconds:g} s")

    def ask(self, cases: Sequence[Case]) -> list[Answer] | NoOutputs:
        """An answer for each case, or what ended the process."""
        if self._running is None:
            self._start()
        seconds = math.inf if self.abilities.limits_time else self._timeout * len(cases)
        reply: list[Answer] | NoOutputs = self._exchange(list(cases), seconds)
        for answer in reply if isinstance(reply, list) else ():
            if isinstance(answer, NoOutputs) and answer.kind == "unusable":
                raise UsageError(answer.detail)
        return reply

    def close(self) -> None:
        if self._running is not None:
            (process, connection, lifeline), self._running = self._running, None
            connection.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.2)  # an idle backend gets to clean up
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            os.close(lifeline)


def _as_bytes(outputs: Any) -> dict[str, Bytes]:
    if not hasattr(outputs, "items"):
        raise TypeError(f"run() returned {type(outputs).__name__}, not a dict of output buffers")
    arrays = {name: np.frombuffer(it, np.uint8) if isinstance(it, bytes) else it for name, it in outputs.items()}
    return {str(name): np.array(it, order="C").reshape(-1).view(np.uint8) for name, it in arrays.items()}


def _answer(backend: Backend, case: Case) -> Answer:
    try:
        return _as_bytes(backend.run(case))
    except RuleError as error:
        return NoOutputs("refusal", error.rule, str(error))
    except BaseException as error:  # sys.exit too
        # Skipped is pytest's, which is slow to import.
        if isinstance(error, NotImplementedError) or type(error).__name__ in ("Skipped", "SkipTest"):
            return NoOutputs("lacking", "", str(error))
        if isinstance(error, UsageError) and getattr(backend, "limits_time", False):
            return NoOutputs("unusable", "", str(error))  # run.sh found no CANN, or the wrong chip
        lines = "".join(traceback.format_exception(error)).splitlines()
        return NoOutputs("error", type(error).__name__, "\n".join(lines[-_TRACE_LINES:]))


def _answers(backend: Any, cases: list[Case]) -> list[Answer]:
    answers: list[Answer] = []
    if len(cases) > 1:
        with contextlib.suppress(BaseException):  # the rest go one by one, which tells whose fault it was
            for outputs in backend.run_all(cases):
                answers.append(_as_bytes(outputs))
    return answers[: len(cases)] + [_answer(backend, it) for it in cases[len(answers) :]]


def _end_with_owner(watched: int) -> None:
    os.read(watched, 1)
    os.killpg(0, signal.SIGKILL)


def _serve(name: str, descriptor: int, watched: int) -> None:
    os.set_inheritable(descriptor, False)
    threading.Thread(target=_end_with_owner, args=(watched,), daemon=True).start()
    with Connection(descriptor) as connection, contextlib.suppress(EOFError, ConnectionError):
        sys.path += [it for it in connection.recv() if it not in sys.path]  # pytest may have added to the owner's
        try:
            backend = load_backend(name)
        except UsageError as error:
            connection.send(NoOutputs("unusable", "", str(error)))
            return
        connection.send(Abilities(*(bool(getattr(backend, it, False)) for it in _ATTRIBUTES)))
        while True:
            connection.send(_answers(backend, connection.recv()))


_ATTRIBUTES = ("checks_rules", "run_all", "limits_time")

if __name__ == "__main__":
    from conformance.fuzz import isolation  # under its real name, so that the answers unpickle

    isolation._serve(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
