"""Steps along rows, which the softmaxes and the norms share. `v` is the vector unit."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from reference_model.arithmetic import reductions
from reference_model.arithmetic.sequences import in_float
from reference_model.arithmetic.unit import COMPOSITIONS, Unit
from reference_model.arithmetic.values import Values

Results = dict[str, Values]  # by operand; the call narrows each to its operand's type, and takes those that it has
_REPEAT_LANES = 64


def means_in_float(*apis: str) -> Callable[[Callable[..., Results]], Callable[..., Results]]:
    """Makes a function the meaning of APIs that widen all their operands to float."""

    def register(steps: Callable[..., Results]) -> Callable[..., Results]:
        @wraps(steps)
        def noted(v: Unit, *operands: Values, **settings: Any) -> Any:
            made = steps(v, *(in_float(v, it) for it in operands), **settings)
            return {name: v.noted(it, "library-sequence") for name, it in made.items()}

        COMPOSITIONS.update(dict.fromkeys(apis, noted))
        return steps

    return register


def row_sums(v: Unit, x: Values, depth: int = 0) -> Values:
    """Along the last axis, which stays. By default the bounds are those of the deepest order in the library."""
    *outer, length = x.data.shape
    depth = depth or min(length - 1, -(-length // _REPEAT_LANES) + 6)
    return reductions.totals(v, x.reshape(-1, length), "row-sum-order", depth).reshape(*outer, 1)


def column_sums(v: Unit, x: Values) -> Values:
    """The rows are added one by one."""
    total = x[0]
    for at in range(1, len(x.data)):
        total = v.Add(total, x[at])
    return total


def row_maxima(v: Unit, x: Values) -> Values:
    return reductions.extremes(v, x, np.ones(x.data.shape, np.bool_), larger=True).reshape(-1, 1)


def repeated(x: Values, length: int) -> Values:
    """Its last axis over and over, up to this length."""
    return x if x.data.shape[-1] == length else x[..., np.arange(length) % x.data.shape[-1]]


def open_from(v: Unit, x: Values, first: int, axis: int) -> Values:
    """Claims nothing of the padding, which starts at this index."""
    return v.noted(x, "not-described", np.asarray(np.indices(x.data.shape, sparse=True)[axis] >= first))
