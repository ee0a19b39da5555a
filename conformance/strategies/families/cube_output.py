"""The ways out of L0C, and the setters that they read."""

from collections.abc import Callable
from functools import partial

import numpy as np

from conformance.strategies.builder import CaseBuilder, shown_by
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.families.cube_copies import draw_atomic
from conformance.strategies.kernel import HALF, POSITIONS, Converted, Kernel, call
from conformance.strategies.recipes import random_words
from conformance.strategies.template import Source
from conformance.strategies.variants import Variant, variants
from reference_model.cube import quant_word
from reference_model.cube.layouts import SIDE, round_up
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.numerics.literals import to_scalar
from reference_model.numerics.quantisation import FIXPIPE_DROPS
from reference_model.numerics.words import RELU_BIT, Words
from reference_model.record import Tensor
from specs import get_dtype
from specs.schema import DType

_WORD = get_dtype("uint64_t")
_RECIPES = ("everyday", "ties", "overflow", "whole")
# Powers of two meet ties, and the others have bits among the 13 that Fixpipe drops.
_SIGNIFICANDS = (1.0, 1.0, 1.5, 1.25, -1.0, 1.1, 1.9999999, -1.3)


def _word(src: DType, dst: DType, shifts: bool, offset: int | None, flags: int, dice: int) -> int:
    """A word that keeps most results in range, from 32 random bits."""
    shift = 1 + (dice >> 3 & 7) if shifts else 0
    twos = (dice >> 6 & 7) - (3 if src.is_float else 11 - shift if dst.bits == 8 else 5)
    if offset is None:
        near_zero = (dice >> 9 & 31) - 16 + 128 * (dst.kind == "unsigned")
        offset = near_zero if dice >> 18 & 3 else (dice >> 9 & 511) - 256
    scale = _SIGNIFICANDS[dice & 7] * 2.0**twos
    return quant_word(scale, offset=offset, signed=dst.kind == "signed", shift=shift) | flags


def _half_scale(dice: int) -> int:
    return to_scalar(_SIGNIFICANDS[dice & 7] * 2.0 ** ((dice >> 6 & 7) - 6), HALF).bits


def _each(make: Callable[[int], int], dtype: DType) -> Source:
    def source(recipe: str, seed: int, size: int) -> bytes:
        dice = random_words(seed, dtype.elements_in(size), 1)[:, 0] & 0xFFFFFFFF
        return np.array([make(it) for it in dice.tolist()], f"uint{dtype.bits}").tobytes()

    return source


def scale_word(src: DType, dst: DType, dice: int) -> int:
    """A word with a scale and an offset alone."""
    return _word(src, dst, False, None, 0, dice)


def scale_words(src: DType, dst: DType) -> Source:
    return _each(partial(scale_word, src, dst), _WORD)


