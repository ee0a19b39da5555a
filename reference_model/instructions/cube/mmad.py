"""Mmad and MmadWithSparse."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from reference_model.alternatives import instead
from reference_model.cube import layouts, sparse
from reference_model.cube.layouts import SIDE, c0, round_up
from reference_model.expectations.tracked import Tracked
from reference_model.instructions.addressing import is_empty, span
from reference_model.instructions.cube.fractals import sparse_indices
from reference_model.instructions.cube.product import Product, read_matrix, result_bytes
from reference_model.machine.memory import Region
from reference_model.machine.site import Site
from reference_model.numerics import products
from reference_model.numerics.formats import Array
from specs import get_dtype

Reader = tuple[Callable[[], Tracked], list[Region]]

_ORDERED_FROM = 10  # fractals of result, from which the next Mmad needs no barrier


@contextmanager
def unit_flags(site: Site, pipe: str, region: Region) -> Iterator[None]:
    """Mmad waits for clear flags and Fixpipe for set ones. With unitFlag 3 each then flips them."""
    mode, pipes, wanted = site.number("unitFlag"), site.core.pipes, pipe == "FIX"
    if mode == 1 or (mode and not site.target.has_split_cores):
        raise site.fatal("unit-flag-value", f"unitFlag is {mode} on {site.target.name}")
    if mode:
        pipes.wait_units(pipe, region, site.origin, raised=wanted)
    yield
    if mode == 3:
        pipes.set_units(pipe, region, raised=not wanted, origin=site.origin)


def _operand(site: Site, name: str, layout: str, shape: tuple[int, int], padded_k: int) -> Reader:
    place = site.places[name]
    stored = (shape[0], padded_k) if layout == "Zz" else shape
    across, along = stored if layout == "Zz" else stored[::-1]
    region = span(site, place, place.dtype.size_of(round_up(across, SIDE) * round_up(along, c0(place.dtype))))

    def read() -> Tracked:
        return read_matrix(site, region, place.dtype, layout, stored).arranged(lambda it: it[:, : shape[1]])

    return read, [region]


def _one_row(site: Site, k: int) -> Reader:
    fm = site.places["fm"]
    region = span(site, fm, fm.dtype.size_of(k))
    return lambda: Tracked.read(region, fm.dtype, site.core.device.ledger).arranged(np.atleast_2d), [region]


def _sparse_filter(site: Site, k: int, n: int) -> Reader:
    shape, ledger = (round_up(k, 4) // 2, n), site.core.device.ledger
    read_weights, (region,) = _operand(site, "filter", "Zn", shape, 0)
    index_region = sparse_indices(site, region)

    def by_group(merge: np.ufunc, *planes: Array) -> Array:
        merged: Array = merge.reduce([it[first::2] for it in planes for first in (0, 1)]).repeat(4, axis=0)
        return merged

    def read() -> Tracked:
        weights, packed = read_weights(), Tracked.read(index_region, get_dtype("uint8_t"), ledger)
        indices = replace(packed.arranged(lambda it: it.repeat(4)), values=sparse.unpack_indices(packed.values))
        indices = indices.arranged(lambda it: layouts.unpack(it, "Zn", shape, width=32))
        values, listed = sparse.densify(weights.values, indices.values)
        marks = None
        if weights.marks is not None and indices.marks is not None:
            marks = by_group(np.bitwise_or, weights.marks, indices.marks)
        dense = Tracked(values, by_group(np.logical_and, weights.written, indices.written), marks)
        return dense.resting_on("sparse-index", ~listed, ledger).arranged(lambda it: it[:k])

    return read, [region, index_region]


def _in_hf32(site: Site, read: Callable[[], Tracked], *, ties_to_even: bool) -> Tracked:
    operand, ledger = read(), site.core.device.ledger
    with np.errstate(all="ignore"):
        values, rounds, ties = products.to_hf32(operand.values, ties_to_even=ties_to_even)
    operand = replace(operand, values=values).resting_on("hf32-width", rounds, ledger)
    return operand if ties_to_even else operand.resting_on("hf32-tie", ties, ledger)


def _start(site: Site, product: Product) -> Reader | None:
    """What the sum starts from; None for zero."""
    has_bias, (m, n) = "bias" in site.places, product.shape
    accumulates = site.number("isBias") and not has_bias and site.api.name == "Mmad"
    if site.number("cmatrixInitVal") and not accumulates:
        if has_bias:
            site.report("bias-lost", "cmatrixInitVal is true")
        return None
    if not has_bias and not (site.number("cmatrixSource") and site.target.has_split_cores):
        return product.old_result, []
    dtype, ledger = site.places["dst"].dtype, site.core.device.ledger
    if has_bias:
        row = span(site, site.places["bias"], dtype.size_of(n))
    elif dtype.size_of(n) <= site.target.memories["BT"].size:
        row = Region(site.core.memory("BT"), slice(0, dtype.size_of(n)))
    else:
        raise site.fatal("memory-capacity", f"a bias of {n} elements does not fit the bias table")
    return lambda: Tracked.read(row, dtype, ledger).arranged(lambda it: np.broadcast_to(it, (m, n))), [row]


def _mmad(site: Site) -> None:
    m, n, k = map(site.number, "mnk")
    dst, source, registers = site.places["dst"], site.places["fm"].dtype, site.core.registers
    is_sparse, is_float = site.api.name == "MmadWithSparse", source.name == "float"
    if source.bits == 4 and k % 2:
        raise site.fatal("int4-even-k", f"k is {k}")
    if is_empty(site, "m", "n", "k"):
        return
    has_k_padding = not source.is_float and not is_sparse and m > 1 and k % c0(source) != 0
    if has_k_padding and instead("k-padding-ignored"):
        k = round_up(k, c0(source))
    padded_k = round_up(k, SIDE) if is_float and site.number("kDirectionAlign") else k
    read_a, a_regions = _one_row(site, k) if m == 1 and not is_sparse else _operand(site, "fm", "Zz", (m, k), padded_k)
    read_b, b_regions = _sparse_filter(site, k, n) if is_sparse else _operand(site, "filter", "Zn", (k, n), k)
    if is_float and registers.cube.hf32:
        ties_to_even = registers.cube.hf32_ties_to_even
        read_a, read_b = (partial(_in_hf32, site, it, ties_to_even=ties_to_even) for it in (read_a, read_b))
    bases = ["traversal-only"] * registers.cube.traversal_set + ["sparse-addressing"] * (is_sparse and k % 64 != 0)
    bases += ["k-padding-ignored"] * has_k_padding
    product = Product(site, span(site, dst, result_bytes(m, n, dst.dtype)), (m, n), registers.saturation, bases)
    start = _start(site, product)
    sources = [*a_regions, *b_regions, *(start[1] if start else ())]
    with unit_flags(site, "M", product.dst):
        site.issue(
            lambda: product.write(read_a(), read_b(), start[0]() if start else None),
            *((it, "read") for it in sources),
            (product.dst, "write"),
        )
    if (m // SIDE) * (n // SIDE) >= _ORDERED_FROM:
        site.core.pipes.barrier("M", site.origin)


EXECUTORS = {"Mmad": _mmad, "MmadWithSparse": _mmad}
