"""The Python calls that run a C++ kernel, or a whole program."""

import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from reference_model.ascendc.launching import KernelWarning
from reference_model.errors import Diagnostics, Finding, Origin, RuleError
from reference_model.host_arrays import bytes_of, copy_back, passed_before
from reference_model.native.child import serve
from reference_model.native.compiling import CompiledKernel, Request, compile_kernel, compile_program
from reference_model.native.layouts import layouts_in
from reference_model.native.recording import with_orders
from reference_model.native.replaying import Rerun
from reference_model.native.scalar_bounds import with_scalar_bounds
from reference_model.native.session import CORE_KINDS, Session, SharedBuffer
from reference_model.native.tiling import Tiling, TilingData
from reference_model.numerics.formats import POISON, Array
from reference_model.outputs import Output, report_unwritten
from reference_model.record import Buffer, Case, CoreProgram, Tensor
from reference_model.tracing import Trace
from specs import UsageError, get_dtype, get_target
from specs.catalog import DEFAULT_TARGET, get_rule
from specs.errors import unknown_name

DEFAULT_TIMEOUT = 60.0
AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Named:
    """A buffer argument with a name for messages. One that is not `filled` starts as never written."""

    name: str
    array: Array
    filled: bool = True
    expected: bool = False  # the kernel should write to it
    is_tiling: bool = False  # reads through pointers are then not followed


@dataclass(frozen=True)
class NativeRun:
    """`case` is the run as plain data, if it was recorded, and `outputs` has the bytes that it left.

    `sources` are the files that a kernel was compiled from.
    """

    warnings: list[Finding]
    case: Case | None = None
    outputs: Mapping[str, Array] | None = None
    sources: Sequence[Path] = ()
    trace: Trace | None = None


@contextmanager
def host_failures() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise UsageError("the host has too little memory for this run") from None
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise UsageError(f"the host cannot do this run: {error.strerror or error}{place}") from None


@contextmanager
def _session(target: str, core: str | None, auto_sync: bool, allow: Sequence[str], timeout: float) -> Iterator[Session]:
    if core is not None and core not in CORE_KINDS:
        raise unknown_name("core", core, CORE_KINDS)
    if not timeout > 0:
        raise UsageError(f"the time limit is {timeout}; allowed: more than 0 seconds")
    with host_failures(), tempfile.TemporaryFile(buffering=0) as file:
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
    with _session(target, core, auto_sync, allow, timeout) as session:
        request = Request(Path(source), session.target, defines or {}, list(map(Path, include_dirs)))
        serve(compile_program(request), session, {}, timeout)
    return NativeRun(session.diagnostics.findings)


def run_kernel(
    source: AnyPath, *args: Any, entry: str | None = None, target: str = DEFAULT_TARGET, block_dim: int = 1,
    core: str | None = None, auto_sync: bool = True, defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[AnyPath] = (), timeout: float = DEFAULT_TIMEOUT, record: bool = False,
    allow: Sequence[str] = (), tiling_key: int | None = None, trace: bool = False,
) -> NativeRun:  # fmt: skip
    """Runs one kernel. Each NumPy array or `Output` becomes a GM buffer, and is updated only if the run ends well.

    `core` is "vector", "cube" or "mix"; by default what the kernel's declaration says, or else "vector".
    A `Tiling` among the arguments becomes the kernel's tiling struct.
    """
    tiling = _the_tiling(args, tiling_key)
    with _session(target, core, auto_sync, allow, timeout) as session:
        session.calls, session.trace = [] if record else None, Trace() if trace else None
        request = Request(Path(source), session.target, defines or {}, list(map(Path, include_dirs)))
        kernel = compile_kernel(request, entry, CORE_KINDS[core] if core else None, tiling_key, tiling)
        buffers = execute(kernel, session, args, block_dim, timeout)
        did_nothing = not session.stores.stored and all(_is_unchanged(*it) for it in buffers)
        if did_nothing and tiling_key is not None and (keys := kernel.other_keys(tiling_key)):
            raise UsageError(f"--tiling-key is {tiling_key}; the kernel has the keys {', '.join(keys)}")
        for given, shared in buffers:
            if given.expected and not given.filled:
                report_unwritten(shared.memory, session.stores, session.diagnostics)
        outputs = {given.name: it.memory.data.copy() for given, it in buffers}
        rerun = partial(execute, kernel, args=args, block_dim=block_dim, timeout=timeout)
        case = recorded(session, kernel, buffers, rerun) if record else None
        copy_back({given.name: given.array for given, _ in buffers}, outputs)
    return NativeRun(session.diagnostics.findings, case, outputs if record else None, kernel.files, session.trace)


