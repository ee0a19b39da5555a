"""Cases for the setters. Each shows its effect through a call that it governs."""

from dataclasses import replace
from functools import cache

from msgspec.structs import replace as replace_field

from conformance.strategies import slices, vector
from conformance.strategies.choices import Chooser
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants
from conformance.strategies.vector_plan import VectorPlan, assemble, plain_call, set_vector_mask
from specs import get_api


def _shows(setter: str, form: str, governed: Variant) -> bool:
    if setter == "SetVectorMask":
        return governed.form_name == form.removesuffix("-words")
    if setter == "SetDeqScale":
        return bool(governed.signature and governed.signature.deq_scale)
    if setter == "SetSaturationFlag":
        return vector.saturation_switch(governed) == form
    if setter == "SetMaskCount":
        return governed.form.counter
    return governed.form.register and not governed.form.counter


@cache
def _governed(setter: str, form: str, target: str) -> tuple[tuple[Variant, ...], ...]:
    apis = [name for name in get_api(setter).governs if target in get_api(name).targets]
    groups = (tuple(it for it in variants(name, target) if _shows(setter, form, it)) for name in apis)
    return tuple(group for group in groups if group)


def draw_template(choose: Chooser, variant: Variant) -> Template:
    governed = choose.pick(choose.pick(_governed(variant.api.name, variant.form_name, variant.target.name)))
    plan = (_after_reset if variant.api.name == "ResetMask" else vector.draw_plan)(choose, governed)
    if variant.api.name == "SetVectorMask":
        plan.mask_by_words = variant.form.overload == "words"
    elif variant.api.name == "SetMaskNorm":
        plan.setup += [plain_call("SetMaskCount"), plain_call("SetMaskNorm")]
    elif variant.api.name == "SetSaturationFlag":
        on = choose.one_in(4) == (variant.form_name == "CAST")
        plan.setup += [vector.set_saturation(variant.form_name, on=it) for it in (not on, on)]
    return credited_to(variant, assemble(choose, plan))


def draw_shaped(choose: Chooser, variant: Variant) -> Template:
    """A slice that takes its lengths from the tensors' ShapeInfo."""
    governed = [it for it in variants("DataCopy", variant.target.name) if it.form_name == variant.form_name]
    return credited_to(variant, slices.draw_template(choose, choose.pick(governed), by_shape=True))


def _after_reset(choose: Chooser, governed: Variant) -> VectorPlan:
    plan = VectorPlan(governed, repeats=choose.between(1, 4), sets_register=False)
    plan.extent = plan.width if governed.form.lanes == "continuous" else (1 << plan.width) - 1
    vector.draw_operands(choose, plan)
    plan.setup += [
        set_vector_mask(plan.widest, "NORMAL", length=choose.between(1, 16)),
        plain_call("ResetMask"),
    ]
    return plan


def credited_to(variant: Variant, template: Template) -> Template:
    return replace(template, case=replace_field(template.case, api=variant.api.name, form=variant.form_name))
