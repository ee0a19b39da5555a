"""Illegal calls: for each rule, the smallest change to a plain legal call that breaks it and no other."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from msgspec.structs import replace as replace_field

from conformance.strategies import exchanges, high_level, moves, slices, vector, vector_plan
from conformance.strategies.choices import Chooser
from conformance.strategies.cube import mistakes as cube_mistakes
from conformance.strategies.irregular import mistakes as irregular_mistakes
from conformance.strategies.moves import MovePlan
from conformance.strategies.programs import mistakes
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant
from conformance.strategies.vector_plan import VectorPlan
from reference_model.execution.footprints import BLOCKS_PER_REPEAT, REPEAT_BYTES, Strides
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Scalar, Tensor, Value
from specs import get_api, get_dtype
from specs.catalog import shipped
from specs.schema import Rule, Signature

Break = Callable[[Chooser, Variant, Rule], Template]
Fits = Callable[[Variant, Rule], bool]


@dataclass(frozen=True)
class Breaker:
    fits: Fits
    apply: Break


_BREAKERS: dict[tuple[str, str], Breaker] = {}


def breaker_for(executor: str, rule: Rule) -> Breaker | None:
    """By the rule's id, or else by its kind."""
    planters = {"program": mistakes, "cube": cube_mistakes, "irregular": irregular_mistakes, "cores": exchanges}
    if planter := planters.get(executor):
        return Breaker(planter.fits, planter.plant)
    return _BREAKERS.get((executor, rule.name)) or _BREAKERS.get((executor, rule.kind))


def _breaks(key: str, *executors: str, fits: Fits = lambda variant, rule: True) -> Callable[[Break], Break]:
    def register(apply: Break) -> Break:
        def applies(variant: Variant, rule: Rule) -> bool:
            # The slice form has rules of its own, and only those are broken in it.
            return (variant.form.overload == "slice") == rule.name.startswith("slice-") and fits(variant, rule)

        _BREAKERS.update({(executor, key): Breaker(applies, apply) for executor in executors})
        return apply

    return register


def _arguments(variant: Variant) -> tuple[str, ...]:
    return variant.api.arguments(variant.form.overload)


def _masked(variant: Variant, rule: Rule) -> bool:
    return variant.form_name in ("mask", "bits")


def _is_mixed(variant: Variant) -> bool:
    """Whether the rule against all overlap takes the place of the usual ones."""
    forbids = any(rule.name == "no-mixed-overlap" for rule in variant.api.rules)
    return forbids and len({variant.dtype(it) for it in variant.api.operands}) > 1


def _plain_plan(
    choose: Chooser, variant: Variant, *, lanes: int | None = None, repeats: int | None = None
) -> VectorPlan:
    plan = VectorPlan(variant, repeats=repeats or choose.between(1, 3))
    lanes = plan.width if lanes is None else lanes
    if variant.form.lanes == "bits":
        plan.extent = (1 << lanes) - 1
    else:
        plan.extent = lanes * (plan.repeats if variant.form.lanes == "count" and not variant.form.per_repeat else 1)
    vector.draw_operands(choose, plan)
    return plan


def _plain(choose: Chooser, variant: Variant) -> Template:
    if variant.api.tmp_factors:
        return high_level.draw_template(choose, variant)
    if variant.api.executor == "move":
        return moves.assemble(choose, MovePlan(variant, length=choose.between(2, 8)))
    return vector_plan.assemble(choose, _plain_plan(choose, variant))


def _with_operand(template: Template, name: str, change: Callable[[Tensor, dict[str, Tensor]], Tensor]) -> Template:
    """Changes one tensor of the call under test. The change also sees the call's other tensors."""
    (core,) = template.case.cores
    at = next(at for at, call in enumerate(core.calls) if name in call.args and not call.staging)
    call = core.calls[at]
    tensors = {key: value for key, value in call.args.items() if isinstance(value, Tensor)}
    changed = replace_field(call, args=call.args | {name: change(tensors[name], tensors)})
    core = replace_field(core, calls=(*core.calls[:at], changed, *core.calls[at + 1 :]))
    return replace(template, case=replace_field(template.case, cores=(core,)))


def _ub_operand(choose: Chooser, variant: Variant) -> str:
    route = variant.form.route
    return choose.pick(
        [
            name
            for name in variant.api.operands
            if name != "sharedTmpBuffer" and (not route or getattr(route, name) == "UB")
        ]
    )


def _lacks_saturation_flag(variant: Variant, rule: Rule) -> bool:
    return variant.target.name not in get_api("SetSaturationFlag").targets


