"""Blocks, views and pools that are alive together. Each gets data of its own, and then all are read back."""

from collections.abc import Mapping

from msgspec.structs import replace

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import NoRoomError
from conformance.strategies.kernel import BYTE, call, staging
from conformance.strategies.template import Template
from reference_model.cube.layouts import FRACTAL_BYTES
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.record import Call, Scalar, Tensor
from specs import get_api

AIMED = ("placement", "num", "depth", "len", "offset", "bufIDSize")
_CROWDED = 32  # blocks of a queue; a TPipe has 64 in all
_OTHERS_BYTES = 4096  # that the small neighbours take at most
_BARRIER = call("PipeBarrier", pipe="PIPE_ALL")


class _Neighbours:
    def __init__(self, case: CaseBuilder, position: str) -> None:
        self.case, self.position = case, position
        self.calls: list[Call] = [call("TPipe")]
        self.filled: list[Tensor] = []
        self.read: list[Tensor] = []
        self.passed: list[Call] = []  # between filling and reading
        self.freed: list[Call] = []

    def length(self) -> int:
        """Mostly no whole number of blocks, so that a neighbour shows how it was rounded."""
        return self.case.choose.between(1, 5 * BLOCK_BYTES)

    def _hold(self, name: str, length: int) -> Tensor:
        self.filled.append(tensor := Tensor(name, BYTE.name, 0, whole_blocks(length)))
        return tensor

    def buffer(self, owner: str, length: int, view: tuple[int, int] | None = None) -> None:
        """A view, by its offset and length, is filled after the whole, and read through it."""
        name = f"buffer{len(self.calls)}"
        self.calls += [
            call("TBuf", name=name, position=self.position),
            call("InitBuffer", "buffer", owner=owner, que=name, len=length),
            call("Get", "whole", que=name, result=f"{name}_whole"),
        ]
        self.read.append(self._hold(f"{name}_whole", length))
        if view:
            self.calls.append(call("Get", "part", que=name, result=f"{name}_part", offset=view[0], len=view[1]))
            if whole := view[1] // BLOCK_BYTES * BLOCK_BYTES:
                self._hold(f"{name}_part", whole)

    def queue(self, owner: str, blocks: int, length: int, depth: int, *, binds: bool = False) -> None:
        """As many blocks as its depth and the event IDs allow wait in it together, and must leave in their order."""
        name, ids = f"queue{len(self.calls)}", self.case.target.event_ids
        ends = {"srcPosition": "VECIN", "dstPosition": "VECOUT"} if binds else {"position": self.position}
        self.calls.append(call("TQueBind" if binds else "TQue", name=name, depth=depth, **ends))
        self.calls.append(call("InitBuffer", "queue", owner=owner, que=name, num=blocks, len=length))
        held = [self._hold(f"{name}_{at}", length) for at in range(blocks)]
        form, holder = ("returning", "result") if depth else ("in-place", "tensor")
        self.calls += [call("AllocTensor", form, que=name, result=it.base) for it in held]
        waiting = held[: min(depth or blocks, ids)][::-1]
        left = [replace(it, base=f"{name}_out{at}") for at, it in enumerate(waiting)] if depth else waiting
        self.passed += [call("EnQue", que=name, tensor=it.base) for it in waiting]
        self.passed += [call("DeQue", form, que=name, **{holder: it.base}) for it in left]
        self.read += (kept := [*left, *held[len(waiting) :]])
        for it in kept:
            self.freed += [
                call("FreeTensor", que=name, tensor=it.base),
                *[call("FreeAllEvent", que=name)] * bool(depth),
            ]

    def pool(self, name: str, owner: str, length: int, slots: int = 4, shares: str = "") -> None:
        self.calls.append(call("TBufPool", name=name, position=self.position, bufIDSize=slots))
        sharing = {"shareBuf": shares} if shares else {}
        self.calls.append(
            call("InitBufPool", "shared" if shares else "own", owner=owner, bufPool=name, len=length, **sharing)
        )

    def finish(self) -> Template:
        case = self.case
        if sum(it.size or 0 for it in self.read) > case.target.memories["UB"].size:
            raise NoRoomError(f"{case.variant}: UB is full")
        x = case.in_gm("x", BYTE, sum(it.size or 0 for it in self.filled))
        y = case.in_gm("y", BYTE, sum(it.size or 0 for it in self.read), role="out")
        calls = [*self.calls, *_copies(x, self.filled), *self.passed, _BARRIER, *_copies(y, self.read)]
        case.calls += [*calls, _BARRIER, *self.freed]
        return case.finish()

    def finish_in_l1(self) -> Template:
        """The last fractal of each tensor is filled, and then leaves by way of L0A."""
        case, size = self.case, FRACTAL_BYTES
        case.calls, case.kind = [*self.calls], "cube"
        ends = [replace(it, offset=(it.size or 0) - size, size=size) for it in self.filled]
        loaded = {it: case.guarded("y", "A2", BYTE, size, None, BYTE) for it in ends}
        for it in ends:
            case.add(staging("DataCopyL1", "count", dst=it, src=case.in_gm("x", BYTE, size), count=size))
        case.add(*(staging("LoadData", "2d", dst=to, src=it, repeatTimes=1) for it, to in loaded.items()))
        case.add(*self.passed, *self.freed)
        case.deliver()
        return case.finish()


