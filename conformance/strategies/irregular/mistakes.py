"""For each rule, one change to a legal sketch that breaks it and no other."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from conformance.strategies.choices import Chooser
from conformance.strategies.irregular import draw_sketch
from conformance.strategies.irregular.sketch import Sketch
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Scalar
from specs.schema import Rule


@dataclass(frozen=True)
class _Mistake:
    fits: Callable[[Variant], object]
    plant: Callable[[Sketch], None]


_MISTAKES: dict[str, _Mistake] = {}


def fits(variant: Variant, rule: Rule) -> bool:
    return rule.name in _MISTAKES and bool(_MISTAKES[rule.name].fits(variant))


def plant(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    _MISTAKES[rule.name].plant(sketch := draw_sketch(choose, variant))
    return sketch.assemble()


def _breaks(rule: str, fits: Callable[[Variant], object] = bool) -> Callable[[Callable[[Sketch], None]], None]:
    return lambda plant: _MISTAKES.update({rule: _Mistake(fits, plant)})


def _sets(rule: str, fits: Callable[[Variant], object] = bool, **args: Any) -> None:
    _breaks(rule, fits)(lambda sketch: sketch.args.update(args))


def _arguments(variant: Variant) -> tuple[str, ...]:
    return variant.api.arguments(variant.form.overload)


def _in_ub(variant: Variant) -> list[str]:
    route, operands = variant.form.route, variant.api.operands
    names = [it for it in _arguments(variant) if it in operands and "UB" in operands[it].memory]
    return [it for it in names if not route or getattr(route, it) == "UB"]


def _change(sketch: Sketch, name: str, **fields: Any) -> None:
    """A field's new value may be a function of the tensor."""
    sketch.changes[name] = lambda it, _: replace(it, **{k: v(it) if callable(v) else v for k, v in fields.items()})


@_breaks("operand-position", _in_ub)
def _in_l1(sketch: Sketch) -> None:
    _change(sketch, sketch.choose.pick(_in_ub(sketch.variant)), base="A1", offset=0)


@_breaks("type-supported", _in_ub)
def _wrong_type(sketch: Sketch) -> None:
    _change(sketch, sketch.choose.pick(_in_ub(sketch.variant)), dtype="int4b_t")


def _on_blocks(variant: Variant) -> list[str]:
    return [it for it in _in_ub(variant) if variant.api.operands[it].own_alignment != 1]


@_breaks("operand-alignment", lambda variant: _on_blocks(variant) or "dstList" in variant.api.parameters)
def _misaligned(sketch: Sketch) -> None:
    _change(sketch, sketch.choose.pick(_on_blocks(sketch.variant) or ["dst", "src"]), offset=lambda it: it.offset + 8)


@_breaks("memory-capacity", _in_ub)
def _past_the_end(sketch: Sketch) -> None:
    end = sketch.variant.target.memories["UB"].size + BLOCK_BYTES
    _change(sketch, sketch.choose.pick(_in_ub(sketch.variant)), offset=lambda it: end - whole_blocks(it.size))


def _fully_read(variant: Variant) -> list[str]:
    """The operands whose sketch has just the size that the call reaches."""
    names = [it for it in _arguments(variant) if it in variant.api.operands]
    if "srcOffset" in names:
        return ["srcOffset"]
    return [it for it in names if it in ("src", "src0")] or [it for it in names if it == "dst"]


@_breaks("tensor-extent", _fully_read)
def _too_short(sketch: Sketch) -> None:
    part = sketch.parts[name := sketch.choose.pick(_fully_read(sketch.variant))]
    _change(sketch, name, size=part.size - part.dtype.size_of(1))


def _ranged(variant: Variant) -> list[str]:
    parameters = variant.api.parameters
    return [
        it for it in _arguments(variant) if it in parameters and parameters[it].limits and parameters[it].unit in _UNITS
    ]


_UNITS = ("repeats", "blocks", "bursts")


