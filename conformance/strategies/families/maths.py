"""The library's mathematical functions, where the sketch of any function will not do."""

from conformance.strategies.draft import Draft
from conformance.strategies.families.high_level import function
from conformance.strategies.kernel import staging
from conformance.strategies.rows import along
from reference_model.machine.memory import BLOCK_BYTES


def _exp(draft: Draft) -> None:
    function(draft)
    draft.set(taylorExpandLevel=draft.choose.pick((10, 0, 1, 2, 7, 15)))


def _cumulative_sum(draft: Draft) -> None:
    choose, block = draft.choose, draft.variant.slot().elements_in(BLOCK_BYTES)
    rows = along(draft, "rows", choose.between(*choose.weighted({(1, 4): 2, (5, 18): 1})))
    columns = along(draft, "columns", block * choose.between(1, 1 if along(draft, "rows") else 6))
    rows = along(draft, "rows", min(rows, max(512 // columns, 2)))
    draft.set(outter=rows, inner=columns, **{it: choose.pick((False, True)) for it in ("isLastAxis", "outputLastRow")})
    draft.keeps_defaults, last_row = True, draft.operands["lastRow"]
    last_row.least = last_row.dtype.size_of(columns)  # it may lie in dst, where it has no footprint of its own
    draft.after.append(staging("SetMaskNorm"))
    draft.recipes = ("everyday", "ties", "whole", "round")


SKETCHES = {"ExpBySeries": _exp, "AxpyInFloat": function, "CumSum": _cumulative_sum}
