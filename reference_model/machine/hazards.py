"""Remembers who last touched each byte, and finds the accesses that nothing orders."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field

from reference_model.errors import Origin
from reference_model.machine.intervals import IntervalMap
from reference_model.machine.memory import Memory, Region

PIPES = ("S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX")

Clock = tuple[int, ...]  # for each pipe, how many of its instructions are known to be finished
Knowledge = dict[int, Clock]  # of other cores, by index
AccessKind = Literal["read", "write", "atomic"]
Accesses = Sequence[tuple[Region, AccessKind]]

_MOST_UNLISTED, _MOST_UNLISTED_BYTES = 64, 1 << 12
_RETIRED = -1  # stands for the cores of all blocks that have made way for later ones


class Instruction(Struct, frozen=True, gc=False):
    core: int
    pipe: int
    number: int
    after: Clock
    origin: Origin


class Conflict(Struct, frozen=True):
    earlier: Instruction
    earlier_kind: AccessKind
    start: int
    stop: int


class _Accesses(Struct, eq=False):
    """One pipe's accesses of one kind. A pipe finishes a prefix, so the newest on a byte stands for all."""

    newest: int = 0
    newest_listed: int = 0
    _ranges: IntervalMap[Instruction] = field(default_factory=IntervalMap)
    unlisted: dict[Region, Instruction] = {}  # the oldest first

    def ranges(self) -> IntervalMap[Instruction]:
        if self.unlisted:
            for region, instruction in self.unlisted.items():
                for start, stop in region.spans():
                    self._ranges.assign(start, stop, instruction)
            self.unlisted.clear()
            self.newest_listed = self.newest
        return self._ranges

    def may_reach(self, region: Region, finished: int) -> bool:
        """Whether an access after the finished ones may touch the region. Most often the last few tell."""
        if self.newest_listed > finished or len(self.unlisted) > _MOST_UNLISTED:
            return any(it.number > finished for it in self.ranges().items_in(region.start, region.stop))
        for earlier, instruction in reversed(self.unlisted.items()):
            if instruction.number <= finished:
                break
            if earlier.may_overlap(region):
                return True
        return False


class History:
    """An access is kept whole until something asks for its ranges, since a loop repeats its regions.

    One that `is_lazy` does so with any number of them, however large.
    """

    def __init__(self, *, is_lazy: bool = False) -> None:
        self._is_lazy = is_lazy
        self._accesses: dict[Memory, dict[tuple[int, int, AccessKind], _Accesses]] = defaultdict(dict)
        self._of_core: dict[int, list[tuple[Memory, int, AccessKind]]] = defaultdict(list)

    def conflicts(self, core: int, after: Clock, heard: Knowledge, region: Region, kind: AccessKind) -> list[Conflict]:
        """Earlier accesses that clash with this one and are not known to be finished."""
        found = []
        for (other_core, pipe, other_kind), seen in self._accesses[region.memory].items():
            finished = after[pipe] if other_core == core else heard[other_core][pipe] if other_core in heard else 0
            if seen.newest <= finished or kind == other_kind != "write" or not seen.may_reach(region, finished):
                continue
            for span in region.spans():
                for start, stop, earlier in seen.ranges().overlapping(*span):
                    if other_core == _RETIRED:
                        finished = heard[earlier.core][pipe] if earlier.core in heard else 0
                    if earlier.number > finished:
                        found.append(Conflict(earlier, other_kind, start, stop))
        return found

    def record(self, instruction: Instruction, accesses: Accesses) -> None:
        for region, kind in accesses:
            by_pipe, key = self._accesses[region.memory], (instruction.core, instruction.pipe, kind)
            if (seen := by_pipe.get(key)) is None:
                seen = by_pipe[key] = _Accesses()
                self._of_core[instruction.core].append((region.memory, instruction.pipe, kind))
            seen.unlisted.pop(region, None)
            seen.unlisted[region], seen.newest = instruction, instruction.number
            if not self._is_lazy and (region.size > _MOST_UNLISTED_BYTES or len(seen.unlisted) > _MOST_UNLISTED):
                seen.ranges()

    def retire(self, core: int) -> None:
        """Merges an ended core's accesses to GM with those of the others, so that checks do not grow with blocks."""
        for memory, pipe, kind in self._of_core.pop(core, ()):
            seen = self._accesses[memory].pop((core, pipe, kind))
            if memory.space == "GM":
                merged = self._accesses[memory].setdefault((_RETIRED, pipe, kind), _Accesses(newest=1, newest_listed=1))
                for start, stop, instruction in seen.ranges().overlapping(0, memory.size):
                    merged.ranges().assign(start, stop, instruction)

    def size(self) -> int:
        """Ranges remembered."""
        return sum(len(seen.ranges()) for by_pipe in self._accesses.values() for seen in by_pipe.values())


class NoHistory(History):
    """For calls that are known to have no race."""

    def record(self, instruction: Instruction, accesses: Accesses) -> None:
        pass
