"""Moves within UB whose addresses come from data."""

from functools import partial

import numpy as np

from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import claim_nothing, is_empty, require_apart, runs, span
from reference_model.instructions.lanes import BLOCKS_PER_REPEAT, MAX_LANES, REPEAT_BYTES, Lanes, Strides, decode_lanes
from reference_model.machine.memory import BLOCK_BYTES, Addresses, Region
from reference_model.machine.site import Site
from reference_model.numerics.formats import Mask
from specs import UsageError, get_dtype

_KEPT_LANES = {1: (2, 0), 2: (2, 1), 3: (4, 0), 4: (4, 1), 5: (4, 2), 6: (4, 3), 7: (1, 0)}  # one in n, and which


def _depend(to: Region, steering: Tracked, size: int) -> None:
    """Each `size` bytes of `to` are no better known than the element that steered them."""
    to.memory.written[to.index] &= steering.written.repeat(size)
    if to.memory.marks is not None and steering.marks is not None:
        to.memory.marks[to.index] |= steering.marks.repeat(size)


def _issue_gather(site: Site, to: Region, table: Region, base: int, size: int) -> None:
    src, word, mark = site.places["src"], get_dtype("uint32_t"), site.basis_mark("bit-copy")

    def origin() -> Region:
        offsets = table.read(word).astype(np.intp) + base
        wrong = np.flatnonzero((offsets % size != 0) | (src.address + offsets + size > src.memory.size))
        if wrong.size:
            detail = f"entry {wrong[0]} leads to byte {offsets[wrong[0]]} of src, which starts at UB[{src.address}]"
            raise site.fatal("gather-offset", f"{detail}; allowed: multiples of {size}, inside UB")
        return src.region((offsets[:, None] + np.arange(size)).ravel())

    def work() -> None:
        steering, read = Tracked.read(table, word, site.core.device.ledger), origin()
        if read.stop > src.address + src.size:
            detail = (
                f"the offsets, from a base of {base}, reach {read.stop - src.address} bytes into src, of {src.size}"
            )
            site.report("gather-outside", detail)
        require_apart(site, to, read)
        to.copy_from(read, mark)
        _depend(to, steering, size)
        if sum(stop - start for start, stop in to.spans()) < to.size:
            claim_nothing(site, to)

    # Where the offsets are not yet known, any of src may be read.
    read = origin() if site.core.pipes.is_current(table) else src.region(slice(0, src.size))
    site.issue(work, (table, "read"), (read, "read"), (to, "write"))


def _as_kept(site: Site, what: str, value: int, bits: int | None) -> int:
    if bits and value >> bits:
        site.report("field-truncated", f"{what} is {value}, and acts as {value % (1 << bits)}")
    return value % (1 << bits) if bits else value


def _gather(site: Site) -> None:
    dst, table, size = site.places["dst"], site.places["srcOffset"], site.places["dst"].dtype.size_of(1)
    lanes, width = decode_lanes(site, dst.dtype), dst.dtype.elements_in(REPEAT_BYTES)
    if not lanes.total:
        site.report("empty-call", "no lane is enabled")
        return
    pitch, kept_bits = BLOCKS_PER_REPEAT, site.api.parameters["dstRepStride"].kept_bits.get(site.target.name)
    if "dstRepStride" in site.args:
        pitch = _as_kept(site, "dstRepStride", site.number("dstRepStride"), kept_bits)
    site.require_extent(dst, lanes.reach(dst.dtype, Strides(1, pitch)))
    repeats = np.arange(lanes.repeats)
    if "count" in site.args:  # the whole repeats are one call, whose repeatTime is a byte, and the tail is another
        whole = lanes.total // width
        issued = _as_kept(site, "the number of whole repeats", whole, 8)
        repeats, lanes = (
            np.delete(repeats, slice(issued, whole)),
            Lanes(lanes.enabled, issued * width + lanes.total % width),
        )
    if not lanes.total:
        site.core.registers.forget("mask", site.origin)
        return
    entries, places = (
        (repeats[:, None] * step + lanes.enabled).ravel()[: lanes.total]
        for step in (width, dst.dtype.elements_in(pitch * BLOCK_BYTES))
    )
    to = runs(site, dst, places * size, size)
    _issue_gather(site, to, runs(site, table, entries * 4, 4), site.number("srcBaseAddr"), size)


