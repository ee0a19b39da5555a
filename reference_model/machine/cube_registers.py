"""What the cube unit's setters leave behind."""

from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from reference_model.machine.register_file import RegisterFile
from reference_model.record import Scalar

if TYPE_CHECKING:
    from reference_model.machine.site import Site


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


@dataclass
class CubeRegisters(RegisterFile):
    """None until the kernel sets it."""

    feature_map: FeatureMap | None = None
    padding: Scalar | None = None
    boundary: int = 0
    repeat: Repeat = Repeat()
    image: "Site | None" = None  # the SetAippFunctions call
    unzip_entries: deque[bytes] = field(default_factory=deque)
    hf32: bool = False
    hf32_ties_to_even: bool = True
    traversal_set: bool = False
    quant_word: int | None = None
    quant_words_at: int | None = None  # in the Fixpipe buffer
    matrices: Matrices | None = None
