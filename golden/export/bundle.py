"""Writes the exported folder."""

import json
import re
import shlex
import shutil
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TextIO

import numpy as np
from jinja2 import Environment, FileSystemLoader

from golden.arrays import encode_array
from golden.export import checksums, cpu_mode
from golden.export.printing import needs_newer_cann, newer_arguments, print_core
from golden.files import partial_beside, require_writable
from golden.store.encoding import Golden
from golden.store.reader import GoldenFile
from reference_model.numerics import formats
from reference_model.record import Case
from specs import UsageError, get_dtype, get_target

Contents = Literal["bundle", "bin", "npy"]

_FILES = Path(__file__).parent / "files"
_TEMPLATES = Environment(loader=FileSystemLoader(_FILES.parent), trim_blocks=True, keep_trailing_newline=True)
# Every shape is inlined into one function. Without long jumps, its switch must reach them all with 16 bits.
_SHAPES_PER_GROUP = {True: 100, False: 16}
_BUFFER_STEP = 512
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_][\w.-]*", re.ASCII)


def why_unsupported(case: Case) -> str:
    """Why a device cannot pass a case; empty if it can."""
    if case.broken_rule:
        return f"it breaks {case.broken_rule}, so it has no golden"
    return "it mixes cube and vector cores" if len({it.kind for it in case.cores}) > 1 else ""


def _can_be_printed(case: Case) -> bool:
    """Some mistakes, such as using a tensor that nothing has bound, have no spelling in C++."""
    try:
        for core in case.cores:
            print_core(core, {it.name: 0 for it in case.buffers})
    except (KeyError, UsageError):
        return False
    return len({it.kind for it in case.cores}) == 1


@dataclass
class _Group:
    """The cases that one kernel runs. A failed build loses its group alone."""

    name: str
    kind: str
    arch: int
    meets: bool = False  # its cores wait for each other, which takes a mixed type of kernel
    shapes: dict[str, int] = field(default_factory=dict)
    plan: list[str] = field(default_factory=list)


def export(
    file: GoldenFile,
    folder: Path,
    contents: Contents = "bundle",
    advance: Callable[[int], object] = int,
    apis: Collection[str] = (),
) -> int:
    """Writes the folder under another name and renames it when it is whole. Gives the number of cases in it."""
    require_writable([folder])
    checksums.require_replaceable(folder)
    final = folder.resolve()
    partial = partial_beside(final)
    try:
        partial.mkdir()
        count = _Writer(partial, contents).write(file.of_apis(apis), file.digest, advance)
        checksums.add_checksums(partial)
        if final.exists():
            shutil.rmtree(final)
        partial.rename(final)
    except OSError as error:
        raise UsageError(f"cannot write {folder}: {error.strerror or error}") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return count


def write_folder(empty: Path, goldens: Iterable[Golden], digest: str) -> None:
    _Writer(empty, "bundle").write(goldens, digest, int)


