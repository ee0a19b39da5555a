"""Turns a signal into an exception, so that a command unwinds and removes its partial files."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU)
_REPEAT_SECONDS = 0.05


@contextmanager
def stoppable() -> Iterator[None]:
    """A finaliser or a callback from C may drop the exception, so it is raised again until the block has ended."""
    received: list[int] = []

    def stop(number: int, frame: FrameType | None) -> None:
        if not received:
            received.append(number)
            signal.signal(signal.SIGALRM, stop)
            signal.setitimer(signal.ITIMER_REAL, _REPEAT_SECONDS, _REPEAT_SECONDS)
        elif number != signal.SIGINT and sys.exception():  # cleaning up, which only a second Ctrl-C cuts short
            return
        if any(it.f_globals.get("__package__") == "h5py._hl" for it, _ in walk_stack(frame)):
            return  # HDF5 cannot close a file after an exception in its midst
        raise KeyboardInterrupt if received[0] == signal.SIGINT else SystemExit(128 + received[0])

    # A signal that is ignored stays so, as under `nohup`.
    handlers = {it: signal.getsignal(it) for it in _SIGNALS if signal.getsignal(it) != signal.SIG_IGN}
    hook, sys.unraisablehook = sys.unraisablehook, lambda lost: None if received else hook(lost)
    try:
        for number in handlers:
            signal.signal(number, stop)
        yield
    finally:
        if received:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise SystemExit(128 + received[0])  # whatever a library has made of the first exception
        sys.unraisablehook = hook
        for number, handler in handlers.items():
            signal.signal(number, handler)
