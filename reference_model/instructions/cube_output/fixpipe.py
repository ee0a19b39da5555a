"""Fixpipe, the DataCopy that does the same from registers, and their setters."""

import math

import numpy as np

from reference_model.cube.layouts import SIDE, round_up
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint, fixed_place, grid, span, table
from reference_model.execution.plan import Plan, Work
from reference_model.execution.works import require_inside_memory
from reference_model.instructions.cube_output.conversion import WordSource, converted, one_word
from reference_model.instructions.unit_flags import add_flagged
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.registers import Matrices
from reference_model.machine.runs import Addresses
from reference_model.numerics.quantisation import Conversion
from specs import get_dtype


def set_words(call: BoundCall, plan: Plan) -> None:
    words, units = call["preData"], span(fixed_place(call, "L0C", "L0C"))
    plan.sets["quant_words_at"] = words.address if words.space == "FB" else None
    if call["isUnitFlag"]:
        plan.add(lambda core, origin: core.pipes.set_units("FIX", units.region(core), raised=False))


def set_matrices(call: BoundCall, plan: Plan) -> None:
    plan.sets["matrices"] = Matrices(call["ndNum"], call["srcNdStride"], call["dstNdStride"])


def set_word(call: BoundCall, plan: Plan) -> None:
    plan.sets["quant_word"] = call["config"]


def from_arguments(call: BoundCall, plan: Plan) -> None:
    call.choice("config")
    plan.order("FIX", "FIX")
    if call["row_major"]:
        set_matrices(call, plan)
    words = call["deqScalar"]
    if call["by_column"]:
        # The vendor's code brings the words through the Fixpipe buffer, as many columns at a time as fit.
        workspace, buffer = call["cbufWorkspace"], fixed_place(call, "the Fixpipe buffer", "FB")
        words = span(workspace, workspace.dtype.size_of(round_up(call["nSize"], SIDE)))
        if words.size:
            used = span(buffer, min(words.size, buffer.size))
            plan.add(Work(None, [words], [used]) if words.size == used.size else Work(None, [], [], [used]))
            plan.order("FIX", "FIX")
            plan.sets["quant_words_at"] = 0
    elif call["is_scaled"]:
        plan.sets["quant_word"] = words
    _move_out(call, plan, plan.sets.get("matrices"), words)


def from_registers(call: BoundCall, plan: Plan) -> None:
    registers, word = call.registers, get_dtype("uint64_t")
    words: Footprint | int = registers.quant_word or 0
    if call["by_column"]:
        buffer = fixed_place(call, "the Fixpipe buffer", "FB", registers.quant_words_at or 0, word)
        words = span(buffer, word.size_of(call["nSize"]))
    _move_out(call, plan, registers.matrices if call["row_major"] else None, words)


def _nz_offsets(call: BoundCall, row: Addresses, column: Addresses) -> Addresses:
    dtype = call.dtype()
    strip = 8 if call["splits"] else 32 if dtype.bits == 8 else SIDE
    width = np.minimum(strip, call["nSize"] - column // strip * strip)
    within_strip = (row * width + column % strip) * dtype.size_of(1)
    return np.asarray(column // strip * call["dstStride"] * BLOCK_BYTES + within_strip)


def _move_out(call: BoundCall, plan: Plan, matrices: Matrices | None, words: Footprint | int) -> None:
    dst, src, rows, columns, matrices = call["dst"], call["src"], call["mSize"], call["nSize"], matrices or Matrices()
    conversion = Conversion("scale" if call["is_scaled"] else "cast", bool(call["relu"]), fixpipe=True)
    # The work goes strip by strip, as the source lies, in runs that no layout cuts.
    run, width = math.gcd(columns, 8 if call["splits"] else SIDE), dst.dtype.size_of(1)
    if isinstance(words, Footprint):
        source = WordSource(
            words, lambda it: np.tile(it[:columns].reshape(-1, 1, run), (matrices.count, rows, 1)).ravel()
        )
    else:
        source = one_word(conversion, words, dst.dtype)
    if not call["has_work"]:
        return
    require_inside_memory(span(dst, matrices.count * rows * columns * width))
    matrix, column, row = np.ogrid[: matrices.count, :columns:run, :rows]
    elements = (matrix * matrices.src_stride * SIDE + column // SIDE * call["srcStride"] + row) * SIDE + column % SIDE
    origin = table(src, elements * src.dtype.size_of(1), src.dtype.size_of(run))
    if call["row_major"]:
        offsets = (matrix * matrices.dst_stride + row * call["dstStride"] + column) * width
    else:
        offsets = _nz_offsets(call, row, column)
    work = converted(conversion, source, table(dst, offsets, width * run), origin)
    # Mmad raises the flags of whole fractals, and the vendor's Matmul counts on a tail of rows to clear them all.
    size_of, pitches = src.dtype.size_of, (matrices.src_stride * SIDE, call["srcStride"])
    axes = zip((matrices.count, -(-columns // SIDE)), (size_of(it * SIDE) for it in pitches), strict=True)
    add_flagged(call, plan, work, "FIX", grid(src, size_of(round_up(rows, SIDE) * SIDE), *axes), raised=True)
