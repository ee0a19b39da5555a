"""What a stored case exercises. It is read from the calls and the claims, so it holds for a file of any release."""

from collections.abc import Container, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations, compress, pairwise, takewhile
from typing import Any, cast

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from conformance.coverage import goals
from conformance.coverage.goals import COUNTER, SATURATIONS, Goal, goal
from conformance.strategies.draft import footprints
from conformance.strategies.kernel import (
    AT_THE_START,
    FAR_BYTES,
    after_plan,
    after_setters,
    bound,
    guard_in,
    usable_end,
)
from conformance.strategies.variants import Variant, variants
from golden import Golden
from reference_model import instructions
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES
from reference_model.machine.registers import Registers
from reference_model.numerics import formats
from reference_model.record import Call, Case, CoreProgram, Scalar, Tensor
from specs import get_api, get_dtype, get_target

_CALLS_KEPT = 64
_NEIGHBOURS, _PLACEMENT = 6, goal("sequences", placement="neighbours")
_NEAR_THE_END = 4 << 10  # bytes; an address does not say how much lies at it
_LONG_SEARCH = 254 * REPEAT_BYTES
_SEARCHES = {"MAX": np.argmax, "MIN": np.argmin}


class _Seen(Struct, frozen=True):
    call: BoundCall
    variant: Variant
    met: set[Goal]  # by this call alone
    follows_directly: bool = False  # no setter lies between it and the call before


def judges_a_result(golden: Golden) -> bool:
    """Bytes that must be left alone are no result. Where calls only order or place the copies, their data is."""
    is_program = get_api(golden.case.api).executor in goals.PROGRAMS
    claims = (claim for it in golden.expected.values() for claim in it.claims)
    return any((claim.bases or is_program) and claim.kind != "undefined" for claim in claims)


class Reader:
    """Finds the wanted goals that cases meet. Goals may leave `wanted` as it goes on, but none may join."""

    def __init__(self, wanted: Container[Goal]) -> None:
        self._wanted = wanted
        self._known: dict[Hashable, list[_Seen]] = {}  # a case grows call by call, and meets several recipes

    def exercised(self, golden: Golden) -> set[Goal]:
        """A case that judges no result meets none."""
        case = golden.case
        if case.broken_rule:
            found = {goal("rules", rule=case.broken_rule)}
        elif judges_a_result(golden):
            bases = {name for it in golden.expected.values() for claim in it.claims for name in claim.bases}
            found = {goal("assumptions", assumption=it) for it in bases} | self.met_by(case)
        else:
            found = set()
        return {it for it in found if it in self._wanted}

    def met_by(self, case: Case, first: int = 0) -> set[Goal]:
        """By its calls from the first-th on, whatever they are found to judge."""
        own, wanted = _by_form(case.api, case.target).get(case.form, []), self._wanted
        found, rows = {goal("sequences", cores=len(case.cores))}, set[Variant]()
        for core in case.cores if own else ():
            seen = list(self._under_test(case, core, first))
            rows.update(it.variant for it in seen)
            found.update(*(it.met for it in seen), _of_calls(seen), _of_setter(case.api, core.calls))
            if _PLACEMENT in wanted and _has_neighbours(core.calls):
                found.add(_PLACEMENT)
        types = set() if rows else {it.dtype for it in case.buffers}
        # Some APIs, such as TensorTrait, are no call of their own.
        for variant in rows or [it for it in own if not it.signature or types.issuperset(it.signature.types.values())]:
            found.update(_of_row(variant, case.recipe))
            found.update(goals.after_goal(variant, it) for it in _siblings_before(case))
            if "finds_index" in variant.api.facts and goals.late_goal(variant) in wanted and _finds_late(case):
                found.add(goals.late_goal(variant))
        found = {*filter(wanted.__contains__, found)}
        if case.recipe not in ("", "boundary") and any(map(goals.meets_its_scalar, rows)):  # data to come is trusted
            return {it for it in found if it.kind != "scalars"}
        return found

    def _under_test(self, case: Case, core: CoreProgram, first: int) -> Iterator[_Seen]:
        api, target, registers = get_api(case.api), get_target(case.target), AT_THE_START
        before, own_calls = "", [(at, it) for at, it in enumerate(core.calls) if not it.staging]
        siblings = goals.siblings(api.name, target.name)
        # Nothing shows a setter that a sibling replaces at once.
        replaced = {at for (at, _), (_, later) in pairwise(own_calls) if later.api in siblings} if siblings else ()
        for at, record in own_calls:
            if at >= first and record.api == api.name and at not in replaced:
                for it in self._read(case, record, registers, core.kind):
                    yield replace(it, follows_directly=before == api.name)
                    if core.kind == "cube" and goals.inheriting(it.variant):  # the next call's footprints may need it
                        registers = after_plan(registers, instructions.plan(it.call))
            registers, before = after_setters(registers, (record,), target), record.api

    def _read(self, case: Case, record: Call, registers: Registers, kind: str) -> list[_Seen]:
        # What is kept holds the record, so no other can take its id.
        if seen := self._known.get(key := (id(record), registers, case.form)):
            return seen
        if len(self._known) >= _CALLS_KEPT:
            self._known.clear()
        call = bound(record, get_target(case.target), registers, kind)
        mode, wanted = call.args.get(call.api.mode_parameter), self._wanted
        own = _by_row(case.api, case.target, case.form, record.overload).get(id(call.signature), ())
        alike = (it for it in own if it.mode in ("", mode))
        seen = [_Seen(call, it, {*filter(wanted.__contains__, _of_call(call, it, wanted))}) for it in alike]
        return self._known.setdefault(key, seen) if seen else seen