@_breaks("target", "vector", fits=_lacks_saturation_flag)
def _missing_api(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    plan = _plain_plan(choose, variant)
    plan.setup.append(vector.set_saturation("FLOAT", on=True))
    return vector_plan.assemble(choose, plan)


@_breaks("type-supported", "vector", "move")
def _unsupported_type(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    assert variant.signature is not None
    widths = (4,) if variant.api.executor == "move" else (16, 32) if variant.signature.deq_scale else (16, 32, 64)
    names = [it.name for it in shipped().dtypes.values() if it.bits in widths and it.name != "double"]
    rows = (variant.signature.types | {"T": name} for name in names)
    types = choose.pick([row for row in rows if not variant.api.signature(variant.target.name, row)])
    return _plain(choose, replace(variant, signature=Signature(types=types)))


@_breaks("position", "vector", "move", "function", "mean")
def _wrong_position(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    position = "A2" if variant.api.executor == "move" else choose.pick(("A1", "A2", "CO1"))
    name = _ub_operand(choose, variant)
    return _with_operand(_plain(choose, variant), name, lambda it, _: replace_field(it, base=position, offset=0))


@_breaks("alignment", "vector", "move", "function", "mean")
def _misaligned(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    name = _ub_operand(choose, variant)
    step = variant.dtype(name).size_of(1)
    shift = step * choose.between(1, BLOCK_BYTES // step - 1)
    return _with_operand(_plain(choose, variant), name, lambda it, _: replace_field(it, offset=it.offset + shift))


@_breaks("memory-capacity", "vector", "move")
def _past_the_end(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    end = variant.target.memories["UB"].size + BLOCK_BYTES * choose.between(1, 2)

    def moved(tensor: Tensor, _: object) -> Tensor:
        return replace_field(tensor, offset=end - whole_blocks(tensor.size or 0))

    return _with_operand(_plain(choose, variant), _ub_operand(choose, variant), moved)


@_breaks("tensor-extent", "vector", "move")
def _too_short(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    name = choose.pick(list(variant.api.operands))
    if variant.api.executor == "move":
        move = MovePlan(variant, length=choose.between(1, 8))
        template, reach = moves.assemble(choose, move), move.reach(name)
    else:
        plan = _plain_plan(choose, variant)
        template, reach = vector_plan.assemble(choose, plan), plan.reaches()[name]
    size = reach - variant.dtype(name).size_of(1)
    return _with_operand(template, name, lambda it, _: replace_field(it, size=size))


def _ranged(variant: Variant, rule: Rule) -> list[str]:
    """The arguments that the rule limits, and that this form does not ignore."""
    if variant.form.register or variant.form.counter:
        return []
    others = {it.name for it in variant.api.rules_on(variant.target.name)}
    breaks_another_rule = {
        "blockLen": True,  # no memory holds such a burst
        "blockCount": variant.form_name.startswith("local"),  # 4096 bursts do not fit twice in UB
        "count": "burst-nonzero" in others,
        "mask": "deq-relu-mask" in others,
    }
    return [name for name in rule.parameters if name in _arguments(variant) and not breaks_another_rule.get(name)]


def _has_ranged(variant: Variant, rule: Rule) -> bool:
    return bool(_ranged(variant, rule))


@_breaks("range", "vector", fits=_has_ranged)
def _vector_out_of_range(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    name, excess = choose.pick(_ranged(variant, rule)), choose.between(1, 8)
    if name in ("count", "mask", "scalarValue"):
        plan = _plain_plan(choose, variant)
        dtype = variant.dtype("dst")
        wrong: dict[str, Value] = {
            "count": -excess,
            "mask": (1 << 64) - excess,
            "scalarValue": Scalar(dtype.name, dtype.bits + excess),
        }
        plan.extra[name] = wrong[name]
    else:
        # One block in one repeat uses no stride, so a wrong one reaches nothing.
        plan = _plain_plan(choose, variant, lanes=2, repeats=1)
        plan.extra[name] = value = vector.parameter_limit(variant, name) + excess
        if name == "repeatTime":
            plan.repeats, plan.strides = value, dict.fromkeys(variant.api.operands, Strides(1, 1))
    return vector_plan.assemble(choose, plan)


@_breaks("range", "move", fits=_has_ranged)
def _move_out_of_range(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    name, excess, plan = choose.pick(_ranged(variant, rule)), choose.between(1, 8), MovePlan(variant)
    value = vector.parameter_limit(variant, name) + excess
    if name == "blockCount":
        plan.bursts = value
    else:
        plan.extra[name] = -excess if name == "count" else value
    return moves.assemble(choose, plan)


def _missing_modes(variant: Variant) -> list[str]:
    assert variant.signature is not None
    return [mode for mode in variant.api.parameters["roundMode"].choices if mode not in variant.signature.modes]


@_breaks("round-mode", "vector", fits=lambda variant, rule: bool(_missing_modes(variant)))
def _wrong_mode(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    return _plain(choose, replace(variant, mode=choose.pick(_missing_modes(variant))))


@_breaks("mask-nonzero", "vector", fits=lambda variant, rule: variant.form.lanes != "count")
def _zero_mask(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    return vector_plan.assemble(choose, _plain_plan(choose, variant, lanes=0))


@_breaks("burst-nonzero", "move")
def _empty_copy(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    no_bursts = variant.form.overload != "count" and choose.one_in(2)
    return moves.assemble(choose, MovePlan(variant, bursts=int(not no_bursts), length=int(no_bursts)))


@_breaks("multiple", "vector", fits=lambda variant, rule: vector.lane_step(VectorPlan(variant)) > 1)
def _odd_lanes(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    lanes = rule.multiple * choose.below(32) + 1
    return vector_plan.assemble(choose, _plain_plan(choose, variant, lanes=lanes, repeats=1))


@_breaks("dst-block-stride", "vector", fits=_masked)
def _zero_block_stride(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    plan = _plain_plan(choose, variant)
    plan.strides["dst"] = Strides(0, BLOCKS_PER_REPEAT)
    return vector_plan.assemble(choose, plan)


def _overlapping(choose: Chooser, plan: VectorPlan, offset: int) -> Template:
    source = choose.pick([name for name in plan.variant.api.operands if name != "dst"])
    plan.homes["dst"] = (source, offset)
    return vector_plan.assemble(choose, plan)


@_breaks("overlap-in-repeat", "vector", fits=lambda variant, rule: not _is_mixed(variant))
def _partial_overlap(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    return _overlapping(choose, _plain_plan(choose, variant, repeats=1), BLOCK_BYTES)


@_breaks("overlap-across-repeats", "vector", fits=lambda it, rule: _masked(it, rule) and not _is_mixed(it))
def _reads_earlier_result(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    plan = _plain_plan(choose, variant, repeats=choose.between(2, 4))
    plan.strides = dict.fromkeys(variant.api.operands, Strides(1, BLOCKS_PER_REPEAT))
    return _overlapping(choose, plan, REPEAT_BYTES)


@_breaks("no-mixed-overlap", "vector", fits=lambda variant, rule: _is_mixed(variant))
def _mixed_overlap(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    return _overlapping(choose, _plain_plan(choose, variant), 0)


@_breaks("copy-overlap", "move", fits=lambda variant, rule: variant.form_name.startswith("local"))
def _shifted_copy(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    shift = choose.pick((BLOCK_BYTES, -BLOCK_BYTES))
    return _with_operand(
        _plain(choose, variant),
        "dst",
        lambda it, others: replace_field(it, offset=others["src"].offset + shift),
    )


@_breaks(
    "deq-scale-set",
    "vector",
    fits=lambda variant, rule: bool(variant.signature and variant.signature.deq_scale),
)
def _no_scale(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    plan = _plain_plan(choose, variant)
    plan.setup.clear()
    return vector_plan.assemble(choose, plan)


@_breaks("deq-relu-mask", "vector", fits=_masked)
def _mask_for_halves(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    lanes = get_dtype("float").elements_in(REPEAT_BYTES) + choose.between(1, 64)
    return vector_plan.assemble(choose, _plain_plan(choose, variant, lanes=lanes))


@_breaks("reserved-scratch", "vector")
def _in_scratch(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    name, start = _ub_operand(choose, variant), variant.target.scratch_start
    return _with_operand(_plain(choose, variant), name, lambda it, _: replace_field(it, offset=start))


def _has_space(variant: Variant, rule: Rule) -> bool:
    return bool(variant.api.tmp_factors[variant.dtype("dst").name])


def _forbids_in_place(variant: Variant) -> bool:
    return variant.api.accuracy in ("arc-series", "pairwise-sum")


@_breaks(
    "disjoint-operands", "function", "mean",
    fits=lambda it, rule: _forbids_in_place(it) or (_has_space(it, rule) and it.form_name == "own-space"),
)  # fmt: skip
def _shared_space(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    moved, onto = ("dst", "src") if _forbids_in_place(variant) else ("sharedTmpBuffer", "dst")
    return _with_operand(
        _plain(choose, variant), moved, lambda it, others: replace_field(it, offset=others[onto].offset)
    )


_breaks("tmp-minimum", "function", "mean", fits=_has_space)(high_level.break_rule)
for _name in ("mean-tmp-overrun", "mean-shape", "count-range"):
    _breaks(_name, "function", "mean")(high_level.break_rule)
for _name in ("dimensions", "bounds", "bursts", "ub-alignment", "shape-known", "gm-gap"):
    _breaks(f"slice-{_name}", "move")(slices.break_rule)
