"""A device: GM, and cores with their own memories and registers."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache, cached_property, partial
from typing import Any, Literal

from reference_model.arithmetic import pooling
from reference_model.arithmetic.values import Values
from reference_model.errors import Diagnostics, Finding, Origin, RuleError
from reference_model.expectations.ledger import Ledger
from reference_model.machine.framework import Binding, Framework, Pool, Queue
from reference_model.machine.hazards import Accesses, History
from reference_model.machine.memory import Memory, Region
from reference_model.machine.pipes import Pipes, Step
from reference_model.machine.registers import INHERITED, Registers
from reference_model.machine.scalar_cache import ScalarCaches, line_of
from reference_model.machine.signals import Group, Signals
from reference_model.machine.watches import Watch
from specs import UsageError
from specs.catalog import get_rule, shipped
from specs.schema import DType, Rule, Target

MAX_BUFFER_BYTES = 1 << 30
MAX_BLOCKS = 65535
REGISTER_SPACE, REGISTER_BYTES = "registers", 64  # a memory of the model's own, for the registers that hold data


@cache
def _rules_at_the_end() -> list[Rule]:
    return [it for it in shipped().rules.values() if it.left_on]


@cache
def _has_path(target: str, kind: str, is_mixed: bool, event: str) -> bool:
    """Both kinds of core run a mixed kernel's code, so a flag of the other kind's own unit is no fault."""
    pipes, kinds = set(event.split("_")), shipped().targets[target].kinds
    lacking, other = pipes.difference(kinds[kind].flag_pipes), kinds["cube" if kind == "vector" else "vector"]
    if is_mixed and lacking - {"S"} and pipes.issubset(other.flag_pipes):
        return True
    return not lacking and event not in kinds[kind].dead_events


class Device:
    """`perform` decides when the data work of a checked call is done: at once, later, or never."""

    def __init__(
        self, target: Target, perform: Callable[[Step], None], *, expectations: bool = False,
        auto_sync: bool = True, survey: bool = False, records_orders: bool = False,
    ) -> None:  # fmt: skip
        self.target = target
        self.perform = perform
        self.auto_sync = auto_sync
        self.records_orders = records_orders  # whether each core keeps `Pipes.added_orders`
        self.ledger = Ledger(target.name) if expectations else None
        self.pool: pooling.Pool | None = None
        self.history = History()
        self.signals = Signals()
        self.caches = ScalarCaches(Diagnostics(survey=survey))
        self.is_mixed = False
        self.on_work: Callable[..., None] | None = None  # hears each work just before it is performed, for a trace
        self.buffers: dict[str, Memory] = {}
        self.cores: list[Core] = []  # one for each part of each block, though a chip may have fewer
        self.by_kind: dict[str, list[Core]] = {"vector": [], "cube": []}
        self.local_memories: list[Memory] = []
        self.spare_memories: dict[str, list[Memory]] = defaultdict(list)  # from blocks that have ended
        self.has_readings = False  # scalar code has read some data
        self.is_quiet = False  # DumpTensor prints nothing
        self.reads_data_early = False  # a check has looked at the contents of GM, so it holds for those alone

    @property
    def diagnostics(self) -> Diagnostics:
        return self.caches.diagnostics

    @diagnostics.setter
    def diagnostics(self, shared: Diagnostics) -> None:
        """The launches of one program share theirs."""
        self.caches.diagnostics = shared

    def add_buffer(self, name: str, size: int, contents: bytes | None = None) -> Memory:
        if not 0 <= size <= MAX_BUFFER_BYTES:
            raise UsageError(f"buffer {name} has {size} bytes; the limit is {MAX_BUFFER_BYTES}")
        if name in self.buffers or name in self.target.positions:
            raise UsageError(f"the name '{name}' is already that of a buffer or a position")
        self.buffers[name] = Memory(name, "GM", size, contents, marked=self.ledger is not None)
        return self.buffers[name]

    def add_core(self, kind: Literal["vector", "cube"]) -> "Core":
        self.cores.append(Core(self, len(self.cores), kind))
        self.by_kind[kind].append(self.cores[-1])
        if self.blocks > MAX_BLOCKS:
            raise UsageError(f"a launch has at most {MAX_BLOCKS} blocks")
        self.is_mixed |= kind != self.cores[0].kind
        return self.cores[-1]

    def close(self) -> None:
        """Parts the cores from their device. In a cycle, their memories would wait for the garbage collector."""
        self.cores.clear()
        self.by_kind.clear()
        for memory in self.local_memories:
            memory.recycle()

    @property
    def blocks(self) -> int:
        """A block has one cube core, and an equal share of the vector cores. Without cube cores it has one of those."""
        return len(self.by_kind["cube"] or self.by_kind["vector"])

    @property
    def blocks_at_once(self) -> int:
        """How many of the blocks the chip has cores for. The others start as those end."""
        room = (self.target.cores[kind] * self.blocks // len(cores) for kind, cores in self.by_kind.items() if cores)
        return min(self.blocks, *room)

    def block_of(self, core: "Core") -> int:
        return core.rank * self.blocks // len(self.by_kind[core.kind])

    def cores_of(self, block: int, kind: str) -> "list[Core]":
        alike = self.by_kind[kind]
        first, end = (-(-it * len(alike) // self.blocks) for it in (block, block + 1))
        return alike[first:end]


class Core:
    def __init__(self, device: Device, index: int, kind: Literal["vector", "cube"]) -> None:
        self.device = device
        self.index = index
        self.kind = kind
        self.rank = len(device.by_kind[kind])  # among the cores of its kind
        self.at_barrier = False
        self.registers = Registers()
        self.spec = device.target.kinds[kind]
        for register in ("mask", *self.spec.initialised):
            self.registers.forget(register)
        self.memories: dict[str, Memory] = {}
        self.watches: dict[int, Watch] = {}
        self.framework: Framework | None = None
        # What the kernel's calls have declared or bound, by name.
        self.queues: dict[str, Queue] = {}
        self.pools: dict[str, Pool] = {}
        self.barriers: dict[str, Group] = {}
        self.tensors: dict[str, Binding] = {}
        self.numbers: dict[str, int] = {}
        self.scalars: dict[str, Region] = {}
        self.readings: list[tuple[Origin, Values]] = []  # what scalar code has read, where claims are wanted
        self.decoded: dict[Hashable, Any] = {}  # the executor's, for the calls that a kernel repeats
        self.pipes = Pipes(index, device.history, device.diagnostics, device.perform, auto_sync=device.auto_sync)
        self.pipes.records_orders = device.records_orders

    @cached_property
    def sort(self) -> Hashable:
        """Cores of one sort decode a call alike. It is asked for once all the cores are there."""
        return self.device.target.name, self.kind, self.device.is_mixed

    @property
    def lent_from(self) -> int | None:
        """Where the UB that the TPipe has not given out starts; None with no TPipe."""
        return self.framework.cursors["UB"] if self.framework else None

    def report(self, rule: str, detail: str, origin: Origin) -> None:
        self.device.diagnostics.report(get_rule(rule), detail, origin)

    def binding(self, name: str, origin: Origin) -> Binding:
        if name not in self.tensors:
            raise UsageError(f"{origin}: this kernel has no tensor, buffer or position '{name}'")
        return self.tensors[name]

    def rely_on(self, register: str, origin: Origin) -> None:
        """Warns if a call uses a register, such as "mask", whose value this kernel does not know."""
        if register in self.registers.unknown:
            left_by = self.registers.unknown[register] or "the kernel before"
            name = INHERITED[register][0] if register in INHERITED else f"{register} register"
            detail = f"this call uses the {name} as {left_by} left it"
            self.report("register-not-set", detail, origin)

    def has_path(self, event: str) -> bool:
        return _has_path(self.device.target.name, self.kind, self.device.is_mixed, event)

    def init_soc_state(self, origin: Origin) -> None:
        for name in self.spec.initialised:
            self.registers.set(name, INHERITED[name][1], origin)

    def issue(self, pipe: str, origin: Origin, accesses: Accesses, step: Step) -> None:
        """Hands a call's work to a pipe. Its accesses to GM go past the scalar cache."""
        for watch in self.watches.values():
            for region, kind in accesses:
                if watch.trips(pipe, region, kind):
                    where = f"UB[{watch.region.start}:{watch.region.stop}]"
                    detail = f"a {kind} on {pipe} reaches {where}, armed by {watch.origin}"
                    raise RuleError(Finding(get_rule("watched-access"), detail, origin))
        for region, kind in accesses:
            if region.memory.space == "GM":
                self.device.caches.access(self.index, self.pipes.heard, region, kind, origin, cached=False)
                if kind != "read" and pipe != "S":
                    self.rely_on("atomic", origin)
        self.pipes.issue(pipe, origin, accesses, step)

    def load(self, element: Region, origin: Origin, step: Step, *, cached: bool) -> None:
        """Scalar code reads an element. `cached` is for GM alone."""
        caches = self.device.caches

        def checked() -> None:
            step()
            self.require_written(element, origin)
            if cached and caches.is_stale(self.index, element, own_write=False):
                detail = f"{element.memory.name}[{element.start}] has changed since this core's cache took its line"
                self.report("cache-stale", detail, origin)

        posted = caches.posted.get((element.memory, element.start))
        may_poll = element.memory.space == "GM" and (not cached or caches.polls(self.index, element))
        # A poll races with a scalar write on purpose. A pointer may spin on a value that it has seen before.
        if may_poll and (origin.where in caches.pointer_lines or not (posted and self.pipes.knows(posted))):
            self.pipes.hear(posted or {})
            self.issue("S", origin, [], checked)
        elif cached:
            caches.access(self.index, self.pipes.heard, element, "read", origin, cached=True)
            self.pipes.issue("S", origin, [(element, "read")], checked)
        else:
            self.issue("S", origin, [(element, "read")], checked)
        if cached and not caches.holds(self.index, element):
            caches.fetch(self.index, element, self.pipes.writes_under_way(line_of(element)))

    def preload(self, element: Region, origin: Origin) -> None:
        """Takes the element's line into the cache, as a read would."""
        caches = self.device.caches

        def seen() -> None:
            caches.is_stale(self.index, element.part(0, 0), own_write=False)

        if not caches.holds(self.index, element):
            caches.fetch(self.index, element, self.pipes.writes_under_way(line_of(element)))
            self.pipes.issue("S", origin, [], seen)

    def store(self, element: Region, origin: Origin, step: Step, *, cached: bool) -> None:
        """Scalar code writes an element. `cached` is for GM alone."""
        caches = self.device.caches

        def seen() -> None:
            step()
            caches.is_stale(self.index, element, own_write=True)

        if not cached:
            self.issue("S", origin, [(element, "write")], step)
        else:
            if not caches.holds(self.index, element):
                caches.fetch(self.index, element, ())
            caches.store(self.index, self.pipes.heard, element, origin)
            self.pipes.issue("S", origin, [(element, "write")], seen)
            # The compiler orders only what touches the same bytes, but the cache writes the whole line.
            for other, _, _ in self.pipes.writes_under_way(line_of(element))[:1]:
                caches.store_beside(self.index, element, origin, other)
        if element.memory.space == "GM":
            caches.posted[element.memory, element.start] = self.pipes.known_to_scalar_code()

    def answer(self, register: Region, dtype: DType, origin: Origin) -> int:
        """Scalar code reads a register that holds data."""
        self.issue("S", origin, [], partial(self.require_written, register, origin))
        self.issue("S", origin, [], partial(self.note_reading, register, dtype, origin))
        return int.from_bytes(register.read(register.memory.data).tobytes(), "little")

    def note_reading(self, element: Region, dtype: DType, origin: Origin) -> None:
        self.device.has_readings = True
        if self.device.ledger is not None:
            self.readings.append((origin, element.load(dtype)))

    def require_written(self, element: Region, origin: Origin) -> None:
        if not element.is_written():
            detail = f"{element.memory.name}[{element.start}:{element.stop}] holds nothing that was written"
            self.report("uninitialised-scalar", detail, origin)

    def flush_cache(self, origin: Origin, at: tuple[Memory, int] | None = None) -> None:
        """The line with this byte, or every line."""
        self.device.caches.flush(self.index, self.pipes.tick(), at)
        self.pipes.issue("S", origin, [], partial(self.device.caches.drop, self.index, at))

    def memory(self, space: str) -> Memory:
        if space not in self.memories:
            device, spare = self.device, self.device.spare_memories[space]
            if not spare:
                size = REGISTER_BYTES if space == REGISTER_SPACE else device.target.memories[space].size
                spare.append(Memory.of_core(space, size, marked=device.ledger is not None))
                device.local_memories += spare
            self.memories[space] = spare.pop()
        return self.memories[space]

    def finish(self) -> None:
        self.pipes.finish()
        self.device.caches.give_up(self.index)
        for rule in _rules_at_the_end():
            if mode := getattr(self.registers, rule.left_on):
                detail = f"the kernel ends with {rule.left_on.replace('_', ' ') if mode is True else mode} on"
                self.report(rule.name, detail, self.registers.set_by[rule.left_on])
        if self.device.blocks > self.device.blocks_at_once:
            self._make_way()

    def _make_way(self) -> None:
        """Leaves the memories to a later block, and keeps only what this one did to GM."""
        device = self.device
        device.history.retire(self.index)
        device.perform(partial(device.caches.drop, self.index, None))
        for space, memory in self.memories.items():
            device.perform(memory.reset)
            device.spare_memories[space].append(memory)
        for names in (self.memories, self.decoded, self.queues, self.pools, self.tensors, self.numbers, self.scalars):
            names.clear()
