"""Chooses the next case. The host code is quick, so it is asked about several, and the one with most news is run."""

import math
import random
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from conformance.operators.drawing import Drawer, nearest, one_of
from conformance.operators.space import Trial
from reference_model.native.coverage import Line, Lines
from reference_model.native.host.definition import Row
from reference_model.native.host.program import Answer, Host

_CANDIDATES = 3
_TRIES_FOR_A_CASE = 30
_CALLS_FOR_A_CASE, _CALLS_OF_THE_SMALLEST = 1600, 24
_SHARE_THAT_GROWS = 1 / 8  # of the cheapest case's calls, until a larger one tells
_LARGE_EVERY, _LEEWAY_WHEN_LARGE = 8, 8
_SEARCHES, _LEEWAY_AT_A_BORDER = 12, 16
_RECIPES = ("random", "random", "random", "whole")


@dataclass(frozen=True)
class Asked:
    trial: Trial
    answer: Answer

    @property
    def path(self) -> Hashable:
        """The way that it took through the host code."""
        return self.answer.key, self.answer.lines.ran, bool(self.answer.refusal)


class Steering:
    """Its choices follow from the seed and from the results that it is told, and never from time."""

    def __init__(self, drawer: Drawer, host: Host, seed: int, recipe: str | None) -> None:
        self._drawer, self._space, self._host, self._seed, self._recipe = drawer, drawer.space, host, seed, recipe
        self._pick = random.Random(seed).randint
        self._turn = 0
        self._reached: Counter[Hashable] = Counter()
        self._tiles: dict[int, None] = {}
        self._costs: list[tuple[Trial, int]] = []
        self._fruitful: list[Trial] = []
        self._kernel_lines: set[Line] = set()
        self._waiting = [*self._space.ends(), *drawer.past_the_cores()]
        self._borders: set[frozenset[Hashable]] = set()
        self.refused: dict[Hashable, Asked] = {}
        self.host_lines = Lines()

    def next(self) -> Asked | None:
        """None if the host refuses all that is tried. The types take turns, and each begins with its smallest case."""
        rows, turn = self._space.rows, self._turn
        self._turn += 1
        row, found = rows[(turn + turn // len(rows)) % len(rows)], list[Asked]()
        planned = self._space.smallest(row) if turn < len(rows) else None
        if self._waiting and not planned and turn % 3 == 0:
            planned = self._waiting.pop(0)
        for attempt in range(_TRIES_FOR_A_CASE):
            is_planned = planned and not attempt
            trial = planned if planned and is_planned else self._candidate(row, attempt - len(found))
            recipe = self._recipe or ("random" if is_planned else one_of(self._pick, _RECIPES))
            asked = self._ask(replace(trial, recipe=recipe, seed=self._seed + turn))
            if asked.answer.crash or (is_planned and not asked.answer.refusal):
                return self._taken(asked)
            found += [asked] * (not asked.answer.refusal)
            if len(found) == _CANDIDATES:
                break
        if not found:
            return None
        chosen = max(found, key=lambda it: sum(1 / (1 + self._reached[trait]) for trait in self._traits(it)))
        if self._space.dims and len(self._borders) < _SEARCHES and turn >= _SEARCHES:
            self._search(chosen, one_of(self._pick, list(self._space.dims)))
        return self._taken(chosen)

    def learn(self, trial: Trial, calls: int, lines: Lines) -> None:
        self._costs = [*self._costs[-63:], (trial, calls)]
        if not self._kernel_lines >= lines.ran:
            self._kernel_lines |= lines.ran
            self._fruitful.append(trial)

    def _candidate(self, row: Row, refusals: int) -> Trial:
        """Some are neighbours of a case that reached new lines. A host that takes no small case gets larger ones."""
        pick, tiles = self._pick, list(self._tiles)
        leeway = 1 if self._turn % _LARGE_EVERY else _LEEWAY_WHEN_LARGE
        fits = partial(self._fits, leeway=leeway if self._costs else 2 ** (refusals // 2))
        if self._fruitful and self._space.dims and not pick(0, 3):
            start = replace(one_of(pick, self._fruitful), row=row)
            return self._drawer.resized(pick, start, one_of(pick, list(self._space.dims)), fits, tiles)
        return self._drawer.trial(pick, row, fits, tiles)

    def _fits(self, trial: Trial, leeway: int = 1) -> bool:
        """Beyond those of its cheapest case, a kernel's calls are taken to grow no faster than each dimension."""
        known = self._costs or [(replace(trial, sizes=dict.fromkeys(trial.sizes, 1)), _CALLS_OF_THE_SMALLEST)]
        fixed = min(calls for _, calls in known)
        at_least, at_most = 0.0, math.inf
        for other, calls in known:
            ratios = [max(size, 1) / max(other.sizes[name], 1) for name, size in trial.sizes.items()]
            at_least = max(at_least, calls * math.prod(min(it, 1) for it in ratios))
            growth = math.prod(max(it, 1) for it in ratios) - 1
            at_most = min(at_most, calls + max(calls - fixed, fixed * _SHARE_THAT_GROWS) * growth)
        is_cheap = max(at_least, at_most) <= max(_CALLS_FOR_A_CASE, 4 * fixed) * leeway
        return is_cheap and self._space.elements(trial) <= self._space.most_elements

    def _ask(self, trial: Trial) -> Asked:
        asked = self.refused.get(trial.structure) or Asked(trial, self._host.ask(self._space.question(trial)))
        if asked.answer.refusal:
            self.refused[trial.structure] = asked
            self.host_lines = self.host_lines.joined(asked.answer.lines)
        # The numbers in the tiling data are the host's tiles, in elements or in bytes, unless they are the shape's.
        words = np.frombuffer(asked.answer.data[: min(len(asked.answer.data) // 4 * 4, 256)], np.uint32).tolist()
        for word in (it for it in words if 1 < it <= self._space.most_elements and it not in trial.sizes.values()):
            self._tiles.pop(word, None)
            self._tiles[word] = None
        self._tiles = dict.fromkeys(list(self._tiles)[-24:])
        return asked

    def _search(self, low: Asked, name: str) -> None:
        """Finds a size at which the host changes its path, as where a row no longer fits UB. Both sides are kept."""
        sizes, size = self._space.dims[name], low.trial.sizes[name]
        room = self._space.most_elements // max(self._space.elements(low.trial), 1) * max(size, 1)
        if (far := nearest(sizes, min(room, size << self._pick(1, 20)))) <= size:
            return
        high = self._ask(low.trial.resized(name, far))
        if low.path == high.path or (border := frozenset((name, low.trial.row, low.path, high.path))) in self._borders:
            return
        self._borders.add(border)
        while (middle := nearest(sizes, (size + far) // 2)) > size and not high.answer.crash:
            asked = self._ask(low.trial.resized(name, middle))
            low, size, high, far = (asked, middle, high, far) if asked.path == low.path else (low, size, asked, middle)
        for side in (it for it in (low, high) if not it.answer.refusal):
            thin = replace(side.trial, sizes=self._space.smallest(side.trial.row).sizes).resized(
                name, side.trial.sizes[name]
            )
            self._waiting += [
                it for it in (side.trial, thin) if side.answer.crash or self._fits(it, _LEEWAY_AT_A_BORDER)
            ][:1]

    def _traits(self, asked: Asked) -> list[Hashable]:
        row, answer = asked.trial.row, asked.answer
        scale = self._space.elements(asked.trial).bit_length()
        return [asked.path, (row, answer.key), ("blocks", answer.blocks), ("scale", scale), asked.trial.structure]

    def _taken(self, asked: Asked) -> Asked:
        self._reached.update(self._traits(asked))
        self.host_lines = self.host_lines.joined(asked.answer.lines)
        return asked
