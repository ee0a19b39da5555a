"""What a golden file should exercise of each API. It follows from the specs alone."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations, product
from math import gcd
from typing import Any

from msgspec import Struct

from conformance.coverage.foresight import Known
from conformance.strategies.lanes import LANDMARKS, lane_step
from conformance.strategies.modes import atomic_modes
from conformance.strategies.recipes import LONE_RECIPES, MEETING, RECIPES
from conformance.strategies.siblings import can_vary
from conformance.strategies.template import EXACT_RECIPES
from conformance.strategies.variants import Variant, variants
from reference_model.execution.allowed import Allowed
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics import formats
from specs import get_api, list_apis
from specs.catalog import shipped
from specs.schema import DType, Parameter

KINDS = ("types", "forms", "limits", "ends", "pairs", "scalars", "sequences", "recipes", "rules", "assumptions")
SATURATIONS = ("as at the start", "FLOAT on", "INT on", "CAST off")
PROGRAMS = ("program", "cores")  # the executors of calls that act on the machine, and have no footprints
COUNTER = "lanes"  # the number of a call in counter mode, wherever it is given
_APIS_KEPT = 8  # `generate` goes through the APIs in turn, and has no room for the goals of all
_STRIDE = re.compile("Stride$|Gap$|RepeatSize$|^srcDValue$|^vROffset$|^org[MNK]")
_SIZES = ("count", "mask", "repeatTime", "repeatTimes", "blockCount", "blockLen")
# Sizes of which 1 may take a path of its own, as a matrix of one row does.
_LONG_SIZES = {"count": 16640, "repeatTime": 130, "blockLen": 1040}  # of half, each is just past 32 KiB
_UNIT_SIZES = {*_SIZES, "m", "n", "k", "mSize", "nSize", "cSize", "ndNum", "nValue", "hRepeat", "vRepeat"} - {"mask"}
_BASIC = ("vector", "move", "copies", "elementwise", "selection", "gathers", "reductions", "progressions")  # executors
_GAPS = {"block_stride": 2, "repeat_stride": 17}  # an operand with both has no two blocks in one place
BOUNDARY_LANES = 256  # so many of that recipe are likely to hold each extreme
_GIVEN_BY_FORM = ("isSetMask",)
_WIDEST_NUMBER = 32  # bits; a wider one is a pattern or an address


class Goal(Struct, frozen=True, cache_hash=True, gc=False):
    """One call must have all the values. Their names are those of arguments, or of `traits`, or of the kind's own."""

    kind: str
    values: tuple[tuple[str, Any], ...]

    def __str__(self) -> str:
        parts = (value if name == "calls" else f"{name} {value}" for name, value in self.values if value != "")
        return ", ".join(parts) or "any call"


def goal(kind: str, /, **values: Any) -> Goal:
    return Goal(kind, tuple(values.items()))


@cache
def is_stride(name: str) -> bool:
    return bool(_STRIDE.search(name))


@cache
def traits(variant: Variant) -> dict[str, str]:
    """The calls that take one route, or that have none, share the goals of their numbers."""
    route, row = variant.form.route, f"{variant.signature or ''} {variant.mode}".strip()
    way = f"from {route.src or 'a scalar'} to {route.dst}" if route else ""
    return {"type": row, "form": variant.form_name, "calls": way}


@cache
def _parameters(variant: Variant) -> dict[str, Parameter]:
    api = variant.api
    names = api.arguments(variant.form.overload) if variant.form.overload in api.overloads else ()
    tiled = (it for it in api.tiling_fields if it not in api.axis_of)
    idle = (name for it in api.no_goals.values() for name in it)
    fixed = (*api.slots, api.mode_parameter, *_GIVEN_BY_FORM, *variant.form.args, *tiled, *idle)
    return {it: own for it in names if (own := api.parameters.get(it)) and it not in fixed and not own.is_result}