def block_starts(site: Site) -> Addresses:
    """Of dst, for the calls that write eight whole blocks in each repeat."""
    repeats, blocks = np.arange(site.number("repeatTime"))[:, None], np.arange(BLOCKS_PER_REPEAT)
    starts: Addresses = repeats * site.number("dstRepStride") + blocks * (site.number("dstBlkStride") or 1)
    return starts.ravel() * BLOCK_BYTES


def _gather_blocks(site: Site) -> None:
    if not is_empty(site, "repeatTime"):
        starts = block_starts(site)
        table = span(site, site.places["srcOffset"], 4 * starts.size)
        _issue_gather(site, runs(site, site.places["dst"], starts, BLOCK_BYTES), table, 0, BLOCK_BYTES)


def _candidates(site: Site) -> Lanes:
    width, count = site.places["dst"].dtype.elements_in(REPEAT_BYTES), site.number("mask")
    if site.number("reduceMode") and site.target.name == "310p":
        return Lanes(np.arange(width), count)
    width = count if site.number("reduceMode") else width
    if width * max(site.number("repeatTimes"), 1) > MAX_LANES:
        raise UsageError(f"{site.origin}: the model's limit is {MAX_LANES} lanes in one call")
    return Lanes(np.arange(width), width * site.number("repeatTimes"))


def _gather_by_mask(site: Site) -> int:
    dst, src, core, lanes = site.places["dst"], site.places["src0"], site.core, _candidates(site)
    if site.args["src1Pattern"] == 7:
        site.report("gather-pattern", "src1Pattern is 7")
    if not lanes.total:
        site.report("empty-call", "no lane is enabled")
        return 0
    size, strides = dst.dtype.size_of(1), Strides(site.number("src0BlockStride"), site.number("src0RepeatStride"))
    site.require_extent(src, lanes.reach(src.dtype, strides))
    read, pattern = src.region(lanes.offsets(src.dtype, strides)), None
    repeat, lane = np.divmod(np.arange(lanes.total), lanes.enabled.size)
    if "src1Pattern" in site.places:
        lane = lane + repeat * site.number("src1RepeatStride") * BLOCK_BYTES * 8
        pattern = span(site, site.places["src1Pattern"], int(lane.max()) // 8 + 1)

    def kept() -> Mask:
        if pattern is None:
            period, which = _KEPT_LANES[site.number("src1Pattern")]
            return np.asarray(lane % period == which)
        return np.asarray(pattern.read(get_dtype("uint8_t"))[lane // 8] >> lane % 8 & 1 == 1)

    def work(counted: list[int], mark: int) -> None:
        chosen = kept()
        counted[0] = count = int(chosen.sum())
        to = span(site, dst, count * size)
        steering = pattern and Tracked.read(pattern, get_dtype("uint8_t"), core.device.ledger)
        if count:
            to.copy_from(Region(src.memory, read.addresses()[chosen.repeat(size)]), mark)
        claim_nothing(site, dst.region(slice(to.size, to.size + -to.size % BLOCK_BYTES)))
        if steering and steering.marks is not None:  # one doubtful bit moves every later element
            marks = np.full(count, np.bitwise_or.reduce(steering.marks[lane // 8]))
            _depend(to, Tracked(marks, np.full(count, steering.written[lane // 8].all()), marks), size)

    known = pattern is None or core.pipes.is_current(pattern)
    reach = int(kept().sum()) * size if known else min(lanes.total * size, dst.size)
    counted = [0]
    accesses = (read, "read"), (pattern, "read"), (span(site, dst, reach) if reach else None, "write")
    site.issue(partial(work, counted, site.basis_mark("bit-copy")), *accesses)  # type: ignore[arg-type]
    core.pipes.order("V", "S", site.origin)  # scalar code reads the count
    return counted[0]


EXECUTORS = {
    "Gather": _gather,
    "Gatherb": _gather_blocks,
    "GatherMask": _gather_by_mask,
    "GatherMaskByTensor": _gather_by_mask,
}
