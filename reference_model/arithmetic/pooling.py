"""A lane-wise library function is up to hundreds of steps, whose time goes into starting NumPy's functions.

So lanes that are alike take the steps once, and so do the calls of cases that run together.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress

import numpy as np

from reference_model.arithmetic.values import Values, distinct_lanes, joined
from reference_model.errors import BrokenRule

_MANY_LANES = 2048  # fewer are not worth sorting

Steps = Callable[..., Values]  # takes flat operands of one length


def lane_by_lane(steps: Steps, operands: Sequence[Values]) -> Values:
    if operands[0].data.size <= _MANY_LANES:
        return steps(*operands)
    chosen, like = distinct_lanes(operands)
    return steps(*(it[chosen] for it in operands))[like]


class Pool:
    """The cases run twice. The rehearsal gathers the operands of each call, and the real run finds its result here.

    They share one ledger. A call that the rehearsal did not see with the same operands takes its own steps.
    """

    def __init__(self) -> None:
        self.is_rehearsing = True
        self._gathered: dict[Hashable, tuple[Steps, list[Sequence[Values]]]] = {}
        self._results: dict[Hashable, Values] = {}

    def result(self, function: Hashable, steps: Steps, operands: Sequence[Values]) -> Values | None:
        """`function` is all that the steps depend on. None in the rehearsal."""
        if not self.is_rehearsing:
            found = self._results.get(_key(function, operands)) if are_plain(operands) else None
            return found or lane_by_lane(steps, operands)
        if are_plain(operands):
            self._gathered.setdefault(function, (steps, []))[1].append(operands)
        return None

    @np.errstate(all="ignore")
    def end_rehearsal(self) -> None:
        self.is_rehearsing = False
        for function, (steps, calls) in self._gathered.items():
            with suppress(BrokenRule):  # the real run tells which call breaks it
                made, done = lane_by_lane(steps, [joined(np.concatenate, it) for it in zip(*calls, strict=True)]), 0
                for operands in calls:
                    self._results[_key(function, operands)] = made[done : (done := done + operands[0].data.size)]
        self._gathered.clear()


def are_plain(operands: Sequence[Values]) -> bool:
    """Whether their bits are all that is known of them."""
    return all(it.written is None and it.marks is None for it in operands)


def _key(function: Hashable, operands: Sequence[Values]) -> Hashable:
    return function, *(it.data.tobytes() for it in operands)
