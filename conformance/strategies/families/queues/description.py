"""A program in two parts: the job, which fixes its results, and the style, which must not change them."""

from dataclasses import dataclass
from typing import Literal

from reference_model.record import Scalar
from specs.schema import DType, Target

Sync = Literal["queue", "in-place", "bind", "allocated-id", "fixed-id", "fetch", "barrier"]
Memory = Literal["pipe", "pipe-reset", "own", "shared", "nested", "nested-shared"]

QUEUE_SYNCS = ("queue", "in-place", "bind")
SYNCS: tuple[Sync, ...] = ("queue", "in-place", "bind", "allocated-id", "fixed-id", "fetch", "barrier")
MEMORIES: tuple[Memory, ...] = ("pipe", "pipe-reset", "own", "shared", "nested", "nested-shared")


@dataclass(frozen=True)
class Operation:
    api: str
    scalar: Scalar | None = None


@dataclass(frozen=True)
class Job:
    """y = the operations applied in turn to x0, with x1 as each one's second operand.

    With `atomic`, x holds several layers, and each layer's result is combined into y.
    """

    target: Target
    dtype: DType
    blocks: int  # the length of y
    operations: tuple[Operation, ...] = ()
    atomic: str = ""
    layers: int = 1
    patch: int | None = None  # in each block, scalar code copies this element of x0 to element 0 of the result


@dataclass(frozen=True)
class Style:
    cores: int = 1
    tile_blocks: int = 1
    buffers: int = 1
    sync: Sync = "queue"
    memory: Memory = "pipe"
    prefetch: bool = False
    trait: bool = False
    slack: int = 0  # bytes that InitBuffer asks for beyond a tile; may be negative, as it pads
    scratch_offset: int | None = None  # intermediate results go through a TBuf, this far in
    frees_events: bool = False
    destroys: bool = False
    clears_atomic: bool = False  # turns an atomic mode on and off again before the work
    swapped: bool = False  # a mistake: the second phase lays its queues out in reverse
