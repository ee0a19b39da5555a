"""A user's source file, as standard C++ with the same lines."""

import ctypes
import os
import re
from dataclasses import dataclass
from pathlib import Path

from specs import UsageError

_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL)
_ENTRY = re.compile(r"((?:\b__\w+__\s*(?:\([\d\s,]*\))?\s*|\[aicore\]\s*|\binline\s+)+)void\s+(\w+)\s*\(")
_TEMPLATE = re.compile(r"\btemplate\s*<([^;{}]*)>\s*(?:extern\s*)?$")
_LAUNCH = re.compile(r"<<<(.*?)>>>(?=\s*\()", re.DOTALL)
_MAIN = re.compile(r"\b(?:int|int32_t)\s+main\s*\(")
_DEFAULT_KIND = (0, 0)
_RENAMED = "kernel_"


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    entries: dict[str, tuple[int, int]]  # each kernel, with the cube and vector cores of a block if it names them
    has_main: bool
    templates: dict[str, str]  # the template parameters of each kernel that has them
    bodies: dict[str, str]
    renamed: set[str]

    def choose_entry(self, entry: str | None, key: int | None = None) -> str:
        """With its template arguments, which a tiling key can give."""
        if entry is None and len(self.entries) != 1:
            found = f"has the kernels {', '.join(self.entries)}" if self.entries else "has no __global__ kernel"
            raise UsageError(f"{self.path} {found}; name one with --entry")
        entry = entry or next(iter(self.entries))
        entry = _RENAMED * (entry.partition("<")[0] in self.renamed) + entry
        parameters = [it.strip() for it in self.templates.get(entry, "").split(",") if it.strip()]
        if key is None or not parameters:
            if any("=" not in it for it in parameters):
                raise UsageError(
                    f"{entry} is a template of {', '.join(parameters)}; give --tiling-key, or --entry '{entry}<...>'"
                )
            return entry + "<>" * bool(parameters)
        numbers = [f"ascheck::KeyArgument<{key}ULL, {at}>()" for at in range(len(parameters))]
        arguments = (
            f"ascheck::TypeOfId<{number}>::Type"
            if it.startswith(("typename", "class"))
            else f"({it.partition('=')[0].rsplit(None, 1)[0]}){number}"
            for it, number in zip(parameters, numbers, strict=True)
        )
        return f"{entry}<{', '.join(arguments)}>"

    def kind_of(self, entry: str, key: int | None) -> tuple[int, int]:
        name = entry.partition("<")[0].strip()
        keyed = re.search(rf"KERNEL_TASK_TYPE\s*\(\s*{key}[uUlL]*\s*,\s*(\w+)", self.bodies.get(name, ""))
        return _task_type(keyed[1]) if keyed else self.entries.get(name, _DEFAULT_KIND)

    def translation_unit(self, entry: str | None, kind: tuple[int, int] = _DEFAULT_KIND, prelude: str = "") -> str:
        """With an entry, a main of ours runs it. Without, the source's own main does."""
        quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(self.path))
        head = tail = ""
        if entry:
            head = f'#include "kernel_operator.h"\n#include "acl/acl.h"\n#line 1 "--tiling-header"\n{prelude}\n'
            head += "#define main ascheck_unused_main\n"
            tail = (
                f'\n#undef main\n#line 1 "--entry"\nint main() {{ ascheck::RunEntry({entry}, {kind[0]}, {kind[1]}); }}'
            )
        return f'{head}#line 1 "{quoted}"\n{self.text}\n{tail}\n'


def read_source(path: Path) -> Source:
    try:
        text = decoded(path.read_bytes()).replace("\r\n", "\n")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if "\0" in text:
        raise UsageError(f"{path} is not a text file")
    text, renamed = _without_clashes(text)
    code = code_of(text)
    kernels = [it for it in _ENTRY.finditer(code) if "__global__" in it[1]]
    bodies = {
        it[2]: code[it.end() : end]
        for it, end in zip(kernels, [*(it.start() for it in kernels[1:]), None], strict=False)
    }
    entries = {it[2]: _kind(it[1], bodies[it[2]]) for it in kernels}
    templates = {
        it[2]: head[1] for it in kernels if (head := _TEMPLATE.search(code, max(it.start() - 2000, 0), it.start()))
    }
    for launch in reversed(list(_LAUNCH.finditer(code))):
        start = _callee_start(code, launch.start())
        callee = text[start : launch.start()]
        cubes, vectors = entries.get(callee.partition("<")[0].rpartition(":")[2].strip(), _DEFAULT_KIND)
        call = f"::ascheck::Launch([&](auto... arguments) {{ {callee}(arguments...); }}, {cubes}, {vectors}, "
        text = f"{text[:start]}{call}{text[launch.start(1) : launch.end(1)]}){text[launch.end() :]}"
    return Source(
        path, text.replace("[aicore]", " " * 8), entries, bool(_MAIN.search(code)), templates, bodies, renamed
    )


def _without_clashes(text: str) -> tuple[str, set[str]]:
    """A device has no C library, so a kernel may be called `div` or `cos`. Here it gets another name."""
    library = ctypes.CDLL(None)
    names = {it[2] for it in _ENTRY.finditer(code_of(text)) if "__global__" in it[1] and hasattr(library, it[2])}
    for name in names:
        uses = rf"(\bvoid\s+|ICPU_RUN_KF\(\s*)(?={name}\b)|\b(?={name}\s*(?:<[^;(){{}}]*>)?\s*<<<)"
        text = re.sub(uses, rf"\g<0>{_RENAMED}", text)
    return text, names


def code_of(text: str) -> str:
    """With spaces in place of comments and literals."""
    return _NOT_CODE.sub(lambda it: re.sub(r"[^\n]", " ", it[0]), text)


def decoded(raw: bytes) -> str:
    # A GBK character can end in a backslash, which would join a comment to the next line.
    for encoding in ("utf-16",) if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else ("utf-8-sig", "gb18030"):
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return raw.decode("latin-1")


def _kind(marks: str, body: str) -> tuple[int, int]:
    if mix := re.search(r"__mix__\s*\(\s*(\d+)\s*,\s*(\d+)", marks):
        return int(mix[1]), int(mix[2])
    if task := re.search(r"KERNEL_TASK_TYPE_DEFAULT\s*\(\s*(\w+)", body):
        return _task_type(task[1])
    return int("__cube__" in marks), int("__vector__" in marks)


def _task_type(name: str) -> tuple[int, int]:
    if mixed := re.search(r"MIX_AIC_1_([12])$", name):
        return 1, int(mixed[1])
    return int("_AIC_" in name), int("_AIV_" in name)


def _callee_start(code: str, end: int) -> int:
    """Goes back over template arguments and a qualified name."""
    at, depth = len(code[:end].rstrip()), 0
    while at and (depth or code[at - 1] == ">"):
        at -= 1
        depth += {">": 1, "<": -1}.get(code[at], 0)
    at = len(code[:at].rstrip())
    while at and (code[at - 1].isalnum() or code[at - 1] in "_:"):
        at -= 1
    return at
