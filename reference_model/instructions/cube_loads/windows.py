"""The 3D loads, which unroll the windows of a convolution into fractals, and their setters."""

import numpy as np

from reference_model.alternatives import instead
from reference_model.arithmetic.unit import Unit, unwritten
from reference_model.arithmetic.values import Values, joined
from reference_model.cube import layouts
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, round_up
from reference_model.cube.windows import OPEN, PAD, UNUSED, Windows
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint, fixed_place, grid, span, table
from reference_model.execution.plan import Plan, Work
from reference_model.execution.works import require_inside_memory
from reference_model.instructions.open_results import leave_open, open_value
from reference_model.machine.registers import FeatureMap, Repeat
from reference_model.machine.runs import Addresses
from reference_model.record import Scalar
from specs import get_dtype


def set_feature_map(call: BoundCall, plan: Plan) -> None:
    call.choice("fmatrixMode")
    plan.sets["feature_map"] = FeatureMap(call["l1H"], call["l1W"], call["padList"])


def set_boundary(call: BoundCall, plan: Plan) -> None:
    plan.sets["boundary"] = call["boundaryValue"]


def set_repeat(call: BoundCall, plan: Plan) -> None:
    plan.sets["repeat"] = Repeat(call["repeatStride"], call["repeatTime"], bool(call["repeatMode"]))


def set_padding(call: BoundCall, plan: Plan) -> None:
    plan.sets["padding"] = call.scalar("padValue")


def load_3d(call: BoundCall, plan: Plan) -> None:
    image = FeatureMap(call["height"], call["width"], call["pads"])
    if call["isSetFMatrix"]:
        plan.sets["feature_map"] = image
    if call["isSetPadding"]:
        set_padding(call, plan)
    kernel, stride, dilation = ((call[f"{it}H"], call[f"{it}W"]) for it in ("kernel", "stride", "dilationFilter"))
    if "jumpStride" in call.args:
        _by_fractals(call, plan, Windows(image, kernel, stride, dilation, call["C0"]))
    elif call["has_work"]:
        _by_extent(call, plan, Windows(image, kernel, stride, dilation, min(call["channelSize"], call["C0"])))
    else:
        plan.report("empty-call", "a size is 0")


def _by_fractals(call: BoundCall, plan: Plan, windows: Windows) -> None:
    repeats, down, (height, width) = call["repeatTime"], call["repeatMode"], windows.kernel
    to = grid(call.places["dst"], FRACTAL_BYTES, (repeats, call["jumpStride"] * FRACTAL_BYTES))
    left, _, top, _ = windows.image.padding
    out_h, off_h = divmod(call["leftTopH"] + top, windows.stride[0])
    out_w, off_w = divmod(call["leftTopW"] + left, windows.stride[1])
    if call["cSize"] or off_h or off_w:
        return leave_open(plan, to, "cSize is set, or the corner lies between two windows")
    steps, tap_h, tap_w = np.arange(1 if down else repeats), call["fetchFilterH"], call["fetchFilterW"]
    taps = tap_h * width + tap_w + steps
    if instead("window-steps"):
        plane, step = np.divmod(tap_w * height + tap_h + steps, windows.taps)
        taps = plane * windows.taps + step % height * width + step // height
    rows = out_h * windows.outputs[1] + out_w + np.arange(SIDE * (repeats if down else 1))
    columns = ((call["c1Index"] * windows.taps + taps[:, None]) * windows.group + np.arange(windows.group)).ravel()
    return _load(call, plan, to, layouts.pack(windows.plan(rows, columns), "Zz", width=windows.group), "window-steps")


