"""Vector calls and copies at the edges of their numbers, which chance would leave out of a few hundred cases."""

from collections.abc import Iterator
from functools import cache
from itertools import cycle, product

from conformance.strategies.draft import Aims
from conformance.strategies.lanes import LANDMARKS, widest
from conformance.strategies.sweeps import count_step, is_plain
from conformance.strategies.variants import Variant, variants
from reference_model.cube.layouts import round_up
from reference_model.execution.footprints import REPEAT_BYTES
from specs import get_api

Edge = tuple[Variant, Aims]
_PLAIN_COPY = {"blockCount": 2, "blockLen": 1, "srcStride": 1, "dstStride": 0}


def _copy_edges(api: str, target: str) -> Iterator[Edge]:
    """On each route, each of the four numbers goes past 7, 8 and 10 bits."""
    routes: dict[str, list[Variant]] = {}
    for variant in (it for it in variants(api, target) if it.form.overload == "params"):
        routes.setdefault(variant.form_name, []).append(variant)
    for rows in routes.values():
        for variant, (name, number) in zip(cycle(rows), product(_PLAIN_COPY, (128, 256, 257, 1025))):
            yield variant, Aims(_PLAIN_COPY | {name: number})


def _lane_edges(api: str, target: str) -> Iterator[Edge]:
    operands = get_api(api).operands.values()
    counted = cycle(filter(is_plain, variants(api, target)))
    for count, variant in zip((*LANDMARKS, None), counted, strict=False):
        # The last passes the 8-bit repeat counter, where UB allows.
        repeats = min(256, variant.target.scratch_start // len(operands) // REPEAT_BYTES - 2)
        count = count or repeats * widest(variant).elements_in(REPEAT_BYTES) + 2
        yield variant, Aims({"count": round_up(count, count_step(variant)), "sharing": "apart"})
    # One block in each repeat, so that any number of them fits. Then each source is broadcast in two ways.
    near = {name: number for it in operands for name, number in ((it.block_stride, 1), (it.repeat_stride, 2))}
    aimed = [near | {"mask": 8, "repeatTime": it} for it in (128, 255)]
    for it, (block, repeat) in product((it for it in operands if it.access == "read"), ((0, 1), (1, 0))):
        aimed.append({"repeatTime": 3, it.block_stride: block, it.repeat_stride: repeat})
    masked = cycle(it for it in variants(api, target) if it.form_name == "mask")
    for values, variant in zip(aimed, masked, strict=False):
        yield variant, Aims({"mask": widest(variant).elements_in(REPEAT_BYTES)} | values)


@cache
def edges(api: str, target: str) -> tuple[Edge, ...]:
    """The types take turns."""
    find = {"move": _copy_edges, "vector": _lane_edges}.get(get_api(api).executor)
    return tuple(find(api, target)) if find else ()
