"""The vector unit: from a call to streams of lanes, and from those to results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reference_model.alternatives import instead
from reference_model.expectations.ledger import Ledger
from reference_model.expectations.notes import Notes
from reference_model.instructions.elementwise import MEANINGS, Meaning, compute
from reference_model.instructions.lanes import MAX_LANES, REPEAT_BYTES, Lanes, Strides, decode_lanes
from reference_model.instructions.overlap import Stream, check_overlap
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.pipes import Step
from reference_model.machine.site import Place, Site
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array
from reference_model.record import Scalar
from specs import UsageError, get_dtype
from specs.schema import DType


@dataclass(frozen=True, slots=True)
class VectorCall:
    """A checked call that has work to do."""

    lanes: Lanes
    dst: Stream
    sources: list[Stream]  # dst comes last, where the API reads it
    scalars: list[Scalar]
    alu: Alu
    in_order: bool
    bases: tuple[str, ...]


def execute(site: Site) -> None:
    if call := decode(site):
        issue(site, call)


def decode(site: Site) -> VectorCall | None:
    runs_as = site.signature.runs_as if site.signature else ""
    dtypes = {name: get_dtype(runs_as) if runs_as else place.dtype for name, place in site.places.items()}
    if runs_as:
        site.report("wide-bitwise-count", f"the count is of {runs_as} lanes")
    widest = max(dtypes.values(), key=lambda dtype: dtype.bits)
    lanes, scalars = decode_lanes(site, widest), _scalars(site)
    if not lanes.total:
        if lanes.enabled.size:
            site.report("empty-call", "no lane is enabled")
        return None
    if site.has_rule("int4-pairs") and not _in_pairs(lanes):
        site.report("int4-pairs", "the count or mask enables half of a byte")
        return None
    streams = {name: stream_of(site, place, dtypes[name], widest, lanes) for name, place in site.places.items()}
    dst = streams.pop("dst")
    sources = [*streams.values(), *([dst] if site.api.operands["dst"].access == "update" else [])]
    overlap = check_overlap(site, dst, sources, lanes)
    mode = "roundEn" if site.args.get("roundEn") else str(site.args.get("roundMode", "CAST_RINT"))
    src = sources[0].dtype if sources else dst.dtype
    alu = Alu(site.target, site.core.registers.saturation, src, dst.dtype, site.api.accuracy, mode)
    return VectorCall(lanes, dst, sources, scalars, alu, overlap.in_order, overlap.bases)


def _scalars(site: Site) -> list[Scalar]:
    scalars = [site.scalar("scalarValue")] if "scalarValue" in site.args else []
    if site.signature and site.signature.deq_scale:
        if scale := site.core.registers.deq_scale:
            return [scale]
        site.report("deq-scale-set", "no scale has been set")
    return scalars


def _in_pairs(lanes: Lanes) -> bool:
    even, odd = lanes.enabled[0::2], lanes.enabled[1::2]
    return lanes.total % 2 == 0 and even.size == odd.size and bool(((even | 1) == odd).all())


def strides_of(site: Site, place: Place, dtype: DType, widest: DType) -> Strides:
    operand = site.api.operands[place.name]
    if operand.block_stride in site.args:
        return Strides(max(site.number(operand.block_stride), 0), max(site.number(operand.repeat_stride), 0))
    return packed_strides(dtype, widest)


def stream_of(site: Site, place: Place, dtype: DType, widest: DType, lanes: Lanes) -> Stream:
    strides = strides_of(site, place, dtype, widest)
    site.require_extent(place, lanes.reach(dtype, strides))
    if lanes.total > MAX_LANES:
        raise UsageError(f"{site.origin}: {lanes.total} lanes in one call; the model's limit is {MAX_LANES}")
    return Stream.of(place, dtype, strides, lanes)


def packed_strides(dtype: DType, widest: DType) -> Strides:
    return Strides(1, dtype.size_of(widest.elements_in(REPEAT_BYTES)) // BLOCK_BYTES)


def issue(site: Site, call: VectorCall) -> None:
    def step_for(dst: Stream, sources: list[Stream]) -> Step:
        if site.api.accuracy != "bit-copy":
            part = replace(call, dst=dst, sources=sources)
            return partial(calculate, MEANINGS[site.api.name], part, site.core.device.ledger)
        mark = sum(site.basis_mark(basis) for basis in {"bit-copy", *call.bases})
        if sources:
            return partial(dst.region.copy_from, sources[0].region, mark)
        return partial(dst.region.fill, call.scalars[0], mark)

    if call.in_order:
        steps = [
            step_for(call.dst.repeats(at, at + 1), [source.repeats(at, at + 1) for source in call.sources])
            for at in range(call.lanes.repeats)
        ]
        if "repeats-in-order" in call.bases and instead("repeats-in-order"):
            steps.reverse()
    else:
        steps = [step_for(call.dst, call.sources)]
    reads = [source.region for source in call.sources]
    site.issue(partial(in_turn, steps), *((region, "read") for region in reads), (call.dst.region, "write"))


def in_turn(steps: Sequence[Step]) -> None:
    for step in steps:
        step()


def calculate(meaning: Meaning, call: VectorCall, ledger: Ledger | None) -> None:
    dst, alu = call.dst, call.alu
    operands: list[tuple[Array, DType]] = [(source.region.read(source.dtype), source.dtype) for source in call.sources]
    operands += [(formats.scalar_array(scalar), get_dtype(scalar.dtype)) for scalar in call.scalars]
    known = [mask for source in call.sources if (mask := source.region.read_written(source.dtype)) is not None]
    alu.notes = notes = None if ledger is None else Notes([(basis, None) for basis in call.bases])
    values = compute(meaning, alu, operands)
    if ledger is not None and notes is not None:
        marked = ledger.mark(values, dst.dtype, notes)
        for source in call.sources:
            if source.region.is_marked():
                marked.marks |= ledger.inherit(source.region.read_marks(source.dtype), source.dtype)
        dst.region.write_marks(marked, dst.dtype)
    dst.region.write(values, dst.dtype, np.logical_and.reduce(known) if known else None)