@_breaks("field-range", _ranged)
def _out_of_range(sketch: Sketch) -> None:
    name = sketch.choose.pick(_ranged(sketch.variant))
    sketch.args[name] = (sketch.variant.api.parameters[name].limits or (0, 0))[1] + sketch.choose.between(1, 8)


@_breaks("select-mode")
def _wrong_select_mode(sketch: Sketch) -> None:
    sketch.args["selMode"] = "VSEL_TENSOR_TENSOR_MODE" if "scalarValue" in sketch.args else "VSEL_TENSOR_SCALAR_MODE"


@_breaks(
    "select-scratch", lambda it: it.form_name.startswith("scalar") or (it.api.name, it.target.name) == ("Brcb", "310p")
)
def _in_scratch(sketch: Sketch) -> None:
    name = "selMask" if "selMask" in sketch.parts else "src"
    _change(sketch, name, offset=sketch.variant.target.scratch_start)


@_breaks("result-alignment", lambda it: it.api.name.startswith("Block") or "Pair" in it.api.name)
def _results_misaligned(sketch: Sketch) -> None:
    _change(sketch, "dst", offset=lambda it: it.offset + 4)


@_breaks("reduce-space", lambda it: it.form_name != "count")
def _no_space(sketch: Sketch) -> None:
    _change(sketch, "sharedTmpBuffer", size=0)


@_breaks("transpose-space")
def _no_room_to_transpose(sketch: Sketch) -> None:
    dtype = sketch.parts["dst"].dtype
    sketch.args |= {"nSize": 1, "cSize": 2, "hSize": 1, "wSize": 32, "transposeType": "TRANSPOSE_NCHW2NHWC"}
    sketch.add("src", dtype.size_of(64), 0)
    sketch.add("dst", dtype.size_of(64))
    sketch.add("sharedTmpBuffer", (4096 if dtype.bits == 8 else 2048) - BLOCK_BYTES)


@_breaks("gather-offset", lambda it: "srcBaseAddr" in it.api.parameters)
def _odd_offset(sketch: Sketch) -> None:
    sketch.args["srcBaseAddr"] = sketch.choose.pick((1, 1 << 20))


@_breaks("disjoint-operands", lambda it: it.api.name in ("Transpose", "Brcb"))
def _overlapping(sketch: Sketch) -> None:
    shift = BLOCK_BYTES * (sketch.variant.api.name == "Transpose")
    sketch.parts["dst"].home, sketch.parts["src"].size = "src", sketch.parts["dst"].size + shift
    sketch.changes["dst"] = lambda it, others: replace(it, offset=others["src"].offset + shift)


@_breaks("pad-length", lambda it: it.dtype("dst").bits > 8)
def _part_of_an_element(sketch: Sketch) -> None:
    sketch.args["blockLen"] = sketch.parts["dst"].dtype.size_of(1) - 1


@_breaks("pad-wide-value", lambda it: it.form_name == "pad-in" and it.dtype("dst").bits == 64)
def _wide_padding(sketch: Sketch) -> None:
    typed = isinstance(sketch.args["paddingValue"], Scalar)
    sketch.args |= {"isPad": True, "paddingValue": Scalar(sketch.parts["dst"].dtype.name, 1) if typed else 1}


_breaks("deq-scale-set")(lambda sketch: sketch.before.clear())
_sets("compare-mode", lambda it: it.signature and len(it.signature.modes) == 1, cmpMode="LT")
_sets("mask-nonzero", lambda it: it.form.lanes in ("continuous", "bits"), mask=0, maskWords=(0, 0))
_sets("dst-block-stride", lambda it: it.api.name == "Brcb", dstBlkStride=0)
_sets("result-stride", dstRepStride=0)
_sets("reduce-order", order="ORDER_ONLY_VALUE", reduceType="MAX")
_sets("pair-sums-only", reduceType="MAX")
_sets("gather-pattern", src1Pattern=7)
_sets("transpose-shape", hSize=3, wSize=1)
_sets("pad-size", lambda it: it.form_name == "pad-in", rightPadding=33)
