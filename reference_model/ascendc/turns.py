"""Runs a Python kernel on each core. One core runs at a time, until it ends or must wait for another."""

from collections import deque
from collections.abc import Callable, Sequence
from contextvars import copy_context

from greenlet import getcurrent, greenlet

from reference_model import instructions
from reference_model.ascendc.context import running, waiting
from reference_model.machine.core import Core
from reference_model.machine.signals import Blocked, deadlock


def run_in_turns(cores: Sequence[Core], at_once: int, kernel: Callable[[], object]) -> None:
    """No more than `at_once` of them have started and not ended."""

    def body(core: Core) -> None:
        running.set(core)
        waiting.set(scheduler.switch)
        kernel()
        instructions.finish(core)

    scheduler = getcurrent()
    blocked: deque[tuple[greenlet, Blocked]] = deque()
    queued = deque(cores)
    while queued or blocked:
        if queued and len(blocked) < at_once:
            turn = greenlet(body)
            turn.gr_context = copy_context()
            why = turn.switch(queued.popleft())
        elif any(why.may_go_on() for _, why in blocked):
            why = (turn := blocked.popleft()[0]).switch()
        else:
            raise deadlock([why for _, why in blocked])
        if why:
            blocked.append((turn, why))
