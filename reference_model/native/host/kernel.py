"""An operator's kernel, compiled as the vendor's build would and launched as the host code decided."""

import re
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import prod
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import numpy as np

from reference_model.errors import Diagnostics, Finding, RuleError
from reference_model.machine.core import MAX_BLOCKS, MAX_BUFFER_BYTES
from reference_model.machine.memory import BLOCK_BYTES, whole_blocks
from reference_model.native import protocol
from reference_model.native.compiling import CompiledKernel, Request, compile_kernel
from reference_model.native.coverage import Lines, lines_counted, notes_of
from reference_model.native.host.definition import Definition, Row, stored_as
from reference_model.native.host.program import WALL_FACTOR, Answer
from reference_model.native.host.project import Project, entry_in
from reference_model.native.layouts import layouts_in
from reference_model.native.preprocessing import read_text
from reference_model.native.running import Named, NativeRun, execute, host_failures, recorded
from reference_model.native.session import CORE_KINDS, KernelFailure, Session, SharedBuffer
from reference_model.native.tiling import Tiling, fields_of
from reference_model.numerics import formats
from reference_model.numerics.formats import POISON, Array, Bytes, Mask
from reference_model.record import Call
from reference_model.tracing import Trace
from specs import UsageError, get_target

_SYSTEM_WORKSPACE = {"a2": 16 << 20, "310p": 2 << 20, "910a": 2 << 20}
_LISTS = re.compile(r"(?m)^\s*BEGIN_TILING_DATA_DEF\b")
_INVALID_KEY = (1 << 64) - 1
_TILING_BYTES = 1 << 12  # a kernel may copy a larger struct than its key needs, and use none of the rest
_CALLS_ALLOWED, _CALLS_FOR_EACH_ELEMENT = 200_000, 256


class Hang(KernelFailure):
    pass


@dataclass
class _OperatorSession(Session):
    most_calls: int = 0
    calls_made: int = 0
    tiling_site: int | None = None
    slack: Mapping[str, int] = field(default_factory=dict)  # the bytes of a buffer that follow its tensor

    def allocate(self, name: str, size: int, contents: Bytes | None = None) -> SharedBuffer:
        buffer = super().allocate(name, size, contents)
        buffer.memory.written[size - self.slack.get(name, 0) :] = False
        return buffer

    def answer(self, message: protocol.Message) -> int | None:
        if isinstance(message, protocol.ReadsTiling):
            self.tiling_site = message.site
        if isinstance(message, protocol.Crash) and message.signal == signal.SIGVTALRM:
            raise Hang(*self.failure("hangs: its own code used up the time limit").args)
        return super().answer(message)

    def issue(self, message: protocol.Issue, call: Call) -> int | None:
        self.calls_made += 1
        if self.calls_made > self.most_calls:
            raise Hang(*self.failure(f"hangs: it was stopped after {self.most_calls} calls").args)
        return super().issue(message, call)


@dataclass
class Launched:
    """With a `fault`, there are no outputs. Each mask has the shape of its output."""

    fault: RuleError | KernelFailure | None = None
    outputs: list[Array] = field(default_factory=list)
    stored: list[Mask] = field(default_factory=list)  # by an Ascend C call, or by the runtime before the launch
    changed_inputs: dict[str, int] = field(default_factory=dict)  # with the first element that changed
    warnings: list[Finding] = field(default_factory=list)
    calls: int = 0
    lines: Lines = field(default_factory=Lines)
    tiling_site: int | None = None
    trace: Trace | None = None
    run: NativeRun | None = None


