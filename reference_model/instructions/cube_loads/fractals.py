"""Loads and fills that work on whole fractals."""

import numpy as np

from reference_model.alternatives import instead
from reference_model.cube.layouts import FRACTAL_BYTES, SIDE, c0
from reference_model.cube.sparse import INDICES_PER_BYTE
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import Footprint, fixed_place, grid, span
from reference_model.execution.plan import Plan, Work


def fill(call: BoundCall, plan: Plan) -> None:
    if call["repeat_bytes"] and not plan.is_empty(call, "repeatTimes"):
        to = grid(call.places["dst"], call["repeat_bytes"], (call["repeatTimes"], call["repeat_pitch"]))
        plan.move(to, call.scalar("initValue"))


def _squares(call: BoundCall, size: int) -> Footprint:
    pitch = call["srcStride"] * (-size if call["descends"] else size)
    return grid(call.places["src"], size, (call["repeatTimes"], pitch), start=call["startIndex"] * size)


def _transposing(origin: Footprint, to: Footprint) -> Work:
    width = c0(origin.dtype)
    side = max(width, SIDE)
    # Narrow fractals lie side by side, and wide ones one above the other.
    places = np.arange(side * side).reshape(side // width, side, width).swapaxes(0, 1).reshape(side, side)
    sources = np.empty(side * side, np.intp)
    sources[places] = places.T
    return Work(lambda unit, it: it.reshape(-1, sources.size)[:, sources], [origin], [to], bases=("fractal-layout",))


def load_2d(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "repeatTimes"):
        return
    origin = _squares(call, FRACTAL_BYTES)
    to = grid(call.places["dst"], FRACTAL_BYTES, (call["repeatTimes"], call["dst_pitch"] * FRACTAL_BYTES))
    if call["ifTranspose"]:
        plan.add(_transposing(origin, to))
    else:
        plan.move(to, origin, "fractal-layout")
        plan.holds_anywhere = origin.first >= 0


def load_with_transpose(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "repeatTimes"):
        return
    repeats = call["repeatTimes"], call["dst_pitch"] * FRACTAL_BYTES
    pieces = call["square_fractals"], (1 + call["dstFracGap"]) * FRACTAL_BYTES
    to = grid(call.places["dst"], FRACTAL_BYTES, repeats, pieces)
    plan.add(_transposing(_squares(call, call["square_fractals"] * FRACTAL_BYTES), to))


def sparse_indices(call: BoundCall, weights: Footprint) -> Footprint:
    """Where the hidden buffer holds the indices of these weights in L0B."""
    address = (weights.place.address + weights.first) // INDICES_PER_BYTE
    return span(fixed_place(call, "the indices", "SPARSE", address), weights.size // INDICES_PER_BYTE)


def load_with_sparse(call: BoundCall, plan: Plan) -> None:
    if plan.is_empty(call, "repeatTimes"):
        return
    size, start = call["repeatTimes"] * FRACTAL_BYTES, call["startIndex"] * FRACTAL_BYTES
    to, first = span(call.places["dst"], size), 0 if instead("sparse-addressing") else start // INDICES_PER_BYTE
    plan.move(to, span(call.places["src"], size, start), "fractal-layout")
    basis = "sparse-addressing" if start or to.place.address else "fractal-layout"
    plan.move(sparse_indices(call, to), span(call.places["idx"], size // INDICES_PER_BYTE, first), basis)
