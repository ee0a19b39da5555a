"""Draws calls of the high-level functions and Mean, with their own temporary space or the framework's."""

from dataclasses import dataclass, field, replace

import numpy as np

from conformance.strategies.choices import Chooser
from conformance.strategies.recipes import Operands
from conformance.strategies.staging import Stage, guarded
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.numerics.literals import to_scalar
from reference_model.record import Call, Case, CoreProgram, Tensor, Value
from reference_model.tmp_space import tmp_size
from specs.schema import Rule


@dataclass
class Plan:
    variant: Variant
    count: int  # elements, or for Mean those of a row
    rows: int = 1
    space: int = 0  # bytes
    extra: dict[str, Value] = field(default_factory=dict)

    @property
    def is_mean(self) -> bool:
        return "accType" in self.variant.api.parameters

    @property
    def accumulator(self) -> str | None:
        assert self.variant.signature is not None
        return self.variant.signature.types.get("accType")

    def limits(self) -> tuple[int, int, int]:
        """The vendor's minimum, the least that is safe, and the most that helps."""
        variant = self.variant
        size = tmp_size(variant.api.name, (self.count,), variant.dtype("src").name, acc_dtype=self.accumulator)
        return size.min, size.needed, max(size.max, size.needed)


def draw_plan(choose: Chooser, variant: Variant) -> Plan:
    plan = Plan(variant, choose.between(*choose.weighted({(1, 16): 4, (17, 300): 8, (301, 2100): 3, (2101, 4200): 1})))
    if plan.is_mean:
        plan.rows = choose.between(1, max(2, min(40, 4000 // plan.count)))
    _, least, most = plan.limits()
    plan.space = choose.pick((least, most, choose.between(least, most + 64)))
    return plan


def draw_template(choose: Chooser, variant: Variant) -> Template:
    return assemble(choose, draw_plan(choose, variant))


def assemble(choose: Chooser, plan: Plan) -> Template:
    variant, dtype = plan.variant, plan.variant.dtype("src")
    row_size, own_space = whole_blocks(dtype.size_of(plan.count)), variant.form_name == "own-space"
    sizes = {"src": plan.rows * row_size, "dst": dtype.size_of(plan.count)}
    if plan.is_mean:
        sizes["dst"] = whole_blocks(dtype.size_of(plan.rows))
    room = sum(map(guarded, sizes.values())) + guarded(plan.space)
    # The framework lends what lies above the TPipe's last buffer, so the operands stay below that.
    lent_from = variant.target.stack_end - whole_blocks(plan.space)
    stage = Stage(
        choose, variant.target, room if own_space else room + max(variant.target.scratch_start - lent_from, 0)
    )
    values: dict[str, Value] = {
        "dst": Tensor("VECOUT", dtype.name, stage.in_ub("dst", dtype, sizes["dst"], None, dtype), sizes["dst"]),
        "src": Tensor("VECIN", dtype.name, stage.in_ub("src", dtype, sizes["src"], 0, dtype), sizes["src"]),
    }
    if own_space:
        values["sharedTmpBuffer"] = Tensor("VECCALC", "uint8_t", stage.unstaged(plan.space), plan.space)
    if plan.is_mean:
        values |= {
            "outter": plan.rows,
            "inner": dtype.elements_in(row_size),
            "n": plan.count,
            "accType": plan.accumulator or "",
        }
    else:
        values["count"] = plan.count
    (core,) = stage.around([Call(variant.api.name, variant.form.overload, values | plan.extra)], "V")
    if not own_space:
        core = CoreProgram(core.kind, (*_reserve(lent_from), *core.calls))
    case = Case(variant.target.name, variant.api.name, variant.form_name, tuple(stage.buffers), (core,))
    if plan.is_mean:
        return Template(
            case, Operands(dtype, dtype), stage.fills, ("everyday", "ties", "whole", "everyday", "subnormal")
        )
    if variant.api.accuracy != "arc-series":
        return Template(case, Operands(dtype, dtype), stage.fills)
    branch_point = to_scalar(np.sqrt(0.5), dtype).bits
    return Template(case, Operands(dtype, dtype, branch_point, within_one=True), stage.fills)


def _reserve(size: int) -> list[Call]:
    return [
        Call("TPipe", "plain", {}, staging=True),
        Call("TBuf", "plain", {"name": "operands", "position": "VECCALC"}, staging=True),
        Call("InitBuffer", "buffer", {"que": "operands", "len": size}, staging=True),
    ]


def break_rule(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    plan = draw_plan(choose, variant)
    if rule.name == "tmp-minimum":
        plan.space = plan.limits()[0] - BLOCK_BYTES
    elif rule.name == "mean-tmp-overrun":
        plan = replace(plan, count=choose.between(2049, 4000), rows=1)
        plan.space = plan.limits()[0]
    elif rule.name == "mean-shape":
        wrong: tuple[dict[str, Value], ...] = ({"n": 0}, {"n": plan.count + 16}, {"inner": plan.count | 1})
        plan.extra = choose.pick(wrong)
    else:
        plan.extra = {"count": -choose.between(1, 8)}
    return assemble(choose, plan)