def _allowed(variant: Variant, name: str) -> Allowed:
    """By the field's type, and by the rules that hold for every call of the variant."""
    declared = variant.api.parameters[name]
    own = Allowed(choices=declared.choices) if declared.choices else Allowed(*declared.limits or ())
    return own & Known(variant, {}).allowed(name)


def _allowed_size(variant: Variant, name: str) -> Allowed:
    """Of a derived size. One that is an element of an array has the limits of that array."""
    array = variant.api.derived[name].partition("[")[0]
    own = _allowed(variant, array) if array in variant.api.parameters else Allowed(1, (1 << _WIDEST_NUMBER) - 1)
    return own & Known(variant, {}).allowed(name)


def _is_switch(declared: Parameter) -> bool:
    return bool(declared.choices) or (declared.limits is not None and declared.limits[1] <= 3)


@cache
def numbers(variant: Variant) -> dict[str, Allowed]:
    """The integer fields of a call. Where the form has its lanes elsewhere, their arguments are placeholders.

    An array counts as its greatest number, unless the spec names its elements as axes.
    A field that a rule makes equal to another is no number of its own.
    A counter is taken up to the bytes of UB. Beyond that, it could only go over the same lanes again.
    """
    form, found = variant.form, {}
    unused = ("mask", "count") * (form.register or form.counter) + ("repeatTime",) * (
        form.counter and not form.per_repeat
    )
    clauses = (it for rule in variant.api.rules for it in rule.all_clauses)
    unused += tuple(name for it in clauses if isinstance(it.min, str) and it.min == it.max for name in it.parameters)
    for name, it in _parameters(variant).items():
        is_narrow = it.limits and it.limits[1].bit_length() <= _WIDEST_NUMBER
        is_number = is_narrow or (it.limits and not it.length and (it.unit or name == "mask"))
        if is_number and not (it.filled_if or it.points_into or _is_switch(it) or name in unused):
            found[name] = _allowed(variant, name)
    found |= {it: _allowed_size(variant, it) for it in variant.api.axis_of if it not in variant.api.parameters}
    if any(it.name == "empty-call" for it in variant.api.rules_on(variant.target.name)):  # which promises nothing
        found |= {name: it & Allowed(1) for name, it in found.items() if name in _SIZES}
    forbidden = {it.forbids for it in variant.api.rules_on(variant.target.name)}
    if "blocks-coincide" in forbidden and (name := variant.api.operands["dst"].block_stride) in found:
        found[name] &= Allowed(1)
    if form.lanes == "continuous" and "mask" in found:
        found["mask"] &= Allowed(high=2 * 64, multiple=lane_step(variant))  # the register has two words
    if form.counter:
        found[COUNTER] = Allowed(1, variant.target.memories["UB"].size, lane_step(variant))
    return found


def _element(variant: Variant) -> DType:
    read = (name for name, it in variant.api.operands.items() if it.access == "read")
    return variant.lane_type(next(read, "dst"))


@cache
def by_width(variant: Variant, name: str) -> list[int]:
    """Of a number of elements, for each width of type: one past a block or a repeat, and one short of a block.

    A stride in elements is as great as 16 bits hold, since its bytes then need more.
    """
    declared = variant.api.parameters.get(name)
    if not (declared and declared.unit.startswith("elements") and "dst" in variant.api.operands):
        return []
    block, allowed = _element(variant).elements_in(BLOCK_BYTES), numbers(variant)[name]
    if is_stride(name):
        return (allowed & Allowed(high=0xFFFF)).edges()[-1:]
    return [it for it in (block + 1, 3 * block - 1, 8 * block + 1) if it in allowed]


def width_goal(variant: Variant, name: str, value: int) -> Goal:
    return goal("limits", calls=traits(variant)["calls"], bits=_element(variant).bits, **{name: value})


@cache
def by_mask_mode(variant: Variant) -> list[Goal]:
    """The greatest of each repeat stride, since counter mode steps through the repeats in a way of its own."""
    own, mode = numbers(variant), "counter" if variant.form.counter else "normal"
    names = (it.repeat_stride for it in variant.api.operands.values() if variant.api.executor == "vector")
    return [
        goal("limits", calls=traits(variant)["calls"], mode=mode, **{it: own[it].high}) for it in names if it in own
    ]


