"""The system's C++ compiler, the flags that every kernel gets, and the folder that keeps what was built."""

import functools
import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import specs
from reference_model.native.declarations import headers
from reference_model.native.library import library_headers
from specs import UsageError
from specs.schema import Target

OWN_FOLDER = Path(__file__).parent
GENERATED = "ascheck-include"  # relative, so that the preprocessor's output is the same in every run
SEARCH_PATHS = ("CPATH", "CPLUS_INCLUDE_PATH")
_LIBRARY = f"{GENERATED}-library"
# Contraction would fuse a kernel's own scalar arithmetic on some hosts and not on others.
_FLAGS = ("-std=gnu++17", "-w", "-Wno-narrowing", "-ffp-contract=off", "-fno-strict-aliasing", "-fsigned-char")
_CORE_VERSIONS = {1001: 100, 2002: 200, 2201: 220}


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="surrogateescape")).hexdigest()[:32]


@functools.cache
def _digest_of_generators() -> str:
    sources = sorted([*Path(specs.__file__).parent.rglob("*.yaml"), *OWN_FOLDER.glob("*.py")])
    return digest(*(it.read_text(encoding="utf-8") for it in sources))


class Ended(NamedTuple):
    output: str
    remarks: str
    complaint: str  # empty if the compiler ended well


def finish(process: "subprocess.Popen[str]") -> Ended:
    output, remarks = process.communicate()
    complaint = remarks or f"it ended with status {process.returncode}"
    return Ended(output, remarks, complaint if process.returncode else "")


def _write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


class Toolchain:
    """Runs the compiler in `work`, a folder of this run alone within `cache`."""

    def __init__(self, target: Target, cache: Path, work: Path) -> None:
        self.cache, self.work, self._command = cache, work, _compiler()
        _write(work / GENERATED, headers())
        (work / _LIBRARY).symlink_to(self._library_headers())
        chip = [f"-D__NPU_ARCH__={target.npu_arch}", f"-D__CCE_AICORE__={_CORE_VERSIONS[target.npu_arch]}"]
        self.header_flags = [*chip, f"-I{OWN_FOLDER / 'include'}", f"-I{GENERATED}", f"-I{_LIBRARY}"]
        self.identity = self._identity()

    def start(self, arguments: Sequence[str], variables: Mapping[str, str] | None = None) -> "subprocess.Popen[str]":
        environment = {**os.environ, **(variables or {}), "LC_ALL": "C"}
        try:
            return subprocess.Popen(
                [*self._command, *_FLAGS, *arguments], cwd=self.work, env=environment, stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", errors="surrogateescape",
            )  # fmt: skip
        except OSError as error:
            hint = "; if it is a script, check its first line and its line ends" * isinstance(error, FileNotFoundError)
            raise UsageError(f"cannot start the compiler {self._command[0]}: {error.strerror}{hint}") from None

    def _library_headers(self) -> Path:
        """They are many, so the cache keeps them for as long as the specs and the code that writes them stay."""
        if not (folder := self.cache / f"library-{_digest_of_generators()}").is_dir():
            _write(self.work / folder.name, library_headers())
            with suppress(OSError):  # another run has put the same there
                (self.work / folder.name).rename(folder)
        return folder

    def _identity(self) -> str:
        """Asked of the compiler itself, as the command may be a launcher or a script that adds flags."""
        ended = finish(self.start(["-v", "-E", "-x", "c++", os.devnull], dict.fromkeys(SEARCH_PATHS, "")))
        if ended.complaint:
            cause = "\n".join(ended.complaint.splitlines()[-3:])
            raise UsageError(f"the compiler {shlex.join(self._command)} does not work here: {cause}")
        account = ended.remarks.replace(str(self.work), "")
        programs = filter(None, map(shutil.which, [*self._command, *(it for it in account.split() if it[0] == "/")]))
        return digest(self._command, _FLAGS, account, [Path(it).stat().st_mtime_ns for it in programs])


@contextmanager
def toolchain(target: Target) -> Iterator[Toolchain]:
    cache = _cache_folder()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as work:
            yield Toolchain(target, cache, Path(work))
    except OSError as error:
        raise UsageError(f"cannot build in the cache {cache}: {error.strerror}; set ASCHECK_CACHE_DIR") from None


def _compiler() -> list[str]:
    given = os.environ.get("CXX")
    for candidate in [given] if given else ["g++", "c++", "clang++"]:
        try:
            words = shlex.split(candidate)
        except ValueError as error:
            raise UsageError(f"CXX is not a command: {error}") from None
        if words and (found := shutil.which(words[0])):
            return [str(Path(found).absolute()), *words[1:]]
    raise UsageError(f"no C++ compiler was found ({given or 'g++'}); install g++, or set CXX")


def _cache_folder() -> Path:
    if given := os.environ.get("ASCHECK_CACHE_DIR"):
        return Path(given).absolute()
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ascheck").absolute()
    except RuntimeError:
        raise UsageError("there is no home folder for the cache; set ASCHECK_CACHE_DIR") from None
