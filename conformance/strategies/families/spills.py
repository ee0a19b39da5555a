"""Copies to and from the SPM buffer, which is judged as any other result in GM."""

from typing import Literal

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims, Draft
from conformance.strategies.kernel import GUARD_BYTES, call
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks


def _spill(draft: Draft) -> None:
    """The copy ends where the buffer does, or within its last block."""
    choose, dtype = draft.choose, draft.variant.slot()
    per_block, room = dtype.elements_in(BLOCK_BYTES), draft.values.get("bufferSize")
    count = draft.pick("count", min(choose.between(1, 20), (room or 1 << 10) // BLOCK_BYTES) * per_block)
    offset = draft.pick("offset", dtype.elements_in(room) - count if room else choose.below(3) * per_block)
    room = room or dtype.size_of(offset + count)
    role: Literal["in", "inout"] = "inout" if "src" in draft.operands else "in"
    workspace = draft.kernel.in_gm("parked", dtype, whole_blocks(room) + GUARD_BYTES, role=role)
    draft.before.append(call("InitSpmBuffer", "count", workspace=workspace, bufferSize=room))


def _set_buffer(case: CaseBuilder, aims: Aims) -> None:
    case.write(case.draft(case.governed(lambda it: it.signature == case.variant.signature), aims))


SKETCHES = dict.fromkeys(("WriteSpmBuffer", "ReadSpmBuffer"), _spill)
SCENES = {"InitSpmBuffer": _set_buffer}