class _Writer:
    def __init__(self, folder: Path, contents: Contents) -> None:
        self._folder, self._contents = folder, contents
        self._open: dict[Hashable, _Group] = {}
        self._groups = 0
        self._cpu_skips: list[str] = []

    def write(self, goldens: Iterable[Golden], digest: str, advance: Callable[[int], object]) -> int:
        count, targets = 0, set()
        with (self._folder / checksums.MANIFEST).open("w", encoding="utf-8") as manifest:
            manifest.write(f'{checksums.MANIFEST_START}, "digest": {json.dumps(digest)}, ')
            manifest.write('"run_on_a_device": false, "cases": [')
            for number, golden in enumerate(goldens):
                count += self._add(golden, manifest, first=not number)
                targets.add(golden.case.target)
                advance(1)
            if len(targets) != 1 or not (count or self._groups):
                raise UsageError("an export needs at least one case that a device can run, and one target only")
            target = get_target(targets.pop())
            manifest.write(f'\n], "target": "{target.name}"}}\n')
        if self._contents == "bundle":
            for group in self._open.values():
                self._close(group)
            self._text("cpu-skips.txt", "".join(self._cpu_skips))
            settings = {"TARGET": target.name, "DIGEST": digest, "SOCS": " ".join(target.socs)}
            self._text("settings.sh", "".join(f"{name}={shlex.quote(it)}\n" for name, it in settings.items()))
            for path in _FILES.iterdir():
                shutil.copyfile(path, self._folder / path.name)
            (self._folder / "run.sh").chmod(0o755)
        return count

    def _text(self, name: str, text: str) -> None:
        (self._folder / name).parent.mkdir(exist_ok=True)
        (self._folder / name).write_text(text, encoding="utf-8")

    def _add(self, golden: Golden, manifest: TextIO, *, first: bool) -> bool:
        case = golden.case
        if odd := [
            it for it in (golden.id, case.api, *(it.name for it in case.buffers)) if not _PLAIN_NAME.fullmatch(it)
        ]:
            raise UsageError(f"{odd[0]!r} cannot be the name of a file")
        entry: dict[str, Any] = {"id": golden.id, "api": case.api, "form": case.form}
        if reason := why_unsupported(case):
            entry["unsupported"] = reason
        elif refusal := cpu_mode.refusal(case):
            entry["cpu_mode_refuses"] = refusal
            self._cpu_skips.append(f"{golden.id} {refusal}\n")
        if not reason or (case.broken_rule and self._contents == "bundle" and _can_be_printed(case)):
            entry["buffers"] = [
                {"name": it.name, "role": it.role, "dtype": it.dtype, "bytes": it.size} for it in case.buffers
            ]
            entry["cann"] = "after 8.1" if needs_newer_cann(case) else "8.1"
            self._write_data(golden)
            if self._contents == "bundle":
                entry["kernel"] = self._plan(golden, newer=entry["cann"] != "8.1")
        manifest.write(f"{'' if first else ','}\n{json.dumps(entry)}")
        return not reason

    def _write_data(self, golden: Golden) -> None:
        base = f"{self._folder}/cases/{golden.id}"
        arrays = [(f"input/{it.name}", it.data, get_dtype(it.dtype)) for it in golden.case.buffers if it.role != "out"]
        arrays += [
            (f"golden/{name}", formats.pack(it.values, it.dtype).tobytes(), it.dtype)
            for name, it in golden.expected.items()
        ]
        for part in ("input", "golden"):
            Path(base, part).mkdir(parents=True)
        for name, data, dtype in arrays:
            if self._contents == "npy":
                values = formats.unpack(np.frombuffer(data, np.uint8), dtype)
                # Plain NumPy reads no bfloat16, so that goes as bits.
                data = encode_array(values.view("u2") if dtype.numpy == "bfloat16" else values, "array.npy", dtype)
            Path(f"{base}/{name}.{'npy' if self._contents == 'npy' else 'bin'}").write_bytes(data)

    def _plan(self, golden: Golden, *, newer: bool) -> str:
        """Adds a line for `host.cpp`: the id, the cores, each buffer, and the table."""
        case, offsets, end = golden.case, {}, 0
        key = (case.api, case.cores[0].kind, newer, newer_arguments(case), case.broken_rule)
        target = get_target(case.target)
        if key not in self._open or len(self._open[key].shapes) >= _SHAPES_PER_GROUP[target.has_long_jumps]:
            if key in self._open:
                self._close(self._open[key])
            self._groups += 1
            letter = "x" if case.broken_rule else "k"  # run.sh takes these last, and on request
            name = f"{letter}{self._groups:04d}_{re.sub(r'[.-]', '_', case.api)}"
            self._open[key] = _Group(name, key[1], target.npu_arch)
        group, words = self._open[key], [golden.id, len(case.cores), len(case.buffers)]
        group.meets |= any("flagId" in it.args or it.overload == "hardware" for it in case.cores[0].calls)
        for buffer in case.buffers:
            offsets[buffer.name] = end
            words += [buffer.name, buffer.role, end, buffer.size]
            end += -(-buffer.size // _BUFFER_STEP) * _BUFFER_STEP
        heads, numbers = [], list[int]()
        for core in case.cores:
            text, own = print_core(core, offsets)
            heads += [group.shapes.setdefault(text, len(group.shapes) + 1), 2 * len(case.cores) + len(numbers)]
            numbers += own
        group.plan.append(" ".join(map(str, [*words, len(heads + numbers), *heads, *numbers])))
        return group.name

    def _close(self, group: _Group) -> None:
        self._text(f"kernels/{group.name}.cpp", _TEMPLATES.get_template("kernel.cpp.jinja").render(group=group))
        self._text(f"plans/{group.name}.txt", "\n".join([*group.plan, ""]))
