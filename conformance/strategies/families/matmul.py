"""The high-level Matmul on a cube core, with its operands in GM."""

from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft, UnreachableError
from conformance.strategies.families.cube_output import scale_word, scale_words
from conformance.strategies.kernel import guard_in, staging
from conformance.strategies.rows import along
from conformance.strategies.template import finite
from conformance.strategies.variants import variants
from reference_model.cube.layouts import SIDE, c0, round_up
from reference_model.record import Call, Tensor, Value
from specs import get_api, get_dtype
from specs.schema import DType

# The first two never round in a float sum, so they are exact and show any term that is lost or misplaced.
_RECIPES = ("whole", "dyadic", "everyday")
_FORMATS = {
    "aFormat": {"ND": 5, "NZ": 2, "VECTOR": 1},
    "bFormat": {"ND": 2, "NZ": 1},
    "cFormat": {"ND": 4, "NZ": 2, "ND_ALIGN": 1},
}
_SIDES = {"orgM": "M", "orgN": "N", "orgKa": "K", "orgKb": "K", "orgKc": "N"}  # of the whole matrices
# A side is a pitch where the rows lie along it. It then counts if there is a second row, along the other axis.
_PITCHES = {
    "orgM": ("K", {"isTransposeA": True}),
    "orgKa": ("M", {"isTransposeA": False}),
    "orgN": ("K", {"isTransposeB": False}),
    "orgKb": ("N", {"isTransposeB": True}),
    "orgKc": ("M", {}),
}
_SIZES = ("singleM", "singleN", "singleK", *_SIDES)
_SHORT, _SQUARE, _LONG_TILE = 64, 140, 256


def _sum_type(source: DType) -> DType:
    return get_dtype("float" if source.is_float else "int32_t")


def _draw_formats(draft: Draft) -> None:
    """A size that is aimed at rules out the formats that would pad it."""
    choose, source, aims = draft.choose, draft.variant.slot("U"), draft.aims.values
    if source.bits == 4 and "orgM" in aims:
        raise UnreachableError(f"{draft.variant}: A is never transposed, so its rows do not lie along M")
    is_exact = draft.aims_at(*_SIZES) or draft.aims.recipe == "overflow"
    wanted: dict[str, Value] = dict.fromkeys(_FORMATS if is_exact else (), "ND")
    wanted |= {"cFormat": "NZ"} if aims.get("isEnableChannelSplit") else {}
    wanted |= {"isTransposeB": True} if source.bits == 4 and aims.get("singleN", 0) % 2 else {}
    wanted |= (
        {"isTransposeA": False, "isTransposeB": True} if (depth := aims.get("baseK", 0)) % SIDE or depth > 1024 else {}
    )
    wanted |= {flag: it for name, (_, flags) in _PITCHES.items() if aims.get(name) for flag, it in flags.items()}
    draft.set(**{it: choose.weighted(weights) for it, weights in _FORMATS.items()} | wanted)
    if draft.values["aFormat"] == "VECTOR" and aims.get("isTransposeA"):
        draft.values["aFormat"] = "ND"
    for name, may in (("a", source.bits > 4 and draft.values["aFormat"] != "VECTOR"), ("b", True)):
        drawn = may and aims.get(f"{name}IsTrans", True) and choose.one_in(3)
        draft.set(**{f"{name}IsTrans": draft.values.setdefault(f"isTranspose{name.upper()}", drawn)})
    can_split = draft.values["cFormat"] == "NZ" and draft.variant.slot().name == "float"
    draft.set(isEnableChannelSplit=can_split and choose.one_in(2))


