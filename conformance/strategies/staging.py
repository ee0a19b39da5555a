"""Wraps the calls under test in a whole kernel: copies in, flags, guard blocks and copies out."""

from collections.abc import Sequence
from typing import Literal

from conformance.strategies.choices import Chooser
from conformance.strategies.template import Fill
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Buffer, Call, CoreProgram, Tensor
from specs import get_api
from specs.schema import DType, Target

GUARD_BYTES = BLOCK_BYTES


def guarded(size: int) -> int:
    return whole_blocks(size) + 2 * GUARD_BYTES


def flag_pair(event: str, event_id: int) -> list[Call]:
    args: dict[str, int | str] = {"eventID": event_id, "event": event}
    return [Call(api, "plain", {**args}, staging=True) for api in ("SetFlag", "WaitFlag")]


class Stage:
    """Lays operands out in UB, each between two guard blocks. `room` is the sum of their guarded sizes."""

    def __init__(self, choose: Chooser, target: Target, room: int) -> None:
        self.target = target
        self.buffers: list[Buffer] = []
        self.fills: dict[str, Fill] = {}
        self._copies_in: list[Call] = []
        self._copies_out: list[Call] = []
        self._event_id = choose.below(4)
        spare_blocks = max(target.scratch_start - room, 0) // BLOCK_BYTES
        self._cursor = min(choose.below(spare_blocks * 9 // 8 + 1), spare_blocks) * BLOCK_BYTES

    def in_gm(self, name: str, role: Literal["in", "inout"], dtype: DType, size: int, fill: Fill | None = None) -> None:
        self.buffers.append(Buffer(name, role, dtype.name, size))
        if fill:
            self.fills[name] = fill

    def in_ub(self, name: str, dtype: DType, size: int, column: int | None, judged_as: DType | None) -> int:
        """Stages an operand and gives its address. One that is judged goes back to GM with its guards."""
        start, size = self._cursor, guarded(size)
        self._cursor += size
        before, after = ("dst_before", "dst") if name == "dst" else (name, f"{name}_after")
        self.in_gm(
            before,
            "in",
            dtype,
            size,
            None if column is None else Fill(column, dtype.elements_in(GUARD_BYTES)),
        )
        self._copies_in.append(self._copy(("VECIN", start), (before, 0), dtype, size))
        if judged_as:
            self.buffers.append(Buffer(after, "out", judged_as.name, size))
            self._copies_out.append(self._copy((after, 0), ("VECOUT", start), judged_as, size))
        return start + GUARD_BYTES

    def unstaged(self, size: int) -> int:
        """The address of space that no copy touches."""
        self._cursor += whole_blocks(size)
        return self._cursor - whole_blocks(size)

    def _copy(self, dst: tuple[str, int], src: tuple[str, int], dtype: DType, size: int) -> Call:
        movable = get_api("DataCopy").signature(self.target.name, {"T": dtype.name})
        name, count = (dtype.name, dtype.elements_in(size)) if movable else ("int8_t", size)
        to, origin = Tensor(dst[0], name, dst[1], size), Tensor(src[0], name, src[1], size)
        return Call("DataCopy", "count", {"dst": to, "src": origin, "count": count}, staging=True)

    def around(self, body: Sequence[Call], pipe: str) -> tuple[CoreProgram]:
        """The kernel, where the body runs on `pipe`."""
        calls = [*self._copies_in, *self._order("MTE2", pipe, self._copies_in), *body]
        calls += [*self._order(pipe, "MTE3", self._copies_out), *self._copies_out]
        return (CoreProgram("vector", tuple(calls)),)

    def _order(self, first: str, second: str, needed: Sequence[Call]) -> list[Call]:
        if not needed:
            return []
        if first == second:
            return [Call("PipeBarrier", "plain", {"pipe": f"PIPE_{first}"}, staging=True)]
        return flag_pair(f"{first}_{second}", self._event_id)
