"""A core's state, a call with its arguments looked up, and the manual's formula for the address of a lane."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from conformance.oracles.elements import UNKNOWN, Array, Element, Number, Setting, lifted
from conformance.oracles.memory import Cells, Memory, View
from specs.schema import Api, DType, Target

ALL_LANES = (1 << 128) - 1
Summation = Callable[[Array, DType], Array]  # terms along axis 0, the start first, to their sums


class Typed(NamedTuple):
    """A scalar."""

    element: Any
    dtype: DType


@dataclass(frozen=True)
class Step:
    """A call. An argument is an attribute; one that the overload lacks has the default of its spec."""

    api: Api
    overload: str
    args: dict[str, Any]

    def __contains__(self, name: str) -> bool:
        return name in self.args

    def __getitem__(self, name: str) -> Any:
        return self.args[name] if name in self.args else self.api.parameters[name].default

    def __getattr__(self, name: str) -> Any:
        return self[name]

    def get(self, name: str, otherwise: object = None) -> Any:
        return self.args.get(name, otherwise)

    def bits(self, name: str) -> Element:
        """Of an argument that may be a typed scalar or a plain number."""
        return self[name].element if isinstance(self[name], Typed) else self[name]  # type: ignore[no-any-return]

    def changed(self, **args: object) -> "Step":
        return replace(self, args=self.args | args)

    @property
    def scalars(self) -> list[Typed]:
        return [it for name in self.api.parameters if isinstance(it := self.get(name), Typed)]

    def place(self, name: str, repeat: Any, lane: Any, width: int = 0) -> Any:
        """Where a lane lies in an operand. With no strides, repeats of `width` lanes follow each other."""
        operand, c0 = self.api.operands[name], self[name].c0
        step = self[operand.repeat_stride] * c0 if operand.repeat_stride in self else width or 8 * c0
        return repeat * step + lane // c0 * self.get(operand.block_stride, 1) * c0 + lane % c0

    def read(self, name: str, repeat: Any, lane: Any, width: int = 0) -> Array:
        view: View = self[name]
        return view.get(self.place(name, repeat, lane, width))


@dataclass(eq=False)
class Core:
    target: Target
    kind: str
    peers: list["Core"] = field(repr=False)  # of the launch, with this one
    code: Cells
    summation: Summation
    signals: dict[object, int]  # shared by the launch
    names: dict[str, Any]  # the views and scalars that calls have bound, and the buffers in GM
    memories: dict[object, Memory] = field(default_factory=dict)
    queues: dict[str, deque[Any]] = field(default_factory=lambda: defaultdict(deque))
    settings: dict[str, Any] = field(default_factory=dict)  # mostly the last call of each setter
    mask: int | None = ALL_LANES  # None where a sequence of the vendor's has left its own
    counter: bool = False
    atomic: tuple[Callable[..., Number], DType] | None = None

    def fresh(self, space: str, size: int, dtype: DType, key: object = None) -> View:
        """Memory that nothing has written; with a key, the same each time."""
        key = key or object()
        if key not in self.memories:
            self.memories[key] = Memory(space, size, self.code)
        return View(self.memories[key], 0, size, dtype)

    def local(self, space: str, dtype: DType, start: int = 0) -> View:
        size = self.target.memories[space].size
        return replace(self.fresh(space, size, dtype, space), start=start, size=size - start)

    def setting(self, src: DType, dst: DType, mode: str = "CAST_RINT") -> Setting:
        defaults = {"FLOAT": self.target.saturates_half, "INT": False, "CAST": True}
        floats, integers, casts = (self.settings.get(name, it) for name, it in defaults.items())
        return Setting(src, dst, mode, floats, integers, casts, self.target.name == "310p")

    def repeats(self, call: Step, width: int, *, each_repeat: bool = False) -> list[tuple[int, Array]]:
        """Each repeat, with its enabled lanes. With `each_repeat`, a count in the register is that of one repeat."""
        sets, times = call.get("isSetMask", True), call.get("repeatTime", 1)
        if "count" in call and sets:
            count, self.mask = call.count, (1 << (call.count % width or width)) - 1
        else:
            if sets and "mask" in call:
                self.mask = (1 << min(call.mask, 128)) - 1
            elif sets:
                self.mask = sum(word << 64 * at for at, word in enumerate(call.maskWords))
            if self.mask is None:
                call.dst.fill(UNKNOWN)
                return []
            if not self.counter:
                return list(enumerate([np.flatnonzero([self.mask >> it & 1 for it in range(width)])] * times))
            count = self.mask % (1 << 32)
            if each_repeat:
                return list(enumerate([np.arange(count)] * times))
        return list(enumerate(np.arange(min(width, count - done)) for done in range(0, count, width)))

    def store(self, dst: View, index: Array, cells: Array) -> None:
        """A write of a pipe that moves data. In GM it obeys the atomic mode."""
        if self.atomic and dst.memory.space == "GM":
            function, dtype = self.atomic
            old = dst.cells(index)
            cells = np.broadcast_to(cells, old.shape)
            terms = (self.code.elements(it.reshape(-1, dtype.bits // 4), dtype) for it in (old, cells))
            combine = partial(function, replace(self.setting(dtype, dtype), saturate_integers=False))
            cells = self.code.of(lifted(combine, dtype, dtype, dtype)(*terms), dtype).reshape(old.shape)
        dst.set_cells(index, cells)


Wait = Callable[[], bool]  # whether a wait for other cores is over
Steps = dict[str, Callable[[Core, Step], Wait | None]]  # by API


def nothing(core: Core, call: Step) -> None:
    """For a call that changes no data when all run in program order."""


def keep(name: str) -> Callable[[Core, Step], None]:
    """For a setter: later calls find its arguments under this name."""
    return lambda core, call: core.settings.update({name: call})
