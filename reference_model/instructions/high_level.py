"""The high-level functions and Mean: sequences of vector calls that work in temporary space."""

from functools import partial
from itertools import combinations

import numpy as np

from reference_model.expectations.notes import Notes
from reference_model.instructions import vector
from reference_model.instructions.elementwise import MEANINGS, compute
from reference_model.instructions.events import framework_of
from reference_model.instructions.lanes import REPEAT_BYTES, Lanes
from reference_model.instructions.overlap import Stream
from reference_model.machine.core import FULL_MASK
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.pipes import Step
from reference_model.machine.site import Site
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import float_limits
from reference_model.numerics.means import mean
from reference_model.tmp_space import function_minimum, mean_sizes
from specs import get_dtype
from specs.schema import DType


def _temporary(site: Site, minimum: int) -> Region:
    if place := site.places.get("sharedTmpBuffer"):
        space, origin = place.region(slice(0, place.size)), "sharedTmpBuffer has"
    else:
        start = framework_of(site).cursors["UB"]
        space = Region(site.core.memory("UB"), slice(start, max(start, site.target.stack_end)))
        origin = "the framework has left"
    if space.size < minimum:
        raise site.fatal("tmp-minimum", f"{origin} {space.size} bytes; allowed: {minimum} or more")
    return space


def _issue(site: Site, work: Step, dst: Region, src: Region, space: Region | None) -> None:
    regions = {"dst": dst, "src": src} | ({"the temporary space": space} if space else {})
    if site.api.accuracy in ("exact", "sine-series") and dst.start == src.start:
        site.report("in-place-undocumented", "dst is src")
        del regions["src"]
    for (one, ours), (other, theirs) in combinations(regions.items(), 2):
        if ours.overlaps(theirs):
            site.report(
                "disjoint-operands",
                f"{one} is UB[{ours.start}:{ours.stop}] and {other} is UB[{theirs.start}:{theirs.stop}]",
            )
    lost = [it for it in (space, src if _reuses_source(site) and "src" in regions else None) if it]
    steps = [work, *(it.forget for it in lost)]
    site.issue(partial(vector.in_turn, steps), (src, "read"), (dst, "write"), *((it, "write") for it in lost))


def _reuses_source(site: Site) -> bool:
    return site.api.accuracy == "sine-series" and site.types["T"] == "float" and bool(site.number("isReuseSource"))


def _alu(site: Site) -> Alu:
    if site.signature is None:
        raise site.fatal(
            "type-supported" if site.target.name in site.api.targets else "api-on-target", "it has no meaning"
        )
    dtype = site.places["dst"].dtype
    return Alu(site.target, site.core.registers.saturation, dtype, dtype, site.api.accuracy)


def _function(site: Site) -> None:
    alu = _alu(site)
    minimum = function_minimum(site.api, alu.dst) - REPEAT_BYTES * _reuses_source(site)
    space = _temporary(site, minimum) if minimum else None
    lanes = Lanes(np.arange(alu.dst.elements_in(REPEAT_BYTES)), max(site.number("count"), 0))
    if not lanes.total:
        return
    strides, streams = vector.packed_strides(alu.dst, alu.dst), []
    for place in (site.places["dst"], site.places["src"]):
        site.require_extent(place, lanes.reach(alu.dst, strides))
        streams.append(Stream.of(place, alu.dst, strides, lanes))
    call = vector.VectorCall(lanes, streams[0], streams[1:], [], alu, in_order=False, bases=())
    work = partial(vector.calculate, MEANINGS[site.api.name], call, site.core.device.ledger)
    _issue(site, work, streams[0].region, streams[1].region, space)


def _mean(site: Site) -> None:
    alu, registers = _alu(site), site.core.registers
    dtype, accumulator = alu.dst, get_dtype(site.types["accType"])
    rows, inner, n = (site.number(name) for name in ("outter", "inner", "n"))
    if dtype.size_of(inner) % BLOCK_BYTES or not 1 <= n <= inner or rows < 1:
        raise site.fatal(
            "mean-shape", f"outter is {rows}, inner is {inner} ({dtype.size_of(inner)} bytes) and n is {n}"
        )
    minimum, written = mean_sizes(n, inner, dtype, accumulator)
    space = _temporary(site, minimum)
    if written > space.size:
        site.report("mean-tmp-overrun", f"the space has {space.size} bytes, but the kernel writes {written}")
    for name, reach in (("dst", rows), ("src", (rows - 1) * inner + n)):
        if dtype.size_of(reach) > site.places[name].size:
            raise site.fatal(
                "tensor-extent",
                f"the call reaches {dtype.size_of(reach)} bytes into {name}, of {site.places[name].size}",
            )
    dst = site.places["dst"].region(slice(0, dtype.size_of(rows)))
    src = site.places["src"].region(
        (np.arange(rows)[:, None] * dtype.size_of(inner) + np.arange(dtype.size_of(n))).ravel()
    )
    # One of the vendor's three paths omits ResetMask, and leaves the count of rows in the register.
    registers.mask = rows if accumulator == dtype and dtype.size_of(n) > REPEAT_BYTES else FULL_MASK
    _issue(site, partial(_average, site, alu, accumulator, dst, src), dst, src, space)


def _average(site: Site, alu: Alu, accumulator: DType, dst: Region, src: Region) -> None:
    dtype, ledger, rows = alu.dst, site.core.device.ledger, site.number("outter")
    alu.notes = notes = None if ledger is None else Notes()
    terms = formats.widen(src.read(dtype), dtype).reshape(rows, -1)
    values = compute(lambda unit: mean(unit, terms, accumulator), alu, [])
    if ledger is not None and notes is not None:
        notes.add("subnormals-kept", ((np.abs(terms) < float_limits(dtype).smallest_normal) & (terms != 0)).any(axis=1))
        notes.add("subnormals-kept", np.array([1 / terms.shape[1] < float_limits(accumulator).smallest_normal]))
        marked = ledger.mark(values, dtype, notes)
        marked.marks |= np.bitwise_or.reduce(ledger.inherit(src.read_marks(dtype), dtype).reshape(rows, -1), axis=1)
        dst.write_marks(marked, dtype)
    written = src.read_written(dtype)
    dst.write(values, dtype, None if written is None else np.logical_and.reduce(written.reshape(rows, -1), axis=1))


EXECUTORS = {"function": _function, "mean": _mean}
