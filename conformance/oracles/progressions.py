"""Arithmetic progressions. Scalar code writes the first few numbers, and vector additions make the rest."""

import numpy as np

from conformance.oracles.core import Core, Step, Steps
from conformance.oracles.elements import Number, doubt, encode, fit, number
from conformance.oracles.memory import up


def _progression(core: Core, call: Step) -> None:
    dtype, c0, s = call.dst.dtype, call.dst.c0, core.setting(call.dst.dtype, call.dst.dtype)
    first, step = number(*call.firstValue), number(*call.diffValue) if "diffValue" in call else 1
    if "diffValue" in call and call.count > c0:
        call = call.changed(count=up(call.count, c0) * c0)
    repeats, lost = core.repeats(call, 8 * c0), doubt(*(it.element for it in call.scalars))
    values: list[Number] = [fit(first + step * at, dtype, s) for at in range(8 * c0 if "maskWords" in call else c0)]
    for at in range(len(values), 8 * c0 * len(repeats)):
        back = 8 * c0 if at >= 8 * c0 else c0
        values.append(fit(values[at - back] + fit(step * back + first * 0, dtype, s), dtype, s))
    elements = np.array([lost or encode(it, dtype) for it in values], object)
    for repeat, lanes in repeats:
        call.dst.put(call.place("dst", repeat, lanes), elements[repeat * 8 * c0 + lanes])


STEPS: Steps = dict.fromkeys(("CreateVecIndex", "ArithProgression"), _progression)
