"""The 3D loads, and the setters that they read."""

from dataclasses import dataclass

from conformance.strategies.cube import loads
from conformance.strategies.cube.stage import BYTE, HALF, CubeStage
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0, round_up
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Scalar, Tensor, Value
from specs import get_dtype
from specs.schema import DType

_LOADED_AS = {"int16_t": "half", "uint16_t": "half"}  # no 3D load takes these


@dataclass(frozen=True)
class Geometry:
    """Pairs are (height, width)."""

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


def draw_geometry(stage: CubeStage, *, least_outputs: int = 1, least_padding: int = 0) -> Geometry:
    """Chooses the number of windows, and then an image that has just so many."""
    choose, sides = stage.choose, []
    for _ in "HW":
        kernel, stride, dilation = choose.between(1, 3), choose.between(1, 2), choose.between(1, 2)
        outputs, before, after = choose.between(least_outputs, 7), choose.between(least_padding, 2), choose.below(3)
        padded = (outputs - 1) * stride + dilation * (kernel - 1) + 1 + choose.below(stride)
        after = min(after, max(padded - 1 - before, 0))
        before = min(before, padded - 1)
        sides.append((padded - before - after, kernel, stride, dilation, before, after, outputs))
    image, kernels, strides, dilations, befores, afters, counts = zip(*sides, strict=True)
    return Geometry(image, kernels, strides, dilations, (befores[1], afters[1], befores[0], afters[0]), counts)


def _pad_value(stage: CubeStage, dtype: DType) -> Scalar:
    """A value whose effect is known."""
    bits = loads.any_scalar(stage, dtype).bits
    if dtype.name == "int8_t" and not stage.target.has_split_cores:
        bits &= 127
    return Scalar(dtype.name, 0 if dtype.bits == 4 else bits)


def _image(stage: CubeStage, geometry: Geometry, dtype: DType, channels: int) -> Tensor:
    return stage.filled("src", "A1", dtype, dtype.size_of(geometry.image[0] * geometry.image[1] * channels))


