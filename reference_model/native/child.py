"""Runs a compiled kernel as a child process, and serves its messages until it ends."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
import numpy as np

from reference_model.native import protocol
from reference_model.native.session import Session
from reference_model.runner import among_many_cases
from specs import UsageError

_GRACE_SECONDS = 0.5  # for a stopped kernel to send the calls that it still holds
_LONGEST_POLL_SECONDS = 3600  # poll takes 32 bits of milliseconds
_PIPE_BYTES = 1 << 16
_FROM_THE_HOST = (signal.SIGKILL, signal.SIGXCPU, signal.SIGXFSZ)


class _OutOfTime(Exception):
    pass


class _Inbox:
    """Takes all that the pipe holds at once, as each read wakes the kernel's process."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._data, self._poller = descriptor, bytearray(), select.poll()
        self._poller.register(descriptor, select.POLLIN)

    def frames(self, deadline: float) -> Iterator[bytearray]:
        data = self._data
        while (left := deadline - time.monotonic()) > 0:
            if data and (end := 4 + int.from_bytes(data[:4], "big")) <= len(data):
                frame = data[4:end]
                del data[:end]
                yield frame
            elif self._poller.poll(min(left, _LONGEST_POLL_SECONDS) * 1000):
                if not (more := os.read(self._descriptor, _PIPE_BYTES)):
                    return
                data += more
        raise _OutOfTime


def serve(program: Path, session: Session, settings: Mapping[str, object], timeout: float) -> None:
    sys.stdout.flush()
    with ExitStack() as stack:
        stack.enter_context(among_many_cases())
        (incoming, their_out), (their_in, outbox) = os.pipe(), os.pipe()
        for descriptor in (incoming, outbox):
            stack.callback(os.close, descriptor)
        shared = their_out, their_in, session.file.fileno()
        variables = {f"ASCHECK_{name}": str(it) for name, it in settings.items()}
        variables["ASCHECK_FILES"] = " ".join(map(str, shared))
        shown = subprocess.DEVNULL if session.is_quiet else None
        try:
            process = subprocess.Popen(
                [program], env=os.environ | variables, pass_fds=shared, stdout=shown, stderr=shown
            )
            stack.enter_context(process)
        finally:
            os.close(their_out)
            os.close(their_in)
        stack.callback(process.kill)
        inbox, deadline = _Inbox(incoming), time.monotonic() + timeout
        try:
            _answer_all(inbox, outbox, session, deadline)
            status = process.wait(max(deadline - time.monotonic(), _GRACE_SECONDS))
        except (_OutOfTime, subprocess.TimeoutExpired):
            process.terminate()
            with suppress(_OutOfTime):
                _answer_all(inbox, outbox, session, time.monotonic() + _GRACE_SECONDS, until_crash=True)
            raise session.failure(f"was stopped after {timeout:g} s (the time limit)") from None
    if -status in _FROM_THE_HOST:
        raise UsageError(f"the host stopped the run ({signal.strsignal(-status)}); check its limits and its memory")
    if status < 0:
        raise session.failure(f"was killed ({signal.strsignal(-status)})")
    if status or session.unfinished:
        raise session.failure(
            f"ended with status {status}" if status else "left its process before every core had ended"
        )


@np.errstate(all="ignore")
def _answer_all(inbox: _Inbox, outbox: int, session: Session, deadline: float, *, until_crash: bool = False) -> None:
    for frame in inbox.frames(deadline):
        try:
            messages = protocol.decode(frame)
        except msgspec.DecodeError:
            raise session.failure("overwrote its own memory, and sent a call that cannot be read") from None
        for message in messages:
            if until_crash and isinstance(message, protocol.Crash):
                return
            if (answer := session.answer(message)) is not None:
                with suppress(BrokenPipeError):
                    os.write(outbox, answer.to_bytes(8, sys.byteorder))
