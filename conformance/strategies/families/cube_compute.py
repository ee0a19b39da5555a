"""Matrix products, and the setters and tables that they read."""

from functools import lru_cache

import numpy as np

from conformance.strategies.builder import CaseBuilder, each_time
from conformance.strategies.draft import Aims, Draft, MemoryFullError
from conformance.strategies.families.cube_loads import draw_geometry
from conformance.strategies.families.cube_output import copy_to_table, table_columns, through_scale_table
from conformance.strategies.kernel import BYTE, FLOAT, HALF, INT32, call
from conformance.strategies.recipes import finite_values, random_words
from conformance.strategies.template import Source, finite
from conformance.strategies.variants import variants
from reference_model import cube
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0, round_up
from reference_model.record import Value
from specs import get_dtype
from specs.schema import DType

# The first two never round in a float sum, so they are exact and show any term that is lost or misplaced.
_RECIPES = ("whole", "dyadic", "everyday", "ties")


def _draw_shape(draft: Draft, step: int = 1) -> tuple[int, int, int]:
    """Beside a large size, the others stay within a fractal."""
    choose, dtype, given = draft.choose, draft.variant.slot("U"), draft.values
    is_large = any(given.get(it, 0) > 64 for it in "mnk")
    for name in "mn":
        size = choose.pick((SIDE, 2 * SIDE)) if choose.one_in(4) else round_up(choose.between(2, 40), step)
        draft.set(**{name: given.get(name, min(size, SIDE) if is_large else size)})
    depth = choose.between(1, c0(dtype) if is_large else 3 * max(c0(dtype), SIDE))
    draft.set(k=round_up(depth, 1 + (dtype.bits == 4)))
    return given["m"], given["n"], given["k"]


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


def _finish_mmad(draft: Draft, m: int, n: int) -> None:
    """What its flags ask for: a row at the start of the bias table, or a Fixpipe that takes the unit flags down."""
    kernel, dtype, size = draft.kernel, draft.variant.slot(), draft.operands["dst"].least
    if draft.values.get("cmatrixSource") and draft.target.has_split_cores and "bias" not in draft.operands:
        with kernel.at("start", "BT", 0):
            kernel.filled("bias", "C2", dtype, dtype.size_of(n), finite(dtype))
    if draft.values.get("unitFlag") == 3:  # nothing else orders the two
        kernel.cursors.setdefault("L0C", 0)
        is_read = draft.values.get("isBias") or not draft.values.get("cmatrixInitVal", True)
        c = kernel.filled("dst_before", "CO1", dtype, size) if is_read else kernel.room("CO1", dtype, size)
        dst, sizes = kernel.in_gm("dst", dtype, size + 32, role="inout"), {"nSize": n, "mSize": m, "dstStride": n}
        draft.set(dst=c)
        draft.after.append(call("Fixpipe", dst=dst, src=c, **sizes, srcStride=round_up(m, SIDE), unitFlag=3))


def _mmad(draft: Draft) -> None:
    choose, form, is_flagged = draft.choose, draft.variant.form_name, draft.values.get("unitFlag") == 3
    m, n, k = _draw_shape(draft, SIDE if is_flagged else 1)
    aligned = draft.variant.slot("U") == FLOAT and m > 1 and not is_flagged and choose.one_in(3)
    _product(draft, m, n, k, round_up(k, SIDE) * draft.pick("kDirectionAlign", aligned))
    if form == "accumulate" and choose.one_in(2) and not draft.aims.builds_up:
        draft.set(isBias=True)
    elif form in ("accumulate", "bias"):
        draft.set(cmatrixInitVal=False)
    _finish_mmad(draft, m, n)


def _own_call(case: CaseBuilder, aims: Aims) -> None:
    case.write(case.draft(case.variant, aims))


def _mmad_scene(case: CaseBuilder, aims: Aims) -> None:
    (each_time(_own_call) if case.variant.form.args.get("unitFlag") else _own_call)(case, aims)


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
    draft = _mmad_of(case, case.variant.slot(), "bias", Aims(table_columns(case.variant, aims, "n")))
    source = case.variant.slot("U")
    draft.set(bias=copy_to_table(case, case.variant, aims, source.size_of(draft.values["n"]), finite(source)))
    case.write(draft)
    return None


