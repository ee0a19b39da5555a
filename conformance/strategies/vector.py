"""Draws vector calls that are legal by construction."""

import numpy as np

from conformance.strategies.choices import Chooser
from conformance.strategies.recipes import RECIPES, Operands, plain_bits, random_words
from conformance.strategies.staging import guarded
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant
from conformance.strategies.vector_plan import VectorPlan, assemble, set_vector_mask
from reference_model.execution.footprints import BLOCKS_PER_REPEAT, REPEAT_BYTES, Strides
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Call, Scalar
from specs import get_api, get_dtype
from specs.schema import DType

# Counts at which code changes its path, or which people choose.
LANDMARKS = (*sorted({(1 << power) + step for power in range(4, 13) for step in (-1, 0, 1)}), 1, 100, 1000, 2000, 8192)
_FAR_STRIDES = (15, 16, 31, 32, 64, 127, 128, 255, 256, 257, 4095, 65535)


def draw_template(choose: Chooser, variant: Variant) -> Template:
    return assemble(choose, draw_plan(choose, variant))


def draw_plan(choose: Chooser, variant: Variant) -> VectorPlan:
    plan = VectorPlan(variant)
    _draw_lanes(choose, plan)
    if plan.extent and "count" not in variant.api.arguments(variant.form.overload):
        _draw_strides(choose, plan)
    _draw_sharing(choose, plan)
    fit_in_ub(plan)
    draw_operands(choose, plan)
    draw_state(choose, plan)
    return plan


def parameter_limit(variant: Variant, parameter: str) -> int:
    """The largest value that the API's range rules allow."""
    return min(rule.max for rule in variant.api.rules if parameter in rule.parameters and isinstance(rule.max, int))


def lane_step(plan: VectorPlan) -> int:
    """Lanes that must be enabled together."""
    types = [plan.variant.lane_type(name).name for name in plan.variant.api.operands]
    rules = plan.variant.api.rules
    return max((it.multiple for it in rules if it.kind == "multiple" and set(types) & set(it.types)), default=1)


