"""Runs a Python kernel on each core. One core runs at a time, until it ends or must wait for another."""

from collections import deque
from collections.abc import Callable, Sequence
from contextvars import copy_context

from greenlet import getcurrent, greenlet

from reference_model import instructions
from reference_model.ascendc.context import running, waiting
from reference_model.machine.core import Core
from reference_model.machine.signals import Blocked, deadlock


def run_in_turns(cores: Sequence[Core], kernel: Callable[[], object]) -> None:
    def body(core: Core) -> None:
        running.set(core)
        waiting.set(scheduler.switch)
        kernel()
        instructions.finish(core)

    scheduler = getcurrent()
    blocked: deque[tuple[greenlet, Blocked]] = deque()
    for core in cores:
        turn = greenlet(body)
        turn.gr_context = copy_context()
        if why := turn.switch(core):
            blocked.append((turn, why))
    while blocked:
        if not any(why.may_go_on() for _, why in blocked):
            raise deadlock([why for _, why in blocked])
        turn, why = blocked.popleft()
        if why := turn.switch():
            blocked.append((turn, why))
