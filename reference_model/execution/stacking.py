"""Performs the steps of one case on several sets of data at once.

A short call spends its time in starting NumPy's functions. So each memory gets a row for each set, and a meaning sees
the lanes of all rows, one row after the other. That gives the same results only for work that goes lane by lane.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.execution.executor import DataWork
from reference_model.execution.overlap import Operand
from reference_model.execution.works import PlacedWork
from reference_model.machine.memory import Memory, Region
from reference_model.machine.pipes import Step
from reference_model.machine.runs import Runs

_BYTES_AT_ONCE = 1 << 22  # the arithmetic takes many times that


class Stack:
    """`most` is the number of sets that are worth running at once."""

    def __init__(self, pieces: Sequence[tuple[PlacedWork, Unit]], buffers: Iterable[Memory]) -> None:
        self._pieces = pieces
        self._spans = {it: range(it.size) for it in buffers}
        for region in (it.region for work, _ in pieces for it in (*work.sources, *work.writes, *work.unclaimed)):
            span = self._spans.get(region.memory, range(region.start, region.stop))
            self._spans[region.memory] = range(min(span.start, region.start), max(span.stop, region.stop))
        self.most = _BYTES_AT_ONCE // max(sum(map(len, self._spans.values())), 1)

    @np.errstate(all="ignore")
    def run(self, rows: int, contents: dict[Memory, bytes]) -> dict[Memory, Memory]:
        """Takes the rows of each input buffer, joined. Gives the rows of every memory, as the steps leave them."""
        sizes = {it: rows * len(span) for it, span in self._spans.items()}
        stacked = {it: Memory(it.name, it.space, size, contents.get(it), marked=True) for it, size in sizes.items()}

        def in_rows(it: Operand) -> Operand:
            region, span = it.region, self._spans[it.region.memory]
            own = Runs(np.array([region.start]), region.size) if isinstance(region.index, slice) else region.index
            starts = np.add.outer(np.arange(rows) * len(span) - span.start, own.starts).ravel()
            return Operand(it.footprint, Region(stacked[region.memory], Runs(starts, own.length)))

        for piece, unit in self._pieces:
            reads = [in_rows(it) if isinstance(it, Operand) else it for it in piece.reads]
            writes, unclaimed = ([in_rows(it) for it in some] for some in (piece.writes, piece.unclaimed))
            wide = replace(piece, reads=reads, writes=writes, unclaimed=unclaimed, in_order=False)
            wide.perform(unit, None, lambda rule, detail: None)
        return stacked


def stack_of(steps: Sequence[Step], buffers: Iterable[Memory]) -> Stack | None:
    """None unless every step is a plain copy or an elementwise call."""
    pieces = []
    for step in steps:
        if not isinstance(step, DataWork) or step.atomic:
            return None
        for work in step.works:
            if not isinstance(work, PlacedWork) or not _goes_by_lane(work, step.call.api.executor):
                return None
            pieces += [(it, step.unit) for it in work.pieces()]
    return Stack(pieces, buffers)


def _goes_by_lane(work: PlacedWork, executor: str) -> bool:
    if work.spoils or work.parts or len(work.writes) != 1 or not (to := work.writes[0]).region.size:
        return False
    if work.work.meaning is None:
        return all(it.region.size == to.region.size for it in work.sources)
    lanes = {it.footprint.dtype.elements_in(it.region.size) for it in (to, *work.sources)}
    return executor == "vector" and work.work.by_lane and len(lanes) == 1