def meets_its_scalar(variant: Variant) -> bool:
    """Whether each lane of a source meets the scalar, so that a special scalar must meet boundary data."""
    return variant.api.executor == "vector" and bool(recipes(variant))


def result_in_gm(variant: Variant) -> bool:
    route, dst = variant.form.route, variant.api.operands.get("dst")
    return bool(dst and "src" in variant.api.operands and (route.dst if route else dst.memory[0]) == "GM")


@cache
def settings(variant: Variant) -> dict[str, tuple[Any, ...]]:
    """The flags and enums of a call, and the modes that it may run under."""
    api, target, found = variant.api, variant.target.name, {}
    for name, it in _parameters(variant).items():
        if _is_switch(it):
            allowed = _allowed(variant, name)
            values = allowed.choices or [at for at in range(allowed.low or 0, (allowed.high or 0) + 1) if at in allowed]
            found[name] = tuple(bool(at) if it.type == "bool" else at for at in values if at in allowed)
    if api.pipe == "V" and api.accuracy not in ("", "bit-copy") and target in get_api("SetSaturationFlag").targets:
        found["saturation"] = SATURATIONS
    if result_in_gm(variant):
        row = {"T": variant.dtype("dst").name}
        found["atomic"] = ("none", *(name for name, it in atomic_modes().items() if it.signature(target, row)))
    return {name: it for name, it in found.items() if len(it) > 1}


@cache
def telling_sizes(variant: Variant) -> list[tuple[str, int]]:
    """Sizes for which a chip may take another path: 1, and for a basic call of the vector core one that is long."""
    found, api = [], variant.api
    for name, allowed in numbers(variant).items():
        sizes = [1] * (name in _UNIT_SIZES)
        if api.executor in _BASIC and set(spaces(variant).values()) == {"UB"} and name in _LONG_SIZES:
            sizes.append(_LONG_SIZES[name] * (BLOCK_BYTES if api.parameters[name].unit == "bytes" else 1))
        found += [(name, it) for it in sizes if it in allowed]
    return found


@cache
def gaps(variant: Variant) -> list[tuple[str, int]]:
    """For each stride of an operand's lanes, a value that leaves gaps."""
    own, operands = numbers(variant), variant.api.operands.values()
    found = ((getattr(operand, part), gap) for operand in operands for part, gap in _GAPS.items())
    return [(name, gap) for name, gap in found if name in own and gap in own[name]]


def size_pairs(variant: Variant, size: tuple[str, int], values: Iterable[tuple[str, Any]]) -> Iterator[Goal]:
    """A telling size or a gap beside the mode, each flag and each enum. A size also goes with each form."""
    unpaired = ("type", "saturation", *["form"] * is_stride(size[0]))
    named = (*values, *[("mode", variant.mode)] * bool(variant.mode))
    return (Goal("pairs", (it, size)) for it in named if it[0] not in unpaired)


@cache
def special_values(dtype: DType) -> dict[str, int]:
    """Their bits, by name."""
    sign = 1 << dtype.bits - 1
    if not dtype.is_float:
        signed = {"least": sign, "greatest": sign - 1, "-1": 2 * sign - 1}
        return {"0": 0} | (signed if dtype.kind == "signed" else {"greatest": 2 * sign - 1})
    infinity = formats.infinity_bits(dtype)
    found = {"0": 0, "-0": sign, "subnormal": 1, "greatest": infinity - 1, "inf": infinity, "-inf": sign | infinity}
    return found | {"NaN": sign - 1}


@cache
def scalars(variant: Variant) -> dict[str, DType]:
    """The arguments that are elements."""
    typed = (*variant.api.slots, *(name for name, it in shipped().dtypes.items() if it.is_float))
    return {name: variant.slot(it.type) for name, it in _parameters(variant).items() if it.type in typed}


