"""Moves within UB that follow a fixed pattern."""

from math import gcd

from conformance.strategies.draft import Draft, MemoryFullError
from conformance.strategies.kernel import with_guards
from conformance.strategies.recipes import Operands
from conformance.strategies.template import Fill
from reference_model.machine.memory import BLOCK_BYTES

_LIST = 16


def _square(draft: Draft) -> None:
    draft.operands["dst"].home = "src" * (draft.choose.one_in(3) and not draft.aims_at("sharing"))


def _layout(draft: Draft) -> None:
    choose, dtype, kinds = draft.choose, draft.variant.slot(), draft.api.parameters["transposeType"].choices
    draft.operands["sharedTmpBuffer"].least = BLOCK_BYTES
    is_square = dtype.name == "uint16_t" and choose.one_in(3) and not draft.aims.values
    if draft.values.get("transposeType", kinds[not is_square]) == kinds[0]:
        draft.set(transposeType=kinds[0], nSize=0, cSize=0, hSize=16, wSize=16)
        return _square(draft)
    # An image fills whole blocks, and only to NCHW may it have more channels than a repeatTime holds.
    block, is_large = dtype.elements_in(BLOCK_BYTES), any(draft.values.get(f"{it}Size", 0) > 64 for it in "nchw")
    height = draft.pick(
        "hSize", block // gcd(block, draft.values.get("wSize", block)) * choose.between(1, 4 - 3 * is_large)
    )
    draft.set(wSize=block // gcd(block, height) * choose.between(1, 2 - is_large))
    draft.set(nSize=1 if is_large else choose.between(1, 3), cSize=2 if is_large else choose.between(1, 20))
    return draft.set(transposeType=kinds[2] if draft.values["cSize"] > 255 else choose.pick(kinds[1:]))


def _to_5hd(draft: Draft) -> None:
    """The call names its blocks by their addresses, so they are staged first."""
    choose, dtype, kernel = draft.choose, draft.variant.slot(), draft.kernel
    repeats = draft.pick("repeatTimes", 1 if draft.aims.last else choose.pick((1, 1, 2, 3, 7)))
    for side, data, judged in (("src", Fill(Operands(dtype, dtype)), None), ("dst", None, dtype)):
        # Either each repeat has 16 blocks together, or each list entry starts a run.
        apart, stride = choose.pick(((1, _LIST), (repeats + 1, 1), (1, 19)))
        stride = draft.pick(f"{side}RepStride", stride * (repeats > 1 or choose.one_in(4)))
        apart, turn = max(repeats, 2) * stride if 0 < stride < _LIST else apart, choose.pick((0, 0, 5))
        if side == "src" and repeats > 128:  # UB holds dst only if the repeats read the same blocks again
            apart, stride = 1, draft.pick("srcRepStride", 1)
        firsts = [(at + turn) % _LIST * apart * BLOCK_BYTES for at in range(_LIST)]
        size = max(firsts) + (max(repeats - 1, 1) * stride + 1) * BLOCK_BYTES
        spare, where = kernel.free("UB") - with_guards("UB", size), draft.aims.side_of(f"{side}List")
        if spare < 0:
            raise MemoryFullError(draft.variant, "UB")
        if not (where or draft.aims.values):
            kernel.cursors["UB"] = (
                kernel.cursors.get("UB", 0) + choose.below(spare * 3 // 4 // BLOCK_BYTES) * BLOCK_BYTES
            )
        with kernel.at(where or "start", "UB", with_guards("UB", size, where)):
            start = kernel.guarded(side, "VECIN", dtype, size, data, judged, where).offset
        draft.set(**{f"{side}List": tuple(start + it for it in firsts)})
        draft.set(**{f"{side}HighHalf": dtype.bits == 8 and choose.one_in(2)})


SKETCHES = {"Transpose": _square, "TransposeLayout": _layout, "TransDataTo5HD": _to_5hd}
