"""The oracle: a second machine for legal cases, with its own addressing and numerics.

Each core makes its calls in program order, and needs no flag. There is no allocator: each tensor of a queue has
memory of its own. So the oracle gives the result that a kernel means, whatever its layout.

It samples nothing, however large a case is. Addresses are the manual's formulas on arrays of indices, and MPFR works
out each distinct set of operands once. Only the sums of a matrix product are NumPy's.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.oracles import (
    activations,
    atomics,
    axis_reductions,
    between_cores,
    copies,
    cube_compute,
    cube_copies,
    cube_loads,
    cube_output,
    elementwise,
    filters,
    gathers,
    high_level,
    maths,
    matmul,
    norms,
    progressions,
    quantisation,
    queues,
    reductions,
    scalars,
    selection,
    shapes,
    softmaxes,
    sorts,
    spills,
    sync,
    transposes,
    vector_state,
)  # fmt: skip
from conformance.oracles.core import ALL_LANES, Core, Step, Steps, Summation, Typed, Wait
from conformance.oracles.elements import UNKNOWN, Array
from conformance.oracles.memory import Cells, Memory, View
from reference_model.record import Call, Case, Scalar, Tensor, Value
from specs import get_api, get_dtype, get_target

_FAMILIES = (
    atomics, between_cores, copies, cube_compute, cube_copies, cube_loads, cube_output, elementwise, gathers,
    high_level, matmul, progressions, queues, reductions, scalars, selection, spills, sync, transposes, vector_state,
    maths, activations, quantisation,
    softmaxes, norms, shapes, axis_reductions, filters, sorts,
)  # fmt: skip
FUNCTIONS = elementwise.FUNCTIONS | high_level.FUNCTIONS  # of the APIs that work on each element alone
STEPS: Steps = {api: step for family in _FAMILIES for api, step in family.STEPS.items()}


def run(case: Case, summation: Summation = cube_compute.ascending, *, backwards: bool = False) -> dict[str, Array]:
    """The elements of each output buffer. Each core in turn goes on until it must wait; `backwards`, the last first."""
    code, target = Cells(), get_target(case.target)
    gm = {it.name: View(Memory("GM", it.size, code, it.data), 0, it.size, get_dtype(it.dtype)) for it in case.buffers}
    cores: list[Core] = []
    signals: dict[object, int] = defaultdict(int)
    cores += [Core(target, it.kind, cores, code, summation, signals, dict(gm)) for it in case.cores]
    programs = [_program(core, it.calls) for core, it in zip(cores, case.cores, strict=True)]
    waits: dict[Iterator[Wait], Wait] = dict.fromkeys(programs[::-1] if backwards else programs, lambda: True)
    with np.errstate(all="ignore"):
        while waits:
            if not (program := next((it for it, is_over in waits.items() if is_over()), None)):
                raise RuntimeError("the oracle's cores wait for each other")
            del waits[program]
            if wait := next(program, None):
                waits[program] = wait
    outputs = {it.name: gm[it.name] for it in case.buffers if it.role != "in"}
    return {name: it.get(np.arange(it.dtype.elements_in(it.size))) for name, it in outputs.items()}


def _program(core: Core, calls: tuple[Call, ...]) -> Iterator[Wait]:
    for call in calls:
        if call.api not in STEPS:
            raise NotImplementedError(f"the oracle has no step for {call.api}")
        step, mask = _without_work_space(_bound(core, call)), core.mask
        if wait := STEPS[call.api](core, step):
            yield wait
        _leave_mask(core, step, mask)


def _bound(core: Core, call: Call) -> Step:
    api, args = get_api(call.api), {name: _argument(core, it) for name, it in call.args.items()}
    for name in api.arguments(call.overload):
        if parameter := api.parameters.get(name):
            if parameter.default is not None and (name not in args or core.target.name in parameter.ignored_on):
                args[name] = parameter.default
            if bits := parameter.kept_bits.get(core.target.name):
                args[name] %= 1 << bits
            if parameter.type in api.slots and isinstance(args.get(name), str):  # what an earlier call read
                args[name] = core.names[args[name]]
    return Step(api, call.overload, args)


def _argument(core: Core, value: Value) -> Any:
    if isinstance(value, Scalar):
        return Typed(value.bits, get_dtype(value.dtype))
    if not isinstance(value, Tensor):
        return value
    dtype = get_dtype(value.dtype)
    base = core.names.get(value.base) or core.local(core.target.positions[value.base], dtype)
    size = base.size - value.offset if value.size is None else value.size
    return replace(base, start=base.start + value.offset, size=size, dtype=dtype, shape=value.shape)


def _without_work_space(call: Step) -> Step:
    """Forgets what the call may use as work space. Its sources may lie there, so they are kept aside first."""
    operands = {name: it.access for name, it in call.api.operands.items() if name in call}
    sources = [name for name, access in operands.items() if access == "read"]
    lost = [name for name, access in operands.items() if access == "scratch"] + sources * call.get("isReuseSource", 0)
    kept = {name: call[name].snapshot() for name in sources if lost}
    for name in lost:
        call[name].fill(UNKNOWN)
    return call.changed(**kept)


def _leave_mask(core: Core, call: Step, before: int | None) -> None:
    """By the first of the spec's effects that fits the call."""
    for effect in call.api.effects if call.get("isSetMask", True) else ():
        fits = effect.covers(call.overload, core.target.name) and all(
            call[it] != value for it, value in effect.unless.items()
        )
        if fits and effect.within:
            most = call.dst.c0 * (1 if effect.within == "block" else 8)
            fits = call.count <= most if "count" in call else call.repeatTime <= 1
        if fits:
            core.mask = {"given": core.mask, "unchanged": before, "full": ALL_LANES}.get(effect.mask)
            core.counter &= effect.counter_mode != "ended"
            return
