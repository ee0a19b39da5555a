"""Comparisons, which make one bit for each lane, and Select, which follows such bits."""

from functools import partial

import numpy as np

from reference_model.expectations.notes import Notes
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import claim_nothing, span, take_scratch
from reference_model.instructions.elementwise import MEANINGS, compute
from reference_model.instructions.lanes import REPEAT_BYTES, Lanes, decode_lanes
from reference_model.instructions.overlap import Stream, check_overlap
from reference_model.instructions.vector import in_turn, stream_of
from reference_model.machine.checks import require_choice
from reference_model.machine.memory import Memory, Region
from reference_model.machine.pipes import Step
from reference_model.machine.site import Site
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Mask
from reference_model.numerics.reductions import any_in_row
from specs import get_dtype

_REGISTER_BYTES = 16
_SCRATCH_LANES = 32


def _sources(site: Site, lanes: Lanes) -> list[Stream]:
    places = [it for name, it in site.places.items() if name.startswith("src")]
    return [stream_of(site, it, it.dtype, it.dtype, lanes) for it in places]


def _compare_into(site: Site, alu: Alu, sources: list[Stream], dst: Region, at: Mask) -> None:
    """`at` has a bool for each bit of dst, true where a lane lands."""
    ledger, byte = site.core.device.ledger, get_dtype("uint8_t")
    operands = [(it.region.read(it.dtype), it.dtype) for it in sources]
    if "scalarValue" in site.args:
        operands.append((formats.scalar_array(site.scalar("scalarValue")), alu.src))
    alu.notes = notes = None if ledger is None else Notes()
    bits, written = np.zeros((2, at.size), np.bool_)
    bits[at] = answers = compute(MEANINGS["CompareScalar" if len(sources) == 1 else "Compare"], alu, operands)
    read = [Tracked.read(it.region, it.dtype, ledger) for it in sources]
    written[at] = np.logical_and.reduce([it.written for it in read])
    marks = None
    if ledger is not None and notes is not None:
        marks = np.full(at.size, ledger.bit("not-described"), np.uint64)
        marks[at] = ledger.mark(answers, byte, notes).marks
        for operand in read:
            assert operand.marks is not None
            marks[at] |= operand.marks
        marks[at & ~written] |= np.uint64(ledger.bit("uninitialised"))
        marks = np.bitwise_or.reduce(marks.reshape(-1, 8), axis=1)
    # Kernels compare up to a whole repeat and then use the first bits, so one written lane makes a written byte.
    whole = any_in_row(written.reshape(-1, 8)) | ~any_in_row(at.reshape(-1, 8))
    result = Tracked(np.packbits(bits, bitorder="little").astype(np.int64), whole, marks)
    result.write(dst, byte, ledger, None if ledger is None else Notes())


