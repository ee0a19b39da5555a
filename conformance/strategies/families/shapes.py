"""Broadcast, Pad, UnPad and the library's Transpose."""

from math import gcd

from conformance.strategies.draft import Draft
from conformance.strategies.rows import along, begin, on_host, rows_and_length, tile
from conformance.strategies.template import EXACT_RECIPES
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES

_ROWS = {(2, 9): 5, (10, 20): 1}
_LONG = 2047


def _begin(draft: Draft) -> int:
    """Gives the elements in a block."""
    begin(draft)
    draft.recipes = EXACT_RECIPES
    return draft.variant.slot().elements_in(BLOCK_BYTES)


def _broadcast(draft: Draft) -> None:
    choose, block = draft.choose, _begin(draft)
    rows, columns = along(draft, "rows"), along(draft, "columns")
    dim = draft.pick("dim", 2 if rows else choose.weighted({2: 5, 1: 1}))
    axis = draft.pick("axis", (dim - 1) * (columns % block > 0 or choose.one_in(2)))
    columns = columns or block * choose.between(1, 2) - (choose.below(block) if axis and choose.one_in(2) else 0)
    whole = (rows or (choose.between(*choose.weighted(_ROWS)) if columns < 256 else 2), columns)[-dim:]
    if max(whole) >= _LONG:  # only a fill leaves room for it
        whole = (rows, 1) if rows >= _LONG else (1, columns)[-dim:]
    part: tuple[int, ...] = (1,) * dim if dim == 1 or max(whole) >= _LONG else (whole[0], 1) if axis else (1, columns)
    part = choose.weighted({part: 6, whole: 1} | ({} if dim == 1 or not axis else {(1, 1): 1}))
    draft.set(dstShape=whole, srcShape=part)


def _pad(draft: Draft) -> None:
    """A row is widened to whole blocks, or is whole blocks that end with some spare elements."""
    choose, block, aims = draft.choose, _begin(draft), draft.aims.values
    rows, aimed = along(draft, "rows"), aims.get("srcWidth", 0)
    least = max(aims.get("leftPad", 0) + aims.get("rightPad", 0), 1)
    spare = -aimed % block or choose.between(least, block - 1)
    width = round_up(aimed, block) or block * choose.weighted({1: 3} if rows else {1: 3, 2: 3, 3: 2, 5: 1})
    step = block // gcd(block, spare)
    may_widen = aimed % block or not (aimed or rows % step)
    if may_widen and (aimed or aims.get("leftPad") or aims.get("rightPad") == 0 or not choose.one_in(3)):
        left = draft.pick("leftPad", spare - aims["rightPad"] if "rightPad" in aims else choose.below(spare + 1))
        right, shape = spare - left, (rows or step, width - spare)
    else:
        rows = rows or choose.between(1, 9 if width < 256 else 2 if width < 256 * block else 1)
        left, right, shape = 0, choose.pick((spare, choose.between(1, spare))), (rows, width)
    draft.set(leftPad=left, rightPad=right, padValue=choose.pick((0, -1, 321, 2049, choose.between(-30000, 30000))))
    host = on_host(draft, srcShape=shape, oriSrcShape=(shape[0], width - spare))
    tile(draft, host, host["least_space"] * choose.between(1, 3))


def _unpad(draft: Draft) -> None:
    choose, block = draft.choose, _begin(draft)
    rows, columns, _ = rows_and_length(draft, padded=False)
    draft.set(rightPad=block - choose.between(1, block - 1), leftPad=choose.below(block))
    tile(draft, on_host(draft, srcShape=(rows, columns)), BLOCK_BYTES)


def _transpose(draft: Draft) -> None:
    """Two of the axes are longer than the least, which tells any two layouts apart in a few cases."""
    choose = draft.choose
    _begin(draft)
    kinds, aimed = draft.api.parameters["transposeType"].choices, [along(draft, it) for it in draft.api.axes]
    scene = kinds.index(draft.pick("transposeType", kinds[choose.between(1, 6 if any(aimed[:2]) else 7)]))
    shapes = ((1, 2, 16, 32), (1, 2, 16, 32), (2, 2, 16, 16), (1, 2, 32, 16), (1, 3, 16, 16))
    shape = choose.pick(((16, 32), (48, 16), (32, 32)) if scene == 7 else shapes)
    if any(aimed):
        least = (1, 1 + (max(aimed) < 128 and not aimed[0] and not choose.one_in(4)), 16, 16)
        shape = tuple(it or other for it, other in zip(aimed, least, strict=True))[-len(shape) :]
    host = on_host(draft, srcShape=shape, scene=scene)
    tile(draft, host, max(host["least_space"] * choose.between(1, 3), BLOCK_BYTES))


SKETCHES = {"Broadcast": _broadcast, "Pad": _pad, "UnPad": _unpad, "ConfusionTranspose": _transpose}
