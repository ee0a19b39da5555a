"""The values that a rule allows: its check, its edges, and the nearest values that break it."""

import math
from typing import Any

from msgspec import Struct

from specs.formulas import Names, compiled
from specs.schema import Clause


class Allowed(Struct, frozen=True, gc=False):
    """Every part must hold. With no part, any value but None is allowed."""

    low: int | None = None
    high: int | None = None
    multiple: int = 1
    choices: tuple[Any, ...] | None = None

    @staticmethod
    def by(clause: Clause, names: Names) -> "Allowed":
        """`names` has the value of each name in the clause's formulas."""
        low, high, multiple, choices = clause.min, clause.max, clause.multiple, clause.choices
        return Allowed(
            compiled(low)(names) if isinstance(low, str) else low,
            compiled(high)(names) if isinstance(high, str) else high,
            compiled(multiple)(names) if isinstance(multiple, str) else multiple,
            tuple(compiled(choices)(names)) if isinstance(choices, str) else choices,
        )

    def __contains__(self, value: Any) -> bool:
        """An array is allowed if each of its numbers is."""
        if isinstance(value, tuple):
            return all(it in self for it in value)
        return (
            value is not None
            and (self.choices is None or value in self.choices)
            and (self.low is None or value >= self.low)
            and (self.high is None or value <= self.high)
            and (self.multiple == 1 or value % self.multiple == 0)
        )

    def __and__(self, other: "Allowed") -> "Allowed":
        choices = self.choices if other.choices is None else tuple(it for it in other.choices if it in self)
        return Allowed(
            max((it for it in (self.low, other.low) if it is not None), default=None),
            min((it for it in (self.high, other.high) if it is not None), default=None),
            math.lcm(self.multiple, other.multiple),
            choices,
        )

    def __str__(self) -> str:
        if self.choices is not None:
            return ", ".join(str(it) for it in self.choices if it in self) or "nothing"
        parts = [f"multiples of {self.multiple}"] * (self.multiple > 1)
        if self.low is not None and self.high is not None:
            parts.append(f"{self.low} to {self.high}")
        elif self.low is not None or self.high is not None:
            parts.append(f"{self.low} or more" if self.high is None else f"at most {self.high}")
        return ", ".join(parts) or "any value that a setter has given it"

    def edges(self) -> list[Any]:
        """Every choice. Of a range: both limits, and the nearest values on each side of each power of two between."""
        if self.choices is not None:
            return [it for it in self.choices if it in self]
        low, high, step = self.low or 0, self.high or 0, self.multiple
        near = [low, high, *(it for power in range(high.bit_length()) for it in ((1 << power) - 1, 1 << power))]
        return sorted({it for value in near for it in (value // step * step, -(-value // step) * step) if it in self})

    def outside(self, others: tuple[Any, ...] = ()) -> list[Any]:
        """The values that just break it, each in one way. `others` has what a choice might be instead."""
        if self.choices is not None:
            return [it for it in others if it not in self]
        step, first = self.multiple, -(-(self.low or 0) // self.multiple) * self.multiple
        found = [first - step] * (self.low is not None)
        found += [] if self.high is None else [(self.high // step + 1) * step]
        return found + [first + it for it in sorted({1, step // 2, step - 1}) if 0 < it < step]
