"""The loads into L1, L0A and L0B, and the setters that govern them."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder, Sketch
from conformance.strategies.draft import Aims, Draft, NoRoomError
from conformance.strategies.kernel import BYTE, GM_BYTES, GUARD_BYTES, HALF, POSITIONS, call
from conformance.strategies.recipes import random_words
from conformance.strategies.variants import Variant
from reference_model import cube
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0, round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar
from reference_model.record import Scalar, Value
from specs import get_api, get_dtype
from specs.schema import DType

_PIXEL_BYTES = {"RGB888_U8": 3, "XRGB8888_U8": 4, "YUV400_U8": 1}
# BT.601 in 8 fraction bits, each way.
_TO_RGB = (298, 0, 409, 298, -100, -208, 298, 516, 0)
_TO_YUV = (66, 129, 25, -38, -74, 112, 112, -94, -18)


def _fill(draft: Draft) -> None:
    draft.draw("repeatTimes", {(1, 3): 1})
    draft.draw("blockNum", {(1, 20 if draft.operands["dst"].space == "L1" else 3): 1})
    draft.draw("dstGap", {(0, 2): 1})


def _load_2d(draft: Draft) -> None:
    choose = draft.choose
    repeats, stride = draft.pick("repeatTimes", choose.between(1, 4)), draft.pick("srcStride", choose.below(4))
    descends = draft.pick("addrMode", int(choose.one_in(3) and not draft.aims_at("startIndex")))
    draft.set(startIndex=choose.below(3) + descends * (repeats - 1) * stride)
    draft.set(dstGap=choose.below(3), sid=0)


def _load_with_transpose(draft: Draft) -> None:
    choose, width = draft.choose, c0(draft.variant.slot())
    repeats, spare, pieces = (
        draft.pick("repeatTimes", choose.between(1, 3)),
        choose.below(2),
        max(width, SIDE) ** 2 // (SIDE * width),
    )
    # Either the pieces of a square stay together, or each piece goes to a band of its own.
    in_bands = draft.aims_at("dstFracGap") or (choose.one_in(2) and not draft.aims_at("dstGap"))
    gap, piece_gap = (0, repeats - 1 + spare) if in_bands else (pieces - 1 + spare, 0)
    draft.set(startIndex=choose.below(2), repeatTimes=repeats, srcStride=choose.below(3), addrMode=0)
    draft.set(dstGap=gap, dstFracGap=piece_gap)


@dataclass(frozen=True)
class Geometry:
    """Of a convolution. Pairs are (height, width)."""

    image: tuple[int, int]
    kernel: tuple[int, int]
    stride: tuple[int, int]
    dilation: tuple[int, int]
    padding: tuple[int, ...]
    outputs: tuple[int, int]

    @property
    def rows(self) -> int:
        return self.outputs[0] * self.outputs[1]

    @property
    def taps(self) -> int:
        return self.kernel[0] * self.kernel[1]

    def fields(self, *names: str) -> dict[str, int]:
        pairs = {"stride": self.stride, "filter": self.kernel, "dilationFilter": self.dilation, "l1": self.image}
        return {f"{name}{side}": pairs[name][at] for name in names for at, side in ((1, "W"), (0, "H"))}


def draw_geometry(draft: Draft, least_outputs: int = 1, least_padding: int = 0, least_rows: int = 0) -> Geometry:
    """Chooses the number of windows, and then an image that has just so many, unless the image is aimed at."""
    choose, sides, aimed = draft.choose, list[tuple[int, ...]](), draft.aims.values
    for side in "HW":
        kernel = aimed.get(f"filter{side}", aimed.get(f"fetchFilter{side}", 0) + choose.between(1, 3))
        stride, dilation = (aimed.get(f"{it}{side}", choose.between(1, 2)) for it in ("stride", "dilationFilter"))
        kernel = max(kernel, 2) if dilation > 2 and f"filter{side}" not in aimed else kernel
        outputs, before, after = choose.between(least_outputs, 7), choose.between(least_padding, 2), choose.below(3)
        if (corner := aimed.get(f"leftTop{side}")) is not None:
            stride, before, outputs = 1, max(before, -corner), outputs + abs(corner) + 2
        elif side == "W":
            outputs = max(outputs, -(-least_rows // sides[0][-1]))
        window = dilation * (kernel - 1) + 1
        padded = (outputs - 1) * stride + window + choose.below(stride)
        if length := aimed.get(f"l1{side}"):
            after = max(after, window - length - before)
            padded = length + before + after
            outputs = (padded - window) // stride + 1
        after = min(after, max(padded - 1 - before, 0))
        before = min(before, padded - 1)
        sides.append((padded - before - after, kernel, stride, dilation, before, after, outputs))
    image, kernels, strides, dilations, befores, afters, counts = zip(*sides, strict=True)
    return Geometry(image, kernels, strides, dilations, (befores[1], afters[1], befores[0], afters[0]), counts)


def _describe_image(draft: Draft, geometry: Geometry, channels: int) -> None:
    """With a padding value whose effect is known."""
    dtype = draft.variant.slot()
    usable_bits = 0 if dtype.bits == 4 else dtype.bits - (dtype == BYTE and not draft.target.has_split_cores)
    draft.set(padValue=Scalar(dtype.name, -1 - draft.choose.below(1 << usable_bits) & (1 << usable_bits) - 1))
    draft.set(padList=geometry.padding, **geometry.fields("l1", "stride", "filter", "dilationFilter"))
    draft.operands["src"].least = dtype.size_of(geometry.image[0] * geometry.image[1] * channels)
    draft.keeps_defaults = True


def _load_by_fractals(draft: Draft) -> None:
    choose, aimed = draft.choose, draft.aims.values
    down = draft.pick("repeatMode", int(choose.one_in(2) or aimed.get("repeatTime", 0) > 4))
    geometry = draw_geometry(draft, 2, least_rows=2 * SIDE * aimed.get("repeatTime", 0) * down)
    planes = max(choose.between(1, 2), aimed.get("c1Index", 0) + 1, aimed.get("repeatTime", 0) * (not down))
    row, tap = choose.below(1 + geometry.rows // 4), choose.below(planes * geometry.taps)
    (out_h, out_w), (plane, tap) = divmod(row, geometry.outputs[1]), divmod(tap, geometry.taps)
    rest = -(-(geometry.rows - row) // SIDE) if down else (planes - plane) * geometry.taps - tap
    repeats = choose.between(1 + draft.aims_at("jumpStride"), max(min(4, rest), 1 + draft.aims_at("jumpStride")))
    _describe_image(draft, geometry, planes * c0(draft.variant.slot()))
    draft.set(
        leftTopH=out_h * geometry.stride[0] - geometry.padding[2],
        leftTopW=out_w * geometry.stride[1] - geometry.padding[0],
        c1Index=plane, fetchFilterH=tap // geometry.kernel[1], fetchFilterW=tap % geometry.kernel[1],
        jumpStride=choose.between(1, 3), repeatTime=repeats,
    )  # fmt: skip


def _load_by_extent(draft: Draft) -> None:
    """With the setting "for_setter", it takes whole fractals from the start of a larger image, which is padded."""
    choose, dtype, for_setter = draft.choose, draft.variant.slot(), draft.values.get("for_setter", False)
    width, to_b, checked = c0(dtype), draft.operands["dst"].space == "L0B", "extConfig" not in draft.names
    turned = not to_b and dtype.bits >= 16 and choose.one_in(3)
    # No source says what a 32-bit transpose does with the rest of a square, nor a repeat with that of a fractal.
    whole = (dtype.bits == 32 and (turned or to_b)) or for_setter
    aimed = draft.aims.values
    rows, columns = (aimed.get(f"{it}StartPt", 0) + aimed.get(f"{it}Extension", 0) for it in "mk")
    rows += (
        SIDE * (aimed.get("repeatStride", 2) * aimed.get("repeatTime", 3)) * draft.aims_at("repeatStride", "repeatTime")
    )
    geometry = draw_geometry(draft, 6 if for_setter else 4 if whole else 1, for_setter, rows + SIDE * bool(rows))
    # The vendor's own checks ask more of the overload with fields than of the packed one.
    planes = 1 if checked and not draft.target.has_split_cores else 2
    channels = (planes if whole else choose.between(1, planes)) * width
    if not whole and choose.one_in(5):
        channels = choose.pick([it for it in (4, 8, 16, 32) if it < width and (it > 4 or dtype.bits > 4)])
    channels = aimed.get("channelSize", round_up(-(-columns // geometry.taps) + SIDE, width) if columns else channels)

    def extent(axis: str, length: int, unit: int, start_unit: int) -> tuple[int, int]:
        """A start and an extent that are whole units, or that end at the edge."""
        last = max((length - aimed.get(f"{axis}Extension", unit)) // start_unit, 0)
        # Of a large image it takes the far end, where the sizes count.
        start = (last if aimed and last > 64 else choose.below(last + 1)) * start_unit * (not for_setter)
        start = aimed.get(f"{axis}StartPt", start)
        usual = min(choose.between(1, 3) * unit, (length - start) // unit * unit if whole else length - start)
        return start, aimed.get(f"{axis}Extension", usual)

    row_step = SIDE if checked and dtype.bits < 32 else 1
    m_start, tall = (0, SIDE) if for_setter else extent("m", geometry.rows, SIDE, row_step)
    k_start, wide = extent("k", channels * geometry.taps, max(width, SIDE) if whole else width, width)
    window = {"kExtension": round_up(wide, width if checked else 1), "mExtension": round_up(tall, row_step)}
    window |= {"kStartPt": k_start, "mStartPt": m_start}
    _describe_image(draft, geometry, channels)
    draft.set(channelSize=channels, enTranspose=turned, geometry=geometry, **window)
    if not checked:
        filters = geometry.fields("stride", "filter", "dilationFilter")
        draft.set(extConfig=sum(it << 16 * at for at, it in enumerate(window.values())))
        draft.set(filterConfig=sum(it << 8 * at for at, it in enumerate(filters.values())))
        _set_feature_map(draft)
        _set_padding(draft, BYTE if dtype.bits == 4 else dtype)


def _load_data(draft: Draft) -> None:
    (
        _load_2d
        if "startIndex" in draft.names
        else _load_by_fractals
        if "jumpStride" in draft.names
        else _load_by_extent
    )(draft)


def _set_feature_map(draft: Draft) -> None:
    """What a setter replaces is given a wrong value in the load, so that using it shows."""
    fields = {name: draft.values[name] for name in ("l1H", "l1W", "padList")}
    draft.before.append(call("SetFmatrix", **fields, fmatrixMode="FMATRIX_LEFT"))
    draft.set(isSetFMatrix=False, l1W=fields["l1W"] + 1, padList=(0, 0, 0, 0))


def _set_padding(draft: Draft, dtype: DType) -> None:
    value = draft.values["padValue"]
    draft.before.append(call("SetLoadDataPaddingValue", padValue=Scalar(dtype.name, value.bits), T=dtype.name))
    draft.set(isSetPadding=False, padValue=Scalar(value.dtype, value.bits ^ 1))


def _set_repeat(draft: Draft) -> None:
    choose, values, geometry = draft.choose, draft.values, draft.values["geometry"]
    across = values.get("repeatMode", choose.one_in(2) and not draft.aims_at("repeatStride", "repeatTime"))
    times = values.get("repeatTime", choose.between(2, 3))
    columns = values["channelSize"] * geometry.taps - values["kExtension"]
    room = columns // c0(draft.variant.slot()) if across else (geometry.rows - SIDE) // SIDE
    step = values.get("repeatStride", min(choose.between(1, 2), room // max(times - 1, 1)))
    draft.before.append(call("SetLoadDataRepeat", repeatStride=step, repeatTime=times, repeatMode=int(across)))
    draft.after.append(call("SetLoadDataRepeat"))


def _set_boundary(draft: Draft) -> None:
    """The image's end lies at the start of L1. Other data lies past the boundary."""
    kernel, values, image = draft.kernel, draft.values, draft.operands["src"]
    kernel.cursors["L1"] = 0
    kernel.filled("src_wrapped", "A1", image.dtype, max(image.least, 1024))
    src, columns = kernel.filled("src", "A1", image.dtype, image.least), values["channelSize"] * values["geometry"].taps
    draft.set(src=src, mExtension=2 * SIDE, kStartPt=columns - values["kExtension"])
    boundary = src.offset + draft.choose.between(1, image.least // BLOCK_BYTES * 5 // 8) * BLOCK_BYTES
    draft.before.append(call("SetLoadDataBoundary", boundaryValue=boundary))
    draft.after.append(call("SetLoadDataBoundary", boundaryValue=0))


def _through_load(use_setter: Sketch, case: CaseBuilder, aims: Aims) -> None:
    dtype = case.variant.slot() if case.variant.signature else case.choose.pick((HALF, BYTE))

    def shows(load: Variant) -> bool:
        """No 3D load takes 16-bit integers."""
        return load.form_name == "v2-a" and load.slot() == (HALF if dtype.bits == 16 and not dtype.is_float else dtype)

    draft = case.draft(case.governed(shows), aims.plus(for_setter=True))
    draft.set(setter_type=dtype)
    use_setter(draft)
    case.write(draft)


@lru_cache(maxsize=8)
def _zipped(size: int, kind: int, seed: int) -> tuple[bytes, bytes]:
    """Kinds 0 and 1 are the two dictionaries, on bytes whose frequencies fall off. Kind 2 does not shrink."""
    words = random_words(seed, size, 1)[:, 0]
    spread = 256 if kind == 2 else np.array([1, 1, 1, 1, 1, 4, 8, 64])[words >> 8 & 7]
    block = (words & 0xFF) % spread * 37 + (seed & 0xFF)
    return cube.compress(block.astype(np.uint8).tobytes(), high_sparsity=kind == 1)


def _zipped_part(blocks: list[tuple[int, int]], which: int, recipe: str, seed: int, size: int) -> bytes:
    """The blocks' index entries, or their streams."""
    return b"".join(_zipped(*it, seed >> 8)[which] for it in blocks)


def _unzip(case: CaseBuilder, aims: Aims) -> None:
    """What these calls touch follows from data, so their spec cannot size them."""
    choose, route = case.choose, case.variant.form.route
    blocks = [(choose.between(1, 4) * FRACTAL_BYTES, choose.below(3)) for _ in range(choose.between(1, 2))]
    dst = case.guarded("dst", POSITIONS[route.dst if route else "L1"], BYTE, sum(it for it, _ in blocks), None, BYTE)
    table = replace(case.in_gm("index", BYTE, 512 + GUARD_BYTES, partial(_zipped_part, blocks, 0)), size=512)
    case.add(call("LoadUnzipIndex", src=table, numOfIndexTabEntry=len(blocks)))
    for size, kind in blocks:
        src = case.in_gm("stream", BYTE, size, partial(_zipped_part, [(size, kind)], 1))
        case.add(call("LoadDataUnzip", dst=replace(dst, size=size), src=src))
        dst = replace(dst, offset=dst.offset + size)


def _conversions(draft: Draft, dtype: DType, kind: str) -> dict[str, Value]:
    choose, planar = draft.choose, kind not in _PIXEL_BYTES
    filler = to_scalar(choose.between(-9 * (dtype.kind != "unsigned"), 100), dtype)
    config: dict[str, Value] = {"cPaddingValue": filler, "paddingValueCh3": filler}
    config |= {f"paddingValueCh{at}": to_scalar(choose.below(100), dtype) for at in range(3)}
    config |= {f"dtcMeanCh{at}": choose.below(256) for at in range(3)}
    config |= {name: choose.one_in(2) for name in ("isSwapRB", "isSwapUV", "isSwapAX")}
    if dtype.is_float:
        config |= {f"dtcMinCh{at}": to_scalar(choose.between(-40, 40) / 7, HALF) for at in range(3)}
        config |= {f"dtcVarCh{at}": to_scalar(choose.pick((1, 0.5, 1 / 255, 0.0171)), HALF) for at in range(3)}
    if kind != "YUV400_U8" and choose.one_in(3):
        weights = enumerate(_TO_RGB if planar else _TO_YUV)
        config |= {"isEnableCsc": True, **{f"cscMatrixR{at // 3}C{at % 3}": it for at, it in weights}}
        config |= {f"cscBias{'In' if planar else 'Out'}{at}": it for at, it in enumerate((16, 128, 128))}
    return config


def _load_image(draft: Draft) -> None:
    choose, dtype, pixel = draft.choose, draft.variant.slot(), get_dtype("uint8_t")
    planar = draft.values.get("planar", choose.one_in(3))
    kind = "YUV420SP_U8" if planar else draft.values.get("format", choose.pick(list(_PIXEL_BYTES)))
    mode, narrow, one_line, height = choose.below(4), choose.one_in(2), choose.one_in(6), choose.between(2, 5)
    mode = draft.values.get("paddingMode", mode or int(any(it.endswith("PadSize") for it in draft.aims.values)))
    narrow, one_line = draft.values.get("cPaddingMode", narrow), draft.values.get("isSingleLineCopy", one_line)
    top, bottom = (0 if one_line or not mode else choose.below(3) for _ in "tb")
    left, right, x, y = (2 * choose.below(it) for it in (2, 2, 3, 3))
    # With 4 channels, whole rows of blocks leave no doubt about where a row starts.
    width = 8 * choose.between(1, 2) - left - right if narrow else 2 * choose.between(1, 3)
    names = ("vertSize", "topPadSize", "botPadSize", "leftPadSize", "rightPadSize", "horizStartPos", "vertStartPos")
    height, top, bottom, left, right, x, y = map(draft.pick, names, (height, top, bottom, left, right, x, y))
    width = draft.pick("horizSize", width)
    pitch = draft.pick("srcHorizSize", x + width + 2 * choose.below(3))
    if (y + height) * pitch > GM_BYTES:
        raise NoRoomError(f"{draft.variant}: GM is full")
    sizes = {"src0": (y + height) * pitch * _PIXEL_BYTES.get(kind, 1), "src1": (y + height + 1) // 2 * pitch * planar}
    planes = {
        it: replace(draft.kernel.in_gm(it, pixel, size + GUARD_BYTES), size=size) for it, size in sizes.items() if size
    }
    settings = {"paddingMode": mode, "isSingleLineCopy": one_line, "cPaddingMode": int(narrow)}
    config = {**planes, "format": kind, "U": dtype.name, **settings, **_conversions(draft, dtype, kind)}
    config |= {name: it for name, it in draft.aims.values.items() if name in get_api("SetAippFunctions").parameters}
    draft.before.append(call("SetAippFunctions", "planar" if planar else "packed", **config))


def _name_image(case: CaseBuilder, aims: Aims) -> None:
    load = case.governed(lambda it: it.slot() == case.variant.slot("U"))
    case.write(case.draft(load, aims.plus(planar="src1" in case.variant.api.arguments(case.variant.form.overload))))


SKETCHES = {
    "InitConstValue": _fill,
    "LoadData": _load_data,
    "LoadDataWithTranspose": _load_with_transpose,
    "LoadImageToLocal": _load_image,
}
SCENES = {
    "SetFmatrix": partial(_through_load, _set_feature_map),
    "SetLoadDataPaddingValue": partial(_through_load, lambda it: _set_padding(it, it.values["setter_type"])),
    "SetLoadDataRepeat": partial(_through_load, _set_repeat),
    "SetLoadDataBoundary": partial(_through_load, _set_boundary),
    "SetAippFunctions": _name_image,
    **dict.fromkeys(("LoadUnzipIndex", "LoadDataUnzip"), _unzip),
}
