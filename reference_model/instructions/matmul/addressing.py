"""Where the elements of a Matmul's matrices lie. Each footprint goes through its matrix row by row."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reference_model.cube.layouts import SIDE, c0, round_up
from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import Footprint, grid, span, table
from reference_model.execution.works import require_inside_memory
from reference_model.instructions.matmul.serving import source_of
from reference_model.machine.runs import Addresses


class Part(NamedTuple):
    """Some rows and columns of a matrix."""

    rows: range
    columns: range

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def at_origin(self) -> "Part":
        return Part(*map(range, self.shape))


def whole_share(call: BoundCall) -> Part:
    return Part(range(call["singleM"]), range(call["singleN"]))


def _walk(call: BoundCall) -> tuple[int, int, int]:
    """The tiles go along one axis, a band of `step` of them abreast. Gives the tiles along, those across, and that."""
    down, across = -(-call["singleM"] // call["baseM"]), -(-call["singleN"] // call["baseN"])
    return (across, down, call["stepM"]) if call["iterateOrder"] else (down, across, call["stepN"])


def tile_of(call: BoundCall) -> Part:
    length, breadth, step = _walk(call)
    band, within = divmod(call["tile"], length * step)
    along, across = divmod(within, min(step, breadth - band * step))
    row, column = (band * step + across, along) if call["iterateOrder"] else (along, band * step + across)
    share, height, width = whole_share(call), call["baseM"], call["baseN"]
    return Part(share.rows[row * height :][:height], share.columns[column * width :][:width])


def _tile_numbers(call: BoundCall, row: Addresses, column: Addresses) -> Addresses:
    length, breadth, step = _walk(call)
    along, across = (column, row) if call["iterateOrder"] else (row, column)
    first = across // step * step
    return np.asarray(first * length + along * np.minimum(step, breadth - first) + across - first)


def _listed(place: Place, part: Part, strip: int, offsets: Callable[[Addresses, Addresses], Addresses]) -> Footprint:
    """`offsets` gives the element at which a run starts. No run crosses a strip."""
    (rows, columns), dtype = part, place.dtype
    require_inside_memory(span(place, dtype.size_of(len(rows) * len(columns))))
    run = math.gcd(len(columns), columns.start, strip)
    row, column = np.arange(rows.start, rows.stop)[:, None], np.arange(columns.start, columns.stop, run)
    return table(place, offsets(row, column) * dtype.bits // 8, dtype.size_of(run))


def in_rows(place: Place, part: Part, pitch: int) -> Footprint:
    size_of, start = place.dtype.size_of, part.rows.start * pitch + part.columns.start
    return grid(place, size_of(len(part.columns)), (len(part.rows), size_of(pitch)), start=size_of(start))


def in_strips(place: Place, part: Part, height: int, strip: int) -> Footprint:
    """NZ: strips of `strip` columns and `height` rows, one after the other."""
    return _listed(place, part, strip, lambda row, column: (column // strip * height + row) * strip + column % strip)


def factor(call: BoundCall, name: str, part: Part) -> Footprint:
    """A part of a or b. One that is transposed is read as it lies, and so column by column."""
    place, layout, transposed = source_of(call, name), call[f"{name}Format"], call[f"isTranspose{name.upper()}"]
    if layout == "VECTOR":
        return in_rows(place, part, 0)
    whole = ("orgM", "orgKa") if name == "a" else ("orgKb", "orgN")
    share = ("singleM", "singleK") if name == "a" else ("singleK", "singleN")
    height, width = (call[it] for it in (whole if place.space == "GM" else share))
    if transposed:
        height, width, part = width, height, Part(part.columns, part.rows)
    if layout == "NZ":
        return in_strips(place, part, round_up(height, SIDE), c0(place.dtype))
    return in_rows(place, part, width)


def in_l0c(place: Place, tile: Part) -> tuple[Footprint, Footprint]:
    """A tile, and the whole fractals that it takes."""
    height, width = (round_up(it, SIDE) for it in tile.shape)
    return in_strips(place, tile.at_origin(), height, SIDE), span(place, place.dtype.size_of(height * width))


def _strip_of_c(call: BoundCall) -> int:
    return 8 if call["isEnableChannelSplit"] else max(SIDE, c0(call["c"].dtype))


def result(call: BoundCall, part: Part, *, packed: bool) -> tuple[Footprint, list[Footprint]]:
    """A part of c, and the padding that a device writes beside it. A `packed` tile lies at the start."""
    place, layout, part = call["c"], call["cFormat"], part.at_origin() if packed else part
    if layout == "NZ":
        strip, pads_rows = _strip_of_c(call), call["isEnableChannelSplit"]
        height = round_up(len(part.rows), SIDE) if packed else round_up(call["orgM"], SIDE if pads_rows else 1)
        padding = _padding(part, SIDE if pads_rows else 1, strip)
        return in_strips(place, part, height, strip), [in_strips(place, it, height, strip) for it in padding]
    unit = c0(place.dtype) if layout == "ND_ALIGN" and not packed else 1
    pitch = len(part.columns) if packed else round_up(call["orgKc"] or call["orgN"], unit)
    return in_rows(place, part, pitch), [in_rows(place, it, pitch) for it in _padding(part, 1, unit)]


def _padding(part: Part, *units: int) -> list[Part]:
    below, beside = (range(it.stop, round_up(it.stop, unit)) for it, unit in zip(part, units, strict=True))
    return [it for it in (Part(part.rows, beside), Part(below, range(part.columns.start, beside.stop))) if all(it)]


def result_by_tiles(call: BoundCall) -> Footprint:
    """Each tile is packed into a room of baseM by baseN, in the order of Iterate."""
    height, width, share = call["baseM"], call["baseN"], whole_share(call)
    strip = _strip_of_c(call) if call["cFormat"] == "NZ" else 0

    def offsets(row: Addresses, column: Addresses) -> Addresses:
        (down, row), (across, column) = np.divmod(row, height), np.divmod(column, width)
        start = _tile_numbers(call, down, across) * height * width
        if not strip:
            return np.asarray(start + row * np.minimum(width, len(share.columns) - across * width) + column)
        rows = np.minimum(height, round_up(len(share.rows), SIDE) - down * height)
        return np.asarray(start + (column // strip * rows + row) * strip + column % strip)

    return _listed(call["c"], share, math.gcd(strip, width), offsets)
