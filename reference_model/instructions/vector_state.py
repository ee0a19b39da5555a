"""The setters of the vector unit's registers."""

from msgspec.structs import replace

from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import Instruction, Plan
from reference_model.instructions.lanes import continuous_mask
from reference_model.machine.registers import FULL_MASK
from reference_model.numerics.quantisation import dequant_word
from specs import UsageError, get_dtype

_SWITCHES = {"FLOAT": "floats", "INT": "integers", "CAST": "casts"}


def _set_vector_mask(call: BoundCall, plan: Plan) -> None:
    if "maskHigh" in call.args:
        high, low = call.number("maskHigh"), call.number("maskLow")
        if (high | low) >> 64:
            raise UsageError(f"{call.origin}: each mask word must be an unsigned 64-bit number")
        plan.sets["mask"] = high << 64 | low
    elif call.choice("maskMode") == "COUNTER":
        plan.sets["mask"] = call.number("len")
    else:
        plan.sets["mask"] = continuous_mask(call.number("len"), get_dtype(call.text("T")))


def _set_deq_scale(call: BoundCall, plan: Plan) -> None:
    if "scale" in call.args:
        plan.sets.update(deq_scale=call.scalar("scale"), deq_word=None)
        return
    scale = call.scalar("floatScale")
    word = dequant_word(scale.bits, call.number("offset"), signed=bool(call.number("signMode")))
    bases = (*scale.bases, *["follows-inexact"] * bool(scale.ends))  # the bits of a word are no interval
    plan.sets.update(deq_scale=None, deq_word=replace(scale, dtype="uint64_t", bits=word, ends=None, bases=bases))


def _set_saturation_flag(call: BoundCall, plan: Plan) -> None:
    switch = _SWITCHES[call.choice("mode")]
    plan.sets["saturation"] = replace(call.registers.saturation, **{switch: bool(call.number("enableSat"))})


def _get_saturation_flag(call: BoundCall, plan: Plan) -> None:
    held, mode = call.registers.saturation, call.choice("mode")
    plan.answer = int(held.of_floats(call.target) if mode == "FLOAT" else getattr(held, _SWITCHES[mode]))


def _set_ctrl(call: BoundCall, plan: Plan) -> None:
    plan.sets["saturation"] = replace(call.registers.saturation, floats=not call.number("value"))


def _get_ctrl(call: BoundCall, plan: Plan) -> None:
    plan.answer = int(not call.registers.saturation.of_floats(call.target))


INSTRUCTIONS: dict[str, Instruction] = {
    "SetVectorMask": _set_vector_mask,
    "ResetMask": lambda call, plan: plan.sets.update(mask=FULL_MASK),
    "SetMaskCount": lambda call, plan: plan.sets.update(counter_mode=True),
    "SetMaskNorm": lambda call, plan: plan.sets.update(counter_mode=False),
    "SetDeqScale": _set_deq_scale,
    "SetSaturationFlag": _set_saturation_flag,
    "GetSaturationFlag": _get_saturation_flag,
    "SetCtrlSpr": _set_ctrl,
    "GetCtrlSpr": _get_ctrl,
}