def execute(
    kernel: CompiledKernel, session: Session, args: Sequence[Any], block_dim: int, timeout: float
) -> list[tuple[Named, SharedBuffer]]:
    """Runs the program on a new session, answering its calls. Gives the buffers as it left them; no array changes."""
    tiling = next((it for it in args if isinstance(it, Tiling)), None)
    data = tiling and TilingData(tiling, layouts_in(kernel.program), kernel.struct)
    buffers: list[tuple[Named, SharedBuffer]] = []
    settings = {**kernel.settings, "BLOCKS": max(min(block_dim, 1 << 30), -1 << 30), "ARGUMENTS": len(args)}
    for at, it in enumerate(args):
        settings[f"ARGUMENT{at}"] = (
            _tiling_argument(session, data) if data and it is tiling else _argument(session, buffers, at, it)
        )
    try:
        serve(kernel.program, session, settings, timeout)
    finally:
        if remark := data and "; ".join(data.remarks()):
            session.diagnostics.report(get_rule("tiling-unset"), remark, Origin(None, str(kernel.files[0])))
    if session.tiling:
        buffers.append((Named("tiling", session.tiling[1].memory.data.copy()), session.tiling[1]))
    return buffers


def _is_unchanged(given: Named, shared: SharedBuffer) -> bool:
    return bool((shared.memory.data == (bytes_of(given.array) if given.filled else POISON)).all())


def _the_tiling(args: Sequence[Any], key: int | None) -> Tiling | None:
    tilings = [it for it in args if isinstance(it, Tiling)]
    if len(tilings) > 1:
        raise UsageError("a kernel takes one tiling argument")
    if key is not None and not 0 <= key < 1 << 64:
        raise UsageError(f"the tiling key is {key}; allowed: 0 to 2^64 - 1")
    return tilings[0] if tilings else None


def _tiling_argument(session: Session, data: TilingData) -> str:
    shared = session.allocate("tiling", data.size, np.zeros(data.size, np.uint8))
    session.tiling = data, shared
    data.fill(shared.memory.data, None, data.layouts[0].size)  # for a kernel that casts the pointer itself
    return f"@{shared.file_offset} {data.size} tiling"


def _argument(session: Session, buffers: list[tuple[Named, SharedBuffer]], at: int, value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, int | float | np.number):
        return str(int(value)) if isinstance(value, int | np.integer) else float(value).hex()
    name = f"argument{at + 1}"
    given = Named(name, value) if isinstance(value, np.ndarray) else value
    given = Named(name, value.array, filled=False, expected=True) if isinstance(value, Output) else given
    if not isinstance(given, Named):
        raise UsageError(f"argument {at + 1} is {value!r}; allowed: a NumPy array, a number or a Tiling")
    if known := passed_before({other.name: other.array for other, _ in buffers}, given.name, given.array):
        shared = next(it for other, it in buffers if other.name == known)
    else:
        data = bytes_of(given.array)
        shared = session.allocate(given.name, data.size, data if given.filled else None)
        buffers.append((given, shared))
    return f"@{shared.file_offset} {shared.memory.size}{' tiling' * given.is_tiling}"


def recorded(session: Session, kernel: CompiledKernel, buffers: list[tuple[Named, SharedBuffer]], rerun: Rerun) -> Case:
    assert session.device is not None
    assert session.calls is not None
    tensors = [
        (name, it) for calls in session.calls for call in calls for name, it in call.args.items() if type(it) is Tensor
    ]
    types, destinations = {it.base: it.dtype for _, it in tensors}, {it.base for name, it in tensors if name == "dst"}
    types |= session.pointers.types
    records = []
    for given, shared in buffers:
        before, dtype = bytes_of(given.array), get_dtype(types.get(given.name, "uint8_t"))
        name = dtype.name if before.size % dtype.size_of(1) == 0 else "uint8_t"
        if not given.filled:
            records.append(Buffer(given.name, "out", name, before.size))
        elif _is_unchanged(given, shared) and given.name not in destinations:
            records.append(Buffer(given.name, "in", name, before.size, before.tobytes()))
        else:
            records.append(Buffer(given.name, "inout", name, before.size, before.tobytes()))
    cores = (
        CoreProgram(it.kind, tuple(with_orders(calls, it.pipes.added_orders)))
        for it, calls in zip(session.device.cores, session.calls, strict=True)
    )
    case = Case(session.target.name, "kernel", kernel.entry.partition("<")[0], tuple(records), tuple(cores))
    if session.device.has_readings:
        with suppress(RuleError):  # a run that was allowed past a rule has no claims at all
            return with_scalar_bounds(case, session, rerun)
    return case