def _draw_lanes(choose: Chooser, plan: VectorPlan) -> None:
    form, width, step = plan.variant.form, plan.width, lane_step(plan)
    if form.lanes == "count":
        plan.extent = draw_count(choose, width, 3 if form.per_repeat else 300)
    elif form.lanes == "continuous":
        style = choose.weighted({"any": 6, "all": 3, "edge": 3, "beyond": int(not plan.spills)})
        plan.extent = {
            "any": lambda: choose.between(1, width),
            "all": lambda: width,
            "edge": lambda: _near_multiple(choose, width // BLOCKS_PER_REPEAT, BLOCKS_PER_REPEAT - 1),
            "beyond": lambda: choose.between(width + 1, 255),
        }[style]()
    else:
        plan.extent = draw_bits(choose, width // step, step)
    if form.lanes != "bits":
        plan.extent += -plan.extent % step
    if form.lanes == "count" and not form.per_repeat:
        plan.repeats = choose.pick((1, 1, 1, 2, 255)) if form.counter else 1  # counter mode ignores all but 0
    else:
        plan.repeats = choose.between(*choose.weighted({(1, 4): 40, (5, 12): 18, (13, 70): 4, (250, 255): 1}))
    if not any(rule.name == "empty-call" for rule in plan.variant.api.rules_on(plan.variant.target.name)):
        _sometimes_empty(choose, plan)
    plan.mask_by_words = form.counter and choose.one_in(2)


def _sometimes_empty(choose: Chooser, plan: VectorPlan) -> None:
    # The a2 sequence for AddDeqRelu divides by its element count, so it is never given 0.
    if choose.one_in(64) and not plan.spills:
        if plan.variant.form.lanes == "count" or choose.one_in(2):
            plan.extent, plan.repeats = 0, 1  # the vendor's check sizes the tensors by the strides, even with no lanes
        else:
            plan.repeats = 0


def _near_multiple(choose: Chooser, unit: int, most: int) -> int:
    return unit * choose.between(1, most) + choose.pick((0, 1, -1))


def draw_count(choose: Chooser, width: int, most_repeats: int) -> int:
    style = choose.weighted(
        {"repeat": 12, "few": 22, "block edge": 10, "repeat edge": 12, "many": 7, "most": 1, "landmark": 8}
    )
    if style == "landmark":
        return min(choose.pick(LANDMARKS), width * most_repeats)
    if style == "block edge":
        return _near_multiple(choose, width // BLOCKS_PER_REPEAT, 3 * BLOCKS_PER_REPEAT)
    if style == "repeat edge":
        return _near_multiple(choose, width, min(most_repeats, 16))
    if style == "most" and most_repeats > 255:
        return choose.between(254 * width, 258 * width)  # past the 8-bit repeat counter
    return choose.between(1, width * min(most_repeats, {"repeat": 1, "few": 8}.get(style, 40)))


def draw_bits(choose: Chooser, width: int, step: int) -> int:
    everything = (1 << width) - 1
    style = choose.weighted({"one": 2, "random": 6, "run": 3, "all but one": 2, "alternate": 1, "all": 1})
    if style == "random":
        bits = int.from_bytes(random_words(choose.below(1 << 32), 1, 2).tobytes(), "little") & everything or 1
    elif style == "run":
        first = choose.below(width)
        bits = (1 << choose.between(first + 1, width)) - (1 << first)
    elif style == "alternate":
        bits = everything // 3 << choose.below(2)
    else:
        one = 0 if style == "all" else 1 << choose.below(width)
        bits = one if style == "one" else everything ^ one
    return bits if step == 1 else sum(3 << 2 * lane for lane in range(width) if bits >> lane & 1)


def _span(plan: VectorPlan, operand: str, block_stride: int) -> int:
    """Blocks from the first of a repeat to its last."""
    lanes = plan.extent if plan.variant.form.per_repeat else plan.width
    blocks = -(-plan.variant.lane_type(operand).size_of(max(lanes, 1)) // BLOCK_BYTES)
    return (blocks - 1) * block_stride + 1


def _draw_strides(choose: Chooser, plan: VectorPlan) -> None:
    style = choose.weighted({"packed": 6, "near": 9, "far": 1})
    if style == "packed" and not plan.variant.form.per_repeat:
        return
    operands = plan.variant.api.operands
    far = choose.pick(list(operands)) if style == "far" else ""
    for name, operand in operands.items():
        block_limit, repeat_limit = (
            parameter_limit(plan.variant, it) for it in (operand.block_stride, operand.repeat_stride)
        )
        block = choose.pick((1, 1, 2, 3) if name == "dst" else (1, 1, 2, 3, 0))
        repeat = _span(plan, name, block) + choose.pick((0, 0, 1, 5))
        if name == far:
            distance = choose.pick(_FAR_STRIDES)
            if choose.one_in(2):
                block = min(distance, block_limit)
                repeat = min(_span(plan, name, block), repeat_limit)
            else:
                repeat = min(max(distance, repeat), repeat_limit)
        elif choose.one_in(3 if name != "dst" else 5):
            repeat = choose.below(repeat)  # repeats that interleave, reread or rewrite
        plan.strides[name] = Strides(block, repeat)


def _keep_repeats_apart(plan: VectorPlan, operand: str) -> None:
    strides = plan.strides.get(operand)
    if strides and strides.repeat < _span(plan, operand, strides.block):
        block = min(strides.block, 3)
        plan.strides[operand] = Strides(block, _span(plan, operand, block))


def _draw_sharing(choose: Chooser, plan: VectorPlan) -> None:
    """Every kind of overlap that the rules allow."""
    variant, api = plan.variant, plan.variant.api
    if api.operands["dst"].access == "update":
        _keep_repeats_apart(plan, "dst")
    sources = [name for name in api.operands if name != "dst"]
    if not sources or plan.spills or any("src.address" in it.parameters for it in api.cpu_checks):
        return
    src_bits, dst_bits = variant.lane_type(sources[0]).bits, variant.lane_type("dst").bits
    same, strided = src_bits == dst_bits, "count" not in api.arguments(variant.form.overload)
    style = choose.weighted({
        "apart": 20,
        "in place": 6 * same,
        "trailing": int(same and not variant.form.per_repeat),
        "narrowing": 2 * (src_bits > dst_bits),
        "accumulate": 3 * (strided and variant.dtype("dst").name in api.accumulates),
        "one source": 2 * (len(sources) == 2),
    })  # fmt: skip
    source = choose.pick(sources) if style in ("in place", "trailing", "narrowing") else sources[-1]
    if style == "one source":
        plan.homes["src1"] = ("src0", 0)
    elif style != "apart":
        plan.homes["dst"] = (source, 0)
    if style == "in place" and plan.strides:
        _keep_repeats_apart(plan, "dst")
        plan.strides[source] = plan.strides["dst"]
    elif style in ("trailing", "narrowing"):
        plan.strides |= {name: plan.packed(name) for name in ("dst", source)}
        if style == "trailing":
            plan.homes[source] = (source, REPEAT_BYTES + choose.below(3) * BLOCK_BYTES)
    elif style == "accumulate":
        block = choose.pick((1, 1, 2))
        plan.strides["src1"] = Strides(block, 0)
        plan.strides["dst"] = Strides(block, choose.pick((0, 0, BLOCKS_PER_REPEAT * block)))


def fit_in_ub(plan: VectorPlan) -> None:
    """Shortens the call, and then its longest stride, until the operands fit below the scratch area."""
    by_count = plan.variant.form.lanes == "count" and not plan.variant.form.per_repeat
    while sum(map(guarded, plan.spaces(plan.sizes()).values())) > plan.variant.target.scratch_start:
        if by_count and plan.extent > 2 * plan.width:
            plan.extent = plan.extent * 2 // 3 & ~1
        elif not by_count and plan.repeats > 2:
            plan.repeats = plan.repeats * 2 // 3
        else:
            plan.strides = {
                name: Strides(it.block if it.block <= 257 else 257, min(it.repeat, 2056))
                if it.block > 257 or it.repeat > 2056
                else Strides(min(it.block, 3), _span(plan, name, min(it.block, 3)))
                for name, it in plan.strides.items()
            }


def draw_scalar(choose: Chooser, dtype: DType, recipes: tuple[str, ...]) -> Scalar:
    recipe = choose.pick(("plain", *recipes))
    if recipe == "plain":
        return Scalar(dtype.name, plain_bits(dtype))
    bits = RECIPES[recipe](random_words(choose.below(1 << 32), 1, 1), Operands(dtype, dtype))
    return Scalar(dtype.name, int(bits.view(np.uint64)[0, 0]) & (1 << dtype.bits) - 1)


def draw_operands(choose: Chooser, plan: VectorPlan) -> None:
    """The scalar, the deq scale and the rounding switch, where the call has them."""
    variant, api = plan.variant, plan.variant.api
    mostly_ordinary = (
        "everyday",
        "everyday",
        "everyday",
        "ties",
        "ties",
        "boundary",
        "boundary",
        "bits",
        "overflow",
        "round",
    )
    if "scalarValue" in api.parameters:
        dtype = variant.dtype("src" if "src" in api.operands else "dst")
        if any(rule.max == "T.bits" for rule in api.rules):
            count = choose.below(dtype.bits + 1) if choose.below(4) else choose.pick((1, 0, dtype.bits - 1, dtype.bits))
            plan.scalar = Scalar(dtype.name, count)
        else:
            plan.scalar = draw_scalar(choose, dtype, mostly_ordinary)
    if variant.signature and variant.signature.deq_scale:
        scale = draw_scalar(choose, get_dtype("half"), (*mostly_ordinary, "subnormal"))
        plan.setup.append(Call("SetDeqScale", "half", {"scale": scale}))
    if "roundEn" in api.arguments(variant.form.overload):
        plan.extra["roundEn"] = choose.one_in(2)


def saturation_switch(variant: Variant) -> str | None:
    """The switch that can change this call's results."""
    result = variant.dtype("dst")
    if variant.api.accuracy == "bit-copy" or (result.kind == "unsigned" and len(variant.api.slots) == 1):
        return None
    if result.is_float:
        return "FLOAT" if result.bits == 16 else None
    return "INT" if len(variant.api.slots) == 1 else "CAST"


def set_saturation(switch: str, *, on: bool) -> Call:
    return Call("SetSaturationFlag", "plain", {"enableSat": on, "mode": switch})


def draw_state(choose: Chooser, plan: VectorPlan) -> None:
    variant = plan.variant
    if variant.target.name in get_api("SetSaturationFlag").targets and choose.one_in(3):
        # Sometimes a switch that must change nothing.
        switch = (saturation_switch(variant) if choose.below(4) else None) or choose.pick(("FLOAT", "INT", "CAST"))
        plan.setup.append(set_saturation(switch, on=choose.one_in(4) == (switch == "CAST")))
    if not variant.form.register and choose.one_in(8):
        plan.setup.append(set_vector_mask(plan.widest, "NORMAL", length=choose.between(1, 16)))  # must be ignored
