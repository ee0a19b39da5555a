"""Finds the readings of the assumptions that best explain what came back, and how far they can be trusted."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from golden.verdicts.reruns import Alternatives, Observation, Rerun, rejected, values_of
from reference_model.numerics.formats import Mask
from reference_model.profiles import STATED, Reading, Support
from specs.catalog import get_basis

# An alternative may fit a few elements by chance. One that leaves some wrong must mend this many for each of them.
_MENDED_PER_MISS = 9

Change = tuple[str, str]  # an assumption, and a reading of it


def _changed(chosen: Alternatives, *changes: Change) -> dict[str, str]:
    return {name: key for name, key in {**chosen, **dict(changes)}.items() if key != STATED}


def _lanes(rerun: Rerun, names: Iterable[str]) -> Mask:
    """The elements that rest on any of these."""
    lanes: Mask = np.logical_or.reduce(
        [np.zeros_like(rerun.wrong), *(rerun.resting[it] for it in rerun.resting.keys() & names)]
    )
    return lanes


def _suspects(rerun: Rerun) -> set[str]:
    return {name for name, lanes in rerun.resting.items() if rerun.misses and (lanes & rerun.wrong).any()}


def find_readings(observations: Sequence[Observation], settled: dict[str, Reading]) -> dict[str, Reading]:
    """For each assumption that the cases rest on, but for those that are `settled` already."""
    return _Search(observations, settled).readings() if observations else {}


class _Search:
    def __init__(self, observations: Sequence[Observation], settled: dict[str, Reading]) -> None:
        self._observations, self._settled = observations, settled
        self._target = observations[0].case.target
        self._best = _changed({name: it.reading for name, it in settled.items()})

    def readings(self) -> dict[str, Reading]:
        self._descend()
        while weak := [it for it in self._switched() if not self._is_convincing(it)]:
            self._best = _changed(self._best, (weak[0], STATED))
        culprits = self._culprits()
        names = sorted({name for it in self._reruns() for name in it.resting} - self._settled.keys())
        alike = {change for it in self._rivals(names) if self._is_alike(it, culprits) for change in it}
        return {name: self._reading(name, culprits, alike) for name in names}

    def _reruns(self) -> list[Rerun]:
        return [it.under(self._best) for it in self._observations]

    def _switched(self) -> list[str]:
        return sorted(self._best.keys() - self._settled.keys())

    def _changes(self, names: Iterable[str]) -> list[Change]:
        """A narrower reading is none of them: it accepts nothing that the assumption refuses."""
        return [
            (name, key)
            for name in sorted(set(names) - self._settled.keys())
            for key in (STATED, *get_basis(name).alternatives_on(self._target))
            if key != self._best.get(name, STATED) and key not in get_basis(name).narrower
        ]

    def _cost(self, chosen: Alternatives) -> tuple[int, int]:
        return sum(it.under(chosen).misses for it in self._observations), len(chosen)

    def _descend(self) -> None:
        """To the fewest wrong elements. Where an element rests on two false assumptions, no single change mends it."""
        while True:
            suspects = [_suspects(it) for it in self._reruns()]
            singles = [(it,) for it in self._changes(set(self._best).union(*suspects))]
            pairs = {it for names in suspects for it in combinations(self._changes(names), 2) if it[0][0] != it[1][0]}
            for steps in (singles, sorted(pairs)):
                found = min([self._best, *(_changed(self._best, *it) for it in steps)], key=self._cost)
                if found is not self._best:
                    self._best = found
                    break
            else:
                return

    def _culprits(self) -> set[str]:
        """Those that a wrong element rests on, with no other suspect. They say nothing of what rests on them too."""
        found = {name for name, it in self._settled.items() if it.state == "unexplained"}
        for rerun in self._reruns():
            suspects = _suspects(rerun)
            found |= {
                it for it in suspects if (rerun.wrong & rerun.resting[it] & ~_lanes(rerun, suspects - {it})).any()
            }
        return found

    def _own_lanes(self, name: str, culprits: set[str]) -> Iterator[tuple[Observation, Mask]]:
        for observation, rerun in zip(self._observations, self._reruns(), strict=True):
            if name in rerun.resting and (lanes := rerun.resting[name] & ~_lanes(rerun, culprits - {name})).any():
                yield observation, lanes

    def _misses(self, name: str, key: str, culprits: set[str]) -> int:
        chosen = _changed(self._best, (name, key))
        return sum(int((it.under(chosen).wrong & lanes).sum()) for it, lanes in self._own_lanes(name, culprits))

    def _is_convincing(self, name: str) -> bool:
        left, before = (self._misses(name, it, self._culprits()) for it in (self._best[name], STATED))
        return before - left > _MENDED_PER_MISS * left

    def _rivals(self, names: Collection[str]) -> Iterator[tuple[Change, ...]]:
        """Another reading of one assumption, or the blame moved from one assumption to another."""
        yield from ((it,) for it in self._changes(names))
        for name in self._switched():
            beside = {other for it in self._reruns() if name in it.resting for other in it.resting} - {name}
            yield from (((name, STATED), it) for it in self._changes(beside))

    def _is_alike(self, rival: tuple[Change, ...], culprits: set[str]) -> bool:
        """Whether the cases cannot tell it from the best. One that only loosens a claim would have shown itself."""
        chosen, ignored = _changed(self._best, *rival), culprits - dict(rival).keys()
        for observation in self._observations:
            ours, theirs = observation.under(self._best), observation.under(chosen)
            if theirs is not ours:
                telling = (theirs.wrong & ~ours.wrong) | rejected(ours.expected, values_of(theirs.expected))
                if (telling & ~_lanes(ours, ignored)).any():
                    return False
        return True

    def _reading(self, name: str, culprits: set[str], alike: set[Change]) -> Reading:
        basis, key = get_basis(name), self._best.get(name, STATED)
        sizes = [int(lanes.sum()) for _, lanes in self._own_lanes(name, culprits)]
        if misses := self._misses(name, key, culprits):
            return Reading("unexplained", key, len(sizes), sum(sizes), misses)
        also_fits = tuple(it for _, it in self._changes([name]) if (name, it) in alike)
        narrower = tuple(
            it
            for it in basis.alternatives_on(self._target)
            if it in basis.narrower and key == STATED and sizes and not self._misses(name, it, culprits)
        )
        state: Support = "undecided" if also_fits or not sizes else "supported"
        return Reading(state, key, len(sizes), sum(sizes), 0, also_fits, narrower)
