"""The rules that follow from a spec and a call's arguments alone, by kind."""

from collections.abc import Callable
from functools import cache

from reference_model.machine.site import Site, rules_of
from reference_model.numerics import formats
from reference_model.record import Scalar, Tensor
from specs import UsageError, get_api, get_dtype
from specs.catalog import get_rule
from specs.errors import unknown_name
from specs.schema import Rule, Signature

_Check = Callable[[Site, Rule], None]


def check(site: Site) -> None:
    if traits := [it for it in site.args.values() if isinstance(it, Tensor) and it.trait]:
        _traits(site, traits)
    if site.core.kind == "cube" and site.target.has_split_cores and not site.has_rule("core-kind"):
        _no_ub(site)
    for test, rule in _checks_for(site.api.name, site.call.overload, site.target.name):
        test(site, rule)


@cache
def _checks_for(api: str, overload: str, target: str) -> tuple[tuple[_Check, Rule], ...]:
    arguments = get_api(api).arguments(overload)
    return tuple(
        (test, rule)
        for rule in rules_of(api, target).values()
        if (test := _BY_NAME.get(rule.name) or _BY_KIND.get(rule.kind))
        and (not rule.parameters or any(name in arguments for name in rule.parameters))
    )


def _no_ub(site: Site) -> None:
    if names := [name for name, place in site.places.items() if place.memory.space == "UB"]:
        raise site.fatal("core-kind", f"{names[0]} lies in UB, and this is a cube core")


def _core_kind(site: Site, rule: Rule) -> None:
    if site.core.kind != "cube":
        site.report(rule.name, f"{site.api.name} runs on a vector core; launch the kernel on cube cores")


def _field_ranges(site: Site, rule: Rule) -> None:
    for name in site.args:
        if name in site.api.parameters and (limits := site.api.parameters[name].limits):
            declared = site.api.parameters[name]
            values = site.words(name) if declared.length else (site.number(name),)
            if len(values) != (declared.length or 1):
                raise UsageError(f"{site.origin}: {name} has {declared.length} numbers, not {len(values)}")
            if not limits[0] <= min(values) <= max(values) <= limits[1]:
                site.report(rule.name, f"{name} is {site.args[name]}; allowed: {limits[0]} to {limits[1]}")


def _traits(site: Site, traits: list[Tensor]) -> None:
    def report(rule: str, detail: str) -> None:
        site.core.device.diagnostics.report(get_rule(rule), detail, site.origin)

    if len(traits) < len(site.places):
        report("trait-mixed", f"{len(traits)} of its {len(site.places)} tensors are TensorTrait; allowed: all or none")
    allowed = {row.types["T"] for rows in get_api("TensorTrait").signatures.values() for row in rows}
    if others := {it.dtype for it in traits} - allowed:
        report("trait-type", f"there is no TensorTrait<{min(others)}>")
    if site.api.traits == "neither" or site.call.overload == "slice":
        report("trait-api", f"the {site.call.overload} form of {site.api.name} takes plain tensors only")
    elif site.api.traits in ("older", "newer"):
        report("trait-lists-differ", f"only the {site.api.traits} list has {site.api.name}")


@cache
def _rows_by_overload(api: str, overload: str, target: str) -> tuple[Signature, ...]:
    spec = get_api(api)
    rows = spec.signatures.get(target, ())
    if not spec.forms:
        return rows
    return tuple(it for it in rows if any(form.overload == overload for form in spec.forms_on(target, it).values()))


def _target(site: Site, rule: Rule) -> None:
    if site.target.name not in site.api.targets:
        have = ", ".join(site.api.targets)
        site.report(rule.name, f"{site.target.name} has no {site.api.name}; the targets that have it: {have}")
    elif site.api.signatures and not _rows_by_overload(site.api.name, site.call.overload, site.target.name):
        raise site.fatal(rule.name, f"{site.target.name} has no {site.call.overload} form of {site.api.name}")


def _types(site: Site, rule: Rule) -> None:
    rows = _rows_by_overload(site.api.name, site.call.overload, site.target.name)
    declared = {name: site.api.operands[name].type for name in site.places}
    agreed = all(site.places[name].dtype.name == site.types.get(slot, slot) for name, slot in declared.items())
    # With no rows the target lacks the API, which is a rule of its own.
    if rows and not (agreed and site.signature in rows):
        given = {name: place.dtype.name for name, place in site.places.items()}
        given |= {slot: dtype for slot, dtype in site.types.items() if slot not in declared.values()}
        detail = ", ".join(f"{name} is {dtype}" for name, dtype in given.items())
        site.report(rule.name, f"{detail}; this form on {site.target.name} has {', '.join(map(str, rows))}")


def _range(site: Site, rule: Rule) -> None:
    for name in rule.parameters:
        if name not in site.args:
            continue
        if isinstance(scalar := site.args[name], Scalar):
            if get_dtype(scalar.dtype).is_float:
                continue  # the wrong type, which is a rule of its own
            value = int(formats.scalar_array(scalar)[0])
        else:
            value = site.number(name)
        if rule.max == "type-bits":
            highest = get_dtype(site.types["T"]).bits
        else:
            highest = site.target.event_ids - 1 if rule.max == "last-event-id" else rule.max
        if not rule.min <= value <= highest:
            site.report(rule.name, f"{name} is {value}; allowed: {rule.min} to {highest}")


def _choice(site: Site, rule: Rule) -> None:
    for name in rule.parameters:
        value, choices = site.text(name), site.api.parameters[name].choices
        if name == site.api.mode_parameter and site.signature:
            choices = site.signature.modes
        if value not in choices:
            site.report(rule.name, f"{name} is {value}; allowed: {', '.join(choices)}")


def _position(site: Site, rule: Rule) -> None:
    for name, place in site.places.items():
        allowed = site.api.operands[name].memory
        if place.memory.space not in allowed:
            site.report(rule.name, f"{name} lies in {place.memory.space}; allowed: {', '.join(allowed)}")


def _alignment(site: Site, rule: Rule) -> None:
    for name, place in site.places.items():
        space = place.memory.space
        operand = site.api.operands[name]
        boundary = max(place.dtype.size_of(operand.aligned_elements), 1)
        if space != "GM":
            boundary = max(boundary, operand.own_alignment or site.target.memories[space].alignment)
        if place.address % boundary:
            detail = f"{name} starts at byte {place.address} of {place.memory.name}"
            site.report(rule.name, f"{detail}; allowed: multiples of {boundary}")


def _capacity(site: Site, rule: Rule) -> None:
    for name, place in site.places.items():
        start, stop, memory = place.address, place.address + place.size, place.memory
        if not 0 <= start <= stop <= memory.size:
            site.report(rule.name, f"{name} is {memory.name}[{start}:{stop}]; {memory.name} has {memory.size} bytes")


def require_choice(site: Site, name: str) -> str:
    """An enum argument. A value outside the enum would not compile, so it is bad input and no broken rule."""
    value, choices = site.text(name), site.api.parameters[name].choices
    if value not in choices:
        raise unknown_name(site.api.parameters[name].type, value, choices)
    return value


_BY_KIND: dict[str, _Check] = {
    "target": _target,
    "range": _range,
    "choice": _choice,
    "position": _position,
    "alignment": _alignment,
}
_BY_NAME: dict[str, _Check] = {
    "type-supported": _types,
    "memory-capacity": _capacity,
    "core-kind": _core_kind,
    "field-range": _field_ranges,
}
