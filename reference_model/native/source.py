"""What a preprocessed source declares, and the standard C++ that it becomes, on the same lines."""

import ctypes
import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from reference_model.native import extras, launchers, library, specialisations
from reference_model.native.compiler_errors import explain
from reference_model.native.preprocessing import Preprocessed, at_its_lines, code_of, defining, preprocess
from reference_model.native.scopes import Edit, blank, qualifier
from reference_model.native.toolchain import GENERATED, OWN_FOLDER, Toolchain
from specs import UsageError

Cores = tuple[int, int]  # the cube and vector cores of a block
UNDECLARED: Cores = (0, 0)

# Our macros leave these in the output. No C++ token has an @.
_MARK_FACTS = {"ASCHECK_FACT(...)": "@__VA_ARGS__@"}
_FACT = re.compile(r"@\s*ascheck_(\w+)([^@]*)@")
_DECLARATOR = re.compile(r"([^;{}]*?)\bvoid\s+(?:__attribute__\s*\(\([^;{}]*?\)\)\s*)*([\w\\]+)\s*\(")
_LAUNCH = re.compile(r"(?<!operator)<<<([^;]*?)>>>(?=\s*\()")
_MAIN = re.compile(r"\b(?:int|int32_t)\s+main\s*\(")
_ENTRY_MARKER = '# 1 "--entry"\n'
_PRELUDE_MARKER = '# 1 "--tiling-header"\n'
TILING_STRUCT = "ASCHECK_TILING_STRUCT"  # the macro that GET_TILING_DATA names
_TASK_TYPES = {"MIX_AIC_1_1": (1, 1), "MIX_AIC_1_2": (1, 2), "_AIC_": (1, 0), "_AIV_": (0, 1)}


@dataclass
class Kernel:
    """`cores` is by tiling key, with "" for every other key."""

    is_in_main_file: bool = False
    parameters: list[str] = field(default_factory=list)  # of its template
    cores: dict[str, Cores] = field(default_factory=dict)
    named_at: list[int] = field(default_factory=list)


def read_program(tools: Toolchain, path: Path, defines: Mapping[str, object], includes: Sequence[Path]) -> "Source":
    return Source(
        path, preprocess(tools, at_its_lines(path), path.parent, defining({**defines, **_MARK_FACTS}), includes)
    )


def read_kernels(
    tools: Toolchain, path: Path, defines: Mapping[str, object], includes: Sequence[Path], prelude: str, entry: str
) -> "Source":
    """For a main of ours. `prelude` goes before the source, and `entry` after it, to have its macros expanded."""
    unit = (
        f'#include "kernel_operator.h"\n#include "acl/acl.h"\n#line 1 "--tiling-header"\n{prelude}\n'
        f'#define main ascheck_unused_main\n{at_its_lines(path)}#line 1 "--entry"\n{entry}\n'
    )
    read = preprocess(tools, unit, path.parent, defining({**defines, **_MARK_FACTS}), includes)
    absent = (it for it in read.absent.splitlines(keepends=True) if not launchers.LACKS_HOST_HEADER.search(it))
    return Source(path, replace(read, absent="".join(absent)))


