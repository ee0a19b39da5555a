"""The core that a Python kernel is running on, and the line that each of its calls comes from."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from itertools import count
from types import FrameType

import numpy as np

from reference_model import instructions
from reference_model.machine.core import Core
from reference_model.machine.signals import Blocked
from reference_model.record import Call, Value
from specs import UsageError

running: ContextVar[Core] = ContextVar("running")
waiting: ContextVar[Callable[[Blocked], None]] = ContextVar("waiting")  # returns when the core may go on
_serials = count()


def current_core() -> Core:
    if (core := running.get(None)) is None:
        raise UsageError(f"{caller()}: an Ascend C call outside a kernel; run the kernel with launch()")
    return core


def caller() -> str:
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else "?"


def fresh_name(kind: str) -> str:
    return f"{kind}#{next(_serials)}"


def issue(api: str, overload: str = "plain", /, **args: Value) -> int:
    call, where = Call(api, overload, args), caller()
    while True:
        try:
            with np.errstate(all="ignore"):  # the kernel's own code keeps its warnings
                return instructions.execute(current_core(), call, where) or 0
        except Blocked as blocked:
            waiting.get()(blocked)
