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
from reference_model.errors import Diagnostics, Finding
from reference_model.host_arrays import bytes_of, copy_back, passed_before
from reference_model.machine.memory import POISON
from reference_model.native.building import build
from reference_model.native.child import serve
from reference_model.native.session import CORE_KINDS, Session, SharedBuffer
from reference_model.native.source import read_source
from reference_model.numerics.formats import Array
from reference_model.record import Buffer, Case, CoreProgram, Tensor
from specs import UsageError, get_dtype, get_target
from specs.catalog import DEFAULT_TARGET
from specs.errors import unknown_name

DEFAULT_TIMEOUT = 60.0
AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Named:
    """A buffer argument with a name for messages. One that is not `filled` starts as never written."""

    name: str
    array: Array
    filled: bool = True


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
    allow: Sequence[str] = (),
) -> NativeRun:  # fmt: skip
    """Runs one kernel. Each NumPy array becomes a GM buffer, and is updated only if the whole run ends well.

    `core` is "vector", "cube" or "mix"; by default what the kernel's declaration says, or else "vector".
    """
    text = read_source(Path(source))
    name = text.choose_entry(entry)
    with _session(target, core, auto_sync, allow, timeout) as session:
        session.calls = [] if record else None
        buffers: list[tuple[Named, SharedBuffer]] = []
        settings: dict[str, object] = {"BLOCKS": max(min(block_dim, 1 << 30), -1 << 30), "ARGUMENTS": len(args)}
        settings |= {f"ARGUMENT{at}": _argument(session, buffers, at, it) for at, it in enumerate(args)}
        unit = text.translation_unit(name, CORE_KINDS.get(core or ""))
        program = build(unit, text.path.parent, session.target, defines or {}, list(map(Path, include_dirs)))
        serve(program, session, settings, timeout)
    outputs = {given.name: it.memory.data.copy() for given, it in buffers}
    case = _recorded(session, name, buffers) if record else None
    copy_back({given.name: given.array for given, _ in buffers}, outputs)
    return NativeRun(session.diagnostics.findings, case, outputs if record else None)


def _argument(session: Session, buffers: list[tuple[Named, SharedBuffer]], at: int, value: Any) -> str:
    if isinstance(value, int | float | np.number):
        return str(int(value)) if isinstance(value, int | np.integer) else float(value).hex()
    given = Named(f"argument{at + 1}", value) if isinstance(value, np.ndarray) else value
    if not isinstance(given, Named):
        raise UsageError(f"argument {at + 1} is {value!r}; allowed: a NumPy array or a number")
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
