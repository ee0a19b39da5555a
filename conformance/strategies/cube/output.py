"""The ways out of L0C, and the setters that they read."""

from collections.abc import Sequence

import numpy as np

from conformance.strategies.cube import data
from conformance.strategies.cube.loads import maybe_atomic
from conformance.strategies.cube.stage import BYTE, FLOAT, HALF, INT32, CubeStage
from conformance.strategies.recipes import random_words
from conformance.strategies.template import Source
from reference_model.cube import quant_word
from reference_model.cube.layouts import SIDE, round_up
from reference_model.cube.words import RELU_BIT, Words
from reference_model.instructions.cube.fixpipe import mode_for
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.numerics.literals import to_scalar
from reference_model.numerics.quantisation import FIXPIPE_DROPS
from reference_model.record import Tensor, Value
from specs import get_dtype
from specs.schema import DType

WORD = get_dtype("uint64_t")
# Powers of two meet ties, and the others have bits among the 13 that Fixpipe drops.
_SIGNIFICANDS = (1.0, 1.0, 1.5, 1.25, -1.0, 1.1, 1.9999999, -1.3)


def _word(dice: int, src: DType, dst: DType, *, shifts: bool, offset: int | None = None) -> int:
    """A word that keeps most results in range, from 32 random bits."""
    shift = 1 + (dice >> 3 & 7) if shifts else 0
    twos = (dice >> 6 & 7) - (3 if src.is_float else 11 - shift if dst.bits == 8 else 5)
    if offset is None:
        offset = (
            (dice >> 9 & 511) - 256 if dice >> 18 & 3 == 0 else (dice >> 9 & 31) - 16 + 128 * (dst.kind == "unsigned")
        )
    scale = _SIGNIFICANDS[dice & 7] * 2.0**twos
    return quant_word(scale, offset=offset, signed=dst.kind == "signed", shift=shift)


def _dice(count: int, seed: int) -> list[int]:
    dice: list[int] = (random_words(seed, count, 1)[:, 0] & 0xFFFFFFFF).tolist()
    return dice


def _words(count: int, src: DType, dst: DType, *, shifts: bool, offset: int | None = None, flags: int = 0) -> Source:
    return lambda _, seed: np.array(
        [_word(it, src, dst, shifts=shifts, offset=offset) | flags for it in _dice(count, seed)], np.uint64
    ).tobytes()


