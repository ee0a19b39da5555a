"""Which lanes a vector call enables, and where they lie in each operand."""

from functools import lru_cache

import numpy as np

from reference_model.alternatives import instead
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, Footprint, Lanes, Strides, packed_strides
from reference_model.execution.plan import Plan
from reference_model.machine.registers import FULL_MASK
from reference_model.machine.runs import Addresses
from specs import UsageError
from specs.schema import DType

MAX_LANES = 1 << 24  # zero strides let a count exceed any memory; this bounds the work
_COUNT_BITS = (1 << 32) - 1


def continuous_mask(length: int, dtype: DType) -> int:
    """The register that the vendor's SetMask makes of a length."""
    if length >= 128 or length == dtype.elements_in(REPEAT_BYTES) != 64:
        return FULL_MASK
    return (1 << max(length, 0)) - 1


def counted_lanes(count: int, dtype: DType) -> Lanes:
    return Lanes(np.arange(dtype.elements_in(REPEAT_BYTES)), max(count, 0))


@lru_cache(maxsize=512)
def _enabled(mask: int, width: int) -> Addresses:
    bits = np.unpackbits(np.frombuffer(mask.to_bytes(16, "little"), np.uint8), bitorder="little")
    return np.flatnonzero(bits[:width])


def decode_lanes(call: BoundCall, plan: Plan, widest: DType) -> Lanes:
    """The lanes of a call, which also leaves its mask in the register."""
    lanes = _lanes(call, plan, widest)
    if lanes.enabled.size and not lanes.total:
        plan.report("empty-call", "no lane is enabled")
    return lanes


def _lanes(call: BoundCall, plan: Plan, widest: DType) -> Lanes:
    width = widest.elements_in(REPEAT_BYTES)
    if "count" in call.args and call.sets_mask:
        if (count := call.number("count")) > 0:
            plan.sets["mask"] = continuous_mask(count % width or width, widest)
        return counted_lanes(count, widest)
    if "count" in call.args and not call.target.has_counter_mode:
        raise UsageError(f"{call.origin}: a count with isSetMask false is not modelled on {call.target.name}")
    if (mask := call.mask_bits) is None:
        mask = continuous_mask(call.number("mask"), widest)
    if call.sets_mask:
        plan.sets["mask"] = mask
    else:
        plan.lanes_in_doubt |= "mask" in call.registers.unknown
    repeats = max(call.number("repeatTime"), 0) if "repeatTime" in call.args else 1
    if call.registers.counter_mode:
        count = mask & _COUNT_BITS
        if count and not repeats and call.rule("counter-zero-repeats"):
            plan.bases += ("counter-ignores-repeats",)
            count *= not instead("counter-ignores-repeats")
        if any(form.per_repeat for form in call.api.forms.values()):
            return Lanes(np.arange(min(count, MAX_LANES)), count * repeats)
        return counted_lanes(count, widest)
    enabled = _enabled(mask, width)
    return Lanes(enabled, enabled.size * repeats)


def strides_of(call: BoundCall, name: str, dtype: DType, widest: DType) -> Strides:
    """Those that the overload has no argument for are as in packed data."""
    block, repeat = call.api.operands[name].block_stride, call.api.operands[name].repeat_stride
    return Strides(
        max(call.number(block), 0) if block in call.args else 1,
        max(call.number(repeat), 0) if repeat in call.args else packed_strides(dtype, widest).repeat,
    )


def lanes_of(
    call: BoundCall, name: str, lanes: Lanes, widest: DType | None = None, dtype: DType | None = None
) -> Footprint:
    """The enabled lanes of an operand. By default it is read as its own type, and that is the widest of the call."""
    place = call.places[name]
    dtype = dtype or place.dtype
    return lanes.of(place, strides_of(call, name, dtype, widest or dtype), dtype)