def recipes(variant: Variant) -> tuple[str, ...]:
    read = [name for name, it in variant.api.operands.items() if it.access in ("read", "update")]
    if not read or variant.api.accuracy in ("", "bit-copy"):
        return EXACT_RECIPES * bool(read and variant.api.accuracy)
    has_floats = any(variant.dtype(it).is_float for it in read)
    # Lane by lane, the other recipes already show each special value alone.
    lone = LONE_RECIPES if has_floats and variant.api.executor not in ("vector", "function") else ()
    return (*RECIPES, *lone, *[MEETING] * (has_floats and variant.api.executor in ("cube", "matmul", "reductions")))


@cache
def spaces(variant: Variant) -> dict[str, str]:
    """The memory of each operand that lies within the core, and of each address that is given as a number."""
    api, form = variant.api, variant.form
    names = [it for it in api.arguments(form.overload) if it in api.operands] if form.overload in api.overloads else []
    found = {name: getattr(form.route, name, "") or api.operands[name].memory[0] for name in names}
    found |= {name: it.points_into for name, it in _parameters(variant).items() if it.points_into}
    return {name: it for name, it in found.items() if it != "GM" and api.executor not in PROGRAMS}


@cache
def inheriting(variant: Variant) -> list[str]:
    """The flags with which a call uses what the call before it has left in a register."""
    api, form = variant.api, variant.form
    if form.register or form.lanes == "count" or form.overload not in api.overloads:
        return []
    flags = {it: api.parameters[it] for it in api.arguments(form.overload) if it.startswith("isSet")}
    flags = {name: it for name, it in flags.items() if False in _allowed(variant, name)}
    return [name for name, it in flags.items() if it.default and variant.target.name not in it.ignored_on]


@cache
def siblings(api: str, target: str) -> list[str]:
    """The setters of the same register, itself included."""
    register = get_api(api).facts.get("register")
    return [it.name for it in list_apis(target) if register and it.facts.get("register") == register]


def after_goal(variant: Variant, sibling: str) -> Goal:
    kind = "type" if variant.signature else "form"
    return goal("sequences", **{kind: traits(variant)[kind]}, after=sibling)


def late_goal(variant: Variant) -> Goal:
    return goal("sequences", type=traits(variant)["type"], form=variant.form_name, answer="late")


@cache
def orders(api: str) -> dict[Goal, dict[str, int]]:
    """Each of two sizes that compete as the lesser, and both equal beside one that is not. With sizes that do so."""
    spec, found = get_api(api), {}
    for one, other in combinations(spec.axis_of if "axes_compete" in spec.facts else (), 2):
        for size in (2, 5, 9):
            sizes = dict.fromkeys(spec.axis_of, 7) | {one: size, other: 5}
            found[order_goal(one, other, sizes)] = sizes
    return found


def order_goal(one: str, other: str, sizes: dict[str, int]) -> Goal:
    sign = "<" if sizes[one] < sizes[other] else ">" if sizes[one] > sizes[other] else "="
    return goal("sequences", order=f"{one} {sign} {other}")


def _sequences(variant: Variant) -> Iterator[Goal]:
    api, target = variant.api, variant.target
    yield from (after_goal(variant, it) for it in siblings(api.name, target.name))
    yield from [late_goal(variant)] * ("finds_index" in api.facts)
    yield from orders(api.name)
    if any(it.points_into for it in api.operands.values()):
        yield goal("sequences", form=variant.form_name, offsets="far")
    if api.executor in PROGRAMS:
        if api.family not in ("queues", "sync"):
            yield goal("sequences", cores=target.cores["vector"])
        elif api.family == "queues" and numbers(variant):
            yield goal("sequences", placement="neighbours")
        return
    if api.governs and api.executor != "shape":  # which is part of a tensor, and no call
        yield goal("sequences", setting="used twice")
        yield from (goal("sequences", through=it) for it in api.governs if target.name in get_api(it).targets)
        yield from [goal("sequences", setting="changed")] * bool(_parameters(variant))
    elif "dst" in api.operands:
        yield goal("sequences", form=variant.form_name, call="made twice")
        if any(map(can_vary, _parameters(variant).values())):  # a third call then has other scalars
            yield goal("sequences", type=traits(variant)["type"], call="made twice")
        yield from [goal("sequences", calls=traits(variant)["calls"], call="changed")] * bool(_parameters(variant))
        yield from (goal("sequences", form=variant.form_name, inherits=it) for it in inheriting(variant))
        if (
            api.operands["dst"].access == "update"
            or "atomic" in settings(variant)
            or "cmatrixInitVal" in api.parameters
        ):
            yield goal("sequences", calls=traits(variant)["calls"], call="builds up")


