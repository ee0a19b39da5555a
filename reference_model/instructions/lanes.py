"""Which lanes a vector call enables, and which bytes they are in each operand."""

from dataclasses import dataclass

import numpy as np

from reference_model.machine.core import FULL_MASK
from reference_model.machine.memory import BLOCK_BYTES, Addresses
from reference_model.machine.site import Site
from specs import UsageError
from specs.schema import DType

BLOCKS_PER_REPEAT = 8
REPEAT_BYTES = BLOCKS_PER_REPEAT * BLOCK_BYTES
MAX_LANES = 1 << 24  # zero strides let a count exceed any memory; this bounds the work
_COUNT_BITS = (1 << 32) - 1


@dataclass(frozen=True, slots=True)
class Strides:
    """In blocks, from start to start."""

    block: int
    repeat: int


@dataclass(frozen=True, slots=True)
class Lanes:
    """The lanes that each repeat enables. The call stops after `total`, so the last repeat may be partial."""

    enabled: Addresses
    total: int

    @property
    def repeats(self) -> int:
        return -(-self.total // self.enabled.size) if self.total else 0

    def _first_bytes(self, dtype: DType, strides: Strides) -> Addresses:
        packed = self.enabled * dtype.bits // 8
        return packed + packed // BLOCK_BYTES * ((strides.block - 1) * BLOCK_BYTES)

    def is_packed(self, dtype: DType, strides: Strides) -> bool:
        """Whether the lanes are simply the operand's first `total` elements."""
        width = self.enabled.size
        return (
            self.enabled[-1] == width - 1
            and strides.block == 1
            and (self.total <= width or dtype.size_of(width) == strides.repeat * BLOCK_BYTES)
        )

    def reach(self, dtype: DType, strides: Strides) -> int:
        """Bytes from the operand's start to the end of its furthest enabled lane."""
        if self.is_packed(dtype, strides):
            return dtype.size_of(self.total)
        first = self._first_bytes(dtype, strides)
        last, pitch = self.repeats - 1, strides.repeat * BLOCK_BYTES
        furthest = last * pitch + first[: self.total - last * first.size].max()
        if last:
            furthest = max(furthest, (last - 1) * pitch + first.max())
        return int(furthest) + dtype.size_of(1)

    def offsets(self, dtype: DType, strides: Strides) -> slice | Addresses:
        """The bytes of the enabled lanes, in lane order."""
        if self.is_packed(dtype, strides):
            return slice(0, dtype.size_of(self.total))
        first = self._first_bytes(dtype, strides)
        one_repeat = first[::2] if dtype.bits == 4 else (first[:, None] + np.arange(dtype.bits // 8)).ravel()
        starts = np.arange(self.repeats) * (strides.repeat * BLOCK_BYTES)
        return (starts[:, None] + one_repeat).ravel()[: dtype.size_of(self.total)]


def continuous_mask(length: int, dtype: DType) -> int:
    """The register that the vendor's SetMask makes of a length."""
    if length >= 128 or length == dtype.elements_in(REPEAT_BYTES) != 64:
        return FULL_MASK
    return (1 << max(length, 0)) - 1


def sets_mask(site: Site) -> bool:
    return bool(site.args.get("isSetMask", True)) or site.target.name in site.api.parameters["isSetMask"].ignored_on


def decode_lanes(site: Site, widest: DType) -> Lanes:
    """The lanes of a call. Like the call, this changes the mask register."""
    registers, width = site.core.registers, widest.elements_in(REPEAT_BYTES)
    own_mask = sets_mask(site)
    if "count" in site.args and own_mask:
        if count := max(site.number("count"), 0):
            registers.mask = continuous_mask(count % width or width, widest)
        return Lanes(np.arange(width), count)
    if "count" in site.args and not site.target.has_counter_mode:
        raise UsageError(f"{site.origin}: a count with isSetMask false is not modelled on {site.target.name}")
    if own_mask and "mask" in site.args:
        registers.mask = continuous_mask(site.number("mask"), widest)
        if registers.counter_mode:
            count = registers.mask & _COUNT_BITS
            site.report("continuous-mask-as-count", f"mask {site.number('mask')} counts {count} elements")
    elif own_mask:
        low, high = (*site.words("maskWords"), 0, 0)[:2]
        registers.mask = high << 64 | low
    elif "mask" in registers.unknown:
        site.core.rely_on("mask", site.origin)
        site.lanes_in_doubt = True
    repeats = max(site.number("repeatTime"), 0) if "repeatTime" in site.args else 1
    if registers.counter_mode:
        count = registers.mask & _COUNT_BITS
        if count and not repeats and site.has_rule("counter-zero-repeats"):
            site.report("counter-zero-repeats", f"the count is {count}")
            site.lanes_in_doubt = True
        if any(form.per_repeat for form in site.api.forms.values()):
            return Lanes(np.arange(min(count, MAX_LANES)), count * repeats)
        return Lanes(np.arange(width), count)
    bits = np.unpackbits(np.frombuffer(registers.mask.to_bytes(16, "little"), np.uint8), bitorder="little")
    enabled = np.flatnonzero(bits[:width])
    if not enabled.size and not site.lanes_in_doubt:
        site.report("mask-nonzero", f"the mask {registers.mask:#x} enables none of the {width} lanes")
    return Lanes(enabled, enabled.size * repeats)
