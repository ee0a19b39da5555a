"""The default cases of an API: some that are drawn freely, and then others that aim at each goal still missing.

A goal counts as met only once the model has run a case that is read to meet it. So an aim that a family cannot build,
or that proves illegal, costs a try and leaves a hole.
"""

import random
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from conformance.coverage.aiming import (
    CANNOT_BE_BUILT,
    agreeing_pairs,
    aims_at,
    along_with,
    can_be_aimed_at,
    is_library,
    likeness,
    settings_rows,
    small_enough,
)
from conformance.coverage.goals import COUNTER, PROGRAMS, Goal, form_goals, goals, is_stride, pairs, traits
from conformance.coverage.reading import Reader, judges_a_result
from conformance.coverage.reasons import reason, reason_for, within_reach
from conformance.coverage.trying import Attempt, goldens_of, has_an_unjudged_result
from conformance.strategies.builder import CaseBuilder
from conformance.strategies.choices import Chooser, Simplest
from conformance.strategies.draft import Aims, NoRoomError
from conformance.strategies.families import add_call, build, new_case
from conformance.strategies.seeded import FromBytes, default_count, seeded_cases
from conformance.strategies.sweeps import exhaustive_case, exhaustive_parts
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants
from golden import Golden
from reference_model import Case, Expected, RuleError
from reference_model.runner import expectations_of, run_case
from specs import get_api

# The tries at a goal: along with others, then alone, and at last in the smallest call that has it.
_PACKED, _ALONE, _SMALLEST, _GIVEN_UP = range(4)
_LUCKY_TRIES = 4  # more for the other kinds than limits, which data with no claim may spoil
_ORDER = ("limits", "ends", "sequences", "scalars", "pairs", "forms", "types", "recipes")
_CALLS_PER_CASE, _BUFFERS_PER_CASE, _BYTES_PER_CASE = 9, 36, 1 << 20
_CASES_PER_ROUND = 16
_PACKED_SIZE = 64  # a greater one takes a call of its own
_ROOMY_SIZE = 1024  # up to it, a call leaves room to put an operand at an end of its memory
_OUTINGS = 2  # an unlucky goal has gone along with so many failed calls, and is tried on its own
_FAILURES_IN_A_ROW = 4  # of one number's values, after which its greater ones are not tried

Run = tuple[Case, dict[str, Expected]]


def default_goldens(api: str, target: str, seed: int) -> Iterator[Golden]:
    missing = {it for it in goals(api, target) if it.kind in _ORDER}
    reader = Reader(missing)
    drawn = expectations_of([*seeded_cases(api, target, seed, range(default_count(api, target)))])
    for number, (case, outcome) in enumerate(drawn):
        if isinstance(outcome, RuleError):
            raise AssertionError(f"the strategy and the model disagree on case {number}:\n{case!r}\n{outcome}")
        if judges_a_result(golden := Golden(f"{api}-{number:05d}", case, outcome)):
            missing -= reader.exercised(golden)
            yield golden
    for number, run in enumerate(_Tour(api, target, seed, missing).runs()):
        yield Golden(f"{api}-aimed-{number:05d}", *run)
    # A function of one 16-bit operand may come from a table, where any entry can be wrong.
    if (spec := get_api(api)).executor == "vector" and len(spec.slots) == 1:
        for number, (variant, first) in enumerate(exhaustive_parts(api, target)):
            case = exhaustive_case(variants(api, target)[variant], first)
            yield Golden(f"{api}-every-input-{number:05d}", case, run_case(case, expectations=True).expected)


def _field(goal: Goal) -> tuple[object, str]:
    """Of a limit: the calls and the name that its value belongs to."""
    return goal.values[:-1], goal.values[-1][0]


def _value(goal: Goal) -> int:
    return int(goal.values[-1][1]) if goal.kind == "limits" else 0


def _turn(goal: Goal) -> tuple[int, bool, int]:
    """Small values come last, as most of them go along with the greater ones."""
    return _ORDER.index(goal.kind), abs(_value(goal)) <= _PACKED_SIZE, abs(_value(goal))


@dataclass(frozen=True)
class _Step:
    """One call of a case, from which it can be made again alone."""

    lead: Goal
    stage: int
    aims: Aims
    key: str  # of its dice; none for the simplest call
    others: list[Goal]

    def chooser(self) -> Chooser:
        return FromBytes(self.key) if self.key else Simplest()


@dataclass(frozen=True)
class _Planned:
    """A case that is yet to run."""

    variant: Variant
    template: Template
    steps: list[_Step]
    hoped: set[Goal]  # the leads that it should meet


