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

from reference_model.native import protocol
from reference_model.native.session import Session
from specs import UsageError

_GRACE_SECONDS = 0.5  # for a stopped kernel to send the calls that it still holds
_LONGEST_POLL_SECONDS = 3600  # poll takes 32 bits of milliseconds
_FROM_THE_HOST = (signal.SIGKILL, signal.SIGXCPU, signal.SIGXFSZ)


class _OutOfTime(Exception):
    pass


def serve(program: Path, session: Session, settings: Mapping[str, object], timeout: float) -> None:
    sys.stdout.flush()
    with ExitStack() as stack:
        (inbox, their_out), (their_in, outbox) = os.pipe(), os.pipe()
        for descriptor in (inbox, outbox):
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
        deadline = time.monotonic() + timeout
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


def _answer_all(inbox: int, outbox: int, session: Session, deadline: float, *, until_crash: bool = False) -> None:
    for frame in _frames(inbox, deadline):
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


def _frames(inbox: int, deadline: float) -> Iterator[bytes]:
    poller = select.poll()
    poller.register(inbox, select.POLLIN)

    while True:
        if (left := deadline - time.monotonic()) <= 0:
            raise _OutOfTime
        if not poller.poll(min(left, _LONGEST_POLL_SECONDS) * 1000):
            continue
        # A frame is written in one go, so the rest of it follows at once or the process has ended.
        size = int.from_bytes(_read(inbox, 4), "big")
        if not size or len(frame := _read(inbox, size)) < size:
            return
        yield frame


def _read(inbox: int, size: int) -> bytes:
    data = b""
    while len(data) < size and (more := os.read(inbox, min(size - len(data), 1 << 16))):
        data += more
    return data
