"""The softmaxes. Their shapes are small, as each element passes through many steps."""

import numpy as np

from conformance.strategies.draft import Draft, UnreachableError
from conformance.strategies.kernel import FLOAT
from conformance.strategies.rows import (
    along,
    begin,
    give_space,
    hold,
    on_host,
    periodic_words,
    rows_and_length,
    sometimes_over,
    tile,
)
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics import formats
from reference_model.numerics.literals import to_scalar

_FLAT = "SOFTMAX_OUTPUT_WITHOUT_BRC"
_MANY_ROWS = 512  # more fit only with one element for each sum


def _shape(draft: Draft) -> tuple[int, int]:
    choose, per_block = draft.choose, draft.variant.slot().elements_in(BLOCK_BYTES)
    rows, columns, length = rows_and_length(draft)
    if draft.values.get("isBasicBlock"):
        if along(draft, "rows") or along(draft, "columns"):
            raise UnreachableError(f"{draft.variant}: basic blocks have shapes of their own")
        rows, columns = 8 * (1 + choose.one_in(8)), (length := 8 * per_block + 64 * choose.one_in(8))
    spare_row = columns <= 32 and not along(draft, "rows") and choose.one_in(4)  # nothing is claimed of it
    rows = max(rows, 8 * spare_row)
    draft.set(srcM=rows, srcK=columns, oriSrcM=rows - spare_row, oriSrcK=length)
    return rows, columns


def _data(draft: Draft, rows: int) -> None:
    for name, reach in (
        ("sums", (1, 9)),
        ("inSum", (1, 9)),
        ("maxima", (0, 8)),
        ("inMax", (0, 8)),
        ("inMean", (-1, 1)),
    ):
        if name in draft.operands and draft.api.operands[name].access == "read":
            is_flat = draft.values.get("mode") == _FLAT and "isFlashOutputBrc" in draft.api.derived
            hold(draft, name, *reach, run=1 if is_flat else draft.operands[name].dtype.elements_in(BLOCK_BYTES))
    for name in draft.operands.keys() & {"expMax", "inSum", "inMax", "inMean", "tileMax"}:
        draft.operands[name].least = rows * BLOCK_BYTES  # the vendor's CPU mode measures them, used or not
    hold(draft, "grad", -2, 2)
    # Far from zero, exp needs the row's maximum taken off. A call that is given a maximum must stay near that.
    is_alone = [name for name in draft.operands if draft.api.operands[name].access in ("read", "update")] == ["src"]
    centre = draft.choose.pick((0, 0, 200, -200)) * is_alone
    masks = "SoftmaxConfig" in draft.api.configs and "mean" not in draft.operands
    hold(draft, "src", centre - 6, centre + 6, masks=masks, peaks=True)


def _softmax(draft: Draft) -> None:
    choose, api = draft.choose, draft.api
    begin(draft, "isUpdate", "isFront", "isReuseSource")
    if "isBasicBlock" in draft.names:
        draft.set(isBasicBlock=choose.one_in(6) and not draft.aims_at(*api.axis_of))
    rows, columns = _shape(draft)
    is_sized = along(draft, "rows") or along(draft, "columns")
    wants_constants = draft.aims.values.get("constantM") or draft.aims.values.get("constantK")
    may_skip_broadcast = "isFlashOutputBrc" in api.derived and draft.variant.slot() == draft.variant.slot("U")
    skips_broadcast = may_skip_broadcast and (rows > _MANY_ROWS or choose.one_in(3)) and not wants_constants
    if "tileMax" in draft.names or skips_broadcast:
        draft.set(mode=_FLAT)
    elif "constantK" in draft.names and draft.values["oriSrcK"] > columns - 8 and (is_sized or choose.one_in(4)):
        draft.set(constantM=draft.values["oriSrcM"], constantK=draft.values["oriSrcK"])
    host = on_host(draft, srcShape=(rows, columns))
    # The broadcast of a basic block writes eight rows, however few a pass has.
    pass_rows = choose.pick((8, rows)) if rows % 8 == columns % 64 == 0 else choose.between(1, rows)
    if draft.values.get("mode") == _FLAT:  # each pass starts on a block of the sums
        pass_rows = min(round_up(pass_rows, draft.variant.slot().elements_in(BLOCK_BYTES)), rows)
    space = max(host["least_space"], 4 * host["row_floats"] * pass_rows)
    if "tileMax" in draft.names or not choose.one_in(3):
        tile(draft, host, space)
    else:
        give_space(draft, 2 * space)
    _data(draft, rows)
    for result, source in (("dst", "src"), ("sums", "inSum"), ("maxima", "inMax")):
        if result in draft.operands and api.operands[result].may_be:
            sometimes_over(draft, result, source)
    if 0 in (draft.aims.values.get(it) for it in api.structs["SoftMaxShapeInfo"]):
        draft.values |= dict.fromkeys((*api.structs["SoftMaxShapeInfo"], "constantM", "constantK"), 0)
        draft.operands["src"].shape = (rows, columns)


def _flash_v3(draft: Draft) -> None:
    choose = draft.choose
    begin(draft, "isUpdate")
    rows, columns = along(draft, "rows", 8), along(draft, "columns", 512 + 64 * choose.weighted({0: 3, 1: 2, 3: 1}))
    if draft.aims_at("loopCnt"):  # only an update reads it
        draft.set(isUpdate=draft.values["loopCnt"] > 0)
    alpha = to_scalar(choose.pick((0.9375, 0.96889, 0.984497)), FLOAT)
    draft.set(srcM=rows, oriSrcM=rows, srcK=columns, oriSrcK=columns, loopCnt=choose.between(1, 5), alpha=alpha)
    host = on_host(draft, srcShape=(rows, columns))
    tile(draft, host, 4 * host["row_floats"] * choose.pick((8, rows)))
    _data(draft, rows)
    sometimes_over(draft, "dst", "src")
    sometimes_over(draft, "sums", "inSum")


def _adjust(draft: Draft) -> None:
    """About half of the maxima have the bits, and the others differ in one. Nothing is claimed of two NaNs."""
    choose, dtype = draft.choose, draft.variant.slot("U")
    begin(draft)
    rows, _ = _shape(draft)
    draft.set(stepSizeMode=int(rows > _MANY_ROWS or choose.one_in(2)))
    draft.set(fromBits=to_scalar(choose.pick((-np.inf, 1, -3)), dtype).bits)
    bits = draft.values["fromBits"] % (1 << dtype.bits)
    near = bits * (bits % (1 << dtype.bits - 1) <= formats.infinity_bits(dtype))

    def maxima(recipe: str, seed: int, size: int) -> bytes:
        words = periodic_words(seed, dtype.elements_in(size))
        return formats.from_bits(near ^ (words & 1) << (words >> 8) % dtype.bits, dtype).tobytes()

    draft.operands["maxima"].data, draft.recipes = maxima, ("whole",)


SKETCHES = {
    **dict.fromkeys(("SoftMax", "SimpleSoftMax", "LogSoftMax", "SoftmaxFlash", "SoftmaxFlashV2"), _softmax),
    **dict.fromkeys(("SoftmaxGrad", "SoftmaxGradFront"), _softmax),
    "SoftmaxFlashV3": _flash_v3,
    "AdjustSoftMaxRes": _adjust,
}
