"""The loads into L1, L0A and L0B, and the setters that govern them."""

from dataclasses import dataclass
from functools import lru_cache, partial
from math import isqrt
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft, NoRoomError
from conformance.strategies.kernel import BYTE, GM_BYTES, GUARD_BYTES, HALF, POSITIONS, call, with_guards
from conformance.strategies.recipes import random_words
from reference_model import cube
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0, round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar
from reference_model.record import Scalar, Value
from specs import get_api, get_dtype
from specs.schema import DType

_SMALL_FILTERS = 256  # a flag adds this to a side of the filter
_WIDEST_IMAGE = (1 << 15) - 256  # with its padding, it still has the last corner
_PIXEL_BYTES = {"RGB888_U8": 3, "XRGB8888_U8": 4, "YUV400_U8": 1}
# BT.601 in 8 fraction bits, each way.
_TO_RGB = (298, 0, 409, 298, -100, -208, 298, 516, 0)
_TO_YUV = (66, 129, 25, -38, -74, 112, 112, -94, -18)


def _fill(draft: Draft) -> None:
    draft.draw("repeatTimes", {(1, 3): 1})
    most = 20 if draft.operands["dst"].space == "L1" else 3
    draft.draw("blockNum", {(1, most): 1, (0, 0): int(not draft.target.has_split_cores)})  # there it is ignored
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
        kernel = self.kernel[0] % _SMALL_FILTERS, self.kernel[1] % _SMALL_FILTERS
        pairs = {"stride": self.stride, "filter": kernel, "dilationFilter": self.dilation, "l1": self.image}
        return {f"{name}{side}": pairs[name][at] for name in names for at, side in ((1, "W"), (0, "H"))}


def draw_geometry(draft: Draft, least_outputs: int = 1, least_padding: int = 0, **wanted: int) -> Geometry:
    """Chooses the number of windows, and then an image that has just so many, unless the image is aimed at.

    `wanted` has fields of a load, or the "outputs" or the padding "before" or "after" of a side, such as "outputsW".
    """
    choose, sides, aimed = draft.choose, list[tuple[int, ...]](), {**wanted, **draft.aims.values}
    pads = draft.values["padList"] if draft.aims_at("padList") else None
    for side, other, at in (("H", "W", 2), ("W", "H", 0)):
        kernel = aimed.get(f"filter{side}", aimed.get(f"fetchFilter{side}", 0) + choose.between(1, 3))
        kernel += _SMALL_FILTERS * aimed.get(f"filterSize{side}", 0)
        stride, dilation = (aimed.get(f"{it}{side}", choose.between(1, 2)) for it in ("stride", "dilationFilter"))
        dilation = aimed.get(f"dilationFilter{side}", 1 if kernel > 8 else dilation)
        kernel = max(kernel, 2) if dilation > 2 and f"filter{side}" not in aimed else kernel
        outputs, before, after = choose.between(least_outputs, 7), choose.between(least_padding, 2), choose.below(3)
        outputs = aimed.get(f"outputs{side}", outputs)
        stride = aimed.get(f"stride{side}", 1 if outputs > 7 else stride)
        before, after = aimed.get(f"before{side}", before), aimed.get(f"after{side}", after)
        before, after = pads[at : at + 2] if pads else (before, after)
        if (corner := aimed.get(f"leftTop{side}")) is not None:
            stride, before, outputs = 1, max(before, -corner), outputs + abs(corner) + 2
        window = dilation * (kernel - 1) + 1
        padded = (outputs - 1) * stride + window + choose.below(stride)
        is_narrow = max(aimed.get(f"l1{other}", 0), abs(aimed.get(f"leftTop{other}", 0))) > 1024
        length = aimed.get(f"l1{side}") or (1 if is_narrow else max(padded - before - after, 1))
        if corner is not None and length > _WIDEST_IMAGE:
            length, after = _WIDEST_IMAGE + window, 255
        after = max(after, window - length - before)
        if kernel == 1 and "kStartPt" in draft.names:  # where it cannot matter, it may be 0
            dilation = aimed.get(f"dilationFilter{side}", dilation - 1)
        outputs = (length + before + after - window) // stride + 1
        sides.append((length, kernel, stride, dilation, before, after, outputs))
    image, kernels, strides, dilations, befores, afters, counts = zip(*sides, strict=True)
    return Geometry(image, kernels, strides, dilations, (befores[1], afters[1], befores[0], afters[0]), counts)


