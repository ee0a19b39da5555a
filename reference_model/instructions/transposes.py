"""Moves within UB that follow a fixed pattern: broadcasts and transposes."""

from functools import partial

import numpy as np

from reference_model.instructions.addressing import claim_nothing, is_empty, require_apart, runs, span, take_scratch
from reference_model.instructions.effects import order
from reference_model.instructions.gathers import block_starts
from reference_model.instructions.vector import in_turn
from reference_model.machine.checks import require_choice
from reference_model.machine.memory import BLOCK_BYTES, Addresses, Region
from reference_model.machine.pipes import Step
from reference_model.machine.site import Site

_SIDE = 16
_MOST_PIXELS = 4095
_BROADCAST_SCRATCH = {16: range(1024, 1792), 32: range(256)}  # by the bits of the type


def _move(site: Site, to: Region, origin: Region, scratch: Region | None = None) -> None:
    steps: list[Step] = [
        partial(to.copy_from, origin, site.basis_mark("bit-copy")),
        *([scratch.forget] if scratch else []),
    ]
    if sum(stop - start for start, stop in to.spans()) < to.size:
        steps.append(partial(claim_nothing, site, to))
    site.issue(partial(in_turn, steps), (origin, "read"), (to, "write"), (scratch, "write"))


def _elements(site: Site, numbers: Addresses) -> Region:
    size = site.places["src"].dtype.size_of(1)
    return runs(site, site.places["src"], numbers * size, size)


def _broadcast(site: Site) -> None:
    dst = site.places["dst"]
    if not site.number("dstBlkStride"):
        raise site.fatal("dst-block-stride", "the block stride of dst is 0; allowed: 1 or more")
    if is_empty(site, "repeatTime"):
        return
    starts = block_starts(site)
    to = runs(site, dst, starts, BLOCK_BYTES)
    origin = _elements(site, np.arange(starts.size).repeat(dst.dtype.elements_in(BLOCK_BYTES)))
    require_apart(site, to, origin)
    scratch = None
    if site.target.name == "310p":
        by_scalars = site.number("dstBlkStride") > 1
        scratch = take_scratch(site, [to, origin], range(0) if by_scalars else _BROADCAST_SCRATCH[dst.dtype.bits])
        order(site, ("MTE2_S", "V_S", "MTE3_S") * by_scalars)
    _move(site, to, origin, scratch)


def _work_space(site: Site, channels: int, *, to_nhwc: bool) -> Region | None:
    """The source keeps squares of 16 rows there, or of 32 for bytes. One channel is a plain copy."""
    if channels == 1 or not site.has_rule("transpose-space"):
        return None
    given, square = site.places["sharedTmpBuffer"], _SIDE * BLOCK_BYTES * (1 + (site.places["dst"].dtype.bits == 8))
    needed = (channels + 2 if to_nhwc else 2 * channels + 1) * square
    if needed > given.size:
        detail = f"sharedTmpBuffer has {given.size} bytes; {channels} channels need {needed}"
        raise site.fatal("transpose-space", detail)
    if to_nhwc and channels > 255:
        site.report("field-truncated", f"cSize {channels} becomes {channels % 256} repeats of one step")
        site.lanes_in_doubt = True
    return span(site, given, needed)


def _transpose(site: Site) -> None:
    dst, shape, scratch = site.places["dst"], (1, _SIDE, _SIDE), None
    kind = require_choice(site, "transposeType") if "transposeType" in site.args else "TRANSPOSE_ND2ND_B16"
    square = kind == "TRANSPOSE_ND2ND_B16"
    if "hSize" in site.args:
        height, width, channels = (site.number(it) for it in ("hSize", "wSize", "cSize"))
        fits = height * width <= _MOST_PIXELS and dst.dtype.size_of(height * width) % BLOCK_BYTES == 0
        if not ((height, width, dst.dtype.bits) == (_SIDE, _SIDE, 16) if square else fits):
            raise site.fatal("transpose-shape", f"hSize is {height} and wSize is {width}, of {dst.dtype.name}")
        if square and dst.dtype.name != "uint16_t":
            site.report("transpose-type", f"the type is {dst.dtype.name}")
        if not square:
            if is_empty(site, "nSize", "cSize", "hSize", "wSize"):
                return
            to_nhwc = kind == "TRANSPOSE_NCHW2NHWC"
            sides = (channels, height * width) if to_nhwc else (height * width, channels)
            shape, scratch = (site.number("nSize"), *sides), _work_space(site, channels, to_nhwc=to_nhwc)
    count = shape[0] * shape[1] * shape[2]
    to = span(site, dst, dst.dtype.size_of(count))
    origin = _elements(site, np.arange(count).reshape(shape).transpose(0, 2, 1))
    if not square or to.start != origin.start:
        require_apart(site, to, origin)
    if scratch and (scratch.overlaps(to) or scratch.overlaps(origin)):
        raise site.fatal("disjoint-operands", f"the work space, UB[{scratch.start}:{scratch.stop}], holds an operand")
    _move(site, to, origin, scratch)


def _listed_blocks(site: Site, side: str) -> Addresses:
    """The addresses of the 16 blocks in each repeat."""
    repeats, size = site.number("repeatTimes"), site.target.memories["UB"].size
    steps = np.arange(repeats) + (repeats == 1)
    listed = site.words(f"{side}List")
    reach = max(listed) + (int(steps[-1]) * site.number(f"{side}RepStride") + 1) * BLOCK_BYTES
    if reach > size:
        raise site.fatal("memory-capacity", f"{side}List reaches byte {reach}; UB has {size}")
    if wrong := [it for it in listed if it % BLOCK_BYTES]:
        raise site.fatal("operand-alignment", f"{side}List has the address {wrong[0]}; allowed: multiples of 32")
    return np.array(listed, np.intp) + (steps * site.number(f"{side}RepStride") * BLOCK_BYTES)[:, None]


def _to_5hd(site: Site) -> None:
    if is_empty(site, "repeatTimes"):
        return
    size, memory = site.operand_type("T").size_of(1), site.core.memory("UB")
    length = min(_SIDE * size, BLOCK_BYTES)  # 8-bit types use half of each block
    to, origin = (
        _listed_blocks(site, it)[:, :, None] + np.arange(length) + _SIDE * (size == 1 and site.number(f"{it}HighHalf"))
        for it in ("dst", "src")
    )
    by_element = origin.reshape(len(origin), _SIDE, -1, size).transpose(0, 2, 1, 3)
    _move(site, Region(memory, to.ravel()), Region(memory, by_element.ravel()))


EXECUTORS = {"Brcb": _broadcast, "Transpose": _transpose, "TransposeLayout": _transpose, "TransDataTo5HD": _to_5hd}
