"""The setters of the vector unit's registers."""

from dataclasses import replace

from reference_model.instructions.lanes import continuous_mask
from reference_model.machine.checks import require_choice
from reference_model.machine.core import FULL_MASK
from reference_model.machine.site import Site
from reference_model.numerics.quantisation import dequant_word
from reference_model.record import Scalar
from specs import UsageError, get_dtype


def _set_vector_mask(site: Site) -> None:
    if site.call.overload == "words":
        high, low = site.number("maskHigh"), site.number("maskLow")
        if (high | low) >> 64:
            raise UsageError(f"{site.origin}: each mask word must be an unsigned 64-bit number")
        site.core.registers.mask = high << 64 | low
    elif require_choice(site, "maskMode") == "COUNTER":
        site.core.registers.mask = max(site.number("len"), 0)
    else:
        site.core.registers.mask = continuous_mask(site.number("len"), get_dtype(site.text("T")))


def _reset_mask(site: Site) -> None:
    site.core.registers.mask = FULL_MASK


def _set_mask_count(site: Site) -> None:
    site.core.registers.counter_mode = site.origin


def _set_mask_norm(site: Site) -> None:
    site.core.registers.counter_mode = None


def _set_deq_scale(site: Site) -> None:
    registers = site.core.registers
    if "scale" in site.args:
        registers.deq_scale, registers.deq_word = site.scalar("scale"), None
    else:
        word = dequant_word(site.scalar("floatScale").bits, site.number("offset"), signed=bool(site.number("signMode")))
        registers.deq_scale, registers.deq_word = None, Scalar("uint64_t", word)


def _set_saturation_flag(site: Site) -> None:
    switch = {"FLOAT": "floats", "INT": "integers", "CAST": "casts"}[require_choice(site, "mode")]
    registers = site.core.registers
    registers.saturation = replace(registers.saturation, **{switch: bool(site.number("enableSat"))})


EXECUTORS = {
    "SetVectorMask": _set_vector_mask,
    "ResetMask": _reset_mask,
    "SetMaskCount": _set_mask_count,
    "SetMaskNorm": _set_mask_norm,
    "SetDeqScale": _set_deq_scale,
    "SetSaturationFlag": _set_saturation_flag,
}
