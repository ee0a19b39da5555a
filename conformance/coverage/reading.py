"""What a stored case exercises. It is read from the calls and the claims, so it holds for a file of any release."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, pairwise, takewhile
from typing import Any, cast

import numpy as np
from msgspec.structs import replace

from conformance.coverage import goals
from conformance.coverage.goals import COUNTER, SATURATIONS, Goal, goal
from conformance.strategies.draft import footprints
from conformance.strategies.kernel import FAR_BYTES, after_plan, after_setters, bound, guard_in, usable_end
from conformance.strategies.variants import Variant, variants
from golden import Golden
from reference_model import instructions
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES
from reference_model.machine.registers import Registers
from reference_model.numerics import formats
from reference_model.record import Call, Case, Scalar, Tensor
from specs import get_api, get_dtype, get_target

_NEIGHBOURS = 6
_NEAR_THE_END = 4 << 10  # bytes; an address does not say how much lies at it
_LONG_SEARCH = 254 * REPEAT_BYTES
_SEARCHES = {"MAX": np.argmax, "MIN": np.argmin}


@dataclass(frozen=True)
class _Seen:
    call: BoundCall
    variant: Variant
    follows_directly: bool  # no setter lies between it and the call before


def judges_a_result(golden: Golden) -> bool:
    """Bytes that must be left alone are no result. Where calls only order or place the copies, their data is."""
    is_program = get_api(golden.case.api).executor in goals.PROGRAMS
    claims = (claim for it in golden.expected.values() for claim in it.claims)
    return any((claim.bases or is_program) and claim.kind != "undefined" for claim in claims)


def exercised(golden: Golden, wanted: Container[Goal]) -> set[Goal]:
    """Those of the wanted goals that the case meets. One that judges no result meets none."""
    case = golden.case
    if case.broken_rule:
        found = {goal("rules", rule=case.broken_rule)}
    elif judges_a_result(golden):
        claims = (claim for it in golden.expected.values() for claim in it.claims)
        found = {goal("assumptions", assumption=name) for it in claims for name in it.bases} | met_by(case, wanted)
    else:
        found = set()
    return {it for it in found if it in wanted}


def met_by(case: Case, wanted: Container[Goal], first: int = 0) -> set[Goal]:
    """By its calls from the first-th on, whatever they are found to judge."""
    own = [it for it in variants(case.api, case.target) if it.form_name == case.form]
    found = {goal("sequences", cores=len(case.cores))}
    rows = []
    for core in case.cores if own else ():
        seen = list(_under_test(case, core.calls, core.kind, own, first))
        rows += [it.variant for it in seen]
        found.update(it for each in seen for it in _of_call(each, wanted))
        found.update(_of_calls(seen), _of_setter(case.api, core.calls), _of_placement(core.calls))
    types = {it.dtype for it in case.buffers}
    # Some APIs, such as TensorTrait, are no call of their own.
    for variant in rows or [it for it in own if not it.signature or types.issuperset(it.signature.types.values())]:
        row = goals.traits(variant)["type"]
        found |= {goal("types", type=row), goal("forms", type=row, form=case.form)}
        found.add(goal("recipes", type=row, recipe=case.recipe))
        found.update(goals.after_goal(variant, it) for it in _siblings_before(case))
        if goals.late_goal(variant) in wanted and _finds_late(case):
            found.add(goals.late_goal(variant))
    return {it for it in found if it in wanted}


def _under_test(case: Case, calls: Sequence[Call], kind: str, own: list[Variant], first: int) -> Iterator[_Seen]:
    api, target, registers = get_api(case.api), get_target(case.target), Registers()
    before, own_calls = "", [(at, it) for at, it in enumerate(calls) if not it.staging]
    siblings = goals.siblings(api.name, target.name)
    replaced = {at for (at, _), (_, later) in pairwise(own_calls) if later.api in siblings}  # so nothing shows them
    for at, record in own_calls:
        if at >= first and record.api == api.name and at not in replaced:
            call = bound(record, target, registers, kind)
            key = (record.overload, call.signature, call.args.get(api.mode_parameter))
            for it in own:
                if key == (it.form.overload, it.signature, it.mode or key[2]):
                    yield _Seen(call, it, before == api.name)
                    if kind == "cube" and goals.inheriting(it):  # the footprints of the next call may depend on it
                        registers = after_plan(registers, instructions.plan(call))
        registers, before = after_setters(registers, [record], target), record.api


def reaches(call: BoundCall) -> list[tuple[str, str, int, int, int]]:
    """For each footprint: its operand, its memory, its first byte, its reach and its size."""
    found = (it for it, _ in footprints(instructions.plan(call)))
    return [(it.place.name, it.place.space, it.first, it.reach, it.size) for it in found]


def with_values(call: BoundCall, **values: Any) -> BoundCall:
    record = replace(call.record, args=call.record.args | values)
    return bound(record, call.target, call.registers, call.core_kind)


def _counts(call: BoundCall, name: str) -> bool:
    """A stride counts where another would move what the call touches. A setter's is taken as it is."""
    if not goals.is_stride(name) or call.api.governs:
        return True
    own = reaches(call)
    for other in (call.number(name) + 16, call.number(name) - 1):
        with suppress(BrokenRule):
            return reaches(with_values(call, **{name: other})) != own
    return False


