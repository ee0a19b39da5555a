"""Moves within UB that follow a fixed pattern."""

from conformance.strategies.draft import Draft, NoRoomError
from conformance.strategies.kernel import with_guards
from conformance.strategies.recipes import Operands
from conformance.strategies.template import Fill
from reference_model.machine.memory import BLOCK_BYTES

_LIST = 16


def _square(draft: Draft) -> None:
    draft.operands["dst"].home = "src" * draft.choose.one_in(3)


def _layout(draft: Draft) -> None:
    choose, dtype, kinds = draft.choose, draft.variant.slot(), draft.api.parameters["transposeType"].choices
    draft.operands["sharedTmpBuffer"].least = BLOCK_BYTES
    if dtype.name == "uint16_t" and choose.one_in(3) and not draft.aims.values:
        draft.set(transposeType=kinds[0], nSize=0, cSize=0, hSize=16, wSize=16)
        return _square(draft)
    width = dtype.elements_in(BLOCK_BYTES) * choose.between(1, 2)
    draft.set(nSize=choose.between(1, 3), cSize=choose.between(1, 20), hSize=choose.between(1, 4), wSize=width)
    return draft.set(transposeType=choose.pick(kinds[1:]))


def _to_5hd(draft: Draft) -> None:
    """The call names its blocks by their addresses, so they are staged first."""
    choose, dtype = draft.choose, draft.variant.slot()
    draft.set(repeatTimes=choose.pick((1, 1, 2, 3, 7)))
    repeats = draft.values["repeatTimes"]
    for side, data, judged in (("src", Fill(Operands(dtype, dtype)), None), ("dst", None, dtype)):
        # Either each repeat has 16 blocks together, or each list entry starts a run.
        apart, stride = choose.pick(((1, _LIST), (repeats + 1, 1), (1, 19)))
        stride = draft.pick(f"{side}RepStride", stride * (repeats > 1 or choose.one_in(4)))
        apart, turn = repeats * stride + 1 if 0 < stride < _LIST else apart, choose.pick((0, 0, 5))
        firsts = [(at + turn) % _LIST * apart * BLOCK_BYTES for at in range(_LIST)]
        size = max(firsts) + (max(repeats - 1, 1) * stride + 1) * BLOCK_BYTES
        draft.kernel.cursors.setdefault("UB", choose.below(1000) * BLOCK_BYTES)
        if with_guards("UB", size) > draft.kernel.free("UB"):
            raise NoRoomError(f"{draft.variant}: UB is full")
        start = draft.kernel.guarded(side, "VECIN", dtype, size, data, judged).offset
        draft.set(**{f"{side}List": tuple(start + it for it in firsts), f"{side}RepStride": stride})
        draft.set(**{f"{side}HighHalf": dtype.bits == 8 and choose.one_in(2)})


SKETCHES = {"Transpose": _square, "TransposeLayout": _layout, "TransDataTo5HD": _to_5hd}
