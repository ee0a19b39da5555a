"""Loads and fills that work on whole fractals."""

from functools import partial

import numpy as np

from reference_model.alternatives import instead
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0
from reference_model.cube.sparse import INDICES_PER_BYTE
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import is_empty, pipe_of, require_disjoint, runs, span
from reference_model.machine.memory import BLOCK_BYTES, Addresses, Region
from reference_model.machine.site import Place, Site


def _fill(site: Site) -> None:
    pipe, dst, repeats = pipe_of(site), site.places["dst"], site.number("repeatTimes")
    length = pitch = FRACTAL_BYTES
    if site.target.has_split_cores:
        unit = BLOCK_BYTES if dst.memory.space == "L1" else FRACTAL_BYTES
        length, pitch = site.number("blockNum") * unit, (site.number("blockNum") + site.number("dstGap")) * unit
    if length and not is_empty(site, "repeatTimes"):
        to = runs(site, dst, np.arange(repeats) * pitch, length)
        site.issue(partial(to.fill, site.scalar("initValue"), site.basis_mark("bit-copy")), (to, "write"), pipe=pipe)


def _move(site: Site, to: Region, origin: Region, pipe: str, basis: str = "fractal-layout") -> None:
    site.issue(partial(to.copy_from, origin, site.basis_mark(basis)), (origin, "read"), (to, "write"), pipe=pipe)


def _ignored(site: Site, name: str) -> int:
    if site.number(name):
        site.report("load-ignored-field", f"{name} is {site.number(name)}, and has no effect here")
    return 0


def load_2d(site: Site) -> None:
    pipe, dst, src = pipe_of(site), site.places["dst"], site.places["src"]
    if site.number("ifTranspose") and (src.dtype.bits != 16 or src.memory.space != "L1"):
        raise site.fatal("load-transpose", f"ifTranspose is set for {src.dtype.name} from {src.memory.space}")
    if is_empty(site, "repeatTimes"):
        return
    oldest = site.target.npu_arch == 1001
    gap = _ignored(site, "dstGap") if oldest else site.number("dstGap")
    descends = _ignored(site, "addrMode") if oldest or dst.memory.space != "L1" else site.number("addrMode")
    repeat = np.arange(site.number("repeatTimes"))
    sources = site.number("startIndex") + repeat * site.number("srcStride") * (-1 if descends else 1)
    origin = runs(site, src, sources * FRACTAL_BYTES, FRACTAL_BYTES)
    if site.number("ifTranspose"):
        origin = _picked(origin, src, _transposed_square(src))
    _move(site, runs(site, dst, repeat * (1 + gap) * FRACTAL_BYTES, FRACTAL_BYTES), origin, pipe)


def _transposed_square(src: Place) -> Addresses:
    """For each element of a transposed square, in the order of its fractals, the element that it comes from."""
    width = c0(src.dtype)
    side = max(width, SIDE)
    # Narrow fractals lie side by side, and wide ones one above the other.
    places = np.arange(side * side).reshape(side // width, side, width).swapaxes(0, 1).reshape(side, side)
    sources = np.empty(side * side, np.intp)
    sources[places] = places.T
    return sources


def _picked(origin: Region, src: Place, elements: Addresses) -> Region:
    by_element = origin.addresses().reshape(-1, elements.size, src.dtype.size_of(1))
    return Region(origin.memory, by_element[:, elements].ravel())


def _load_with_transpose(site: Site) -> None:
    pipe, dst, src = pipe_of(site), site.places["dst"], site.places["src"]
    _ignored(site, "addrMode")
    if is_empty(site, "repeatTimes"):
        return
    elements = _transposed_square(src)
    square = src.dtype.size_of(elements.size)
    repeat, piece = np.ogrid[: site.number("repeatTimes"), : square // FRACTAL_BYTES]
    origin = runs(site, src, (site.number("startIndex") + repeat * site.number("srcStride")) * square, square)
    fractals = repeat * (1 + site.number("dstGap")) + piece * (1 + site.number("dstFracGap"))
    to, ledger = runs(site, dst, fractals * FRACTAL_BYTES, FRACTAL_BYTES), site.core.device.ledger
    require_disjoint(site, to)

    def move_nibbles() -> None:
        turned = Tracked.read(origin, src.dtype, ledger).arranged(lambda it: it.reshape(-1, elements.size)[:, elements])
        turned.write(to, dst.dtype, ledger, site.notes("fractal-layout"))

    if src.dtype.bits == 4:
        site.issue(move_nibbles, (origin, "read"), (to, "write"), pipe=pipe)
    else:
        _move(site, to, _picked(origin, src, elements), pipe)


def sparse_indices(site: Site, weights: Region) -> Region:
    """Where the hidden buffer holds the indices of these weights in L0B."""
    return Region(
        site.core.memory("SPARSE"), slice(weights.start // INDICES_PER_BYTE, weights.stop // INDICES_PER_BYTE)
    )


def _load_with_sparse(site: Site) -> None:
    pipe, places = pipe_of(site), site.places
    if is_empty(site, "repeatTimes"):
        return
    size, start = (site.number(it) * FRACTAL_BYTES for it in ("repeatTimes", "startIndex"))
    to, origin = span(site, places["dst"], size), span(site, places["src"], size, start)
    first = 0 if instead("sparse-addressing") else start // INDICES_PER_BYTE
    indices = span(site, places["idx"], size // INDICES_PER_BYTE, first)
    _move(site, to, origin, pipe)
    _move(site, sparse_indices(site, to), indices, pipe, "sparse-addressing" if start or to.start else "fractal-layout")


EXECUTORS = {
    "InitConstValue": _fill,
    "LoadDataWithTranspose": _load_with_transpose,
    "LoadDataWithSparse": _load_with_sparse,
}
