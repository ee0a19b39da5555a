"""One check of an operator: draw the cases, run them, and shrink what fails."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from conformance.operators.drawing import Drawer
from conformance.operators.judging import Fault, Judge, Verdict, opened
from conformance.operators.shrinking import Shrinker
from conformance.operators.space import RECIPES, Space, Trial
from conformance.operators.steering import Asked, Steering
from conformance.workers import Workers
from golden.store.encoding import Packed
from golden.store.writer import write_goldens
from reference_model.errors import Finding
from reference_model.native.coverage import Lines
from reference_model.native.host.program import Answer
from specs import UsageError, get_target
from specs.errors import unknown_name

DEFAULT_CASES = 100
_FAILURES_SHRUNK = 4
_CASES_FOR_OTHER_FAILURES = 16  # a check that has failed still runs so many
_FRUITLESS_TURNS = 8  # for each combination of types
_FEWEST_AT_ONCE, _MOST_AT_ONCE = 4, 64


@dataclass(frozen=True)
class Failure:
    """The shrunk case, and how many of the drawn ones failed in its way."""

    verdict: Verdict
    fault: Fault
    answer: Answer
    count: int


@dataclass
class Outcome:
    space: Space
    target: str
    cases: int = 0
    failed: int = 0
    judged: int = 0
    failures: list[Failure] = field(default_factory=list)
    refused: list[Asked] = field(default_factory=list)
    types: Counter[tuple[str, ...]] = field(default_factory=Counter)
    keys: Counter[int] = field(default_factory=Counter)
    blocks: Counter[int] = field(default_factory=Counter)
    largest: dict[str, int] = field(default_factory=dict)  # size of each dimension
    most_elements: int = 0
    warnings: dict[tuple[str, str], Finding] = field(default_factory=dict)  # the first for each rule and place
    lines: Lines = field(default_factory=Lines)
    saved: int = 0
    not_saved: Counter[str] = field(default_factory=Counter)

    @property
    def passed(self) -> bool:
        return not self.failed and self.judged > 0


class Campaign:
    def __init__(self, judge: Judge, cases: int, seed: int, recipe: str | None = None) -> None:
        if cases < 1 or seed < 0:
            raise UsageError(f"there are {cases} cases and the seed is {seed}; allowed: at least 1, and at least 0")
        if recipe not in (None, *RECIPES):
            raise unknown_name("kind of data", str(recipe), RECIPES)
        self._judge, self._cases, self._seed = judge, cases, seed
        self._host, target = opened(judge.setup)[0], get_target(judge.setup.project.target)
        self._drawer = Drawer(judge.space, target)
        self._steering = Steering(self._drawer, self._host, seed, recipe)
        self._outcome = Outcome(judge.space, target.name)
        self._smallest: dict[str, Trial] = {}  # by the kind of fault
        self._counts = Counter[str]()

    def run(self, workers: Workers, advance: Callable[[int], object] = int, save: Path | None = None) -> Outcome:
        outcome = self._outcome
        goldens = self._run_cases(workers, advance, saving=save is not None)
        if (first := next(goldens, None)) and save:  # with none, this has run every case
            provenance = {"target": outcome.target, "seed": self._seed, "cases": self._cases, "illegal": 0}
            write_goldens(save, ([it] for it in chain([first], goldens)), provenance)
        kinds = sorted(self._smallest, key=lambda it: outcome.space.elements(self._smallest[it]))
        failures = map(self._shrunk, kinds[:_FAILURES_SHRUNK])
        outcome.failures = sorted(failures, key=lambda it: outcome.space.elements(it.verdict.trial))
        outcome.refused = list(self._steering.refused.values())
        outcome.lines = outcome.lines.joined(self._steering.host_lines)
        return outcome

    def _run_cases(self, workers: Workers, advance: Callable[[int], object], *, saving: bool) -> Iterator[Packed]:
        """A batch is drawn from what the earlier ones showed. Its size does not depend on the workers."""
        outcome, name = self._outcome, self._host.definition.name
        while (saving or not outcome.failed or outcome.cases < _CASES_FOR_OTHER_FAILURES) and (batch := self._batch()):
            names = [f"{name}-{outcome.cases + at:05d}" * saving for at in range(len(batch))]
            tasks = (
                partial(self._judge, it.trial, it.answer, save_as=name) for it, name in zip(batch, names, strict=True)
            )
            for asked, verdict in zip(batch, workers.in_order(tasks), strict=True):
                self._note(asked.answer, verdict)
                advance(1)
                if isinstance(verdict.golden, Packed):
                    outcome.saved += 1
                    yield verdict.golden
                elif saving:
                    outcome.not_saved[verdict.golden or "its host code failed"] += 1
                if verdict.fault and verdict.fault.is_hang:  # each further one would cost the whole time limit
                    return

    def _batch(self) -> list[Asked]:
        done, batch, fruitless = self._outcome.cases, list[Asked](), 0
        size = min(max(done // 2, _FEWEST_AT_ONCE), _MOST_AT_ONCE, self._cases - done)
        while len(batch) < size and fruitless < _FRUITLESS_TURNS * len(self._judge.space.rows):
            asked = self._steering.next()
            batch += [asked] if asked else []
            fruitless = 0 if asked else fruitless + 1
            if asked and asked.answer.hung:
                break
        return batch

    def _note(self, answer: Answer, verdict: Verdict) -> None:
        outcome, trial = self._outcome, verdict.trial
        outcome.cases += 1
        outcome.judged += verdict.judged
        outcome.types[trial.row.types] += 1
        outcome.largest = {name: max(it, outcome.largest.get(name, 0)) for name, it in trial.sizes.items()}
        outcome.most_elements = max(outcome.most_elements, outcome.space.elements(trial))
        outcome.lines = outcome.lines.joined(verdict.lines)
        if not answer.crash:
            outcome.keys[answer.key] += 1
            outcome.blocks[answer.blocks] += 1
        for it in verdict.warnings:
            outcome.warnings.setdefault((it.rule.name, it.origin.where), it)
        if verdict.calls is not None:
            self._steering.learn(trial, verdict.calls, verdict.lines)
        if fault := verdict.fault:
            outcome.failed += 1
            self._counts[fault.kind] += 1
            self._smallest[fault.kind] = min(self._smallest.get(fault.kind, trial), trial, key=outcome.space.elements)

    def _fault_of(self, trial: Trial) -> Fault | None:
        answer = self._host.ask(self._judge.space.question(trial))
        try:
            return None if answer.refusal else self._judge(trial, answer).fault
        except UsageError:  # a smaller case that cannot be judged must not cost the failure that is known
            return None

    def _shrunk(self, kind: str) -> Failure:
        trial = Shrinker(self._drawer, self._fault_of, self._smallest[kind], kind).shrunk()
        answer = self._host.ask(self._judge.space.question(trial))
        verdict = self._judge(trial, answer, in_detail=True)
        unsteady = Fault(
            kind, f"{kind}; the case passed when it was run again, so the operator or the reference is unsteady"
        )
        return Failure(verdict, verdict.fault or unsteady, answer, self._counts[kind])
