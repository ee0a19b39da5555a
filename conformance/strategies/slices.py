"""Draws slice copies, and breaks their rules."""

from dataclasses import dataclass
from math import prod

from conformance.strategies.choices import Chooser
from conformance.strategies.recipes import Operands
from conformance.strategies.staging import GUARD_BYTES, Stage, guarded
from conformance.strategies.template import EXACT_RECIPES, Fill, Template
from conformance.strategies.variants import Variant
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Call, Case, Tensor, Value
from specs.schema import Rule


@dataclass
class _Entry:
    start: int
    count: int
    unit: int  # elements in a burst for entry 0, and 1 for the others
    gap: int
    spare: int  # the dimension's length beyond the slice
    burst_blocks: int = 1

    @property
    def end(self) -> int:
        return self.start + self.count * (self.unit + self.gap) - self.gap - 1

    @property
    def length(self) -> int:
        return self.end + 1 + self.spare


@dataclass
class _Plan:
    variant: Variant
    sides: dict[str, list[_Entry]]  # by memory
    by_shape: bool = False
    has_shape: bool = False
    dimensions: int | None = None
    overshoot: int = 0  # added to the GM side's last index of entry 0


def _draw_plan(choose: Chooser, variant: Variant) -> _Plan:
    per_block = variant.dtype("src").elements_in(BLOCK_BYTES)
    blocks, bursts = choose.between(1, 3), choose.between(1, 4)
    counts = [choose.between(2, 3) for _ in range(choose.pick((1, 1, 0, 2)))]
    ub_gap, gm_gap = choose.below(3) * per_block, choose.below(3 * per_block)
    restricted = any(rule.name == "slice-gm-gap" for rule in variant.api.rules_on(variant.target.name))
    if choose.one_in(3) or (restricted and bursts > (1 if ub_gap else 2)):
        gm_gap -= gm_gap % per_block
    sides = {}
    for space, gap, step in (("UB", ub_gap, per_block), ("GM", gm_gap, 1)):
        start, spare = (choose.below(2 * per_block // step) * step for _ in range(2))
        sides[space] = [_Entry(start, bursts, blocks * per_block, gap, spare, blocks)]
        sides[space] += [_Entry(choose.below(2), count, 1, choose.below(2), choose.below(2)) for count in counts]
    return _Plan(variant, sides)


def draw_template(choose: Chooser, variant: Variant, *, by_shape: bool = False) -> Template:
    plan = _draw_plan(choose, variant)
    plan.by_shape = plan.has_shape = by_shape
    return _assemble(choose, plan)


def _assemble(choose: Chooser, plan: _Plan) -> Template:
    variant, route, dtype = plan.variant, plan.variant.form.route, plan.variant.dtype("src")
    assert route is not None
    sizes = {space: dtype.size_of(prod(it.length for it in entries)) for space, entries in plan.sides.items()}
    stage = Stage(choose, variant.target, guarded(sizes["UB"]))
    values: dict[str, Value] = {}
    for name, space in (("dst", route.dst), ("src", route.src)):
        entries, size, is_dst = plan.sides[space], sizes[space], name == "dst"
        if space == "GM":
            base, offset = name, GUARD_BYTES
            stage.in_gm(name, "inout" if is_dst else "in", dtype, size + 2 * GUARD_BYTES, None if is_dst else Fill(0))
        else:
            base = "VECIN" if is_dst else "VECOUT"
            offset = stage.in_ub(name, dtype, size, None if is_dst else 0, dtype if is_dst else None)
        values[name] = Tensor(base, dtype.name, offset, size, shape=tuple(it.length for it in entries) * plan.has_shape)
        numbers = [
            n for it in entries for n in (it.start, it.end, it.gap, it.burst_blocks, it.length * (not plan.by_shape))
        ]
        numbers[1] += plan.overshoot * (space == "GM")
        values[f"{name}SliceInfo"] = tuple(numbers)
    values["dimValue"] = len(plan.sides["UB"]) if plan.dimensions is None else plan.dimensions
    cores = stage.around([Call(variant.api.name, "slice", values)], route.pipe)
    case = Case(variant.target.name, variant.api.name, variant.form_name, tuple(stage.buffers), cores)
    return Template(case, Operands(dtype, dtype), stage.fills, EXACT_RECIPES)


def break_rule(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    plan = _draw_plan(choose, variant)
    ub_row, gm_row = plan.sides["UB"][0], plan.sides["GM"][0]
    if rule.name == "slice-dimensions":
        plan.dimensions = choose.pick((0, 9))
    elif rule.name == "slice-bounds":
        plan.overshoot = gm_row.spare + 1 + choose.below(2)
    elif rule.name == "slice-bursts":
        plan.overshoot, gm_row.count = choose.pick(((-1, gm_row.count), (0, gm_row.count + 1)))
    elif rule.name == "slice-ub-alignment":
        ub_row.start += 1
    elif rule.name == "slice-shape-known":
        plan.by_shape = True
    else:
        ub_row.count = gm_row.count = 3
        gm_row.gap |= 1
    return _assemble(choose, plan)
