"""Gathers of elements and of blocks, by offsets or by a mask."""

from functools import partial, reduce

import numpy as np

from conformance.oracles.core import Core, Step, Steps, Typed
from conformance.oracles.elements import HALF, UNKNOWN, Array, Open, doubt, lifted
from conformance.oracles.elementwise import FUNCTIONS
from conformance.oracles.memory import axes
from conformance.oracles.selection import bits_of
from specs import get_dtype

_PATTERNS = ["", "1010", "0101", "1000", "0100", "0010", "0001", "1111"]


def _fetch(call: Step, to: Array, offsets: Array, within: object = 0) -> None:
    """The offsets count bytes."""
    is_open = np.vectorize(lambda it: isinstance(it, Open), [bool])(offsets)
    start = np.where(is_open, 0, offsets).astype(np.int64) + call.get("srcBaseAddr", 0)
    call.dst.copy(to, call.src, start * 8 // call.dst.dtype.bits + within)
    call.dst.put(to[is_open], offsets[is_open])


def _gather(core: Core, call: Step) -> None:
    for repeat, lanes in core.repeats(call, 8 * call.dst.c0):
        _fetch(call, call.place("dst", repeat, lanes), call.srcOffset.get(repeat * 8 * call.dst.c0 + lanes))


def _to_blocks(core: Core, call: Step) -> None:
    c0, call = call.dst.c0, call.changed(dstBlkStride=call.dstBlkStride or 1)
    repeat, lane = axes(call.repeatTime, 8 * c0)
    to, block = call.place("dst", repeat, lane), 8 * repeat + lane // c0
    if "srcOffset" in call:
        _fetch(call, to, call.srcOffset.get(block), lane % c0)
    else:
        call.dst.copy(to, call.src, block)


def _gather_by_mask(core: Core, call: Step) -> None:
    width = call.mask if call.reduceMode else 8 * call.dst.c0
    repeat, lane = np.divmod(np.arange(call.repeatTimes * width), width or 1)
    if call.reduceMode and core.target.name == "310p":  # there the count is that of the whole call
        repeat, lane = np.divmod(np.arange(call.mask), 8 * call.dst.c0)
    if isinstance(call.src1Pattern, int):
        kept = np.array([int(it) for it in _PATTERNS[call.src1Pattern]])[lane % 4]
    else:
        kept = bits_of(call.src1Pattern, 256 * repeat * call.src1RepeatStride + lane)
    count = UNKNOWN if doubt(*kept) else int(np.count_nonzero(kept))
    core.names[f"{call.get('result')}.rsvdCnt"] = Typed(count, get_dtype("uint64_t"))
    if doubt(*kept):
        call.dst.fill(UNKNOWN)
    else:
        call.dst.copy(np.arange(np.count_nonzero(kept)), call.src0, call.place("src0", repeat, lane)[kept == 1])


def _interpolate(core: Core, call: Step) -> None:
    s, lanes = core.setting(HALF, HALF), core.repeats(call, 128)[0][1]
    add, multiply = (lifted(partial(FUNCTIONS[it], s), HALF, HALF, HALF) for it in ("Add", "Mul"))
    for row in range(call.vRepeat):
        terms = []
        for repeat in range(row * call.hRepeat, (row + 1) * call.hRepeat):
            block = 8 * repeat + lanes // 16
            values = call.src.get(call.srcOffset.get(block).astype(np.int64) // 2 + lanes % 16)
            terms.append(multiply(values, call.weights.get(block if call.repeatMode else block // 8)))
        total = reduce(add, [*terms, np.zeros(lanes.size, object)])
        call.dst.put(row * call.vROffset + lanes // 16 * 16 * call.dstBlkStride + lanes % 16, total)


STEPS: Steps = {
    "BilinearInterpolation": _interpolate,
    "Gather": _gather,
    **dict.fromkeys(("Gatherb", "Brcb"), _to_blocks),
    **dict.fromkeys(("GatherMask", "GatherMaskByTensor"), _gather_by_mask),
}
