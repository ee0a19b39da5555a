"""CreateVecIndex and ArithProgression, which the vendor builds by adding a step again and again."""

from functools import partial

import numpy as np

from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import claim_nothing
from reference_model.instructions.effects import order
from reference_model.instructions.lanes import BLOCKS_PER_REPEAT, REPEAT_BYTES, Lanes, continuous_mask, decode_lanes
from reference_model.instructions.vector import stream_of
from reference_model.machine.core import FULL_MASK
from reference_model.machine.memory import BLOCK_BYTES, Region, whole_blocks
from reference_model.machine.site import Site
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu, wrap
from reference_model.numerics.formats import Array, Mask
from reference_model.numerics.rounding import round_float
from specs import get_dtype


def _in_float(exact: Array) -> Array:
    return round_float(exact.astype(np.float64), get_dtype("float"))


def _by_scalar_code(alu: Alu, exact: Array) -> Array:
    if not alu.dst.is_float:
        return wrap(exact, alu.dst)
    return round_float(_in_float(exact), alu.dst)


def _stepped(alu: Alu, row: Array, step: Array, rows: int) -> Array:
    found = [row]
    for _ in range(rows - 1):
        found.append(alu.add(found[-1], step))
    return np.concatenate(found)


def _values(site: Site, alu: Alu, seeded: int, repeats: int) -> tuple[Array, Mask]:
    """The numbers of whole repeats, of which scalar code works out the first `seeded`, and which have no claim."""
    dtype, width = alu.dst, alu.dst.elements_in(REPEAT_BYTES)
    first, difference = (
        formats.widen(formats.scalar_array(site.scalar(it)) if it in site.args else np.ones(1), dtype)
        for it in ("firstValue", "diffValue")
    )
    with np.errstate(all="ignore"):
        steps = [_by_scalar_code(alu, difference * it) for it in (seeded, width)]
        repeat = _stepped(alu, _by_scalar_code(alu, first + difference * np.arange(seeded)), steps[0], width // seeded)
        values = _stepped(alu, repeat, steps[1], repeats)
        # A claim is made only while nothing has rounded, wrapped or left the normal numbers: the scalar unit's
        # arithmetic is not documented.
        indices = np.arange(values.size)
        wrong = (values != first + difference * indices) | ~np.isfinite(values)
        if dtype.is_float:
            least = formats.float_limits(dtype).smallest_normal
            wrong |= (values - first != difference * indices) | ((values != 0) & (np.abs(values) < least))
            wrong |= (0 < abs(difference[0]) < least) | ((values == 0) & np.signbit(values))
            wrong |= _by_scalar_code(alu, difference * (indices % seeded)) != difference * (indices % seeded)
        elif "diffValue" in site.args:
            wrong |= (indices >= seeded) & (_in_float(difference) != difference)
        else:
            wrong[:seeded] |= _in_float(_in_float(first) + indices[:seeded]) != values[:seeded]
    return values, np.logical_or.accumulate(wrong)


def _issue(site: Site, to: Region, lanes: Lanes, *, in_doubt: bool = False) -> None:
    """Scalar code stores the first block, or with a mask of bits the first repeat. Vector steps add the rest."""
    dtype, ledger = site.places["dst"].dtype, site.core.device.ledger
    width, alu = dtype.elements_in(REPEAT_BYTES), Alu(site.target, site.core.registers.saturation, dtype, dtype)
    seeded = width if "maskWords" in site.args else width // BLOCKS_PER_REPEAT
    numbers = (np.arange(lanes.repeats)[:, None] * width + lanes.enabled).ravel()[: lanes.total]
    values, wrong = (it[numbers] for it in _values(site, alu, seeded, lanes.repeats))
    if dtype.name == "int32_t" and wrong.any() and np.ptp(values) < 1 << 31:  # and not because it wraps
        site.report("index-sequence", "some releases work out these integers in float, which does not hold them")
    wrong |= in_doubt or sum(stop - start for start, stop in to.spans()) < to.size

    def write(region: Region, part: slice) -> None:
        notes, size = site.notes("stepwise-progression"), values[part].size
        if notes is not None:
            notes.add("not-described", wrong[part])
        marks = None if ledger is None else np.zeros(size, np.uint64)
        Tracked(values[part], np.ones(size, np.bool_), marks).write(region, dtype, ledger, notes)

    stored = int(np.searchsorted(numbers, seeded))
    seed = to.part(0, dtype.size_of(stored))
    site.issue(partial(write, seed, slice(stored)), (seed, "write"), pipe="S")
    order(site, ["S_V"])
    if stored < lanes.total:
        rest = to.part(seed.size, to.size)
        site.issue(partial(write, rest, slice(stored, None)), (seed, "read"), (rest, "write"))


def _create_indices(site: Site) -> None:
    place, count = site.places["dst"], site.number("count") if "count" in site.args else 0
    lanes, width = decode_lanes(site, place.dtype), place.dtype.elements_in(REPEAT_BYTES)
    if lanes.enabled.size and "repeatTime" in site.args and not site.number("repeatTime"):
        site.report("index-sequence", "repeatTime is 0, and the source writes the first repeat all the same")
        lanes = Lanes(lanes.enabled, lanes.enabled.size)
    if not lanes.total:
        site.report("empty-call", "no lane is enabled")
        return
    mask = site.number("mask") if "mask" in site.args else width
    if is_short := mask < width // BLOCKS_PER_REPEAT:
        site.report("index-sequence", f"mask {mask} is below one block, so the source adds to the block before dst")
    elif mask > width:
        site.report("index-sequence", f"mask {mask} is above the {width} lanes of a repeat")
        site.lanes_in_doubt = True
    _issue(site, to := stream_of(site, place, place.dtype, place.dtype, lanes).region, lanes, in_doubt=is_short)
    if count and to.size < BLOCK_BYTES:  # CANN 8.1 fills the block, and 9.1 does not
        site.issue(partial(claim_nothing, site, place.region(slice(to.size, BLOCK_BYTES))), pipe="S")
    site.ends_with_flags = count <= width or not count % width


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
