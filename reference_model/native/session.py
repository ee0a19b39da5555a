"""The model's side of the bridge: GM in a shared file, and the answer to each message."""

import mmap
import os
import signal
import tempfile
from dataclasses import dataclass, field
from functools import cache
from typing import BinaryIO, ClassVar, Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from reference_model import instructions
from reference_model.errors import Diagnostics, Finding, Origin, RuleError
from reference_model.machine.core import MAX_BLOCKS, MAX_BUFFER_BYTES, Device
from reference_model.machine.memory import Memory
from reference_model.machine.pipes import at_once
from reference_model.machine.signals import Blocked, deadlock
from reference_model.native import protocol
from reference_model.native.lines import line_of
from reference_model.native.pointers import MOST_GM_ACCESSES, Pointers, decoded
from reference_model.native.tiling import TilingData
from reference_model.numerics.formats import POISON, Bytes
from reference_model.outputs import Stores
from reference_model.record import Call, Tensor
from reference_model.tracing import Trace
from specs import UsageError, get_api
from specs.catalog import get_rule
from specs.schema import Target

CORE_KINDS = {"vector": (0, 1), "cube": (1, 0), "mix": (1, 2)}  # the cube and vector cores of a block


class KernelFailure(Exception):
    """The kernel's own code crashed, ran out of time or ended with an error status."""


@dataclass
class SharedBuffer:
    memory: Memory
    file_offset: int


class Exchange(NamedTuple):
    core: int
    where: str
    call: Call
    answer: int | None
    is_typeless: bool = False  # a pointer's access, whose bits may be of any type


@cache
def _where(file: bytes, line: int) -> str:
    return f"{os.fsdecode(file)}:{line}"


