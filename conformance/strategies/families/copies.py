"""Copies in bursts, slices and padded bursts, and the calls that fill GM."""

from math import prod

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.kernel import FAR_BYTES, call
from conformance.strategies.recipes import draw_scalar
from reference_model.cube.layouts import SIDE
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.record import Scalar

_LENGTHS = {(1, 4): 10, (5, 40): 10, (255, 257): 1}
_FAR_GAPS = (15, 16, 255, 256, 257, 1024, 65535)


def draw_bursts(draft: Draft) -> None:
    choose, per_block = draft.choose, draft.variant.slot().elements_in(BLOCK_BYTES)
    if "count" in draft.names:
        sizes = {(low * per_block, high * per_block): it for (low, high), it in (_LENGTHS | {(41, 2500): 1}).items()}
        draft.draw("count", sizes)
        return
    bursts = draft.draw("blockCount", {(1, 4): 10, (5, 20): 5, (255, 257): 1})
    draft.draw("blockLen", _LENGTHS if bursts <= 4 else {(1, 3): 1})
    for name in ("srcStride", "dstStride"):
        far = choose.pick(_FAR_GAPS) if bursts <= 2 and choose.one_in(4) else 0
        draft.draw(name, {(far, far or 3): 1})


def _data_copy(draft: Draft) -> None:
    if "dimValue" in draft.names:
        return _slice(draft)
    draw_bursts(draft)
    if draft.choose.one_in(32) and not draft.has_rule("burst-nonzero") and not draft.aims.values:
        draft.set(**{draft.choose.pick(draft.elastic[:2]): 0})
        draft.elastic.clear()
    return None


