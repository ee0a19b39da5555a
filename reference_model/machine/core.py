"""A device: GM, and cores with their own memories and registers."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from reference_model.errors import Diagnostics, Origin
from reference_model.expectations.ledger import Ledger
from reference_model.machine.cube_registers import CubeRegisters
from reference_model.machine.framework import Binding, Framework, Pool, Queue
from reference_model.machine.hazards import History
from reference_model.machine.memory import Memory, Region
from reference_model.machine.pipes import Pipes, Step
from reference_model.machine.register_file import RegisterFile
from reference_model.machine.scalar_cache import ScalarCaches
from reference_model.machine.signals import Signals
from reference_model.machine.watches import Watch
from reference_model.numerics.alu import Saturation
from reference_model.record import Scalar
from specs import UsageError
from specs.catalog import get_rule
from specs.schema import DType, Target

FULL_MASK = (1 << 128) - 1
MAX_BUFFER_BYTES = 1 << 30
MAX_BLOCKS = 65535


@dataclass(frozen=True, slots=True)
class AtomicMode:
    operation: str  # the vector API that does the same arithmetic
    dtype: DType
    origin: Origin


@dataclass
class Registers(RegisterFile):
    """Each call takes these as they are when it is issued."""

    mask: int = FULL_MASK
    counter_mode: Origin | None = None  # the call that turned it on
    saturation: Saturation = Saturation()  # noqa: RUF009 (immutable)
    deq_scale: Scalar | None = None
    deq_word: Scalar | None = None  # the same register, as CastDequant reads it
    pad_bits: int | None = None
    comparison: Region | None = None
    last_sum: Region | None = None
    atomic: AtomicMode | None = None
    cube: CubeRegisters = field(default_factory=CubeRegisters)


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
        self.ledger = Ledger() if expectations else None
        self.diagnostics = Diagnostics(survey=survey)
        self.history = History()
        self.signals = Signals()
        self.caches = ScalarCaches()
        self.is_mixed = False
        self.buffers: dict[str, Memory] = {}
        self.cores: list[Core] = []  # one for each part of each block, though a chip may have fewer
        self.by_kind: dict[str, list[Core]] = {"vector": [], "cube": []}
        self.local_memories: list[Memory] = []
        self.spare_memories: dict[str, list[Memory]] = defaultdict(list)  # from blocks that have ended
        self.reads_data_early = False  # a check has looked at the contents of GM, so it holds for those alone

    def add_buffer(self, name: str, size: int) -> Memory:
        if not 0 <= size <= MAX_BUFFER_BYTES:
            raise UsageError(f"buffer {name} has {size} bytes; the limit is {MAX_BUFFER_BYTES}")
        if name in self.buffers or name in self.target.positions:
            raise UsageError(f"the name '{name}' is already that of a buffer or a position")
        self.buffers[name] = Memory(name, "GM", size, marked=self.ledger is not None)
        return self.buffers[name]

    def add_core(self, kind: Literal["vector", "cube"]) -> "Core":
        self.cores.append(Core(self, len(self.cores), kind))
        self.by_kind[kind].append(self.cores[-1])
        if self.blocks > MAX_BLOCKS:
            raise UsageError(f"a launch has at most {MAX_BLOCKS} blocks")
        self.is_mixed |= kind != self.cores[0].kind
        return self.cores[-1]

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
        self.registers.forget("mask")
        self.memories: dict[str, Memory] = {}
        self.watches: dict[int, Watch] = {}
        self.framework: Framework | None = None
        # What the kernel's calls have declared or bound, by name.
        self.queues: dict[str, Queue] = {}
        self.pools: dict[str, Pool] = {}
        self.tensors: dict[str, Binding] = {}
        self.numbers: dict[str, int] = {}
        self.scalars: dict[str, Region] = {}
        self.pipes = Pipes(index, device.history, device.diagnostics, device.perform, auto_sync=device.auto_sync)
        self.pipes.records_orders = device.records_orders

    def rely_on(self, register: str, origin: Origin) -> None:
        """Warns if a call uses a register, such as "mask", whose value this kernel does not know."""
        if register in self.registers.unknown:
            left_by = self.registers.unknown[register] or "the kernel before"
            detail = f"this call uses the {register} as {left_by} left it"
            self.device.diagnostics.report(get_rule("register-not-set"), detail, origin)

    def memory(self, space: str) -> Memory:
        if space not in self.memories:
            device, spare = self.device, self.device.spare_memories[space]
            if not spare:
                spare.append(Memory(space, space, device.target.memories[space].size, marked=device.ledger is not None))
                device.local_memories += spare
            self.memories[space] = spare.pop()
        return self.memories[space]

    def finish(self) -> None:
        self.pipes.finish()
        if mode := self.registers.atomic:
            detail = f"the kernel ends with atomic {mode.operation} on"
            self.device.diagnostics.report(get_rule("atomic-left-on"), detail, mode.origin)
        if self.registers.counter_mode:
            rule = get_rule("counter-mode-left-on")
            self.device.diagnostics.report(rule, "the kernel ends in counter mode", self.registers.counter_mode)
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
        for names in (self.memories, self.queues, self.pools, self.tensors, self.numbers, self.scalars):
            names.clear()
