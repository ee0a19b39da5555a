"""The older targets' way out of L0C: DataCopy with DataCopyEnhancedParams."""

import numpy as np

from reference_model.alternatives import instead
from reference_model.cube.layouts import SIDE
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import fixed_place, grid, span
from reference_model.execution.plan import Plan, Work
from reference_model.instructions.cube_output.conversion import WordSource, converted, one_word
from reference_model.instructions.open_results import open_value
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.numerics.quantisation import Conversion
from reference_model.numerics.words import SIGNED_BIT
from specs import get_dtype


def _words(call: BoundCall, conversion: Conversion, rows: int) -> WordSource:
    if not call["by_burst"]:
        # The vendor's code sets the sign bit for int8, and never clears it for uint8.
        return one_word(conversion, call["deqValue"] | (call.types["T"] == "int8_t") << SIGNED_BIT, call.dtype())
    place = fixed_place(call, "the words", "UB", call["deqTensorAddr"], get_dtype(call["word_type"]))
    words = span(place, place.dtype.size_of(call["blockCount"] * SIDE))
    return WordSource(words, lambda it: np.repeat(it.reshape(-1, 1, SIDE), rows, axis=1).ravel())


def copy(call: BoundCall, plan: Plan) -> None:
    dst, src, bursts, length = call["dst"], call["src"], call["blockCount"], call["blockLen"]
    conversion = Conversion(call["word_kind"], bool(call["isRelu"]), fixpipe=False)
    whole, other = call["blockMode"] == "BLOCK_MODE_MATRIX", instead("older-output-layout")
    rows, src_row, dst_row = length * (SIDE if whole else 1), src.dtype.size_of(SIDE), dst.dtype.size_of(SIDE)
    src_pitch = src_row * (1 if whole or other == "consecutive" else SIDE)
    origin = grid(src, src_row, (bursts, (length + call["srcStride"]) * SIDE * src_row), (rows, src_pitch))
    half_block = call["sidStoreMode"] if dst.dtype.bits == 8 else 2
    pitch = dst_row if half_block == 2 else BLOCK_BYTES
    each_burst = bursts, whole_blocks(rows * pitch) + call["dstStride"] * BLOCK_BYTES
    to = grid(dst, dst_row, each_burst, (rows, pitch), start=dst_row * (half_block == (other != "swapped")))
    bases = ["l0c-to-ub-source"] * (call.target.npu_arch == 1001)
    has_burst_scales = call["deqScale"] == "VDEQ" and bursts > 1
    bases += ["older-output-layout"] * (not whole or dst.dtype.bits == 8 or has_burst_scales)
    plan.add(converted(conversion, _words(call, conversion, rows), to, origin, *bases))
    if spare := -(rows * pitch) % BLOCK_BYTES:
        plan.add(Work(open_value, [], [grid(dst, spare, each_burst, start=rows * pitch)]))