class Source:
    """`code` is the user's file with all that it includes, and no literals."""

    def __init__(self, path: Path, preprocessed: Preprocessed) -> None:
        self.path, self.complaint, self.absent = path, preprocessed.complaint, preprocessed.absent
        self.files = [path, *(it for it in preprocessed.headers if it.is_absolute())]
        start = next((at for at, name in preprocessed.places if name == str(path)), 0)
        self._ours, self._places = preprocessed.text[:start], [(at - start, it) for at, it in preprocessed.places]
        self._text, _, entry = preprocessed.text[start:].partition(_ENTRY_MARKER)
        self._entry = " ".join(it for it in entry.splitlines() if not it.startswith("#")).strip()
        self._preprocessed, marked = preprocessed, code_of(self._text)
        self._facts = list(_FACT.finditer(marked))
        self.code = _FACT.sub(lambda it: " " * len(it[0]), marked)
        self.kernels = self._find_kernels()

    @property
    def has_main(self) -> bool:
        return bool(_MAIN.search(self.code))

    @property
    def registered_struct(self) -> str | None:
        return next((it[2].strip() for it in self._facts if it[1] == "tiling"), None)

    @property
    def has_entry(self) -> bool:
        return _bare(self._entry) in self.kernels if self._entry else bool(self.kernels)

    @cached_property
    def written(self) -> bytes:
        """The user's files as they are, with their directives. UTF-16 loses its zeros."""
        files = (it for it in self.files if not str(it).startswith((str(OWN_FOLDER), "/usr/include/")))
        return b"\n".join(it.read_bytes() for it in files if it.is_file()).replace(b"\0", b"")

    def with_tiling(self, prelude: str, struct: str | None) -> "Source":
        """What `read_kernels` would give with these two, if they have no directive and name no macro."""
        text = self._preprocessed.text.replace(_PRELUDE_MARKER, f"{_PRELUDE_MARKER}{prelude}\n", 1)
        text = text.replace(TILING_STRUCT, struct or TILING_STRUCT)
        return Source(self.path, replace(self._preprocessed, text=text))

    def is_ours(self, at: int) -> bool:
        """Whether this place of `code` lies in one of our headers."""
        return self._file_at(at).startswith((str(OWN_FOLDER), GENERATED))

    def _is_users(self, at: int) -> bool:
        return not self.is_ours(at) and self._file_at(at) not in self._preprocessed.system_headers

    def host_code(self) -> list[tuple[int, int]]:
        marks = [it.start() for it in self._facts if it[1] in ("device", "global")]
        return launchers.host_code(self.code, marks, self._is_users)

    def _file_at(self, at: int) -> str:
        return self._places[bisect(self._places, (at, "")) - 1][1]

    def entry(self) -> str:
        """The one that was asked for, or else the only one. Those of the file itself come before its headers'."""
        found = [name for name, it in self.kernels.items() if it.is_in_main_file] or list(self.kernels)
        if self._entry or len(found) == 1:
            return self._entry or found[0]
        self._require_whole()
        if self.absent:
            raise explain(self.absent)
        problem = f"has the kernels {', '.join(found)}" if found else "has no __global__ kernel"
        raise UsageError(f"{self.path} {problem}; name one with --entry")

    def cores_of(self, callee: str, key: int | None = None) -> Cores:
        cores = self.kernels.get(_bare(callee), Kernel()).cores
        return cores.get(str(key), cores.get("", UNDECLARED)) if cores else self._needed_cores()

    def _needed_cores(self) -> Cores:
        needs = (it[2].partition(",") for it in self._facts if it[1] == "needs")
        return next(((int(cubes), int(vectors)) for cubes, _, vectors in needs), UNDECLARED)

    def as_program(self, without: Sequence[tuple[int, int]] = ()) -> str:
        self._require_whole()
        pieces, done = [self._ours], 0
        edits = [it for it in self._edits() if not any(start <= it[0] < end for start, end in without)]
        edits += [(start, end, blank(self._text[start:end])) for start, end in without]
        for start, end, text in sorted(edits, key=lambda it: it[:2]):
            pieces += self._text[done:start], text
            done = end
        words = {*re.findall(r"\w+", self.code), *(f"ascheck_{it[1]}" for it in self._facts)}
        declared = library.declarations_for(self._ours.partition(library.PLACE)[2] + self.code)
        program = "".join([*pieces, self._text[done:]]).replace(library.PLACE, declared, 1)
        return program.replace(extras.PLACE, extras.declarations_for(self.code, words), 1)

    def with_main(self, cores: Cores, key: int | None, *, with_host_code: bool = True) -> str:
        """A tiling key can give the entry its template arguments."""
        program, entry = self.as_program(() if with_host_code else self.host_code()), self.entry()
        kernel = self.kernels.get(_bare(entry), Kernel())
        if kernel.parameters and "<" not in entry:
            entry += f"<{', '.join(_template_arguments(entry, kernel.parameters, key))}>"
        entry = self._renamed(entry)
        if kernel.named_at and "::" not in entry.partition("<")[0]:
            entry = qualifier(self.code, kernel.named_at[0]) + entry
        run = f"ascheck::RunEntry({entry}, [](auto... all) {{ ({entry})(all...); }}, {cores[0]}, {cores[1]})"
        return f"{program}\n{_ENTRY_MARKER}int main() {{ {run}; }}\n"

    def _renamed(self, callee: str) -> str:
        name = _bare(callee)
        is_renamed = name in self.kernels and _clashes(name)
        return re.sub(rf"\b{name}\b(?!\s*::)", f"kernel_{name}", callee, count=1) if is_renamed else callee

    def _require_whole(self) -> None:
        if self.complaint:
            raise explain(self.absent + self.complaint)

    def _find_kernels(self) -> dict[str, Kernel]:
        marks = [it.start() for it in self._facts if it[1] == "global"]
        starts = [max(self.code.rfind(it, 0, at) for it in ";{}") + 1 for at in marks]
        kernels: dict[str, Kernel] = {}
        for start, end in zip(starts, [*starts[1:], len(self.code)], strict=False):
            if not (declared := _DECLARATOR.match(self.code, start)):
                continue
            kernel, at = kernels.setdefault(declared[2], Kernel()), declared.start(2)
            kernel.named_at.append(at)
            kernel.is_in_main_file |= self._file_at(at) == str(self.path)
            parameters = declared[1].partition("<")[2].rpartition(">")[0].split(",")
            kernel.parameters = kernel.parameters or [it.strip() for it in parameters if it.strip()]
            for fact in (it for it in self._facts if start <= it.start() < end):
                first, _, second = (it.strip("() \n") for it in fact[2].partition(","))
                if fact[1] == "cores" and fact.start() < at and (first + second).isdecimal():
                    kernel.cores[""] = int(first), int(second)
                elif fact[1] == "task" and (first or not all(kernel.cores.get("", UNDECLARED))):
                    cores = next((it for name, it in _TASK_TYPES.items() if name in second), UNDECLARED)
                    kernel.cores[decimal(first)] = cores
        return kernels

    def _edits(self) -> Iterator[Edit]:
        yield from specialisations.edits(self.code, self._is_users)
        named_at = {at: name for name, it in self.kernels.items() for at in it.named_at}
        for fact in self._facts:
            yield *fact.span(), blank(self._text[fact.start() : fact.end()])
            if fact[1] == "calls":
                callee = self.code[fact.end() : self.code.find("(", fact.end())]
                named_at[fact.end() + callee.find(_bare(callee))] = _bare(callee)
        for launch in _LAUNCH.finditer(self.code):
            start = _callee_start(self.code, launch.start())
            callee = self.code[start : launch.start()]
            cubes, vectors = self.cores_of(callee)
            named_at[start + callee.find(_bare(callee))] = _bare(callee)
            again = self._renamed(re.sub(r"\n(#.*)?", " ", self._text[start : launch.start()]))
            yield start, start, "::ascheck::Launch([&](auto... arguments) -> decltype("
            yield launch.start(), launch.start(1), f"(arguments...)) {{ {again}(arguments...); }}, {cubes}, {vectors}, "
            yield launch.end(1), launch.end(), ")"
        yield from ((at, at, "kernel_") for at, name in named_at.items() if name in self.kernels and _clashes(name))
        yield from ((*it.span(), " ") for it in re.finditer(r"\[aicore\]", self.code))


