"""What the vendor's source does to the core around a call's own work, by the `effects` of its spec."""

from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, register, span
from reference_model.execution.plan import Instruction, Plan, Work
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.registers import FULL_MASK
from specs import get_dtype
from specs.schema import Effect

_PLAIN = Effect()


def effect_of(call: BoundCall) -> Effect:
    for effect in call.api.effects:
        exempt = any(call.args[name] == value for name, value in effect.unless.items())
        if effect.covers(call.overload, call.target.name) and _is_within(call, effect.within) and not exempt:
            return effect
    return _PLAIN


def _is_within(call: BoundCall, unit: str) -> bool:
    if not unit:
        return True
    if "count" not in call.args:
        return call.number("repeatTime") <= 1
    return call.dtype().size_of(call.number("count")) <= (BLOCK_BYTES if unit == "block" else REPEAT_BYTES)


def plan_with_effects(instruction: Instruction, call: BoundCall, plan: Plan) -> None:
    effect = effect_of(call)
    if effect.counter_mode == "unsupported" and call.registers.counter_mode:
        plan.report("needs-normal-mode", "counter mode is on")
        plan.lanes_in_doubt = True
    for event in effect.starts_with:
        plan.order(*event.split("_"))
    instruction(call, plan)
    if plan.lanes_in_doubt:  # any lane may have been written
        result = span(call.places["dst"]) if "dst" in call.places else register("comparison", get_dtype("uint8_t"))
        plan.add(Work(None, [], [], unclaimed=[result]))
    plan.sets.update(dict.fromkeys(effect.spoils))
    plan.forgets += effect.spoils
    for event in effect.ends_with if plan.ends_with_flags else ():
        plan.order(*event.split("_"))
    if not call.sets_mask:
        return
    if effect.counter_mode == "ended":
        plan.sets["counter_mode"] = False
    if effect.mask == "full":
        plan.sets["mask"] = FULL_MASK
    elif effect.mask == "unknown":
        plan.forgets.append("mask")
    elif effect.mask == "unchanged":
        plan.sets.pop("mask", None)
