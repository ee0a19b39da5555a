"""The APIs that work lane by lane, and the state that changes their results or must not."""

from conformance.strategies.draft import Draft
from conformance.strategies.kernel import FLOAT, HALF, call
from conformance.strategies.lanes import draw_lanes, draw_sharing, set_vector_mask, widest
from conformance.strategies.modes import ON_BY_DEFAULT, saturate
from conformance.strategies.recipes import draw_scalar
from conformance.strategies.variants import Variant
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar
from specs import get_api


def saturation_switch(variant: Variant) -> str | None:
    """The switch that can change this call's results."""
    result = variant.dtype("dst")
    if variant.api.accuracy == "bit-copy" or (result.kind == "unsigned" and len(variant.api.slots) == 1):
        return None
    if result.is_float:
        return "FLOAT" if result.bits == 16 else None
    return "INT" if len(variant.api.slots) == 1 else "CAST"


def draw_saturation(draft: Draft, switch: str | None) -> None:
    """Now and then the switch must change nothing."""
    choose, has_switches = draft.choose, draft.target.name in get_api("SetSaturationFlag").targets
    if has_switches and "saturation" not in draft.aims.values and choose.one_in(3):
        switch = (switch if choose.below(4) else None) or choose.pick(list(ON_BY_DEFAULT))
        saturate(draft, switch, choose.one_in(4) == ON_BY_DEFAULT[switch])


def _draw_scale(draft: Draft) -> None:
    choose, result = draft.choose, draft.variant.dtype("dst")
    if result.is_float:
        draft.set(scale=draw_scalar(choose, HALF))
        draft.before.append(call("SetDeqScale", "half", scale=draft.values["scale"]))
        return
    scale = to_scalar(choose.pick((1, 0.5, 0.1, -0.37, 2.0**-7, 3)), FLOAT)
    offset = choose.between(-256, 255) // choose.pick((8, 1))
    draft.before.append(call("SetDeqScale", "word", floatScale=scale, offset=offset, signMode=result.kind == "signed"))


def _by_lane(draft: Draft) -> None:
    choose, variant, form = draft.choose, draft.variant, draft.form
    if variant.signature and variant.signature.deq_scale:
        _draw_scale(draft)
    draw_saturation(draft, saturation_switch(variant))
    if not form.register and choose.one_in(8):  # a mask that the call must ignore
        draft.before.append(set_vector_mask(widest(variant), "NORMAL", choose.between(1, 16)))
    draft.set(isReuseSource=False)
    draw_lanes(draft)
    draw_sharing(draft)
    # The a2 sequence for AddDeqRelu divides by its element count, so it is never given 0.
    if choose.one_in(64) and not draft.has_rule("empty-call") and not draft.has_rule("reserved-scratch"):
        by_repeats = form.lanes != "count" and choose.one_in(2)
        # The vendor's check sizes the tensors by the strides, even with no lanes.
        empty = (
            {"repeatTime": 0} if by_repeats else {"lanes": 0, "mask": 0, "count": int(form.register), "repeatTime": 1}
        )
        if not draft.aims.values:
            draft.set(**empty)
            draft.elastic = [it for it in draft.elastic if it not in empty and draft.values[it]]


def _dequant(draft: Draft) -> None:
    """From int16_t, a block of lanes gives half a block of dst."""
    _draw_scale(draft)
    draft.set(isVecDeq=False)
    draw_lanes(draft)
    if not draft.variant.dtype("dst").is_float:
        block = draft.choose.between(1, 3)
        draft.set(dstBlkStride=block, dstRepStride=8 * block + draft.choose.pick((0, 0, 1, 5)))
        draft.elastic = [it for it in draft.elastic if not it.startswith("dst")]
        draft.operands["dst"].granule = BLOCK_BYTES


SKETCHES = {"vector": _by_lane, "CastDequant": _dequant}
