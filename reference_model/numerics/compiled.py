"""Vector loops for the commonest arithmetic on long arrays. Tests hold them bit-equal to the plain path.

They need llvmlite, which the extra `fast` installs. It compiles a loop in milliseconds, so there is no cache on disk.
"""

import ctypes
import os
import platform
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from reference_model.alternatives import any_switched
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array
from specs.schema import DType

WORTHWHILE = 1 << 20  # elements; the plain path does fewer in about the time that LLVM takes to load
_LANES = 16
_OPERATIONS = {"Add": "fadd", "Adds": "fadd", "Sub": "fsub", "Mul": "fmul", "Muls": "fmul", "Div": "fdiv"}
_OPERATIONS |= {"Cast": ""}  # the conversion of the result is all of it
_CASTS = {("float", "half"), ("float", "bfloat16_t"), ("half", "float")}


@cache
def _llvm() -> Any:
    """None where the CPU has no half conversions, for which LLVM would call routines that may not be there."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return None
    try:
        import llvmlite.binding as llvm

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        return llvm if llvm.get_host_cpu_features().get("f16c") else None
    except (ImportError, OSError, RuntimeError):
        return None


@cache
def _loop(operation: str, source: DType, result: DType, saturate: bool) -> tuple[Callable[..., None], object]:
    """The function, and the engine that owns its code. With no operation it is a cast."""
    import jinja2

    code = jinja2.Template(Path(__file__).with_name("loop.ll.jinja").read_text(encoding="utf-8")).render(
        operation=operation,
        source=source,
        result=result,
        saturate=saturate,
        lanes=_LANES,
        infinity=formats.infinity_bits(result),
    )
    llvm = _llvm()
    features = llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_default_triple().create_target_machine(features=features, jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(code), machine)
    engine.finalize_object()
    return ctypes.CFUNCTYPE(None, *[ctypes.c_uint64] * 5)(engine.get_function_address("run")), engine


def _has_loop(api: str, alu: Alu) -> bool:
    if _OPERATIONS.get(api) == "":
        return (alu.src.name, alu.dst.name) in _CASTS and alu.round_mode in ("CAST_RINT", "CAST_NONE")
    return api in _OPERATIONS and alu.src.name in ("half", "float")


def fill_front(api: str, alu: Alu, operands: Sequence[Array], out: Array) -> int:
    """Computes as many of the first elements as it can, and gives their number. The arrays are flat."""
    if out.size < WORTHWHILE or any_switched() or os.environ.get("ASCHECK_COMPILED") == "0":
        return 0
    if not _has_loop(api, alu) or _llvm() is None:
        return 0
    formats.require_ieee_host()
    is_scalar = operands[-1].size == 1
    first, last = (
        np.ascontiguousarray(it.repeat(_LANES) if it.size == 1 else it) for it in (operands[0], operands[-1])
    )
    run, _ = _loop(_OPERATIONS[api], alu.src, alu.dst, alu.dst.bits == 16 and alu.saturates_floats)
    run(out.ctypes.data, first.ctypes.data, last.ctypes.data, not is_scalar, out.size // _LANES)
    return out.size - out.size % _LANES
