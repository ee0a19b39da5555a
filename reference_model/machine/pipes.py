"""A core's pipes: the order that flags and barriers give, and the races that they leave.

Order is a vector clock for each pipe, so a race is found whichever way the run went. A pipe that waits
for a flag not yet raised holds its later work back, as the hardware does.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count

from msgspec import Struct

from reference_model.errors import Diagnostics, Finding, Origin, RuleError
from reference_model.machine.hazards import (
    PIPES,
    Accesses,
    AccessKind,
    Clock,
    Conflict,
    History,
    Instruction,
    Knowledge,
)
from reference_model.machine.memory import Region
from reference_model.machine.signals import merged
from reference_model.record import Scalar
from specs.catalog import get_rule

Step = Callable[[], None]

_INDEX = {name: index for index, name in enumerate(PIPES)}
_ENDS = {f"{setter}_{waiter}": (_INDEX[setter], _INDEX[waiter]) for setter in PIPES for waiter in PIPES}
_SCALAR, _VECTOR = _INDEX["S"], _INDEX["V"]
_COMPILER_ORDERS = {(_VECTOR, _VECTOR)} | {
    pair for name in ("V", "MTE2", "MTE3") for pair in ((_SCALAR, _INDEX[name]), (_INDEX[name], _SCALAR))
}
_UNIT_BYTES = 512
_VERBS = {"read": "reads", "write": "writes", "atomic": "atomically updates"}


def at_once(step: Step) -> None:
    """How a kernel's steps are performed, unlike a stored case's, which are checked first and kept."""
    step()


class Flag(Struct, frozen=True, gc=False):
    event: str
    id: int

    def __str__(self) -> str:
        return f"{self.event} flag {self.id}"


@dataclass(frozen=True, slots=True)
class _Units:
    """A state of some unit flags, of which L0C has one for each 512 bytes."""

    numbers: frozenset[int]
    raised: bool

    @staticmethod
    def of(region: Region, raised: bool) -> "_Units":
        spans = (range(start // _UNIT_BYTES, -(-stop // _UNIT_BYTES)) for start, stop in region.spans())
        return _Units(frozenset(it for span in spans for it in span), raised)

    def __str__(self) -> str:
        start, stop = min(self.numbers) * _UNIT_BYTES, (max(self.numbers) + 1) * _UNIT_BYTES
        return f"the unit flags of L0C[{start}:{stop}] to be {int(self.raised)}"


@dataclass(frozen=True, slots=True)
class _Held:
    action: Step
    scalar_clock: Clock
    accesses: Accesses
    origin: Origin | None


class Pipes:
    def __init__(
        self, core: int, history: History, diagnostics: Diagnostics, perform: Callable[[Step], None], *,
        auto_sync: bool,
    ) -> None:  # fmt: skip
        self._core, self._history, self._diagnostics, self._perform = core, history, diagnostics, perform
        self._auto_sync = auto_sync
        self._issued = [0] * len(PIPES)
        self.knows_data = perform is at_once
        self.heard: Knowledge = {}
        self._own_ids = count(-1, -1)
        self._clocks: list[Clock] = [tuple(self._issued)] * len(PIPES)
        self._learnt = list(self._clocks)  # the clock of scalar code that each pipe took last
        self._raised: dict[Flag, tuple[Clock, Origin]] = {}
        self._waiting: dict[int, tuple[Flag | _Units, Origin]] = {}
        self._units: dict[int, tuple[bool, Clock]] = {}
        self._units_set_by: dict[int, Origin] = {}
        self._held: dict[int, deque[_Held]] = defaultdict(deque)
        self.records_orders = False
        # The orders that the compiler supplied: the call that waits, the pipe that it waits for, and its own pipe.
        self.added_orders: list[tuple[Origin, str, str]] = []

    def issue(self, pipe: str, origin: Origin, accesses: Accesses, step: Step) -> None:
        index = _INDEX[pipe]
        if self._waiting and index == _SCALAR and self._auto_sync and self._depends_on_held_work(accesses):
            raise self._deadlock(origin, "scalar code needs the result of a stalled pipe")
        if self._is_running(index):
            self._execute(index, origin, accesses, step)
        else:
            self._hold(index, partial(self._execute, index, origin, accesses, step), accesses, origin)

    def set_flag(self, flag: Flag, origin: Origin) -> None:
        self._submit(_ENDS[flag.event][0], self._raise, flag, origin)

    def wait_flag(self, flag: Flag, origin: Origin) -> None:
        self._submit(_ENDS[flag.event][1], self._lower, flag, origin)
        if _SCALAR in self._waiting:
            raise self._deadlock(origin, "scalar code stops here, so nothing can raise the flag")

    def order(self, first: str, second: str, origin: Origin) -> None:
        """What a flag of the vendor's own does inside an API. It takes none of the kernel's IDs."""
        if first == second:
            self.barrier(first, origin)
        else:
            self.set_flag(flag := Flag(f"{first}_{second}", next(self._own_ids)), origin)
            self.wait_flag(flag, origin)

    def tick(self) -> int:
        """Counts a scalar instruction that touches no memory, and gives its number."""
        self._issued[_SCALAR] += 1
        return self._issued[_SCALAR]

    def signal(self, pipe: str, send: Callable[[Knowledge], None]) -> None:
        """Sends all that is known to be finished once the pipe is."""
        index, scalar, heard = _INDEX[pipe], self._issued[_SCALAR], self.heard

        def action() -> None:
            clock = _advanced(self._clocks[index], index, self._issued[index])
            send(heard | {self._core: _advanced(clock, _SCALAR, scalar)})

        self._submit(index, action)

    def known_to_scalar_code(self) -> Knowledge:
        return self.heard | {self._core: _advanced(self._clocks[_SCALAR], _SCALAR, self._issued[_SCALAR])}

    def knows(self, known: Knowledge) -> bool:
        """Whether all that another core's scalar code had done by then precedes this core's next call."""
        return all(core == self._core or self.heard.get(core, (0,))[0] >= it[0] for core, it in known.items())

    def hear(self, known: Knowledge) -> None:
        self.heard = merged([self.heard, known])
        self._learn(_SCALAR, known.get(self._core, self._clocks[_SCALAR]))

    def is_current(self, region: Region) -> bool:
        """Whether the bytes are already those that a call issued now will read."""
        return not self._waiting and region.is_written()

    def writes_under_way(self, region: Region) -> list[tuple[Origin, int, int]]:
        """The writes there, by any pipe or core, that scalar code has not waited for. Each has its start and stop."""
        known = self.known_to_scalar_code()[self._core]
        issued = self._history.conflicts(self._core, known, self.heard, region, "read")
        found = [(it.earlier.origin, it.start, it.stop) for it in issued]
        for work in (it for pipe in self._waiting for it in self._held[pipe]):
            for held, kind in work.accesses:
                if work.origin and kind != "read" and held.overlaps(region):
                    found.append((work.origin, max(held.start, region.start), min(held.stop, region.stop)))
        return found

    def wait_units(self, pipe: str, region: Region, origin: Origin, *, raised: bool) -> None:
        self._submit(_INDEX[pipe], self._await_units, _INDEX[pipe], _Units.of(region, raised), origin)

    def set_units(self, pipe: str, region: Region, *, raised: bool, origin: Origin | None = None) -> None:
        units = _Units.of(region, raised)
        if raised and origin:
            self._units_set_by.update(dict.fromkeys(units.numbers, origin))
        self._submit(_INDEX[pipe], self._flip_units, _INDEX[pipe], units)

    def barrier(self, pipe: str, origin: Origin) -> None:
        if pipe != "ALL":
            self._submit(index := _INDEX[pipe], self._drain, index)
        elif self._waiting:
            raise self._deadlock(origin, "every pipe must finish here")
        else:
            self._clocks = [tuple(self._issued)] * len(PIPES)

    def finish(self) -> None:
        for _, origin in self._waiting.values():
            raise self._deadlock(origin, "the kernel ends with a pipe still waiting")
        for flag, (_, origin) in self._raised.items():
            self._diagnostics.report(get_rule("unpaired-flag"), f"nothing waits for {flag}", origin)
        if left := sorted(number for number, (raised, _) in self._units.items() if raised):
            detail = f"the kernel ends with {len(left)} unit flags set, from L0C[{left[0] * _UNIT_BYTES}]"
            self._diagnostics.report(get_rule("unit-flag-left-set"), detail, self._units_set_by[left[0]])

    def _submit(self, pipe: int, action: Callable[..., None], *args: object) -> None:
        if self._is_running(pipe):
            action(*args)
        else:
            self._hold(pipe, partial(action, *args))

    def _is_running(self, pipe: int) -> bool:
        """If so, it takes the clock of scalar code, which issues every instruction."""
        if pipe in self._waiting:
            return False
        if self._learnt[pipe] is not (scalar := self._clocks[_SCALAR]):
            self._learn(pipe, scalar)
            self._learnt[pipe] = scalar
        return True

    def _hold(self, pipe: int, action: Step, accesses: Accesses = (), origin: Origin | None = None) -> None:
        self._held[pipe].append(_Held(action, self._clocks[_SCALAR], accesses, origin))

    def _learn(self, pipe: int, clock: Clock) -> None:
        if clock is not (own := self._clocks[pipe]):
            self._clocks[pipe] = tuple(map(max, own, clock))

    def _drain(self, pipe: int) -> None:
        self._clocks[pipe] = _advanced(self._clocks[pipe], pipe, self._issued[pipe])

    def _raise(self, flag: Flag, origin: Origin) -> None:
        setter, waiter = _ENDS[flag.event]
        if flag in self._raised:
            detail = f"{flag} is still raised by {self._raised[flag][1]}"
            raise RuleError(Finding(get_rule("flag-set-twice"), detail, origin))
        self._raised[flag] = _advanced(self._clocks[setter], setter, self._issued[setter]), origin
        if waiter in self._waiting and self._waiting[waiter][0] == flag:
            self._lower(flag, self._waiting.pop(waiter)[1])
            self._resume(waiter)

    def _resume(self, pipe: int) -> None:
        held = self._held[pipe]
        while held and pipe not in self._waiting:
            work = held.popleft()
            self._learn(pipe, work.scalar_clock)
            work.action()

    def _await_units(self, pipe: int, wanted: _Units, origin: Origin) -> None:
        states = {self._units.get(it, (False, self._clocks[pipe])) for it in wanted.numbers}
        if any(raised != wanted.raised for raised, _ in states):
            self._waiting[pipe] = wanted, origin
            return
        for _, clock in states:
            self._learn(pipe, clock)

    def _flip_units(self, pipe: int, units: _Units) -> None:
        clock = _advanced(self._clocks[pipe], pipe, self._issued[pipe])
        self._units.update(dict.fromkeys(units.numbers, (units.raised, clock)))
        for waiter in list(self._waiting):
            if waiter in self._waiting and isinstance(wanted := self._waiting[waiter][0], _Units):
                self._await_units(waiter, wanted, self._waiting.pop(waiter)[1])
                self._resume(waiter)

    def _lower(self, flag: Flag, origin: Origin) -> None:
        waiter = _ENDS[flag.event][1]
        if flag in self._raised:
            self._learn(waiter, self._raised.pop(flag)[0])
        else:
            self._waiting[waiter] = flag, origin

    def _execute(self, pipe: int, origin: Origin, accesses: Accesses, step: Step) -> None:
        rewritten = []
        for region, kind in accesses:
            conflicts = self._history.conflicts(self._core, self._clocks[pipe], self.heard, region, kind)
            # Another pipe's first: the flag that cures that one usually orders this pipe's own work too.
            for conflict in sorted(conflicts, key=lambda it: it.earlier.pipe == pipe) if conflicts else ():
                if self.knows_data and conflict.earlier.core != self._core and kind == conflict.earlier_kind:
                    rewritten.append((conflict, region, region.memory.data[conflict.start : conflict.stop].tobytes()))
                else:
                    self._settle(conflict, pipe, origin, region, kind)
        self._issued[pipe] += 1
        if accesses:
            self._history.record(
                Instruction(self._core, pipe, self._issued[pipe], self._clocks[pipe], origin), accesses
            )
        self._perform(step)
        for conflict, region, before in rewritten:
            if region.memory.data[conflict.start : conflict.stop].tobytes() != before:
                self._settle(conflict, pipe, origin, region, "write")
            else:
                where = f"{region.memory.name}[{conflict.start}:{conflict.stop}]"
                detail = (
                    f"core {self._core} writes {where} as core {conflict.earlier.core} did in {conflict.earlier.origin}"
                )
                self._diagnostics.report(get_rule("cores-rewrite"), detail, origin)

    def _settle(self, conflict: Conflict, pipe: int, origin: Origin, region: Region, kind: AccessKind) -> None:
        earlier = conflict.earlier
        if earlier.core != self._core:
            rule = "cores-overlap" if "read" not in (kind, conflict.earlier_kind) else "cores-race"
            ours, theirs, cure = f"core {self._core}", f"core {earlier.core}", "nothing orders the two cores"
        elif earlier.pipe == pipe == _SCALAR:
            return
        elif self._auto_sync and (earlier.pipe, pipe) in _COMPILER_ORDERS:
            self._learn(pipe, _advanced(earlier.after, earlier.pipe, earlier.number))
            order = origin, PIPES[earlier.pipe], PIPES[pipe]
            if self.records_orders and not any(it[0] is origin and it == order for it in self.added_orders[-4:]):
                self.added_orders.append(order)
            return
        elif earlier.pipe == _SCALAR and conflict.earlier_kind == "read" and (scalars := _scalars_of(origin)):
            # A call that takes the value cannot be issued before the read. We see only whether the bits are the same.
            read = int.from_bytes(region.memory.data[conflict.start : conflict.stop].tobytes(), "little")
            if self.knows_data and read in scalars:
                self._learn(pipe, _advanced(earlier.after, _SCALAR, earlier.number))
                return
            rule, ours, theirs = "scalar-read-unordered", PIPES[pipe], "S"
            cure = f"unless its scalar follows from that read, it needs a S_{ours} flag"
        else:
            rule, ours, theirs = "pipe-race", PIPES[pipe], PIPES[earlier.pipe]
            cure = f"it needs PipeBarrier<PIPE_{ours}>" if ours == theirs else f"it needs a {theirs}_{ours} flag"
        detail = (
            f"{ours} {_VERBS[kind]} {region.memory.name}[{conflict.start}:{conflict.stop}], which {theirs} "
            f"{_VERBS[conflict.earlier_kind]} in {earlier.origin}; {cure}"
        )
        self._diagnostics.report(get_rule(rule), detail, origin)

    def _depends_on_held_work(self, accesses: Accesses) -> bool:
        return any(
            (kind, held_kind) != ("read", "read") and region.overlaps(held_region)
            for pipe in self._waiting
            for work in self._held[pipe]
            for held_region, held_kind in work.accesses
            for region, kind in accesses
        )

    def _deadlock(self, origin: Origin, cause: str) -> RuleError:
        waits = (f"{PIPES[pipe]} waits for {flag} in {at}" for pipe, (flag, at) in self._waiting.items())
        return RuleError(Finding(get_rule("deadlock"), f"{cause}: {'; '.join(waits)}", origin))


def _scalars_of(origin: Origin) -> list[int]:
    return [it.bits for it in origin.call.args.values() if isinstance(it, Scalar)] if origin.call else []


def _advanced(clock: Clock, pipe: int, number: int) -> Clock:
    later = [*clock]
    later[pipe] = number
    return tuple(later)
