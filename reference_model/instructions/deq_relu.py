"""AddDeqRelu. On a2 it is a software sequence that keeps its intermediate values in its sources."""

from dataclasses import replace
from functools import partial

from reference_model.instructions import elementwise, vector
from reference_model.instructions.lanes import REPEAT_BYTES
from reference_model.instructions.overlap import Stream
from reference_model.instructions.vector import VectorCall
from reference_model.machine.hazards import AccessKind
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.pipes import Step
from reference_model.machine.site import Site
from specs import get_dtype

_SCRATCH_REPEATS = 32  # the sequence works on as many repeats at a time as fit its 8 KiB of scratch
_FLOAT_LANES = 64


def execute(site: Site) -> None:
    if not site.has_rule("deq-relu-mask"):
        return vector.execute(site)
    _check_mask(site)
    call = vector.decode(site)
    if call is None:
        return None
    scratch = _scratch(site, call)
    steps: list[Step] = [scratch.forget]
    accesses: list[tuple[Region, AccessKind]] = [(scratch, "write"), (call.dst.region, "write")]
    accesses += [(source.region, "read") for source in call.sources]
    call = replace(call, bases=(*call.bases, "deq-relu-sequence"))
    for first in range(0, call.lanes.repeats, _SCRATCH_REPEATS):
        stop = first + _SCRATCH_REPEATS
        floats, halves = _spill(site, call, "src0", "float", first), _spill(site, call, "src1", "half", first)
        accesses += [(floats.region, "write"), (halves.region, "write")]
        for meaning, dst, sources, scalars in (
            (elementwise.scaled_sum, floats, [it.repeats(first, stop) for it in call.sources], call.scalars),
            (elementwise.float_to_half, halves, [floats], []),
            (elementwise.rectify, call.dst.repeats(first, stop), [halves], []),
        ):
            alu = replace(call.alu, dst=dst.dtype)
            part = replace(call, dst=dst, sources=sources, scalars=scalars, alu=alu)
            steps.append(partial(vector.calculate, meaning, part, site.core.device.ledger))
    return site.issue(partial(vector.in_turn, steps), *accesses)


def _check_mask(site: Site) -> None:
    if "count" in site.args:
        return
    if not site.args["isSetMask"] or site.core.registers.counter_mode:
        site.report("deq-relu-mask", "isSetMask is false, or counter mode is on")
    elif site.number("mask") > _FLOAT_LANES if "mask" in site.args else any(site.words("maskWords")[1:]):
        site.report("deq-relu-mask", f"the mask enables lanes above {_FLOAT_LANES}")


def _scratch(site: Site, call: VectorCall) -> Region:
    start = site.target.scratch_start
    size = min(call.lanes.repeats, _SCRATCH_REPEATS) * REPEAT_BYTES
    scratch = Region(site.core.memory("UB"), slice(start, start + size))
    for stream in (call.dst, *call.sources):
        if stream.region.overlaps(scratch):
            site.report("reserved-scratch", f"{stream.name} reaches into UB[{start}:{start + size}]")
    return scratch


def _spill(site: Site, call: VectorCall, name: str, dtype_name: str, first: int) -> Stream:
    """Where a source holds one pass's intermediate values: packed, from the start of that pass's data."""
    dtype, place = get_dtype(dtype_name), site.places[name]
    source = next(stream for stream in call.sources if stream.name == name)
    skipped = first * source.strides.repeat * BLOCK_BYTES
    width = call.lanes.enabled.size
    lanes = replace(call.lanes, total=min(call.lanes.total - first * width, _SCRATCH_REPEATS * width))
    strides = vector.packed_strides(dtype, get_dtype("float"))
    site.require_extent(place, skipped + lanes.reach(dtype, strides))
    return Stream.of(replace(place, address=place.address + skipped), dtype, strides, lanes)