def _copies(in_gm: Tensor, tensors: list[Tensor]) -> list[Call]:
    calls, start = [], 0
    for it in tensors:
        part, size = replace(in_gm, offset=start, size=it.size), it.size or 0
        dst, src = (it, part) if in_gm.base == "x" else (part, it)
        calls += [_BARRIER] * it.base.endswith("_part") + [staging("DataCopy", "count", dst=dst, src=src, count=size)]
        start += size
    return calls


def draw_neighbours(case: CaseBuilder, aimed: Mapping[str, int]) -> Template:
    """The aims go to the calls of the API under test, and all else is small."""
    choose, api, form, made = case.choose, case.variant.api, case.variant.form, _Neighbours(case, "VECIN")
    names = set(api.arguments(form.overload))
    depth, length = aimed.get("depth", choose.between(1, 3)), aimed.get("len")
    if (length or 0) + aimed.get("offset", 0) > case.target.scratch_start:
        return _in_l1(_Neighbours(case, "A1"), names, length or FRACTAL_BYTES, aimed.get("offset", 0))
    fitting = (case.target.scratch_start - _OTHERS_BYTES) // (length if length and "num" in names else 1)
    blocks = aimed.get("num", min(depth + 1, case.target.event_ids + 1, max(fitting, 1)))
    if blocks > _CROWDED:
        made.queue("", blocks, length or made.length(), depth)
        return made.finish()
    made.buffer("", length if length and names.isdisjoint({"num", "offset", "bufPool"}) else made.length())
    binds = "srcPosition" in names
    made.queue("", blocks, length if length and "num" in names else made.length(), depth, binds=binds)
    viewed = length if length and "offset" in names else BLOCK_BYTES + made.length()
    view = aimed.get("offset", BLOCK_BYTES * choose.below(4)), viewed
    made.buffer("", view[0] + whole_blocks(view[1]) + BLOCK_BYTES * choose.below(2), view)
    if "bufPool" in names or "placement" in aimed or "bufIDSize" in aimed:
        _pools(made, length if "bufPool" in names else None, aimed.get("bufIDSize", 4), "shareBuf" in names)
    made.buffer("", made.length())
    return made.finish()


def _in_l1(made: _Neighbours, names: set[str], length: int, offset: int) -> Template:
    """What UB cannot hold. A neighbour follows it where there is room."""
    if (spare := made.case.target.memories["L1"].size - length - offset) < 0:
        raise NoRoomError(f"{made.case.variant}: L1 is full")
    owner = "second" if "shareBuf" in names else "first" * ("bufPool" in names)
    for name, shares in (("first", ""), ("second", "first"))[: bool(owner) + ("shareBuf" in names)]:
        made.pool(name, "", length, shares=shares)
    if "num" in names:
        made.queue("", 1, length, 1)
    else:
        made.buffer(owner, offset + length, (offset, length) if "offset" in names else None)
    if spare >= 2 * FRACTAL_BYTES:
        made.buffer("", FRACTAL_BYTES)
    return made.finish_in_l1()


def _pools(made: _Neighbours, length: int | None, slots: int, shares: bool) -> None:
    """A pool that is filled to its last byte, and beside it one with a pool inside."""
    length = length or made.length() + 8 * BLOCK_BYTES
    made.pool("first", "", length, slots)
    if shares:
        made.pool("second", "", length, slots, "first")
    count = max(min(slots, whole_blocks(length) // BLOCK_BYTES, 16), 1)
    for size in [BLOCK_BYTES] * (count - 1) + [whole_blocks(length) - (count - 1) * BLOCK_BYTES]:
        made.buffer("second" if shares else "first", size)
    made.pool("outer", "", 32 * BLOCK_BYTES)
    made.buffer("outer", made.length())
    made.pool("inner", "outer", 16 * BLOCK_BYTES)
    made.queue("inner", 2, made.length(), 1)
    made.buffer("outer", made.length())


def far_element(case: CaseBuilder, index: int, value: Scalar | None) -> Template:
    """Scalar code swaps the first element of a tensor with another, or stores a value. What UB cannot hold is in GM."""
    dtype, places = case.variant.slot(), (index, int(not index))
    size, case.cursors["UB"] = whole_blocks(dtype.size_of(index + 2)), 0
    in_gm = size + 2 * BLOCK_BYTES > case.free("UB")
    held = (
        case.in_gm("dst", dtype, size, role="inout")
        if in_gm
        else case.guarded("dst", "VECCALC", dtype, size, None, dtype)
    )
    reads = [call("GetValue", src=held, index=it, result=f"at{it}") for it in places]
    writes = [call("SetValue", dst=held, index=it, value=value or f"at{other}") for it, other in (places, places[::-1])]
    flush = call("DataCacheCleanAndInvalid", dst=held, entireType="ENTIRE_DATA_CACHE")
    case.add(*reads, *writes, *[flush] * (in_gm and case.target.name in get_api(flush.api).targets), pipes=("S",))
    case.deliver()
    return case.finish()
