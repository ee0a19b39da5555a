"""Sketches of comparisons, Select, reductions, progressions and CastDequant."""

from collections.abc import Callable

import numpy as np

from conformance.strategies import vector
from conformance.strategies.irregular.sketch import Part, Sketch
from conformance.strategies.staging import flag_pair
from conformance.strategies.variants import variants
from reference_model.execution.footprints import REPEAT_BYTES, Lanes
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.numerics.literals import to_scalar
from reference_model.record import Call, Tensor
from specs import get_api, get_dtype

_SCALARS = ("everyday", "everyday", "boundary", "round")
_TO_REDUCE = ("everyday", "whole", "ties", "boundary", "round", "subnormal", "whole", "overflow")
_ORDERS_ON = {"910a": 1, "310p": 2, "a2": 4}


def _sometimes_saturating(sketch: Sketch) -> None:
    if sketch.variant.target.name in get_api("SetSaturationFlag").targets and sketch.choose.one_in(5):
        sketch.before.append(vector.set_saturation("FLOAT", on=True))


def _compare(sketch: Sketch) -> None:
    variant = sketch.variant
    sources = [name for name in variant.api.operands if name != "dst"]
    dtype = variant.dtype(sources[0])
    width, drawn = dtype.elements_in(REPEAT_BYTES), sketch.draw_lanes(dtype, 256 // len(sources) - 1)
    if variant.form.lanes == "count":
        sketch.args["count"] = drawn.repeats * width + sketch.choose.one_in(8) * sketch.choose.below(width)
    lanes = Lanes(np.arange(width), drawn.repeats * width)
    for column, name in enumerate(sources):
        sketch.add_strided(name, lanes, column)
    sketch.add("dst", lanes.total // 8)
    sketch.args["cmpMode"] = variant.mode
    if "scalarValue" in variant.api.parameters:
        sketch.args["scalarValue"] = sketch.scalar = vector.draw_scalar(sketch.choose, dtype, _SCALARS)
    _sometimes_saturating(sketch)


def _compare_to_register(sketch: Sketch) -> None:
    choose, own = sketch.choose, sketch.variant
    reads = own.api.name == "GetCmpMask"
    sketch.variant = compared = choose.pick(variants("CompareToRegister", own.target.name)) if reads else own
    lanes = sketch.draw_lanes(compared.dtype("src0"))
    for column, name in enumerate(("src0", "src1")):
        sketch.add_strided(name, Lanes(lanes.enabled, lanes.enabled.size), column)
    dtype = own.dtype("dst") if reads else get_dtype("uint8_t")
    sketch.parts["dst"] = Part(
        dtype, 16, lead=16 * choose.below(2), spare=get_api("GetCmpMask").operands["dst"].least_bytes - 16
    )
    sketch.args["cmpMode"], sketch.variant = compared.mode, own

    def both(tensors: dict[str, Tensor]) -> list[Call]:
        barrier = Call("PipeBarrier", "plain", {"pipe": "PIPE_V"}, staging=True)
        return [sketch.call(tensors, compared), barrier, Call("GetCmpMask", "plain", {"dst": tensors["dst"]})]

    sketch.finish = both


def _select(sketch: Sketch) -> None:
    choose, variant, dtype = sketch.choose, sketch.variant, sketch.variant.dtype("dst")
    lanes, has_scalar = sketch.draw_lanes(dtype), variant.form_name.startswith("scalar")
    strides = sketch.add_strided("src0", lanes, 0)
    if has_scalar:
        sketch.args["scalarValue"] = vector.draw_scalar(choose, dtype, _SCALARS)
    else:
        sketch.add_strided("src1", lanes, 1)
    if strides.block and strides.repeat > 7 * strides.block and choose.one_in(3):
        sketch.add("dst", sketch.parts["src0"].size, home="src0")
        sketch.args |= {"dstBlkStride": strides.block, "dstRepStride": strides.repeat}
    else:
        sketch.add_strided("dst", lanes)
    advances = has_scalar or (variant.target.has_counter_mode and not choose.one_in(3))
    sketch.args["selMode"] = variant.api.parameters["selMode"].choices[1 if has_scalar else 2 * advances]
    repeats = lanes.repeats if advances else 1
    last = (lanes.total - 1) % lanes.enabled.size if advances or lanes.repeats == 1 else -1
    sketch.add("selMask", ((repeats - 1) * dtype.elements_in(REPEAT_BYTES) + int(lanes.enabled[last])) // 8 + 1)


def _by_group(sketch: Sketch) -> None:
    choose, api, dtype = sketch.choose, sketch.variant.api, sketch.variant.dtype("dst")
    lanes, width = sketch.draw_lanes(dtype, 255), dtype.elements_in(REPEAT_BYTES)
    sketch.add_strided("src", lanes, 0)
    size = 2 if "Pair" in api.name else width // 8 if "Block" in api.name else width
    operation = "SUM" if size == 2 else choose.pick(("SUM", "MAX", "MIN"))
    unit = dtype.size_of(1)
    if "order" in api.parameters:
        order = choose.pick(api.parameters["order"].choices[: _ORDERS_ON[sketch.variant.target.name]])
        sketch.args["order"] = order
        if "reduceType" not in api.parameters or operation != "SUM":
            unit = {"ORDER_ONLY_VALUE": unit, "ORDER_ONLY_INDEX": 4}.get(order, 2 * unit)
    stride, per_repeat = choose.pick((1, 1, 2, 3)) if lanes.repeats < 100 else 1, width // size
    last = lanes.enabled[(lanes.total - 1) % lanes.enabled.size] // size
    step = min(unit * per_repeat, BLOCK_BYTES)
    reach = ((lanes.repeats - 1) * stride * per_repeat + int(last) + 1) * unit
    # The older chips may write for a disabled group, so the space covers the last repeat.
    whole = reach if sketch.variant.target.has_boundary_tables else reach + -reach % (unit * per_repeat)
    sketch.add("dst", whole, lead=step * choose.below(BLOCK_BYTES // step))
    sketch.args |= {"dstRepStride": stride, "reduceType": operation}
    sketch.recipes = _TO_REDUCE
    _sometimes_saturating(sketch)


def _to_one(sketch: Sketch) -> None:
    choose, dtype = sketch.choose, sketch.variant.dtype("dst")
    lanes, with_index = sketch.draw_lanes(dtype, 260), "calIndex" in sketch.variant.api.parameters and choose.one_in(2)
    sketch.add_strided("src", lanes, 0)
    size = dtype.size_of(1 + with_index)
    sketch.add("dst", size, lead=size * choose.below(BLOCK_BYTES // size))
    # The page's size, with its later rounds.
    sketch.add("sharedTmpBuffer", whole_blocks(dtype.size_of(2 * lanes.repeats)) + 4 * BLOCK_BYTES)
    sketch.args["calIndex"], sketch.recipes = with_index, _TO_REDUCE
    _sometimes_saturating(sketch)


def _progression(sketch: Sketch) -> None:
    choose, dtype = sketch.choose, sketch.variant.dtype("dst")
    quarters = 4 if dtype.is_float and choose.one_in(3) else 1
    for name, number in (("firstValue", choose.between(-200, 200)), ("diffValue", choose.between(1, 8))):
        sketch.args[name] = to_scalar(number / quarters if dtype.is_float else number, dtype)
    if "diffValue" in sketch.variant.api.parameters:
        sketch.args["count"] = count = choose.between(*choose.weighted({(1, 20): 3, (21, 140): 4, (141, 700): 3}))
        size = dtype.size_of(count)
        sketch.add("dst", size, spare=-size % BLOCK_BYTES * (size > BLOCK_BYTES))
    else:
        sketch.add_strided("dst", sketch.draw_lanes(dtype, 14, least_mask=dtype.elements_in(BLOCK_BYTES)))
    # Scalar code stores the first elements, and CANN 8.1 does not always order them.
    sketch.before += flag_pair("MTE2_S", 0)
    sketch.after += flag_pair("S_MTE3", 0)
    sketch.recipes = ("bits",)


def _dequant(sketch: Sketch) -> None:
    choose, source, result = sketch.choose, sketch.variant.dtype("src"), sketch.variant.dtype("dst")
    lanes = sketch.draw_lanes(source)
    sketch.add_strided("src", lanes, 0)
    if result.is_float:
        sketch.add("dst", lanes.repeats * REPEAT_BYTES // 2)
        sketch.args["dstRepStride"] = 4
        scale = vector.draw_scalar(choose, result, ("everyday", "ties", "round"))
        sketch.before.append(Call("SetDeqScale", "half", {"scale": scale}))
        return
    sketch.add_strided("dst", lanes, dtype=source)
    sketch.parts["dst"].size = whole_blocks(sketch.parts["dst"].size)
    scale = to_scalar(choose.pick((1, 0.5, 0.1, -0.37, 2.0**-7, 3)), get_dtype("float"))
    word = {
        "floatScale": scale,
        "offset": choose.between(-256, 255) // choose.pick((8, 1)),
        "signMode": result.kind == "signed",
    }
    sketch.before.append(Call("SetDeqScale", "word", word))  # type: ignore[arg-type]
    sketch.args |= {"isVecDeq": False, "halfBlock": choose.one_in(2)}


SKETCHES: dict[str, Callable[[Sketch], None]] = {
    **dict.fromkeys(("Compare", "CompareScalar"), _compare),
    **dict.fromkeys(("CompareToRegister", "GetCmpMask"), _compare_to_register),
    "Select": _select,
    **{f"{kind}Reduce{it}": _by_group for kind in ("Whole", "Block") for it in ("Sum", "Max", "Min")},
    **dict.fromkeys(("PairReduceSum", "ReduceRepeat", "ReduceDataBlock", "ReducePairElem"), _by_group),
    **dict.fromkeys(("ReduceSum", "ReduceMax", "ReduceMin"), _to_one),
    **dict.fromkeys(("CreateVecIndex", "ArithProgression"), _progression),
    "CastDequant": _dequant,
}