def decimal(literal: str) -> str:
    """An integer literal in its plain form. Any other text stays."""
    found = re.fullmatch(r"(0[xX][\da-fA-F]+|[1-9]\d*|0)[uUlL]*", literal)
    return str(int(found[1], 0)) if found else literal


def _bare(callee: str) -> str:
    return callee.partition("<")[0].rpartition(":")[2].strip()


def _clashes(name: str) -> bool:
    """A device has no C library, so a kernel may be called `div` or `cos`. Here it gets another name."""
    return hasattr(ctypes.CDLL(None), name)


def _template_arguments(entry: str, parameters: Sequence[str], key: int | None) -> Iterator[str]:
    if key is None and any("=" not in it for it in parameters):
        raise UsageError(
            f"{entry} is a template of {', '.join(parameters)}; give --tiling-key, or --entry '{entry}<...>'"
        )
    for at, it in enumerate(() if key is None else parameters):
        number = f"ascheck::KeyArgument<{key}ULL, {at}>()"
        is_type = it.startswith(("typename", "class"))
        yield (
            f"ascheck::TypeOfId<{number}>::Type" if is_type else f"({it.partition('=')[0].rsplit(None, 1)[0]}){number}"
        )


def _callee_start(code: str, end: int) -> int:
    """Goes back over template arguments and a qualified name."""
    at, depth = len(code[:end].rstrip()), 0
    while at and (depth or code[at - 1] == ">"):
        at -= 1
        depth += {">": 1, "<": -1}.get(code[at], 0)
    at = len(code[:at].rstrip())
    while at and (code[at - 1].isalnum() or code[at - 1] in "_:\\"):
        at -= 1
    return at
