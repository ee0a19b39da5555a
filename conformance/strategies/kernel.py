"""A kernel as it is written: its buffers, the room in each memory, and the calls that stage data in and out.

Nothing copies into L0C, so a product fills it. Nothing copies out of L0A or L0B, so their bytes are read as int8 and
multiplied by an identity matrix, which is exact. The older targets read L1 in the same way.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from conformance.strategies.choices import Chooser
from conformance.strategies.template import Fill, Source, finite, fixed
from reference_model import cube, instructions
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, round_up
from reference_model.errors import Origin
from reference_model.execution.binding import BoundCall, Place, with_defaults
from reference_model.execution.plan import Plan
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.machine.registers import Registers
from reference_model.numerics import formats
from reference_model.record import Buffer, Call, Tensor, Value
from specs import get_api, get_dtype, get_target, list_apis
from specs.schema import Api, DType, Target

GUARD_BYTES = BLOCK_BYTES
GM_BYTES = 1 << 22  # the most that one case takes
FAR_BYTES = 1 << 17  # an address above this passes 16 and 17 bits
AT_THE_START = Registers()  # nothing here changes registers in place
BYTE, INT32, HALF, FLOAT = map(get_dtype, ("int8_t", "int32_t", "half", "float"))
POSITIONS = {"UB": "VECIN", "L1": "A1", "L0A": "A2", "L0B": "B2", "L0C": "CO1", "BT": "C2", "FB": "C2PIPE2GM"}
# The vendor's checks of Mmad want these of L0C and BT, whatever the type.
_STEPS = {"L0A": FRACTAL_BYTES, "L0B": FRACTAL_BYTES, "L0C": 2 * FRACTAL_BYTES, "BT": 128, "FB": 128}
_FIRST_STEPS = {"UB": 2000, "L1": 2000, "L0A": 8, "L0B": 8, "L0C": 8, "BT": 4, "FB": 4}
# The most bytes that one product reads out, each into four of L0C, and the most that one puts into L0C.
_READ_BY_PRODUCT, _L0C_PIECE = 24 << 10, 32 << 10


class Converted(NamedTuple):
    """Values in L0C that suit a conversion to a type, after a scale."""

    result: DType
    scale: float = 1
    raises_flags: bool = False  # the unit flags of L0C


Data = Fill | Source | Converted | None
Side = Literal["", "start", "end"]


def call(api: str, overload: str = "plain", /, **args: Value) -> Call:
    return Call(api, overload, args)


def staging(api: str, overload: str = "plain", /, **args: Value) -> Call:
    return Call(api, overload, args, staging=True)


@cache
def flag_pair(event: str, event_id: int) -> tuple[Call, Call]:
    return staging("SetFlag", eventID=event_id, event=event), staging("WaitFlag", eventID=event_id, event=event)


def guard_in(space: str) -> int:
    return _STEPS.get(space, GUARD_BYTES)


def with_guards(space: str, size: int, side: Side = "") -> int:
    """L1 may be read back by way of L0A, and so in whole fractals."""
    return round_up(size + (1 if side else 2) * guard_in(space), FRACTAL_BYTES if space == "L1" else guard_in(space))


def usable_end(api: Api, target: Target, space: str) -> int:
    """Some calls keep the end of UB for their own scratch."""
    return target.scratch_start if space == "UB" and _keeps_out(api.name, target.name) else target.memories[space].size


@cache
def _keeps_out(api: str, target: str) -> bool:
    return any(it.forbids in ("past-scratch", "in-scratch") for it in get_api(api).rules_on(target))


def bound(record: Call, target: Target, registers: Registers, kind: str, lent_from: int | None = 0) -> BoundCall:
    """The call as rules and instructions see it, with no core. What is at no position counts as GM."""
    places, origin = {}, Origin(record, "a case")
    args, operands = with_defaults(origin, record), get_api(record.api).operands
    for name, it in record.args.items():
        if type(it) is Tensor and name in operands and name in args:
            space = target.positions.get(it.base, "GM")
            memory, capacity = (it.base, GM_BYTES) if space == "GM" else (space, target.memories[space].size)
            size = capacity - it.offset if it.size is None else it.size
            places[name] = Place(name, memory, space, it.offset, size, get_dtype(it.dtype), capacity)
    return BoundCall.of(origin, args, places, target, kind, registers, {}, lent_from)


@cache
def _setters() -> set[str]:
    own = (it for it in list_apis() if it.governs or (it.family == "atomics" and "operation" in it.facts))
    return {name for it in own for name in (it.name, *it.aliases)}


def after_setters(registers: Registers, calls: Iterable[Call], target: Target) -> Registers:
    setters = _setters()
    for it in calls:
        if it.api in setters:
            registers = _after_setter(registers, target.name, it.api, it.overload, *it.args.items())
    return registers


@lru_cache(maxsize=1024)
def _after_setter(registers: Registers, target: str, api: str, overload: str, *args: tuple[str, Value]) -> Registers:
    call = bound(Call(api, overload, dict(args)), get_target(target), registers, "cube")
    return after_plan(registers, instructions.plan(call))


def after_plan(registers: Registers, plan: Plan) -> Registers:
    return replace(registers, **plan.sets) if plan.sets else registers


@cache
def _identity(dtype: DType, side: int, layout: str, diagonal: float = 1) -> Source:
    return fixed(cube.pack((np.eye(side) * diagonal).astype(formats.numpy_type(dtype)), layout).tobytes())


@cache
def _takes(api: str, target: str, dtype: DType) -> bool:
    return bool(get_api(api).signature(target, dict.fromkeys(get_api(api).slots, dtype.name)))


def _pieces(tensor: Tensor, most: int) -> list[Tensor]:
    size = tensor.size or 0
    return [replace(tensor, offset=tensor.offset + at, size=min(most, size - at)) for at in range(0, size, most)]


class Kernel:
    def __init__(self, choose: Chooser, target: Target, kind: Literal["vector", "cube"]) -> None:
        self.choose, self.target, self.kind = choose, target, kind
        self.calls: list[Call] = []
        self.buffers: dict[str, Buffer] = {}
        self.fills: dict[str, Fill] = {}
        self.sources: dict[str, Source] = {}
        self.registers = AT_THE_START
        self.cursors: dict[str, int] = {}  # by memory, the first byte that nothing has taken
        self._at_end: dict[str, int] = {}  # by memory, the bytes that are taken from its end
        self._judged: list[tuple[str, Tensor]] = []
        self._busy: Collection[str] = ()
        self._event_id = choose.below(4)
        self._has_pipe = self._has_lent = False
        if kind == "cube" and not target.has_split_cores:  # their own code takes its event IDs from a TPipe
            self._open_pipe()

    def branch(self, choose: Chooser) -> Self:
        """A copy to write on in, which can be thrown away."""
        other = object.__new__(type(self))
        vars(other).update({name: it.copy() if type(it) in (list, dict) else it for name, it in vars(self).items()})
        other.choose = choose
        return other

    def add(self, *calls: Call, pipes: Collection[str] = ("V",), independent: bool = False) -> None:
        """They start after all that came before. `independent` ones need no barrier within their pipe."""
        if self.kind == "cube":
            self.calls += [staging("PipeBarrier", pipe="PIPE_ALL")] * bool(self._busy)
        else:
            for first, second in product(self._busy, pipes):
                if first != second:
                    self.calls += flag_pair(f"{first}_{second}", self._event_id)
                elif not independent and first != "S":
                    self.calls.append(staging("PipeBarrier", pipe=f"PIPE_{first}"))
        self._busy = pipes
        self.calls += calls

    def set(self, *setters: Call) -> None:
        self.calls += setters
        self.registers = after_setters(self.registers, setters, self.target)

    def _open_pipe(self) -> None:
        self.calls[:0] = [staging("TPipe")] * (not self._has_pipe)
        self._has_pipe = True

    def lend_from(self, address: int) -> None:
        """The framework lends what lies above the TPipe's last buffer."""
        self._open_pipe()
        name = f"operands{len(self.calls)}"
        self.calls += [staging("Reset", owner="")] * self._has_lent
        self.calls += [
            staging("TBuf", name=name, position="VECCALC"),
            staging("InitBuffer", "buffer", que=name, len=address),
        ]
        self._has_lent = True

    def free(self, space: str) -> int:
        """The bytes that the operands of one call may take, with room left to stage them."""
        if space == "GM":
            return GM_BYTES
        kept = self._at_end.get(space, 0)
        if space == "UB":
            return self.target.scratch_start - self.cursors.get(space, 0 if self.kind == "vector" else 1 << 16) - kept
        # What is staged by way of L1 needs room there. On the older targets that holds for reading L1 as well.
        kept += 4 * FRACTAL_BYTES if space == "L1" and not self.target.has_split_cores else 0
        return self.target.memories[space].size - self.cursors.get(space, 0) - kept

    @contextmanager
    def _borrowing(self) -> Iterator[None]:
        """The room that is taken meanwhile is free again afterwards."""
        held = dict(self.cursors)
        yield
        self.cursors = held

    @contextmanager
    def at(self, side: Side, space: str, size: int) -> Iterator[None]:
        """The next `size` bytes that are taken of a memory lie as near to that side of it as they can."""
        held = self.cursors.get(space, 0)
        if side == "end":
            self._at_end[space] = self._at_end.get(space, 0) + round_up(size, guard_in(space))
        if side:
            self.cursors[space] = held if side == "start" else self.target.memories[space].size - self._at_end[space]
        yield
        if side == "end":
            self.cursors[space] = held

    def room(self, position: str, dtype: DType, size: int) -> Tensor:
        """Space that nothing has written."""
        space = self.target.positions[position]
        step = _STEPS.get(space, BLOCK_BYTES)
        if space not in self.cursors:
            self.cursors[space] = self.choose.below(_FIRST_STEPS[space]) * step
        start = self.cursors[space]
        self.cursors[space] += round_up(size, step)
        return Tensor(position, dtype.name, start, size)

    def in_gm(
        self, name: str, dtype: DType, size: int, data: Data = None, role: Literal["in", "out", "inout"] = "in"
    ) -> Tensor:
        stem, number = name, 1
        while name in self.buffers:
            name = f"{stem}{(number := number + 1)}"
        self.buffers[name] = Buffer(name, role, dtype.name, size)
        if isinstance(data, Fill):
            self.fills[name] = data
        elif callable(data):
            self.sources[name] = data
        return Tensor(name, dtype.name, 0, size)

    def filled(self, name: str, position: str, dtype: DType, size: int, data: Data = None) -> Tensor:
        """Room in one of the core's memories, with data in it."""
        space = self.target.positions[position]
        if space == "L0C":
            to = self.room(position, dtype, round_up(size, dtype.size_of(SIDE * SIDE)))
            for piece in _pieces(to, _L0C_PIECE):
                with self._borrowing():
                    self._product(name, piece, data if isinstance(data, Converted) else None)
        elif space in ("L0A", "L0B"):
            to = self.room(position, BYTE, whole := round_up(size, FRACTAL_BYTES))
            with self._borrowing():
                self._load(to, self.filled(name, "A1", dtype, whole, data))
        else:
            whole = round_up(size, self.target.memories[space].alignment)
            in_table = space in ("BT", "FB")
            origin = self.filled(name, "C1", dtype, whole, data) if in_table else self.in_gm(name, dtype, whole, data)
            to = self.room(position, dtype, whole)
            self._copy("DataCopyToTable" if in_table else "DataCopy" if space == "UB" else "DataCopyL1", to, origin)
        return Tensor(position, dtype.name, to.offset, size)

    def guarded(
        self, name: str, position: str, dtype: DType, size: int, data: Data, judged_as: DType | None, side: Side = ""
    ) -> Tensor:
        """The same between two guards, or with one at a `side` of its memory. What is judged goes back to GM."""
        space = self.target.positions[position]
        before, after = ("dst_before", "dst") if name == "dst" else (name, f"{name}_after")
        total = with_guards(space, size, side)
        lead = {"": guard_in(space), "start": 0, "end": total - round_up(size, guard_in(space))}[side]
        if isinstance(data, Fill):
            data = Fill(data.operands, data.column, dtype.elements_in(min(lead, GUARD_BYTES)))
        elif callable(source := data):
            data = lambda recipe, seed, whole: bytes(lead) + source(recipe, seed, whole - lead)  # noqa: E731
        whole = self.filled(before, "VECIN" if space == "UB" else position, dtype, total, data)
        if judged_as:
            self._judged.append((after, replace(whole, dtype=judged_as.name)))
        return Tensor(position, dtype.name, whole.offset + lead, size)

    def deliver(self) -> None:
        """Copies out all that is judged, which frees every memory."""
        for name, tensor in self._judged:
            with self._borrowing():
                self._make_way(self.target.positions[tensor.base])
                self._deliver(name, tensor)
        self._judged, self.cursors, self._at_end = [], {}, {}

    def _make_way(self, space: str) -> None:
        """Reading one of the cube's memories takes room in the others, where only what is judged is still needed."""
        kept = [(self.target.positions[it.base], it) for _, it in self._judged]
        self.cursors = {it: self.cursors[it] if any(it == own for own, _ in kept) else 0 for it in self.cursors}
        self.cursors |= dict.fromkeys(_STEPS.keys() - self.cursors.keys(), 0)
        if space == "L1" and min(it.offset for own, it in kept if own == space) >= 2 * FRACTAL_BYTES:
            self.cursors[space] = 0

    def _copy(self, api: str, to: Tensor, origin: Tensor) -> None:
        dtype, size, inward = get_dtype(to.dtype), to.size or 0, to.base in self.target.positions
        if not _takes(api, self.target.name, dtype):
            dtype, to, origin = BYTE, replace(to, dtype=BYTE.name), replace(origin, dtype=BYTE.name)
        copy = staging(api, "count", dst=to, src=origin, count=dtype.elements_in(size))
        is_like_the_last = bool(self.calls) and self.calls[-1].staging and self.calls[-1].api == api
        self.add(copy, pipes=("MTE2" if inward else "MTE3",), independent=is_like_the_last)

    def _load(self, to: Tensor, origin: Tensor) -> None:
        origin, fractals = replace(origin, dtype=BYTE.name), (to.size or 0) // FRACTAL_BYTES
        self.add(staging("LoadData", "2d", dst=to, src=origin, repeatTimes=fractals, srcStride=1))

    def _product(self, name: str, to: Tensor, converted: Converted | None) -> None:
        dtype, split = get_dtype(to.dtype), self.target.has_split_cores
        rows = dtype.elements_in(to.size or 0) // SIDE
        bias: dict[str, Value] = {}
        flags: dict[str, Value] = {"unitFlag": 3} if converted and converted.raises_flags else {}
        if dtype.is_float:
            source, k = FLOAT if split else HALF, SIDE
            # A half times this has more bits than a half holds, and 3 times it is a tie that rounds down to even.
            right = _identity(source, k, "Zn", 1 + 3 * 2**-10 if converted and source != dtype else 1)
        else:
            unsigned = get_api("Mmad").signature(self.target.name, {"U": "uint8_t", "S": "uint8_t", "T": dtype.name})
            source, k = get_dtype("uint8_t") if dtype.kind == "unsigned" and unsigned else BYTE, 2 * SIDE
            right, to = finite(source), replace(to, dtype=(INT32 if source == BYTE else dtype).name)
            if split and converted and self.choose.one_in(3):
                table = self.filled(f"{name}_bias", "C2", INT32, INT32.size_of(SIDE), finite(INT32))
                bias = {"bias": table, "cmatrixInitVal": False}
        left = finite(source, converted.result, converted.scale) if converted else finite(source)
        a = self.filled(name, "A2", source, source.size_of(rows * k), left)
        b = self.filled(f"{name}_factor", "B2", source, source.size_of(k * SIDE), right)
        self.add(
            staging("Mmad", "bias" if bias else "plain", dst=to, fm=a, filter=b, m=rows, n=SIDE, k=k, **bias | flags)
        )

    def _deliver(self, name: str, tensor: Tensor) -> None:
        space, dtype, size = self.target.positions[tensor.base], get_dtype(tensor.dtype), tensor.size or 0
        rows, split = dtype.elements_in(size) // SIDE, self.target.has_split_cores
        if (
            space != "UB"
            and not (split and space in ("L1", "L0C"))
            and size > (most := _READ_BY_PRODUCT * (4 if space == "L0C" else 1))
        ):
            for piece in _pieces(tensor, most):
                with self._borrowing():
                    self._deliver(name, piece)
        elif space == "UB":
            self._copy("DataCopy", self.in_gm(name, dtype, size, role="out"), replace(tensor, base="VECOUT"))
        elif space == "L1" and split:
            self._copy("DataCopyL1", self.in_gm(name, dtype, size, role="out"), tensor)
        elif space == "L1":
            self._load(loaded := self.room("A2", BYTE, size), tensor)
            self._deliver(name, loaded)
        elif space == "L0C" and split:
            to = self.in_gm(name, dtype, size, role="out")
            self.add(staging("Fixpipe", dst=to, src=tensor, nSize=SIDE, mSize=rows, srcStride=rows, dstStride=SIDE))
        elif space == "L0C":
            to, mode = self.room("CO2", dtype, whole_blocks(size)), "BLOCK_MODE_MATRIX"
            self.add(staging("DataCopyEnhanced", dst=to, src=tensor, blockLen=rows // SIDE, blockMode=mode))
            self._deliver(name, to)
        else:
            side, rows, origin = BLOCK_BYTES, size // BLOCK_BYTES, replace(tensor, dtype=BYTE.name)
            other, layout = ("B2", "Zn") if space == "L0A" else ("A2", "Zz")
            eye = self.filled("identity", other, BYTE, side * side, _identity(BYTE, side, layout))
            a, b, m, n = (origin, eye, rows, side) if space == "L0A" else (eye, origin, side, rows)
            to = self.room("CO1", INT32, INT32.size_of(size))
            self.add(staging("Mmad", dst=to, fm=a, filter=b, m=m, n=n, k=side))
            self._deliver(name, to)
