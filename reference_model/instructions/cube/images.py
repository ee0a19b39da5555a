"""Image preprocessing (AIPP) on the way from GM to L1."""

import numpy as np

from reference_model.alternatives import instead
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import runs, span, write_open
from reference_model.machine.checks import require_choice
from reference_model.machine.memory import BLOCK_BYTES, Addresses, Region, whole_blocks
from reference_model.machine.site import Site
from reference_model.numerics import formats
from reference_model.numerics.alu import clamp
from reference_model.numerics.formats import Array
from reference_model.numerics.notes import Notes
from reference_model.numerics.rounding import round_float
from specs import get_dtype

_PLANAR, _XRGB, _GREY = "YUV420SP_U8", "XRGB8888_U8", "YUV400_U8"
_PIXEL_BYTES = {_PLANAR: 1, _XRGB: 4, "RGB888_U8": 3, _GREY: 1}
_CONSTANT, _NEAREST, _COPY = 0, 1, 2
_PADS = ("topPadSize", "botPadSize", "leftPadSize", "rightPadSize")


def _set_functions(site: Site) -> None:
    kind, address = require_choice(site, "format"), site.places["src0"].address
    if (kind == _PLANAR) != ("src1" in site.places) or address % {_PLANAR: 2, _XRGB: 4}.get(kind, 1):
        raise site.fatal("image-format", f"{kind} comes as {len(site.places)} planes, the first at byte {address}")
    site.core.registers.cube.image = site


def _check_crop(site: Site, config: Site, height: int) -> None:
    left, width, mode = site.number("horizStartPos"), site.number("horizSize"), config.number("paddingMode")
    even = ["horizStartPos", *(("vertStartPos", "srcHorizSize") if config.text("format") == _PLANAR else ())]
    limits = {_CONSTANT: (0, 0, 32, 32), _NEAREST: (32,) * 4}.get(mode, (height, height, width, width))
    problems = [f"{name} is odd" for name in even if site.number(name) % 2]
    problems += [
        f"{name} is above {most}" for name, most in zip(_PADS, limits, strict=True) if site.number(name) > most
    ]
    if left + width > site.number("srcHorizSize"):
        problems.append(f"the crop ends at column {left + width}, of {site.number('srcHorizSize')}")
    if problems:
        raise site.fatal("image-crop", problems[0])


def _padded(size: int, before: int, after: int, mode: int) -> Addresses:
    """For each place along one side of the output, its place in the crop."""
    at = np.arange(-before, size + after)
    if mode in (_CONSTANT, _NEAREST):
        return np.clip(at, 0, size - 1)
    edge = instead("image-steps") != "skips-edge"
    low, high = (at + before, at - after) if mode == _COPY else (-edge - at, 2 * size - 2 + edge - at)
    return np.clip(np.where(at < 0, low, np.where(at >= size, high, at)), 0, size - 1)


def _channels(site: Site, config: Site, rows: Addresses, columns: Addresses) -> list[Region]:
    """The bytes of each channel, after the swaps."""
    kind, pitch = config.text("format"), site.number("srcHorizSize")
    pixels = (rows[:, None] * pitch + columns) * _PIXEL_BYTES[kind]
    planes = [("src0", pixels)]
    if kind == _PLANAR:
        pairs = rows[:, None] // 2 * pitch + columns // 2 * 2
        planes += [("src1", pairs + (it ^ config.number("isSwapUV"))) for it in (0, 1)]
    elif kind != _GREY:
        first = config.number("isSwapAX") if kind == _XRGB else 0
        planes = [("src0", pixels + first + it) for it in ((2, 1, 0) if config.number("isSwapRB") else (0, 1, 2))]
    return [runs(site, config.places[name], starts, 1) for name, starts in planes]


def _numbers(config: Site, prefix: str) -> Array:
    return np.array([config.number(f"{prefix}{it}") for it in range(3)])


def _scalars(config: Site, *names: str) -> Array:
    scalars = [config.scalar(name) for name in names]
    return np.concatenate([formats.widen(formats.scalar_array(it), get_dtype(it.dtype)) for it in scalars])


