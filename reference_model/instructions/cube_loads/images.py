"""Image preprocessing (AIPP) on the way from GM to L1."""

import numpy as np

from reference_model.alternatives import instead
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint, span, table
from reference_model.execution.plan import Plan, Work
from reference_model.execution.works import require_inside_memory
from reference_model.instructions.open_results import open_value
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.runs import Addresses
from reference_model.numerics.alu import clamp
from reference_model.numerics.formats import Array
from reference_model.numerics.notes import Notes
from reference_model.numerics.rounding import round_float
from specs import get_dtype

_CONSTANT, _NEAREST, _COPY = 0, 1, 2


def name_image(call: BoundCall, plan: Plan) -> None:
    plan.sets["image"] = call


def _padded(size: int, before: int, after: int, mode: int) -> Addresses:
    """For each place along one side of the output, its place in the crop."""
    at = np.arange(-before, size + after)
    if mode in (_CONSTANT, _NEAREST):
        return np.clip(at, 0, size - 1)
    edge = instead("image-steps") != "skips-edge"
    low, high = (at + before, at - after) if mode == _COPY else (-edge - at, 2 * size - 2 + edge - at)
    return np.clip(np.where(at < 0, low, np.where(at >= size, high, at)), 0, size - 1)


def _channels(image: BoundCall, rows: Addresses, columns: Addresses, pitch: int) -> list[Footprint]:
    """The bytes of each channel, after the swaps."""
    size, first = image["pixel_bytes"], image.places["src0"]
    pixels = (rows[:, None] * pitch + columns) * size
    if size > 1:
        pixels += image["isSwapAX"] * (size == 4)
        return [table(first, pixels + it, 1) for it in ((2, 1, 0) if image["isSwapRB"] else (0, 1, 2))]
    pairs, chroma = rows[:, None] // 2 * pitch + columns // 2 * 2, (0, 1) * image["is_planar"]
    return [
        table(first, pixels, 1),
        *(table(image.places["src1"], pairs + (it ^ image["isSwapUV"]), 1) for it in chroma),
    ]


def _numbers(image: BoundCall, prefix: str, count: int = 3) -> Array:
    return np.array([image[f"{prefix}{it}"] for it in range(count)])


def _other_colours(image: BoundCall, pixels: Array) -> Array:
    matrix, other = np.array([_numbers(image, f"cscMatrixR{row}C") for row in range(3)]), instead("image-colour")
    bias_in, bias_out = (_numbers(image, f"cscBias{it}") for it in ("In", "Out")[:: -1 if other == "swapped" else 1])
    before, after = (bias_in, 0) if image["is_planar"] else (0, bias_out)
    pixels = ((pixels - before) @ matrix.T + 128 * (other == "nearest") >> 8) + after
    return np.asarray(pixels & 255 if other == "wraps" else np.clip(pixels, 0, 255))


def _converted(image: BoundCall, pixels: Array, notes: Notes) -> Array:
    dtype, count = image.dtype("U"), pixels.shape[-1]
    if image["isEnableCsc"]:
        notes.add("cube-open" if count == 1 else "image-colour")
        pixels = pixels if count == 1 else _other_colours(image, pixels)
    if dtype.kind == "unsigned":
        return pixels
    centred = pixels - _numbers(image, "dtcMeanCh", count)
    if not dtype.is_float:
        return clamp(centred, dtype)
    least, factor = (_numbers(image, it, count) for it in ("dtcMinCh", "dtcVarCh"))
    step = dtype if instead("image-steps") == "half-steps" else get_dtype("float")
    return round_float(round_float(round_float(centred - least, step) * factor, step), dtype)


def load_image(call: BoundCall, plan: Plan) -> None:
    image, dst = call.registers.image, call.places["dst"]
    if image.dtype("U") != dst.dtype:
        raise BrokenRule("type-supported", f"dst is {dst.dtype.name}, but SetAippFunctions gave {image.types['U']}")
    mode, left, width = call["padding_mode"], call["leftPadSize"], call["horizSize"]
    rows = _padded(call["crop_height"], call["topPadSize"], call["botPadSize"], mode) + call["vertStartPos"]
    columns = _padded(width, left, call["rightPadSize"], mode) + call["horizStartPos"]
    shape = rows.size, columns.size, 4 if image["cPaddingMode"] else dst.dtype.elements_in(BLOCK_BYTES)
    to = require_inside_memory(span(dst, dst.dtype.size_of(shape[0] * shape[1] * shape[2])))
    border = np.full(columns.size, mode == _CONSTANT)
    border[left : left + width] = False

    def meaning(unit: Unit, *read: Values) -> Values:
        channels, count = [unit.exactly(it).reshape(*shape[:2], 1) for it in read], len(read)
        notes, filler, constants = Notes(), image["cPaddingValue"], _numbers(image, "paddingValueCh", 4)
        wide, unsure = np.full(shape, filler), np.zeros(shape, np.bool_)
        wide[..., :count] = _converted(image, np.concatenate([it.wide for it in channels], axis=-1), notes)
        wide[:, border, :count] = constants[:count]
        # Both paddings claim the spare channels of the border, and a grey image may have three channels too.
        unsure[:, border, count:4] = constants[count:] != filler
        unsure[..., count:3] = True
        notes.add("cube-open", unsure | ~np.isfinite(wide))
        return unit.following(unit.result(wide, dst.dtype, notes), *channels)

    plan.add(Work(meaning, _channels(image, rows, columns, call["srcHorizSize"]), [to], bases=("image-steps",)))
    if rest := -to.size % BLOCK_BYTES:
        plan.add(Work(open_value, [], [span(dst, rest, to.size)]))