class Kernel:
    def __init__(
        self, project: Project, definition: Definition, host_files: Sequence[Path], allow: Sequence[str]
    ) -> None:
        Diagnostics(allow=allow)  # refuses a rule that cannot be allowed
        self._project, self._definition, self._allow = project, definition, allow
        self.path = project.kernel_file(definition.kernel_name)
        # Where one file lists the tiling fields, it may be any. Among several, the kernel's name decides.
        listing = {
            it.resolve() for it in host_files if it.is_relative_to(project.folder) and _LISTS.search(read_text(it))
        }
        self._tiling = Tiling(header=listing.pop() if len(listing) == 1 else None)
        self._for_any_key: dict[Row, CompiledKernel | None] = {}
        self._by_key: dict[tuple[Row, int], CompiledKernel] = {}

    def compiled(self, row: Row, key: int) -> CompiledKernel:
        """One program serves every key, unless the source needs its key at compile time."""
        if row not in self._for_any_key:
            self._for_any_key[row] = None
            if not self._definition.has_data_by_key:
                with suppress(UsageError):  # any other error comes again below
                    found = self._compile(row, None)
                    self._for_any_key[row] = None if found.has_cores_by_key else found
        if (for_any := self._for_any_key[row]) is None and (row, key) not in self._by_key:
            self._by_key[row, key] = self._compile(row, key)
        return for_any or self._by_key[row, key]

    def _compile(self, row: Row, key: int | None) -> CompiledKernel:
        project, definition = self._project, self._definition
        defines: dict[str, object] = {"TILING_KEY_VAR": "::ascheck::tilingKey"} if key is None else {}
        for it, name, form in zip(definition.tensors, row.types, row.formats, strict=True):
            own = it.name.upper() + "_REF" * (f"DTYPE_{it.name.upper()}" in defines)
            defines |= {f"DTYPE_{own}": name, f"FORMAT_{own}": f"FORMAT_{form}"}
        target, defines = get_target(project.target), defines | dict(project.defines)
        request = Request(self.path, target, defines, project.search_path, counting=True)
        return compile_kernel(request, entry_in(self.path, definition.entry_name), None, key, self._tiling)

    def tiling_fields(self, row: Row, answer: Answer, site: int | None) -> dict[str, Any]:
        kernel = self.compiled(row, answer.key)
        return fields_of(answer.data, layouts_in(kernel.program), site, kernel.struct)

    def launch(
        self, row: Row, inputs: Sequence[Array | None], answer: Answer, *, record: bool = False, trace: bool = False
    ) -> Launched:
        if problem := _launch_problem(answer):
            return Launched(KernelFailure(f"error: the tiling function {problem}"))
        with host_failures(), TemporaryFile(buffering=0) as file, TemporaryDirectory() as counts:
            session = _OperatorSession(
                get_target(self._project.target), file, CORE_KINDS["vector"], True, [] if record else None,
                Diagnostics(allow=self._allow), trace=Trace() if trace else None,
            )  # fmt: skip
            try:
                with redirect_stdout(sys.stderr):
                    result = self._run(session, row, inputs, answer, Path(counts))
            except (RuleError, KernelFailure) as fault:
                result = Launched(fault.with_traceback(None))
        result.warnings, result.calls = session.diagnostics.findings, session.calls_made
        result.tiling_site, result.trace = session.tiling_site, session.trace
        return result

    def _run(
        self, session: _OperatorSession, row: Row, inputs: Sequence[Array | None], answer: Answer, counts: Path
    ) -> Launched:
        definition, seconds = self._definition, self._project.seconds
        settings = {"KEY": answer.key, "COUNTS": counts, "SECONDS": seconds}
        kernel = replace(self.compiled(row, answer.key), settings=settings)
        tensors, session.slack = self._tensors(row, inputs, answer)
        elements = sum(it.size for it in inputs if it is not None) + sum(map(prod, answer.shapes))
        session.most_calls = _CALLS_ALLOWED + _CALLS_FOR_EACH_ELEMENT * elements
        system = _SYSTEM_WORKSPACE[self._project.target]
        workspace = np.empty(answer.workspace - system * (answer.workspace >= system), np.uint8)
        data = answer.data and answer.data + bytes([POISON]) * (-len(answer.data) % _TILING_BYTES)
        tiling = Named("tiling", np.frombuffer(data, np.uint8), is_tiling=True)
        passed = tensors if definition.has_outputs else tensors[:-1]
        args = [*passed, Named("workspace", workspace, filled=False), tiling]
        rerun = partial(execute, kernel, args=args, block_dim=answer.blocks, timeout=seconds * WALL_FACTOR)
        buffers = rerun(session)
        result = Launched(lines=lines_counted(counts, {"kernel": notes_of(kernel.program)}))
        memories = {id(given.array): it.memory for given, it in buffers}
        first = len(definition.inputs)
        for output, name, shape in zip(tensors[first:], row.types[first:], answer.shapes, strict=True):
            assert output is not None
            memory, dtype = memories[id(output.array)], stored_as(name)
            size = dtype.size_of(prod(shape))
            stored = (memory.written | session.stores.stored.get(memory, False))[:size]
            result.outputs.append(formats.unpack(memory.data[:size].copy(), dtype).reshape(shape))
            result.stored.append(np.asarray(stored.reshape(*shape, dtype.size_of(1)).all(axis=-1)))
        untouched = all((it.reshape(-1).view(np.uint8) == POISON).all() for it in result.outputs)
        if not session.stores.stored and untouched and (keys := kernel.other_keys(answer.key)):
            raise KernelFailure(f"error: the tiling key is {answer.key}, and the kernel has the keys {', '.join(keys)}")
        updated = {it.name for it in definition.outputs}
        for given, array in zip(tensors, inputs, strict=False):
            if given and array is not None and given.name not in updated:
                differs = (memories[id(given.array)].data != given.array)[: array.nbytes]
                result.changed_inputs |= {given.name: int(differs.argmax()) // array.itemsize} if differs.any() else {}
        if session.calls is not None:
            left = {given.name: it.memory.data.copy() for given, it in buffers}
            result.run = NativeRun([], recorded(session, kernel, buffers, rerun), left)
        return result

    def _tensors(
        self, row: Row, inputs: Sequence[Array | None], answer: Answer
    ) -> tuple[list[Named | None], dict[str, int]]:
        """The arguments, and the slack of each. An output with an input's name is that input, updated in place."""
        definition, slack = self._definition, {}

        def buffer(name: str, data: Bytes, *, filled: bool = True) -> Named:
            # aclrtMalloc rounds up to whole blocks and adds one, so a kernel that oversteps gets away with that much.
            slack[name] = whole_blocks(data.size) + BLOCK_BYTES - data.size if "tensor-extent" in self._allow else 0
            return Named(name, np.concatenate([data, np.full(slack[name], POISON, np.uint8)]), filled)

        given = {
            it.name: None if array is None else buffer(it.name, np.ascontiguousarray(array).reshape(-1).view(np.uint8))
            for it, array in zip(definition.inputs, inputs, strict=True)
        }
        outputs = []
        for it, name, shape in zip(definition.outputs, row.types[len(given) :], answer.shapes, strict=True):
            initial = float(it.initial[min(row.number, len(it.initial) - 1)]) if it.initial else 0
            data = np.full(prod(shape), initial).astype(formats.numpy_type(stored_as(name))).view(np.uint8)
            updated = given.get(it.name)
            if updated and updated.array.size - slack[it.name] != data.size:
                raise UsageError(
                    f"{it.name} is updated in place, so it must have one size as an input and as an output"
                )
            outputs.append(updated or buffer(it.name, data, filled=bool(it.initial)))
        return [*given.values(), *outputs], slack


def _launch_problem(answer: Answer) -> str:
    if not 1 <= answer.blocks <= MAX_BLOCKS:
        return f"asks for {answer.blocks} blocks; allowed: 1 to {MAX_BLOCKS}"
    if answer.key == _INVALID_KEY:
        return "makes its key from a value that ASCENDC_TPL_ARGS_DECL does not list"
    if answer.workspace >= MAX_BUFFER_BYTES << 8:  # more than any card has, as a negative size is
        return f"asks for a workspace of {answer.workspace} bytes"
    return ""
