"""Loads into L1, L0A and L0B: fractals, the windows of a convolution, compressed weights and images."""

from dataclasses import replace
from typing import Any

import numpy as np

from conformance.oracles.core import Core, Step, Steps, keep
from conformance.oracles.elements import BYTE, HALF, UNDEFINED, WIDE, Array, encode, number, round_to, scaled
from conformance.oracles.memory import View, axes, up

# The codes of compressed data, read as 12 bits: below which number, their length, and what to take off to get a rank.
_CODES = ((5 << 9, 3, 0), (58 << 6, 6, 35), (480 << 3, 9, 441), (1 << 12, 12, 0))


def zz(row: Any, column: Any, columns: int, c0: int) -> Any:
    """The place of an element among fractals of 16 rows, laid out by rows."""
    return (row // 16 * up(columns, c0) + column // c0) * 16 * c0 + row % 16 * c0 + column % c0


def zn(k: Any, n: Any, columns: int, c0: int) -> Any:
    return (k // c0 * up(columns, 16) * 16 + n) * c0 + k % c0


def sparse_indices(core: Core, weights: View) -> View:
    """A hidden memory, with the index of each weight at that weight's address."""
    hidden = core.fresh("SPARSE", weights.memory.size, BYTE, weights.memory)
    return View(hidden.memory, weights.start, weights.size, BYTE)


def _fill(core: Core, call: Step) -> None:
    newer = core.target.has_split_cores
    unit = call.dst.c0 * (1 if newer and call.dst.memory.space == "L1" else 16)
    units, gap = (call.blockNum, call.dstGap) if newer else (1, 0)
    repeat, at = axes(call.repeatTimes, units * unit)
    call.dst.put(repeat * (units + gap) * unit + at, call.bits("initValue"))


def _load(core: Core, call: Step) -> None:
    if call.overload != "2d":
        _load_windows(core, call)
        return
    c0, newer = call.src.c0, core.target.name != "910a"
    i, r, c = axes(call.repeatTimes, 16, c0)
    step = -call.srcStride if call.addrMode and newer and call.dst.memory.space == "L1" else call.srcStride
    to = i * (1 + call.dstGap * newer) * 16 * c0 + (16 * c + r if call.ifTranspose else c0 * r + c)
    call.dst.copy(to, call.src, (call.startIndex + i * step) * 16 * c0 + c0 * r + c)


def _load_with_transpose(core: Core, call: Step) -> None:
    c0, side = call.src.c0, max(call.src.c0, 16)
    i, r, c = axes(call.repeatTimes, side, side)
    piece, at = np.divmod(zz(c, r, side, c0), 16 * c0)
    to = (i * (1 + call.dstGap) + piece * (1 + call.dstFracGap)) * 16 * c0 + at
    call.dst.copy(to, call.src, (call.startIndex + i * call.srcStride) * side * side + zz(r, c, side, c0))


def _load_with_sparse(core: Core, call: Step) -> None:
    at, first = np.arange(512 * call.repeatTimes), 512 * call.startIndex
    call.dst.copy(at, call.src, first + at)
    pick = np.frompyfunc(lambda byte, at: byte >> at * 2 & 3 if isinstance(byte, int) else byte, 2, 1)
    sparse_indices(core, call.dst).put(at, pick(call.idx.as_bytes.get((first + at) // 4), at % 4))


def _load_windows(core: Core, call: Step) -> None:
    if call.overload == "pro":
        extents = ("kExtension", "mExtension", "kStartPt", "mStartPt")
        filters = ("strideW", "strideH", "filterW", "filterH", "dilationFilterW", "dilationFilterH")
        call = call.changed(**{name: call.extConfig >> 16 * at & 0xFFFF for at, name in enumerate(extents)})
        call = call.changed(**{name: call.filterConfig >> 8 * at & 0xFF for at, name in enumerate(filters)})
    if call.get("isSetFMatrix"):
        core.settings["image"] = call
    if call.get("isSetPadding"):
        core.settings["padding"] = call.bits("padValue")
    dst, src, image, c0 = call.dst, call.src, core.settings["image"], call.src.c0
    (left, right, top, bottom), group = image.padList, min(call.get("channelSize", c0), c0)
    tall, wide = (call[f"filter{it}"] + 256 * call.get(f"filterSize{it}", 0) for it in "HW")
    down = (image.l1H + top + bottom - call.dilationFilterH * (tall - 1) - 1) // call.strideH + 1
    across = (image.l1W + left + right - call.dilationFilterW * (wide - 1) - 1) // call.strideW + 1
    boundary = core.settings.get("boundary", 0) * (32 if call.overload == "v1" else 1)
    if call.overload == "v1":
        i, r, c = axes(call.repeatTime, 16, c0)
        corner = (call.leftTopH + top) // call.strideH * across + (call.leftTopW + left) // call.strideW
        tap = (call.c1Index * tall + call.fetchFilterH) * wide + call.fetchFilterW
        row, column = corner + 16 * i * call.repeatMode + r, (tap + i * (1 - call.repeatMode)) * c0 + c
        to, used = (i * call.jumpStride * 16 + r) * c0 + c, row < down * across
        dst.put(to, UNDEFINED)
    else:
        row, column, to = _window_places(core, call)
        used = (row < down * across) & (column < call.channelSize // group * group * tall * wide)
    h = row // across * call.strideH + column // group // wide % tall * call.dilationFilterH - top
    w = row % across * call.strideW + column // group % wide * call.dilationFilterW - left
    at = ((column // (group * tall * wide) * image.l1H + h) * image.l1W + w) * group + column % group
    to, at, used, inside = np.broadcast_arrays(to, at, used, (h >= 0) & (h < image.l1H) & (w >= 0) & (w < image.l1W))
    dst.put(to[used & ~inside], core.settings.get("padding", UNDEFINED))
    to, at = to[used & inside], at[used & inside]
    laps = (src.start + at * src.dtype.bits // 8) // (boundary or src.memory.size)  # past it, reading goes on at 0
    for lap in np.unique(laps):
        dst.copy(to[laps == lap], replace(src, start=src.start - lap * boundary), at[laps == lap])


def _window_places(core: Core, call: Step) -> tuple[Array, Array, Array]:
    """The rows and columns of the unrolled matrix, and where they go. The rest of their fractals is undefined."""
    c0, repeat = call.src.c0, core.settings.get("repeat")
    rows, columns = (call[f"{it}StartPt"] + np.arange(call[f"{it}Extension"]) for it in "mk")
    if repeat and repeat.repeatMode:
        columns = (np.arange(repeat.repeatTime)[:, None] * repeat.repeatStride * c0 + columns).ravel()
    elif repeat:
        rows = (np.arange(repeat.repeatTime)[:, None] * repeat.repeatStride * 16 + rows).ravel()
    (r, c), m, k = axes(len(rows), len(columns)), len(rows), len(columns)
    if call.dst.memory.space == "L0B":
        to, size = zn(r, c, k, c0), up(m, c0) * c0 * up(k, 16) * 16
    elif call.enTranspose:
        to, size = zz(c, r, up(m, 16) * 16, c0), up(m, 16) * up(k, 16) * 256
    else:
        to, size = zz(r, c, k, c0), up(m, 16) * 16 * up(k, c0) * c0
    call.dst.put(np.arange(size), UNDEFINED)
    return rows[r], columns[c], to


def _expanded(stream: list[int]) -> list[int]:
    """One engine's share of a block. After 40 bytes of header, each packet of 64 bits gives up to 64 bytes."""
    runs = [(0, 1), (0, 2)] + ([(1, 1)] if stream[0] == 0xA8 else [(0, 3), (0, 4), (1, 1), (0, 9)])
    runs += [(rank, 1) for rank in range(2, 36)]
    dictionary, size = stream[2:4] * (stream[0] == 0xA8) + stream[6:40], 128 * stream[1]
    found: list[int] = []
    for first in range(40, len(stream), 8):
        bits, stop = "".join(f"{it:08b}"[::-1] for it in stream[first : first + 8]), min(len(found) + 64, size)
        while len(found) < stop:
            code = int(bits[:12].ljust(12, "0"), 2)
            length, skipped = next(it[1:] for it in _CODES if code < it[0])
            if length > len(bits):
                break
            rank, times = runs[(code >> 12 - length) - skipped] if length < 12 else (0, 0)
            found, bits = found + ([dictionary[rank]] * times or [code & 255]), bits[length:]
    return found


def _unzip(core: Core, call: Step) -> None:
    """Four engines take turns: 32 bytes of the stream, and 64 of the block."""
    entry = core.queues["unzip index"].popleft()
    if any(entry[4:]):  # no source says whether this offset is added to src
        call.dst.fill(UNDEFINED)
        return
    pieces = call.src.as_bytes.get(np.arange((entry[0] + 256 * (entry[1] & 1)) * 128).reshape(-1, 4, 32))
    for engine in range(4):
        share = pieces[:, engine].ravel().tolist()
        at = np.arange(len(share := _expanded(share) if entry[1] & 128 else share))
        call.dst.as_bytes.put((at // 64 * 4 + engine) * 64 + at % 64, share)


def _load_index(core: Core, call: Step) -> None:
    core.queues["unzip index"].extend(call.src.as_bytes.get(np.arange(8 * call.numOfIndexTabEntry).reshape(-1, 8)))


def _with_border(length: int, before: int, after: int, mode: int) -> Array:
    """The source of each place in a padded line; -1 for the constant."""
    line = list(range(length))
    head, tail = line[:before], line[length - after :]
    if mode < 2:
        return np.array([0 if mode else -1] * before + line + [length - 1 if mode else -1] * after)
    return np.array(head + line + tail if mode == 2 else head[::-1] + line + tail[::-1])


def _channels(c: Step, y: Array, x: Array, pitch: int) -> list[Array]:
    size = {"XRGB8888_U8": 4, "RGB888_U8": 3}.get(c.format, 1)
    pixel = [c.src0.as_bytes.get((y * pitch + x) * size + it) for it in range(size)]
    if c.format == "YUV420SP_U8":
        pixel += [c.src1.as_bytes.get(y // 2 * pitch + x - x % 2 + (it ^ c.isSwapUV)) for it in (0, 1)]
    else:
        pixel = (pixel[1:] if size == 4 and c.isSwapAX else pixel[:3])[:: -1 if c.isSwapRB else 1]
    if c.isEnableCsc:
        from_yuv = c.format == "YUV420SP_U8"  # each direction has a bias on its YUV side alone
        given = [it - c[f"cscBiasIn{at}"] * from_yuv for at, it in enumerate(pixel)]
        sums = (sum(c[f"cscMatrixR{row}C{at}"] * it for at, it in enumerate(given)) for row in range(3))
        pixel = [np.clip(it // 256 + c[f"cscBiasOut{row}"] * (not from_yuv), 0, 255) for row, it in enumerate(sums)]
    return [np.array([_converted(c, at, it) for it in range(256)], object)[x.astype(int)] for at, x in enumerate(pixel)]


def _converted(c: Step, channel: int, value: int) -> Any:
    centred = value - c[f"dtcMeanCh{channel}"]
    if c.U != "half":
        return value if c.U == "uint8_t" else min(max(centred, -128), 127) % 256
    least, factor = (number(c.bits(f"{it}{channel}"), HALF) for it in ("dtcMinCh", "dtcVarCh"))
    return encode(round_to(scaled(WIDE.sub(centred, least), factor), HALF), HALF)


def _load_image(core: Core, call: Step) -> None:
    c = core.settings["aipp"]
    y = _with_border(1 if c.isSingleLineCopy else call.vertSize, call.topPadSize, call.botPadSize, c.paddingMode)
    y, x = y[:, None], _with_border(call.horizSize, call.leftPadSize, call.rightPadSize, c.paddingMode)
    pixels = np.full((len(y), len(x), 4 if c.cPaddingMode else call.dst.c0), c.bits("cPaddingValue"), object)
    channels = _channels(c, call.vertStartPos + y.clip(0), call.horizStartPos + x.clip(0), call.srcHorizSize)
    pixels[..., : len(channels)] = np.stack(channels, axis=-1)
    pixels[(y < 0) | (x < 0), :4] = [c.bits(f"paddingValueCh{at}") for at in range(4)]
    call.dst.put(np.arange(pixels.size), pixels.ravel())


STEPS: Steps = {
    "InitConstValue": _fill,
    "LoadData": _load,
    "LoadDataWithTranspose": _load_with_transpose,
    "LoadDataWithSparse": _load_with_sparse,
    "LoadUnzipIndex": _load_index,
    "LoadDataUnzip": _unzip,
    "LoadImageToLocal": _load_image,
    "SetAippFunctions": keep("aipp"),
    "SetFmatrix": keep("image"),
    "SetLoadDataRepeat": keep("repeat"),
    "SetLoadDataBoundary": lambda core, call: core.settings.update(boundary=call.boundaryValue),
    "SetLoadDataPaddingValue": lambda core, call: core.settings.update(padding=call.bits("padValue")),
}