def _first_version(stage: CubeStage) -> None:
    choose, dtype, geometry = stage.choose, stage.dtype(), draw_geometry(stage, least_outputs=2)
    planes, down, jump = choose.between(1, 2), choose.one_in(2), choose.between(1, 3)
    row, tap = choose.below(1 + geometry.rows // 4), choose.below(planes * geometry.taps)
    repeats = choose.between(1, min(4, -(-(geometry.rows - row) // SIDE) if down else planes * geometry.taps - tap))
    (out_h, out_w), (plane, tap) = divmod(row, geometry.outputs[1]), divmod(tap, geometry.taps)
    stage.test(
        src=_image(stage, geometry, dtype, planes * c0(dtype)),
        dst=stage.judged("L0A", dtype, ((repeats - 1) * jump + 1) * FRACTAL_BYTES),
        padList=geometry.padding, padValue=_pad_value(stage, dtype),
        leftTopH=out_h * geometry.stride[0] - geometry.padding[2],
        leftTopW=out_w * geometry.stride[1] - geometry.padding[0],
        c1Index=plane, fetchFilterH=tap // geometry.kernel[1], fetchFilterW=tap % geometry.kernel[1],
        jumpStride=jump, repeatMode=int(down), repeatTime=repeats,
        **geometry.fields("l1", "stride", "filter", "dilationFilter"),
    )  # fmt: skip


def _extent(stage: CubeStage, length: int, unit: int, start_unit: int, *, whole: bool) -> tuple[int, int]:
    """A start and an extent that are whole units, or that end at the edge."""
    start = stage.choose.below(max((length - unit) // start_unit + 1, 1)) * start_unit
    extent = stage.choose.between(1, 3) * unit
    return start, min(extent, (length - start) // unit * unit if whole else length - start)


def _second_version(stage: CubeStage, dtype: DType, overload: str, space: str, setter: str = "") -> None:
    choose, width = stage.choose, c0(dtype)
    turned = space == "L0A" and dtype.bits >= 16 and choose.one_in(3)
    # No source says what a 32-bit transpose does with the rest of a square, nor a repeat with that of a fractal.
    whole = (dtype.bits == 32 and (turned or space == "L0B")) or bool(setter)
    geometry = draw_geometry(stage, least_outputs=6 if setter else 4 if whole else 1, least_padding=int(bool(setter)))
    checked = overload == "v2"  # the vendor's own checks ask more of this overload than of the packed one
    planes = 1 if checked and not stage.target.has_split_cores else 2
    channels = (planes if whole else choose.between(1, planes)) * width
    if not whole and choose.one_in(5):
        channels = choose.pick([it for it in (4, 8, 16, 32) if it < width and (it > 4 or dtype.bits > 4)])
    row_step = SIDE if checked and dtype.bits < 32 else 1
    m_start, tall = _extent(stage, geometry.rows, SIDE, row_step, whole=whole)
    k_start, wide = _extent(stage, channels * geometry.taps, max(width, SIDE) if whole else width, width, whole=whole)
    tall, wide, times = round_up(tall, row_step), round_up(wide, width if checked else 1), [1, 1]
    if setter:
        m_start, tall, k_start = 0, SIDE, 0
    if setter == "SetLoadDataRepeat":
        across, step = choose.one_in(2), choose.below(2)
        room = (channels * geometry.taps - wide) // width if across else (geometry.rows - tall) // SIDE
        times[across] = choose.between(2, 3)
        step = min(step + 1, room // (times[across] - 1))
        stage.test(repeatStride=step, repeatTime=times[across], repeatMode=int(across))
    if setter == "SetLoadDataBoundary":
        src, m_start, tall = _wrapped_image(stage, geometry, dtype, channels), 0, 2 * SIDE
        k_start = channels * geometry.taps - wide
    else:
        src = _image(stage, geometry, dtype, channels)
    square = turned or space == "L0B"
    size = round_up(tall * times[0], width if space == "L0B" else SIDE) * round_up(
        wide * times[1], SIDE if square else width
    )
    args: dict[str, Value] = {"dst": stage.judged(space, dtype, dtype.size_of(size)), "src": src}
    args |= {"channelSize": channels, "enTranspose": turned}
    window = {"kExtension": wide, "mExtension": tall, "kStartPt": k_start, "mStartPt": m_start}
    filters = geometry.fields("stride", "filter", "dilationFilter")
    pad = _pad_value(stage, stage.dtype() if setter == "SetLoadDataPaddingValue" else dtype)
    by_setters = overload == "pro"
    if by_setters or setter == "SetFmatrix":
        stage.call("SetFmatrix", **geometry.fields("l1"), padList=geometry.padding, fmatrixMode="FMATRIX_LEFT")
    if by_setters or setter == "SetLoadDataPaddingValue":
        pad = Scalar(BYTE.name, 0) if dtype.bits == 4 else pad
        stage.call("SetLoadDataPaddingValue", padValue=pad, T=pad.dtype)
    if by_setters:
        args["extConfig"] = sum(it << 16 * at for at, it in enumerate(window.values()))
        args["filterConfig"] = sum(it << 8 * at for at, it in enumerate(filters.values()))
    else:
        args |= window | filters | geometry.fields("l1") | {"padList": geometry.padding, "padValue": pad}
        # What the setter replaces is given a wrong value, so that using it shows.
        if setter == "SetFmatrix":
            args |= {"isSetFMatrix": False, "l1W": geometry.image[1] + 1, "padList": (0, 0, 0, 0)}
        if setter == "SetLoadDataPaddingValue":
            args |= {"isSetPadding": False, "padValue": Scalar(dtype.name, pad.bits ^ 1)}
    stage.call("LoadData", overload, **args)
    if setter == "SetLoadDataRepeat":
        stage.test()
    if setter == "SetLoadDataBoundary":
        stage.test(boundaryValue=0)


def _wrapped_image(stage: CubeStage, geometry: Geometry, dtype: DType, channels: int) -> Tensor:
    """An image whose end lies at the start of L1. Other data lies past the boundary."""
    blocks = dtype.size_of(geometry.image[0] * geometry.image[1] * channels) // BLOCK_BYTES
    stage.start_at("L1", 0)
    stage.filled("src_wrapped", "A1", dtype, max(blocks * BLOCK_BYTES, 1024))
    src = _image(stage, geometry, dtype, channels)
    stage.test(boundaryValue=src.offset + stage.choose.between(1, blocks * 5 // 8) * BLOCK_BYTES)
    return src


def _load_data(stage: CubeStage) -> None:
    overload = stage.variant.form.overload
    if overload == "2d":
        loads.load_2d(stage)
    elif overload == "v1":
        _first_version(stage)
    else:
        _second_version(stage, stage.dtype(), overload, loads.route_of(stage).dst)


def _setter(stage: CubeStage) -> None:
    dtype = stage.dtype() if stage.variant.signature else stage.choose.pick((HALF, BYTE))
    _second_version(stage, get_dtype(_LOADED_AS.get(dtype.name, dtype.name)), "v2", "L0A", stage.variant.api.name)


BUILDERS = {
    "LoadData": _load_data,
    **dict.fromkeys(("SetFmatrix", "SetLoadDataBoundary", "SetLoadDataRepeat", "SetLoadDataPaddingValue"), _setter),
}
