"""What a core's setters leave behind. Registers outlast a kernel, so some are unknown until this kernel sets them."""

from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from reference_model.errors import Origin
from reference_model.numerics.alu import Saturation
from reference_model.record import Scalar
from specs.schema import DType

FULL_MASK = (1 << 128) - 1

# The registers that a kernel inherits: each one's name in a message, and the value that InitSocState may give it.
INHERITED = {
    "mask": ("mask", FULL_MASK),
    "counter_mode": ("mask mode", False),
    "atomic": ("atomic mode", None),
    "boundary": ("boundary of LoadData", 0),
    "padding": ("padding of LoadData", Scalar("uint16_t", 0)),
}


@dataclass(frozen=True, slots=True)
class AtomicMode:
    operation: str  # the vector API that does the same arithmetic
    dtype: DType

    def __str__(self) -> str:
        return f"atomic {self.operation}"


@dataclass(frozen=True, slots=True)
class FeatureMap:
    height: int
    width: int
    padding: tuple[int, ...]  # left, right, top, bottom


@dataclass(frozen=True, slots=True)
class Repeat:
    stride: int = 0
    times: int = 1
    along_columns: bool = False


@dataclass(frozen=True, slots=True)
class Matrices:
    count: int = 1
    src_stride: int = 0  # fractals
    dst_stride: int = 0  # elements


class Registers(Struct, eq=False):
    """Each value is immutable, and None until the kernel sets it. A call takes them as they are when it is issued."""

    mask: int = FULL_MASK
    counter_mode: bool = False
    saturation: Saturation = Saturation()
    deq_scale: Scalar | None = None
    deq_word: Scalar | None = None  # the same register, as CastDequant reads it
    pad_value: Scalar | None = None
    comparison: bool | None = None  # whether it holds anything; what it holds lies in a footprint
    last_sum: bool | None = None  # the same
    extreme: str | None = None  # the type of what it holds, if that is known
    merge_stopped: bool | None = None  # the last merge was one that stops at the end of a list
    atomic: AtomicMode | None = None
    store_atomic: str | None = None  # the type; there is only one operation
    spm: Any = None  # the place that InitSpmBuffer was given
    feature_map: FeatureMap | None = None
    padding: Scalar | None = None
    boundary: int = 0
    repeat: Repeat = Repeat()
    image: Any = None  # the SetAippFunctions call, bound to its planes
    unzip_entries: tuple[bytes, ...] = ()
    hf32: bool = False
    hf32_ties_to_even: bool = True
    traversal_set: bool = False
    quant_word: int | None = None
    quant_words_at: int | None = None  # in the Fixpipe buffer
    matrices: Matrices | None = None
    matmul_server: bool | None = None  # a cube core takes this vector core's messages
    has_tile: bool | None = None  # an Iterate has left one in the L0C that Matmul objects share
    set_by: dict[str, Origin] = {}
    # By name: the call that left it unknown, or None for the kernel before. The model goes on with its old value.
    unknown: dict[str, Origin | None] = {}

    def set(self, name: str, value: Any, origin: Origin) -> None:
        setattr(self, name, value)
        self.set_by[name] = origin
        self.unknown.pop(name, None)

    def forget(self, name: str, left_by: Origin | None = None) -> None:
        self.unknown[name] = left_by