def pairs(values: dict[str, Any]) -> Iterator[Goal]:
    """Of a call's type, form and settings, in that order. The first two together are a goal of the kind "forms"."""
    return (Goal("pairs", it) for it in combinations(values.items(), 2) if it[1][0] != "form")


@cache
def form_goals(variant: Variant) -> list[Goal]:
    """The form beside the types, and beside the mode."""
    beside = {"type": str(variant.signature or "")} | ({"mode": variant.mode} if variant.mode else {})
    return [goal("forms", **{name: it}, form=variant.form_name) for name, it in beside.items()]


def _of_variant(variant: Variant) -> list[Goal]:
    own = traits(variant)
    row, form = own["type"], own["form"]
    found = [goal("types", type=row), *form_goals(variant)]
    for name, allowed in numbers(variant).items():
        found += _limits(own["calls"], name, allowed, _finest_step(variant.api.name, variant.target.name, name))
    found += [width_goal(variant, name, it) for name in numbers(variant) for it in by_width(variant, name)]
    found += by_mask_mode(variant)
    for (name, space), side in product(spaces(variant).items(), ("start", "end")):
        found.append(goal("ends", **{side: name}, memory=space))
    factors = {"type": (row,), "form": (form,), **settings(variant)}
    for first, second in combinations(factors, 2):
        for one, other in product(factors[first], factors[second]):
            found += pairs({first: one, second: other})
    for size in (*telling_sizes(variant), *gaps(variant)):
        found += size_pairs(variant, size, ((name, it) for name, values in factors.items() for it in values))
    for name, dtype in scalars(variant).items() if "count" in numbers(variant) or not meets_its_scalar(variant) else ():
        found += [goal("scalars", element=dtype.name, **{name: it}) for it in special_values(dtype)]
    return [*found, *_sequences(variant), *_recipe_goals(row, recipes(variant))]


@cache
def _recipe_goals(row: str, names: tuple[str, ...]) -> list[Goal]:
    return [goal("recipes", type=row, recipe=it) for it in names]


@cache
def _finest_step(api: str, target: str, name: str) -> int:
    return gcd(*(numbers(it)[name].multiple for it in variants(api, target) if name in numbers(it)))


@cache
def _limits(calls: str, name: str, allowed: Allowed, step: int) -> list[Goal]:
    """Where types differ in their steps, the finest comes closest to a power of two, and stands for the others."""
    edges, finest = allowed.edges(), Allowed(allowed.low, allowed.high, step, allowed.choices).edges()
    chosen = {*edges[:2], *edges[-1:], *finest, *(LANDMARKS if name == "count" else ())}
    return [goal("limits", calls=calls, **{name: it}) for it in sorted(chosen) if it in allowed]


@lru_cache(maxsize=_APIS_KEPT)
def goals(api: str, target: str) -> dict[Goal, list[Variant]]:
    """Each with the variants that may meet it. An illegal case meets a rule, and a claim an assumption."""
    found: dict[Goal, list[Variant]] = {}
    for variant in variants(api, target):
        for it in dict.fromkeys(_of_variant(variant)):
            found.setdefault(it, []).append(variant)
    found |= {goal("rules", rule=it.name): [] for it in get_api(api).rules_on(target) if it.severity == "error"}
    for basis in shipped().bases.values():
        if api in basis.probed_by and target in (basis.targets or (target,)):
            found[goal("assumptions", assumption=basis.name)] = []
    return found
