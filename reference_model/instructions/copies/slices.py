"""The slice form of DataCopy: the same bursts from each of several rows."""

from dataclasses import dataclass
from math import prod

from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import Footprint, grid
from reference_model.execution.plan import Plan
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Tensor
from specs import UsageError

_MAX_ROWS = 1536
_FIELDS = 5


@dataclass(frozen=True)
class _Dimension:
    start: int
    end: int  # inclusive
    gap: int
    burst_blocks: int
    length: int

    def count(self, unit: int) -> int:
        return (self.end - self.start + 1 + self.gap) // (unit + self.gap)


def _dimensions(call: BoundCall, name: str) -> list[_Dimension]:
    numbers, count, tensor = call.words(f"{name}SliceInfo"), call.number("dimValue"), call.args[name]
    assert isinstance(tensor, Tensor)
    if len(numbers) < _FIELDS * count:
        raise UsageError(
            f"{call.origin}: dimValue is {count}, but {name}SliceInfo has {len(numbers) // _FIELDS} entries"
        )
    entries = [list(numbers[at * _FIELDS : (at + 1) * _FIELDS]) for at in range(count)]
    if call.words("srcSliceInfo")[_FIELDS - 1 : _FIELDS] == (0,):
        if len(tensor.shape) < count:
            raise BrokenRule("slice-shape-known", f"{name} has a shape of {len(tensor.shape)} dimensions, not {count}")
        for entry, length in zip(entries, tensor.shape, strict=False):
            entry[-1] = length
    dimensions = [_Dimension(*entry) for entry in entries]
    for at, it in enumerate(dimensions):
        if not it.start < it.end < it.length:
            raise BrokenRule("slice-bounds", f"{name}, entry {at}: {it.start} to {it.end}, of {it.length}")
    return dimensions


def _counts(name: str, dimensions: list[_Dimension], per_block: int) -> tuple[int, int, int]:
    """Blocks in a burst, bursts in a row, and rows."""
    row, burst = dimensions[0], dimensions[0].burst_blocks * per_block
    if not burst or any(it.burst_blocks != 1 for it in dimensions[1:]):
        raise BrokenRule("slice-bursts", f"{name} has the burstLens {[it.burst_blocks for it in dimensions]}")
    if (row.end - row.start + 1 + row.gap) % (burst + row.gap):
        detail = f"{name}: elements {row.start} to {row.end} are not whole bursts of {burst} with gaps of {row.gap}"
        raise BrokenRule("slice-bursts", detail)
    return row.burst_blocks, row.count(burst), prod(it.count(1) for it in dimensions[1:])


def _footprint(plan: Plan, place: Place, dimensions: list[_Dimension]) -> Footprint:
    size, width = dimensions[0].burst_blocks * BLOCK_BYTES, place.dtype.size_of(1)
    start, pitch, axes = 0, width, []
    for at, it in enumerate(dimensions):
        unit = 1 if at else size // width
        start += it.start * pitch
        axes.append((it.count(unit), (unit + it.gap) * pitch))
        pitch *= it.length
    if place.space == "UB" and (
        odd := [it for it in (start, *(start + b for a, b in axes if a > 1)) if it % BLOCK_BYTES]
    ):
        plan.report("slice-ub-alignment", f"a burst starts at byte {odd[0]} of {place.name}")
    return grid(place, size, *reversed(axes), start=start)


def copy_slice(call: BoundCall, plan: Plan) -> None:
    if not 1 <= call.number("dimValue") <= 8 or not call.route:
        return  # a survey has gone on past a broken rule
    sides = {name: _dimensions(call, name) for name in call.places}
    dtype = call.places["src"].dtype
    counts = {name: _counts(name, it, dtype.elements_in(BLOCK_BYTES)) for name, it in sides.items()}
    _, bursts, rows = counts["src"]
    if counts["dst"] != counts["src"] or rows > _MAX_ROWS:
        raise BrokenRule(
            "slice-bursts", f"(burstLen, bursts, rows) is {counts['src']} in src and {counts['dst']} in dst"
        )
    gaps = {place.space: dtype.size_of(sides[name][0].gap) for name, place in call.places.items()}
    if gaps["GM"] % BLOCK_BYTES and bursts > (1 if gaps["UB"] else 2):
        plan.report("slice-gm-gap", f"{bursts} bursts with a GM gap of {gaps['GM']} bytes and a UB gap of {gaps['UB']}")
    to, origin = (_footprint(plan, call.places[it], sides[it]) for it in ("dst", "src"))
    plan.move(to, origin)