def _with_rows(rows: int, *, last_alone: bool) -> dict[str, int]:
    """At least so many windows. Where only the last ones are loaded, the others may lie in the padding."""
    if rows <= 64:
        return {"outputsH": 2, "outputsW": -(-rows // 2)} if rows else {}
    across = isqrt(rows)
    down = -(-rows // across)
    return {"outputsH": down, "outputsW": across} | ({"beforeH": down - 3, "afterH": 0} if last_alone else {})


def _with_taps(taps: int, *, exactly: bool = False) -> dict[str, int]:
    """A filter of at least so many. The rows of a large one lie in the padding, but for the last few."""
    across = next(it for it in range(isqrt(taps), 0, -1) if not (exactly and taps % it))
    down = -(-taps // across)
    across, down = (255, -(-taps // 255)) if across > 255 else (across, down)
    large, own = divmod(down, _SMALL_FILTERS)
    padding = {"beforeH": min(down - 3, 255), "afterH": 0} if taps > 256 and not exactly else {}
    return {"filterW": across, "filterH": own, "filterSizeH": large, **padding}


def _describe_image(draft: Draft, geometry: Geometry, channels: int) -> None:
    """With a padding value whose effect is known."""
    dtype = draft.variant.slot()
    usable_bits = 0 if dtype.bits == 4 else dtype.bits - (dtype == BYTE and not draft.target.has_split_cores)
    draft.set(padValue=Scalar(dtype.name, -1 - draft.choose.below(1 << usable_bits) & (1 << usable_bits) - 1))
    draft.set(padList=geometry.padding, **geometry.fields("l1", "stride", "filter", "dilationFilter"))
    draft.set(filterSizeH=geometry.kernel[0] >= _SMALL_FILTERS, filterSizeW=geometry.kernel[1] >= _SMALL_FILTERS)
    draft.operands["src"].least = dtype.size_of(geometry.image[0] * geometry.image[1] * channels)
    draft.keeps_defaults = True


def _load_by_fractals(draft: Draft) -> None:
    choose, aimed = draft.choose, draft.aims.values
    down = draft.pick("repeatMode", int(choose.one_in(2) or aimed.get("repeatTime", 0) > 4))
    geometry = draw_geometry(draft, 2, **_with_rows(2 * SIDE * aimed.get("repeatTime", 0) * down, last_alone=False))
    planes = max(
        choose.between(1, 1 + (max(geometry.image) < 1024)),
        aimed.get("c1Index", 0) + 1,
        aimed.get("repeatTime", 0) * (not down),
    )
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


def _wanted_geometry(draft: Draft, width: int, channels: int) -> tuple[dict[str, int], int]:
    """What the aims at a 3Dv2 load ask of its image, and the channels that it then has."""
    aimed = draft.aims.values
    rows, columns = (aimed.get(f"{it}StartPt", 0) + aimed.get(f"{it}Extension", 0) for it in "mk")
    if draft.aims_at("repeatStride", "repeatTime"):
        steps = aimed.get("repeatStride", 1) * (aimed.get("repeatTime", 2) - 1) + 1
        rows, columns = (0, steps * width) if draft.values["repeatMode"] else (steps * SIDE, 0)
    is_odd_down, is_odd_across = aimed.get("mExtension", 0) % SIDE, aimed.get("kExtension", 0) % width
    if is_odd_down:  # such an extent must end at the edge
        wanted = {"outputsH": 1, "outputsW": rows, "beforeH": 0, "afterH": 0, "beforeW": 0, "afterW": 0}
    else:
        wanted = _with_rows(rows + SIDE * ("mStartPt" in aimed), last_alone="mExtension" not in aimed and rows > 1024)
    least = 4 if draft.variant.slot().bits > 4 else 8
    if is_odd_across:
        return wanted | _with_taps(max(columns // least, 1), exactly=True), least
    if (channels := aimed.get("channelSize", channels)) > 256:
        wanted = dict.fromkeys(("l1H", "l1W", "filterH", "filterW", "strideH", "strideW"), 1) | wanted
        wanted |= dict.fromkeys(("beforeH", "afterH", "beforeW", "afterW"), 2)
    elif columns:
        channels = aimed.get("channelSize", width)
        wanted |= _with_taps(-(-(columns + 2 * max(width, SIDE) * ("kStartPt" in aimed)) // channels))
    for side in (it for it in "HW" if aimed.get(f"filterSize{it}") and f"filter{it}" not in aimed):
        wanted[f"filter{side}"] = draft.choose.below(2)
        wanted |= {"beforeH": 0, "afterH": 250} if side == "H" else {}  # kStartPt reaches only its first rows
    is_long = max(aimed.get("l1H", 0), aimed.get("l1W", 0)) > 1024
    return wanted, aimed.get("channelSize", least if is_long else channels)


def _image_before(draft: Draft) -> dict[str, int]:
    """Now and then the size of the last load's image, so that only the padding in the register must change."""
    last = next((it.args for it in reversed(draft.kernel.calls) if "l1H" in it.args), {})
    sides = {name: it for name in ("l1H", "l1W") if isinstance(it := last.get(name), int) and 0 < it <= SIDE}
    return sides if len(sides) == 2 and draft.choose.one_in(2) else {}


def _load_by_extent(draft: Draft) -> None:
    """With the setting "for_setter", it takes whole fractals from the start of a larger image, which is padded."""
    choose, dtype, for_setter = draft.choose, draft.variant.slot(), draft.values.get("for_setter", False)
    width, to_b, checked = c0(dtype), draft.operands["dst"].space == "L0B", "extConfig" not in draft.names
    turned, aimed = draft.pick("enTranspose", not to_b and dtype.bits >= 16 and choose.one_in(3)), draft.aims.values
    # No source says what a 32-bit transpose does with the rest of a square, nor a repeat with that of a fractal.
    whole = (dtype.bits == 32 and (turned or to_b)) or for_setter
    # The vendor's own checks ask more of the overload with fields than of the packed one.
    planes = 1 if checked and not draft.target.has_split_cores else 2
    channels = (planes if whole else choose.between(1, planes)) * width
    if not whole and choose.one_in(5):
        channels = choose.pick([it for it in (4, 8, 16, 32) if it < width and (it > 4 or dtype.bits > 4)])
    wanted, channels = _wanted_geometry(draft, width, channels)
    is_padded = for_setter or draft.aims_at("padValue", "isSetPadding")
    wanted = wanted or ({} if whole else _image_before(draft))
    geometry = draw_geometry(draft, 6 if for_setter else 4 if whole else 1, is_padded, **wanted)

    def extent(axis: str, length: int, unit: int, start_unit: int, most: int) -> tuple[int, int]:
        """A start and an extent that are whole units, or that end at the edge."""
        last = max((min(length, most) - aimed.get(f"{axis}Extension", unit)) // start_unit, 0)
        # Of a large image it takes the far end, where the sizes count. Padding shows best at the start.
        start = last if aimed and last > 64 else 0 if is_padded else choose.below(last + 1)
        start = aimed.get(f"{axis}StartPt", start * start_unit * (not for_setter))
        usual = min(choose.between(1, 3) * unit, (length - start) // unit * unit if whole else length - start)
        return start, aimed.get(f"{axis}Extension", unit if draft.aims_at("repeatTime") else usual or length - start)

    row_step = SIDE if checked and dtype.bits < 32 else 1
    m_start, tall = (0, SIDE) if for_setter else extent("m", geometry.rows, SIDE, row_step, 1 << 15)
    columns = (channels // width * width or channels) * geometry.taps  # nothing is claimed of a last, partial C0
    k_start, wide = extent("k", columns, max(width, SIDE) if whole else width, width, 1 << 16)
    window = {"kExtension": round_up(wide, width if checked else 1), "mExtension": round_up(tall, row_step)}
    window |= {"kStartPt": k_start, "mStartPt": m_start}
    _describe_image(draft, geometry, channels)
    draft.set(channelSize=channels, geometry=geometry, **window)
    if not checked:
        filters = geometry.fields("stride", "filter", "dilationFilter")
        draft.set(extConfig=sum(it << 16 * at for at, it in enumerate(window.values())))
        draft.set(filterConfig=sum(it << 8 * at for at, it in enumerate(filters.values())))


def _load_data(draft: Draft) -> None:
    if "startIndex" in draft.names:
        return _load_2d(draft)
    (_load_by_fractals if "jumpStride" in draft.names else _load_by_extent)(draft)
    has_fields, dtype = "extConfig" not in draft.names, draft.variant.slot()
    cleared = [it for it in ("isSetFMatrix", "isSetPadding") if draft.values.get(it) is False]
    if cleared and draft.target.name not in get_api("SetFmatrix").targets:  # only an earlier load can set them
        draft.values |= dict.fromkeys(cleared, True)
        draft.aims = replace(draft.aims, times=2, inherits=" ".join(cleared))
    if not draft.values.get("isSetFMatrix", has_fields):
        _set_feature_map(draft)
    if not draft.values.get("isSetPadding", has_fields):
        _set_padding(draft, draft.values.get("setter_type", BYTE if dtype.bits == 4 else dtype))
    return None


def _set_feature_map(draft: Draft) -> None:
    """What a setter replaces is given a wrong value in the load, so that using it shows."""
    fields = {name: draft.values[name] for name in ("l1H", "l1W", "padList")}
    draft.before.append(call("SetFmatrix", **fields, fmatrixMode="FMATRIX_LEFT"))
    wrong = (
        {"l1H": 0, "l1W": 0}
        if "kStartPt" in draft.names and draft.choose.one_in(2)
        else {"l1W": fields["l1W"] % 0x7FFF + 1}
    )
    draft.values |= {**wrong, "padList": (0, 0, 0, 0)}


def _set_padding(draft: Draft, dtype: DType) -> None:
    value = draft.values["padValue"]
    draft.before.append(call("SetLoadDataPaddingValue", padValue=Scalar(dtype.name, value.bits), T=dtype.name))
    draft.values["padValue"] = Scalar(draft.variant.slot().name, value.bits ^ 1)


def _load_under(case: CaseBuilder, aims: Aims, dtype: DType, **values: object) -> Draft:
    """A 3Dv2 load to show a setter. None takes 16-bit integers."""
    loaded = HALF if dtype.bits == 16 and not dtype.is_float else dtype
    load = case.governed(lambda it: it.form_name == "v2-a" and it.slot() == loaded)
    return case.draft(load, aims.plus(setter_type=dtype, **values))


def _feature_map(case: CaseBuilder, aims: Aims) -> None:
    case.write(_load_under(case, aims, case.choose.pick((HALF, BYTE)), isSetFMatrix=False))


def _padding_value(case: CaseBuilder, aims: Aims) -> None:
    case.write(_load_under(case, aims, case.variant.slot(), isSetPadding=False, for_setter=True))


def _repeat(case: CaseBuilder, aims: Aims) -> None:
    """Only along the columns can a long stride stay within an image that L1 holds."""
    choose, is_far = case.choose, aims.values.get("repeatStride", 0) > 64
    draft = _load_under(case, aims, choose.pick((HALF, BYTE)), for_setter=True, repeatMode=is_far or choose.one_in(2))
    values, geometry, is_aimed = draft.values, draft.values["geometry"], draft.aims_at("repeatStride", "repeatTime")
    times = values.get("repeatTime", 2 if is_aimed else choose.between(2, 3))
    columns = values["channelSize"] * geometry.taps - values["kExtension"]
    room = columns // c0(draft.variant.slot()) if values["repeatMode"] else (geometry.rows - SIDE) // SIDE
    step = values.get("repeatStride", min(choose.between(1, 2), room // max(times - 1, 1)))
    mode = int(values["repeatMode"])
    draft.before.append(call("SetLoadDataRepeat", repeatStride=step, repeatTime=times, repeatMode=mode))
    draft.after.append(call("SetLoadDataRepeat"))
    case.write(draft)


def _boundary(case: CaseBuilder, aims: Aims) -> None:
    """The image's end lies at the start of L1, and other data past the boundary. One beyond L1 must wrap nothing."""
    draft = _load_under(case, aims, case.choose.pick((HALF, BYTE)), for_setter=True)
    values, image, top = draft.values, draft.operands["src"], case.target.memories["L1"].size - (8 << 10)
    inside = case.choose.between(1, image.least // BLOCK_BYTES * 5 // 8) * BLOCK_BYTES
    boundary = aims.values.get("boundaryValue", round_up(max(image.least, 1024), BLOCK_BYTES) + inside)
    start = min(max(boundary - inside, 0) // BLOCK_BYTES * BLOCK_BYTES, top - round_up(image.least, BLOCK_BYTES))
    case.cursors["L1"] = 0
    if start:
        case.filled("src_wrapped", "A1", image.dtype, min(image.least, start))
    case.cursors["L1"] = start
    src, columns = case.filled("src", "A1", image.dtype, image.least), values["channelSize"] * values["geometry"].taps
    draft.set(src=src, mExtension=2 * SIDE, kStartPt=columns - values["kExtension"])
    draft.before.append(call("SetLoadDataBoundary", boundaryValue=boundary))
    draft.after.append(call("SetLoadDataBoundary", boundaryValue=0))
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
    entries = aims.values.get("numOfIndexTabEntry", len(blocks))
    if entries > len(blocks):  # they go over the same few places, and mostly hold the kind that is not compressed
        blocks = [(FRACTAL_BYTES, 2 if at < entries - 3 else choose.below(3)) for at in range(entries)]
    blocks, space, side = blocks[:entries], route.dst if route else "L1", aims.side_of("dst")
    size = sum(it for it, _ in blocks[:3])
    with case.at(side, space, with_guards(space, size, side)):
        dst = case.guarded("dst", POSITIONS[space], BYTE, size, None, BYTE, side)
    table = case.in_gm(
        "index", BYTE, (length := round_up(8 * entries, 512)) + GUARD_BYTES, partial(_zipped_part, blocks, 0)
    )
    case.add(call("LoadUnzipIndex", src=replace(table, size=length), numOfIndexTabEntry=entries))
    streams = {it: case.in_gm("stream", BYTE, it[0], partial(_zipped_part, [it], 1)) for it in dict.fromkeys(blocks)}
    for at, block in enumerate(blocks):
        start = dst.offset + sum(it for it, _ in blocks[: at % 3])
        case.add(call("LoadDataUnzip", dst=replace(dst, offset=start, size=block[0]), src=streams[block]))


def _aimed(draft: Draft, prefix: str) -> list[Any]:
    return [it for name, it in draft.aims.values.items() if name.startswith(prefix)]


def _is_dim(draft: Draft) -> bool:
    """Under a great weight, any but the darkest pixels would saturate."""
    return any(abs(it) > 512 for it in _aimed(draft, "cscMatrix"))


def _dim_pixels(recipe: str, seed: int, size: int) -> bytes:
    return (random_words(seed, size, 1) & 3).astype(np.uint8).tobytes()


def _conversions(draft: Draft, dtype: DType, kind: str) -> dict[str, Value]:
    choose, planar = draft.choose, kind not in _PIXEL_BYTES
    filler = to_scalar(choose.between(-9 * (dtype.kind != "unsigned"), 100), dtype)
    filler = draft.values.get("cPaddingValue", draft.values.get("paddingValueCh3", filler))
    config: dict[str, Value] = {"cPaddingValue": filler, "paddingValueCh3": filler}
    config |= {f"paddingValueCh{at}": to_scalar(choose.below(100), dtype) for at in range(3)}
    config |= {f"dtcMeanCh{at}": choose.below(256) for at in range(3)}
    config |= {name: choose.one_in(2) for name in ("isSwapRB", "isSwapUV", "isSwapAX")}
    if dtype.is_float:
        config |= {f"dtcMinCh{at}": to_scalar(choose.between(-40, 40) / 7, HALF) for at in range(3)}
        config |= {f"dtcVarCh{at}": to_scalar(choose.pick((1, 0.5, 1 / 255, 0.0171)), HALF) for at in range(3)}
    if kind != "YUV400_U8" and (choose.one_in(3) or _aimed(draft, "csc")):
        biases = (0, 0, 0) if planar and _is_dim(draft) else (16, 128, 128)
        weights = enumerate(_TO_RGB if planar else _TO_YUV)
        config |= {"isEnableCsc": True, **{f"cscMatrixR{at // 3}C{at % 3}": it for at, it in weights}}
        config |= {f"cscBias{'In' if planar else 'Out'}{at}": it for at, it in enumerate(biases)}
    return config


def _load_image(draft: Draft) -> None:
    choose, dtype, pixel = draft.choose, draft.variant.slot(), get_dtype("uint8_t")
    planar = draft.values.get("planar", choose.one_in(3))
    kinds = list(_PIXEL_BYTES)[: 2 if _aimed(draft, "csc") else None]
    kind = "YUV420SP_U8" if planar else draft.values.get("format", choose.pick(kinds))
    mode, narrow, one_line, height = choose.below(4), choose.one_in(2), choose.one_in(6), choose.between(2, 5)
    is_bordered = bool(_aimed(draft, "paddingValue"))
    mode = 0 if is_bordered else mode
    mode = draft.values.get("paddingMode", mode or int(any(it.endswith("PadSize") for it in draft.aims.values)))
    narrow, one_line = draft.values.get("cPaddingMode", narrow), draft.values.get("isSingleLineCopy", one_line)
    top, bottom = (0 if one_line or not mode else choose.below(3) for _ in "tb")
    left, right, x, y = (2 * choose.below(it) for it in (2, 2, 3, 3))
    left = 2 if is_bordered else left
    # With 4 channels, whole rows of blocks leave no doubt about where a row starts.
    width = 8 * choose.between(1, 2) - left - right if narrow else 2 * choose.between(1, 3)
    names = ("vertSize", "topPadSize", "botPadSize", "leftPadSize", "rightPadSize", "horizStartPos", "vertStartPos")
    height, top, bottom, left, right, x, y = map(draft.pick, names, (height, top, bottom, left, right, x, y))
    width = draft.pick("horizSize", width)
    pitch = draft.pick("srcHorizSize", x + width + 2 * choose.below(3))
    if (y + height) * pitch > GM_BYTES:
        raise NoRoomError(f"{draft.variant}: GM is full")
    sizes = {"src0": (y + height) * pitch * _PIXEL_BYTES.get(kind, 1), "src1": (y + height + 1) // 2 * pitch * planar}
    data, in_gm = _dim_pixels if _is_dim(draft) else None, draft.kernel.in_gm
    planes = {it: replace(in_gm(it, pixel, size + GUARD_BYTES, data), size=size) for it, size in sizes.items() if size}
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
    "SetFmatrix": _feature_map,
    "SetLoadDataPaddingValue": _padding_value,
    "SetLoadDataRepeat": _repeat,
    "SetLoadDataBoundary": _boundary,
    "SetAippFunctions": _name_image,
    **dict.fromkeys(("LoadUnzipIndex", "LoadDataUnzip"), _unzip),
}
