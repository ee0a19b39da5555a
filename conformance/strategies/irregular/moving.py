"""Sketches of padded copies, fills, gathers and transposes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec.structs import replace

from conformance.strategies import vector
from conformance.strategies.irregular.sketch import Part, Sketch
from conformance.strategies.recipes import random_words
from conformance.strategies.variants import variants
from reference_model.execution.footprints import REPEAT_BYTES, Lanes, Strides
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Call, Scalar, Tensor
from specs import get_dtype

_LIST = 16


def _padded(sketch: Sketch) -> None:
    choose, variant = sketch.choose, sketch.variant
    dtype, inward = variant.dtype("dst"), variant.form_name == "pad-in"
    element, per_block = dtype.size_of(1), dtype.elements_in(BLOCK_BYTES)
    bursts = choose.between(*choose.weighted({(1, 1): 8, (2, 5): 10, (6, 40): 2, (255, 257): 1}))
    lengths = {(1, per_block + 1): 4, (1, 5 * per_block): 4, (1, 300 * per_block): int(bursts <= 5)}
    length = element * choose.between(*choose.weighted(lengths))
    in_ub, in_gm = choose.pick((0, 0, 1, 3)), choose.pick((0, 0, element, choose.below(100), 256 * (bursts < 99)))
    left, right = (choose.below(per_block + 1) * (inward and choose.one_in(2)) for _ in range(2))
    whole = whole_blocks(length + (left + right) * element)
    gm_size, lead = bursts * (length + in_gm) - in_gm, choose.below(per_block) * element
    ub_size = (bursts - 1) * (whole + in_ub * BLOCK_BYTES) + length + (left + right) * element
    sketch.add("src", gm_size if inward else ub_size, 0, in_gm=inward, lead=lead * inward)
    sketch.add("dst", ub_size if inward else gm_size, in_gm=not inward, lead=lead * (not inward))
    sketch.changes["dst" if inward else "src"] = lambda it, _: replace(it, size=whole_blocks(ub_size))
    typed = variant.api.parameters["paddingValue"].type == "T"
    value = vector.draw_scalar(choose, dtype, ("bits", "bits", "boundary"))
    # The vendor's check wants 0 in the older struct, and no page allows more.
    value = value if typed and element < 8 else Scalar(dtype.name, 0)
    sketch.args |= {"blockCount": bursts, "blockLen": length, "leftPadding": left, "rightPadding": right}
    sketch.args |= {"srcStride": in_gm if inward else in_ub, "dstStride": in_ub if inward else in_gm}
    sketch.args |= {"isPad": not choose.one_in(4), "paddingValue": value if typed else value.bits}
    sketch.pipe = "MTE2" if inward else "MTE3"


def _pad_value(sketch: Sketch) -> None:
    own, choose = sketch.variant, sketch.choose
    sketch.variant = copy = next(
        it
        for it in variants("DataCopyPad", own.target.name)
        if (it.signature, it.form_name) == (own.signature, "pad-in")
    )
    _padded(sketch)
    value = vector.draw_scalar(choose, copy.dtype("dst"), ("bits", "bits"))
    sketch.before.append(Call("SetPadValue", "plain", {"padValue": value, "T": value.dtype}))
    sketch.args["isPad"] = choose.one_in(5)  # sometimes a value that must not be used
    sketch.variant, sketch.finish = own, lambda tensors: [sketch.call(tensors, copy)]


def _fill_gm(sketch: Sketch) -> None:
    choose, dtype = sketch.choose, sketch.variant.dtype("dst")
    count = choose.between(*choose.weighted({(1, 40): 8, (41, 5000): 7, (16_000, 34_000): 1}))
    sketch.add("dst", dtype.size_of(count), in_gm=True, lead=dtype.size_of(choose.below(16)))
    sketch.args |= {"size": count, "value": vector.draw_scalar(choose, dtype, ("bits", "boundary"))}
    sketch.before.append(Call("TPipe", "plain", {}, staging=True))


def _offsets(count: int, choices: int, unit: int, recipe: str, seed: int) -> bytes:
    return (random_words(seed, count, 1) % choices * unit).astype(np.uint32).tobytes()


def _gather(sketch: Sketch) -> None:
    choose, dtype = sketch.choose, sketch.variant.dtype("dst")
    lanes, length, base = sketch.draw_lanes(dtype, 100), choose.between(1, 600), choose.pick((0, 0, 1, 37))
    sketch.add_strided("dst", lanes)
    # The CPU mode measures src as if it were the offsets, with a repeat stride of one block.
    size = dtype.size_of(base + length)
    sketch.add("src", size, 0, spare=max(REPEAT_BYTES + (lanes.repeats - 1) * BLOCK_BYTES - size, 0))
    last = int(lanes.enabled[(lanes.total - 1) % lanes.enabled.size])
    entries = (lanes.repeats - 1) * dtype.elements_in(REPEAT_BYTES) + last + 1
    sketch.add("srcOffset", 4 * entries, source=partial(_offsets, entries, length, dtype.size_of(1)))
    sketch.args["srcBaseAddr"] = dtype.size_of(base)


def _to_blocks(sketch: Sketch) -> None:
    choose, dtype = sketch.choose, sketch.variant.dtype("dst")
    repeats = sketch.args["repeatTime"] = choose.between(*choose.weighted({(1, 4): 10, (5, 12): 5, (253, 255): 1}))
    width = dtype.elements_in(REPEAT_BYTES)
    sketch.add_strided("dst", Lanes(np.arange(width), width * repeats))
    if "srcOffset" in sketch.variant.api.operands:
        blocks = choose.between(1, 60)
        sketch.add("src", blocks * BLOCK_BYTES, 0)
        sketch.add("srcOffset", 32 * repeats, source=partial(_offsets, 8 * repeats, blocks, BLOCK_BYTES))
    else:
        sketch.add("src", dtype.size_of(8 * repeats), 0)


def _gather_by_mask(sketch: Sketch) -> None:
    choose, variant, dtype = sketch.choose, sketch.variant, sketch.variant.dtype("dst")
    width, repeats, counts = dtype.elements_in(REPEAT_BYTES), choose.between(1, 6), choose.one_in(2)
    count = choose.between(1, 3 * width) if counts else 0
    lanes = Lanes(np.arange(count or width), (count or width) * repeats)
    if counts and variant.target.name == "310p":
        lanes = Lanes(np.arange(width), count)
    strides = Strides(choose.pick((1, 1, 2)), choose.pick((8, 8, 16, 4, 0, 25)))
    sketch.add("src0", lanes.reach(dtype, strides), 0)
    in_place = strides == Strides(1, 8) and lanes.enabled.size == width and choose.one_in(2)
    sketch.add("dst", dtype.size_of(lanes.total), home="src0" * in_place)
    pitch = choose.pick((0, 1, 2))
    if "src1Pattern" in variant.api.operands:
        sketch.add("src1Pattern", (lanes.repeats - 1) * pitch * BLOCK_BYTES + -(-lanes.enabled.size // 8))
    else:
        sketch.args["src1Pattern"] = choose.between(1, 6 if variant.target.name == "310p" else 7)
    sketch.args |= {"reduceMode": counts, "mask": count, "repeatTimes": repeats, "src1RepeatStride": pitch}
    sketch.args |= {"src0BlockStride": strides.block, "src0RepeatStride": strides.repeat}


def _transpose(sketch: Sketch) -> None:
    choose, dtype, count = sketch.choose, sketch.variant.dtype("dst"), 256
    square = "hSize" not in sketch.variant.api.parameters or (dtype.name == "uint16_t" and choose.one_in(3))
    sketch.args |= {"hSize": 16, "wSize": 16}
    if not square:
        batch, channels, height = choose.between(1, 3), choose.between(1, 20), choose.between(1, 4)
        width = dtype.elements_in(BLOCK_BYTES) * choose.between(1, 2)
        kind = choose.pick(sketch.variant.api.parameters["transposeType"].choices[1:])
        sketch.args |= {"nSize": batch, "cSize": channels, "hSize": height, "wSize": width, "transposeType": kind}
        count = batch * channels * height * width
        space = (channels + 2 if kind == "TRANSPOSE_NCHW2NHWC" else 2 * channels + 1) * (
            1024 if dtype.bits == 8 else 512
        )
    sketch.add("src", dtype.size_of(count), 0)
    sketch.add("dst", dtype.size_of(count), home="src" * (square and choose.one_in(3)))
    if "sharedTmpBuffer" in sketch.variant.api.operands:
        sketch.add("sharedTmpBuffer", 32 if square else space)


def _to_5hd(sketch: Sketch) -> None:
    choose, types = sketch.choose, sketch.variant.signature
    assert types is not None
    dtype, repeats, firsts = get_dtype(types.types["T"]), choose.pick((1, 1, 2, 3, 7)), {}
    for side in ("src", "dst"):
        # Either each repeat has 16 blocks together, or each list entry starts a run.
        apart, stride = choose.pick(((1, _LIST), (repeats + 1, 1), (1, 19)))
        stride *= repeats > 1 or choose.one_in(4)
        turn = choose.pick((0, 0, 5))
        firsts[side] = [(at + turn) % _LIST * apart * BLOCK_BYTES for at in range(_LIST)]
        size = max(firsts[side]) + (max(repeats - 1, 1) * stride + 1) * BLOCK_BYTES
        sketch.parts[side] = Part(dtype, size, 0 if side == "src" else None)
        sketch.args |= {f"{side}RepStride": stride, f"{side}HighHalf": dtype.bits == 8 and choose.one_in(2)}
    sketch.args |= {"repeatTimes": repeats, "T": dtype.name}

    def with_lists(tensors: dict[str, Tensor]) -> list[Call]:
        sketch.args |= {f"{side}List": tuple(tensors[side].offset + at for at in it) for side, it in firsts.items()}
        return [sketch.call({})]

    sketch.finish = with_lists


SKETCHES: dict[str, Callable[[Sketch], None]] = {
    **dict.fromkeys(("DataCopyPad", "DataCopyPadShort"), _padded),
    "SetPadValue": _pad_value,
    **dict.fromkeys(("InitGlobalMemory", "InitOutput"), _fill_gm),
    "Gather": _gather,
    **dict.fromkeys(("Gatherb", "Brcb"), _to_blocks),
    **dict.fromkeys(("GatherMask", "GatherMaskByTensor"), _gather_by_mask),
    **dict.fromkeys(("Transpose", "TransposeLayout"), _transpose),
    "TransDataTo5HD": _to_5hd,
}
