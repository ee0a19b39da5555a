"""Says whether a case fails: on the model by the oracles, and on any other backend by the goldens."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Literal

import numpy as np

from conformance import judges
from conformance.fuzz.isolation import Answer, Isolated, NoOutputs
from golden.describe import mismatches
from golden.verdicts.counting import judged_elements
from golden.verdicts.differences import ELEMENTS_SHOWN, input_lines
from golden.verdicts.reruns import expected_on
from golden.verdicts.signs import NO_SIGNS, Signs, signs_of
from reference_model import Case, Expected
from reference_model.numerics import formats
from reference_model.numerics.formats import Bytes
from reference_model.profiles import Profile

MODEL = "model"


@dataclass(frozen=True)
class Failure:
    """`marks` are what all the wrong elements rest on, or else the rule, exception or signal."""

    kind: str
    detail: str
    marks: frozenset[str] = frozenset()
    signs: Signs = NO_SIGNS
    wrong: Mapping[str, list[int]] = field(default_factory=dict)  # the first wrong elements of each output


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
    def __init__(self, backend: str, timeout: float, profile: Profile | None = None) -> None:
        self.profile = profile
        self._backend = None if backend == MODEL else Isolated(backend, timeout)
        self.checks_rules = self._backend is None or self._backend.abilities.checks_rules
        self.batches = self._backend is not None and self._backend.abilities.batches

    def check(self, case: Case, stored: Mapping[str, Expected] | None = None) -> Check:
        """`stored` are the expectations of a file. Without them, they are today's model's."""
        if self._backend is None:
            return _on_model(case, stored, self.profile)
        reply = self._backend.ask([case])
        return _on_answer(case, reply if isinstance(reply, NoOutputs) else reply[0], self.profile, stored)

    def check_all(self, cases: Sequence[Case]) -> Iterator[Check]:
        reply = self._backend.ask(cases) if self._backend and len(cases) > 1 else None
        if isinstance(reply, list):
            return map(_on_answer, cases, reply, repeat(self.profile))
        return map(self.check, cases)

    def explained(self, case: Case, failure: Failure) -> str:
        """The detail, with the inputs of the wrong elements. That is slow, so it waits until a case is shown."""
        return "\n".join([failure.detail, *input_lines(case, failure.wrong, self.profile)])

    def close(self) -> None:
        if self._backend:
            self._backend.close()


_SHARED: dict[tuple[str, float, str], CaseChecker] = {}


def shared_checker(backend: str, timeout: float, profile: Profile | None) -> CaseChecker:
    """A worker has one at a time."""
    if (key := (backend, timeout, profile.digest if profile else "")) not in _SHARED:
        release_checkers()
        _SHARED[key] = CaseChecker(backend, timeout, profile)
    return _SHARED[key]


def release_checkers() -> None:
    while _SHARED:
        _SHARED.popitem()[1].close()


def _on_model(case: Case, stored: Mapping[str, Expected] | None, profile: Profile | None) -> Check:
    """The oracles know the assumptions as stated. Under a profile, the model must also keep to its own claims."""
    try:
        problems = judges.against_all(case)
        if case.broken_rule:
            return Check("failed", failure=Failure("wrong-rule", "\n".join(problems))) if problems else Check("pass")
        expected = expected_on(case, profile)
    except Exception as error:
        return _failed("error", "".join(traceback.format_exception(error, limit=-3)), type(error).__name__)
    judged, outputs = (
        judged_elements(expected),
        {name: formats.pack(it.values, it.dtype) for name, it in expected.items()},
    )
    if problems := problems or mismatches(stored or expected, outputs):
        return Check("failed", judged, Failure("mismatch", "\n".join(problems)))
    return Check("pass" if judged else "unjudged", judged)


def _on_answer(
    case: Case, answer: Answer, profile: Profile | None, stored: Mapping[str, Expected] | None = None
) -> Check:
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
    expected = expected_on(case, profile) if stored is None else stored
    judged = judged_elements(expected)
    if problems := mismatches(expected, answer):
        return Check("failed", judged, _mismatch("\n".join(problems), expected, answer))
    return Check("pass" if judged else "unjudged", judged)


def _mismatch(detail: str, expected: Mapping[str, Expected], outputs: Mapping[str, Bytes]) -> Failure:
    if any(
        name not in outputs or outputs[name].size != it.dtype.size_of(it.values.size) for name, it in expected.items()
    ):
        return Failure("mismatch", detail, frozenset(["the size of a buffer"]))
    values = {name: formats.unpack(outputs[name], it.dtype) for name, it in expected.items()}
    wrong = {name: lanes for name, it in expected.items() if (lanes := ~it.accepts(values[name])).any()}
    signs = signs_of(expected, values, wrong)
    first = {name: np.flatnonzero(it)[:ELEMENTS_SHOWN].tolist() for name, it in wrong.items()}
    return Failure("mismatch", detail, frozenset(signs.bases or signs.symptoms), signs, first)
