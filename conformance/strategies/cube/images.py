"""Image loads."""

from conformance.strategies.cube.loads import any_scalar
from conformance.strategies.cube.stage import HALF, CubeStage
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar
from reference_model.record import Value
from specs import get_dtype
from specs.schema import DType

_PACKED = {"RGB888_U8": 3, "XRGB8888_U8": 4, "YUV400_U8": 1}
# BT.601 in 8 fraction bits, each way.
_TO_RGB = (298, 0, 409, 298, -100, -208, 298, 516, 0)
_TO_YUV = (66, 129, 25, -38, -74, 112, 112, -94, -18)


def _conversions(stage: CubeStage, dtype: DType, kind: str) -> dict[str, Value]:
    choose, planar = stage.choose, kind not in _PACKED
    config: dict[str, Value] = {f"dtcMeanCh{at}": choose.below(256) for at in range(3)}
    config |= {name: choose.one_in(2) for name in ("isSwapRB", "isSwapUV", "isSwapAX")}
    if dtype.is_float:
        config |= {f"dtcMinCh{at}": to_scalar(choose.between(-40, 40) / 7, HALF) for at in range(3)}
        config |= {f"dtcVarCh{at}": to_scalar(choose.pick((1, 0.5, 1 / 255, 0.0171)), HALF) for at in range(3)}
    if kind != "YUV400_U8" and choose.one_in(3):
        weights = enumerate(_TO_RGB if planar else _TO_YUV)
        config |= {"isEnableCsc": True, **{f"cscMatrixR{at // 3}C{at % 3}": it for at, it in weights}}
        config |= {f"cscBias{'In' if planar else 'Out'}{at}": it for at, it in enumerate((16, 128, 128))}
    return config


def _load_image(stage: CubeStage) -> None:
    choose, is_setter, pixel = stage.choose, stage.variant.api.name == "SetAippFunctions", get_dtype("uint8_t")
    dtype, planar = (
        stage.dtype("U" if is_setter else "T"),
        stage.variant.form_name == "planar" if is_setter else choose.one_in(3),
    )
    kind, mode, narrow = "YUV420SP_U8" if planar else choose.pick(list(_PACKED)), choose.below(4), choose.one_in(2)
    one_line, height = choose.one_in(6), choose.between(2, 5)
    top, bottom = (0 if one_line or not mode else choose.below(3) for _ in "tb")
    left, right = 2 * choose.below(2), 2 * choose.below(2)
    # With 4 channels, whole rows of blocks leave no doubt about where a row starts.
    width = 8 * choose.between(1, 2) - left - right if narrow else 2 * choose.between(1, 3)
    x, y = 2 * choose.below(3), 2 * choose.below(3)
    pitch = x + width + 2 * choose.below(3)
    planes = {"src0": stage.in_gm("image", pixel, (y + height) * pitch * _PACKED.get(kind, 1))}
    if planar:
        planes["src1"] = stage.in_gm("chroma", pixel, (y + height + 1) // 2 * pitch)
    filler = any_scalar(stage, dtype) if not dtype.is_float else to_scalar(choose.between(-9, 9), dtype)
    constants = {f"paddingValueCh{at}": to_scalar(choose.below(100), dtype) for at in range(3)}
    stage.call(
        "SetAippFunctions", "planar" if planar else "packed", **planes, format=kind, U=dtype.name,
        paddingMode=mode, **constants, paddingValueCh3=filler, isSingleLineCopy=one_line,
        cPaddingMode=int(narrow), cPaddingValue=filler, **_conversions(stage, dtype, kind),
    )  # fmt: skip
    pixels = (1 if one_line else top + height + bottom) * (left + width + right)
    stage.call(
        "LoadImageToLocal", dst=stage.judged("L1", dtype, pixels * (dtype.size_of(4) if narrow else BLOCK_BYTES)),
        horizSize=width, vertSize=height, horizStartPos=x, vertStartPos=y, srcHorizSize=pitch,
        topPadSize=top, botPadSize=bottom, leftPadSize=left, rightPadSize=right,
    )  # fmt: skip


BUILDERS = {"SetAippFunctions": _load_image, "LoadImageToLocal": _load_image}
