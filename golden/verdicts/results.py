"""The files that a run left, in a folder or an archive. An archive is read in place and never unpacked."""

import io
import lzma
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
from itertools import islice
from pathlib import Path

from golden.arrays import FORMATS
from golden.files import write_all
from golden.verdicts import journal
from specs import UsageError

MAX_ARCHIVE_BYTES = 16 << 30
MAX_ARCHIVE_FILES = 2_000_000
MAX_FILE_BYTES = (1 << 30) + 4096
_DEEPEST_FOLDER = 8
_CHUNK = 1 << 20
_DAMAGE = (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError)
# An export's own data, the logs, and what macOS adds to an archive.
_NO_RESULT = re.compile(r"(^|/)(cases/[^/]+/(input|golden)/|logs/|\._)[^/]*$")
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|gz|bz2|xz|zst|7z|rar)$", re.IGNORECASE)

Read = Callable[[], bytes]


@dataclass
class Results:
    """`files` is by "ID/NAME.suffix", with the suffix in lower case. `others` cannot be results of this run."""

    journal: journal.Journal
    files: dict[str, Read] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)


@contextmanager
def open_results(path: Path, digest: str) -> Iterator[Results]:
    with ExitStack() as stack:
        try:
            if path.is_dir():
                members = _in_folder(path / "results" if (path / "results").is_dir() else path)
            elif path.exists() and not path.is_file():
                raise UsageError(f"{path} is neither a folder nor a regular file")
            elif tarfile.is_tarfile(path):  # first, since a tar that ends with a zip looks like one
                members = _in_tar(path, stack.enter_context(tempfile.TemporaryFile(buffering=0)))
            elif zipfile.is_zipfile(path):
                members = _in_zip(stack.enter_context(zipfile.ZipFile(path)))
            else:
                raise UsageError(f"{path} is neither a folder nor a tar or zip archive; for two arrays, pass --dtype")
            found = list(islice(members, MAX_ARCHIVE_FILES + 1))
            if len(found) > MAX_ARCHIVE_FILES:
                raise UsageError(f"{path} holds more than {MAX_ARCHIVE_FILES} files")
            yield _one_run([(name.replace("\\", "/"), read) for name, read in found], digest)
        except _DAMAGE as error:
            place = getattr(error, "filename", None) or path
            raise UsageError(f"cannot read {place}: {getattr(error, 'strerror', None) or error}") from None


def _folders_with(name: str, members: list[tuple[str, Read]]) -> list[tuple[str, Read]]:
    return [(it.removesuffix(name), read) for it, read in members if it.rpartition("/")[2] == name]


def _one_run(members: list[tuple[str, Read]], digest: str) -> Results:
    """The results may lie at any depth. Where there is a journal, only those beside it count."""
    if len(exports := _folders_with("manifest.json", members)) == 1:
        members = [it for it in members if it[0].startswith(f"{exports[0][0]}results/")] or members
    journals = _folders_with(journal.NAME, members)
    if len(journals) > 1:
        places = " and ".join(f"{folder}{journal.NAME}" for folder, _ in journals[:2])
        raise UsageError(f"the results hold a journal twice, as {places}; give the results folder of one run")
    results = Results(journal.read_journal(journals[0][1](), digest) if journals else journal.Journal())
    for name, read in members:
        *folders, file = name.split("/")
        if file == journal.NAME or _NO_RESULT.search(name):
            continue
        stem, suffix = os.path.splitext(file)  # noqa: PTH122 (a Path for each file is slow)
        is_placed = folders and (not journals or name == f"{journals[0][0]}{folders[-1]}/{file}")
        if not is_placed or suffix.lower() not in FORMATS:
            results.others.append(name)
        elif results.files.setdefault(key := f"{folders[-1]}/{stem}{suffix.lower()}", read) is not read:
            raise UsageError(f"the results hold {key} twice; give the results folder of one run")
    if not results.files and not journals and (inner := next(filter(_ARCHIVE.search, results.others), None)):
        raise UsageError(f"the results hold no output, but the archive {inner}; give that archive itself")
    return results


def _require_file_limit(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UsageError(f"{name} has {size} bytes; the limit is {MAX_FILE_BYTES}")


def _require_archive_limit(size: int) -> None:
    if size > MAX_ARCHIVE_BYTES:
        raise UsageError(f"the archive expands past {MAX_ARCHIVE_BYTES} bytes")


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path for each file is slow)
        _require_file_limit(path, os.fstat(file.fileno()).st_size)
        return file.readall()


def _in_folder(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, Read]]:
    for entry in list(os.scandir(folder)):
        if entry.is_file():
            yield prefix + entry.name, partial(_read, entry.path)
        elif entry.is_dir() and prefix.count("/") < _DEEPEST_FOLDER:
            yield from _in_folder(entry.path, f"{prefix}{entry.name}/")


def _in_zip(archive: zipfile.ZipFile) -> Iterator[tuple[str, Read]]:
    _require_archive_limit(sum(it.file_size for it in archive.infolist()))
    for member in archive.infolist():
        _require_file_limit(member.filename, member.file_size)
        if not member.is_dir():
            yield member.filename, partial(archive.read, member)


def _in_tar(path: Path, spool: io.FileIO) -> Iterator[tuple[str, Read]]:
    """A compressed tar cannot be read out of order, so the contents go end to end into one nameless file."""
    places: dict[str, tuple[int, int]] = {}
    with tarfile.open(path) as archive:
        for member in archive:
            _require_archive_limit(spool.tell() + member.size)
            _require_file_limit(member.name, member.size)
            if member.isfile() and (contents := archive.extractfile(member)):
                places[member.name] = member.size, spool.tell()
                while chunk := contents.read(_CHUNK):
                    _keep(spool, chunk)
            if place := places.get(member.linkname if member.islnk() else member.name):
                yield member.name, partial(os.pread, spool.fileno(), *place)
        while archive.fileobj.read(_CHUNK):  # the checksum comes last, after the tar's own end
            _require_archive_limit(archive.fileobj.tell())


def _keep(spool: io.FileIO, data: bytes) -> None:
    try:
        write_all(spool, data)
    except OSError as error:
        raise UsageError(
            f"cannot keep the archive's contents in {tempfile.gettempdir()}: {error.strerror}; "
            "set TMPDIR to a folder with room"
        ) from None
