"""The state behind TPipe, its queues and its pools."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from msgspec import Struct

from reference_model.errors import Origin
from reference_model.machine.pipes import Flag


class Lease(Struct, eq=False):
    """The right to use a block. Every tensor on the block holds it."""

    block: "Block"
    taken: Origin
    ended: Origin | None = None


@dataclass(slots=True, eq=False)
class Block:
    queue: "Queue"
    address: int
    size: int
    lease: Lease | None = None  # None while the block is free
    queued: bool = False
    tag: int = -1
    forward: Flag | None = None  # set, or for depth 0 reserved, and not yet given back
    backward: Flag | None = None


@dataclass(slots=True, eq=False)
class Queue:
    """A TQue, a TQueBind, or a TBuf, which has no depth and no events."""

    name: str
    space: str
    depth: int | None = None
    forward: str = ""
    blocks: list[Block] = field(default_factory=list)
    waiting: deque[Block] = field(default_factory=deque)
    cursor: int = 0

    @property
    def backward(self) -> str:
        setter, _, waiter = self.forward.partition("_")
        return f"{waiter}_{setter}"


@dataclass(slots=True, eq=False)
class Pool:
    name: str
    space: str
    slots: int
    start: int = 0
    length: int = 0  # 0 until InitBufPool, and again after Reset
    cursor: int = 0
    blocks: list[Block] = field(default_factory=list)


@dataclass(slots=True)
class Framework:
    """What a live TPipe owns."""

    cursors: dict[str, int] = field(default_factory=lambda: defaultdict(int))  # one bump allocator for each memory
    blocks: list[Block] = field(default_factory=list)
    taken_ids: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))


class Binding(Struct, frozen=True):
    """The bytes that a named tensor covers."""

    lease: Lease
    address: int
    size: int
