"""What a call takes from the core's registers and leaves in them, by the `effects` of its spec."""

from collections.abc import Callable, Iterable
from functools import partial

from reference_model.instructions.addressing import claim_nothing
from reference_model.instructions.lanes import REPEAT_BYTES, sets_mask
from reference_model.machine.core import FULL_MASK
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.site import Site
from specs.catalog import get_rule
from specs.schema import Effect

_PLAIN = Effect()


def effect_of(site: Site) -> Effect:
    for effect in site.api.effects:
        exempt = any(site.args[name] == value for name, value in effect.unless.items())
        if effect.covers(site.call.overload, site.target.name) and _is_within(site, effect.within) and not exempt:
            return effect
    return _PLAIN


def _is_within(site: Site, unit: str) -> bool:
    if not unit:
        return True
    if "count" not in site.args:
        return site.number("repeatTime") <= 1
    return site.operand_type("T").size_of(site.number("count")) <= (BLOCK_BYTES if unit == "block" else REPEAT_BYTES)


def with_effects(site: Site, executor: Callable[[Site], int | None]) -> int | None:
    registers, effect, own_mask = site.core.registers, effect_of(site), sets_mask(site)
    mask, unknown = registers.mask, registers.unknown.copy()
    in_wrong_mode = effect.counter_mode == "unsupported" and registers.counter_mode
    if in_wrong_mode:
        detail = f"counter mode is on, since {registers.counter_mode}"
        site.core.device.diagnostics.report(get_rule("needs-normal-mode"), detail, site.origin)
    order(site, effect.starts_with)
    result = executor(site)
    order(site, effect.ends_with if site.ends_with_flags else ())
    if in_wrong_mode or site.lanes_in_doubt:
        _doubt_result(site)
    for name in effect.spoils:
        setattr(registers if hasattr(registers, name) else registers.cube, name, None)
        registers.forget(name, site.origin)
    if not own_mask:
        return result
    if effect.counter_mode == "ended":
        registers.counter_mode = None
    if effect.mask == "full":
        registers.mask = FULL_MASK
    elif effect.mask == "unknown":
        registers.forget("mask", site.origin)
    elif effect.mask == "unchanged":
        registers.mask = mask
        if "mask" in unknown:
            registers.forget("mask", unknown["mask"])
    return result


def order(site: Site, events: Iterable[str]) -> None:
    for event in events:
        first, second = event.split("_")
        site.core.pipes.order(first, second, site.origin)


def _doubt_result(site: Site) -> None:
    """Any lane may have been written, so nothing is claimed of the whole tensor."""
    dst = site.places.get("dst")
    if region := dst.region(slice(0, dst.size)) if dst else site.core.registers.comparison:
        site.issue(partial(claim_nothing, site, region))
