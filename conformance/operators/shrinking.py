"""Makes a failing case smaller while it fails in the same way: its shapes, then its attributes and its data."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

from conformance.operators.drawing import Drawer, nearest
from conformance.operators.judging import Fault
from conformance.operators.signatures import LEADING
from conformance.operators.space import RECIPES, Span, Trial

_RUNS, _COST_OF_A_HANG = 240, 60
_KEEPS_THE_TAIL = 256  # steps of so many elements leave the last block and the last repeat as they are


class Shrinker:
    def __init__(self, drawer: Drawer, fault_of: Callable[[Trial], Fault | None], trial: Trial, kind: str) -> None:
        self._drawer, self._space, self._fault_of, self._kind = drawer, drawer.space, fault_of, kind
        self._best, self._left = trial, _RUNS
        self._tried: set[object] = set()

    def shrunk(self) -> Trial:
        before = None
        while self._best != before:
            before = self._best
            self._flatten()
            for name, sizes in self._space.dims.items():
                self._take_first(self._best.resized(name, it) for it in sizes[:2] if it < self._best.sizes[name])
            for name in self._space.dims:
                self._lower(name)
            for name in self._space.choices:
                self._take_first(
                    replace(self._best, attributes={**self._best.attributes, name: it}) for it in self._simpler(name)
                )
        self._left = max(self._left, len(RECIPES))
        self._take_first(replace(self._best, recipe=it) for it in RECIPES[: RECIPES.index(self._best.recipe)])
        return self._best

    def _takes(self, trial: Trial) -> bool:
        if self._left <= 0 or (key := (trial.structure, trial.recipe)) in self._tried:
            return False
        self._tried.add(key)
        fault = self._fault_of(trial)
        self._left -= _COST_OF_A_HANG if fault and fault.is_hang else 1
        if fault and fault.kind == self._kind:
            self._best = trial
        return self._best is trial

    def _take_first(self, trials: Iterable[Trial]) -> None:
        any(map(self._takes, trials))

    def _flatten(self) -> None:
        """A drawn rank seldom matters."""
        sizes = self._best.sizes
        if any(sizes.get(it) for it in LEADING[:-1]):
            flat = dict.fromkeys(LEADING, 0) | {LEADING[-1]: math.prod(sizes[it] or 1 for it in LEADING)}
            self._takes(replace(self._best, sizes={**sizes, **flat}))

    def _lower(self, name: str) -> None:
        """Failure does not grow steadily with a size, so the edges are tried from below before any halving."""
        sizes = self._space.dims[name]
        edges = {
            nearest(sizes, unit + more * sizes.step)
            for unit in (2, *self._drawer.units(self._best.row))
            for more in (0, 1)
        }
        self._take_first(self._best.resized(name, it) for it in sorted(edges) if it < self._best.sizes[name])
        for step in (_KEEPS_THE_TAIL * sizes.step, sizes.step):
            below = range(self._best.sizes[name], sizes.start - 1, -step)[::-1]
            low, high = 0, len(below) - 1
            while low < high:
                middle = (low + high) // 2
                low, high = (
                    (low, middle) if self._takes(self._best.resized(name, below[middle])) else (middle + 1, high)
                )

    def _simpler(self, name: str) -> list[object]:
        choices, value = self._space.choices[name], self._best.attributes[name]
        if not isinstance(choices, Span):
            return list(choices[: choices.index(value)])
        plain = [0, 1, -1, choices.low, *(int(value / 2**halvings) for halvings in range(8, -1, -1))]
        nearer = [type(value)(it) for it in plain if choices.low <= it <= choices.high]
        return [it for it in nearer if abs(it) < abs(value) or (value % 1 and not it % 1)]