def _setting(call: BoundCall, name: str) -> Any:
    if name == "atomic":
        return call.registers.atomic.operation if call.registers.atomic else "none"
    if name != "saturation":
        return call.args[name]
    switches = call.registers.saturation
    changed = (True, switches.floats, switches.integers, not switches.casts)
    return [label for label, it in zip(SATURATIONS, changed, strict=True) if it][-1]


def _number(call: BoundCall, name: str) -> Any:
    if name != COUNTER and name not in call.args:
        return call[name]
    value = call.mask_bits or call.args.get("mask") if name == COUNTER else call.args[name]
    return max(value, default=0) if isinstance(value, tuple) else value


def _of_call(seen: _Seen, wanted: Container[Goal]) -> Iterator[Goal]:
    call, variant, own = seen.call, seen.variant, goals.traits(seen.variant)
    given = {it: _number(call, it) for it in goals.numbers(variant)}
    zeros = [name for name, it in given.items() if it == 0 and not goals.is_stride(name)]
    if (
        zeros
        and "dst" in call.places
        and call.api.executor not in goals.PROGRAMS
        and not any(it[-1] for it in reaches(call))
    ):  # it shows nothing else
        yield from (goal("limits", calls=own["calls"], **{name: 0}) for name in zeros)
        return
    for name, value in given.items():
        if (it := goal("limits", calls=own["calls"], **{name: value})) in wanted and _counts(call, name):
            yield it
        if value in goals.tails(variant, name):
            yield goals.tail_goal(variant, name, value)
    for name, space in goals.spaces(variant).items():
        end = usable_end(call.api, call.target, space)
        if place := call.places.get(name):
            sides = place.address == 0, place.address + place.size > end - guard_in(space)
            sides = sides if place.space == space else (False, False)
        else:  # an address, or an operand that this call does not use
            addresses = np.ravel(cast(Any, call.args.get(name, ())))
            sides = 0 in addresses, max(addresses, default=0) >= end - _NEAR_THE_END
        yield from (goal("ends", **{side: name}, memory=space) for side in compress(("start", "end"), sides))
    if any(call.places[it.points_into].size > FAR_BYTES for it in call.api.operands.values() if it.points_into):
        yield goal("sequences", form=own["form"], offsets="far")
    factors = {"type": own["type"], "form": own["form"]} | {it: _setting(call, it) for it in goals.settings(variant)}
    yield from goals.pairs(factors)
    for size in (it for it in goals.telling_sizes(variant) if call.args[it[0]] == it[1]):
        yield from goals.size_pairs(size, factors)
    for name, dtype in goals.scalars(variant).items():
        if isinstance(scalar := call.args[name], Scalar):
            named = (label for label, bits in goals.special_values(dtype).items() if bits == scalar.bits)
            yield from (goal("scalars", element=dtype.name, **{name: it}) for it in named)


