"""Matrix products, and the setters and tables that they read."""

from functools import lru_cache

import numpy as np

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft, NoRoomError
from conformance.strategies.families.cube_loads import draw_geometry
from conformance.strategies.families.cube_output import copy_to_table, through_scale_table
from conformance.strategies.kernel import BYTE, FLOAT, HALF, INT32, call
from conformance.strategies.recipes import finite_values, random_words
from conformance.strategies.template import Source, finite
from conformance.strategies.variants import variants
from reference_model import cube
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0, round_up
from specs import get_dtype
from specs.schema import DType

# The first two never round in a float sum, so they are exact and show any term that is lost or misplaced.
_RECIPES = ("whole", "dyadic", "everyday", "ties")


def _draw_shape(draft: Draft, step: int = 1) -> tuple[int, int, int]:
    choose, dtype = draft.choose, draft.variant.slot("U")
    m, n = (choose.pick((SIDE, 2 * SIDE)) if choose.one_in(4) else round_up(choose.between(2, 40), step) for _ in "mn")
    draft.set(m=m, n=n, k=round_up(choose.between(1, 3 * max(c0(dtype), SIDE)), 1 + (dtype.bits == 4)))
    return draft.values["m"], draft.values["n"], draft.values["k"]


def _product(draft: Draft, m: int, n: int, k: int, left_k: int = 0) -> None:
    """The padding of each operand holds values too, so that reading it shows."""
    dst, left, right, *_ = draft.operands.values()
    # Dyadic sums round in half, where their wide bounds would hide a lost term.
    draft.recipes = tuple(it for it in _RECIPES if it != "dyadic" or dst.dtype.bits > 16)
    draft.keeps_defaults = True
    dst.least = dst.dtype.size_of(round_up(m, SIDE) * round_up(n, SIDE))
    for operand, across, along in ((left, m, left_k or k), (right, n, k)):
        operand.least = operand.dtype.size_of(round_up(across, SIDE) * round_up(along, c0(operand.dtype)))
    for operand in list(draft.operands.values())[1:]:
        operand.data = finite(operand.dtype)
    right.position = "B1" * (right.space == "L1")


def _mmad(draft: Draft) -> None:
    choose, form, kernel = draft.choose, draft.variant.form_name, draft.kernel
    m, n, k = _draw_shape(draft, SIDE if form == "unit-flag" else 1)
    aligned = draft.variant.slot("U") == FLOAT and form not in ("one-row", "unit-flag") and choose.one_in(3)
    draft.set(m=1 if form == "one-row" else m, kDirectionAlign=aligned)
    _product(draft, draft.values["m"], n, k, round_up(k, SIDE) * draft.values["kDirectionAlign"])
    if form == "accumulate" and choose.one_in(2) and not draft.aims.builds_up:
        draft.set(isBias=True)
    elif form in ("accumulate", "bias"):
        draft.set(cmatrixInitVal=False)
    elif form == "unit-flag":  # nothing else orders Mmad and Fixpipe
        dtype, size = draft.variant.slot(), draft.operands["dst"].least
        c, dst = kernel.room("CO1", dtype, size), kernel.in_gm("dst", dtype, size + 32, role="inout")
        draft.set(dst=c, unitFlag=3)
        draft.after.append(call("Fixpipe", dst=dst, src=c, nSize=n, mSize=m, srcStride=m, dstStride=n, unitFlag=3))


def _mmad_of(case: CaseBuilder, result: DType, form: str, aims: Aims, source: DType | None = None) -> Draft:
    wanted = (source or (BYTE if result == INT32 else HALF), result, form)
    found = (it for it in variants("Mmad", case.target.name) if (it.slot("U"), it.slot(), it.form_name) == wanted)
    return case.draft(next(found), aims)


def _fixpipe_config(case: CaseBuilder, aims: Aims) -> None:
    """It names the table of scales, or clears unit flags that would hold the next Mmad back for ever."""
    if case.variant.form_name == "plain":
        return through_scale_table(case, aims)
    draft = _mmad_of(case, case.variant.slot(), "unit-flag", aims)
    fixpipe = draft.after.pop()
    tensors = case.write(draft)
    case.add(call(case.variant.api.name, preData=draft.values["dst"], isUnitFlag=True))
    return case.add(draft.record(tensors), fixpipe)


def _table(case: CaseBuilder, aims: Aims) -> None:
    if case.variant.form.route and case.variant.form.route.dst == "FB":
        return through_scale_table(case, aims)
    draft, source = _mmad_of(case, case.variant.slot(), "bias", aims), case.variant.slot("U")
    draft.set(bias=copy_to_table(case, case.variant, "bias", source.size_of(draft.values["n"]), finite(source)))
    case.write(draft)
    return None