def copy_to_table(kernel: Kernel, copy: Variant, name: str, size: int, data: Source) -> Tensor:
    """Fills the bias table or the Fixpipe buffer by a copy under test."""
    assert copy.form.route is not None
    source, space = copy.slot("U"), copy.form.route.dst
    size = round_up(size, unit := kernel.target.memories[space].alignment)
    origin, count = kernel.filled(name, "C1", source, size, data), source.elements_in(size)
    table = kernel.room(POSITIONS[space], copy.slot(), copy.slot().size_of(count))
    length = {"count": count} if "count" in copy.api.arguments(copy.form.overload) else {"blockLen": size // unit}
    kernel.add(call(copy.api.name, copy.form.overload, dst=table, src=origin, **length))
    return table


def _draw_layout(draft: Draft, layout: str) -> None:
    choose, dst = draft.choose, draft.operands["dst"]
    least = 1 + draft.aims_at("dstStride")
    rows = draft.pick("mSize", choose.between(least, max(min(32, draft.values.get("srcStride", 32)), least)))
    count = draft.pick("ndNum", choose.between(1, 2)) if layout == "nd" else 1
    any_width = layout == "nd" and "ndNum" in draft.names and choose.one_in(2)
    step = 8 if layout == "split" else 1 if any_width else SIDE
    strip = 8 if layout == "split" else 32 if dst.dtype.bits == 8 else SIDE
    # A stride counts from the second strip on.
    first = SIDE if draft.aims_at("srcStride") else strip * (layout != "nd" and draft.aims_at("dstStride"))
    columns = draft.pick("nSize", first + step * choose.between(1, (48 - first) // step))
    pitch = draft.pick("srcStride", round_up(rows, SIDE) + SIDE * choose.one_in(4))
    if layout == "nd":
        stride = draft.pick("dstStride", columns + choose.below(9))
        fractals, apart = pitch // SIDE * -(-columns // SIDE), rows * stride + choose.below(9)
        draft.set(srcNdStride=min(fractals, 512), dstNdStride=apart if count > 1 else min(apart, 0xFFFF))
    else:
        stride = draft.pick("dstStride", whole_blocks(dst.dtype.size_of(rows * strip)) // BLOCK_BYTES + choose.below(3))
    if layout == "l1" and "nz2ndEn" in draft.names:  # the vendor's check takes every strip to have 16 columns
        dst.least = dst.dtype.size_of(rows * SIDE) + (columns // SIDE - 1) * stride * BLOCK_BYTES
    draft.operands["src"].least = draft.variant.slot("U").size_of(count * pitch * round_up(columns, SIDE))
    draft.set(nSize=columns, mSize=rows, srcStride=pitch, dstStride=stride, nz2ndEn=layout == "nd")
    draft.set(config="CFG_ROW_MAJOR" if layout == "nd" else "CFG_NZ")
    draft.set(isChannelSplit=layout == "split", channelSplit=layout == "split")


def _fixpipe(draft: Draft) -> None:
    """Fixpipe has arguments for what DataCopy takes from registers. The setting "table_copy" fills its table."""
    choose, src, dst = draft.choose, draft.variant.slot("U"), draft.variant.slot()
    (layout, _, by_column), by_registers = draft.variant.form_name.partition("-"), "nz2ndEn" in draft.names
    _draw_layout(draft, layout)
    call_so_far, relu, scale = draft.bound(), choose.one_in(3), 1.0
    make_word = partial(_word, src, dst, not src.is_float and choose.one_in(3), None, 0)
    draft.set(quantPre=call_so_far["column_mode" if by_column else "scalar_mode"], reluEn=relu, reluPre=int(relu))
    if by_registers and layout == "nd":
        fields = {name: draft.values[name] for name in ("ndNum", "srcNdStride", "dstNdStride")}
        draft.before.append(call("SetFixpipeNz2ndFlag", **fields))
    size, words = _WORD.size_of(round_up(draft.values["nSize"], SIDE)), _each(make_word, _WORD)
    if by_column and by_registers:
        copies = (it for it in variants("DataCopyToTable", draft.target.name) if it.slot() == _WORD)
        table = copy_to_table(draft.kernel, draft.values.get("table_copy") or next(copies), "words", size, words)
        draft.before.append(call("SetFixPipeConfig", preData=table))
    elif by_column:
        draft.set(cbufWorkspace=draft.kernel.filled("words", "C1", _WORD, size, words))
    elif call_so_far["is_scaled"]:
        draft.set(deqScalar=make_word(choose.below(1 << 32)))
        draft.before += [call("SetFixpipePreQuantFlag", config=draft.values["deqScalar"])] * by_registers
        scale = float(Words(np.array([draft.values["deqScalar"]], np.uint64)).scale(FIXPIPE_DROPS)[0])
    draft.operands["src"].data, draft.recipes, draft.keeps_defaults = Converted(dst, scale), _RECIPES, True
    if not dst.is_float:
        draw_atomic(draft)


def _is_scaled(variant: Variant, *forms: str) -> bool:
    return variant.form_name in forms and (
        variant.slot().bits == 8 or variant.slot().is_float > variant.slot("U").is_float
    )


def through_scale_table(case: CaseBuilder, aims: Aims) -> None:
    found = [it for it in variants("DataCopyL0C", case.target.name) if _is_scaled(it, "nd-columns", "nz-columns")]
    case.write(case.draft(case.choose.pick(found), aims.plus(table_copy=case.variant.form.route and case.variant)))


def _enhanced(draft: Draft) -> None:
    choose, form, src, dst = draft.choose, draft.variant.form_name, draft.variant.slot("U"), draft.variant.slot()
    bursts, whole, by_half = choose.between(1, 3), dst.bits == 8 or not choose.one_in(5), form in ("deq", "vdeq")
    relu = not by_half and src.kind != "unsigned" and choose.one_in(3)
    draft.set(blockCount=bursts, blockLen=choose.between(1, 2), srcStride=choose.below(2), dstStride=choose.below(3))
    draft.set(blockMode="BLOCK_MODE_MATRIX" if whole else "BLOCK_MODE_VECTOR", isRelu=relu)
    draft.set(deqScale="DEQ_NONE" if form == "none" else form.upper(), sidStoreMode=choose.below(3) * (dst.bits == 8))
    shifts, offset = dst.name == "int16_t" or choose.one_in(3), -128 * (dst.kind == "signed") if relu else None
    make, dtype = (
        (_half_scale, HALF) if by_half else (partial(_word, src, dst, shifts, offset, relu << RELU_BIT), _WORD)
    )
    if form.startswith("v"):
        size = dtype.size_of(draft.values["blockCount"] * SIDE)
        draft.set(deqTensorAddr=draft.kernel.filled("words", "VECIN", dtype, size, _each(make, dtype)).offset)
    elif form != "none":
        draft.set(deqValue=make(choose.below(1 << 32)))
    draft.operands["src"].data, draft.operands["dst"].granule = Converted(dst), BLOCK_BYTES
    draft.recipes, draft.keeps_defaults = _RECIPES[: 2 if src == HALF else None], True


SKETCHES = {"Fixpipe": _fixpipe, "DataCopyL0C": _fixpipe, "DataCopyEnhanced": _enhanced}
SCENES = {
    "SetFixpipeNz2ndFlag": shown_by(lambda it: _is_scaled(it, "nd", "nd-columns")),
    "SetFixpipePreQuantFlag": shown_by(lambda it: _is_scaled(it, "nd", "nz", "l1")),
}
