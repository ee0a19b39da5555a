"""CreateVecIndex and ArithProgression, which the vendor builds by adding a step again and again."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import BLOCKS_PER_REPEAT, REPEAT_BYTES, Footprint, Lanes, span
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.execution.works import require_inside_memory
from reference_model.instructions.lanes import continuous_mask, counted_lanes, decode_lanes, lanes_of
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.machine.registers import FULL_MASK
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


def _values(call: BoundCall, alu: Alu, seeded: int, repeats: int) -> tuple[Array, Mask]:
    """The numbers of whole repeats, of which scalar code works out the first `seeded`, and which have no claim."""
    dtype, width = alu.dst, alu.dst.elements_in(REPEAT_BYTES)
    first, difference = (
        formats.widen(formats.scalar_array(call.scalar(it)) if it in call.args else np.ones(1), dtype)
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
        elif "diffValue" in call.args:
            wrong |= (indices >= seeded) & (_in_float(difference) != difference)
        else:
            wrong[:seeded] |= _in_float(_in_float(first) + indices[:seeded]) != values[:seeded]
    return values, np.logical_or.accumulate(wrong)


def _store(call: BoundCall, plan: Plan, to: Footprint, lanes: Lanes, *, in_doubt: bool = False) -> None:
    """Scalar code stores the first block, or with a mask of bits the first repeat. Vector steps add the rest."""
    require_inside_memory(to)
    dtype, width = to.dtype, to.dtype.elements_in(REPEAT_BYTES)
    alu, numbers = Alu(call.target, call.registers.saturation, dtype, dtype), lanes.numbers(width)
    seeded = width if "maskWords" in call.args else width // BLOCKS_PER_REPEAT
    values, wrong = (it[numbers] for it in _values(call, alu, seeded, lanes.repeats))
    if dtype.name == "int32_t" and wrong.any() and np.ptp(values) < 1 << 31:  # and not because it wraps
        plan.report("index-sequence", "some releases work out these integers in float, which does not hold them")
    offsets = to.offsets()
    wrong |= in_doubt or (not isinstance(offsets, slice) and offsets.distinct_size() < to.size)
    scalars = [call.scalar(it) for it in ("firstValue", "diffValue") if it in call.args]

    def meaning(part: slice, unit: Unit, *read: Values) -> Values:
        made = unit.noted(Values(dtype, formats.narrow(values[part], dtype)), "not-described", wrong[part])
        return unit.following(made, *map(unit.exactly, read[: len(scalars)]))

    stored = int(np.searchsorted(numbers, seeded))
    seed, rest = to.part(0, dtype.size_of(stored)), to.part(dtype.size_of(stored), to.size)
    plan.bases += ("stepwise-progression",)
    plan.add(Work(partial(meaning, slice(stored)), scalars, [seed], pipe="S"))
    plan.order("S", "V")
    if rest.size:
        plan.add(Work(partial(meaning, slice(stored, None)), [*scalars, seed], [rest]))


def _create_indices(call: BoundCall, plan: Plan) -> None:
    dtype, count = call.dtype(), call.number("count") if "count" in call.args else 0
    lanes, width = decode_lanes(call, plan, dtype), dtype.elements_in(REPEAT_BYTES)
    if lanes.enabled.size and "repeatTime" in call.args and not call.number("repeatTime"):
        lanes = Lanes(lanes.enabled, lanes.enabled.size)  # the source writes the first repeat all the same
    if not lanes.total:
        return
    mask = call.number("mask") if "mask" in call.args else width
    plan.lanes_in_doubt |= mask > width
    _store(call, plan, to := lanes_of(call, "dst", lanes), lanes, in_doubt=mask < width // BLOCKS_PER_REPEAT)
    if count and to.size < BLOCK_BYTES:  # CANN 8.1 fills the block, and 9.1 does not
        plan.add(Work(None, [], [], unclaimed=[span(to.place, BLOCK_BYTES - to.size, to.size)], pipe="S"))
    plan.ends_with_flags = count <= width or not count % width


def _progression(call: BoundCall, plan: Plan) -> None:
    dtype, count = call.dtype(), call.number("count")
    per_block, width, asked = dtype.elements_in(BLOCK_BYTES), dtype.elements_in(REPEAT_BYTES), dtype.size_of(count)
    if count > per_block:
        count = dtype.elements_in(whole_blocks(asked))
        # The source leaves the mask of its last Adds.
        last = per_block if count <= width else count % width
        plan.sets["mask"] = continuous_mask(last, dtype) if last else FULL_MASK
    to = replace(span(call.places["dst"], dtype.size_of(count)), reach=asked)
    _store(call, plan, to, counted_lanes(count, dtype))


INSTRUCTIONS: dict[str, Instruction] = {"CreateVecIndex": _create_indices, "ArithProgression": _progression}
