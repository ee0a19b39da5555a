"""The ways out of L0C, and the setters that they read."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from conformance.strategies.builder import CaseBuilder, shown_by
from conformance.strategies.draft import Aims, Draft, UnreachableError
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
_PERIOD_WORDS = 131  # a prime, after which a table repeats
_RECIPES = ("everyday", "ties", "overflow", "whole")
# Powers of two meet ties, and the others have bits among the 13 that Fixpipe drops.
_SIGNIFICANDS = (1.0, 1.0, 1.5, 1.25, -1.0, 1.1, 1.9999999, -1.3)
_kept_word = cache(quant_word)  # a table has hundreds, from few scales


def _word(src: DType, dst: DType, shifts: bool, offset: int | None, flags: int, dice: int) -> int:
    """A word that keeps most results in range, from 32 random bits."""
    shift = 1 + (dice >> 3 & 7) if shifts else 0
    twos = (dice >> 6 & 7) - (3 if src.is_float else 11 - shift if dst.bits == 8 else 5)
    if offset is None:
        near_zero = (dice >> 9 & 31) - 16 + 128 * (dst.kind == "unsigned")
        offset = near_zero if dice >> 18 & 3 else (dice >> 9 & 511) - 256
    scale = _SIGNIFICANDS[dice & 7] * 2.0**twos
    return _kept_word(scale) | _kept_word(0, offset=offset, signed=dst.kind == "signed", shift=shift) | flags


def _half_scale(dice: int) -> int:
    return to_scalar(_SIGNIFICANDS[dice & 7] * 2.0 ** ((dice >> 6 & 7) - 6), HALF).bits


def _each(make: Callable[[int], int], dtype: DType) -> Source:
    def source(recipe: str, seed: int, size: int) -> bytes:
        dice = random_words(seed, min(count := dtype.elements_in(size), _PERIOD_WORDS), 1)[:, 0] & 0xFFFFFFFF
        return np.resize(np.array([make(it) for it in dice.tolist()], f"uint{dtype.bits}"), count).tobytes()

    return source


def scale_word(src: DType, dst: DType, dice: int) -> int:
    """A word with a scale and an offset alone."""
    return _word(src, dst, False, None, 0, dice)


def scale_words(src: DType, dst: DType) -> Source:
    return _each(partial(scale_word, src, dst), _WORD)


def copy_to_table(kernel: Kernel, copy: Variant, aims: Aims, size: int, data: Source) -> Tensor:
    """Fills the bias table or the Fixpipe buffer by a copy under test, which has these aims."""
    assert copy.form.route is not None
    source, space = copy.slot("U"), copy.form.route.dst
    size = round_up(size, unit := kernel.target.memories[space].alignment)
    count = aims.values.get("count", held := source.elements_in(size))
    with kernel.at(aims.side_of("src"), "L1", size):
        origin = kernel.filled("table", "C1", source, size, data)
    with kernel.at(aims.side_of("dst"), space, size := copy.slot().size_of(held)):
        kernel.cursors.setdefault(space, 0 if size > 512 else kernel.choose.below(4) * 128)
        table = kernel.room(POSITIONS[space], copy.slot(), size)
    length = {"count": count} if copy.form.overload == "count" else {"blockLen": source.size_of(held) // unit}
    kernel.add(call(copy.api.name, copy.form.overload, dst=table, src=origin, **length))
    return table


def table_columns(copy: Variant, aims: Aims, name: str) -> dict[str, int]:
    """The columns that use all that such a copy brings, as the value of that name."""
    assert copy.form.route is not None
    unit = copy.slot("U").elements_in(copy.target.memories[copy.form.route.dst].alignment)
    units = aims.values.get("blockLen", aims.values.get("count", 0) // unit)
    return {name: units * unit} if units else {}


def _draw_layout(draft: Draft, layout: str) -> None:
    """A stride counts from the second row, strip or matrix on, and a short one leaves room for few elements."""
    choose, dst, aimed = draft.choose, draft.operands["dst"], draft.aims.values
    is_nd, is_large = layout == "nd", any(aimed.get(it, 0) > 64 for it in ("nSize", "mSize", "ndNum"))
    strip = 8 if layout == "split" else 32 if dst.dtype.bits == 8 else SIDE
    tallest = aimed.get("dstStride", 32) * BLOCK_BYTES // dst.dtype.size_of(strip) if not is_nd else 32
    tallest = 1 if "dstNdStride" in aimed else min(tallest, aimed.get("srcStride", 32), SIDE if is_large else 32)
    rows = draft.pick("mSize", max(choose.between(1, max(tallest, 1)), 1 + (is_nd and "dstStride" in aimed)))
    count = draft.pick("ndNum", choose.between(1, 1 if is_large or "srcStride" in aimed else 2)) if is_nd else 1
    widest = min(aimed.get(it, 48) for it in ("dstStride", "dstNdStride")) if is_nd else 48
    widest = min(widest, SIDE * aimed.get("srcNdStride", 3), SIDE if is_large else 48)
    any_width = is_nd and (("ndNum" in draft.names and choose.one_in(2)) or widest < SIDE)
    step = 8 if layout == "split" else 1 if any_width else SIDE
    first = SIDE if "srcStride" in aimed else strip * (not is_nd and "dstStride" in aimed)
    columns = draft.pick("nSize", first + step * choose.between(1, max((min(widest, 48) - first) // step, 1)))
    has_gap = choose.one_in(4) and not (is_large or aimed.get("unitFlag"))
    pitch = draft.pick("srcStride", round_up(rows, SIDE) + SIDE * has_gap)
    fractals, strips = pitch // SIDE * -(-columns // SIDE), -(-columns // SIDE)
    if is_nd:
        stride = draft.pick("dstStride", columns + choose.below(9))
        apart = (rows - 1) * stride + columns + choose.below(9)
        fractals = draft.pick("srcNdStride", min(fractals, 512))
        apart = draft.pick("dstNdStride", apart if count > 1 else min(apart, 0xFFFF))
        overlaps = (rows > 1 and stride < columns) or (count > 1 and apart < columns)
    else:
        stride = draft.pick("dstStride", whole_blocks(dst.dtype.size_of(rows * strip)) // BLOCK_BYTES + choose.below(3))
        overlaps = columns > strip and stride * BLOCK_BYTES < dst.dtype.size_of(rows * strip)
    if overlaps and stride and aimed.get("dstNdStride", 1):  # of a stride of 0, the model itself says why
        raise UnreachableError(f"{draft.variant}: it would write the same bytes twice")
    if layout == "l1" and "nz2ndEn" in draft.names and stride < 4096:  # the vendor's check takes strips of 16 columns
        dst.least = dst.dtype.size_of(rows * SIDE) + (columns // SIDE - 1) * stride * BLOCK_BYTES
    held = (count - 1) * fractals * SIDE + (strips - 1) * pitch + round_up(rows, SIDE)
    held = held if is_large or pitch > 64 else max(held, count * strips * pitch)  # the gap after the last strip too
    draft.operands["src"].least = draft.variant.slot("U").size_of(held * SIDE)


def _fixpipe(draft: Draft) -> None:
    """Fixpipe has arguments for what DataCopy takes from registers. The setting "table" is a copy and its aims."""
    choose, src, dst = draft.choose, draft.variant.slot("U"), draft.variant.slot()
    (layout, _, by_column), by_registers = draft.variant.form_name.partition("-"), "nz2ndEn" in draft.names
    _draw_layout(draft, layout)
    known, relu, scale = draft.bound(), choose.one_in(3), 1.0
    make_word = partial(_word, src, dst, not src.is_float and choose.one_in(3), None, 0)
    draft.set(quantPre=known["column_mode" if by_column else "scalar_mode"], reluEn=relu, reluPre=int(relu))
    if by_registers and layout == "nd":
        fields = {name: draft.values[name] for name in ("ndNum", "srcNdStride", "dstNdStride")}
        draft.before.append(call("SetFixpipeNz2ndFlag", **fields))
    size, words = _WORD.size_of(round_up(draft.values["nSize"], SIDE)), _each(make_word, _WORD)
    if by_column and by_registers:
        copies = (it for it in variants("DataCopyToTable", draft.target.name) if it.slot() == _WORD)
        copy, aims = draft.values.get("table", (None, Aims()))
        table = copy_to_table(draft.kernel, copy or next(copies), aims, size, words)
        draft.before.append(call("SetFixPipeConfig", preData=table, isUnitFlag=aims.values.get("isUnitFlag", False)))
    elif by_column:
        draft.set(cbufWorkspace=draft.staged("cbufWorkspace", "C1", _WORD, size, words))
    elif known["is_scaled"]:
        draft.set(deqScalar=make_word(choose.below(1 << 32)))
        draft.before += [call("SetFixpipePreQuantFlag", config=draft.values["deqScalar"])] * by_registers
        scale = float(Words(np.array([draft.values["deqScalar"]], np.uint64)).scale(FIXPIPE_DROPS)[0])
    if is_flagged := bool(draft.values.get("unitFlag")):  # the flags that the call leaves would hold a later Mmad back
        whole = Tensor("CO1", src.name, 0, src.size_of(SIDE * SIDE))
        draft.after.append(call("SetFixPipeConfig", preData=whole, isUnitFlag=True))
    draft.operands["src"].data, draft.recipes = Converted(dst, scale, is_flagged), _RECIPES
    draft.keeps_defaults = True
    if not dst.is_float:
        draw_atomic(draft)


def _is_scaled(variant: Variant, *forms: str) -> bool:
    return variant.form_name in forms and (
        variant.slot().bits == 8 or variant.slot().is_float > variant.slot("U").is_float
    )


def through_scale_table(case: CaseBuilder, aims: Aims) -> None:
    """The aims are those of the copy into the Fixpipe buffer, or of the setter that names it."""
    found = [it for it in variants("DataCopyL0C", case.target.name) if _is_scaled(it, "nd-columns", "nz-columns")]
    copy = case.variant if case.variant.form.route else None
    first, last = (it.replace("preData", "dst") for it in (aims.first, aims.last))
    values = {
        "table": (copy, Aims(aims.values, last, first=first)),
        **(table_columns(copy, aims, "nSize") if copy else {}),
    }
    case.write(case.draft(case.choose.pick(found), Aims(values, times=aims.times)))


def _enhanced(draft: Draft) -> None:
    choose, form, src, dst = draft.choose, draft.variant.form_name, draft.variant.slot("U"), draft.variant.slot()
    bursts, by_half = choose.between(1, 3), form in ("deq", "vdeq")
    whole = dst.bits == 8 or not (draft.is_tightest or choose.one_in(5))
    relu = draft.pick("isRelu", not by_half and src.kind != "unsigned" and choose.one_in(3))
    draft.set(blockCount=bursts, blockLen=choose.between(1, 2), srcStride=choose.below(2), dstStride=choose.below(3))
    draft.set(blockMode="BLOCK_MODE_MATRIX" if whole else "BLOCK_MODE_VECTOR")
    draft.set(sidStoreMode=choose.below(3) * (dst.bits == 8))
    shifts, offset = dst.name == "int16_t" or choose.one_in(3), -128 * (dst.kind == "signed") if relu else None
    make, dtype = (
        (_half_scale, HALF) if by_half else (partial(_word, src, dst, shifts, offset, relu << RELU_BIT), _WORD)
    )
    if form.startswith("v"):
        size = dtype.size_of(draft.values["blockCount"] * SIDE)
        draft.set(deqTensorAddr=draft.staged("deqTensorAddr", "VECIN", dtype, size, _each(make, dtype)).offset)
    elif form != "none":
        draft.set(deqValue=make(choose.below(1 << 32)))
    draft.operands["src"].data, draft.operands["dst"].granule = Converted(dst), BLOCK_BYTES
    draft.recipes, draft.keeps_defaults = _RECIPES[: 2 if src == HALF else None], True


SKETCHES = {"Fixpipe": _fixpipe, "DataCopyL0C": _fixpipe, "DataCopyEnhanced": _enhanced}
SCENES = {
    "SetFixpipeNz2ndFlag": shown_by(lambda it: _is_scaled(it, "nd", "nd-columns")),
    "SetFixpipePreQuantFlag": shown_by(lambda it: _is_scaled(it, "nd", "nz", "l1")),
}
