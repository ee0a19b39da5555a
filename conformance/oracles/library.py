"""What the oracles of the library share. Most hold a function to its true value, within the error of its method."""

import inspect
from collections.abc import Callable
from functools import partial

import gmpy2
import numpy as np

from conformance.oracles.core import Core, Step, Typed
from conformance.oracles.elements import UNKNOWN, WIDE, Number, Open, Setting, lifted, round_to

Function = Callable[..., Number]  # of the setting, then the tensors that are read and the scalars, as a call has them


def near(formula: Function, rtol: float = 0, atol: float = 0) -> Function:
    """For an API whose steps the oracle does not follow. It judges finite results of finite operands only."""

    def function(s: Setting, *operands: Number) -> Number:
        true = formula(*operands) if all(map(gmpy2.is_finite, operands)) else gmpy2.nan()
        ends = [round_to(WIDE.add(true, side * (atol + rtol * abs(true))), s.dst) for side in (-1, 1)]
        low, high = map(float, ends)
        return Open(f"{low:.9g} to {high:.9g}", (low, high)) if all(map(gmpy2.is_finite, ends)) else UNKNOWN

    return function


def by_element(function: Function, core: Core, call: Step) -> None:
    """A keyword of the function that names a parameter of the API gets that argument."""
    operands, at = call.api.operands, np.arange(call.count)
    names = [it for it in call.api.overloads[call.overload] if it not in operands or operands[it].access != "scratch"]
    given = [
        call[it] for it in names if isinstance(call[it], Typed) or (it in operands and operands[it].access != "write")
    ]
    settings = {it: call[it] for it in inspect.signature(function).parameters if it in call.api.parameters}
    setting = core.setting(given[0].dtype, call.dst.dtype)
    apply = lifted(partial(function, setting, **settings), call.dst.dtype, *(it.dtype for it in given))
    call.dst.put(at, apply(*(it.element if isinstance(it, Typed) else it.get(at) for it in given)))
