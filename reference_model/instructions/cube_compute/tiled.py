"""Gemm and Conv2D: the vendor's software over loads and Mmads, as one product with the same flags around it."""

import numpy as np

from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values, joined
from reference_model.cube.layouts import SIDE
from reference_model.cube.windows import Windows
from reference_model.errors import Origin
from reference_model.execution.binding import BoundCall, Place
from reference_model.execution.footprints import fixed_place, span
from reference_model.execution.plan import Action, Plan, Work
from reference_model.instructions.cube_compute.matrices import Matrix, in_fractals, product
from reference_model.instructions.open_results import leave_open
from reference_model.instructions.sync.events import take_flag, wait_and_release
from reference_model.machine.core import Core
from reference_model.machine.registers import FeatureMap


def gemm(call: BoundCall, plan: Plan) -> None:
    left = in_fractals(call["src0"], "Nz", (call["m"], call["k"]))
    _sequence(call, plan, left, call["src1"], accumulates=call["initValue"], delivers=True)


def conv2d(call: BoundCall, plan: Plan) -> None:
    source, (height, width) = call["featureMap"], call["imgShape"]
    image = FeatureMap(height, width, call["padList"])
    windows = Windows(image, call["kernelShape"], call["stride"], call["dilation"], call["C0"])
    sources = windows.plan(np.arange(call["m"]), np.arange(call["k"]))

    def unrolled(unit: Unit, flat: Values) -> Values:
        # The padding is element -1, and so the zero at the end.
        return joined(np.concatenate, [flat, constant(0, flat.dtype)])[sources]

    left = Matrix([span(source, source.dtype.size_of(call["cin"] * height * width))], unrolled)
    _sequence(call, plan, left, call["weight"], accumulates=call["initY"], delivers=not call["partialSum"])


def _pooled_flag(call: BoundCall, event: str) -> Action:
    """The vendor's code takes the ID of this flag from the TPipe."""

    def act(core: Core, origin: Origin) -> None:
        core.pipes.set_flag(flag := take_flag(core, call, event), origin)
        wait_and_release(core, call, flag)

    return act


def _sequence(call: BoundCall, plan: Plan, left: Matrix, weights: Place, *, accumulates: bool, delivers: bool) -> None:
    m, k, n, dst = call["m"], call["k"], call["n"], call["dst"]
    right, through_l0c = in_fractals(weights, "Zn", (k, n)), dst.space == "UB"
    old = in_fractals(fixed_place(call, "L0C", "L0C", dtype=dst.dtype) if through_l0c else dst, "Nz", (m, n), SIDE)
    (result,), buffers = old.reads, [span(fixed_place(call, it, it)) for it in ("L0A", "L0B")]
    to = span(dst, result.size)
    if through_l0c:
        plan.add(Work(None, [to], [result], pipe="V"))
        plan.add(_pooled_flag(call, "V_M"))
    plan.add(_pooled_flag(call, "M_MTE1"))
    plan.add(Work(lambda unit, *tiles: [], [*left.reads, *right.reads], [], buffers, pipe="MTE1"))
    plan.add(_pooled_flag(call, "MTE1_M"))
    plan.order("M", "M")
    plan.add(product(result, [left, right, old] if accumulates else [left, right], "tiled-sequence"))
    plan.add(_pooled_flag(call, "M_MTE1"))
    if through_l0c and delivers:
        plan.order("ALL", "ALL")
        if dst.dtype.bits == 16:
            leave_open(plan, to, "the vendor's code sizes its copy to UB for 32-bit results", "V")
        else:
            plan.add(Work(None, [result], [to], pipe="V"))