class _Tour:
    def __init__(self, api: str, target: str, seed: int, missing: set[Goal]) -> None:
        self._api, self._target, self._key = api, target, f"{seed}/{target}/{api}/aimed"
        self._missing, self._spec = missing, get_api(api)
        aimed = {it for it in missing if can_be_aimed_at(it, self._spec)}
        aimed |= {it for it in missing - aimed if not (_value(it) or reason(api, target, it))}  # such a 0 is no size
        self._candidates = within_reach(api, target, aimed.__contains__)
        self._reader = Reader(missing)
        self._open = dict.fromkeys(sorted(self._candidates, key=_turn))
        self._of_variant: dict[Variant, set[Goal]] = defaultdict(set)
        for goal in self._open:
            for variant in self._candidates[goal]:
                self._of_variant[variant].add(goal)
        self._of_kind = {kind: {it for it in self._open if it.kind == kind} for kind in _ORDER}
        self._tries, self._failures = Counter[Goal](), Counter[object]()
        self._unlucky = set[Goal]()
        self._uses: dict[object, int] = defaultdict(int)
        self._dice, self._turns = random.Random(self._key), count()
        self._why = ""  # the last call could not be built
        self._full: list[tuple[Variant, Goal]] = []

    def runs(self) -> Iterator[Run]:
        while self._open:
            if self._goes_alone(lead := next(iter(self._open))):
                variant = self._variant(lead, self._missing)
                yield from self._alone(variant, self._step(variant, lead, self._missing))
            else:
                yield from self._run_round(self._round())
        axis_of = self._spec.axis_of
        for variant, goal in {axis_of.get(_field(it[1])[1], it): it for it in self._full}.values():
            yield from self._greatest(variant, goal)

    def _variant(self, goal: Goal, wanted: set[Goal]) -> Variant:
        """Types and forms take turns, those not yet seen first. The last try takes the narrowest types that fit."""

        def turn(it: Variant) -> tuple[int, ...]:
            row = traits(it)["type"]
            is_blunt = goal.kind == "limits" and it.mode in ("EQ", "NE")  # a misplaced lane would give the same bit
            is_seen = wanted.isdisjoint(form_goals(it))
            uses = self._uses[it], self._uses[it.form_name] + self._uses[row]
            return is_blunt, is_seen, *uses, self._dice.getrandbits(16)

        def size(it: Variant) -> tuple[bool, int, list[int]]:
            widths = [it.lane_type(name).bits for name in it.api.operands]
            return it.form.lanes != "continuous" or it.form.register, sum(widths), widths

        def meets(it: Variant) -> bool:
            return bool((template := _smallest(it, goal)) and goal in self._reader.met_by(template.case))

        is_last = self._tries[goal] == _SMALLEST and goal.kind == "limits"
        if is_last:
            unlike = {likeness(it): it for it in reversed(self._candidates[goal])}
            ordered = sorted(unlike.values(), key=size)
            if self._spec.executor in ("vector", "reductions"):  # whose operands all grow with their types
                del ordered[1:]
            found = next((it for it in ordered if len(ordered) == 1 or meets(it)), ordered[0])
        else:
            found = min(self._candidates[goal], key=turn)
        for it in (found, found.form_name, traits(found)["type"]):
            self._uses[it] += 1
        return found

    def _in_turn(self, some: set[Goal]) -> Iterator[Goal]:
        return filter(some.__contains__, self._open if some else ())

    def _fitting(self, variant: Variant, wanted: set[Goal]) -> Iterator[Goal]:
        return self._in_turn(wanted & self._of_variant[variant])

    def _step(self, variant: Variant, lead: Goal, wanted: set[Goal]) -> _Step:
        stage = self._tries[lead]
        others = self._companions(variant, lead, wanted) if stage == _PACKED else []
        is_least = stage >= _SMALLEST and lead.kind != "sequences"
        is_simplest = is_least and (lead.kind == "limits" or (lead.kind == "recipes" and stage > _GIVEN_UP))
        key = "" if is_simplest else f"{self._key}/{next(self._turns)}"
        return _Step(lead, stage, aims_at(variant, [*others, lead], least=is_least), key, others)

    def _companions(self, variant: Variant, lead: Goal, wanted: set[Goal]) -> list[Goal]:
        """Other goals that the same call is likely to meet."""
        if lead.kind == "pairs" and is_stride(lead.values[-1][0]):
            alike = (it for it in self._fitting(variant, wanted) if it.kind == "pairs" and it not in self._tries)
            return [it for it in alike if it.values[0] == lead.values[0] and is_stride(it.values[-1][0])]
        if lead.kind == "pairs":
            own = {name: traits(variant)[name] for name in ("type", "form")}
            rows = ([it for it in pairs(own | row) if it in wanted] for row in settings_rows(variant, lead))
            best = max((it for it in rows if lead in it), key=len, default=[])
            return [it for it in best if it not in self._tries and it in self._open]
        is_repeated = lead.kind == "sequences" and lead.values[-1] == ("call", "made twice")
        if lead.kind not in ("limits", "ends") and not is_repeated:
            return []
        untried = (wanted & self._of_variant[variant]).difference(self._tries)

        def hopeful(kind: str) -> list[Goal]:
            return [*self._in_turn((untried & self._of_kind[kind]) - self._unlucky)]

        beside = agreeing_pairs(variant, hopeful("pairs"), with_sizes=is_repeated)
        if is_library(self._spec) and not is_repeated:
            return [*along_with(self._spec, lead, [*self._in_turn(untried)], self._dice), *beside]
        if lead.kind != "limits":
            return beside
        if not (_value(lead) or is_stride(lead.values[-1][0])):
            return []
        sizes = small_enough(variant, lead, hopeful("limits"), self._dice)
        end = hopeful("ends")[:1] if 0 < _value(lead) <= _ROOMY_SIZE else []
        return [*sizes, *end, *beside]

    def _round(self) -> list[_Planned]:
        """Cases to run together. Building several and then running them is quicker than going back and forth."""
        found, wanted, size = list[_Planned](), set(self._missing), 0
        while len(found) < _CASES_PER_ROUND and size < _BYTES_PER_CASE:
            if not (lead := next(self._in_turn(wanted), None)) or self._goes_alone(lead):
                break
            if planned := self._together(self._variant(lead, wanted), lead, wanted):
                found.append(planned)
                wanted.difference_update(it.lead for it in planned.steps)
                size += sum(it.size for it in planned.template.case.buffers)
        return found

    def _together(self, variant: Variant, lead: Goal | None, wanted: set[Goal]) -> _Planned | None:
        """One case, whose calls each lead with a goal of their own. What they meet is no longer wanted."""
        case = new_case(FromBytes(f"{self._key}/{next(self._turns)}"), variant)
        steps, passed = list[_Step](), set[Goal]()
        while lead and len(steps) < _CALLS_PER_CASE and not _is_large(case):
            step = self._step(variant, lead, wanted)
            trial, met = self._tried(case, step, wanted)
            if trial and (met or lead.kind == "sequences"):  # a sequence may take a second call
                case, steps = trial, [*steps, step]
                wanted -= met
            if lead not in met and not (trial and _takes_two_calls(lead) and lead not in passed):
                self._failed(variant, step, "ignored" if trial else self._why)
            passed.add(lead)
            lead = self._next_lead(variant, wanted)
        hoped = {it.lead for it in steps if it.lead not in wanted or _takes_two_calls(it.lead)}
        return _Planned(variant, case.finish(), steps, hoped) if steps else None

    def _run_round(self, planned: list[_Planned]) -> Iterator[Run]:
        """Where a case of several calls fails, or one of them may judge nothing, each is tried alone."""
        attempts = [attempt for it in planned for attempt in self._attempts(it.template)]
        for it, golden in zip(planned, goldens_of(attempts), strict=True):
            falls_apart = len(it.steps) > 1 and (not golden or has_an_unjudged_result(golden))
            if golden and not falls_apart:
                yield self._kept(golden)
            for step in it.steps:
                if step.lead in self._open and falls_apart:
                    yield from self._alone(it.variant, step)
                elif step.lead in self._open and step.lead in it.hoped:
                    self._failed(it.variant, step)

    def _goes_alone(self, goal: Goal) -> bool:
        return goal.kind == "recipes" or self._spec.executor in PROGRAMS

    def _next_lead(self, variant: Variant, wanted: set[Goal]) -> Goal | None:
        """The greater values of a number wait while a smaller one has its last try to come."""
        at_last = (it for it, tries in self._tries.items() if tries == _SMALLEST)
        waiting = {_field(it) for it in at_last if it in wanted and it in self._open}
        later = (it for it in self._fitting(variant, wanted) if it.kind != "recipes" and self._tries[it] < _SMALLEST)
        return next((it for it in later if it.kind != "limits" or _field(it) not in waiting), None)

    def _tried(self, case: CaseBuilder, step: _Step, wanted: set[Goal]) -> tuple[CaseBuilder | None, set[Goal]]:
        trial = case.branch(step.chooser())
        try:
            add_call(trial, step.aims)
            first = 0 if step.lead.kind == "sequences" else len(case.calls)
            return trial, self._reader.met_by(trial.finish().case, first) & wanted
        except CANNOT_BE_BUILT as error:
            self._why = "full" if isinstance(error, NoRoomError) else "illegal"
            return None, set()

    def _alone(self, variant: Variant, step: _Step) -> Iterator[Run]:
        template, why = None, "illegal"
        try:
            template = build(step.chooser(), variant, step.aims)
            is_met = step.lead in self._reader.met_by(template.case)
        except CANNOT_BE_BUILT as error:
            template = None
            why = "full" if isinstance(error, NoRoomError) else why
        if template and step.lead.kind == "recipes":
            wanted = [it for it in self._fitting(variant, self._missing) if it.kind == "recipes"]
            yield from self._run(template, *(it.values[-1][1] for it in wanted))
        elif template and not is_met:
            why = "ignored"
        elif template:
            yield from self._run(template)
        if step.lead in self._open:
            self._failed(variant, step, why)

    def _greatest(self, variant: Variant, goal: Goal) -> Iterator[Run]:
        """Between an edge that fits and one that does not, the call that fills the memory."""

        def template(value: int) -> Template | None:
            return _smallest(variant, Goal(goal.kind, (*goal.values[:-1], (goal.values[-1][0], value))))

        top = 1 << (_value(goal) - 1).bit_length()
        values = range(top // 2, top, max(top // 128, 1))
        at = bisect_left(values, True, key=lambda it: template(it) is None)
        if at > 1 and (found := template(values[at - 1])):
            yield from self._run(found)

    def _run(self, template: Template, *recipes: str) -> list[Run]:
        """The cases that judge a result. Their calls are checked once for all the recipes."""
        return [self._kept(it) for it in goldens_of(self._attempts(template, *recipes)) if it]

    def _attempts(self, template: Template, *recipes: str) -> list[Attempt]:
        return [Attempt(template, it, self._dice.getrandbits(64)) for it in recipes or [self._telling_recipe(template)]]

    def _kept(self, golden: Golden) -> Run:
        for it in self._reader.exercised(golden):
            self._missing.remove(it)
            self._open.pop(it, None)
            self._failures[_field(it)] = 0
        return golden.case, golden.expected

    def _telling_recipe(self, template: Template) -> str:
        """Where lanes are combined, a special value or a rounding could hide one that is misplaced."""
        if self._spec.executor in ("vector", "function"):
            return template.recipes[next(self._turns) % len(template.recipes)]
        is_sum = "whole" in template.recipes and not self._spec.facts.get("picks_among_all_lanes")
        return "whole" if is_sum else template.recipes[0]  # among whole numbers the greatest comes early

    def _failed(self, variant: Variant, step: _Step, why: str = "illegal") -> None:
        if self._tries[goal := step.lead] > step.stage:
            return
        self._tries[goal] += 1
        self._failures.update(step.others)
        self._unlucky.update(it for it in step.others if self._failures[it] >= _OUTINGS)
        if (is_full := why == "full") and step.stage == _ALONE and _value(goal) > _PACKED_SIZE:
            for it in (it for it in self._open if _field(it) == _field(goal) and _value(it) > _value(goal)):
                self._tries[it] = _SMALLEST  # no other call would have room for it either
        if self._tries[goal] == _ALONE and not _value(goal):
            self._candidates[goal] = [it for it in self._candidates[goal] if not reason_for(it, goal)]
        is_excused = not self._candidates[goal]
        if self._tries[goal] < _GIVEN_UP + _LUCKY_TRIES * (goal.kind != "limits") and not is_excused:
            return
        self._open.pop(goal, None)
        if goal.kind == "limits" and (why != "illegal" or _value(goal) > _PACKED_SIZE) and _value(goal) > 1:
            self._failures[_field(goal)] += _FAILURES_IN_A_ROW if is_full else 1
            self._full += [(variant, goal)] * (is_full and not is_stride(name := _field(goal)[1]) and name != COUNTER)
            if self._failures[_field(goal)] >= _FAILURES_IN_A_ROW:
                tried = set(self._candidates[goal])  # a greater value may suit other types
                greater = {it for it in self._open if _value(it) > _value(goal) and _field(it) == _field(goal)}
                self._drop(lambda it: it in greater and (not self._spec.axes or tried >= set(self._candidates[it])))
        elif goal.kind == "pairs" and not is_excused:
            self._give_up_lone_values(goal)

    def _give_up_lone_values(self, goal: Goal) -> None:
        """A value of a setting that no call has had, and that has failed twice, fails beside any other too."""
        for value in goal.values:
            self._failures[value] += 1
            with_it = {it for it in goals(self._api, self._target) if it.kind == "pairs" and value in it.values}
            if self._failures[value] > 1 and with_it <= self._missing:
                self._drop(with_it.__contains__)

    def _drop(self, is_dropped: Callable[[Goal], bool]) -> None:
        self._open = {it: None for it in self._open if not is_dropped(it)}


def _smallest(variant: Variant, goal: Goal) -> Template | None:
    with suppress(*CANNOT_BE_BUILT):
        return build(Simplest(), variant, aims_at(variant, [goal], least=True))
    return None


def _takes_two_calls(goal: Goal) -> bool:
    return bool(goal.values[-1][1] == "changed")


def _is_large(case: CaseBuilder) -> bool:
    return len(case.buffers) >= _BUFFERS_PER_CASE or sum(it.size for it in case.buffers.values()) >= _BYTES_PER_CASE
