"""The one kind of choice that strategies make: an integer from 0, where 0 is the simplest."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from hypothesis import strategies as st

Option = TypeVar("Option")
# Choices by their bound and their turn among those of that bound, so that changing one shifts few others.
Script = dict[tuple[int, int], int]


@lru_cache(maxsize=4096)
def _integers_below(bound: int) -> "st.SearchStrategy[int]":
    from hypothesis import strategies as st  # slow to import, and a golden file needs none of it

    return st.integers(0, bound - 1)


class Chooser:
    """Hypothesis versions decode other strategies from bytes in different ways, but these alike."""

    def __init__(self, draw: "st.DrawFn") -> None:
        self._draw = draw

    def below(self, bound: int) -> int:
        return self._draw(_integers_below(bound)) if bound > 1 else 0

    def between(self, lowest: int, highest: int) -> int:
        return lowest + self.below(highest - lowest + 1)

    def pick(self, options: Sequence[Option]) -> Option:
        return options[self.below(len(options))]

    def one_in(self, times: int) -> bool:
        return self.below(times) == times - 1

    def weighted(self, weights: dict[Option, int]) -> Option:
        ticket = self.below(sum(weights.values()))
        for option, weight in weights.items():
            ticket -= weight
            if ticket < 0:
                return option
        raise AssertionError("the ticket is below the sum of the weights")

    def in_turn(self, options: Sequence[Option]) -> list[Option]:
        """All of them, from a chosen one on."""
        first = self.below(len(options))
        return [*options[first:], *options[:first]]


class Simplest(Chooser):
    """Makes the simplest choice each time."""

    def __init__(self) -> None:
        pass

    def below(self, bound: int) -> int:
        return 0


class Scripted(Chooser):
    """Follows a script. Where that is silent it throws the dice, or without them makes the simplest choice."""

    def __init__(self, script: Script, dice: random.Random | None = None) -> None:
        self.made: Script = {}
        self._script, self._dice = script, dice
        self._turns: Counter[int] = Counter()

    def below(self, bound: int) -> int:
        if bound <= 1:
            return 0
        key = bound, self._turns[bound]
        self._turns[bound] += 1
        choice = self._script.get(key)
        if choice is None:
            choice = self._unscripted(bound)
        if choice:
            self.made[key] = choice
        return choice

    def _unscripted(self, bound: int) -> int:
        return self._dice.getrandbits(bound.bit_length() + 32) % bound if self._dice else 0


class Recorded(Scripted):
    """Makes the choices of another chooser, and keeps them as a script."""

    def __init__(self, choose: Chooser) -> None:
        super().__init__({})
        self._choose = choose

    def _unscripted(self, bound: int) -> int:
        return self._choose.below(bound)
