"""Gemm and Conv2D: the vendor's software over loads and Mmads, as one product with the same flags around it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from reference_model.cube.layouts import SIDE, c0, round_up
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import leave_open, order, span
from reference_model.instructions.cube.product import Product, read_matrix, result_bytes
from reference_model.instructions.cube.windows import Windows
from reference_model.machine.cube_registers import FeatureMap
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.site import Site
from reference_model.numerics.formats import Array

_MOST_REPEATS = 255


def _gemm(site: Site) -> None:
    m, k, n = map(site.number, "mkn")
    _check_tiling(site, m, k, n)
    src0 = site.places["src0"]
    region = span(site, src0, src0.dtype.size_of(round_up(m, SIDE) * round_up(k, c0(src0.dtype))))
    left = partial(read_matrix, site, region, src0.dtype, "Nz", (m, k))
    _run(site, left, region, "src1", accumulates=bool(site.number("initValue")), delivers=True)


def conv_windows(params: Mapping[str, Sequence[int]], group: int) -> Windows:
    (height, width), kernel = params["imgShape"], tuple(params["kernelShape"])
    image = FeatureMap(height, width, tuple(params["padList"]))
    return Windows(image, kernel, tuple(params["stride"]), tuple(params["dilation"]), group)


def _conv2d(site: Site) -> None:
    source, cin, cout = site.places["featureMap"], site.number("cin"), site.number("cout")
    names = ("imgShape", "kernelShape", "stride", "dilation", "padList")
    windows = conv_windows({name: site.words(name) for name in names}, c0(source.dtype))
    image, ledger = windows.image, site.core.device.ledger
    if cin not in range(windows.group, 4 * windows.group + 1, windows.group) or cout not in (16, 32, 64, 128):
        raise site.fatal("conv-shape", f"cin is {cin} and cout is {cout}")
    if min(windows.outputs) < 1 or (image.width == windows.kernel[1] and image.height > windows.kernel[0]):
        raise site.fatal("conv-shape", f"the kernel is {windows.kernel} and the image {image.height, image.width}")
    _check_tiling(site, windows.rows, cin * windows.taps, cout)
    region = span(site, source, source.dtype.size_of(cin * image.height * image.width))
    plan = windows.plan(np.arange(windows.rows), np.arange(cin * windows.taps))

    def unroll(flat: Array) -> Array:
        # The padding, which a plan gives as -1, is a written zero.
        return np.append(flat, np.full(1, flat.dtype == np.bool_, flat.dtype))[plan]

    def left() -> Tracked:
        return Tracked.read(region, source.dtype, ledger).arranged(unroll)

    _run(site, left, region, "weight", accumulates=bool(site.number("initY")), delivers=not site.number("partialSum"))


def _check_tiling(site: Site, m: int, k: int, n: int) -> None:
    if (tiled := tuple(site.number(f"{it}Num") for it in "mkn")) != (m, k, n):
        raise site.fatal("tiling-matches", f"the tiling is for m, k, n = {tiled}, and the call has {m, k, n}")
    memories, side = site.target.memories, round_up(max(m, n), SIDE)
    too_wide = side * BLOCK_BYTES > memories["L0A"].size or side // SIDE > _MOST_REPEATS
    if too_wide or 4 * round_up(m, SIDE) * round_up(n, SIDE) > memories["L0C"].size:
        raise site.fatal("tiled-capacity", f"the result is {m} by {n}")


def _run(
    site: Site, read_left: Callable[[], Tracked], left: Region, right_name: str, *, accumulates: bool, delivers: bool
) -> None:
    m, k, n = (site.number(f"{it}Num") for it in "mkn")
    core, dst, source = site.core, site.places["dst"], site.places[right_name]
    right = span(site, source, source.dtype.size_of(round_up(k, c0(source.dtype)) * round_up(n, SIDE)))
    result = to = span(site, dst, result_bytes(m, n, dst.dtype))
    through_l0c = dst.memory.space == "UB"
    if through_l0c:
        result = Region(core.memory("L0C"), slice(0, to.size))
        site.issue(lambda: result.copy_from(to), (to, "read"), (result, "write"), pipe="V")
        order(site, "V_M")
    product = Product(site, result, (m, n), core.registers.saturation, ["tiled-sequence"])
    buffers = [Region(it, slice(0, it.size)) for it in map(core.memory, ("L0A", "L0B"))]
    loaded: list[Tracked] = []

    def load() -> None:
        loaded[:] = read_left(), read_matrix(site, right, source.dtype, "Zn", (k, n))
        for buffer in buffers:
            buffer.forget()

    def multiply() -> None:
        product.write(loaded[0], loaded[1], product.old_result() if accumulates else None)

    order(site, "M_MTE1")
    site.issue(load, (left, "read"), (right, "read"), *((it, "write") for it in buffers), pipe="MTE1")
    order(site, "MTE1_M")
    core.pipes.barrier("M", site.origin)
    site.issue(multiply, *((it, "read") for it in buffers), (result, "write"))
    order(site, "M_MTE1")
    if through_l0c and delivers:
        core.pipes.barrier("ALL", site.origin)
        if dst.dtype.bits == 16:
            leave_open(site, to, "the vendor's code sizes its copy to UB for 32-bit results", "V")
        else:
            site.issue(lambda: to.copy_from(result), (result, "read"), (to, "write"), pipe="V")


EXECUTORS = {"Gemm": _gemm, "Conv2D": _conv2d}
