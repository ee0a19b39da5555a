"""The high-level Matmul on a cube core, with its operands in GM."""

from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft, UnreachableError
from conformance.strategies.families.cube_output import scale_word, scale_words
from conformance.strategies.kernel import staging
from conformance.strategies.template import finite
from conformance.strategies.variants import variants
from reference_model.cube.layouts import SIDE, c0, round_up
from reference_model.record import Call, Tensor, Value
from specs import get_api, get_dtype
from specs.schema import DType

# The first two never round in a float sum, so they are exact and show any term that is lost or misplaced.
_RECIPES = ("whole", "dyadic", "everyday")


def _sum_type(source: DType) -> DType:
    return get_dtype("float" if source.is_float else "int32_t")


def _draw_formats(draft: Draft) -> None:
    choose, source = draft.choose, draft.variant.slot("U")
    draft.set(aFormat=choose.weighted({"ND": 5, "NZ": 2, "VECTOR": 1}), bFormat=choose.weighted({"ND": 2, "NZ": 1}))
    draft.set(cFormat=choose.weighted({"ND": 4, "NZ": 2, "ND_ALIGN": 1}))
    a, b = choose.one_in(3) and source.bits > 4 and draft.values["aFormat"] != "VECTOR", choose.one_in(3)
    draft.set(isTransposeA=a, aIsTrans=a, isTransposeB=b, bIsTrans=b)
    can_split = draft.values["cFormat"] == "NZ" and draft.variant.slot().name == "float"
    draft.set(isEnableChannelSplit=can_split and choose.one_in(2))


def _draw_shape(draft: Draft) -> None:
    """Up to three tiles each way, with tails, as a share of a larger matrix."""
    choose, source, given = draft.choose, draft.variant.slot("U"), draft.values
    fractal, even = max(SIDE, c0(source)), 1 + (source.bits == 4)
    a, b, c = (given[f"{it}Format"] == "NZ" for it in "abc")
    tall = fractal if given["isTransposeA"] else SIDE
    wide = max(SIDE if given["isTransposeB"] else fractal, c0(draft.variant.slot()) * (given["cFormat"] != "ND"))
    draft.set(baseM=tall, baseN=wide, baseK=fractal)
    steps = {"M": tall if a or c else 1, "N": wide if b or c else even, "K": fractal if a or b else even}
    long = choose.pick("MN")
    for axis, step in steps.items():
        base = given[f"base{axis}"]
        most = base + 8 if given.get("one_tile") or axis not in (long, "K") or base > 2 * SIDE else 2 * base + 8
        most = base if given.get("one_tile") and axis != "K" else most
        if draft.pick(f"single{axis}", round_up(choose.between(most // 3, most), step)) % step:
            raise UnreachableError(f"{draft.variant}: these formats take single{axis} in steps of {step}")
    if given["aFormat"] == "VECTOR":
        draft.set(singleM=1)
    for name, axis in (("orgM", "M"), ("orgN", "N"), ("orgKa", "K"), ("orgKb", "K")):
        draft.set(**{name: round_up(given[f"single{axis}"] + choose.one_in(2) * choose.between(1, 5), steps[axis])})
    draft.set(orgKc=0 if c or not choose.one_in(4) else given["singleN"] + choose.below(9))
    step_m, step_n = choose.between(1, 2), choose.between(1, 2)
    draft.set(stepM=step_m, depthA1=step_m, stepN=step_n, depthB1=step_n, iterateOrder=choose.below(2))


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
    adds_again = case.variant.api.name == "Iterate" and not has_bias and choose.one_in(2)
    packs = not is_own and choose.one_in(2)
    aims = aims.plus(one_tile=adds_again or is_own, packs=packs)
    aims = aims.plus(cFormat="NZ", isEnableChannelSplit=False, enAtomic=0) if is_own else aims
    wanted = case.variant.signature, "bias" if has_bias else "columns" if by_column else "plain"
    like = next(it for it in variants("IterateAll", case.target.name) if (it.signature, it.form_name) == wanted)
    c = case.write(draft := case.draft(like, aims))["c"]
    whole, given, dtype = case.calls.pop(), draft.values, get_dtype(c.dtype)
    room = dtype.size_of(given["baseM"] * given["baseN"])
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