def _draw_shape(draft: Draft) -> None:
    """Up to three tiles each way, with tails. Beside a long side the others are short, but now and then C is square."""
    choose, source, given, aims = draft.choose, draft.variant.slot("U"), draft.values, draft.aims.values
    fractal, even = max(SIDE, c0(source)), 1 + (source.bits == 4)
    a, b, c = (given[f"{it}Format"] == "NZ" for it in "abc")
    tall = fractal if given["isTransposeA"] else SIDE
    wide = max(SIDE if given["isTransposeB"] else fractal, c0(draft.variant.slot()) * (given["cFormat"] != "ND"))
    steps = {"M": tall if a or c else 1, "N": wide if b or c else 1 if given["isTransposeB"] else even}
    steps["K"], long = fractal if a or b else even, choose.pick("MN")
    is_long = any(along(draft, it) > _SHORT for it in steps)
    is_square = not (aims or draft.aims.recipe) and choose.one_in(4)
    for axis, least in {"M": tall, "N": wide, "K": fractal}.items():
        base = draft.pick(f"base{axis}", _LONG_TILE if aims.get(f"single{axis}", 0) > 1024 and axis != "K" else least)
        if base % (c0(source) if axis == "K" else least):
            raise UnreachableError(f"{draft.variant}: these formats take base{axis} in whole fractals")
        most = base + 8 if axis not in (long, "K") or base > 2 * SIDE else 2 * base + 8
        most = base if axis != "K" and (given.get("one_tile") or draft.aims.recipe) else most
        drawn = most if f"base{axis}" in aims else choose.between(*(1, 3) if is_long else (most // 3, most))
        drawn = choose.between(_SHORT + 1, _SQUARE) if is_square and axis != "K" else drawn
        drawn = 1 if axis == "K" and draft.aims.recipe == "overflow" else drawn  # more terms could all overflow
        drawn = max([drawn, *(2 for name, (other, _) in _PITCHES.items() if other == axis and name in aims)])
        drawn = min([drawn, *(aims[name] for name, own in _SIDES.items() if own == axis and aims.get(name))])
        if draft.pick(f"single{axis}", round_up(drawn, steps[axis])) % steps[axis]:
            raise UnreachableError(f"{draft.variant}: these formats take single{axis} in steps of {steps[axis]}")
    if given["aFormat"] == "VECTOR":
        draft.set(singleM=1)
    _draw_whole(draft, steps | {"N": max(steps["N"], even)})


def _draw_whole(draft: Draft, steps: dict[str, int]) -> None:
    """The matrices that the share is a part of, and the tiles of them that L1 holds."""
    choose, given, aims = draft.choose, draft.values, draft.aims.values
    for name, axis in _SIDES.items():
        draft.set(**{name: round_up(given[f"single{axis}"] + choose.one_in(2) * choose.between(1, 5), steps[axis])})
        if 0 < given[name] < given[f"single{axis}"]:
            raise UnreachableError(f"{draft.variant}: the share is larger than {name}")
    if given["cFormat"] == "NZ" or not choose.one_in(4):
        draft.set(orgKc=given["singleN"] * (aims.get("orgN", 0) > 1 << 16))  # or else c would be as wide
    if max(given[it] for it in _SIDES) >> 16:
        draft.set(intrinsicsCheck=True)
    for step, depth in (("stepM", "depthA1"), ("stepN", "depthB1")):  # L1 holds one step of tiles, or two
        tiles = aims.get(depth) or aims.get(step) or choose.between(1, 2)
        draft.set(**{step: tiles // (1 + (tiles % 2 == 0 and choose.one_in(3))), depth: tiles})
    draft.set(iterateOrder=choose.below(2))


def _iterate_all(draft: Draft) -> None:
    """The setting "one_tile" asks for a share of one tile, and "packs" for a c that holds each tile apart."""
    choose, result, given = draft.choose, draft.variant.slot(), draft.values
    draft.recipes, draft.keeps_defaults, sums = _RECIPES, True, _sum_type(draft.variant.slot("U"))
    draft.set(**{it: draft.variant.slot(it).name for it in draft.api.slots})
    _draw_formats(draft)
    _draw_shape(draft)
    draft.set(isBias=int("bias" in draft.names), enAtomic=choose.one_in(3) * choose.between(1, 3))
    for name, operand in draft.operands.items():
        operand.data = scale_words(sums, result) if name == "quantTensor" else finite(operand.dtype)
    # Numbers near the limit of the result, times ordinary ones, leave some results that do not overflow.
    source = draft.variant.slot("U")
    draft.operands["a"].data, factor = finite(source, result if source.is_float else None), finite(source)
    draft.operands["b"].data = lambda recipe, *rest: factor("everyday" if recipe == "overflow" else recipe, *rest)
    if draft.bound()["is_scaled"] and "quantTensor" not in draft.names:
        draft.set(hasQuantScalar=True, quantScalar=scale_word(sums, result, choose.below(1 << 32)))
    if given.get("packs"):
        draft.operands["c"].least = result.size_of(draft.bound()["tiles"] * given["baseM"] * given["baseN"])
    for name in "ab":  # a device loads whole fractals
        draft.operands[name].granule = 512 if given[f"{name}Format"] == "NZ" else 1


def _part(api: str, overload: str, whole: Call, **more: Value) -> Call:
    names, given = get_api(api).arguments(overload), whole.args | more
    return Call(api, overload, {name: it for name, it in given.items() if name in names})


def _by_tiles(case: CaseBuilder, aims: Aims) -> None:
    """The product that IterateAll would make, tile by tile."""
    choose, form = case.choose, case.variant.form_name.split("-")
    is_own, has_bias, by_column = (it in form for it in ("own", "bias", "columns"))
    may_add = "enPartialSum" in case.variant.api.arguments(case.variant.form.overload) and not has_bias
    adds_again = aims.values.get("enPartialSum", may_add and choose.one_in(2))
    packs = not is_own and aims.values.get("enSequentialWrite", choose.one_in(2))
    aims = aims.plus(one_tile=adds_again or is_own, packs=packs)
    aims = aims.plus(cFormat="NZ", isEnableChannelSplit=False, enAtomic=0) if is_own else aims
    wanted = case.variant.signature, "bias" if has_bias else "columns" if by_column else "plain"
    like = next(it for it in variants("IterateAll", case.target.name) if (it.signature, it.form_name) == wanted)
    c = case.write(draft := case.draft(like, aims))["c"]
    whole, given, dtype = case.calls.pop(), draft.values, get_dtype(c.dtype)
    room = dtype.size_of(given["baseM"] * given["baseN"])
    if aims.first or aims.last:
        case.cursors["L0C"] = case.target.memories["L0C"].size - round_up(room, guard_in("L0C")) if aims.last else 0
    own = {"localCmatrix": case.room("CO1", dtype, room)} if is_own else {}
    overload = "-".join(["own"] * is_own + ["bias"] * has_bias) or "plain"
    for tile in range(draft.bound()["tiles"]):
        for adds in (False, True)[: 1 + adds_again]:
            case.calls.append(_part("Iterate", overload, whole, tile=tile, enPartialSum=adds, **own))
        if is_own:
            _deliver(case, c, own["localCmatrix"], given["singleM"], given["singleN"])
            continue
        to = replace(c, offset=c.offset + tile * room, size=room) if packs else c
        scales = "columns" if by_column else "plain"
        case.calls.append(_part("GetTensorC", scales, whole, c=to, tile=tile, enSequentialWrite=packs))


def _deliver(case: CaseBuilder, c: Tensor, tile: Tensor, rows: int, columns: int) -> None:
    sizes = {"nSize": columns, "mSize": rows, "srcStride": round_up(rows, SIDE), "dstStride": columns}
    case.add(staging("Fixpipe", dst=c, src=tile, **sizes))


SKETCHES = {"IterateAll": _iterate_all}
SCENES = {"Iterate": _by_tiles, "GetTensorC": _by_tiles}
