"""The Python calls that run a C++ kernel, or a whole program."""

import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from reference_model.ascendc.launching import KernelWarning
from reference_model.errors import Diagnostics, Finding, Origin
from reference_model.host_arrays import bytes_of, copy_back, passed_before
from reference_model.machine.memory import POISON
from reference_model.native import operators
from reference_model.native.building import build
from reference_model.native.child import serve
from reference_model.native.layouts import layouts_in
from reference_model.native.session import CORE_KINDS, Session, SharedBuffer
from reference_model.native.source import read_source
from reference_model.native.tiling import Tiling, TilingData
from reference_model.numerics.formats import Array
from reference_model.record import Buffer, Case, CoreProgram, Tensor
from specs import UsageError, get_dtype, get_target
from specs.catalog import DEFAULT_TARGET, get_rule
from specs.errors import unknown_name
from specs.schema import Target

DEFAULT_TIMEOUT = 60.0
AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Named:
    """A buffer argument with a name for messages. One that is not `filled` starts as never written."""

    name: str
    array: Array
    filled: bool = True
    expected: bool = False  # the kernel should write to it


@dataclass(frozen=True)
class NativeRun:
    """`case` is the run as plain data, if it was recorded, and `outputs` has the bytes that it left."""

    warnings: list[Finding]
    case: Case | None = None
    outputs: Mapping[str, Array] | None = None


@contextmanager
def _session(target: str, core: str | None, auto_sync: bool, allow: Sequence[str], timeout: float) -> Iterator[Session]:
    if core is not None and core not in CORE_KINDS:
        raise unknown_name("core", core, CORE_KINDS)
    if not timeout > 0:
        raise UsageError(f"the time limit is {timeout}; allowed: more than 0 seconds")
    with tempfile.TemporaryFile() as file:
        session = Session(
            get_target(target), file, CORE_KINDS[core or "vector"], auto_sync, diagnostics=Diagnostics(allow=allow)
        )
        try:
            yield session
        finally:
            for finding in session.diagnostics.findings:
                warnings.warn(str(finding), KernelWarning, stacklevel=4)


def run_program(
    source: AnyPath, *, target: str = DEFAULT_TARGET, core: str | None = None, auto_sync: bool = True,
    defines: Mapping[str, object] | None = None, include_dirs: Sequence[AnyPath] = (), timeout: float = DEFAULT_TIMEOUT,
    allow: Sequence[str] = (),
) -> NativeRun:  # fmt: skip
    """Runs a source's own main in the current folder. `core` is for the kernels that do not name theirs."""
    text = read_source(Path(source))
    with _session(target, core, auto_sync, allow, timeout) as session:
        unit, includes = text.translation_unit(None), list(map(Path, include_dirs))
        serve(build(unit, text.path.parent, session.target, defines or {}, includes), session, {}, timeout)
    return NativeRun(session.diagnostics.findings)


def run_kernel(
    source: AnyPath, *args: Any, entry: str | None = None, target: str = DEFAULT_TARGET, block_dim: int = 1,
    core: str | None = None, auto_sync: bool = True, defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[AnyPath] = (), timeout: float = DEFAULT_TIMEOUT, record: bool = False,
    allow: Sequence[str] = (), tiling_key: int | None = None,
) -> NativeRun:  # fmt: skip
    """Runs one kernel. Each NumPy array becomes a GM buffer, and is updated only if the whole run ends well.

    `core` is "vector", "cube" or "mix"; by default what the kernel's declaration says, or else "vector".
    A `Tiling` among the arguments becomes the kernel's tiling struct.
    """
    text, includes = read_source(Path(source)), list(map(Path, include_dirs))
    tiling = _the_tiling(args, tiling_key)
    name = text.choose_entry(entry, tiling_key)
    with _session(target, core, auto_sync, allow, timeout) as session:
        session.calls = [] if record else None
        header = Path(tiling.header) if tiling and tiling.header else None
        around = operators.surroundings(text, includes, tiling_key, tiling.struct if tiling else None, header)
        kind = CORE_KINDS[core] if core else text.kind_of(name, tiling_key)
        macros, poison = _core_macros(kind, session.target)
        unit = text.translation_unit(name, kind, f"{poison}\n{around.prelude}")
        macros |= around.defines | operators.with_types(defines or {})
        program = build(unit, text.path.parent, session.target, macros, includes, layouts=tiling is not None)
        data = tiling and TilingData(tiling, layouts_in(program), around.struct)
        buffers: list[tuple[Named, SharedBuffer]] = []
        settings: dict[str, object] = {"BLOCKS": max(min(block_dim, 1 << 30), -1 << 30), "ARGUMENTS": len(args)}
        for at, it in enumerate(args):
            settings[f"ARGUMENT{at}"] = (
                _tiling_argument(session, data) if data and it is tiling else _argument(session, buffers, at, it)
            )
        try:
            serve(program, session, settings, timeout)
        finally:
            if remark := data and "; ".join(data.remarks()):
                session.diagnostics.report(get_rule("tiling-unset"), remark, Origin(None, str(text.path)))
        for given, shared in buffers:
            if not given.filled and given.expected and shared.memory.size and (shared.memory.data == POISON).all():
                session.diagnostics.report(
                    get_rule("output-untouched"), f"nothing wrote to {given.name}", Origin(None, given.name)
                )
    if session.tiling:
        buffers.append((Named("tiling", session.tiling[1].memory.data.copy()), session.tiling[1]))
    outputs = {given.name: it.memory.data.copy() for given, it in buffers}
    case = _recorded(session, name.partition("<")[0], buffers) if record else None
    copy_back({given.name: given.array for given, _ in buffers}, outputs)
    return NativeRun(session.diagnostics.findings, case, outputs if record else None)


