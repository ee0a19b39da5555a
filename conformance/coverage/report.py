"""The coverage of a golden file, by API and by kind of goal."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from conformance.coverage.goals import KINDS, Goal, goals
from conformance.coverage.reading import Reader, judges_a_result
from conformance.coverage.reasons import reason
from golden import GoldenFile
from specs import list_apis


@dataclass
class Tally:
    met: list[str] = field(default_factory=list)
    excused: dict[str, str] = field(default_factory=dict)  # each with the reason why no legal case can meet it
    holes: list[str] = field(default_factory=list)


@dataclass
class ApiCoverage:
    cases: int = 0
    judge_nothing: list[str] = field(default_factory=list)  # the ids of legal cases that judge no result
    goals: dict[str, Tally] = field(default_factory=dict)  # by kind


def coverage(
    file: GoldenFile, apis: Collection[str] = (), advance: Callable[[], object] = int
) -> dict[str, ApiCoverage]:
    """Of these APIs, or else of all that have cases of their own on the file's target."""
    names = apis or [it.name for it in list_apis(file.target) if it.forms]
    found = {name: ApiCoverage() for name in names}
    missing = {name: set(goals(name, file.target)) for name in names}
    for golden in file.of_apis(apis):
        advance()
        if own := found.get(golden.case.api):
            own.cases += 1
            own.judge_nothing += [golden.id] * (not golden.case.broken_rule and not judges_a_result(golden))
            missing[golden.case.api] -= Reader(missing[golden.case.api]).exercised(golden)
    for name, own in found.items():
        own.goals = _tallies(name, file.target, missing[name], explains=own.cases > 0)
    return found


def _tallies(api: str, target: str, missing: set[Goal], *, explains: bool) -> dict[str, Tally]:
    found = {kind: Tally() for kind in KINDS}
    for goal in goals(api, target):
        if goal not in missing:
            found[goal.kind].met.append(str(goal))
        elif explains and (why := reason(api, target, goal)):
            found[goal.kind].excused[str(goal)] = why
        else:
            found[goal.kind].holes.append(str(goal))
    return found