def _plain_arguments(call: BoundCall) -> dict[str, Any]:
    return {name: it for name, it in call.args.items() if not isinstance(it, Tensor)}


def _of_calls(seen: list[_Seen]) -> Iterator[Goal]:
    for earlier, later in pairwise(seen):
        one, other, own = earlier.call, later.call, goals.traits(later.variant)
        is_same = _plain_arguments(one) == _plain_arguments(other)
        for trait in ("form", "type") if is_same else ("calls",):
            yield goal("sequences", **{trait: own[trait]}, call="made twice" if is_same else "changed")
        if not later.follows_directly:
            continue
        for name in goals.inheriting(later.variant):
            if one.args[name] and not other.args[name]:
                yield goal("sequences", form=own["form"], inherits=name)
        if "dst" in other.places and replace(one.places["dst"], size=0) == replace(other.places["dst"], size=0):
            adds = other.registers.atomic or other.args.get("cmatrixInitVal") is False
            if adds or other.api.operands["dst"].access == "update":
                yield goal("sequences", calls=own["calls"], call="builds up")


def _siblings_before(case: Case) -> Iterator[str]:
    """The setters that the one under test follows directly, before a call that uses it."""
    if siblings := goals.siblings(case.api, case.target):
        users = get_api(case.api).governs or ("DataCopy",)
        calls = [it for it in case.cores[0].calls if not it.staging and it.api in (*siblings, *users)]
        for earlier, own, user in zip(calls, calls[1:], calls[2:], strict=False):
            is_unlike = earlier.api != own.api or (earlier != own and any(earlier.args.values()))
            if own.api == case.api and earlier.api in siblings and is_unlike and user.api in users:
                yield earlier.api


def _finds_late(case: Case) -> bool:
    """The extreme of a long source lies in its last sixteenth, and a call gives its index. Data to come is trusted."""
    buffers, staged = {it.name: it for it in case.buffers}, list[Any]()
    for it in case.cores[0].calls:
        args: Any = it.args
        search = _SEARCHES.get(str(get_api(it.api).facts.get("reduceType")))
        staged += [args] * (it.staging and "src" in args and args["src"].base in buffers)
        if search and args.get("calIndex", True) and (src := args["src"]).size >= _LONG_SEARCH:
            copy = next(it for it in reversed(staged) if 0 <= src.offset - it["dst"].offset < it["dst"].size)
            data = buffers[copy["src"].base].data[src.offset - copy["dst"].offset :][: src.size]
            values = np.frombuffer(data, formats.numpy_type(get_dtype(src.dtype)))
            if not data or search(values) >= values.size * 15 // 16:
                return True
    return False


def _of_placement(calls: Sequence[Call]) -> Iterator[Goal]:
    """Many tensors are filled before any is read back."""
    copies = [
        (it.args["dst"], it.args["src"]) for it in calls if "src" in it.args and get_api(it.api).family == "copies"
    ]
    bases = [(to.base, origin.base) for to, origin in copies if isinstance(to, Tensor) and isinstance(origin, Tensor)]
    filled: set[str] = set()
    for to, _ in takewhile(lambda it: it[1] not in filled, bases):
        filled.add(to)
    if len(filled & {origin for _, origin in bases}) >= _NEIGHBOURS:
        yield goal("sequences", placement="neighbours")


def _of_setter(api: str, calls: Sequence[Call]) -> Iterator[Goal]:
    governs, setting, uses, used = get_api(api).governs, None, 0, list[Call]()
    for it in (it for it in calls if not it.staging) if governs else ():
        if it.api == api:
            setting, uses = it, 0
        elif setting and it.api in governs:
            uses += 1
            yield goal("sequences", through=it.api)
            yield from [goal("sequences", setting="used twice")] * (uses > 1)
            yield from [goal("sequences", setting="changed")] * any(other != setting for other in used)
            used.append(setting)
