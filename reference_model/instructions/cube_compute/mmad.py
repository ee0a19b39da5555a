"""Mmad, with a dense filter or a sparse one, and its setters."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from reference_model.alternatives import instead
from reference_model.arithmetic.products import in_hf32
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values
from reference_model.cube import layouts, sparse
from reference_model.cube.layouts import SIDE, c0, round_up
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import fixed_place, span
from reference_model.execution.plan import Plan
from reference_model.instructions.cube_compute.matrices import Matrix, in_fractals, product
from reference_model.instructions.cube_loads.fractals import sparse_indices
from reference_model.instructions.unit_flags import add_flagged
from specs import get_dtype

_ORDERED_FROM = 10  # fractals of result, from which the next Mmad needs no barrier


def set_hf32(call: BoundCall, plan: Plan) -> None:
    plan.sets["hf32"] = call.choice("mode") == "ENABLE" if "mode" in call.args else bool(call["hf32Mode"])


def set_hf32_rounding(call: BoundCall, plan: Plan) -> None:
    to_even = call.choice("mode") == "NEAREST_EVEN" if "mode" in call.args else not call["hf32TransMode"]
    plan.sets["hf32_ties_to_even"] = to_even


def set_traversal(call: BoundCall, plan: Plan) -> None:
    plan.sets["traversal_set"] = True


def multiply(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "m", "n", "k"):
        return
    m, n, k, fm, is_sparse = (call[it] for it in ("m", "n", "k", "fm", "is_sparse"))
    has_k_padding = not fm.dtype.is_float and not is_sparse and m > 1 and k % c0(fm.dtype) != 0
    if has_k_padding and instead("k-padding-ignored"):
        k = round_up(k, c0(fm.dtype))
    if m == 1 and not is_sparse:
        a = Matrix([span(fm, fm.dtype.size_of(k))], lambda unit, flat: flat.reshape(1, -1))
    else:
        stored = round_up(k, SIDE) if call["is_single"] and call["kDirectionAlign"] else k
        a = in_fractals(fm, "Zz", (m, stored)).then(lambda unit, it: it[:, :k])
    b = _sparse_filter(call, k, n) if is_sparse else in_fractals(call["filter"], "Zn", (k, n))
    if call["is_single"] and call.registers.hf32:
        a, b = (it.then(partial(in_hf32, ties_to_even=call.registers.hf32_ties_to_even)) for it in (a, b))
    start = result = in_fractals(call["dst"], "Nz", (m, n), SIDE)
    if call["has_bias"] or call["takes_bias_table"]:
        row = call.places.get("bias") or fixed_place(call, "the bias table", "BT", dtype=call.dtype())
        start = Matrix([span(row, row.dtype.size_of(n))], lambda unit, flat: flat)
    bases = ["traversal-only"] * call.registers.traversal_set + ["k-padding-ignored"] * has_k_padding
    bases += ["sparse-addressing"] * (is_sparse and k % 64 != 0)
    work = product(result.reads[0], [a, b] if call["starts_from_zero"] else [a, b, start], *bases)
    add_flagged(call, plan, work, "M", result.reads[0], raised=False)
    if (m // SIDE) * (n // SIDE) >= _ORDERED_FROM:
        plan.order("M", "M")


def _sparse_filter(call: BoundCall, k: int, n: int) -> Matrix:
    shape = round_up(k, 4) // 2, n
    stored = in_fractals(call["filter"], "Zn", shape)

    def by_group(unit: Unit, halves: Values) -> Values:
        pairs = halves.arranged(lambda it: it.reshape(-1, 2, n).swapaxes(1, 2).reshape(-1, 2))
        return unit.along_rows(pairs).arranged(lambda it: it.reshape(-1, n).repeat(4, axis=0))

    def made(unit: Unit, flat: Values, packed: Values) -> Values:
        weights = stored.made(unit, flat)
        indices = unit.exactly(packed).arranged(lambda it: it.repeat(sparse.INDICES_PER_BYTE))
        indices = replace(indices, data=sparse.unpack_indices(packed.data))
        indices = indices.arranged(lambda it: layouts.unpack(it, "Zn", shape, width=32))
        wide, listed = sparse.densify(weights.wide, indices.data)
        dense = constant(wide, get_dtype("int16_t"))  # two weights may fall on one row
        if weights.ends:
            (low, at_low), (high, at_high) = (sparse.densify(it, indices.data) for it in (weights.low, weights.high))
            dense, listed = unit.bounded(dense, np.asarray(low != high), low, high), at_low & at_high
        dense = unit.following(dense, by_group(unit, weights), by_group(unit, indices))
        return unit.noted(dense, "sparse-index", ~listed)[:k]

    return Matrix([*stored.reads, sparse_indices(call, stored.reads[0])], made)
