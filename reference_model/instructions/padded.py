"""DataCopyPad, which moves bursts of any length, and the calls that fill GM."""

from functools import partial

import numpy as np

from reference_model.instructions.addressing import is_empty, runs, span
from reference_model.instructions.events import framework_of
from reference_model.instructions.moves import issue_move
from reference_model.instructions.vector import in_turn
from reference_model.machine.memory import BLOCK_BYTES, Region, whole_blocks
from reference_model.machine.site import Site
from reference_model.record import Scalar

_FILL_BYTES = {"InitGlobalMemory": 255 * 256, "InitOutput": 255 * 32}  # the most that each takes from UB


def _set_pad_value(site: Site) -> None:
    site.core.registers.pad_bits = site.scalar("padValue").bits


def _copy(site: Site) -> None:
    dst, src, inward = site.places["dst"], site.places["src"], site.call.overload == "pad-in"
    spaces, wanted = (src.memory.space, dst.memory.space), ("GM", "UB") if inward else ("UB", "GM")
    if spaces != wanted:
        raise site.fatal("operand-position", f"this form goes from {' to '.join(wanted)}, not {' to '.join(spaces)}")
    length, width = site.number("blockLen"), dst.dtype.size_of(1)
    if length % width:
        raise site.fatal("pad-length", f"blockLen is {length} bytes, and an element has {width}")
    if is_empty(site, "blockCount", "blockLen"):
        return
    bursts = np.arange(site.number("blockCount"))
    if inward:
        _copy_in(site, runs(site, src, bursts * (length + site.number("srcStride")), length))
        return
    origin = runs(site, src, bursts * (whole_blocks(length) + site.number("srcStride") * BLOCK_BYTES), length)
    issue_move(site, runs(site, dst, bursts * (length + site.number("dstStride")), length), origin, "MTE3")


def _padding_bits(site: Site) -> int | None:
    registers, dtype = site.core.registers, site.places["dst"].dtype
    if not site.number("isPad"):
        return registers.pad_bits
    typed = site.api.parameters["paddingValue"].type == "T"
    bits = site.scalar("paddingValue").bits if typed else site.number("paddingValue")
    if bits and dtype.bits == 64:
        raise site.fatal("pad-wide-value", f"paddingValue is {bits:#x}")
    # The call overwrites SetPadValue's register, but the page promises nothing of that to a later call.
    registers.pad_bits = None if registers.pad_bits is None else bits
    return bits


def _copy_in(site: Site, origin: Region) -> None:
    dst, length = site.places["dst"], site.number("blockLen")
    width, bits, mark = dst.dtype.size_of(1), _padding_bits(site), site.basis_mark("bit-copy")
    left, right = (site.number(it) * width for it in ("leftPadding", "rightPadding"))
    if max(left, right) > BLOCK_BYTES:
        raise site.fatal("pad-size", f"the paddings take {left} and {right} bytes")
    whole = whole_blocks(left + length + right)
    starts = np.arange(site.number("blockCount")) * (whole + site.number("dstStride") * BLOCK_BYTES)
    site.require_extent(dst, int(starts[-1]) + left + length + right)
    steps = [partial(runs(site, dst, starts + left, length).copy_from, origin, mark)]
    if whole > length:
        around = np.r_[0:left, left + length : whole]
        filler = dst.region((starts[:, None] + around).ravel())
        if left + right and bits is not None and not (bits and width == 8):
            steps.append(partial(filler.fill, Scalar(dst.dtype.name, bits % (1 << dst.dtype.bits)), mark))
        elif left + right or width == 8:  # the vendor moves a 64-bit element as two, so its first is in doubt
            steps.append(partial(filler.forget))
        else:
            steps.append(partial(filler.copy_from, dst.region((starts[:, None] + around % width).ravel())))
    packed = not site.number("dstStride") or starts.size == 1
    to = dst.region(slice(0, starts.size * whole) if packed else (starts[:, None] + np.arange(whole)).ravel())
    site.issue(partial(in_turn, steps), (origin, "read"), (to, "write"), pipe="MTE2")


def _fill_gm(site: Site) -> None:
    dst, core = site.places["dst"], site.core
    size, start = dst.dtype.size_of(site.number("size")), framework_of(site).cursors["UB"]
    room = min(site.target.stack_end - start, _FILL_BYTES[site.api.name])
    if room < BLOCK_BYTES:
        raise site.fatal("tmp-minimum", "the framework has no UB left; fill GM before InitBuffer takes it all")
    if size > dst.size:
        raise site.fatal("tensor-extent", f"the call reaches {size} bytes into dst, of {dst.size}")
    space = Region(core.memory("UB"), slice(start, start + room))
    site.issue(partial(space.fill, site.scalar("value"), 0), (space, "write"))
    core.pipes.order("V", "MTE3", site.origin)
    for done in range(0, size, room):
        part = min(room, size - done)
        issue_move(site, span(site, dst, part, done), space.part(0, part), "MTE3")
    if site.api.name == "InitGlobalMemory":
        core.pipes.barrier("MTE3", site.origin)


EXECUTORS = {
    "DataCopyPad": _copy,
    "DataCopyPadShort": _copy,
    "SetPadValue": _set_pad_value,
    "InitGlobalMemory": _fill_gm,
    "InitOutput": _fill_gm,
}
