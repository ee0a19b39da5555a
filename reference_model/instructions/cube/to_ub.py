"""The older targets' way out of L0C: DataCopy with DataCopyEnhancedParams."""

from typing import Literal

import numpy as np

from reference_model.alternatives import instead
from reference_model.cube.layouts import SIDE
from reference_model.cube.words import RELU_BIT, SIGNED_BIT, Words
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import pipe_of, runs, write_open
from reference_model.instructions.cube.output import ReadWords, converter, one_word
from reference_model.machine.checks import require_choice
from reference_model.machine.memory import BLOCK_BYTES, Region, whole_blocks
from reference_model.machine.site import Site
from reference_model.numerics.quantisation import Conversion
from specs import get_dtype


def _conversion(site: Site, mode: str) -> Conversion:
    assert site.signature is not None
    if mode.removeprefix("DEQ_").lower() not in site.signature.forms:
        allowed = ", ".join(it.upper().replace("NONE", "DEQ_NONE") for it in site.signature.forms)
        raise site.fatal("quant-mode", f"deqScale is {mode}; allowed for {site.signature}: {allowed}")
    kind: Literal["cast", "scale", "half-scale", "shift"] = "scale"
    if mode == "DEQ_NONE":
        kind = "cast"
    elif mode.endswith("DEQ"):
        kind = "half-scale"
    elif site.types["T"] == "int16_t":
        kind = "shift"
    return Conversion(kind, bool(site.number("isRelu")), fixpipe=False)


def _check_relu(site: Site, conversion: Conversion, words: Words) -> None:
    if conversion.relu and site.places["dst"].dtype.bits == 8 and (words.offset != -128 * words.signed).any():
        raise site.fatal("relu-word", "isRelu is set, and a word has another offset")


def _scalar_word(site: Site, conversion: Conversion) -> ReadWords:
    # The vendor's code sets the sign bit for int8, and never clears it for uint8.
    word = site.number("deqValue") | (site.types["T"] == "int8_t") << SIGNED_BIT
    if conversion.kind in ("scale", "shift") and word >> RELU_BIT & 1 and not conversion.relu:
        raise site.fatal("relu-word", "the word has the ReLU bit, and isRelu is false")
    _check_relu(site, conversion, Words(np.array([word], np.uint64)))
    return one_word(site, conversion, word)


def _burst_words(site: Site, conversion: Conversion, rows: int) -> tuple[ReadWords, Region]:
    dtype, bursts = get_dtype("uint16_t" if conversion.kind == "half-scale" else "uint64_t"), site.number("blockCount")
    memory, start = site.core.memory("UB"), site.number("deqTensorAddr")
    region = Region(memory, slice(start, start + dtype.size_of(bursts * SIDE)))
    if start % BLOCK_BYTES or region.stop > memory.size:
        rule = "operand-alignment" if start % BLOCK_BYTES else "memory-capacity"
        raise site.fatal(rule, f"the words are UB[{start}:{region.stop}]")

    def read() -> Tracked:
        words = Tracked.read(region, dtype, site.core.device.ledger)
        _check_relu(site, conversion, Words(words.values[words.written].astype(np.uint64)))
        return words.arranged(lambda it: it.reshape(bursts, 1, SIDE).repeat(rows, axis=1).ravel())

    return read, region


def _copy(site: Site) -> None:
    pipe, dst, src = pipe_of(site), site.places["dst"], site.places["src"]
    mode, blocks = require_choice(site, "deqScale"), require_choice(site, "blockMode")
    if blocks == "BLOCK_MODE_NORMAL":
        raise site.fatal("block-mode", f"blockMode is {blocks}")
    conversion, bursts, length = _conversion(site, mode), site.number("blockCount"), site.number("blockLen")
    whole = blocks == "BLOCK_MODE_MATRIX"
    rows, src_row, dst_row = length * (SIDE if whole else 1), src.dtype.size_of(SIDE), dst.dtype.size_of(SIDE)
    half_block = site.number("sidStoreMode") if dst.dtype.bits == 8 else 2
    pitch = dst_row if half_block == 2 else BLOCK_BYTES
    site.require_extent(dst, bursts * whole_blocks(rows * pitch))
    burst, row = np.ogrid[:bursts, :rows]
    other = instead("older-output-layout")
    sources = burst * (length + site.number("srcStride")) * SIDE + row * (
        1 if whole or other == "consecutive" else SIDE
    )
    origin = runs(site, src, sources * src_row, src_row)
    starts = burst * (whole_blocks(rows * pitch) + site.number("dstStride") * BLOCK_BYTES)
    to = runs(site, dst, starts + row * pitch + dst_row * (half_block == (other != "swapped")), dst_row)
    read_words, table = (
        _burst_words(site, conversion, rows) if mode.startswith("V") else (_scalar_word(site, conversion), None)
    )
    bases = ["l0c-to-ub-source"] * (site.target.npu_arch == 1001)
    bases += ["older-output-layout"] * (not whole or dst.dtype.bits == 8 or (mode == "VDEQ" and bursts > 1))
    convert = converter(site, conversion, read_words, to, origin, *bases)
    site.issue(convert, (origin, "read"), (to, "write"), (table, "read"), pipe=pipe)
    if spare := -(rows * pitch) % BLOCK_BYTES:
        tails = runs(site, dst, starts + rows * pitch, spare)
        site.issue(lambda: write_open(site, tails), (tails, "write"), pipe=pipe)


EXECUTORS = {"DataCopyEnhanced": _copy}