def _the_tiling(args: Sequence[Any], key: int | None) -> Tiling | None:
    tilings = [it for it in args if isinstance(it, Tiling)]
    if len(tilings) > 1:
        raise UsageError("a kernel takes one tiling argument")
    if key is not None and not 0 <= key < 1 << 64:
        raise UsageError(f"the tiling key is {key}; allowed: 0 to 2^64 - 1")
    return tilings[0] if tilings else None


def _core_macros(kind: tuple[int, int], target: Target) -> tuple[dict[str, object], str]:
    """The vendor compiles once for each kind of core. One build cannot be both, so a mixed kernel may not ask."""
    if not target.has_split_cores:
        return {"ASCHECK_CORE_TYPE": "MIX"}, ""
    names = {it: [f"__DAV_{it}__", f"__DAV_C220_{it}__"] for it in ("CUBE", "VEC")}
    if all(kind):
        return {}, f"#pragma GCC poison {' '.join(names['CUBE'] + names['VEC'])}"
    return {
        "ASCHECK_CORE_TYPE": "AIC" if kind[0] else "AIV",
        **dict.fromkeys(names["CUBE" if kind[0] else "VEC"], 1),
    }, ""


def _tiling_argument(session: Session, data: TilingData) -> str:
    shared = session.allocate("tiling", data.size, np.zeros(data.size, np.uint8))
    session.tiling = data, shared
    data.fill(shared.memory.data, None, data.layouts[0].size)  # for a kernel that casts the pointer itself
    return f"@{shared.file_offset} {data.size}"


def _argument(session: Session, buffers: list[tuple[Named, SharedBuffer]], at: int, value: Any) -> str:
    if isinstance(value, int | float | np.number):
        return str(int(value)) if isinstance(value, int | np.integer) else float(value).hex()
    given = Named(f"argument{at + 1}", value) if isinstance(value, np.ndarray) else value
    if not isinstance(given, Named):
        raise UsageError(f"argument {at + 1} is {value!r}; allowed: a NumPy array, a number or a Tiling")
    if known := passed_before({other.name: other.array for other, _ in buffers}, given.name, given.array):
        shared = next(it for other, it in buffers if other.name == known)
    else:
        data = bytes_of(given.array)
        shared = session.allocate(given.name, data.size, data if given.filled else None)
        buffers.append((given, shared))
    return f"@{shared.file_offset} {shared.memory.size}"


def _recorded(session: Session, entry: str, buffers: list[tuple[Named, SharedBuffer]]) -> Case:
    assert session.device is not None
    assert session.calls is not None
    tensors = [
        (name, it) for calls in session.calls for call in calls for name, it in call.args.items() if type(it) is Tensor
    ]
    types, destinations = {it.base: it.dtype for _, it in tensors}, {it.base for name, it in tensors if name == "dst"}
    records = []
    for given, shared in buffers:
        before, dtype = bytes_of(given.array), get_dtype(types.get(given.name, "uint8_t"))
        name = dtype.name if before.size % dtype.size_of(1) == 0 else "uint8_t"
        untouched = np.array_equal(shared.memory.data, before if given.filled else np.full_like(before, POISON))
        if not given.filled:
            records.append(Buffer(given.name, "out", name, before.size))
        elif untouched and given.name not in destinations:
            records.append(Buffer(given.name, "in", name, before.size, before.tobytes()))
        else:
            records.append(Buffer(given.name, "inout", name, before.size, before.tobytes()))
    cores = (CoreProgram(it.kind, tuple(calls)) for it, calls in zip(session.device.cores, session.calls, strict=True))
    return Case(session.target.name, "kernel", entry, tuple(records), tuple(cores))