def _draw_layout(stage: CubeStage, layout: str, dtype: DType) -> tuple[dict[str, int], dict[str, int], int, int]:
    """The sizes, the fields about several matrices, the fractals of the source and the bytes of the result."""
    choose = stage.choose
    rows, count = choose.between(1, 32), choose.between(1, 2) if layout == "nd" else 1
    step = (
        8
        if layout == "split"
        else 1
        if layout == "nd" and choose.one_in(2) and stage.variant.api.name == "Fixpipe"
        else SIDE
    )
    columns, pitch = step * choose.between(1, 48 // step), round_up(rows, SIDE) + SIDE * choose.one_in(4)
    fractals = pitch // SIDE * -(-columns // SIDE)
    if layout == "nd":
        stride = columns + choose.below(9)
        apart = rows * stride + choose.below(9)
        size = dtype.size_of((count - 1) * apart + (rows - 1) * stride + columns)
    else:
        strip = 8 if layout == "split" else 32 if dtype.bits == 8 else SIDE
        stride, apart = whole_blocks(dtype.size_of(rows * strip)) // BLOCK_BYTES + choose.below(3), 0
        whole_strips = (columns - 1) // strip
        size = whole_strips * stride * BLOCK_BYTES + dtype.size_of(rows * (columns - whole_strips * strip))
    sizes = {"nSize": columns, "mSize": rows, "srcStride": pitch, "dstStride": stride}
    return sizes, {"ndNum": count, "srcNdStride": fractals, "dstNdStride": apart}, count * fractals, size


def _scale_table(stage: CubeStage, words: Tensor) -> None:
    size = words.size or 0
    table = stage.room("C2PIPE2GM", WORD, size)
    if stage.variant.api.name != "DataCopyToTable":
        stage.helper("DataCopyToTable", "count", dst=table, src=words, count=size // 8)
    elif stage.variant.form.overload == "count":
        stage.test(dst=table, src=words, count=size // 8)
    else:
        stage.test(dst=table, src=words, blockLen=size // 128)
    stage.call("SetFixPipeConfig", preData=table)


def _out_of_l0c(stage: CubeStage, api: str, form: str, src: DType, dst: DType) -> None:
    choose, (layout, _, by_column) = stage.choose, form.partition("-")
    stage.recipes, mode = data.CONVERSION_RECIPES, "V" * bool(by_column) + mode_for(src.name, dst.name)
    sizes, matrices, fractals, size = _draw_layout(stage, layout, dst)
    if layout == "l1" and api == "DataCopyL0C":  # the vendor's check takes every strip to have 16 columns
        strips = sizes["nSize"] // SIDE
        size = max(size, dst.size_of(sizes["mSize"] * SIDE) + (strips - 1) * sizes["dstStride"] * BLOCK_BYTES)
    lead = choose.below(8) * dst.size_of(1) * (layout == "nd")
    args: dict[str, Value] = {"dst": stage.judged("L1" if layout == "l1" else "GM", dst, size, lead=lead)}
    args |= sizes | {"quantPre": mode}
    shifts, relu = not src.is_float and choose.one_in(3), choose.one_in(3)
    word = _word(choose.below(1 << 32), src, dst, shifts=shifts) if "Q" in mode.replace("NoQ", "") else None
    if by_column:
        count = round_up(sizes["nSize"], SIDE)
        words = stage.filled("words", "C1", WORD, WORD.size_of(count), _words(count, src, dst, shifts=shifts))
        if api == "Fixpipe":
            args["cbufWorkspace"] = words
        else:
            _scale_table(stage, words)
    scale = 1 if word is None or by_column else float(Words(np.array([word], np.uint64)).scale(FIXPIPE_DROPS)[0])
    args["src"] = stage.in_l0c("src", src, fractals, dst, scale)
    if api == "Fixpipe":
        args |= {"reluEn": relu, "isChannelSplit": layout == "split", "deqScalar": word or 0}
        args |= matrices if layout == "nd" else {"config": "CFG_NZ"}
    else:
        args |= {"reluPre": int(relu), "channelSplit": layout == "split", "nz2ndEn": layout == "nd"}
        if layout == "nd":
            stage.call("SetFixpipeNz2ndFlag", **matrices)
        if word is not None and not by_column:
            stage.call("SetFixpipePreQuantFlag", config=word)
    atomic = layout != "l1" and not dst.is_float and maybe_atomic(stage, dst)
    stage.call(api, "workspace" if "cbufWorkspace" in args else "plain", **args)
    if atomic:
        stage.call("SetAtomicNone")


def _fixpipe(stage: CubeStage) -> None:
    _out_of_l0c(stage, stage.variant.api.name, stage.variant.form_name, stage.dtype("U"), stage.dtype())


def _shown_by(stage: CubeStage, forms: Sequence[str]) -> None:
    src, dst = stage.choose.pick(((INT32, HALF), (INT32, BYTE), (FLOAT, BYTE)))
    _out_of_l0c(stage, "DataCopyL0C", stage.choose.pick(forms), src, dst)


def through_scale_table(stage: CubeStage) -> None:
    _shown_by(stage, ("nd-columns", "nz-columns"))


def _half_scale(dice: int) -> int:
    return to_scalar(_SIGNIFICANDS[dice & 7] * 2.0 ** ((dice >> 6 & 7) - 6), HALF).bits


def _enhanced(stage: CubeStage) -> None:
    choose, form, src, dst = stage.choose, stage.variant.form_name, stage.dtype("U"), stage.dtype()
    bursts, length, src_gap, dst_gap = choose.between(1, 3), choose.between(1, 2), choose.below(2), choose.below(3)
    whole, by_half = dst.bits == 8 or not choose.one_in(5), form in ("deq", "vdeq")
    relu, store = not by_half and src.kind != "unsigned" and choose.one_in(3), choose.below(3) * (dst.bits == 8)
    pitch = BLOCK_BYTES if dst.bits == 8 and store < 2 else dst.size_of(SIDE)
    size = bursts * (length * (SIDE if whole else 1) * pitch + dst_gap * BLOCK_BYTES) - dst_gap * BLOCK_BYTES
    stage.recipes = data.CONVERSION_RECIPES if src != HALF else ("everyday", "ties")
    args: dict[str, Value] = {"dst": stage.judged("UB", dst, size)}
    shifts, offset = dst.name == "int16_t" or choose.one_in(3), -128 * (dst.kind == "signed") if relu else None
    if form == "vdeq":
        scales: Source = lambda _, seed: np.array([*map(_half_scale, _dice(bursts * SIDE, seed))], np.uint16).tobytes()  # noqa: E731
        args["deqTensorAddr"] = stage.filled("words", "VECIN", HALF, HALF.size_of(bursts * SIDE), scales).offset
    elif form.startswith("v"):
        words = _words(bursts * SIDE, src, dst, shifts=shifts, offset=offset, flags=relu << RELU_BIT)
        args["deqTensorAddr"] = stage.filled("words", "VECIN", WORD, WORD.size_of(bursts * SIDE), words).offset
    elif form != "none":
        dice = choose.below(1 << 32)
        args["deqValue"] = (
            _half_scale(dice) if by_half else _word(dice, src, dst, shifts=shifts, offset=offset) | relu << RELU_BIT
        )
    stage.test(
        src=stage.in_l0c("src", src, bursts * (length + src_gap), dst), blockCount=bursts, blockLen=length,
        srcStride=src_gap, dstStride=dst_gap, blockMode="BLOCK_MODE_MATRIX" if whole else "BLOCK_MODE_VECTOR",
        deqScale="DEQ_NONE" if form == "none" else form.upper(), sidStoreMode=store, isRelu=relu, **args,
    )  # fmt: skip


BUILDERS = {
    "Fixpipe": _fixpipe,
    "DataCopyL0C": _fixpipe,
    "DataCopyEnhanced": _enhanced,
    "SetFixpipeNz2ndFlag": lambda stage: _shown_by(stage, ("nd", "nd-columns")),
    "SetFixpipePreQuantFlag": lambda stage: _shown_by(stage, ("nd", "nz", "l1")),
}