def _by_extent(call: BoundCall, plan: Plan, windows: Windows) -> None:
    dst, repeat, width, channels = call.places["dst"], call.registers.repeat, call["C0"], call["channelSize"]
    if not repeat.times:
        return None
    to_b = dst.space == "L0B"
    turned = call["enTranspose"] and not to_b
    times = (1, repeat.times) if repeat.along_columns else (repeat.times, 1)
    tall, wide = call["mExtension"] * times[0], call["kExtension"] * times[1]
    # A transposing load works on squares of 16, even where a fractal is narrower.
    shape = round_up(tall, width if to_b else SIDE), round_up(wide, SIDE if to_b or turned else width)
    to = require_inside_memory(span(dst, dst.dtype.size_of(shape[0] * shape[1])))
    if repeat.times > 1 and (call["kExtension"] % width if repeat.along_columns else call["mExtension"] % SIDE):
        return leave_open(plan, to, "the repeats are not whole fractals")
    rows, columns = (
        np.add.outer(call[f"{axis}StartPt"] + np.arange(count) * step, np.arange(call[f"{axis}Extension"])).ravel()
        for axis, count, step in (("m", times[0], repeat.stride * SIDE), ("k", times[1], repeat.stride * width))
    )
    sources, matrix = windows.plan(rows, columns), np.full(shape, UNUSED)
    sources[:, columns >= channels // windows.group * windows.group * windows.taps] = OPEN
    sources[:, columns >= channels * windows.taps] = UNUSED
    matrix[:tall, :wide] = sources
    packed = layouts.pack(matrix.T if turned else matrix, "Zn" if to_b else "Zz", width=width)
    return _load(call, plan, to, packed, "window-layout", *["window-repeats"] * (repeat.times > 1 or channels < width))


def _padding(call: BoundCall) -> Scalar | None:
    """The padding of this load, or None where its width leaves that open."""
    value = call.scalar("padValue") if call["isSetPadding"] else call.registers.padding
    if value is None:
        raise BrokenRule("register-set", "no padding value was set; call SetLoadDataPaddingValue first")
    # The older chips extend the sign of a negative byte, where they should repeat it.
    spoiled = value.dtype == "int8_t" and value.bits > 127 and not call.target.has_split_cores
    if get_dtype(value.dtype).bits == call.dtype().bits > 4 and not spoiled:
        return value
    return None if value.bits or value.ends else Scalar("uint64_t", 0, bases=value.bases)


def _load(call: BoundCall, plan: Plan, to: Footprint, sources: Addresses, *bases: str) -> None:
    """`sources` has the number in src of each element of `to`, or what stands in its place."""
    src, dtype = call.places["src"], call.dtype()
    if dtype.bits == 4:  # neighbours move together
        dtype, sources = get_dtype("uint8_t"), np.where(sources[1::2] >= 0, sources[1::2] // 2, sources[1::2])
    padding = _padding(call) if (sources == PAD).any() else None
    if padding is None:
        sources = np.where(sources == PAD, OPEN, sources)
    if (sources == OPEN).any():
        plan.report("result-open", "it loads channels past the last whole C0, or pads with a value of another width")
    size, boundary = dtype.size_of(1), call["boundary_bytes"]
    addresses = src.address + sources * size
    wraps = (sources >= 0) & (addresses >= boundary) & (0 < boundary <= src.capacity)
    stays = (sources >= 0) & ~wraps
    own = table(src, sources[stays] * size, size)
    wrapped = table(fixed_place(call, "the start of L1", "L1"), addresses[wraps] % (boundary or 1), size)
    order = sources.copy()  # in all that is read, after which come the three stand-ins
    order[stays], order[wraps] = np.split(np.arange((own.size + wrapped.size) // size), [own.size // size])

    def meaning(unit: Unit, near: Values, far: Values, pad: Values) -> Values:
        pad = pad.as_bytes(get_dtype("uint8_t"))[:size].as_elements(dtype)
        return joined(np.concatenate, [near, far, unwritten(dtype), open_value(unit, dtype), pad])[order]

    reads = own.read_as(dtype), wrapped.read_as(dtype), padding or Scalar(dtype.name, 0)
    plan.add(Work(meaning, reads, [to], bases=(*bases, *["boundary-wraps"] * bool(wrapped.size))))
