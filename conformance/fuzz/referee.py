"""Says whether a case fails: on the model by the oracles, and on any other backend by the goldens."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conformance import judges
from conformance.fuzz.isolation import Answer, Isolated, NoOutputs
from golden.describe import mismatches
from reference_model import Case, Expected, run_case
from reference_model.numerics import formats
from reference_model.numerics.formats import Bytes

MODEL = "model"


@dataclass(frozen=True)
class Failure:
    """`marks` are what all the wrong elements rest on, or else the rule, exception or signal."""

    kind: str
    detail: str
    marks: frozenset[str] = frozenset()


Ruling = Failure | Literal["pass", "lacking"]


class Referee:
    def __init__(self, backend: str, timeout: float) -> None:
        self._backend = None if backend == MODEL else Isolated(backend, timeout)
        self.checks_rules = self._backend is None or self._backend.abilities.checks_rules
        self.batches = self._backend is not None and self._backend.abilities.batches

    def rule_on(self, case: Case, stored: Mapping[str, Expected] | None = None) -> Ruling:
        """`stored` are the expectations of a file. Without them, they are today's model's."""
        if self._backend is None:
            return _on_model(case, stored)
        reply = self._backend.ask([case])
        return _on_answer(case, reply if isinstance(reply, NoOutputs) else reply[0], stored)

    def rule_on_all(self, cases: Sequence[Case]) -> Iterator[Ruling]:
        reply = self._backend.ask(cases) if self._backend and len(cases) > 1 else None
        if isinstance(reply, list):
            return map(_on_answer, cases, reply)
        return map(self.rule_on, cases)

    def close(self) -> None:
        if self._backend:
            self._backend.close()


_SHARED: dict[tuple[str, float], Referee] = {}


def shared_referee(backend: str, timeout: float) -> Referee:
    """A worker has one at a time."""
    if (backend, timeout) not in _SHARED:
        release_referees()
        _SHARED[backend, timeout] = Referee(backend, timeout)
    return _SHARED[backend, timeout]


def release_referees() -> None:
    while _SHARED:
        _SHARED.popitem()[1].close()


def _on_model(case: Case, stored: Mapping[str, Expected] | None) -> Ruling:
    try:
        problems = judges.against_all(case)
        if stored and not problems:
            problems = mismatches(stored, run_case(case).outputs)
    except Exception as error:
        return Failure("error", "".join(traceback.format_exception(error, limit=-3)), frozenset([type(error).__name__]))
    if not problems:
        return "pass"
    return Failure("wrong-rule" if case.broken_rule else "mismatch", "\n".join(problems))


def _on_answer(case: Case, answer: Answer, stored: Mapping[str, Expected] | None = None) -> Ruling:
    if isinstance(answer, NoOutputs):
        if answer.kind == "lacking":
            return "lacking"
        if answer.kind != "refusal" or not case.broken_rule:
            return Failure(answer.kind, answer.detail, frozenset([answer.what]))
        if answer.what == case.broken_rule:
            return "pass"
        detail = f"the case breaks {case.broken_rule}, and the backend says: {answer.detail}"
        return Failure("wrong-rule", detail, frozenset([case.broken_rule]))
    if case.broken_rule:
        detail = f"the backend ran a case that breaks {case.broken_rule}"
        return Failure("not-refused", detail, frozenset([case.broken_rule]))
    expected = run_case(case, expectations=True).expected if stored is None else stored
    if problems := mismatches(expected, answer):
        return Failure("mismatch", "\n".join(problems), _common_bases(expected, answer))
    return "pass"


def _common_bases(expected: Mapping[str, Expected], outputs: Mapping[str, Bytes]) -> frozenset[str]:
    shared = []
    for name, it in expected.items():
        if name not in outputs or outputs[name].size != it.dtype.size_of(it.values.size):
            return frozenset(["the size of a buffer"])
        wrong = np.unique(it.claim_index[~it.accepts(formats.unpack(outputs[name], it.dtype))])
        shared += [frozenset(it.claims[number].bases or ["bytes to be left alone"]) for number in wrong]
    return frozenset.intersection(*shared)
