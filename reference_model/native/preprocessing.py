"""Runs the preprocessor. Its output is all that is read of a source, and is the very text that is compiled."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reference_model.native.toolchain import HOST_FUNCTIONS, SEARCH_PATHS, Toolchain, finish
from reference_model.text import decoded
from specs import UsageError

_MARKER = re.compile(r'\n# \d+ "(.*)"( 1(?: 3)?)?')  # 1 where a file is entered, and 3 if it is the system's
_NOT_CODE = re.compile(r"""^#.*|\bR"([^(\s"]*)\((?s:.*?)\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.MULTILINE)
_NO_SUCH_HEADER = re.compile(r"^.*fatal error: (.+): No such file or directory$", re.MULTILINE)
# The vendor's headers that are too many to list, or that a project may have itself, by the one of ours that stands in.
_OF_THE_VENDOR = {
    "kernel_operator.h": (
        r"(basic_api|adv_api|inner_interface|dav_[cm]\d+|impl/(basic_api|adv_api|dav_\w+))/[\w/]+\.h"
        r"|utils/(std|debug|base)/\w+\.h|tiling/template_argument\.h"
        r"|lib/(activation|filter|index|math|normalization|pad|quantization|reduce|select|sort|transpose|utils)/\w+\.h"
        r"|(impl/|interface/|utils/)?kernel_(operator_\w+|struct_\w+|utils_\w+|event|reg|macros|scalar|tpipe_impl)\.h"
    ),
    "acl/acl.h": r"acl/acl_(base|base_rt|rt)\.h",
    "ascheck/operator_base.h": r"(op_common/)?op_kernel/(math|platform)_util\.h",
}
_MOST_ABSENT = 32
_IN_UTF8 = "ascheck-utf8"
# Deep, so that an include which starts with ../ stays within the work folder.
_UNIT_FOLDER = Path("ascheck-unit", *"abcdefgh")
_STAND_INS = Path("ascheck-stand-ins", *"abcdefgh")


@dataclass(frozen=True)
class Preprocessed:
    """If there is a `complaint`, `text` is as far as the preprocessor came.

    `absent` has its errors about headers that it did not find. They were then taken as empty.
    """

    text: str
    complaint: str
    absent: str = ""

    @cached_property
    def _markers(self) -> list[re.Match[str]]:
        return list(_MARKER.finditer(self.text))

    @cached_property
    def places(self) -> list[tuple[int, str]]:
        """Where in the text each stretch of a file begins."""
        return [(it.start() + 1, _unescaped(it[1])) for it in self._markers]

    @cached_property
    def headers(self) -> list[Path]:
        names = dict.fromkeys(it[1] for it in self._markers if it[2])
        return [Path(_unescaped(it)) for it in names]

    @cached_property
    def system_headers(self) -> set[str]:
        return {_unescaped(it[1]) for it in self._markers if it[2] == " 1 3"}


def code_of(text: str) -> str:
    """With spaces in place of literals and of the preprocessor's own lines."""
    return _NOT_CODE.sub(lambda it: " " * len(it[0]), text)


def read_text(path: Path) -> str:
    return _decoded(_contents(path))


def at_its_lines(path: Path) -> str:
    """A file's text, marked so that messages name it as it was given."""
    if "\0" in (text := read_text(path)):
        raise UsageError(f"{path} is not a text file")
    quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
    return f'#line 1 "{quoted}"\n{text}\n\n'


def defining(macros: Mapping[str, object]) -> list[str]:
    return [f"-D{name}={value}" for name, value in macros.items()]


def preprocess(
    tools: Toolchain, unit: str, beside: Path, options: Sequence[str], includes: Sequence[Path] | None
) -> Preprocessed:
    """Quoted includes are looked for in `beside`. With no `includes`, any header that is not found there is empty.

    The compiler reads UTF-8 alone. If a header is in another encoding, it is run again on a view of the folders.
    """
    for folder in includes or ():
        if os.path.isdir(folder) and not os.access(folder, os.X_OK):  # noqa: PTH112 (Path.is_dir can raise)
            raise UsageError(f"cannot read the include folder {folder}")
    (tools.work / _UNIT_FOLDER).mkdir(parents=True, exist_ok=True)
    (tools.work / _UNIT_FOLDER / "ascheck-unit.cpp").write_text(unit, encoding="utf-8", errors="surrogateescape")
    converted: dict[Path, bytes] = {}
    viewed: set[Path] = set()
    while True:
        result = _run(tools, beside, options, includes, _IN_UTF8 if converted else "")
        in_view = {Path("/", *it.parts[1:]) for it in result.headers if it.parts[:1] == (_IN_UTF8,)}
        outside = {it for it in result.headers if it.is_absolute()}
        found = {path: text for path, text in _in_utf8(in_view | outside) if path not in converted}
        if not found and in_view <= viewed:
            break
        converted |= found
        viewed |= in_view
        _make_view(tools.work / _IN_UTF8, converted, viewed)
    for path in (it for it in outside if converted and it.resolve() in converted):
        # A character of GBK can end in a backslash, which joins a comment to the next line.
        if b"\0" in (raw := _contents(path)) or raw.count(b"\\") != converted[path.resolve()].count(b"\\"):
            raise UsageError(f"the compiler would misread {path}; save it as UTF-8, or include it through -I")
    if not converted:
        return result
    complaint, absent = (it.replace(f"{_IN_UTF8}/", "/") for it in (result.complaint, result.absent))
    return Preprocessed(result.text.replace(f'"{_IN_UTF8}/', '"/'), complaint, absent)


