"""The 3D loads, which unroll the windows of a convolution into the rows of a matrix."""

from dataclasses import dataclass

import numpy as np

from reference_model.alternatives import instead
from reference_model.cube import layouts
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0, round_up
from reference_model.instructions.addressing import leave_open, pipe_of, runs, span, write_open
from reference_model.machine.cube_registers import FeatureMap
from reference_model.machine.memory import BLOCK_BYTES, Addresses, Region
from reference_model.machine.site import Site
from reference_model.record import Scalar
from specs import UsageError, get_dtype

# In a plan, what stands in place of the number of a source element.
PAD, OPEN, UNUSED = -1, -2, -3
_PRO_FIELDS = {
    "extConfig": (16, ("kExtension", "mExtension", "kStartPt", "mStartPt")),
    "filterConfig": (8, ("strideW", "strideH", "filterW", "filterH", "dilationFilterW", "dilationFilterH")),
}


@dataclass(frozen=True)
class Windows:
    """Pairs are (height, width). The feature map is [C1][H][W][group]."""

    image: FeatureMap
    kernel: tuple[int, ...]
    stride: tuple[int, ...]
    dilation: tuple[int, ...]
    group: int

    @property
    def outputs(self) -> tuple[int, int]:
        left, right, top, bottom = self.image.padding
        padded = self.image.height + top + bottom, self.image.width + left + right
        down, across = (
            (size - dilation * (kernel - 1) - 1) // stride + 1
            for size, kernel, stride, dilation in zip(padded, self.kernel, self.stride, self.dilation, strict=True)
        )
        return down, across

    @property
    def rows(self) -> int:
        return self.outputs[0] * self.outputs[1]

    @property
    def taps(self) -> int:
        return self.kernel[0] * self.kernel[1]

    def plan(self, rows: Addresses, columns: Addresses) -> Addresses:
        """The source element of each of these places in the unrolled matrix."""
        left, _, top, _ = self.image.padding
        out_h, out_w = np.divmod(rows[:, None], self.outputs[1])
        plane, tap = np.divmod(columns // self.group, self.taps)
        h = out_h * self.stride[0] + tap // self.kernel[1] * self.dilation[0] - top
        w = out_w * self.stride[1] + tap % self.kernel[1] * self.dilation[1] - left
        inside = (h >= 0) & (h < self.image.height) & (w >= 0) & (w < self.image.width)
        element = ((plane * self.image.height + h) * self.image.width + w) * self.group + columns % self.group
        return np.where(rows[:, None] < self.rows, np.where(inside, element, PAD), UNUSED)


def load_3d(site: Site) -> None:
    narrow = site.places["src"].dtype.bits < 16 and not site.target.has_split_cores
    if site.places["dst"].memory.space == "L0B" and (site.call.overload == "v1" or narrow):
        raise UsageError(f"{site.origin}: this 3D load to L0B is not modelled, as no source gives its layout")
    pipe_of(site)
    registers, fields = site.core.registers.cube, _fields(site)
    if fields.get("isSetFMatrix"):
        registers.feature_map = FeatureMap(fields["l1H"], fields["l1W"], site.words("padList"))
    if fields.get("isSetPadding"):
        registers.padding = site.scalar("padValue")
    if (image := registers.feature_map) is None:
        raise site.fatal("register-set", "no feature map was set; call SetFmatrix first")
    kernel = tuple(fields[f"filter{it}"] + 256 * fields.get(f"filterSize{it}", 0) for it in "HW")
    stride, dilation = (tuple(fields[name + it] for it in "HW") for name in ("stride", "dilationFilter"))
    first = site.call.overload == "v1"
    sizes = [image.height, image.width, *kernel]
    if not first and not all([*sizes, *(fields[it] for it in ("channelSize", "kExtension", "mExtension"))]):
        return site.report("empty-call", "a size is 0")
    if not all(sizes + [*stride] + [*dilation] * first) or fields.get("enSmallK") or fields.get("fMatrixCtrl"):
        raise site.fatal("window-shape", "a size or a step is 0, or enSmallK or fMatrixCtrl is set")
    width = c0(site.places["src"].dtype)
    windows = Windows(image, kernel, stride, dilation, min(fields.get("channelSize", width), width))
    if min(windows.outputs) < 1:
        raise site.fatal("window-shape", f"a filter of {kernel} with dilation {dilation} does not fit {image}")
    return (_first_version if first else _second_version)(site, windows, fields)


def _fields(site: Site) -> dict[str, int]:
    fields = {name: int(value) for name, value in site.args.items() if isinstance(value, int)}
    for packed, (bits, names) in _PRO_FIELDS.items():
        if packed in fields:
            fields |= {name: fields[packed] >> bits * at & (1 << bits) - 1 for at, name in enumerate(names)}
    return fields


def _first_version(site: Site, windows: Windows, fields: dict[str, int]) -> None:
    repeat = np.arange(fields["repeatTime"])
    to = runs(site, site.places["dst"], repeat * fields["jumpStride"] * FRACTAL_BYTES, FRACTAL_BYTES)
    left, _, top, _ = windows.image.padding
    out_h, off_h = divmod(fields["leftTopH"] + top, windows.stride[0])
    out_w, off_w = divmod(fields["leftTopW"] + left, windows.stride[1])
    start = (out_h, out_w, fields["fetchFilterH"], fields["fetchFilterW"])
    if not all(0 <= at < size for at, size in zip(start, windows.outputs + windows.kernel, strict=True)):
        raise site.fatal("window-shape", f"it starts at window {start[:2]} and tap {start[2:]}, outside the matrix")
    if fields["cSize"] or off_h or off_w:
        return leave_open(site, to, "cSize is set, or the corner lies between two windows", "MTE1")
    row, down = out_h * windows.outputs[1] + out_w, fields["repeatMode"]
    tap = fields["c1Index"] * windows.taps + start[2] * windows.kernel[1] + start[3]
    taps = tap + np.arange(1 if down else repeat.size)
    if instead("window-steps"):
        height, width = windows.kernel
        plane, step = np.divmod(taps - tap + start[3] * height + start[2], windows.taps)
        taps = (fields["c1Index"] + plane) * windows.taps + step % height * width + step // height
    rows = row + np.arange(SIDE * (repeat.size if down else 1))
    columns = (taps[:, None] * windows.group + np.arange(windows.group)).ravel()
    plan = layouts.pack(windows.plan(rows, columns), "Zz", width=windows.group)
    return _issue(site, to, plan, ["window-steps"], boundary_unit=BLOCK_BYTES)


def _check_multiples(site: Site, windows: Windows, fields: dict[str, int]) -> None:
    dtype, columns = site.places["src"].dtype, fields["channelSize"] * windows.taps
    width, spare = c0(dtype), fields["channelSize"] % c0(dtype)
    if fields["kStartPt"] >= columns or fields["mStartPt"] >= windows.rows:
        raise site.fatal("window-shape", f"it starts outside the unrolled matrix, of {windows.rows} by {columns}")
    steps = {
        "kStartPt": width,
        "kExtension": width if fields["kStartPt"] + fields["kExtension"] < columns else 1,
        "mExtension": SIDE if fields["mStartPt"] + fields["mExtension"] < windows.rows and dtype.bits < 32 else 1,
    }
    for name, step in steps.items():
        if fields[name] % step:
            raise site.fatal("window-multiple", f"{name} is {fields[name]}; allowed here: multiples of {step}")
    if spare not in (0, 8, 16, 32, 4 * (dtype.bits > 4)):
        raise site.fatal("window-multiple", f"channelSize leaves {spare} channels past the last whole {width}")
    many = not spare and fields["channelSize"] > width and dtype.bits > 4
    if many and site.call.overload == "v2" and site.has_rule("window-channels"):
        raise site.fatal("window-channels", f"channelSize is {fields['channelSize']}, and C0 is {width}")


def _second_version(site: Site, windows: Windows, fields: dict[str, int]) -> None:
    dst, dtype, repeat = site.places["dst"], site.places["src"].dtype, site.core.registers.cube.repeat
    width, to_b = c0(dtype), dst.memory.space == "L0B"
    turned = bool(fields["enTranspose"]) and not to_b
    if turned and dtype.bits < 16:
        raise site.fatal("load-transpose", f"enTranspose is set for {dtype.name}")
    _check_multiples(site, windows, fields)
    if not repeat.times:
        return None
    times = (1, repeat.times) if repeat.along_columns else (repeat.times, 1)
    tall, wide = fields["mExtension"] * times[0], fields["kExtension"] * times[1]
    # A transposing load works on squares of 16, even where a fractal is narrower.
    shape = round_up(tall, width if to_b else SIDE), round_up(wide, SIDE if to_b or turned else width)
    to = span(site, dst, dtype.size_of(shape[0] * shape[1]))
    if repeat.times > 1 and (fields["kExtension"] % width if repeat.along_columns else fields["mExtension"] % SIDE):
        return leave_open(site, to, "the repeats are not whole fractals", "MTE1")
    rows, columns = (
        (fields[f"{axis}StartPt"] + np.arange(count)[:, None] * repeat.stride * unit + np.arange(length)).ravel()
        for axis, count, unit in (("m", times[0], SIDE), ("k", times[1], width))
        for length in [fields[f"{axis}Extension"]]
    )
    channels, plan = fields["channelSize"], np.full(shape, UNUSED)
    placed = windows.plan(rows, columns)
    placed[:, columns >= channels // windows.group * windows.group * windows.taps] = OPEN
    placed[:, columns >= channels * windows.taps] = UNUSED
    plan[:tall, :wide] = placed
    packed = layouts.pack(plan.T if turned else plan, "Zn" if to_b else "Zz", width=width)
    return _issue(site, to, packed, ["window-layout", *["window-repeats"] * (repeat.times > 1 or channels < width)])


def _padding_value(site: Site) -> Scalar | None:
    """The padding as an element of this load, or None where its width leaves that open."""
    value, dtype = site.core.registers.cube.padding, site.places["src"].dtype
    if value is None:
        raise site.fatal("register-set", "no padding value was set; call SetLoadDataPaddingValue first")
    if not value.bits:
        return Scalar("uint8_t", 0)
    # The older chips extend the sign of a negative byte, where they should repeat it.
    spoiled = value.dtype == "int8_t" and value.bits > 127 and not site.target.has_split_cores
    return value if get_dtype(value.dtype).bits == dtype.bits > 4 and not spoiled else None


def _issue(site: Site, to: Region, plan: Addresses, bases: list[str], boundary_unit: int = 1) -> None:
    src = site.places["src"]
    size = src.dtype.size_of(1)
    if src.dtype.bits == 4:
        plan = np.where(plan[1::2] >= 0, plan[1::2] // 2, plan[1::2])
    padding = _padding_value(site) if (plan == PAD).any() else None
    if padding is None:
        plan = np.where(plan == PAD, OPEN, plan)
    if (plan == OPEN).any():
        site.report("result-open", "it loads channels past the last whole C0, or pads with a value of another width")
    addresses = to.addresses().reshape(-1, size)
    padded, unknown, unused, copied = (
        Region(to.memory, addresses[it].ravel()) if it.any() else None
        for it in (plan == PAD, plan == OPEN, plan == UNUSED, plan >= 0)
    )
    origin = None
    if copied:
        origin, wraps = _source(site, (plan[plan >= 0, None] * size + np.arange(size)).ravel(), boundary_unit)
        bases = bases + ["boundary-wraps"] * wraps
    mark = sum(map(site.basis_mark, bases))

    def load() -> None:
        if copied and origin:
            copied.copy_from(origin, mark)
        if padded and padding:
            padded.fill(padding, mark)
        if unknown:
            write_open(site, unknown)
        if unused:
            unused.forget()

    site.issue(load, (to, "write"), (origin, "read"), pipe="MTE1")


def _source(site: Site, offsets: Addresses, boundary_unit: int) -> tuple[Region, bool]:
    """The bytes that are read, and whether any lies past the boundary."""
    src, boundary = site.places["src"], site.core.registers.cube.boundary * boundary_unit
    addresses = offsets + src.address
    if 0 < boundary <= src.address:
        raise site.fatal("boundary-range", f"src starts at byte {src.address}, and the boundary is {boundary}")
    beyond = addresses >= boundary if 0 < boundary <= src.memory.size else np.zeros(offsets.shape, np.bool_)
    site.require_extent(src, int(offsets[~beyond].max(initial=-1)) + 1)
    addresses[beyond] %= boundary or 1
    return Region(src.memory, addresses), bool(beyond.any())
