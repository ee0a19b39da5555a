"""The softmaxes. Their shapes are small, as each element passes through many steps."""

import numpy as np

from conformance.strategies.draft import Draft
from conformance.strategies.kernel import FLOAT
from conformance.strategies.rows import begin, give_space, hold, on_host, sometimes_over, tile
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar

_FLAT = "SOFTMAX_OUTPUT_WITHOUT_BRC"
_BLOCKS_IN_A_ROW = {(1, 4): 16, (5, 18): 8, (19, 130): 1}
_ELEMENTS = 96  # about


def _shape(draft: Draft) -> tuple[int, int]:
    choose, per_block = draft.choose, draft.variant.slot().elements_in(BLOCK_BYTES)
    if draft.values.get("isBasicBlock"):
        rows, columns = 8 * (1 + choose.one_in(8)), 8 * per_block + 64 * choose.one_in(8)
        draft.set(oriSrcM=rows, oriSrcK=columns)
    else:
        columns = draft.pick("srcK", per_block * choose.between(*choose.weighted(_BLOCKS_IN_A_ROW)))
        rows = draft.pick("srcM", choose.between(1, max(_ELEMENTS // columns, 2)))
        draft.set(oriSrcM=rows - (rows > 1 and choose.one_in(6)), oriSrcK=columns - choose.below(per_block))
    draft.set(srcM=rows, srcK=columns)
    return draft.values["srcM"], draft.values["srcK"]


def _data(draft: Draft, rows: int) -> None:
    for name, reach in (
        ("sums", (1, 9)),
        ("inSum", (1, 9)),
        ("maxima", (0, 8)),
        ("inMax", (0, 8)),
        ("inMean", (-1, 1)),
    ):
        if name in draft.operands and draft.api.operands[name].access == "read":
            is_flat = draft.values.get("mode") == _FLAT
            hold(draft, name, *reach, run=1 if is_flat else draft.operands[name].dtype.elements_in(BLOCK_BYTES))
    for name in draft.operands.keys() & {"expMax", "inSum", "inMax", "inMean", "tileMax"}:
        draft.operands[name].least = rows * BLOCK_BYTES  # the vendor's CPU mode measures them, used or not
    hold(draft, "grad", -2, 2)
    hold(draft, "src", -6, 6, masks="SoftmaxConfig" in draft.api.configs and "mean" not in draft.operands)


def _softmax(draft: Draft) -> None:
    choose, api = draft.choose, draft.api
    begin(draft, "isUpdate", "isFront", "isReuseSource")
    if "isBasicBlock" in draft.names:
        draft.set(isBasicBlock=choose.one_in(6) and not draft.aims_at("srcM", "srcK"))
    rows, columns = _shape(draft)
    may_skip_broadcast = "isFlashOutputBrc" in api.derived and draft.variant.slot() == draft.variant.slot("U")
    if "tileMax" in draft.names or (may_skip_broadcast and choose.one_in(3)):
        draft.set(mode=_FLAT)
    elif "constantK" in draft.names and draft.values["oriSrcK"] > columns - 8 and choose.one_in(4):
        draft.set(constantM=rows, constantK=draft.values["oriSrcK"])
    host = on_host(draft, srcShape=(rows, columns))
    # The broadcast of a basic block writes eight rows, however few a pass has.
    pass_rows = choose.pick((8, rows)) if rows % 8 == columns % 64 == 0 else choose.between(1, rows)
    space = max(host["least_space"], 4 * host["row_floats"] * pass_rows)
    if "tileMax" in draft.names or not choose.one_in(3):
        tile(draft, host, space)
    else:
        give_space(draft, 2 * space)
    _data(draft, rows)
    for result, source in (("dst", "src"), ("sums", "inSum"), ("maxima", "inMax")):
        if result in draft.operands and api.operands[result].may_be:
            sometimes_over(draft, result, source)


def _flash_v3(draft: Draft) -> None:
    choose = draft.choose
    begin(draft, "isUpdate")
    rows, columns = 8, 512 + 64 * choose.weighted({0: 3, 1: 2, 3: 1})
    alpha = to_scalar(choose.pick((0.9375, 0.96889, 0.984497)), FLOAT)
    draft.set(srcM=rows, oriSrcM=rows, srcK=columns, oriSrcK=columns, loopCnt=choose.between(1, 5), alpha=alpha)
    host = on_host(draft, srcShape=(rows, columns))
    tile(draft, host, host["most_space"])
    _data(draft, rows)
    sometimes_over(draft, "dst", "src")
    sometimes_over(draft, "sums", "inSum")


def _adjust(draft: Draft) -> None:
    """The maxima are 1, 2 or 3, so that some rows match and some do not."""
    choose, dtype = draft.choose, draft.variant.slot("U")
    begin(draft)
    _shape(draft)
    draft.set(stepSizeMode=choose.below(2), fromBits=to_scalar(np.float32(choose.between(1, 4)), dtype).bits)
    hold(draft, "maxima", 0.5, 3)
    draft.recipes = ("whole",)


SKETCHES = {
    **dict.fromkeys(("SoftMax", "SimpleSoftMax", "LogSoftMax", "SoftmaxFlash", "SoftmaxFlashV2"), _softmax),
    **dict.fromkeys(("SoftmaxGrad", "SoftmaxGradFront"), _softmax),
    "SoftmaxFlashV3": _flash_v3,
    "AdjustSoftMaxRes": _adjust,
}
