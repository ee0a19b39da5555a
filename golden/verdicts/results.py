"""The files that a run left, in a folder or an archive. An archive is read in place and never unpacked."""

import io
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from specs import UsageError

MAX_ARCHIVE_BYTES = 16 << 30
MAX_ARCHIVE_FILES = 2_000_000
MAX_FILE_BYTES = (1 << 30) + 4096
_JOURNAL = "journal.txt"
_DAMAGE = (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, RuntimeError)


@dataclass
class Results:
    """`files` is by "ID/NAME.suffix". `states` has the journal's last word on each case, and its detail."""

    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    states: dict[str, tuple[str, str]] = field(default_factory=dict)
    ran_on: str = ""

    def add(self, name: str, size: int, read: Callable[[], bytes]) -> None:
        parts = name.replace("\\", "/").split("/")
        key = _JOURNAL if parts[-1] == _JOURNAL else "/".join(parts[-2:])
        _require_file_limit(name, size)
        if key in self.files and key.endswith((_JOURNAL, ".bin", ".npy")):
            raise UsageError(f"the results hold {key} twice; give the results folder of one run")
        if parts[-2:-1] != ["logs"]:
            self.files[key] = read

    def read_journal(self, digest: str) -> None:
        if _JOURNAL not in self.files:
            return
        lines = io.StringIO(self.files.pop(_JOURNAL)().decode(errors="replace"))
        heading = lines.readline().split()
        if heading[:2] != ["export", digest]:
            raise UsageError("the journal is from an export of another golden file; its digest differs")
        self.ran_on = " ".join(heading[2:])
        for line in lines:
            if found := re.match(r"(\S+) (\S+) ?(.*)", line):
                self.states[found[2]] = found[1], found[3].strip()


@contextmanager
def open_results(path: Path, digest: str) -> Iterator[Results]:
    results = Results()
    with ExitStack() as stack:
        try:
            if path.is_dir():
                _add_folder(results, path / "results" if (path / "results").is_dir() else path)
            elif zipfile.is_zipfile(path):
                _add_zip(results, stack.enter_context(zipfile.ZipFile(path)))
            elif tarfile.is_tarfile(path):
                _add_tar(results, path, stack.enter_context(tempfile.TemporaryFile()))
            else:
                raise UsageError(f"{path} is neither a folder nor a tar or zip archive; for two arrays, pass --dtype")
            results.read_journal(digest)
            yield results
        except _DAMAGE as error:
            raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path for each file is slow)
        _require_file_limit(path, os.fstat(file.fileno()).st_size)
        return file.readall()


def _add_folder(results: Results, folder: Path) -> None:
    for entry in list(os.scandir(folder)):
        for file in list(os.scandir(entry)) if entry.is_dir() else [entry]:
            if file.is_file():
                results.add(file.name if file is entry else f"{entry.name}/{file.name}", 0, partial(_read, file.path))


def _require_file_limit(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UsageError(f"{name} has {size} bytes; the limit is {MAX_FILE_BYTES}")


def _require_within_limits(size: int, count: int) -> None:
    if size > MAX_ARCHIVE_BYTES or count > MAX_ARCHIVE_FILES:
        raise UsageError(f"the archive expands past {MAX_ARCHIVE_BYTES} bytes or {MAX_ARCHIVE_FILES} files")


def _add_zip(results: Results, archive: zipfile.ZipFile) -> None:
    members = [it for it in archive.infolist() if not it.is_dir()]
    _require_within_limits(sum(it.file_size for it in members), len(members))
    for member in members:
        results.add(member.filename, member.file_size, partial(archive.read, member))


def _add_tar(results: Results, path: Path, spool: IO[bytes]) -> None:
    """A compressed tar cannot be read out of order, so the contents go end to end into one nameless file."""

    def read(start: int, size: int) -> bytes:
        spool.seek(start)
        return spool.read(size)

    with tarfile.open(path, "r|*") as archive:
        for count, member in enumerate(archive):
            _require_within_limits(spool.tell() + member.size, count)
            if member.isfile() and (contents := archive.extractfile(member)):
                results.add(member.name, member.size, partial(read, spool.tell(), member.size))
                spool.write(contents.read())