@lru_cache(maxsize=4)
def _sparse_weights(k: int, n: int, recipe: str, seed: int) -> tuple[bytes, bytes]:
    dense = finite_values(BYTE, k * n, recipe, seed).reshape(k // 4, 4, n)
    picks, rows = random_words(seed + 1, k // 4, n)[:, None], np.arange(4)[:, None]
    weights, indices = cube.sparsify((dense * ((rows == picks & 3) | (rows == picks >> 2 & 3))).reshape(k, n))
    return weights.tobytes(), indices.tobytes()


def _mmad_with_sparse(draft: Draft) -> None:
    """The setting "load" has the aims of the LoadDataWithSparse that brings the filter."""
    choose, kernel, is_large = draft.choose, draft.kernel, any(draft.values.get(it, 0) > 64 for it in "mnk")
    m, n = (draft.pick(it, choose.between(1, SIDE if is_large else 40)) for it in "mn")
    k = 4 * choose.between(1, 32) if choose.one_in(4) else 64 * choose.between(1, 2)
    k = draft.pick("k", min(k, 64) if is_large else k)
    first, last = ("dst" * (it == "filter") for it in (draft.aims.first, draft.aims.last))
    load = draft.values.get("load", Aims(first=first, last=last))
    size = round_up(n, SIDE) * round_up(round_up(k, 4) // 2, 32)
    skipped = load.values.get("startIndex", int(choose.one_in(4))) * FRACTAL_BYTES
    # The product that fills L0C comes later, and takes one more fractal of L0B.
    for space, taken in (("L0B", size + FRACTAL_BYTES), ("L1", (skipped + size) * 5 // 4)):
        if taken > kernel.free(space):
            raise MemoryFullError(draft.variant, space)

    def part(which: int, lead: int) -> Source:
        return lambda recipe, seed, _: bytes(lead) + _sparse_weights(round_up(k, 4), n, recipe, seed >> 8)[which]

    with kernel.at(load.side_of("dst") or "start", "L0B", size):
        kernel.cursors["L0B"] += FRACTAL_BYTES * (not (load.first or load.last or is_large) and choose.one_in(4))
        b = kernel.room("B2", BYTE, size)
    tensors: dict[str, Value] = {}
    for which, (name, dtype, share) in enumerate((("src", BYTE, 1), ("idx", get_dtype("uint8_t"), 4))):
        with kernel.at(load.side_of(name), "L1", length := (skipped + size) // share):
            tensors[name] = kernel.filled(name, "B1", dtype, length, part(which, skipped // share))
    fractals = {"startIndex": skipped // FRACTAL_BYTES, "repeatTimes": size // FRACTAL_BYTES}
    kernel.add(call("LoadDataWithSparse", dst=b, **tensors, **fractals))
    _product(draft, m, n, k)
    draft.set(filter=b, cmatrixInitVal=draft.variant.form_name != "accumulate")
    _finish_mmad(draft, m, n)


def _load_with_sparse(case: CaseBuilder, aims: Aims) -> None:
    """A fractal of weights has 16 columns, and stands for 64 rows."""
    sizes, product = {}, variants("MmadWithSparse", case.target.name)[0]
    if fractals := aims.values.get("repeatTimes"):
        across = next(it for it in range(1, 256) if fractals % it == 0 and fractals // it < 64)
        sizes = {"n": SIDE * across, "k": 64 * fractals // across}
    case.write(case.draft(product, Aims({"load": aims, **sizes})))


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
    if "changed" in aims.values:  # each product of the case has the other value
        is_on = sum(it.api == draft.api.name and not it.staging for it in case.calls) % 2 == 0
    draft.before += [call(own.api.name, own.form.overload, **{name: it}) for it in ((off, on) if is_on else (on, off))]
    if sets_ties:  # the two share a register, so either may come first
        draft.before.insert(2 * choose.below(2), call("SetHF32Mode", "bool", hf32Mode=True))
    draft.after.append(call("SetHF32Mode", "bool", hf32Mode=False))
    case.write(draft)


def _traversal(case: CaseBuilder, aims: Aims) -> None:
    choose, own = case.choose, case.variant.api
    draft = _mmad_of(case, INT32, "plain", aims.plus(m=choose.between(17, 48), n=choose.between(17, 48)))
    draft.before.append(call(own.name, **dict.fromkeys(own.parameters, choose.one_in(2))))
    case.write(draft)


def _gemm(draft: Draft) -> None:
    m, n, k = _draw_shape(draft)
    m = draft.pick("m", 1 if draft.choose.one_in(8) else m)
    _product(draft, m, n, k)
    draft.set(mNum=m, kNum=k, nNum=n, initValue=int(draft.variant.form_name == "accumulate"))


def _conv2d(draft: Draft) -> None:
    choose, source = draft.choose, draft.variant.slot("U")
    kernel = dict(zip(("filterH", "filterW"), draft.values.get("kernelShape", ()), strict=False))
    geometry = draw_geometry(draft, **kernel)
    while geometry.image[1] == geometry.kernel[1] and geometry.image[0] > geometry.kernel[0]:
        geometry = draw_geometry(draft, least_outputs=7, **kernel)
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
    "Mmad": _mmad_scene,
    "DataCopyToTable": each_time(_table),
    "SetFixPipeConfig": _fixpipe_config,
    "LoadDataWithSparse": each_time(_load_with_sparse),
    **dict.fromkeys(("SetHF32Mode", "SetHF32TransMode"), _hf32),
    **dict.fromkeys(("SetMMLayoutTransform", "SetMMRowMajor", "SetMMColumnMajor"), _traversal),
}
