"""The setters of the vector unit. Each shows its effect through a call that it governs."""

from collections.abc import Iterator

from conformance.strategies.builder import CaseBuilder, shown_by
from conformance.strategies.draft import Aims
from conformance.strategies.families.elementwise import saturation_switch
from conformance.strategies.families.scalars import keep_answers
from conformance.strategies.kernel import call
from conformance.strategies.lanes import set_vector_mask, widest
from conformance.strategies.variants import Variant
from reference_model.execution.footprints import REPEAT_BYTES
from reference_model.record import Call
from specs import get_dtype

_LONG_MASK = 1 << 13  # more lanes than this go to a fill, which has one operand


def _mask(case: CaseBuilder, aims: Aims) -> None:
    """After another setter, the mask leaves the high word empty, and the type has lanes there."""
    form, by_words = case.variant.form_name.removesuffix("-words"), case.variant.form.overload == "words"
    if not (length := aims.values.get("len", case.choose.between(1, 64) * ("after" in aims.values))):
        governed = case.governed(lambda it: it.form_name == form)
    else:
        operands, aims = 1 if length > _LONG_MASK else 3, aims.plus(lanes=length)
        governed = case.governed(
            lambda it: it.form_name == form and widest(it).bits == 16 and len(it.api.operands) <= operands
        )
    case.write(case.draft(governed, aims.plus(by_words=by_words)))


def _reads_mask(variant: Variant) -> bool:
    return variant.form.register and not variant.form.counter


def _reset_mask(case: CaseBuilder, aims: Aims) -> None:
    governed = case.governed(_reads_mask)
    width = widest(governed).elements_in(REPEAT_BYTES)
    draft = case.draft(governed, aims.plus(lanes=width if governed.form.lanes == "continuous" else (1 << width) - 1))
    draft.before[-1:] = [set_vector_mask(widest(governed), "NORMAL", case.choose.between(1, 16)), call("ResetMask")]
    case.write(draft)


def _normal_mode(case: CaseBuilder, aims: Aims) -> None:
    draft = case.draft(case.governed(_reads_mask), aims)
    draft.before[:0] = [call("SetMaskCount"), call("SetMaskNorm")]
    case.write(draft)


def _states(case: CaseBuilder, aims: Aims, first: bool) -> Iterator[bool]:
    """Where the setting must change, the other one follows."""
    yield first
    if "changed" in aims.values:
        case.deliver()
        yield not first


def _saturation(case: CaseBuilder, aims: Aims) -> None:
    switch = case.variant.form_name
    for on in _states(case, aims, aims.values.get("enableSat", case.choose.one_in(4) == (switch == "CAST"))):
        governed = case.governed(lambda it: saturation_switch(it) == switch)
        draft = case.draft(governed, aims.plus(saturation=(switch, on)))
        draft.before.insert(0, call("SetSaturationFlag", enableSat=not on, mode=switch))
        case.write(draft)


def _ctrl(value: int) -> Call:
    return call("SetCtrlSpr", value=value, startBit=48, endBit=48)


def _set_ctrl(case: CaseBuilder, aims: Aims) -> None:
    for wraps in _states(case, aims, bool(aims.values.get("value", case.choose.one_in(4)))):
        governed = case.governed(lambda it: saturation_switch(it) == "FLOAT")
        draft = case.draft(governed, aims.plus(saturation=("FLOAT", wraps)))
        draft.before.append(_ctrl(int(wraps)))
        draft.after.append(_ctrl(1))
        case.write(draft)


def _get_flag(case: CaseBuilder, aims: Aims) -> None:
    """Each answer follows a change of some switch. All are set first, and put back at the end."""
    choose, api, usual = case.choose, case.variant.api, {"FLOAT": False, "INT": False, "CAST": True}
    reset = [call("SetSaturationFlag", enableSat=it, mode=mode) for mode, it in usual.items()]
    calls, names = list(reset), [f"answer{at}" for at in range(8)]
    for name in names:
        calls.append(call("SetSaturationFlag", enableSat=choose.one_in(2), mode=choose.pick(tuple(usual))))
        asked = {"mode": choose.pick(tuple(usual))} if "mode" in api.parameters else {"startBit": 48, "endBit": 48}
        calls.append(Call(api.name, "plain", {**asked, "result": name}))
    keep_answers(case, get_dtype("uint8_t" if api.returns == "bool" else api.returns), calls + reset, names)


SCENES = {
    "SetCtrlSpr": _set_ctrl,
    **dict.fromkeys(("GetSaturationFlag", "GetCtrlSpr"), _get_flag),
    "SetVectorMask": _mask,
    "ResetMask": _reset_mask,
    "SetMaskCount": shown_by(lambda it: it.form.counter),
    "SetMaskNorm": _normal_mode,
    "SetDeqScale": shown_by(lambda it: bool(it.signature and it.signature.deq_scale)),
    "SetSaturationFlag": _saturation,
}
