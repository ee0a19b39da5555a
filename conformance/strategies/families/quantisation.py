"""AscendQuant, AscendDequant and AscendAntiQuant, whose shapes lie partly in the sizes of their tensors."""

from conformance.strategies.draft import Draft
from conformance.strategies.recipes import Operands, draw_scalar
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
    _common(draft)
    draft.operands["src"].granule = BLOCK_BYTES
    length = BLOCK_BYTES * draft.choose.between(1, 5)
    draft.set(scaleLength=length, offsetLength=length, count=length * draft.choose.between(1, 3))


def _dequantise(draft: Draft) -> None:
    _common(draft)
    choose = draft.choose
    m, n = choose.between(1, 4), 8 * choose.between(1, 12)
    draft.set(m=m, n=n, count=m * n, calCount=choose.pick((n, n, n // 2, choose.between(1, n))))
    draft.set(mode=choose.pick(draft.api.parameters["mode"].choices))
    if scales := draft.operands.get("deqScale"):
        scales.least = scales.dtype.size_of(n)
        if not scales.dtype.is_float:
            scales.data = Fill(Operands(single := get_dtype("float"), single), 1)


def _anti_quantise(draft: Draft) -> None:
    _common(draft)
    choose, src = draft.choose, draft.operands["src"]
    is_transposed, per_block = choose.pick((False, True)), src.dtype.elements_in(BLOCK_BYTES)
    rows, columns = round_up(choose.between(1, 9), 8 if is_transposed else 1), per_block * choose.between(1, 3)
    src.least = src.dtype.size_of(rows * columns)
    height, width = (rows, 1) if is_transposed else (1, columns)
    draft.set(isTranspose=is_transposed, k=columns if is_transposed else rows)
    draft.set(offsetHeight=height, offsetWidth=width, scaleHeight=height, scaleWidth=width)
    for it in (draft.operands[name] for name in ("offset", "scale") if name in draft.operands):
        it.least = it.dtype.size_of(height * width)  # the vendor's code takes the number of channels from this


SKETCHES = {"AscendQuant": _quantise, "AscendDequant": _dequantise, "AscendAntiQuant": _anti_quantise}
