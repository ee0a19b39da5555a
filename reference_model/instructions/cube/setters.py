"""The calls that only set a register of the cube unit, or arm a watch."""

from reference_model.machine.checks import require_choice
from reference_model.machine.cube_registers import FeatureMap, Matrices, Repeat
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.site import Site
from reference_model.machine.watches import Watch

_LEAST_BOUNDARY = 1024


def _set_feature_map(site: Site) -> None:
    require_choice(site, "fmatrixMode")
    site.core.registers.cube.feature_map = FeatureMap(site.number("l1H"), site.number("l1W"), site.words("padList"))


def _set_boundary(site: Site) -> None:
    if 0 < (boundary := site.number("boundaryValue")) < _LEAST_BOUNDARY:
        raise site.fatal("boundary-range", f"boundaryValue is {boundary}")
    site.core.registers.cube.boundary = boundary


def _set_repeat(site: Site) -> None:
    stride, times, mode = map(site.number, ("repeatStride", "repeatTime", "repeatMode"))
    site.core.registers.cube.repeat = Repeat(stride, times, bool(mode))


def _set_padding(site: Site) -> None:
    site.core.registers.cube.padding = site.scalar("padValue")


def _switch(site: Site, flag: str, means_true: str) -> bool:
    return bool(site.number(flag)) if flag in site.args else require_choice(site, "mode") == means_true


def _set_hf32(site: Site) -> None:
    site.core.registers.cube.hf32 = _switch(site, "hf32Mode", "ENABLE")


def _set_hf32_rounding(site: Site) -> None:
    site.core.registers.cube.hf32_ties_to_even = not _switch(site, "hf32TransMode", "NEAREST_ZERO")


def _set_traversal(site: Site) -> None:
    site.core.registers.cube.traversal_set = True


def _set_quant_words(site: Site) -> None:
    words = site.places["preData"]
    if words.memory.space == "FB" and words.dtype.bits != 64:
        raise site.fatal("type-supported", f"preData is {words.dtype.name}; in the Fixpipe buffer it is uint64_t")
    site.core.registers.cube.quant_words_at = words.address if words.memory.space == "FB" else None
    if site.number("isUnitFlag"):
        l0c = site.core.memory("L0C")
        site.core.pipes.set_units("FIX", Region(l0c, slice(0, l0c.size)), raised=False)


def _set_matrices(site: Site) -> None:
    site.core.registers.cube.matrices = Matrices(*map(site.number, ("ndNum", "srcNdStride", "dstNdStride")))


def _set_quant_word(site: Site) -> None:
    site.core.registers.cube.quant_word = site.number("config")


def _watch(site: Site) -> None:
    watches, number = site.core.watches, site.number("enableBit")
    watches.pop(number, None)
    start, stop = ((site.number(it) + 1) * BLOCK_BYTES for it in ("startAddr", "endAddr"))
    if site.number("isEnable") and start < stop:
        flags = frozenset(name for name in site.args if name.startswith("is") and site.number(name))
        watches[number] = Watch(Region(site.core.memory("UB"), slice(start, stop)), flags, site.origin)


EXECUTORS = {
    "SetFmatrix": _set_feature_map,
    "SetLoadDataBoundary": _set_boundary,
    "SetLoadDataRepeat": _set_repeat,
    "SetLoadDataPaddingValue": _set_padding,
    "SetHF32Mode": _set_hf32,
    "SetHF32TransMode": _set_hf32_rounding,
    **dict.fromkeys(("SetMMLayoutTransform", "SetMMRowMajor", "SetMMColumnMajor"), _set_traversal),
    "SetFixPipeConfig": _set_quant_words,
    "SetFixpipeNz2ndFlag": _set_matrices,
    "SetFixpipePreQuantFlag": _set_quant_word,
    "CheckLocalMemoryIA": _watch,
}