@dataclass
class Session:
    """`calls` gets each core's calls of the latest launch, if it is not None. `transcript` then has them in order."""

    target: Target
    file: BinaryIO
    default_kind: tuple[int, int]
    auto_sync: bool
    calls: list[list[Call]] | None = None
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    device: Device | None = None
    stores: Stores = field(default_factory=Stores)
    unfinished: int = 0  # of the cores that run at once
    last_call: str = ""
    tiling: tuple[TilingData, SharedBuffer] | None = None
    transcript: list[Exchange] | None = None  # with each try of a call that had to wait
    pointers: Pointers = field(default_factory=Pointers)
    trace: Trace | None = None
    is_quiet: ClassVar[bool] = False  # what the kernel prints is dropped
    _blocked: dict[int, Blocked] = field(default_factory=dict)  # by core
    _buffers: dict[str, SharedBuffer] = field(default_factory=dict)  # by the name that the kernel's process uses
    _queued: list[int] = field(default_factory=list)  # blocks not yet started, for each core of a block
    _file_size: int = 0

    def allocate(self, name: str, size: int, contents: Bytes | None = None) -> SharedBuffer:
        """The buffer ends with its last page. Without contents it counts as never written."""
        if size > MAX_BUFFER_BYTES:
            raise UsageError(f"{name} has {size} bytes; the limit is {MAX_BUFFER_BYTES}")
        offset, length = self._file_size, (size // mmap.PAGESIZE + 1) * mmap.PAGESIZE
        self._file_size += length
        memory = Memory(name, "GM", size, marked=False)
        try:
            # Written, not just sized: a full disk then fails here, and not as a signal on the first access.
            while (left := self._file_size - self.file.tell()) > 0:
                self.file.write(bytes([POISON]) * min(left, 1 << 20))
        except OSError as error:
            raise UsageError(f"cannot keep {name} in {tempfile.gettempdir()}: {error.strerror}; set TMPDIR") from None
        memory.data = np.frombuffer(mmap.mmap(self.file.fileno(), length, offset=offset), np.uint8)[length - size :]
        if contents is not None:
            memory.data[:], memory.written[:] = contents, True
        self._buffers[f"GM#{offset + 1}"] = buffer = SharedBuffer(memory, offset)
        return buffer

    def answer(self, message: protocol.Message) -> int | None:
        if isinstance(message, protocol.Issue):
            return self._issue(message)
        if isinstance(message, protocol.Pointer):
            return self._follow(message)
        if isinstance(message, protocol.Decode):
            return decoded(message.code)
        if isinstance(message, protocol.Unwatched):
            detail = f"after {MOST_GM_ACCESSES} accesses through pointers into GM, the rest join no check"
            self.diagnostics.report(get_rule("pointers-unchecked"), detail, Origin(None, self.last_call))
            self.pointers.are_followed = False
            return 0
        if isinstance(message, protocol.Launch):
            return self._launch(message)
        if isinstance(message, protocol.CoreEnds):
            assert self.device is not None
            instructions.finish(self.device.cores[message.core])
            part = message.core % len(self._queued)
            if self._queued[part]:
                self._queued[part] -= 1
            else:
                self.unfinished -= 1
            return 0
        if isinstance(message, protocol.Allocate):
            buffer = self.allocate(f"buffer{len(self._buffers) + 1}", message.size)
            if message.on_device:
                # The vendor's samples count on zeros. The bytes are still unwritten, so their use gets a warning.
                buffer.memory.data[:] = 0
            else:
                buffer.memory.written[:] = True  # the model does not see what the host writes there
            return buffer.file_offset
        if isinstance(message, protocol.HostWrites):
            self._buffers[f"GM#{message.buffer + 1}"].memory.written[message.offset :][: message.size] = True
            return 0
        if isinstance(message, protocol.ReadsTiling):
            if self.tiling and self.tiling[1].file_offset == message.buffer:
                self.tiling[0].fill(self.tiling[1].memory.data, message.site, message.size)
            return 0
        raise self._refusal(message) if isinstance(message, protocol.Refusal) else self._crash(message)

    def _issue(self, message: protocol.Issue) -> int | None:
        args = message.args
        for name, value in args.items() if message.in_gm else ():
            if type(value) is Tensor and value.base in self._buffers:
                args[name] = replace(value, base=(buffer := self._buffers[value.base].memory.name))
                self.pointers.types[buffer] = value.dtype
        # The model cannot tell what follows from a value that it did not see read.
        call = Call(message.api, message.overload, args, False, not self.pointers.are_followed)
        answer = self._exchange(message, call, _where(message.file, message.line))
        if (
            answer is not None
            and "src" in args
            and get_api(call.api).facts.get("gives_pointer")
            and type(src := args["src"]) is Tensor
        ):
            self.pointers.take(self.target, message.core, src, answer)
        return answer

    def _follow(self, access: protocol.Pointer) -> int | None:
        buffer = self._buffers.get(f"GM#{access.buffer + 1}")
        call, is_typeless = self.pointers.call_for(access, buffer.memory.name if buffer else None)
        message = protocol.Issue(access.core, b"", 0, call.api, call.overload, call.args, access.stored is None)
        where = line_of(access.frames)
        if self.device and buffer:
            self.device.caches.pointer_lines.add(where)
        return self._exchange(message, call, where, is_typeless=is_typeless)

    def _exchange(self, message: protocol.Issue, call: Call, where: str, *, is_typeless: bool = False) -> int | None:
        self.last_call = where
        answer = self.issue(message, call)
        if self.transcript is not None:
            self.transcript.append(Exchange(message.core, where, call, answer, is_typeless))
        return answer

    def issue(self, message: protocol.Issue, call: Call) -> int | None:
        assert self.device is not None
        core = self.device.cores[message.core]
        try:
            result = instructions.execute(core, call, self.last_call)
        except Blocked as blocked:
            self._blocked[core.index] = blocked
            if len(self._blocked) == self.unfinished and not any(it.may_go_on() for it in self._blocked.values()):
                raise deadlock(list(self._blocked.values())) from None
            return 1  # the core asks again after the others' turns
        if self._blocked:
            self._blocked.pop(core.index, None)
        if self.calls is not None:
            self.calls[message.core].append(call)
        return result or 0 if message.wants_answer else None

    def _launch(self, message: protocol.Launch) -> int:
        cubes, vectors = (message.cubes, message.vectors) if message.cubes or message.vectors else self.default_kind
        if not self.target.has_split_cores:
            cubes, vectors = (0, 1) if vectors else (1, 0)  # one core has both units
        if not 1 <= message.blocks <= MAX_BLOCKS:
            raise UsageError(f"the launch has {message.blocks} blocks; allowed: 1 to {MAX_BLOCKS}")
        if cubes > 1 or vectors > 2:
            raise UsageError(f"a block has {cubes} cube and {vectors} vector cores; allowed: at most 1 and 2")
        recording = self.calls is not None
        self.device = device = Device(self.target, at_once, auto_sync=self.auto_sync, records_orders=recording)
        device.is_quiet, self.pointers = self.is_quiet, Pointers()
        device.history = self.stores = self.trace or Stores()
        device.on_work = self.trace.performed if self.trace else None
        device.diagnostics, device.buffers = (
            self.diagnostics,
            {it.memory.name: it.memory for it in self._buffers.values()},
        )
        kinds: list[Literal["cube", "vector"]] = ["cube" if at < cubes else "vector" for at in range(cubes + vectors)]
        for _ in range(message.blocks):
            for kind in kinds:
                device.add_core(kind)
        running = min(message.blocks, *(self.target.cores[it] // kinds.count(it) for it in kinds))
        self.unfinished, self._queued = running * len(kinds), [message.blocks - running] * len(kinds)
        if recording:
            self.calls, self.transcript = [[] for _ in device.cores], []
        return MOST_GM_ACCESSES << 32 | running << 16 | cubes << 8 | vectors

    def _refusal(self, message: protocol.Refusal) -> Exception:
        where = _where(message.file, message.line) if message.line else ""
        if message.rule:
            return RuleError(Finding(get_rule(message.rule), message.detail, Origin(None, where)))
        return UsageError(f"{where}: {message.detail}" if where else message.detail)

    def failure(self, what: str) -> KernelFailure:
        after = f"; its last Ascend C call was at {self.last_call}" if self.last_call else ", before any Ascend C call"
        return KernelFailure(f"error: the kernel {what}{after}")

    def _crash(self, message: protocol.Crash) -> KernelFailure:
        if buffer := self._buffers.get(f"GM#{message.buffer + 1}"):
            memory = buffer.memory
            return self.failure(
                f"went through a pointer to byte {message.offset} of {memory.name}, which has {memory.size}"
            )
        return self.failure(f"crashed ({signal.strsignal(message.signal)})")
