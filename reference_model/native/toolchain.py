"""The system's C++ compiler, the flags that every kernel gets, and the folder that keeps what was built."""

import functools
import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import specs
from reference_model.execution import binding
from reference_model.native.declarations import headers
from reference_model.native.host_functions import tiling_api
from reference_model.native.library import library_headers
from specs import UsageError
from specs.schema import Target

OWN_FOLDER = Path(__file__).parent
GENERATED = "ascheck-include"  # relative, so that the preprocessor's output is the same in every run
SEARCH_PATHS = ("CPATH", "CPLUS_INCLUDE_PATH")
HOST_FUNCTIONS = "ascheck/host/functions.h"
_LIBRARY = f"{GENERATED}-library"
# Contraction would fuse a kernel's own scalar arithmetic on some hosts and not on others.
_FLAGS = ("-std=gnu++17", "-w", "-Wno-narrowing", "-ffp-contract=off", "-fno-strict-aliasing", "-fsigned-char")
_SOURCES = (".yaml", ".py", ".h", ".cpp")
_CORE_VERSIONS = {1001: 100, 2002: 200, 2201: 220}


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="surrogateescape")).hexdigest()[:32]


@functools.cache
def own_code() -> str:
    """The digest of our headers and runtime, and of the specs and the code that the other headers come from."""
    folders = (it for top in (Path(specs.__file__).parent, OWN_FOLDER) for it in os.walk(top))
    files = [f"{folder}/{it}" for folder, _, names in folders for it in names if it.endswith(_SOURCES)]
    hashed = hashlib.sha256()
    for it in [*sorted(files), binding.__file__]:
        hashed.update(Path(it).read_bytes())
    return hashed.hexdigest()[:32]


class Ended(NamedTuple):
    output: str
    remarks: str
    complaint: str  # empty if the compiler ended well


def finish(process: "subprocess.Popen[str]") -> Ended:
    output, remarks = process.communicate()
    complaint = remarks or f"it ended with status {process.returncode}"
    return Ended(output, remarks, complaint if process.returncode else "")


def _write(folder: Path, files: Mapping[str, str]) -> None:
    """Hundreds of headers have the same text, and a link is made far quicker than a file."""
    for inner in {it.rpartition("/")[0] for it in files}:
        (folder / inner).mkdir(parents=True, exist_ok=True)
    written: dict[str, str] = {}
    for name, text in files.items():
        if (first := written.setdefault(text, name)) == name:
            (folder / name).write_text(text, encoding="utf-8")
        else:
            os.link(f"{folder}/{first}", f"{folder}/{name}")


class Toolchain:
    """Runs the compiler in `work`, a folder of this run alone within `cache`."""

    def __init__(self, target: Target, cache: Path, work: Path) -> None:
        self.cache, self.work, self._command = cache, work, _compiler()
        self._asked = self.start(["-v", "-E", "-x", "c++", os.devnull], dict.fromkeys(SEARCH_PATHS, ""))
        for name in (GENERATED, _LIBRARY):
            (work / name).symlink_to(cache / f"{name}-{own_code()}")
        self._keep(GENERATED, lambda: library_headers() | headers())
        chip = [f"-D__NPU_ARCH__={target.npu_arch}", f"-D__CCE_AICORE__={_CORE_VERSIONS[target.npu_arch]}"]
        self.header_flags = [*chip, f"-I{OWN_FOLDER / 'include'}", f"-I{GENERATED}", f"-I{_LIBRARY}"]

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

    def write_host_functions(self) -> None:
        """This header is slow to make, and few sources include it."""
        self._keep(_LIBRARY, lambda: {HOST_FUNCTIONS: tiling_api()})

    def _keep(self, link: str, files: Callable[[], Mapping[str, str]]) -> None:
        """The cache has the generated headers for as long as the specs and the code that writes them stay."""
        if not (folder := (self.work / link).readlink()).is_dir():
            _write(self.work / folder.name, files())
            with suppress(OSError):  # another run has put the same there
                (self.work / folder.name).rename(folder)

    @functools.cached_property
    def identity(self) -> str:
        """Asked of the compiler itself, as the command may be a launcher or a script that adds flags."""
        ended = finish(self._asked)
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
            tools = Toolchain(target, cache, Path(work))
            try:
                yield tools
            finally:
                _ = tools.identity  # a compiler that does not work is the cause of any other error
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
