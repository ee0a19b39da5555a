"""Runs a recorded kernel's C++ again, with other answers to some of its calls."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from reference_model.errors import Diagnostics, RuleError
from reference_model.native import protocol
from reference_model.native.session import Exchange, KernelFailure, Session
from reference_model.record import Call, Scalar
from specs import UsageError, get_api

Answers = Mapping[int, int]  # by the place of a call in the transcript
Rerun = Callable[[Session], object]  # serves the kernel, with its first arguments, from a new session


class _Diverged(Exception):
    pass


@dataclass
class Replay(Session):
    """It answers from the first run, and so runs no instruction. A `live` one runs them, and can take another path."""

    first_run: Sequence[Exchange] = ()
    answers: Answers = field(default_factory=dict)
    live: bool = False
    moved: dict[tuple[int, str], Scalar] = field(default_factory=dict)  # by the call's place and the argument's name
    diverged_at: int | None = None  # the first call that differs in more than its scalars
    _reached: int = 0
    is_quiet = True

    def issue(self, message: protocol.Issue, call: Call) -> int | None:
        at = self._reached
        if self.live:
            answer = super().issue(message, call)
        elif at < len(self.first_run) and (first := self.first_run[at]).core == message.core:
            answer = first.answer
            if call != first.call:
                self.moved |= {(at, name): it for name, it in _moved_scalars(first.call, call).items()}
        else:
            raise _Diverged
        self._reached += 1
        return self.answers.get(at, answer)

    def run(self, rerun: Rerun) -> None:
        try:
            rerun(self)
            if self._reached == len(self.first_run):
                return
        except (_Diverged, KernelFailure, RuleError, UsageError):
            pass  # a kernel that fails on these answers has left the recorded path too
        self.diverged_at = min(self._reached, len(self.first_run) - 1)


def _moved_scalars(first: Call, again: Call) -> dict[str, Scalar]:
    scalars = {name: it for name, it in again.args.items() if isinstance(it, Scalar) and it != first.args.get(name)}
    is_setter = not get_api(first.api).operands  # the registers keep no bounds
    if is_setter or again != Call(first.api, first.overload, first.args | scalars, unsure=first.unsure):
        raise _Diverged
    return scalars


def replay(first: Session, rerun: Rerun, answers: Answers, *, live: bool = False) -> Replay:
    with tempfile.TemporaryFile(buffering=0) as file:
        again = Replay(
            first.target, file, first.default_kind, first.auto_sync, diagnostics=Diagnostics(survey=True),
            first_run=first.transcript or (), answers=answers, live=live,
        )  # fmt: skip
        again.run(rerun)
    return again