def _slice(draft: Draft) -> None:
    """With the setting "by_shape", the lengths come from the tensors' ShapeInfo. Others are "bursts" and "gm_gap"."""
    choose, dtype, by_shape = draft.choose, draft.variant.slot(), draft.values.get("by_shape", False)
    per_block, blocks, bursts = dtype.elements_in(BLOCK_BYTES), choose.between(1, 3), choose.between(1, 4)
    counts = [choose.between(2, 3) for _ in range(min(draft.values.get("dimValue", choose.pick((2, 2, 1, 3))), 9) - 1)]
    counts = counts if len(counts) < 3 else [2] * len(counts)
    gaps = {"UB": choose.below(3) * per_block, "GM": choose.below(3 * per_block)}
    if choose.one_in(3) or (draft.has_rule("slice-gm-gap") and bursts > (1 if gaps["UB"] else 2)):
        gaps["GM"] -= gaps["GM"] % per_block
    bursts, gaps["GM"] = draft.values.get("bursts", bursts), draft.values.get("gm_gap", gaps["GM"])
    draft.set(dimValue=1 + len(counts))
    for name, operand in draft.operands.items():
        step = per_block if operand.space == "UB" else 1
        start, spare = (choose.below(2 * per_block // step) * step for _ in range(2))
        start += dtype.elements_in(FAR_BYTES) * (draft.aims.values.get("dimValue") == 1)
        entries = [(start, bursts, blocks * per_block, gaps[operand.space], spare, blocks)]
        entries += [(choose.below(2), count, 1, choose.below(2), choose.below(2), 1) for count in counts[:2]]
        entries += [(0, count, 1, 0, 0, 1) for count in counts[2:]]
        shape, numbers = [], []
        for start, count, unit, gap, spare, burst in entries:
            shape.append(start + count * (unit + gap) - gap + spare)
            numbers += [start, shape[-1] - spare - 1, gap, burst, shape[-1] * (not by_shape)]
        operand.least, operand.shape = dtype.size_of(prod(shape)), tuple(shape) * by_shape
        draft.set(**{f"{name}SliceInfo": tuple(numbers)})


def _by_shape(case: CaseBuilder, aims: Aims) -> None:
    case.write(case.draft(case.governed(lambda it: it.form_name == case.variant.form_name), aims.plus(by_shape=True)))


def _padded(draft: Draft) -> None:
    choose, dtype, inward = draft.choose, draft.variant.slot(), "isPad" in draft.names
    element, per_block = dtype.size_of(1), dtype.elements_in(BLOCK_BYTES)
    bursts = draft.draw("blockCount", {(1, 1): 8, (2, 5): 10, (6, 40): 2, (255, 257): 1})
    lengths = {(1, per_block + 1): 4, (1, 5 * per_block): 4, (1, 300 * per_block): int(bursts <= 5)}
    in_ub, in_gm = choose.pick((0, 0, 1, 3)), choose.pick((0, 0, element, choose.below(100), 256 * (bursts < 99)))
    draft.set(blockLen=element * choose.between(*choose.weighted(lengths)), rsv=0)
    draft.set(srcStride=in_gm if inward else in_ub, dstStride=in_ub if inward else in_gm, isPad=not choose.one_in(4))
    draft.set(**{f"{side}Padding": choose.below(per_block + 1) * choose.one_in(2) for side in ("left", "right")})
    if draft.api.parameters["paddingValue"].type == "T":  # no page allows a 64-bit value but 0
        value = draw_scalar(choose, dtype, ("bits", "bits", "boundary")) if element < 8 else Scalar(dtype.name, 0)
        draft.set(paddingValue=value)
    if draft.aims_at("paddingValue"):
        draft.set(isPad=True, leftPadding=choose.between(1, per_block))


def _pad_value(case: CaseBuilder, aims: Aims) -> None:
    """Now and then the call has a value of its own, and must not use this one."""
    choose, own = case.choose, case.variant
    governed = case.governed(lambda it: it.signature == own.signature and "isPad" in it.api.arguments(it.form.overload))
    draft = case.draft(
        governed, aims.plus(isPad=not aims.values and choose.one_in(5), rightPadding=choose.between(1, 4))
    )
    value = aims.values.get("padValue") or draw_scalar(choose, own.slot(), ("bits", "bits"))
    draft.before.append(call(own.api.name, padValue=value, T=value.dtype))
    case.write(draft)


def _fill_gm(draft: Draft) -> None:
    draft.draw("size", {(1, 40): 8, (41, 5000): 7, (16_000, 34_000): 1})
    draft.lent = draft.target.stack_end - BLOCK_BYTES


def _to_strips(draft: Draft) -> None:
    choose, block, aimed = draft.choose, draft.variant.slot().elements_in(BLOCK_BYTES), draft.aims.values
    rows = 2 if draft.aims_at("dValue") else choose.pick((1, 2, 7, 16, 33) if aimed else (1, 2, 7, 16, 33, 255, 260))
    rows = draft.pick("nValue", min(rows, aimed.get("dstNzC0Stride", rows)))
    strips = 2 if draft.aims_at("dstNzC0Stride") else 1 if rows > 260 else choose.between(1, 4)
    columns = draft.pick("dValue", block * strips)
    draft.set(srcDValue=columns + choose.below(9) * (rows <= 255), dstNzC0Stride=rows + choose.below(4))
    draft.set(ndNum=1, dstNzNStride=1, srcNdMatrixStride=0, dstNzMatrixStride=0)


def _to_rows(draft: Draft) -> None:
    choose, aimed = draft.choose, draft.aims.values
    draft.recipes = ("dyadic",) * draft.aims.builds_up  # sums of random bits overflow
    count = draft.pick("ndNum", 1 if draft.aims_at("dstDStride") else choose.between(1, 3))
    rows = choose.between(1, 40) if count == 1 else 1 << choose.below(5)
    rows = draft.pick("nValue", 1 if draft.aims_at("dstNdMatrixStride") else rows)
    most = min(aimed.get(it, 4 * SIDE) // SIDE for it in ("dstDStride", "dstNdMatrixStride"))
    strips = min(choose.between(1 + draft.aims_at("srcNStride"), 4), most)
    columns = draft.pick("dValue", SIDE * max(strips, 1))
    pitch, strip = (
        draft.pick("dstDStride", columns + choose.below(20)),
        draft.pick("srcNStride", rows + choose.below(4)),
    )
    apart = {
        "srcNdMatrixStride": columns // SIDE * strip // SIDE + 1,
        "dstNdMatrixStride": rows * pitch + choose.below(5),
    }
    draft.set(**(apart if count > 1 or not draft.aims.values else dict.fromkeys(apart, 1)))


SKETCHES = {
    "DataCopyNd2NzToUb": _to_strips,
    "DataCopyNz2Nd": _to_rows,
    "DataCopy": _data_copy,
    **dict.fromkeys(("DataCopyPad", "DataCopyPadShort"), _padded),
    **dict.fromkeys(("InitGlobalMemory", "InitOutput"), _fill_gm),
}
SCENES = {"ShapeInfo": _by_shape, "SetPadValue": _pad_value}
