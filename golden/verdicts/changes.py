"""What changed between two runs, from their outputs of `compare --json`."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from golden.verdicts.verdict import FAILING, STATES
from reference_model.text import decoded
from specs import UsageError

KINDS = ("newly_failing", "mended", "newly_waived", "no_longer_run", "still_failing")
_FAILED = (*FAILING, "waived")
_ABSENT = "absent"


class _Case(Struct):
    id: str
    state: str
    detail: str = ""


class _Assumption(Struct):
    name: str
    state: str
    fits: list[str] = []

    def __str__(self) -> str:
        return f"{self.state}{f' (it fits {self.fits[0]})' if self.fits and self.state == 'refuted' else ''}"


class Summary(Struct):
    """What `diff` needs of a report. `cases` has those that did not pass."""

    digest: str
    ran_on: str
    counts: dict[str, int]
    cases: list[_Case]
    assumptions: list[_Assumption]
    judged_by_case: dict[str, int] | None = None  # every case; the first release did not list those that passed


@dataclass(frozen=True)
class Change:
    id: str
    old: str
    new: str
    detail: str


def read_summary(path: Path) -> Summary:
    try:
        summary = msgspec.json.decode(decoded(path.read_bytes()), type=Summary)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not a whole output of `ascheck compare --json`: {error}") from None
    if unknown := {it.state for it in summary.cases} - set(STATES):
        raise UsageError(f"{path} gives a case the state {min(unknown)!r}, which this release does not know")
    return summary


def _states(summary: Summary, other: Summary) -> dict[str, _Case]:
    ids: list[str] | dict[str, int] | None = summary.judged_by_case
    if ids is None:
        if summary.digest != other.digest:
            raise UsageError("a report that does not list its passing cases needs the same goldens in both runs")
        ids = other.judged_by_case or [it.id for it in other.cases]
    return {it: _Case(it, "pass") for it in ids} | {it.id: it for it in summary.cases}


def _kind(old: str, new: str) -> str:
    if old not in _FAILED:
        return "newly_failing" if new in _FAILED else "no_longer_run" if old == "pass" != new else ""
    if new not in _FAILED:
        return "mended" if new == "pass" else "no_longer_run"
    return "newly_waived" if new == "waived" != old else "still_failing"


def changed_cases(old: Summary, new: Summary) -> dict[str, list[Change]]:
    """By each of KINDS. A waived case counts as failing, so a waiver neither mends one nor hides a new failure."""
    before, after = _states(old, new), _states(new, old)
    found = defaultdict(list)
    for name in before | after:
        was, now = (it.get(name) or _Case(name, _ABSENT) for it in (before, after))
        found[_kind(was.state, now.state)].append(Change(name, was.state, now.state, now.detail))
    return {kind: found[kind] for kind in KINDS}


def changed_assumptions(old: Summary, new: Summary) -> dict[str, tuple[str, str]]:
    before, after = ({it.name: str(it) for it in run.assumptions} for run in (old, new))
    return {name: (it, after[name]) for name, it in before.items() if after.get(name, it) != it}
