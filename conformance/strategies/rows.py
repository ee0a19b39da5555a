"""What the cases of the library share: a shape, data in a sensible range, and the host's tiling."""

from typing import Any

import numpy as np

from conformance.strategies.draft import Draft
from conformance.strategies.kernel import FLOAT
from conformance.strategies.recipes import Words, random_words
from reference_model.cube.layouts import round_up
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.numerics import formats
from reference_model.numerics.literals import to_scalar
from reference_model.numerics.rounding import round_float
from specs.host import HostNames

_MASKED = -10000.0  # what attention puts where it does not look
_FAR_FROM_ZERO = 99, 101
_BLOCKS_IN_A_ROW = {(1, 4): 16, (5, 18): 8, (19, 120): 1}
_ELEMENTS = 96  # about
_PERIOD = 127  # long data repeats, so that it costs a golden file little


def begin(draft: Draft, *flags: str) -> None:
    """Draws those of the flags that the call has. All else keeps its default."""
    draft.keeps_defaults, draft.recipes = True, ("everyday", "whole", "everyday", "boundary")
    # The simplest call that aims at a size is the one that takes the least space.
    saving = ("isReuseSource", "isReuseMask", "isNoGamma", "isNoBeta") * draft.aims_at("count", *draft.api.axis_of)
    draft.set(**{it: draft.choose.one_in(2) != (it in saving) for it in flags if it in draft.names})
    for name, it in draft.operands.items():
        it.granule = it.least = BLOCK_BYTES if name != "sharedTmpBuffer" else 1


def along(draft: Draft, axis: str, drawn: int = 0) -> int:
    """The length that one of the sizes along an axis is aimed at, or else the one drawn."""
    return max((draft.aims.values.get(it, 0) for it in draft.api.axes.get(axis, ())), default=0) or drawn


def rows_and_length(draft: Draft, *, padded: bool = True, most_blocks: int = 120) -> tuple[int, int, int]:
    """Of the axes "rows" and "columns": the rows, their length in whole blocks, and their own length."""
    choose, rows = draft.choose, along(draft, "rows")
    block = draft.variant.slot().elements_in(BLOCK_BYTES)
    blocks = min(choose.between(*choose.weighted(_BLOCKS_IN_A_ROW)), max(_ELEMENTS // rows, 1) if rows else most_blocks)
    length = along(draft, "columns", block * blocks - padded * choose.below(block - 1))
    return rows or choose.between(1, max(_ELEMENTS // length, 2)), round_up(length, block), length


def periodic_words(seed: int, count: int) -> Words:
    return np.resize(random_words(seed, min(count, _PERIOD), 1), count)


def hold(
    draft: Draft,
    name: str,
    low: float,
    high: float,
    *,
    run: int = 1,
    masks: bool = False,
    peaks: bool = False,
    cancels: bool = False,
    row: tuple[int, int] = (1, 1),
) -> None:
    """Numbers from a range, each `run` times. `row` is a length and a pitch, between which lie zeros.

    With `peaks`, two numbers of long data lie just outside the range, so that its extremes may be anywhere.
    With `cancels`, the recipe "cancellation" gives numbers whose mean is far greater than their spread.
    """
    if (operand := draft.operands.get(name)) is None:
        return

    def source(recipe: str, seed: int, size: int) -> bytes:
        count = operand.dtype.elements_in(size)
        words = periodic_words(seed, count)[: -(-count // run)].repeat(run)[:count]
        least, most = _FAR_FROM_ZERO if cancels and recipe == "cancellation" else (low, high)
        values = least + (most - least) * (words & 0xFFFFFF) / (1 << 24)
        if peaks and count > _PERIOD:
            values[(words[:2] >> 34) % count] = low - 1, high + 1
        values = np.ceil(values) if recipe == "whole" else values
        if masks and recipe == "boundary":
            values[words >> 32 & 3 == 0] = _MASKED
        if row[0] < row[1]:
            values[np.arange(count) % row[1] >= row[0]] = 0
        values = round_float(values, operand.dtype) if operand.dtype.is_float else values.astype(np.int64)
        return formats.pack(formats.narrow(values, operand.dtype), operand.dtype).tobytes()

    operand.data = source


def hold_if_long(draft: Draft, name: str, low: float, high: float) -> None:
    """A recipe's data repeats too seldom for a long result that also depends on the place in a row."""
    if any(along(draft, it) > _PERIOD for it in draft.api.axes):
        hold(draft, name, low, high, peaks=True)


def sometimes_over(draft: Draft, result: str, source: str) -> None:
    if result in draft.operands and source in draft.operands and (draft.is_tightest or draft.choose.one_in(3)):
        draft.operands[result].home = source


def on_host(draft: Draft, **given: Any) -> HostNames:
    """What the host functions know of the call."""
    return HostNames(draft.api, {slot: draft.variant.slot(slot) for slot in draft.api.slots} | draft.values | given)


def give_space(draft: Draft, space: int) -> None:
    if draft.lent is None:
        draft.operands["sharedTmpBuffer"].least = space
    else:
        draft.lent = whole_blocks(space)


def tile(draft: Draft, host: HostNames, space: int) -> None:
    """The call gets that much space, and the tiling that the host makes for it."""
    api, names = draft.api, HostNames(draft.api, {**host.given, "space": space})
    give_space(draft, space)
    for field in (it for it in api.tiling_fields if it in api.derived):
        draft.set(**{field: to_scalar(names[field], FLOAT) if api.parameters[field].type == "float" else names[field]})
