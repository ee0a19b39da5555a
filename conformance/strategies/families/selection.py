"""Comparisons and Select. A comparison into the register shows through GetCmpMask."""

from functools import cache

from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.families.elementwise import draw_saturation
from conformance.strategies.kernel import BYTE, HALF, call
from conformance.strategies.lanes import draw_lanes, draw_sharing
from conformance.strategies.recipes import draw_scalar
from conformance.strategies.template import fixed
from conformance.strategies.variants import Variant, variants
from reference_model.machine.memory import BLOCK_BYTES
from specs import list_apis


def _compare(draft: Draft) -> None:
    draw_saturation(draft, "FLOAT")
    draw_lanes(draft, least_mask=8)
    if draft.form.lanes == "bits":  # the register claims only the bytes whose lanes are all enabled
        draft.set(lanes=draft.values["lanes"] | 0xFF << 8 * draft.choose.below(8))
    draft.keeps_defaults = True  # the strides of dst have no effect


def _select(draft: Draft) -> None:
    draw_lanes(draft)
    draw_sharing(draft)


@cache
def _bystanders(target: str) -> list[list[Variant]]:
    """The reductions of each group, and the elementwise calls of two operands. Each is one instruction."""
    apis = [it for it in list_apis(target) if it.forms and not any(effect.spoils for effect in it.effects)]
    reductions = [it for it in apis if "group_lanes" in (*it.facts, *it.derived)]
    binary = [it for it in apis if it.executor == "vector" and "src1" in it.operands and len(it.slots) == 1]
    return [
        [it for api in group for it in variants(api.name, target) if it.form_name == "mask"]
        for group in (reductions, binary)
    ]


def _through_register(case: CaseBuilder, aims: Aims) -> None:
    own, target = case.variant, case.target.name
    reads = "dst" in own.api.operands
    compare = case.choose.pick(variants("CompareToRegister", target)) if reads else own
    if earlier := case.choose.pick(("", "", "SelectByRegister", "CompareToRegister")):  # it leaves bits to replace
        halves = next(it for it in variants(earlier, target) if it.slot() == HALF and it.form.lanes == "continuous")
        first = len(case.calls)
        case.write(case.draft(halves, Aims({"repeatTime": 1, "lanes": 128, "mask": 128})))
        # Nothing reads this comparison, so it must not count as a call under test.
        case.calls[first:] = [
            replace(it, staging=True) if it.api == compare.api.name else it for it in case.calls[first:]
        ]
        case.deliver()
    case.write(case.draft(compare, Aims() if reads else aims))
    if case.choose.one_in(2):  # the register must outlast a call that has no business with it
        case.deliver()
        case.write(case.draft(case.choose.pick(case.choose.pick(_bystanders(target))), Aims({"repeatTime": 1})))
    case.deliver()
    case.write(case.draft(own if reads else variants("GetCmpMask", target)[0], aims if reads else Aims()))


def _by_register(draft: Draft) -> None:
    """The register gets random bits, the address of such bits, or a scalar many times over."""
    kernel, dtype, data = draft.kernel, draft.variant.slot(), None
    draft.insist(selMode=draft.choose.pick(("VSEL_CMPMASK_SPR", "VSEL_TENSOR_TENSOR_MODE")))  # the CPU mode lacks one
    draw_lanes(draft, 60)
    if "selMask" in draft.operands:
        data = fixed(draw_scalar(draft.choose, dtype).bits.to_bytes(dtype.size_of(1), "little") * dtype.elements_in(32))
    elif draft.values["selMode"] == "VSEL_TENSOR_TENSOR_MODE":
        with kernel.at("end", "UB", size := 16 * max(draft.values["repeatTime"], 2)):  # where it needs every bit
            data = fixed(kernel.filled("selMask", "VECIN", BYTE, size).offset.to_bytes(4, "little") * 8)
    with kernel.at(draft.values.get("held_at", draft.aims.side_of("held")), "UB", BLOCK_BYTES):
        held = kernel.filled("held", "VECIN", draft.values.get("held_as", dtype), BLOCK_BYTES, data)
    kernel.add()
    kernel.set(call("SetCmpMask", src=held))


def _set_register(case: CaseBuilder, aims: Aims) -> None:
    side = aims.side_of("src")
    if case.choose.one_in(2):  # it must replace the bits of a comparison
        case.write(case.draft(case.choose.pick(variants("CompareToRegister", case.target.name)), Aims()))
        case.deliver()
    aims = replace(aims, first="", last="").plus(held_as=case.variant.slot(), held_at=side)
    case.write(case.draft(case.governed(lambda it: not side or "selMask" in it.api.operands), aims))


SKETCHES = {
    **dict.fromkeys(("Compare", "CompareScalar", "CompareToRegister"), _compare),
    "Select": _select,
    **dict.fromkeys(("SelectByRegister", "SelectScalarByRegister"), _by_register),
}
SCENES = {**dict.fromkeys(("CompareToRegister", "GetCmpMask"), _through_register), "SetCmpMask": _set_register}
