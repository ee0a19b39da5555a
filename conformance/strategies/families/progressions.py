"""CreateVecIndex and ArithProgression, with numbers whose sums mostly stay exact."""

from conformance.strategies.draft import Draft
from conformance.strategies.lanes import draw_lanes
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar


def _progression(draft: Draft) -> None:
    choose, dst = draft.choose, draft.operands["dst"]
    quarters = 4 if dst.dtype.is_float and choose.one_in(3) else 1
    for name, number in (("firstValue", choose.between(-200, 200)), ("diffValue", choose.between(1, 8))):
        draft.set(**{name: to_scalar(number / quarters if dst.dtype.is_float else number, dst.dtype)})
    draft.recipes = ("bits",)
    if draft.form.lanes:
        draw_lanes(draft, 14, least_mask=dst.dtype.elements_in(BLOCK_BYTES))
    else:
        draft.draw("count", {(1, 20): 3, (21, 140): 4, (141, 700): 3})


SKETCHES = dict.fromkeys(("CreateVecIndex", "ArithProgression"), _progression)
