"""What the cases of the softmaxes and the norms share: data in a sensible range, and the host's tiling."""

from typing import Any

import numpy as np

from conformance.strategies.draft import Draft
from conformance.strategies.kernel import FLOAT
from conformance.strategies.recipes import random_words
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.numerics import formats
from reference_model.numerics.literals import to_scalar
from reference_model.numerics.rounding import round_float
from specs.host import HostNames

_MASKED = -10000.0  # what attention puts where it does not look


def begin(draft: Draft, *flags: str) -> None:
    """Draws those of the flags that the call has. All else keeps its default."""
    draft.keeps_defaults, draft.recipes = True, ("everyday", "whole", "everyday", "boundary")
    draft.set(**{it: draft.choose.one_in(2) for it in flags if it in draft.names})
    for name, it in draft.operands.items():
        it.granule = it.least = BLOCK_BYTES if name != "sharedTmpBuffer" else 1


def hold(
    draft: Draft,
    name: str,
    low: float,
    high: float,
    *,
    run: int = 1,
    masks: bool = False,
    row: tuple[int, int] = (1, 1),
) -> None:
    """Numbers from a range, each `run` times. `row` is a length and a pitch, between which lie zeros."""
    if (operand := draft.operands.get(name)) is None:
        return

    def source(recipe: str, seed: int, size: int) -> bytes:
        count = operand.dtype.elements_in(size)
        words = random_words(seed, count, 1)[np.arange(count) // run, 0]
        values = low + (high - low) * (words & 0xFFFFFF) / (1 << 24)
        values = np.ceil(values) if recipe == "whole" else values
        values = np.where((words >> 32 & 3 == 0) & masks & (recipe == "boundary"), _MASKED, values)
        values = np.where(np.arange(count) % row[1] < row[0], values, 0)
        values = round_float(values, operand.dtype) if operand.dtype.is_float else values.astype(np.int64)
        return formats.pack(formats.narrow(values, operand.dtype), operand.dtype).tobytes()

    operand.data = source


def sometimes_over(draft: Draft, result: str, source: str) -> None:
    if result in draft.operands and source in draft.operands and draft.choose.one_in(3):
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
    for field in (it for struct in api.tilings for it in api.structs[struct] if it in api.derived):
        draft.set(**{field: to_scalar(names[field], FLOAT) if api.parameters[field].type == "float" else names[field]})
