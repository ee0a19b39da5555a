"""The ways out of L0C, which convert each element by a 64-bit word of settings."""

from functools import partial

import numpy as np

from conformance.oracles.core import Core, Step, Steps, keep
from conformance.oracles.elements import FLOAT, HALF, Number, Setting, decode, fit, lifted, relu, scaled
from conformance.oracles.memory import axes, up
from specs import get_dtype
from specs.schema import DType

_WORD = get_dtype("uint64_t")
_BY_COLUMN = ("VDEQ", "VDEQ8", "VDEQ16", "VDEQF16", "VREQ8", "VQF322B8_PRE")  # the modes that have a word for each


def _clamp(x: Number, lowest: int, highest: int) -> Number:
    return min(max(x, lowest), highest)


def _narrowed(x: int, word: int) -> Number:
    return _clamp(x >> (word >> 32 & 15) + 1, -32768, 32767)


def _finished(product: Number, dst: DType, word: int) -> Number:
    if dst.is_float:
        return fit(product, dst, Setting(FLOAT, dst, saturate_floats=True))
    offset = (word >> 37 & 255) - (word >> 37 & 256)
    total = round(float(_clamp(product, -256, 255))) + offset if product == product else 0
    return _clamp(total, -128, 127) if word >> 46 & 1 else _clamp(total, 0, 255)


def fixpipe_element(s: Setting, rectifies: bool, x: Number, word: int) -> Number:
    x = relu(x) if rectifies else x
    if s.src == s.dst or (s.src.is_float and s.dst.is_float):
        return fit(x, s.dst, s)
    scale = decode(word & 0xFFFFE000, FLOAT)
    return _finished(scaled(_narrowed(x, word) if word >> 36 & 1 and not s.src.is_float else x, scale), s.dst, word)


def _fixpipe(core: Core, call: Step) -> None:
    """It is the older call, with the registers set from its own arguments."""
    row_major = call.config == "CFG_ROW_MAJOR"
    if row_major:
        core.settings["matrices"] = call
    if "cbufWorkspace" in call:
        core.settings["words"] = call.cbufWorkspace
    elif call.src.dtype != call.dst.dtype and not (call.src.dtype.is_float and call.dst.dtype.is_float):
        core.settings["word"] = call.deqScalar
    _copy_out(core, call.changed(nz2ndEn=row_major, reluPre=call.reluEn, channelSplit=call.isChannelSplit))


def _copy_out(core: Core, call: Step) -> None:
    dst, src, matrices = call.dst, call.src, core.settings["matrices"] if call.nz2ndEn else None
    i, j, c = axes(matrices.ndNum if matrices else 1, call.mSize, call.nSize)
    if matrices:
        first, to = i * matrices.srcNdStride * 256, i * matrices.dstNdStride + j * call.dstStride + c
    else:
        strip = 8 if call.channelSplit else 32 if dst.dtype.bits == 8 else 16
        width = np.minimum(strip, call.nSize - c // strip * strip)
        first, to = i, c // strip * call.dstStride * dst.c0 + j * width + c % strip
    found = src.get(first + (c // 16 * call.srcStride + j) * 16 + c % 16)
    if src.dtype != dst.dtype or call.reluPre:
        words = core.settings["words"].get(c) if call.quantPre in _BY_COLUMN else core.settings.get("word", 0)
        convert = partial(fixpipe_element, Setting(src.dtype, dst.dtype), call.reluPre)
        found = lifted(convert, dst.dtype, src.dtype, _WORD)(found, np.asarray(words, object))
    core.store(dst, to, core.code.of(found, dst.dtype))


def _to_ub_element(call: Step, x: Number, word: int) -> Number:
    dst = call.dst.dtype
    if call.deqScale in ("DEQ", "VDEQ"):
        x = scaled(x, decode(word & 0xFFFF, HALF))
    elif dst.name == "int16_t":
        x = _narrowed(x, word)
    elif call.deqScale != "DEQ_NONE":
        x = scaled(_narrowed(x, word) if word >> 36 & 1 else x, decode(word & 0xFFFFFFFF, FLOAT))
    x = relu(x) if call.isRelu else x
    return _finished(x, dst, word) if dst.bits == 8 or dst == HALF else x


def _to_ub(core: Core, call: Step) -> None:
    dst, rows = call.dst, 16 if call.blockMode == "BLOCK_MODE_MATRIX" else 1
    half = call.sidStoreMode if dst.dtype.bits == 8 else 2
    burst, fractal, r, c = axes(call.blockCount, call.blockLen, rows, 16)
    found = call.src.get((burst * (call.blockLen + call.srcStride) + fractal) * 256 + 16 * r + c)
    if call.src.dtype != dst.dtype or call.deqScale != "DEQ_NONE" or call.isRelu:
        words = np.array(call.deqValue | (dst.dtype.name == "int8_t") << 46, object)
        if call.deqScale in _BY_COLUMN:
            word = get_dtype("uint16_t") if call.deqScale == "VDEQ" else _WORD
            words = core.local("UB", word, call.deqTensorAddr).get(16 * burst + c)
        found = lifted(partial(_to_ub_element, call), dst.dtype, call.src.dtype, _WORD)(found, words)
    pitch = 16 if half == 2 else 32
    first = burst * (up(call.blockLen * rows * pitch, dst.c0) + call.dstStride) * dst.c0 + 16 * (half == 1)
    dst.put(first + (fractal * rows + r) * pitch + c, found)


STEPS: Steps = {
    "Fixpipe": _fixpipe,
    "DataCopyL0C": _copy_out,
    "DataCopyEnhanced": _to_ub,
    "SetFixpipeNz2ndFlag": keep("matrices"),
    "SetFixPipeConfig": lambda core, call: core.settings.update(words=call.preData),
    "SetFixpipePreQuantFlag": lambda core, call: core.settings.update(word=call.config),
}
