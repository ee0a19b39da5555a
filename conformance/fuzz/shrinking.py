"""Makes a failing trial small: first fewer calls, then fewer lanes, then simpler choices.

Hypothesis's shrinker cannot be told that an attempt may cost a timeout, and it stops by the clock, so two runs
of a campaign could differ. This one spends a fixed budget.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from conformance.fuzz.checker import CaseChecker, Failure
from conformance.fuzz.trials import Cell, Trial
from conformance.strategies import sweeps
from conformance.strategies.choices import Script, Scripted
from conformance.strategies.variants import Variant, variants
from reference_model.record import Call, Case, Tensor
from reference_model.runner import broken_rules
from specs import get_api

_BUDGET = 400
_COSTS = {"hang": 200, "crash": 25}  # of an attempt that ends so; any other costs 1
_BATCHED_COST = 5  # a backend with run_all is slow to start
_REDRAWS = 6


@dataclass(frozen=True)
class Failed:
    trial: Trial
    failure: Failure
    suspects: tuple[str, ...]  # the API under test, then any others that the case leans on

    @staticmethod
    def of(trial: Trial, case: Case, failure: Failure) -> "Failed":
        others = [it.api for it in _under_test(case) if not case.broken_rule]
        return Failed(trial, failure, tuple(dict.fromkeys([case.api, *others])))


def _under_test(case: Case) -> list[Call]:
    return [call for core in case.cores for call in core.calls if not call.staging]


def _has_types_of(variant: Variant, call: Call) -> bool:
    tensors = {name: it.dtype for name, it in call.args.items() if isinstance(it, Tensor)}
    same_types = all(variant.dtype(name).name == dtype for name, dtype in tensors.items())
    return same_types and variant.mode == call.args.get("roundMode", "")


class Shrinker:
    def __init__(self, checker: CaseChecker, failed: Failed) -> None:
        self.best = failed
        self._checker, self._left = checker, _BUDGET
        self._case = failed.trial.case()
        self._tried = {hash(repr(self._case)) ^ hash(self._case.buffers)}

    def _attempt(self, trial: Trial) -> bool:
        """Takes the trial if it fails in the same way."""
        if self._left <= 0:
            return False
        choose = Scripted(trial.script)
        case = trial.case(trial.cell.draw(choose))
        trial = replace(trial, script=choose.made)
        if case == self._case:
            self.best = replace(self.best, trial=trial)
            return True
        if (key := hash(repr(case)) ^ hash(case.buffers)) in self._tried or (trial.copies_only and broken_rules(case)):
            return False
        self._tried.add(key)
        failure, old = self._checker.check(case).failure, self.best.failure
        cost = _BATCHED_COST if self._checker.batches else 1
        self._left -= _COSTS.get(failure.kind, cost) if failure else cost
        if not failure or failure.kind != old.kind:
            return False
        if failure.kind != "mismatch" and failure.marks != old.marks:
            return False
        self.best, self._case = Failed.of(trial, case, replace(failure, marks=old.marks)), case
        return True

    def locate(self) -> Failed:
        """Looks for the same failure in the copies alone, or in one plain call."""
        trial = self.best.trial
        if trial.cell.kind == "illegal" or self.best.failure.kind == "hang":
            return self.best
        if get_api(trial.cell.api).executor in ("cube", "program", "move", "cores") or not self._attempt(
            replace(trial, copies_only=True)
        ):
            any(map(self._attempt, self._plain_calls()))
        return self.best

    def _plain_calls(self) -> Iterator[Trial]:
        trial, target = self.best.trial, self._case.target
        cells = {
            Cell(target, call.api, "counts", number): None
            for call in _under_test(self._case)
            if get_api(call.api).executor == "vector" and trial.cell.kind == "legal"
            for number, variant in enumerate(variants(call.api, target))
            if sweeps.is_plain(variant) and _has_types_of(variant, call)
        }
        for draw in range(_REDRAWS):
            for cell in cells:
                given = (trial.script if draw == 0 else {}) | sweeps.counting(sweeps.LONGEST)
                cell.draw(choose := Scripted(given, random.Random(draw)))
                yield Trial(cell, choose.made, trial.recipe, trial.seed + draw)

    def shrink(self) -> Failed:
        before = None
        while self._left > 0 and before != self.best.trial:
            before = self.best.trial
            self._trim_data()
            self._lower_choices()
        return self.best

    def _least(self, failing: int, make: Callable[[int], Trial]) -> None:
        """Bisects for the least number that still fails."""
        passing = -1
        for middle in (0, 1):
            if middle < failing and self._attempt(make(middle)):
                return
            passing = middle
        while failing - passing > 1:
            middle = (failing + passing) // 2
            failing, passing = (middle, passing) if self._attempt(make(middle)) else (failing, middle)

    def _trim_data(self) -> None:
        def kept() -> range:
            trial = self.best.trial
            return range(trial.template().rows) if trial.keep is None else trial.keep

        start = kept().start
        self._least(len(kept()), lambda length: replace(self.best.trial, keep=range(start, start + length)))
        stop = kept().stop
        self._least(len(kept()), lambda length: replace(self.best.trial, keep=range(stop - length, stop)))
        if kept().start:  # to the front, so that the call can become short
            self._attempt(replace(self.best.trial, keep=range(len(kept())), skip=self.best.trial.skip + kept().start))

    def _lower_choices(self) -> None:
        def with_script(script: Script) -> Trial:
            return replace(self.best.trial, script=script)

        keys = list(self.best.trial.script)
        width = len(keys)
        while width > 1:
            for first in range(0, len(keys), width):
                dropped = keys[first : first + width]
                self._attempt(with_script({k: v for k, v in self.best.trial.script.items() if k not in dropped}))
            width //= 4
        for key in keys:
            script = self.best.trial.script
            # A seed is no simpler for being lower.
            highest = script.get(key, 0) if key[0] < 1 << 32 else min(script.get(key, 0), 1)
            self._least(highest, lambda value, key=key, script=script: with_script(script | {key: value}))  # type: ignore[misc]
