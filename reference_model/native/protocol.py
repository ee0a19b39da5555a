"""What the kernel's process sends. The tags are those of `runtime.cpp`, and each answer is 8 bytes."""

import msgspec
from msgspec import Struct

from reference_model.record import Value


class Issue(Struct, array_like=True, tag=0, gc=False):
    core: int
    file: bytes
    line: int
    api: str
    overload: str
    args: dict[str, Value]
    wants_answer: bool
    in_gm: bool = False  # whether a tensor lies there


class Launch(Struct, array_like=True, tag=1):
    """The answer is the blocks that run at once and the cores of each, as blocks << 16 | cubes << 8 | vectors.

    Its high half is how many accesses through pointers into GM the model follows.
    """

    blocks: int
    cubes: int
    vectors: int


class CoreEnds(Struct, array_like=True, tag=2):
    core: int


class Allocate(Struct, array_like=True, tag=3):
    """The answer is the buffer's offset in the shared file."""

    size: int
    on_device: bool


class Refusal(Struct, array_like=True, tag=4):
    """A broken rule that the header found; with no rule, bad input."""

    file: bytes
    line: int
    rule: str
    detail: str


class Crash(Struct, array_like=True, tag=5):
    """`buffer` is the file offset of the GM buffer that the faulting address lies beside, or -1."""

    signal: int
    buffer: int
    offset: int


class ReadsTiling(Struct, array_like=True, tag=6):
    """The kernel is about to read a buffer, given by its file offset, as the struct of one tiling macro."""

    buffer: int
    site: int
    size: int


class HostWrites(Struct, array_like=True, tag=7):
    buffer: int
    offset: int
    size: int


class Pointer(Struct, array_like=True, tag=8):
    """An access of up to 8 bytes through a raw pointer. The answer to a load is its bits, and a store has none."""

    core: int
    frames: tuple[tuple[bytes, int], ...]  # the instruction and then its callers, each as a file and an offset
    buffer: int  # -1 for UB
    offset: int
    size: int
    stored: int | None


class Decode(Struct, array_like=True, tag=9):
    """The answer is what this instruction does to memory, as is_string << 10 | writes << 9 | reads << 8 | size."""

    code: bytes


class Unwatched(Struct, array_like=True, tag=10):
    """From now on this launch's pointers reach GM directly."""


Message = (
    Issue | Launch | CoreEnds | Allocate | Refusal | Crash | ReadsTiling | HostWrites | Pointer | Decode | Unwatched
)
decode = msgspec.msgpack.Decoder(list[Message]).decode
