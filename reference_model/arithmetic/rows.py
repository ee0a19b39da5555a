"""Steps along rows, which the softmaxes and the norms share. `v` is the vector unit."""

from collections.abc import Callable
from functools import wraps
from itertools import accumulate
from typing import Any

import numpy as np

from reference_model.arithmetic import reductions
from reference_model.arithmetic.sequences import in_float
from reference_model.arithmetic.unit import COMPOSITIONS, Unit
from reference_model.arithmetic.values import Values, joined

Results = dict[str, Values]  # by operand; the call narrows each to its operand's type, and takes those that it has
_REPEAT_LANES = 64
_FEW_ROWS = 4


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


def running_sums(v: Unit, x: Values) -> Values:
    """Of floats: each row plus all before it, which are added one by one."""
    if len(x.data) > _FEW_ROWS and not x.ends and (sums := _all_at_once(v, x)):
        return sums
    return joined(np.stack, list(accumulate((x[at] for at in range(len(x.data))), v.Add)))


def _all_at_once(v: Unit, x: Values) -> Values | None:
    """NumPy's sums are a guess. It stands if the unit, given each of them, makes exactly the next."""
    guess = np.add.accumulate(x.data)
    sums = joined(np.concatenate, [x[:1], v.Add(Values(x.dtype, guess[:-1]), x[1:])])
    if sums.ends or sums.data.tobytes() != guess.tobytes() or not np.isfinite(guess).all():
        return None
    written = None if sums.written is None else np.logical_and.accumulate(sums.written)
    so_far = Values(x.dtype, guess, written, None if sums.marks is None else np.bitwise_or.accumulate(sums.marks))
    return joined(np.concatenate, [sums[:1], v.following(sums[1:], so_far[:-1])])


def column_sums(v: Unit, x: Values) -> Values:
    return running_sums(v, x)[-1]


def row_maxima(v: Unit, x: Values) -> Values:
    return reductions.extremes(v, x, np.ones(x.data.shape, np.bool_), larger=True).reshape(-1, 1)


def repeated(x: Values, length: int) -> Values:
    """Its last axis over and over, up to this length."""
    return x if x.data.shape[-1] == length else x[..., np.arange(length) % x.data.shape[-1]]


def open_from(v: Unit, x: Values, first: int, axis: int) -> Values:
    """Claims nothing of the padding, which starts at this index."""
    return v.noted(x, "not-described", np.asarray(np.indices(x.data.shape, sparse=True)[axis] >= first))
