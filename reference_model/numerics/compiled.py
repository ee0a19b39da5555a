"""Vector loops for the commonest arithmetic on long arrays. Tests hold them bit-equal to the plain path.

LLVM compiles a loop in milliseconds, so there is no cache on disk. A half result may round through float,
because 24 >= 2 * 11 + 2.
"""

import ctypes
import os
import platform
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from reference_model.alternatives import any_switched
from reference_model.numerics import formats
from reference_model.numerics.alu import Alu
from reference_model.numerics.formats import Array

WORTHWHILE = 1 << 20  # elements; the plain path does fewer in about the time that LLVM takes to load
_LANES = 16
_OPERATIONS = {"Add": "fadd", "Adds": "fadd", "Sub": "fsub", "Mul": "fmul", "Muls": "fmul", "Div": "fdiv"}
_CASTS = {("float", "half"), ("float", "bfloat16_t"), ("half", "float")}

_LOOP = """
define void @run(i64 %out, i64 %a, i64 %b, i64 %b_step, i64 %count) {{
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %b_index = mul i64 %i, %b_step
  {body}
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}}
"""


def _vector(element: str) -> str:
    return f"<{_LANES} x {element}>"


def _all(element: str, value: int) -> str:
    return f"<{', '.join([f'{element} {value}'] * _LANES)}>"


def _address(name: str, index: str, element: str) -> list[str]:
    return [
        f"%{name}_start = inttoptr i64 %{name} to ptr",
        f"%{name}_at = getelementptr {_vector(element)}, ptr %{name}_start, i64 {index}",
    ]


def _loaded(name: str, index: str, element: str) -> list[str]:
    """Leaves floats in %NAME_wide."""
    convert = "bitcast" if element == "float" else "fpext"
    return [
        *_address(name, index, element),
        f"%{name}_read = load {_vector(element)}, ptr %{name}_at, align 1",
        f"%{name}_wide = {convert} {_vector(element)} %{name}_read to {_vector('float')}",
    ]


def _stored(value: str, result: str, infinity: int, *, saturate: bool) -> list[str]:
    """Rounds floats to the result's type, then treats NaN and inf as `Alu.saturate` and `narrow` do."""
    floats, words, flags = _vector("float"), _vector("i32"), _vector("i1")
    element = "i32" if result == "float" else "i16"
    bits, magnitude = _vector(element), (1 << int(element[1:]) - 1) - 1
    lines = {
        "float": [f"%bits = bitcast {floats} {value} to {bits}"],
        "half": [
            f"%narrow = fptrunc {floats} {value} to {_vector('half')}",
            f"%bits = bitcast {_vector('half')} %narrow to {bits}",
        ],
        "bfloat16_t": [
            f"%word = bitcast {floats} {value} to {words}",
            f"%kept = lshr {words} %word, {_all('i32', 16)}",
            f"%odd = and {words} %kept, {_all('i32', 1)}",
            f"%nudge = add {words} %odd, {_all('i32', 0x7FFF)}",
            f"%nudged = add {words} %word, %nudge",
            f"%top = lshr {words} %nudged, {_all('i32', 16)}",
            f"%bits = trunc {words} %top to {bits}",
        ],
    }[result]
    return [
        *lines,
        f"%size = and {bits} %bits, {_all(element, magnitude)}",
        f"%is_inf = icmp eq {bits} %size, {_all(element, infinity)}",
        f"%lowered = sub {bits} %bits, {_all(element, int(saturate))}",
        f"%number = select {flags} %is_inf, {bits} %lowered, {bits} %bits",
        f"%is_nan = fcmp uno {floats} {value}, {value}",
        f"%result = select {flags} %is_nan, {bits} {_all(element, 0 if saturate else magnitude)}, {bits} %number",
        *_address("out", "%i", element),
        f"store {bits} %result, ptr %out_at, align 1",
    ]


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
def _loop(body: str) -> tuple[Callable[..., None], object]:
    """The function, and the engine that owns its code."""
    llvm = _llvm()
    features = llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_default_triple().create_target_machine(features=features, jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(_LOOP.format(body=body)), machine)
    engine.finalize_object()
    return ctypes.CFUNCTYPE(None, *[ctypes.c_uint64] * 5)(engine.get_function_address("run")), engine


def _body(api: str, alu: Alu) -> str | None:
    source, result = alu.src.name, alu.dst.name
    if api == "Cast" and (source, result) in _CASTS and alu.round_mode in ("CAST_RINT", "CAST_NONE"):
        lines, value = _loaded("a", "%i", source), "%a_wide"
    elif api in _OPERATIONS and source in ("half", "float"):
        lines, value = [*_loaded("a", "%i", source), *_loaded("b", "%b_index", source)], "%exact"
        lines.append(f"%exact = {_OPERATIONS[api]} {_vector('float')} %a_wide, %b_wide")
    else:
        return None
    saturate = alu.dst.bits == 16 and alu.saturates_floats
    return "\n  ".join([*lines, *_stored(value, result, formats.infinity_bits(alu.dst), saturate=saturate)])


def fill_front(api: str, alu: Alu, operands: Sequence[Array], out: Array) -> int:
    """Computes as many of the first elements as it can, and gives their number. The arrays are flat."""
    if out.size < WORTHWHILE or any_switched() or os.environ.get("ASCHECK_COMPILED") == "0":
        return 0
    if (body := _body(api, alu)) is None or _llvm() is None:
        return 0
    formats.require_ieee_host()
    is_scalar = operands[-1].size == 1
    first, last = (
        np.ascontiguousarray(it.repeat(_LANES) if it.size == 1 else it) for it in (operands[0], operands[-1])
    )
    _loop(body)[0](out.ctypes.data, first.ctypes.data, last.ctypes.data, not is_scalar, out.size // _LANES)
    return out.size - out.size % _LANES
