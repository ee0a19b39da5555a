"""Fixpipe, and the DataCopy that does the same from registers."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from reference_model.cube.layouts import SIDE, round_up
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import pipe_of, require_disjoint, runs, span
from reference_model.instructions.copies.bursts import move_step
from reference_model.instructions.cube.mmad import unit_flags
from reference_model.instructions.cube.output import converter, one_word
from reference_model.machine.checks import require_choice
from reference_model.machine.cube_registers import Matrices
from reference_model.machine.memory import BLOCK_BYTES, Addresses, Memory, Region
from reference_model.machine.site import Site
from reference_model.numerics.quantisation import Conversion
from specs import get_dtype

_BYTE_MODES = {"int32_t": "REQ8", "float": "QF322B8_PRE"}
_OTHER_MODES = {("float", "half"): "F322F16", ("float", "bfloat16_t"): "F322BF16", ("int32_t", "half"): "DEQF16"}
_CASTS = ("NoQuant", "F322F16", "F322BF16")
_MOST_ND_ROWS = 8192
_WORD_BYTES = 8


def mode_for(src: str, dst: str) -> str:
    """The mode for two types, without its V prefix."""
    return "NoQuant" if src == dst else _OTHER_MODES.get((src, dst)) or _BYTE_MODES[src]


@dataclass(frozen=True)
class _Options:
    row_major: bool
    relu: bool
    split: bool


def _mode(site: Site) -> str:
    mode, wanted = require_choice(site, "quantPre"), mode_for(*site.types.values())
    allowed = [wanted] if wanted in _CASTS else [wanted, f"V{wanted}"]
    if site.api.name == "Fixpipe" and wanted not in _CASTS:
        allowed = [allowed["cbufWorkspace" in site.places]]
    if mode not in allowed:
        raise site.fatal("quant-mode", f"quantPre is {mode}; allowed here for {site.signature}: {', '.join(allowed)}")
    return mode


def _fixpipe(site: Site) -> None:
    pipe_of(site)
    mode, registers = _mode(site), site.core.registers.cube
    options = _Options(
        require_choice(site, "config") == "CFG_ROW_MAJOR",
        *(bool(site.number(it)) for it in ("reluEn", "isChannelSplit")),
    )
    site.core.pipes.barrier("FIX", site.origin)
    if options.row_major:
        registers.matrices = Matrices(*map(site.number, ("ndNum", "srcNdStride", "dstNdStride")))
    if not mode.startswith("V"):
        registers.quant_word = registers.quant_word if mode in _CASTS else site.number("deqScalar")
        return _move_out(site, mode, options, None)
    # The vendor's code brings the words through the Fixpipe buffer, as many columns at a time as fit.
    size, pipes = round_up(site.number("nSize"), SIDE) * _WORD_BYTES, site.core.pipes
    words, table = span(site, site.places["cbufWorkspace"], size), site.core.memory("FB")
    if size:
        used = Region(table, slice(0, min(size, table.size)))
        registers.quant_words_at = 0
        site.issue(partial(used.copy_from, words) if size == used.size else used.forget, (used, "write"), pipe="FIX")
        pipes.barrier("FIX", site.origin)
    return _move_out(site, mode, options, words)


def _data_copy(site: Site) -> None:
    pipe_of(site)
    mode, registers, words = _mode(site), site.core.registers.cube, None
    options = _Options(*(bool(site.number(it)) for it in ("nz2ndEn", "reluPre", "channelSplit")))
    needed = {
        "SetFixpipeNz2ndFlag": options.row_major and registers.matrices is None,
        "SetFixPipeConfig": mode.startswith("V") and registers.quant_words_at is None,
        "SetFixpipePreQuantFlag": mode not in _CASTS and not mode.startswith("V") and registers.quant_word is None,
    }
    if missing := [name for name, is_missing in needed.items() if is_missing]:
        raise site.fatal("register-set", f"call {missing[0]} first")
    if mode.startswith("V"):
        table, start = site.core.memory("FB"), registers.quant_words_at or 0
        words = Region(table, slice(start, start + site.number("nSize") * _WORD_BYTES))
        if words.stop > table.size:
            raise site.fatal("memory-capacity", f"the words are FB[{start}:{words.stop}]; FB has {table.size} bytes")
    _move_out(site, mode, options, words)


def _check_shape(site: Site, options: _Options) -> None:
    dst, columns = site.places["dst"], site.number("nSize")
    step = 1 if options.row_major else 8 if options.split else SIDE
    problems = {
        "dstStride is 0": not site.number("dstStride"),
        f"mSize is {site.number('mSize')}": options.row_major and site.number("mSize") > _MOST_ND_ROWS,
        "L1 is given ND": options.row_major and dst.memory.space == "L1",
        f"nSize is {columns}; allowed: multiples of {step}": columns % step,
        f"dst starts at byte {dst.address}": not options.row_major and dst.address % BLOCK_BYTES,
        "channel split is set": options.split and (options.row_major or dst.dtype.name != "float"),
    }
    if broken := [text for text, holds in problems.items() if holds]:
        raise site.fatal("fixpipe-shape", broken[0])
    if options.split and site.number("unitFlag"):
        raise site.fatal("unit-flag-value", "channel split is set")


def _nz_offsets(site: Site, options: _Options, row: Addresses, column: Addresses) -> Addresses:
    dtype, columns = site.places["dst"].dtype, site.number("nSize")
    strip = 8 if options.split else 32 if dtype.bits == 8 else SIDE
    width = np.minimum(strip, columns - column // strip * strip)
    return column // strip * site.number("dstStride") * BLOCK_BYTES + (row * width + column % strip) * dtype.size_of(1)


def _move_out(site: Site, mode: str, options: _Options, words: Region | None) -> None:
    dst, src, registers = site.places["dst"], site.places["src"], site.core.registers.cube
    matrices = registers.matrices if options.row_major and registers.matrices else Matrices()
    shape = matrices.count, site.number("mSize"), site.number("nSize")
    conversion = Conversion("cast" if mode in _CASTS else "scale", options.relu, fixpipe=True)
    read_words = one_word(site, conversion, 0 if words else registers.quant_word or 0)
    if not all(shape):
        return
    _check_shape(site, options)
    size, width = dst.dtype.size_of(shape[0] * shape[1] * shape[2]), dst.dtype.size_of(1)
    site.require_extent(dst, size)
    # The work goes strip by strip, as the source lies, in runs that no layout cuts.
    run = math.gcd(shape[2], 8 if options.split else SIDE)
    matrix, column, row = np.ogrid[: shape[0], : shape[2] : run, : shape[1]]
    elements = (matrix * matrices.src_stride * SIDE + column // SIDE * site.number("srcStride") + row) * SIDE
    origin = runs(site, src, (elements + column % SIDE) * src.dtype.size_of(1), src.dtype.size_of(run))
    if options.row_major:
        offsets = (matrix * matrices.dst_stride + row * site.number("dstStride") + column) * width
    else:
        offsets = _nz_offsets(site, options, row, column)
    to = runs(site, dst, offsets, width * run)
    require_disjoint(site, to)

    def read_columns() -> Tracked:
        assert words is not None
        read = Tracked.read(words, get_dtype("uint64_t"), site.core.device.ledger)
        return read.arranged(lambda it: np.tile(it[: shape[2]].reshape(-1, 1, run), (shape[0], shape[1], 1)).ravel())

    # The converted elements wait here, so that the move can be atomic like any other.
    held = Region(Memory("the result", "FIX", size, marked=to.memory.marks is not None), slice(0, size))
    convert = converter(site, conversion, read_columns if words else read_words, held, origin)
    store, access = move_step(site, to, held)

    def move_out() -> None:
        convert()
        store()

    with unit_flags(site, "FIX", origin):
        site.issue(move_out, (origin, "read"), (words, "read"), (to, access), pipe="FIX")


EXECUTORS = {"Fixpipe": _fixpipe, "DataCopyL0C": _data_copy}
