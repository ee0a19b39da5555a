"""Reductions of each pair, block or repeat, and of a whole call."""

from dataclasses import dataclass, replace

import numpy as np

from reference_model.expectations.ledger import Ledger
from reference_model.expectations.notes import Notes
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import claim_nothing, span
from reference_model.instructions.lanes import MAX_LANES, REPEAT_BYTES, Lanes, Strides, decode_lanes
from reference_model.machine.checks import require_choice
from reference_model.machine.memory import BLOCK_BYTES, Addresses, Memory, Region, whole_blocks
from reference_model.machine.site import Site
from reference_model.numerics import reductions
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array, Mask
from specs import UsageError, get_dtype
from specs.schema import DType

_ORDERS_ON = {"910a": 1, "310p": 2, "a2": 4}


@dataclass(frozen=True)
class _Groups:
    """The source as rows of lanes. `live` numbers the groups that have an enabled lane, and `on` has their rows."""

    region: Region
    on: Mask
    live: Addresses
    alu: Alu
    operation: str

    def reduce(self, ledger: Ledger | None) -> "_Results":
        def as_rows(flat: Array, filler: object) -> Array:
            rows = np.full(self.on.shape, filler, flat.dtype)
            rows[self.on] = flat
            return rows

        alu = replace(self.alu, notes=None if ledger is None else Notes())
        read = Tracked.read(self.region, alu.src, ledger)
        terms, lane, doubtful = as_rows(read.values, 0), np.zeros(0), np.zeros(0, np.bool_)
        with np.errstate(all="ignore"):
            if self.operation == "SUM":
                values = reductions.tree_sums(alu, terms, self.on)
            else:
                values, lane, doubtful = reductions.extremes(alu, terms, self.on, larger=self.operation == "MAX")
        if self.operation == "SUM" and self.on.shape[1] == 16 == alu.src.bits and alu.saturates_floats:
            # The table has ±65344 for one inf among ones, which no order of half additions gives.
            alu.note("not-described", lambda: reductions.any_in_row(np.isinf(terms)))
        marks = None if read.marks is None else np.bitwise_or.reduce(as_rows(read.marks, 0), axis=1)
        return _Results(
            Tracked(values, ~reductions.any_in_row(~as_rows(read.written, True)), marks), alu, lane, doubtful
        )


@dataclass(frozen=True)
class _Results:
    tracked: Tracked
    alu: Alu
    index: Array
    doubtful: Mask

    def write_values(self, region: Region, ledger: Ledger | None) -> None:
        self.tracked.write(region, self.alu.dst, ledger, self.alu.notes)

    def write_indices(self, region: Region, dtype: DType, ledger: Ledger | None) -> None:
        notes = None if self.alu.notes is None else Notes([*self.alu.notes.bases])
        if notes is not None:
            notes.add("not-described", self.doubtful | (self.index >> dtype.bits > 0))
        replace(self.tracked, values=self.index).write(region, dtype, ledger, notes)


def _groups(site: Site, lanes: Lanes, size: int) -> _Groups:
    place = site.places["src"]
    width = place.dtype.elements_in(REPEAT_BYTES)
    strides = Strides(
        *(site.number(it) if it in site.args else n for it, n in (("srcBlkStride", 1), ("srcRepStride", 8)))
    )
    site.require_extent(place, lanes.reach(place.dtype, strides))
    if lanes.repeats * width > MAX_LANES:
        raise UsageError(f"{site.origin}: {lanes.repeats} repeats in one call; the model's limit is {MAX_LANES} lanes")
    on = np.zeros(lanes.repeats * width, np.bool_)
    on[(np.arange(lanes.repeats)[:, None] * width + lanes.enabled).ravel()[: lanes.total]] = True
    live = np.flatnonzero(on.reshape(-1, size).any(axis=1))
    operation = require_choice(site, "reduceType") if "reduceType" in site.args else site.api.name[-3:].upper()
    alu = Alu(site.target, site.core.registers.saturation, place.dtype, place.dtype)
    return _Groups(place.region(lanes.offsets(place.dtype, strides)), on.reshape(-1, size)[live], live, alu, operation)


def _results_at(site: Site, starts: Addresses, size: int) -> Region:
    site.require_extent(site.places["dst"], int(starts.max()) + size)
    return site.places["dst"].region((starts[:, None] + np.arange(size)).ravel())


