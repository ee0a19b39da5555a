"""Broadcast, Pad, UnPad and the library's Transpose."""

from math import gcd

from conformance.strategies.draft import Draft
from conformance.strategies.rows import begin, on_host, tile
from conformance.strategies.template import EXACT_RECIPES
from reference_model.machine.memory import BLOCK_BYTES

_ROWS = {(2, 9): 5, (10, 20): 1}


def _begin(draft: Draft) -> int:
    """Gives the elements in a block."""
    begin(draft)
    draft.recipes = EXACT_RECIPES
    return draft.variant.slot().elements_in(BLOCK_BYTES)


def _broadcast(draft: Draft) -> None:
    choose, block = draft.choose, _begin(draft)
    dim, axis, rows = choose.weighted({2: 5, 1: 1}), choose.below(2), choose.between(*choose.weighted(_ROWS))
    columns = block * choose.between(1, 2) - (choose.below(block) if axis and choose.one_in(2) else 0)
    whole = (rows, columns)[-dim:]
    part: tuple[int, ...] = (1,) if dim == 1 else (rows, 1) if axis else (1, columns)
    part = choose.weighted({part: 6, whole: 1} | ({} if dim == 1 or not axis else {(1, 1): 1}))
    draft.set(dim=dim, axis=axis * (dim - 1), dstShape=whole, srcShape=part)


def _pad(draft: Draft) -> None:
    choose, block = draft.choose, _begin(draft)
    spare, width = choose.between(1, block - 1), block * choose.weighted({1: 3, 2: 3, 3: 2, 5: 1})
    if choose.one_in(3):
        rows, left, right = choose.between(1, 9), 0, choose.pick((spare, choose.between(1, spare)))
        shape = (rows, width)
    else:
        left = choose.below(spare + 1)
        right, shape = spare - left, (block // gcd(block, spare), width - spare)
    draft.set(leftPad=left, rightPad=right, padValue=choose.pick((0, -1, 321, 2049, choose.between(-30000, 30000))))
    host = on_host(draft, srcShape=shape, oriSrcShape=(shape[0], width - spare))
    tile(draft, host, host["least_space"] * choose.between(1, 3))


def _unpad(draft: Draft) -> None:
    choose, block = draft.choose, _begin(draft)
    draft.set(rightPad=choose.between(1, block - 1))
    tile(draft, on_host(draft, srcShape=(choose.between(1, 9), block * choose.between(1, 3))), BLOCK_BYTES)


def _transpose(draft: Draft) -> None:
    """Two of the axes are longer than the least, which tells any two layouts apart in a few cases."""
    choose = draft.choose
    _begin(draft)
    scene = choose.between(1, 7)
    shapes = ((1, 2, 16, 32), (1, 2, 16, 32), (2, 2, 16, 16), (1, 2, 32, 16), (1, 3, 16, 16))
    shape = choose.pick(((16, 32), (48, 16), (32, 32)) if scene == 7 else shapes)
    draft.set(transposeType=draft.api.parameters["transposeType"].choices[scene])
    host = on_host(draft, srcShape=shape, scene=scene)
    tile(draft, host, max(host["least_space"] * choose.between(1, 3), BLOCK_BYTES))


SKETCHES = {"Broadcast": _broadcast, "Pad": _pad, "UnPad": _unpad, "ConfusionTranspose": _transpose}