def _convert(config: Site, pixels: Array, notes: Notes) -> Array:
    dtype, count = get_dtype(config.text("U")), pixels.shape[-1]
    if config.number("isEnableCsc") and count == 1:
        notes.add("cube-open")
    elif config.number("isEnableCsc"):
        notes.add("image-colour")
        matrix = np.array([_numbers(config, f"cscMatrixR{row}C") for row in range(3)])
        other = instead("image-colour")
        before, after = (_numbers(config, f"cscBias{it}") for it in ("In", "Out")[:: -1 if other == "swapped" else 1])
        half = 128 * (other == "nearest")
        if config.text("format") == _PLANAR:
            pixels = (pixels - before) @ matrix.T + half >> 8
        else:
            pixels = (pixels @ matrix.T + half >> 8) + after
        pixels = pixels & 255 if other == "wraps" else np.clip(pixels, 0, 255)
    if dtype.name == "uint8_t":
        return pixels
    centred = pixels - _numbers(config, "dtcMeanCh")[:count]
    if not dtype.is_float:
        return clamp(centred, dtype)
    least, factor = (_scalars(config, *(f"{it}{at}" for at in range(count))) for it in ("dtcMinCh", "dtcVarCh"))
    step = dtype if instead("image-steps") == "half-steps" else get_dtype("float")
    return round_float(round_float(round_float(centred - least, step) * factor, step), dtype)


def _load_image(site: Site) -> None:
    config, dst, ledger = site.core.registers.cube.image, site.places["dst"], site.core.device.ledger
    if config is None:
        raise site.fatal("register-set", "no image was named; call SetAippFunctions first")
    if get_dtype(config.text("U")) != dst.dtype:
        raise site.fatal("type-supported", f"dst is {dst.dtype.name}, but {config.origin} gives {config.text('U')}")
    height, width = 1 if config.number("isSingleLineCopy") else site.number("vertSize"), site.number("horizSize")
    _check_crop(site, config, height)
    mode, (top, bottom, left, right) = config.number("paddingMode"), map(site.number, _PADS)
    rows = _padded(height, top, bottom, mode) + site.number("vertStartPos")
    columns = _padded(width, left, right, mode) + site.number("horizStartPos")
    shape = rows.size, columns.size, 4 if config.number("cPaddingMode") else dst.dtype.elements_in(BLOCK_BYTES)
    size = dst.dtype.size_of(shape[0] * shape[1] * shape[2])
    whole, to = span(site, dst, whole_blocks(size)), span(site, dst, size)
    channels = _channels(site, config, rows, columns)
    count, border = len(channels), np.ones(columns.size, np.bool_) & (mode == _CONSTANT)
    border[left : left + width] = False

    def load() -> None:
        read = [Tracked.read(it, get_dtype("uint8_t"), ledger) for it in channels]
        notes, filler = Notes([("image-steps", None)]), _scalars(config, "cPaddingValue")[0]
        values, unsure = np.full(shape, filler), np.zeros(shape, np.bool_)
        pixels = np.stack([it.values for it in read], axis=-1).reshape(*shape[:2], count)
        with np.errstate(all="ignore"):
            values[..., :count] = _convert(config, pixels, notes)
        constants = _scalars(config, *(f"paddingValueCh{it}" for it in range(4)))
        values[:, border, :count] = constants[:count]
        # Both paddings claim the spare channels of the border, and a grey image may have three channels too.
        unsure[:, border, count:4] = constants[count:] != filler
        unsure[..., count:3] = True
        notes.add("cube-open", unsure | ~np.isfinite(values))
        written = np.logical_and.reduce([it.written for it in read]).reshape(*shape[:2], 1)
        marks = [it.marks for it in read if it.marks is not None]
        merged = np.bitwise_or.reduce(marks).reshape(written.shape) if marks else None
        write_open(site, whole)
        Tracked(values, np.broadcast_to(written, shape), merged).write(to, dst.dtype, ledger, notes)

    site.issue(load, (whole, "write"), *((it, "read") for it in channels))


EXECUTORS = {"SetAippFunctions": _set_functions, "LoadImageToLocal": _load_image}
