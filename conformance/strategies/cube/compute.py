"""Matrix products, and the setters and tables that they read."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from conformance.strategies.cube import data, output
from conformance.strategies.cube.stage import BYTE, FLOAT, INT32, CubeStage
from conformance.strategies.cube.windows import draw_geometry
from conformance.strategies.recipes import random_words
from conformance.strategies.template import Source
from reference_model import cube
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0, round_up
from reference_model.record import Tensor, Value
from specs import get_dtype
from specs.schema import DType


def _draw_shape(stage: CubeStage, dtype: DType) -> tuple[int, int, int]:
    choose = stage.choose
    m, n = (choose.pick((SIDE, 2 * SIDE)) if choose.one_in(4) else choose.between(2, 40) for _ in "mn")
    k = choose.between(1, 3 * max(c0(dtype), SIDE))
    return m, n, k + k % 2 * (dtype.bits == 4)


def _operand(stage: CubeStage, name: str, position: str, dtype: DType, across: int, k: int) -> Tensor:
    """The padding holds values too, so that reading it shows."""
    size = dtype.size_of(round_up(across, SIDE) * round_up(k, c0(dtype)))
    return stage.filled(name, position, dtype, size, data.numbers(dtype, size))


def _result(stage: CubeStage, dtype: DType, m: int, n: int) -> Tensor:
    stage.recipes = data.PRODUCT_RECIPES
    return stage.judged("L0C", dtype, dtype.size_of(round_up(m, SIDE) * round_up(n, SIDE)))


def _mmad(stage: CubeStage) -> None:
    choose, form, (left, right, dtype) = stage.choose, stage.variant.form_name, map(stage.dtype, "UST")
    m, n, k = _draw_shape(stage, left)
    if form == "unit-flag":
        return _with_unit_flags(stage, (left, right, dtype), round_up(m, SIDE), round_up(n, SIDE), k)
    m = 1 if form == "one-row" else m
    aligned = left == FLOAT and m > 1 and choose.one_in(3)
    args: dict[str, Value] = {"dst": _result(stage, dtype, m, n), "m": m, "n": n, "k": k, "kDirectionAlign": aligned}
    if form == "accumulate":
        args |= {"isBias": True} if choose.one_in(2) else {"cmatrixInitVal": False}
    if form == "bias":
        args |= {"bias": stage.bias("bias", dtype, n), "cmatrixInitVal": False}
    args["fm"] = _operand(stage, "fm", "A2", left, m, round_up(k, SIDE) if aligned else k)
    return stage.test(filter=_operand(stage, "filter", "B2", right, n, k), **args)


def _with_unit_flags(stage: CubeStage, types: Sequence[DType], m: int, n: int, k: int, *, clears: bool = False) -> None:
    """Nothing but the unit flags orders Mmad and Fixpipe."""
    left, right, dtype = types
    stage.recipes, size = data.PRODUCT_RECIPES, dtype.size_of(m * n)
    c, a, b = (
        stage.room("CO1", dtype, size),
        _operand(stage, "fm", "A2", left, m, k),
        _operand(stage, "filter", "B2", right, n, k),
    )
    if clears:
        # Nothing takes this result, so its flags would hold the next Mmad back for ever.
        stage.call("Mmad", dst=c, fm=a, filter=b, m=m, n=n, k=1, unitFlag=3)
        stage.test(preData=c, isUnitFlag=True)
    stage.call("Mmad", dst=c, fm=a, filter=b, m=m, n=n, k=k, unitFlag=3)
    stage.calls.pop()
    dst = stage.judged("GM", dtype, size)
    stage.call("Fixpipe", dst=dst, src=c, nSize=n, mSize=m, srcStride=m, dstStride=n, unitFlag=3)


def _fixpipe_config(stage: CubeStage) -> None:
    if stage.variant.form_name == "plain":
        return output.through_scale_table(stage)
    source = BYTE if stage.dtype() == INT32 else get_dtype("half")
    m, n, k = _draw_shape(stage, source)
    return _with_unit_flags(
        stage, (source, source, stage.dtype()), round_up(m, SIDE), round_up(n, SIDE), k, clears=True
    )


def _table(stage: CubeStage) -> None:
    if stage.variant.form_name.startswith("scales"):
        return output.through_scale_table(stage)
    source, dtype = stage.dtype("U"), stage.dtype()
    operands = BYTE if dtype == INT32 else get_dtype("half")
    m, n, k = _draw_shape(stage, operands)
    dst, a, b = (
        _result(stage, dtype, m, n),
        _operand(stage, "fm", "A2", operands, m, k),
        _operand(stage, "filter", "B2", operands, n, k),
    )
    size = round_up(source.size_of(n), 64)
    origin = stage.filled("bias", "C1", source, size, data.numbers(source, size))
    table = stage.room("C2", dtype, dtype.size_of(source.elements_in(size)))
    counted = stage.variant.form.overload == "count"
    stage.test(dst=table, src=origin, **({"count": source.elements_in(size)} if counted else {"blockLen": size // 64}))
    return stage.call("Mmad", "bias", dst=dst, fm=a, filter=b, bias=table, m=m, n=n, k=k, cmatrixInitVal=False)


@lru_cache(maxsize=4)
def _sparse(k: int, n: int, recipe: str, seed: int) -> tuple[bytes, bytes]:
    dense = data.values(BYTE, k * n, recipe, seed).reshape(k // 4, 4, n)
    picks = random_words(seed + 1, k // 4, n)[:, None]
    rows = np.arange(4)[:, None]
    weights, indices = cube.sparsify((dense * ((rows == picks & 3) | (rows == picks >> 2 & 3))).reshape(k, n))
    return weights.tobytes(), indices.tobytes()


def _mmad_with_sparse(stage: CubeStage) -> None:
    choose = stage.choose
    m, n = choose.between(1, 40), choose.between(1, 40)
    k = 4 * choose.between(1, 32) if choose.one_in(4) else 64 * choose.between(1, 2)
    size, skipped = round_up(n, SIDE) * round_up(k // 2, 32), choose.one_in(4) * FRACTAL_BYTES

    def part(which: int, lead: int) -> Source:
        return lambda recipe, seed: bytes(lead) + _sparse(k, n, recipe, seed >> 8)[which]

    stage.start_at("L0B", choose.one_in(4) * FRACTAL_BYTES)
    b, dst = stage.room("B2", BYTE, size), _result(stage, INT32, m, n)
    a = _operand(stage, "fm", "A2", BYTE, m, k)
    weights = stage.filled("weights", "B1", BYTE, skipped + size, part(0, skipped))
    indices = stage.filled("indices", "B1", get_dtype("uint8_t"), (skipped + size) // 4, part(1, skipped // 4))
    fractals = {"startIndex": skipped // FRACTAL_BYTES, "repeatTimes": size // FRACTAL_BYTES}
    stage.call("LoadDataWithSparse", dst=b, src=weights, idx=indices, **fractals)
    fresh = stage.variant.form_name != "accumulate"
    stage.call("MmadWithSparse", dst=dst, fm=a, filter=b, m=m, n=n, k=k, cmatrixInitVal=fresh)


def _hf32_operand(size: int) -> Source:
    """Values near 1 of 14 bits. Many are ties, and a few products of the rounded ones add up exactly."""

    def source(recipe: str, seed: int) -> bytes:
        words = random_words(seed, FLOAT.elements_in(size), 1)[:, 0]
        return np.asarray((1 + (words & 0x1FFF) / 0x2000) * (1 - (words >> 19 & 2)), np.float32).tobytes()

    return source


def _hf32(stage: CubeStage) -> None:
    choose, by_enum = stage.choose, stage.variant.form_name == "enum"
    m, n, k, on = choose.between(2, 32), choose.between(2, 32), choose.between(1, 3), not choose.one_in(4)
    dst = _result(stage, FLOAT, m, n)
    a, b = (
        stage.filled(name, position, FLOAT, size, _hf32_operand(size))
        for name, position, across in (("fm", "A2", m), ("filter", "B2", n))
        for size in [round_up(across, SIDE) * 32]
    )
    flag, names = "hf32Mode", ("DISABLE", "ENABLE")
    if stage.variant.api.name == "SetHF32TransMode":
        flag, names, on = "hf32TransMode", ("NEAREST_EVEN", "NEAREST_ZERO"), choose.one_in(3)
        stage.call("SetHF32Mode", "bool", hf32Mode=True)
    for value in (not on, on):
        stage.test(**({"mode": names[value]} if by_enum else {flag: value}))
    stage.call("Mmad", dst=dst, fm=a, filter=b, m=m, n=n, k=k)
    stage.call("SetHF32Mode", "bool", hf32Mode=False)


def _traversal(stage: CubeStage) -> None:
    m, n, k = stage.choose.between(17, 48), stage.choose.between(17, 48), stage.choose.between(1, 64)
    dst, a, b = (
        _result(stage, INT32, m, n),
        _operand(stage, "fm", "A2", BYTE, m, k),
        _operand(stage, "filter", "B2", BYTE, n, k),
    )
    stage.test(**dict.fromkeys(stage.variant.api.parameters, stage.choose.one_in(2)))
    stage.call("Mmad", dst=dst, fm=a, filter=b, m=m, n=n, k=k)


def _gemm(stage: CubeStage) -> None:
    source = stage.dtype("U")
    m, n, k = _draw_shape(stage, source)
    m -= stage.choose.one_in(8) * (m - 1)
    stage.test(
        dst=_result(stage, stage.dtype(), m, n), src0=_operand(stage, "src0", "A1", source, m, k),
        src1=_operand(stage, "src1", "B1", source, n, k), m=m, k=k, n=n, mNum=m, kNum=k, nNum=n,
        initValue=int(stage.variant.form_name == "accumulate"),
    )  # fmt: skip


def _conv2d(stage: CubeStage) -> None:
    choose, source, geometry = stage.choose, stage.dtype("U"), draw_geometry(stage)
    while geometry.image[1] == geometry.kernel[1] and geometry.image[0] > geometry.kernel[0]:
        geometry = draw_geometry(stage, least_outputs=7)
    cin, cout = c0(source) * choose.between(1, 2 if geometry.taps < 4 else 1), choose.pick((16, 32))
    dst, k = _result(stage, stage.dtype(), geometry.rows, cout), cin * geometry.taps
    size = source.size_of(cin * geometry.image[0] * geometry.image[1])
    stage.test(
        dst=dst, featureMap=stage.filled("featureMap", "A1", source, size, data.numbers(source, size)),
        weight=_operand(stage, "weight", "B1", source, cout, k), imgShape=geometry.image,
        kernelShape=geometry.kernel, stride=geometry.stride, cin=cin, cout=cout, padList=geometry.padding,
        dilation=geometry.dilation, initY=int(stage.variant.form_name == "accumulate"),
        mNum=geometry.rows, kNum=k, nNum=cout,
    )  # fmt: skip


BUILDERS = {
    "Mmad": _mmad,
    "DataCopyToTable": _table,
    "SetFixPipeConfig": _fixpipe_config,
    "Gemm": _gemm,
    "Conv2D": _conv2d,
    **dict.fromkeys(("MmadWithSparse", "LoadDataWithSparse"), _mmad_with_sparse),
    **dict.fromkeys(("SetHF32Mode", "SetHF32TransMode"), _hf32),
    **dict.fromkeys(("SetMMLayoutTransform", "SetMMRowMajor", "SetMMColumnMajor"), _traversal),
}