def _compare(site: Site) -> None:
    dtype = site.places["src" if "src" in site.places else "src0"].dtype
    width, mode = dtype.elements_in(REPEAT_BYTES), require_choice(site, "cmpMode")
    alu = Alu(site.target, site.core.registers.saturation, dtype, get_dtype("uint8_t"), round_mode=mode)
    if "dst" not in site.places:
        enabled = decode_lanes(site, dtype).enabled
        lanes, at = Lanes(enabled, enabled.size), np.isin(np.arange(8 * _REGISTER_BYTES), enabled)
        register = Memory("the comparison register", "S", _REGISTER_BYTES, marked=site.core.device.ledger is not None)
        dst = site.core.registers.comparison = Region(register, slice(0, _REGISTER_BYTES))
    else:
        repeats, dropped = (
            divmod(site.number("count"), width) if "count" in site.args else (site.number("repeatTime"), 0)
        )
        if dropped:
            site.report("compare-rounds-down", f"count {site.number('count')} compares only {repeats * width} elements")
        lanes, at = Lanes(np.arange(width), repeats * width), np.ones(min(repeats * width, 1 << 24), np.bool_)
        dst = span(site, site.places["dst"], lanes.total // 8)
    if not lanes.total:
        site.report("empty-call", "no lane is compared")
        return
    sources = _sources(site, lanes)
    site.issue(
        partial(_compare_into, site, alu, sources, dst, at), *((it.region, "read") for it in sources), (dst, "write")
    )


def _get_register(site: Site) -> None:
    place, register = site.places["dst"], site.core.registers.comparison
    dst, least = span(site, place, _REGISTER_BYTES), site.api.operands["dst"].least_bytes
    site.core.rely_on("comparison", site.origin)
    if place.size < least:
        site.report("register-space", f"dst has {place.size} bytes; the page asks for {least}")
    steps: list[Step] = [
        partial(dst.copy_from, register, site.basis_mark("bit-copy")) if register else dst.forget,
        partial(claim_nothing, site, place.region(slice(_REGISTER_BYTES, min(place.size, least)))),
    ]
    site.issue(partial(in_turn, steps), (dst, "write"))


def _select_mode(site: Site) -> str:
    mode = require_choice(site, "selMode")
    if (mode == "VSEL_TENSOR_SCALAR_MODE") != ("scalarValue" in site.args):
        raise site.fatal("select-mode", f"{mode} is given a {'scalar' if 'scalarValue' in site.args else 'tensor'}")
    if mode != "VSEL_CMPMASK_SPR" and not site.target.has_counter_mode:
        raise site.fatal("select-mode", f"{site.target.name} has no {mode}")
    return mode


def _select(site: Site) -> None:
    mode, place = _select_mode(site), site.places["dst"]
    dtype, lanes = place.dtype, decode_lanes(site, place.dtype)
    if not lanes.total:
        site.report("empty-call", "no lane is enabled")
        return
    dst, sources = stream_of(site, place, dtype, dtype, lanes), _sources(site, lanes)
    overlap = check_overlap(site, dst, sources, lanes)
    advance = dtype.elements_in(REPEAT_BYTES) * (mode != "VSEL_CMPMASK_SPR")
    numbers = (np.arange(lanes.repeats)[:, None] * advance + lanes.enabled).ravel()[: lanes.total]
    chooser = span(site, site.places["selMask"], int(numbers.max()) // 8 + 1)
    touched = [dst.region, chooser, *(it.region for it in sources)]
    spilled = dtype.size_of(1) if "scalarValue" in site.args else 4  # the scalar, or else the address of selMask
    scratch = take_scratch(site, touched, range(_SCRATCH_LANES * spilled)) if advance else None
    mark = site.basis_mark("bit-copy")

    def work() -> None:
        ledger, size = site.core.device.ledger, dtype.size_of(1)
        bytes_ = Tracked.read(chooser, get_dtype("uint8_t"), ledger).arranged(lambda it: it[numbers // 8])
        first = (bytes_.values >> numbers % 8 & 1).astype(np.bool_).repeat(size)
        to = dst.region.addresses()
        # With a scalar, the lanes that take it are copied to no purpose, and then filled.
        taken = np.where(first, sources[0].region.addresses(), sources[-1].region.addresses())
        dst.region.copy_from(Region(place.memory, taken), mark)
        if len(sources) == 1 and not first.all():
            Region(place.memory, to[~first]).fill(site.scalar("scalarValue"), mark)
        place.memory.written[to] &= bytes_.written.repeat(size)
        if place.memory.marks is not None and bytes_.marks is not None:
            place.memory.marks[to] |= bytes_.marks.repeat(size)
        if overlap.in_order:  # its repeats rewrite each other
            claim_nothing(site, dst.region)

    steps = [work, *([scratch.forget] if scratch else [])]
    site.issue(
        partial(in_turn, steps), *((it, "read") for it in touched[1:]), (dst.region, "write"), (scratch, "write")
    )


EXECUTORS = {
    "Compare": _compare,
    "CompareScalar": _compare,
    "CompareToRegister": _compare,
    "GetCmpMask": _get_register,
    "Select": _select,
}
