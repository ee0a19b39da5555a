"""The library's mathematical functions, where the sketch of any function will not do."""

from conformance.strategies.draft import Draft
from conformance.strategies.families.high_level import function
from conformance.strategies.kernel import staging


def _exp(draft: Draft) -> None:
    function(draft)
    draft.set(taylorExpandLevel=draft.choose.pick((10, 0, 1, 2, 7, 15)))


def _cumulative_sum(draft: Draft) -> None:
    draft.draw("inner", {(1, 48): 3, (49, 100): 1})
    draft.draw("outter", {(1, 4): 2, (5, 18): 1})
    draft.set(**{it: draft.choose.pick((False, True)) for it in ("isLastAxis", "outputLastRow")})
    draft.keeps_defaults, last_row = True, draft.operands["lastRow"]

    def size_last_row() -> None:  # while it is drawn it may lie in dst, where it has no footprint of its own
        last_row.least = last_row.dtype.size_of(draft.values["inner"])

    draft.ties.append(size_last_row)
    draft.after.append(staging("SetMaskNorm"))
    draft.recipes = ("everyday", "ties", "whole", "round")


SKETCHES = {"ExpBySeries": _exp, "AxpyInFloat": function, "CumSum": _cumulative_sum}
