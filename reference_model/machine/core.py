"""A device: GM, and cores with their own memories and registers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from reference_model.errors import Diagnostics, Origin
from reference_model.expectations.ledger import Ledger
from reference_model.machine.cube_registers import CubeRegisters
from reference_model.machine.framework import Binding, Framework, Pool, Queue
from reference_model.machine.hazards import History
from reference_model.machine.memory import Memory, Region
from reference_model.machine.pipes import Pipes, Step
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


@dataclass(frozen=True, slots=True)
class AtomicMode:
    operation: str  # the vector API that does the same arithmetic
    dtype: DType
    origin: Origin


@dataclass
class Registers:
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
        auto_sync: bool = True, survey: bool = False,
    ) -> None:  # fmt: skip
        self.target = target
        self.perform = perform
        self.auto_sync = auto_sync
        self.ledger = Ledger() if expectations else None
        self.diagnostics = Diagnostics(survey=survey)
        self.history = History()
        self.signals = Signals()
        self.caches = ScalarCaches()
        self.is_mixed = False
        self.buffers: dict[str, Memory] = {}
        self.cores: list[Core] = []
        self.reads_data_early = False  # a check has looked at the contents of GM, so it holds for those alone

    def add_buffer(self, name: str, size: int) -> Memory:
        if not 0 <= size <= MAX_BUFFER_BYTES:
            raise UsageError(f"buffer {name} has {size} bytes; the limit is {MAX_BUFFER_BYTES}")
        if name in self.buffers or name in self.target.positions:
            raise UsageError(f"the name '{name}' is already that of a buffer or a position")
        self.buffers[name] = Memory(name, "GM", size, marked=self.ledger is not None)
        return self.buffers[name]

    def add_core(self, kind: Literal["vector", "cube"]) -> "Core":
        if sum(core.kind == kind for core in self.cores) == self.target.cores[kind]:
            raise UsageError(f"{self.target.name} has at most {self.target.cores[kind]} {kind} cores")
        self.cores.append(Core(self, len(self.cores), kind))
        self.is_mixed |= kind != self.cores[0].kind
        return self.cores[-1]

    def block_of(self, core: "Core") -> int:
        """A block has one cube core, and an equal share of the vector cores. Without cube cores it has one of those."""
        alike = [it for it in self.cores if it.kind == core.kind]
        blocks = sum(it.kind == "cube" for it in self.cores) or len(alike)
        return alike.index(core) * blocks // len(alike)


class Core:
    def __init__(self, device: Device, index: int, kind: Literal["vector", "cube"]) -> None:
        self.device = device
        self.index = index
        self.kind = kind
        self.at_barrier = False
        self.registers = Registers()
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

    def memory(self, space: str) -> Memory:
        if space not in self.memories:
            size = self.device.target.memories[space].size
            self.memories[space] = Memory(space, space, size, marked=self.device.ledger is not None)
        return self.memories[space]

    def finish(self) -> None:
        self.pipes.finish()
        if mode := self.registers.atomic:
            detail = f"the kernel ends with atomic {mode.operation} on"
            self.device.diagnostics.report(get_rule("atomic-left-on"), detail, mode.origin)
        if self.registers.counter_mode:
            rule = get_rule("counter-mode-left-on")
            self.device.diagnostics.report(rule, "the kernel ends in counter mode", self.registers.counter_mode)
