"""Draws copies that are legal by construction."""

from dataclasses import dataclass, field

from conformance.strategies import slices
from conformance.strategies.choices import Chooser
from conformance.strategies.recipes import Operands
from conformance.strategies.staging import GUARD_BYTES, Stage, guarded
from conformance.strategies.template import EXACT_RECIPES, Fill, Template
from conformance.strategies.variants import Variant
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Call, Case, Tensor, Value

_FAR_GAPS = (15, 16, 255, 256, 257, 1024)


@dataclass
class MovePlan:
    """Lengths and gaps are in blocks."""

    variant: Variant
    bursts: int = 1
    length: int = 1
    gaps: dict[str, int] = field(default_factory=lambda: {"src": 0, "dst": 0})
    dropped: int = 0  # elements that a count has beyond its last whole block
    extra: dict[str, Value] = field(default_factory=dict)

    def reach(self, operand: str) -> int:
        if not self.bursts * self.length:
            return 0
        return (self.bursts * self.length + (self.bursts - 1) * self.gaps[operand]) * BLOCK_BYTES


def draw_template(choose: Chooser, variant: Variant) -> Template:
    if variant.form.overload == "slice":
        return slices.draw_template(choose, variant)
    plan = MovePlan(variant)
    sizes = {(1, 4): 10, (5, 40): 10, (255, 257): 1}
    if variant.form.overload == "count":
        plan.length = choose.between(*choose.weighted({**sizes, (41, 2500): 1}))
        if choose.one_in(3):
            plan.dropped = choose.below(variant.dtype("src").elements_in(BLOCK_BYTES))
    else:
        plan.bursts = choose.between(*choose.weighted({(1, 4): 10, (5, 20): 5, (255, 257): 1}))
        plan.length = choose.between(*choose.weighted(sizes)) if plan.bursts <= 4 else choose.between(1, 3)
        for name in plan.gaps:
            far = plan.bursts <= 2 and choose.one_in(4)
            plan.gaps[name] = choose.pick(_FAR_GAPS + (65535,) * (plan.bursts == 1)) if far else choose.below(4)
    empty_is_legal = not any(rule.kind == "nonzero" for rule in variant.api.rules_on(variant.target.name))
    if empty_is_legal and choose.one_in(32):
        plan.bursts, plan.length = (0, plan.length) if variant.form.overload != "count" and choose.one_in(2) else (1, 0)
    return assemble(choose, plan)


def assemble(choose: Chooser, plan: MovePlan) -> Template:
    variant, route, dtype = plan.variant, plan.variant.form.route, plan.variant.dtype("src")
    assert route is not None
    spaces = {"src": route.src, "dst": route.dst}
    stage = Stage(choose, variant.target, sum(guarded(plan.reach(it)) for it in spaces if spaces[it] == "UB"))
    values: dict[str, Value] = {}
    for name, space in spaces.items():
        reach, is_dst = plan.reach(name), name == "dst"
        if space == "GM":
            lead = choose.below(dtype.elements_in(BLOCK_BYTES)) * dtype.size_of(1) + GUARD_BYTES * is_dst
            size = lead + reach + GUARD_BYTES
            stage.in_gm(name, "inout" if is_dst else "in", dtype, size, None if is_dst else Fill(0))
            values[name] = Tensor(name, dtype.name, lead, reach)
        else:
            address = stage.in_ub(name, dtype, reach, None if is_dst else 0, dtype if is_dst else None)
            position = {"V": "VECCALC" if is_dst else "VECIN", "MTE2": "VECIN", "MTE3": "VECOUT"}[route.pipe]
            values[name] = Tensor(position, dtype.name, address, reach)
    if variant.form.overload == "count":
        values["count"] = dtype.elements_in(plan.length * BLOCK_BYTES) + plan.dropped
    else:
        values |= {"blockCount": plan.bursts, "blockLen": plan.length}
        values |= {"srcStride": plan.gaps["src"], "dstStride": plan.gaps["dst"]}
    cores = stage.around([Call(variant.api.name, variant.form.overload, values | plan.extra)], route.pipe)
    case = Case(variant.target.name, variant.api.name, variant.form_name, tuple(stage.buffers), cores)
    return Template(case, Operands(dtype, dtype), stage.fills, EXACT_RECIPES)
