"""A user's source file, as standard C++ with the same lines."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from specs import UsageError

_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL)
_ENTRY = re.compile(r"((?:\b__\w+__\s*(?:\([\d\s,]*\))?\s*|\[aicore\]\s*|\binline\s+)+)void\s+(\w+)\s*\(")
_LAUNCH = re.compile(r"<<<(.*?)>>>(?=\s*\()", re.DOTALL)
_MAIN = re.compile(r"\b(?:int|int32_t)\s+main\s*\(")
_DEFAULT_KIND = (0, 0)


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    entries: dict[str, tuple[int, int]]  # each kernel, with the cube and vector cores of a block if it names them
    has_main: bool

    def choose_entry(self, entry: str | None) -> str:
        if entry is None and len(self.entries) != 1:
            found = f"has the kernels {', '.join(self.entries)}" if self.entries else "has no __global__ kernel"
            raise UsageError(f"{self.path} {found}; name one with --entry")
        return entry or next(iter(self.entries))

    def translation_unit(self, entry: str | None, kind: tuple[int, int] | None = None) -> str:
        """With an entry, a main of ours runs it. Without, the source's own main does."""
        quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(self.path))
        head = "#define main ascheck_unused_main\n" if entry else ""
        tail = ""
        if entry:
            cubes, vectors = kind or self.entries.get(entry.partition("<")[0].strip(), _DEFAULT_KIND)
            tail = '\n#undef main\n#include "ascheck/launch.h"\n#line 1 "--entry"\n'
            tail += f"int main() {{ ascheck::RunEntry({entry}, {cubes}, {vectors}); }}"
        return f'{head}#line 1 "{quoted}"\n{self.text}\n{tail}\n'


def read_source(path: Path) -> Source:
    try:
        text = _decoded(path.read_bytes()).replace("\r\n", "\n")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if "\0" in text:
        raise UsageError(f"{path} is not a text file")
    code = _NOT_CODE.sub(lambda it: re.sub(r"[^\n]", " ", it[0]), text)
    entries = {name: _kind(marks) for marks, name in _ENTRY.findall(code) if "__global__" in marks}
    for launch in reversed(list(_LAUNCH.finditer(code))):
        start = _callee_start(code, launch.start())
        callee = text[start : launch.start()]
        cubes, vectors = entries.get(callee.partition("<")[0].rpartition(":")[2].strip(), _DEFAULT_KIND)
        call = f"::ascheck::Launch([&](auto... arguments) {{ {callee}(arguments...); }}, {cubes}, {vectors}, "
        text = f"{text[:start]}{call}{text[launch.start(1) : launch.end(1)]}){text[launch.end() :]}"
    return Source(path, text.replace("[aicore]", " " * 8), entries, bool(_MAIN.search(code)))


def _decoded(raw: bytes) -> str:
    # A GBK character can end in a backslash, which would join a comment to the next line.
    for encoding in ("utf-16",) if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else ("utf-8-sig", "gb18030"):
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return raw.decode("latin-1")


def _kind(marks: str) -> tuple[int, int]:
    if mix := re.search(r"__mix__\s*\(\s*(\d+)\s*,\s*(\d+)", marks):
        return int(mix[1]), int(mix[2])
    return int("__cube__" in marks), int("__vector__" in marks)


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
