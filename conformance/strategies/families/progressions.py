"""CreateVecIndex and ArithProgression, with numbers whose sums mostly stay exact."""

from conformance.strategies.draft import Draft
from conformance.strategies.lanes import draw_lanes
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.numerics.literals import to_scalar


def _progression(draft: Draft) -> None:
    choose, dst = draft.choose, draft.operands["dst"]
    quarters, per_block = 4 if dst.dtype.is_float and choose.one_in(3) else 1, dst.dtype.elements_in(BLOCK_BYTES)
    first, step = choose.between(-200, 200) / quarters, choose.between(1, 8) / quarters
    if (lanes := draft.values.get("count", draft.values.get("repeatTime", 0) * 8 * per_block)) > 200:
        first, step = -min((lanes + 1) // 2, 1 << 15), 1
    if draft.aims_at("firstValue", "diffValue"):  # one more step would leave the type
        first = step = 0
        draft.insist(count=1 + draft.aims_at("diffValue"))
    for name, number in (("firstValue", first), ("diffValue", step)):
        draft.set(**{name: to_scalar(number if dst.dtype.is_float else int(number), dst.dtype)})
    draft.recipes = ("bits",)
    if draft.form.lanes:
        draw_lanes(draft, 14, least_mask=per_block)
    if "count" in draft.names:
        draft.draw("count", {(1, 7): 2, (8, 20): 2, (21, 140): 3, (141, 700): 3})


SKETCHES = dict.fromkeys(("CreateVecIndex", "ArithProgression"), _progression)
