"""AscendQuant, AscendDequant and AscendAntiQuant, whose shapes lie partly in the sizes of their tensors."""

from math import gcd

from conformance.strategies.draft import Draft, UnreachableError
from conformance.strategies.recipes import Operands, draw_scalar
from conformance.strategies.rows import along, hold_if_long
from conformance.strategies.template import Fill
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES
from specs import get_dtype

_RECIPES = ("everyday", "ties", "everyday", "boundary")


def _common(draft: Draft) -> None:
    """An extreme scale would leave every result at a limit."""
    draft.keeps_defaults, draft.recipes = True, _RECIPES
    for name in (it for it in draft.names if it.endswith(("Value", "Scalar"))):
        dtype = draft.variant.slot(draft.api.parameters[name].type)
        draft.set(**{name: draw_scalar(draft.choose, dtype, ("everyday", "ties") * 3)})


def _quantise(draft: Draft) -> None:
    """The config repeats the sizes of the call, where the call has them."""
    _common(draft)
    choose, src, scratch = draft.choose, draft.operands["src"], draft.operands.get("sharedTmpBuffer")
    src.granule, aimed = BLOCK_BYTES, along(draft, "columns")
    length = aimed or BLOCK_BYTES * choose.between(1, 5)
    count = aimed if draft.aims_at("count", "calcCount") else length * choose.between(1, 3 if length < 1024 else 2)
    length = gcd(count, 64) if draft.aims_at("count", "calcCount") else length
    draft.set(scaleLength=length, offsetLength=length, count=count)
    if "scale" in draft.names:
        for name in ("src", "scale", "offset"):
            hold_if_long(draft, name, -10, 10)
    aims = [draft.aims.values[it] for it in draft.api.structs["AscendQuantConfig"] if draft.aims_at(it)]
    if any(aims) or (choose.one_in(4) and not aims):
        draft.set(calcCount=count, scaleCount=length * ("scale" in draft.names))
        draft.set(offsetCount=length * ("offset" in draft.names))
        if scratch:
            scratch.least = draft.pick("workLocalSize", along(draft, "space", 512 * choose.between(1, 3)))


def _dequantise(draft: Draft) -> None:
    _common(draft)
    choose, m = draft.choose, along(draft, "rows")
    used = along(draft, "columns", 8 * choose.between(1, 2 if m else 12))
    n = round_up(used, 8)
    if draft.aims_at("count"):
        n = gcd(used, choose.pick((8, 64, 256)))
        m = used // n
    elif not along(draft, "columns"):
        used = choose.pick((n, n, n // 2, choose.between(1, n)))
    m = m or choose.between(1, 4 if n < 128 else 2)
    draft.set(m=m, n=n, count=m * n, calCount=used, mode=choose.pick(draft.api.parameters["mode"].choices))
    hold_if_long(draft, "src", -5000, 5000)
    if scales := draft.operands.get("deqScale"):
        scales.least = scales.dtype.size_of(n)
        if scales.dtype.is_float:
            hold_if_long(draft, "deqScale", -2, 2)
        else:
            scales.data = Fill(Operands(single := get_dtype("float"), single), 1)


def _anti_quantise(draft: Draft) -> None:
    """Without isTranspose the channels lie along a row, and with it k does."""
    _common(draft)
    choose, src, aims = draft.choose, draft.operands["src"], draft.aims.values
    block, k, channels = src.dtype.elements_in(BLOCK_BYTES), along(draft, "k"), along(draft, "channels")
    may_transpose = not (k % block or aims.get("scaleWidth", 0) > 1)
    must_transpose = k > 1024 or aims.get("scaleHeight", 0) > 1
    is_transposed = draft.pick("isTranspose", may_transpose and (must_transpose or choose.one_in(2)))
    rows, columns = (channels, k) if is_transposed else (k, channels * (channels > 1))
    is_half = draft.variant.slot().name == "half"
    step = 8 if is_transposed and is_half else block // gcd(block, columns)  # all of src is whole blocks
    rows = rows or round_up(choose.between(1, 9 if columns < 256 else 2 if columns < 4096 else 1), step)
    columns = columns or block * choose.between(1, 3 if rows < 32 else 1)
    if columns % (16 if is_half and "offset" in draft.names and not is_transposed else block) or rows * columns % block:
        raise UnreachableError(f"{draft.variant}: a row of src is whole blocks")
    src.least, reach = src.dtype.size_of(rows * columns), (1 << src.dtype.bits - 1) - 2
    for name in ("src", "scale", "offset"):
        hold_if_long(draft, name, -reach, reach)
    height, width = (rows, 1) if is_transposed else (1, columns)
    draft.set(k=columns if is_transposed else rows)
    for it in (draft.operands[name] for name in ("offset", "scale") if name in draft.operands):
        it.least = it.dtype.size_of(height * width)  # the vendor's code takes the number of channels from this
        it.shape = (height, width) if 0 in (aims.get("scaleHeight"), aims.get("scaleWidth")) else ()
    if 0 not in (aims.get("scaleHeight"), aims.get("scaleWidth")):
        draft.set(offsetHeight=height, offsetWidth=width, scaleHeight=height, scaleWidth=width)


SKETCHES = {"AscendQuant": _quantise, "AscendDequant": _dequantise, "AscendAntiQuant": _anti_quantise}