def _run(
    tools: Toolchain, beside: Path, options: Sequence[str], includes: Sequence[Path] | None, view: str
) -> Preprocessed:
    def seen(folder: Path | str) -> str:
        return view + os.path.realpath(folder) if view else str(Path(folder).absolute())

    flags = [*options, "-iquote", seen(beside), str(_UNIT_FOLDER / "ascheck-unit.cpp")]
    if includes is None:
        variables = dict.fromkeys(SEARCH_PATHS, "")
        flags += ["-nostdinc", f"-I{_UNIT_FOLDER / 'absent'}"]
        _make_empty(tools.work, finish(tools.start(["-M", "-MG", *flags], variables)).output)
    else:
        given = {name: it.split(os.pathsep) for name in SEARCH_PATHS if (it := os.environ.get(name))}
        variables = {name: os.pathsep.join(map(seen, folders)) for name, folders in given.items()}
        flags += [*tools.header_flags, *(f"-I{seen(it)}" for it in includes)]
    return _past_absent_headers(tools, ["-E", "-fno-working-directory", *flags], variables)


def _past_absent_headers(tools: Toolchain, flags: Sequence[str], variables: Mapping[str, str]) -> Preprocessed:
    """The compiler stops at the first. With a stand-in for each, one message can tell all that the source lacks."""
    folder, absent = tools.work / _STAND_INS, ""
    shutil.rmtree(top := tools.work / _STAND_INS.parts[0], ignore_errors=True)  # an earlier run's
    for _ in range(_MOST_ABSENT):
        ended = finish(tools.start([*flags, "-idirafter", str(_STAND_INS)], variables))
        missing = _NO_SUCH_HEADER.search(ended.complaint)
        if missing and missing[1] == HOST_FUNCTIONS:
            tools.write_host_functions()
            continue
        if not missing or not (path := Path(os.path.normpath(folder / missing[1]))).is_relative_to(top):
            break
        ours = next((name for name, it in _OF_THE_VENDOR.items() if re.fullmatch(it, missing[1])), None)
        absent += f"{missing[0]}\n" * (not ours)
        for place in (folder, path.parent):
            place.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#include "{ours}"\n' if ours else "")
    return Preprocessed(ended.output, ended.complaint, absent)


def _make_empty(work: Path, rule: str) -> None:
    """The compiler's rule for make has each missing header as it was written, and the others by their paths."""
    folder = work / _UNIT_FOLDER / "absent"
    folder.mkdir(exist_ok=True)
    for word in re.findall(r"(?:\\ |[^\s])+", rule.replace("\\\n", " "))[1:]:
        name = word.replace("\\", "")
        path = Path(os.path.normpath(folder / name))
        if path.is_relative_to(work) and not name.startswith("ascheck-"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def _decoded(raw: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return raw.decode("utf-8-sig")  # spares most runs the import of what knows the other encodings
    return decoded(raw)


def _unescaped(name: str) -> str:
    if "\\" not in name:
        return name
    return os.fsdecode(os.fsencode(name).decode("unicode_escape", "replace").encode("latin-1", "replace"))


def _in_utf8(headers: Iterable[Path]) -> Iterator[tuple[Path, bytes]]:
    for path in filter(Path.is_file, headers):
        if not (raw := _contents(path)).isascii() and not raw.endswith(converted := _decoded(raw).encode()):
            yield path.resolve(), converted


def _make_view(root: Path, converted: Mapping[Path, bytes], viewed: Iterable[Path]) -> None:
    """Copies the folders above these headers, with a link for each entry, so that every include resolves alike."""
    inner = {*(it.parent for it in converted), *(it.parent.resolve() for it in viewed)}
    folders = {above for it in inner for above in (it, *it.parents)}
    shutil.rmtree(root, ignore_errors=True)
    for folder in sorted(folders):
        Path(f"{root}{folder}").mkdir()
    for path, text in converted.items():
        Path(f"{root}{path}").write_bytes(text)
    own = folders | converted.keys()
    for folder in folders:
        with suppress(PermissionError):  # a folder on the way need not be one that can be listed
            for entry in set(folder.iterdir()) - own:
                real = Path(os.path.realpath(entry))
                Path(f"{root}{entry}").symlink_to(f"{root}{real}" if real in own else entry)
