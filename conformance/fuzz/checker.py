"""Says whether a case fails: on the model by the oracles, and on any other backend by the goldens."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conformance import judges
from conformance.fuzz.isolation import Answer, Isolated, NoOutputs
from golden.describe import mismatches
from golden.verdicts.counting import judged_elements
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


@dataclass(frozen=True)
class Check:
    """What came of one case. `judged` counts elements; an illegal case has none, and passes by being refused."""

    state: Literal["pass", "failed", "lacking", "unjudged"]
    judged: int = 0
    failure: Failure | None = None
    lacks: str = ""


def _failed(kind: str, detail: str, mark: str) -> Check:
    return Check("failed", failure=Failure(kind, detail, frozenset([mark])))


class CaseChecker:
    def __init__(self, backend: str, timeout: float) -> None:
        self._backend = None if backend == MODEL else Isolated(backend, timeout)
        self.checks_rules = self._backend is None or self._backend.abilities.checks_rules
        self.batches = self._backend is not None and self._backend.abilities.batches

    def check(self, case: Case, stored: Mapping[str, Expected] | None = None) -> Check:
        """`stored` are the expectations of a file. Without them, they are today's model's."""
        if self._backend is None:
            return _on_model(case, stored)
        reply = self._backend.ask([case])
        return _on_answer(case, reply if isinstance(reply, NoOutputs) else reply[0], stored)

    def check_all(self, cases: Sequence[Case]) -> Iterator[Check]:
        reply = self._backend.ask(cases) if self._backend and len(cases) > 1 else None
        if isinstance(reply, list):
            return map(_on_answer, cases, reply)
        return map(self.check, cases)

    def close(self) -> None:
        if self._backend:
            self._backend.close()


_SHARED: dict[tuple[str, float], CaseChecker] = {}


def shared_checker(backend: str, timeout: float) -> CaseChecker:
    """A worker has one at a time."""
    if (backend, timeout) not in _SHARED:
        release_checkers()
        _SHARED[backend, timeout] = CaseChecker(backend, timeout)
    return _SHARED[backend, timeout]


def release_checkers() -> None:
    while _SHARED:
        _SHARED.popitem()[1].close()


def _on_model(case: Case, stored: Mapping[str, Expected] | None) -> Check:
    try:
        problems = judges.against_all(case)
        if case.broken_rule:
            return Check("failed", failure=Failure("wrong-rule", "\n".join(problems))) if problems else Check("pass")
        outcome = run_case(case, expectations=True)
    except Exception as error:
        return _failed("error", "".join(traceback.format_exception(error, limit=-3)), type(error).__name__)
    judged = judged_elements(outcome.expected)
    if problems := problems or mismatches(stored or {}, outcome.outputs):
        return Check("failed", judged, Failure("mismatch", "\n".join(problems)))
    return Check("pass" if judged else "unjudged", judged)


def _on_answer(case: Case, answer: Answer, stored: Mapping[str, Expected] | None = None) -> Check:
    if isinstance(answer, NoOutputs):
        if answer.kind == "lacking":
            return Check("lacking", lacks=answer.detail)
        if answer.kind != "refusal" or not case.broken_rule:
            return _failed(answer.kind, answer.detail, answer.what)
        if answer.what == case.broken_rule:
            return Check("pass")
        detail = f"the case breaks {case.broken_rule}, and the backend says: {answer.detail}"
        return _failed("wrong-rule", detail, case.broken_rule)
    if case.broken_rule:
        return _failed("not-refused", f"the backend ran a case that breaks {case.broken_rule}", case.broken_rule)
    expected = run_case(case, expectations=True).expected if stored is None else stored
    judged = judged_elements(expected)
    if problems := mismatches(expected, answer):
        return Check("failed", judged, Failure("mismatch", "\n".join(problems), _common_bases(expected, answer)))
    return Check("pass" if judged else "unjudged", judged)


def _common_bases(expected: Mapping[str, Expected], outputs: Mapping[str, Bytes]) -> frozenset[str]:
    shared = []
    for name, it in expected.items():
        if name not in outputs or outputs[name].size != it.dtype.size_of(it.values.size):
            return frozenset(["the size of a buffer"])
        wrong = np.unique(it.claim_index[~it.accepts(formats.unpack(outputs[name], it.dtype))])
        shared += [frozenset(it.claims[number].bases or ["bytes to be left alone"]) for number in wrong]
    return frozenset.intersection(*shared)
