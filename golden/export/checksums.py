"""Tells what `export` wrote from what a user has added or mended since, so that a new export deletes none of that."""

import json
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from specs import UsageError

MANIFEST = "manifest.json"
MANIFEST_START = '{"format": "ascendc-conformance export", "format_version": 1'
_KEY = b', "crc32": '
_BUILT = re.compile(r"build/(npu|sim|cpu)-[^/]+/[kx]\d+_\w+/(host|whole|[^/]+\.so)")
_COPIED = ("CMakeLists.txt", "README.md", "device.h", "host.cpp", "model.cpp", "run.sh", "staging.h")
_GENERATED = re.compile(
    r"manifest\.json|settings\.sh|(kernels|plans)/[kx]\d+_\w+\.\w+|cases/[^/]+/(input|golden)/[^/]+"
)
_COPYING_SECONDS = 0.1


def _files_in(folder: Path | os.DirEntry[str], prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """A link counts as a file, and so does a folder at the top that no export has."""
    for entry in sorted(os.scandir(folder), key=lambda it: it.name):
        if entry.is_dir(follow_symlinks=False) and (prefix or entry.name in ("build", "cases", "kernels", "plans")):
            yield from _files_in(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry


def _checksum(file: os.DirEntry[str]) -> int:
    with open(file, "rb", buffering=0) as opened:  # noqa: PTH123 (a Path for each file is slow)
        return zlib.crc32(opened.readall())


def add_checksums(folder: Path) -> None:
    """Ends the manifest with the checksum of each file. Its own is that of the text before them."""
    head = (folder / MANIFEST).read_bytes().removesuffix(b"}\n")
    sums = {name: _checksum(it) for name, it in _files_in(folder)} | {MANIFEST: zlib.crc32(head)}
    (folder / MANIFEST).write_bytes(head + _KEY + json.dumps(sums, indent=0).encode() + b"}\n")


def require_replaceable(folder: Path) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    manifest = (folder / MANIFEST).read_bytes() if (folder / MANIFEST).is_file() else b""
    if not manifest.startswith(MANIFEST_START.encode()):
        raise UsageError(f"{folder} exists and is no export, so it is left alone")
    head, has_sums, tail = manifest.partition(_KEY)
    sums = {name.decode(errors="replace"): int(it) for name, it in re.findall(rb'"(.+)": (\d{1,10})', tail)}
    # An export with no checksums wrote these files last, so whatever is newer has been changed.
    times = [(folder / it).stat().st_mtime for it in _COPIED if (folder / it).exists()]
    written = min(times, default=(folder / MANIFEST).stat().st_mtime) + _COPYING_SECONDS
    for name, file in _files_in(folder):
        is_ours = name in sums if has_sums else name in _COPIED or _GENERATED.fullmatch(name)
        if _BUILT.fullmatch(name):
            continue
        if not is_ours or not file.is_file(follow_symlinks=False):
            raise UsageError(f"{folder} holds {name}, which a new export would delete; move that away first")
        if (
            sums[name] != (zlib.crc32(head) if name == MANIFEST else _checksum(file))
            if has_sums
            else file.stat().st_mtime > written
        ):
            raise UsageError(f"{folder / name} has changed since the export; move it away first, or give a new folder")