@lru_cache(maxsize=4)
def _sparse_weights(k: int, n: int, recipe: str, seed: int) -> tuple[bytes, bytes]:
    dense = finite_values(BYTE, k * n, recipe, seed).reshape(k // 4, 4, n)
    picks, rows = random_words(seed + 1, k // 4, n)[:, None], np.arange(4)[:, None]
    weights, indices = cube.sparsify((dense * ((rows == picks & 3) | (rows == picks >> 2 & 3))).reshape(k, n))
    return weights.tobytes(), indices.tobytes()


def _mmad_with_sparse(draft: Draft) -> None:
    choose, kernel = draft.choose, draft.kernel
    m, n = (draft.pick(it, choose.between(1, 40)) for it in "mn")
    k = draft.pick("k", 4 * choose.between(1, 32) if choose.one_in(4) else 64 * choose.between(1, 2))
    size, skipped = round_up(n, SIDE) * round_up(k // 2, 32), choose.one_in(4) * FRACTAL_BYTES

    if size + FRACTAL_BYTES > draft.target.memories["L0B"].size:
        raise NoRoomError(f"{draft.variant}: L0B is full")

    def part(which: int, lead: int) -> Source:
        return lambda recipe, seed, _: bytes(lead) + _sparse_weights(k, n, recipe, seed >> 8)[which]

    kernel.cursors["L0B"] = choose.one_in(4) * FRACTAL_BYTES
    b = kernel.room("B2", BYTE, size)
    weights = kernel.filled("weights", "B1", BYTE, skipped + size, part(0, skipped))
    indices = kernel.filled("indices", "B1", get_dtype("uint8_t"), (skipped + size) // 4, part(1, skipped // 4))
    fractals = {"startIndex": skipped // FRACTAL_BYTES, "repeatTimes": size // FRACTAL_BYTES}
    kernel.add(call("LoadDataWithSparse", dst=b, src=weights, idx=indices, **fractals))
    _product(draft, m, n, k)
    draft.set(filter=b, cmatrixInitVal=draft.variant.form_name != "accumulate")


def _load_with_sparse(case: CaseBuilder, aims: Aims) -> None:
    case.write(case.draft(variants("MmadWithSparse", case.target.name)[0], aims))


def _near_one(recipe: str, seed: int, size: int) -> bytes:
    """Values of 14 bits. Many are ties in HF32, and a few products of the rounded ones add up exactly."""
    words = random_words(seed, FLOAT.elements_in(size), 1)[:, 0]
    return np.asarray((1 + (words & 0x1FFF) / 0x2000) * (1 - (words >> 19 & 2)), np.float32).tobytes()


def _hf32(case: CaseBuilder, aims: Aims) -> None:
    """The setter is given the other value first. The enum's first choice stands for true."""
    choose, own = case.choose, case.variant
    draft = _mmad_of(case, FLOAT, "plain", aims.plus(k=choose.between(1, 3), kDirectionAlign=False), FLOAT)
    draft.operands["fm"].data = draft.operands["filter"].data = _near_one
    (name,), sets_ties = own.api.arguments(own.form.overload), "hf32TransMode" in own.api.parameters
    off, on = reversed(own.api.parameters[name].choices or (True, False))
    is_on = choose.one_in(3) if sets_ties else not choose.one_in(4)
    draft.before += [call("SetHF32Mode", "bool", hf32Mode=True)] * sets_ties
    draft.before += [call(own.api.name, own.form.overload, **{name: it}) for it in ((off, on) if is_on else (on, off))]
    draft.after.append(call("SetHF32Mode", "bool", hf32Mode=False))
    case.write(draft)


def _traversal(case: CaseBuilder, aims: Aims) -> None:
    choose, own = case.choose, case.variant.api
    draft = _mmad_of(case, INT32, "plain", aims.plus(m=choose.between(17, 48), n=choose.between(17, 48)))
    draft.before.append(call(own.name, **dict.fromkeys(own.parameters, choose.one_in(2))))
    case.write(draft)


def _gemm(draft: Draft) -> None:
    m, n, k = _draw_shape(draft)
    m -= draft.choose.one_in(8) * (m - 1)
    _product(draft, m, n, k)
    draft.set(m=m, mNum=m, kNum=k, nNum=n, initValue=int(draft.variant.form_name == "accumulate"))


def _conv2d(draft: Draft) -> None:
    choose, source, geometry = draft.choose, draft.variant.slot("U"), draw_geometry(draft)
    while geometry.image[1] == geometry.kernel[1] and geometry.image[0] > geometry.kernel[0]:
        geometry = draw_geometry(draft, least_outputs=7)
    cin, cout = c0(source) * choose.between(1, 2 if geometry.taps < 4 else 1), choose.pick((16, 32))
    _product(draft, geometry.rows, cout, cin * geometry.taps)
    draft.operands["featureMap"].least = source.size_of(cin * geometry.image[0] * geometry.image[1])
    draft.set(
        imgShape=geometry.image, kernelShape=geometry.kernel, stride=geometry.stride, cin=cin, cout=cout,
        padList=geometry.padding, dilation=geometry.dilation, initY=int(draft.variant.form_name == "accumulate"),
        mNum=geometry.rows, kNum=cin * geometry.taps, nNum=cout,
    )  # fmt: skip


SKETCHES = {"Mmad": _mmad, "MmadWithSparse": _mmad_with_sparse, "Gemm": _gemm, "Conv2D": _conv2d}
SCENES = {
    "DataCopyToTable": _table,
    "SetFixPipeConfig": _fixpipe_config,
    "LoadDataWithSparse": _load_with_sparse,
    **dict.fromkeys(("SetHF32Mode", "SetHF32TransMode"), _hf32),
    **dict.fromkeys(("SetMMLayoutTransform", "SetMMRowMajor", "SetMMColumnMajor"), _traversal),
}
