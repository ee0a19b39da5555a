"""Draws shapes at the edges where operators break. The choices come from Hypothesis or from a seed alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from conformance.operators.signatures import LEADING
from conformance.operators.space import Space, Span, Trial
from reference_model.execution.footprints import REPEAT_BYTES
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.native.host.definition import Row, stored_as
from specs.schema import Target

Pick = Callable[[int, int], int]  # a whole number from the first to the second, the lower the simpler
Item = TypeVar("Item")

_MOST_REPEATS = 255
_FRACTAL = 16
_FLOAT_STEPS = 1024


def one_of(pick: Pick, items: Sequence[Item]) -> Item:
    return items[pick(0, len(items) - 1)]


def nearest(sizes: range, size: int) -> int:
    """The largest of the sizes that is not above this one, or else the least."""
    return sizes[min(max((size - sizes.start) // sizes.step, 0), len(sizes) - 1)]


@dataclass(frozen=True)
class Drawer:
    space: Space
    target: Target

    def units(self, row: Row) -> list[int]:
        """In elements: a block, a repeat, a fractal, the cores, the longest call, and what fills UB."""
        cores, units = self.target.cores.values(), {1, _FRACTAL, _MOST_REPEATS}
        for dtype in {stored_as(it) for it in row.types}:
            block, repeat = dtype.elements_in(BLOCK_BYTES), dtype.elements_in(REPEAT_BYTES)
            units |= {block, repeat, repeat * _MOST_REPEATS, *cores, *(it * block for it in cores)}
            units |= {dtype.elements_in(self.target.host_ub_size) // buffers for buffers in (1, 2, 3, 4, 6)}
        return sorted(units)

    def past_the_cores(self) -> list[Trial]:
        """Each dimension at one more than there are cores, whatever that costs."""
        least, size = self.space.smallest(self.space.rows[0]), max(self.target.cores.values()) + 1
        trials = (least.resized(name, size) for name, sizes in self.space.dims.items() if size in sizes[1:])
        return [it for it in trials if self.space.elements(it) <= self.space.most_elements]

    def trial(self, pick: Pick, row: Row, fits: Callable[[Trial], bool], learnt: Sequence[int] = ()) -> Trial:
        """The dimensions share what `fits` allows, or one has the first claim. `learnt` are the host's own tiles."""
        trial = replace(self.space.smallest(row), attributes=self.attributes(pick))
        names = [it for it in self.space.dims if it not in LEADING[:-1] or pick(0, 3) == 3]
        is_shared = pick(0, 1)
        while names:
            name = names.pop(pick(0, len(names) - 1))
            trial = self.resized(pick, trial, name, fits, learnt, 1 + is_shared * len(names))
        return trial

    def resized(
        self,
        pick: Pick,
        trial: Trial,
        name: str,
        fits: Callable[[Trial], bool],
        learnt: Sequence[int],
        sharers: int = 1,
    ) -> Trial:
        sizes = self.space.dims[name]
        low, high = 0, len(sizes) - 1
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if fits(trial.resized(name, sizes[middle])) else (low, middle - 1)
        sizes = sizes[: round((low + 1) ** (1 / sharers))]
        units = [[it for it in units if it <= sizes[-1]] or [1] for units in (self.units(trial.row), learnt)]
        match one_of(pick, ("small", "unit", "unit", "tile", "tile", "power", "any", "any", "largest")):
            case "small":
                size = sizes[0] + pick(0, 3) * sizes.step
            case "any":
                size = pick(sizes[0], max(sizes[-1] >> pick(0, 4), sizes[0]))
            case "largest":
                size = sizes[-1] - pick(0, 1)
            case kind:
                unit = 1 << pick(0, max(sizes[-1].bit_length() - 1, 0)) if kind == "power" else 0
                unit = unit or one_of(pick, units[kind == "tile" and bool(learnt)])
                times = one_of(
                    pick, [it for it in (1, 1, 2, 3, *self.target.cores.values()) if it * unit <= sizes[-1]] or [1]
                )
                size = unit * times + one_of(pick, (0, 1, -1)) * sizes.step
        return trial.resized(name, nearest(sizes, size))

    def attributes(self, pick: Pick) -> dict[str, Any]:
        drawn = {}
        for attribute in self.space.definition.attributes:
            choices = self.space.choices[attribute.name]
            if not isinstance(choices, Span):
                drawn[attribute.name] = one_of(pick, choices)
            elif attribute.kind == "Int":
                low, high = int(choices.low), int(choices.high)
                drawn[attribute.name] = one_of(pick, (low, high, *[pick(low, high)] * 2))
            else:
                share = one_of(pick, (0, 1, *[pick(0, _FLOAT_STEPS) / _FLOAT_STEPS] * 2))
                drawn[attribute.name] = attribute.typed(choices.low * (1 - share) + choices.high * share)
        return drawn
