"""Defects in which bytes a call touches, and in the state that it runs in."""

import numpy as np
from msgspec.structs import replace

from defects.planting import calls, step
from reference_model.record import Call
from specs import get_dtype


def _per_block(call):
    return get_dtype(call.args["dst"].dtype).elements_in(32)


def _count(call):
    return call.args.get("count", 0) if call.args.get("isSetMask", True) else 0


def _swapped(call, first, second):
    return {first: call.args[second], second: call.args[first]} if first in call.args else None


def _set(call, name, value):
    return {name: value} if name in call.args else None


@calls("Add")
def mask_words_swapped(call, core):
    return {"maskWords": call.args["maskWords"][::-1]} if "maskWords" in call.args and _per_block(call) == 16 else None


@calls("Exp")
def high_mask_word_ignored(call, core):
    return {"maskWords": (call.args["maskWords"][0], 0)} if "maskWords" in call.args else None


@calls("SetVectorMask")
def register_words_swapped(call, core):
    return _swapped(call, "maskHigh", "maskLow") if call.args["maskMode"] == "NORMAL" else None


@calls("Mul")
def mask_rounded_up_to_a_block(call, core):
    return {"mask": call.args["mask"] + -call.args["mask"] % _per_block(call)} if "mask" in call.args else None


@calls("ResetMask")
def mask_never_reset(call, core):
    return []


@calls("Relu")
def tail_lost(call, core):
    return {"count": _count(call) - _count(call) % _per_block(call)} if _count(call) > 1000 else None


@calls("Adds")
def one_element_too_many(call, core):
    return {"count": _count(call) + 1} if _count(call) % (8 * _per_block(call)) else None


@calls("Abs")
def one_past_a_repeat_is_lost(call, core):
    return {"count": _count(call) - 1} if _count(call) % (8 * _per_block(call)) == 1 else None


@calls("Sub")
def count_of_257_is_short(call, core):
    return {"count": 256} if _count(call) == 257 else None


@calls("Muls")
def count_of_4096_is_empty(call, core):
    return {"count": 0} if _count(call) == 4096 else None


@calls("Duplicate Not Abs Adds Muls Relu")
def repeats_wrap_at_256(call, core):
    return {"count": _count(call) % (2048 * _per_block(call))} if _count(call) else None


@calls("Max Min Maxs Mins And Or")
def repeat_count_is_signed(call, core):
    return {"repeatTime": 0} if call.args.get("repeatTime", 0) > 127 else None


@calls("Div")
def source_strides_swapped(call, core):
    return _swapped(call, "src0RepStride", "src1RepStride")


@calls("Ln")
def zero_stride_means_one(call, core):
    return {"srcBlkStride": 1} if call.args.get("srcBlkStride") == 0 else None


@calls("Cast")
def narrow_side_advances_8_blocks(call, core):
    return {"srcRepStride": 4} if call.args.get("srcRepStride") == 8 and call.args["dstRepStride"] == 4 else None


@calls("Copy")
def copy_stride_read_as_a_gap(call, core):
    return {"srcStride": call.args["srcStride"] + 1}


@step("Add")
def whole_array_evaluation(right, core, call):
    right(core, call.changed(src0=call.src0.snapshot(), src1=call.src1.snapshot()))


@calls("DataCopy")
def gap_read_as_a_stride(call, core):
    return {"srcStride": max(call.args["srcStride"] - call.args["blockLen"], 0)} if "blockLen" in call.args else None


@calls("DataCopy")
def copy_rounds_up(call, core):
    return {"count": _count(call) + -_count(call) % _per_block(call)} if _count(call) else None


@calls("DataCopy")
def gap_is_8_bits_wide(call, core):
    return _set(call, "dstStride", call.args.get("dstStride", 0) % 256)


@calls("DataCopy")
def burst_count_is_8_bits_wide(call, core):
    return _set(call, "blockCount", call.args.get("blockCount", 0) % 256)


@calls("DataCopy")
def gm_address_aligned_down(call, core):
    src = call.args["src"]
    return {"src": replace(src, offset=src.offset - src.offset % 32)}


@calls("SetAtomicAdd")
def atomic_update_lost(call, core):
    return [call] if core != 1 else [Call("SetAtomicNone", "plain", {})]


@step("DataCopy", when="SetAtomicAdd")
def gm_cleared_before_an_atomic(right, core, call):
    if core.atomic and call.dst.memory.space == "GM" and not core.signals["cleared", call.dst.memory]:
        core.signals["cleared", call.dst.memory] = 1
        call.dst.fill(0)
    right(core, call)


@calls("SetAtomicMax")
def atomic_max_is_min(call, core):
    return [replace(call, api="SetAtomicMin")]


@calls("SetValue")
def set_value_aligned_down(call, core):
    return {"index": call.args["index"] & ~1}


@calls("Mean")
def mean_takes_in_the_padding(call, core):
    return {"n": call.args["inner"]}


@step("Mmad")
def b_laid_out_like_a(right, core, call):
    turned, first = call.filter.snapshot(), np.arange(256).reshape(16, 16)
    if turned.dtype.bits == 16 and min(call.k, call.n) >= 16:
        turned.copy(first, call.filter, first.T)
    right(core, call.changed(filter=turned))


@calls("Mmad")
def accumulator_always_cleared(call, core):
    return {"cmatrixInitVal": True, "isBias": False}


@calls("Mmad")
def k_rounded_down(call, core):
    return {"k": call.args["k"] - call.args["k"] % 16} if call.args["k"] > 16 else None


@calls("LoadData")
def transpose_ignored(call, core):
    return _set(call, "ifTranspose", False)


@calls("LoadData")
def zero_stride_advances(call, core):
    return {"srcStride": 1} if call.args.get("srcStride") == 0 else None


@calls("LoadData")
def dilations_swapped(call, core):
    return _swapped(call, "dilationFilterW", "dilationFilterH")


@calls("LoadDataWithTranspose")
def fractal_gap_ignored(call, core):
    return {"dstGap": max(call.args["dstGap"] - 1, 0)}


@calls("InitConstValue")
def fill_gap_ignored(call, core):
    return {"dstGap": 0}


@calls("Fixpipe")
def relu_ignored(call, core):
    return {"reluEn": False}


@calls("DataCopyNd2Nz")
def only_the_first_matrix(call, core):
    return {"ndNum": min(call.args["ndNum"], 1)}