def _require_alignment(site: Site, boundary: int) -> None:
    if (address := site.places["dst"].address) % boundary:
        raise site.fatal("result-alignment", f"dst starts at byte {address} of UB; allowed: multiples of {boundary}")


def _order(site: Site, operation: str) -> list[str]:
    """What a result consists of."""
    if operation == "SUM" or "order" not in site.args:
        return ["VALUE"]
    order, choices = require_choice(site, "order"), site.api.parameters["order"].choices
    if order not in choices[: _ORDERS_ON[site.target.name]]:
        raise site.fatal("reduce-order", f"{site.target.name} has no {order}")
    return [it for it in order.split("_")[1:] if it != "ONLY"]


def _by_group(site: Site) -> None:
    name, dtype, ledger = site.api.name, site.places["dst"].dtype, site.core.device.ledger
    width, lanes = dtype.elements_in(REPEAT_BYTES), decode_lanes(site, dtype)
    if not site.number("dstRepStride"):
        site.report("result-stride", "dstRepStride is 0")
    if not lanes.total:
        site.report("empty-call", "no lane is enabled")
        return
    size = 2 if "Pair" in name else dtype.elements_in(BLOCK_BYTES) if "Block" in name else width
    groups, per_repeat = _groups(site, lanes, size), width // size
    if size == 2 and groups.operation != "SUM":
        raise site.fatal("pair-sums-only", f"reduceType is {groups.operation}")
    parts = _order(site, groups.operation)
    each = 4 if parts == ["INDEX"] else dtype.size_of(1)
    unit = each * len(parts)
    _require_alignment(site, min(unit * per_repeat, BLOCK_BYTES))

    def starts(numbers: Addresses) -> Addresses:
        return (numbers // per_repeat * site.number("dstRepStride") * per_repeat + numbers % per_repeat) * unit

    regions = {part: _results_at(site, starts(groups.live) + at * each, each) for at, part in enumerate(parts)}
    # Only some pages say that a group with no enabled lane leaves its place alone.
    idle = np.setdiff1d(starts(np.arange(lanes.repeats * per_repeat)), starts(groups.live))
    leaves_idle = site.target.has_boundary_tables or (size == 2 and site.target.has_counter_mode)
    idle = idle[
        : 0 if leaves_idle else np.searchsorted(idle, site.places["dst"].memory.size - site.places["dst"].address)
    ]
    rewrites = lanes.repeats > 1 and not site.number("dstRepStride")

    def work() -> None:
        results = groups.reduce(ledger)
        if "VALUE" in regions:
            results.write_values(regions["VALUE"], ledger)
        if "INDEX" in regions:
            results.write_indices(regions["INDEX"], get_dtype(f"uint{8 * each}_t"), ledger)
        for region in regions.values() if rewrites else ():
            claim_nothing(site, region)
        if idle.size:
            claim_nothing(site, site.places["dst"].region((idle[:, None] + np.arange(unit)).ravel()))

    site.issue(work, (groups.region, "read"), *((it, "write") for it in regions.values()))


def _combined(first: _Results, groups: _Groups, pitch: int, ledger: Ledger | None, *, one_by_one: bool) -> _Results:
    """One result from those of the repeats."""
    parts, alu = first.tracked, replace(first.alu, notes=None if ledger is None else Notes())
    if parts.values.size == 1:
        return first
    index, doubtful = first.index, first.doubtful
    with np.errstate(all="ignore"):
        if groups.operation == "SUM":
            value = reductions.total(alu, parts.values, one_by_one=one_by_one)
        else:
            row = parts.values[None]
            value, repeat, doubtful = reductions.extremes(
                alu, row, np.ones(row.shape, np.bool_), larger=groups.operation == "MAX"
            )
            index, doubtful = repeat * pitch + index[repeat], doubtful | first.doubtful.any()
    if alu.notes is not None and first.alu.notes is not None:
        alu.notes.bases += [(basis, None) for basis, _ in first.alu.notes.bases]
        if first.alu.notes.bounds is not None and value[0] == 0 and alu.notes.bounds is None:
            alu.notes.bound(np.ones(1, np.bool_), np.array([-0.0]), np.array([0.0]))
    marks = None if parts.marks is None else np.bitwise_or.reduce(parts.marks, keepdims=True)
    return _Results(Tracked(value, np.array([parts.written.all()]), marks), alu, index, doubtful)


def _work_space(site: Site, repeats: int, width: int, *, is_sum: bool) -> int:
    """Bytes. A repeat leaves a sum, or an extreme and its index. calIndex keeps each round, from a new block."""
    dtype = site.places["dst"].dtype
    if "count" in site.args and site.number("count") > width:
        repeats = site.number("count") // width  # the tail, and then the two results, reuse the space
        if repeats == 1:
            return dtype.size_of(2)
    size = dtype.size_of(repeats if is_sum else 2 * repeats)
    while site.args.get("calIndex") and repeats > 1:
        repeats = -(-2 * repeats // width)
        size = whole_blocks(size) + dtype.size_of(2 * repeats)
    return size


def _to_one(site: Site) -> None:
    core, place, ledger = site.core, site.places["dst"], site.core.device.ledger
    dtype, lanes, element = place.dtype, decode_lanes(site, place.dtype), place.dtype.size_of(1)
    width, with_index = dtype.elements_in(REPEAT_BYTES), bool(site.args.get("calIndex"))
    if not lanes.total:
        site.report("empty-call", "no lane is enabled")
        site.ends_with_flags = False
        return
    groups = _groups(site, lanes, width)
    is_sum = groups.operation == "SUM"
    one_by_one = is_sum and "count" in site.args and site.target.name == "a2"
    _require_alignment(site, element * (1 + with_index))
    needed = 0 if one_by_one else _work_space(site, lanes.repeats, width, is_sum=is_sum)
    if needed > (given := site.places["sharedTmpBuffer"]).size:
        detail = f"sharedTmpBuffer has {given.size} bytes; {lanes.repeats} repeats need {needed}"
        raise site.fatal("reduce-space", detail)
    if "count" not in site.args and (is_sum or with_index) and lanes.repeats > width**2 // (4 if with_index else 1):
        site.report("reduce-rounds", f"repeatTime is {lanes.repeats}")
        site.lanes_in_doubt = True
    # On two paths a vector step writes dst, and no scalar code follows. The first needs no work space either.
    if with_index and lanes.repeats == 1:
        needed, site.ends_with_flags = 0, False
    elif is_sum and "count" not in site.args and lanes.repeats > width:
        site.ends_with_flags = False
    space, dst = span(site, given, needed) if needed else None, span(site, place, element * (1 + with_index))
    pitch = (site.number("srcRepStride") if "srcRepStride" in site.args else 8) * dtype.elements_in(BLOCK_BYTES)
    if one_by_one:
        core.registers.last_sum = Region(Memory("the sum register", "S", 4, marked=False), slice(0, element))
    register = core.registers.last_sum if one_by_one else None

    def work() -> None:
        results = _combined(groups.reduce(ledger), groups, pitch, ledger, one_by_one=one_by_one)
        if space:
            space.forget()
        results.write_values(dst.part(0, element), ledger)
        if with_index:
            results.write_indices(dst.part(element, 2 * element), get_dtype(f"uint{dtype.bits}_t"), ledger)
        if register:
            register.copy_from(dst)

    site.issue(work, (groups.region, "read"), (space, "write"), (dst, "write"))


def _last_sum(site: Site) -> int:
    if (register := site.core.registers.last_sum) is None:
        raise UsageError(f"{site.origin}: no ReduceSum of a count has run, and nothing else that sets this is modelled")
    site.issue(lambda: site.core.require_written(register, site.origin), pipe="S")
    return int.from_bytes(register.memory.data[register.index].tobytes(), "little")


_BY_GROUP = (
    *(f"{kind}Reduce{operation}" for kind in ("Whole", "Block") for operation in ("Sum", "Max", "Min")),
    *("PairReduceSum", "ReduceRepeat", "ReduceDataBlock", "ReducePairElem"),
)
EXECUTORS = {
    **dict.fromkeys(_BY_GROUP, _by_group),
    **dict.fromkeys(("ReduceSum", "ReduceMax", "ReduceMin"), _to_one),
    "GetReduceRepeatSumSpr": _last_sum,
}