@cache
def _by_form(api: str, target: str) -> dict[str, list[Variant]]:
    found: dict[str, list[Variant]] = {}
    for it in variants(api, target):
        found.setdefault(it.form_name, []).append(it)
    return found


@cache
def _by_row(api: str, target: str, form: str, overload: str) -> dict[int, list[Variant]]:
    """By the id of the row, which the spec keeps."""
    found: dict[int, list[Variant]] = {}
    for it in (it for it in _by_form(api, target)[form] if it.form.overload == overload):
        found.setdefault(id(it.signature), []).append(it)
    return found


@lru_cache(maxsize=4)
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


@lru_cache(maxsize=256)
def _of_row(variant: Variant, recipe: str) -> list[Goal]:
    row = goals.traits(variant)["type"]
    return [goal("types", type=row), *goals.form_goals(variant), goal("recipes", type=row, recipe=recipe)]


@lru_cache(maxsize=256)
def _pairs(*factors: tuple[str, Any]) -> list[Goal]:
    return list(goals.pairs(dict(factors)))


def _of_call(call: BoundCall, variant: Variant, wanted: Container[Goal]) -> Iterator[Goal]:
    own = goals.traits(variant)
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
        if (it := Goal("limits", (("calls", own["calls"]), (name, value)))) in wanted and _counts(call, name):
            yield it
        if value in goals.by_width(variant, name) and _counts(call, name):
            yield goals.width_goal(variant, name, value)
    for it in goals.by_mask_mode(variant):
        if it in wanted and given[name := it.values[-1][0]] == it.values[-1][1] and _counts(call, name):
            yield it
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
    if goals.orders(call.api.name):
        sizes = {name: given[name] for name in call.api.axis_of if given[name] >= 0}  # the others are not in use
        if len({*sizes.values()}) > 1:
            yield from (goals.order_goal(*it, sizes) for it in combinations(sizes, 2))
    factors = {"type": own["type"], "form": own["form"]} | {it: _setting(call, it) for it in goals.settings(variant)}
    yield from _pairs(*factors.items())
    for size in (it for it in (*goals.telling_sizes(variant), *goals.gaps(variant)) if call.args[it[0]] == it[1]):
        paired = [it for it in goals.size_pairs(variant, size, factors.items()) if it in wanted]
        yield from paired if paired and _counts(call, size[0]) else ()
    is_short = goals.meets_its_scalar(variant) and given.get("count", 0) < goals.BOUNDARY_LANES
    for name, dtype in () if is_short else goals.scalars(variant).items():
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
    for first, second, third in zip(seen, seen[1:], seen[2:], strict=False):
        if _adds_to(first, second) and _adds_to(second, third):
            yield goal("sequences", calls=goals.traits(third.variant)["calls"], call="builds up")


def _adds_to(earlier: _Seen, later: _Seen) -> bool:
    one, other = earlier.call, later.call
    if not later.follows_directly or "dst" not in other.places:
        return False
    if replace(one.places["dst"], size=0) != replace(other.places["dst"], size=0):
        return False
    if "cmatrixInitVal" in other.args:  # a bias may stand in for what dst holds
        return any(it.place.name == "dst" for it, part in footprints(instructions.plan(other)) if part == "reads")
    return bool(other.registers.atomic) or other.api.operands["dst"].access == "update"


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


def _has_neighbours(calls: Sequence[Call]) -> bool:
    """Many tensors are filled before any is read back."""
    copies = [
        (it.args["dst"], it.args["src"]) for it in calls if "src" in it.args and get_api(it.api).family == "copies"
    ]
    bases = [(to.base, origin.base) for to, origin in copies if isinstance(to, Tensor) and isinstance(origin, Tensor)]
    filled: set[str] = set()
    for to, _ in takewhile(lambda it: it[1] not in filled, bases):
        filled.add(to)
    return len(filled & {origin for _, origin in bases}) >= _NEIGHBOURS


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
