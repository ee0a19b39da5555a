"""Comparisons and Select. A comparison into the register shows through GetCmpMask."""

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.families.elementwise import draw_saturation
from conformance.strategies.lanes import draw_lanes, draw_sharing
from conformance.strategies.variants import variants


def _compare(draft: Draft) -> None:
    draw_saturation(draft, "FLOAT")
    draw_lanes(draft)
    draft.keeps_defaults = True  # the strides of dst have no effect


def _select(draft: Draft) -> None:
    draw_lanes(draft)
    draw_sharing(draft)


def _through_register(case: CaseBuilder, aims: Aims) -> None:
    own, target = case.variant, case.target.name
    reads = "dst" in own.api.operands
    case.write(case.draft(case.choose.pick(variants("CompareToRegister", target)) if reads else own, aims))
    case.deliver()
    case.write(case.draft(own if reads else variants("GetCmpMask", target)[0], aims))


SKETCHES = {**dict.fromkeys(("Compare", "CompareScalar", "CompareToRegister"), _compare), "Select": _select}
SCENES = dict.fromkeys(("CompareToRegister", "GetCmpMask"), _through_register)
