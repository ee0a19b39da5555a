"""CreateVecIndex and ArithProgression, which the vendor builds by adding a step again and again."""

from functools import partial

import numpy as np

from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import claim_nothing
from reference_model.instructions.lanes import BLOCKS_PER_REPEAT, REPEAT_BYTES, Lanes, continuous_mask, decode_lanes
from reference_model.instructions.vector import stream_of
from reference_model.machine.core import FULL_MASK
from reference_model.machine.memory import BLOCK_BYTES, Region, whole_blocks
from reference_model.machine.site import Site
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu, wrap
from reference_model.numerics.formats import Array
from reference_model.numerics.rounding import round_float
from specs import get_dtype


def _by_scalar_code(alu: Alu, exact: Array) -> Array:
    if not alu.dst.is_float:
        return wrap(exact, alu.dst)
    return round_float(round_float(exact, get_dtype("float")), alu.dst)


def _stepped(alu: Alu, row: Array, step: Array, rows: int) -> Array:
    found = [row]
    for _ in range(rows - 1):
        found.append(alu.add(found[-1], step))
    return np.concatenate(found)


def _write(site: Site, alu: Alu, to: Region, lanes: Lanes, first: Array, difference: Array) -> None:
    dtype, ledger = alu.dst, site.core.device.ledger
    width = dtype.elements_in(REPEAT_BYTES)
    seeded = width if "maskWords" in site.args else width // BLOCKS_PER_REPEAT
    numbers = (np.arange(lanes.repeats)[:, None] * width + lanes.enabled).ravel()[: lanes.total]
    with np.errstate(all="ignore"):
        steps = [_by_scalar_code(alu, difference * it) for it in (seeded, width)]
        repeat = _stepped(alu, _by_scalar_code(alu, first + difference * np.arange(seeded)), steps[0], width // seeded)
        values = _stepped(alu, repeat, steps[1], lanes.repeats)
        # A claim is made only while nothing has rounded, wrapped or left the normal numbers: the scalar unit's
        # arithmetic is not documented.
        indices = np.arange(values.size)
        wrong = (values != first + difference * indices) | ~np.isfinite(values)
        if dtype.is_float:
            least = formats.float_limits(dtype).smallest_normal
            wrong |= (values - first != difference * indices) | ((values != 0) & (np.abs(values) < least))
            wrong |= (0 < abs(difference[0]) < least) | ((values == 0) & np.signbit(values))
            wrong |= _by_scalar_code(alu, difference * (indices % seeded)) != difference * (indices % seeded)
    notes = site.notes("stepwise-progression")
    if notes is not None:
        notes.add("not-described", np.logical_or.accumulate(wrong)[numbers])
    marks = None if ledger is None else np.zeros(numbers.size, np.uint64)
    Tracked(values[numbers], np.ones(numbers.size, np.bool_), marks).write(to, dtype, ledger, notes)
    if sum(stop - start for start, stop in to.spans()) < to.size:
        claim_nothing(site, to)


def _issue(site: Site, to: Region, lanes: Lanes) -> None:
    dtype = site.places["dst"].dtype
    first, difference = (
        formats.widen(formats.scalar_array(site.scalar(it)) if it in site.args else np.ones(1), dtype)
        for it in ("firstValue", "diffValue")
    )
    alu = Alu(site.target, site.core.registers.saturation, dtype, dtype)
    site.issue(partial(_write, site, alu, to, lanes, first, difference), (to, "write"))


def _create_indices(site: Site) -> None:
    place = site.places["dst"]
    if (lanes := decode_lanes(site, place.dtype)).total:
        _issue(site, stream_of(site, place, place.dtype, place.dtype, lanes).region, lanes)
    else:
        site.report("empty-call", "no lane is enabled")


def _progression(site: Site) -> None:
    place, count, registers = site.places["dst"], site.number("count"), site.core.registers
    dtype = place.dtype
    per_block, width = dtype.elements_in(BLOCK_BYTES), dtype.elements_in(REPEAT_BYTES)
    if dtype.size_of(count) > place.size:
        raise site.fatal("tensor-extent", f"the call reaches {dtype.size_of(count)} bytes into dst, of {place.size}")
    if count > per_block:
        count = dtype.elements_in(whole_blocks(dtype.size_of(count)))
        # The source leaves the mask of its last Adds.
        last = per_block if count <= width else count % width
        registers.mask = continuous_mask(last, dtype) if last else FULL_MASK
    _issue(site, place.region(slice(0, dtype.size_of(count))), Lanes(np.arange(width), count))


EXECUTORS = {"CreateVecIndex": _create_indices, "ArithProgression": _progression}
