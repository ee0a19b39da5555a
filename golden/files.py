"""Decides whether a path may be written, and writes a file so that it is whole or absent."""

import io
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from specs import UsageError


def user_path(text: str) -> Path:
    """With the `~` that a shell leaves alone within an argument. `~x` stays as it is if there is no such user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises then)


def require_writable(
    outputs: Iterable[Path | None],
    inputs: Iterable[Path | None] = (),
    is_read: Callable[[Path], bool] = lambda _: True,
) -> None:
    """Refuses an output that is an input or another output, holds one, or would replace a file in an input folder.

    Both may be files or folders, and None stands for one that was not asked for. Links and other spellings of a path
    are seen through. In an input folder a new file is allowed, and so is an old one that `is_read` denies.
    """
    sources = [it for it in inputs if it and os.path.exists(it)]  # noqa: PTH110 (Path.exists raises on a long name)
    written: list[Path] = []
    for output in filter(None, outputs):
        final = _destination(output)
        for other in written:
            if _lies_in(output, other) or _lies_in(other, output):
                raise UsageError(f"{output} would be written over: {other} is an output too")
        for source in sources if final.exists() else ():
            if _lies_in(source, output):
                raise UsageError(f"{output} would be written over, and with it the input {source}")
            place, is_folder = _identity(final), final.is_dir()
            for file in filter(is_read, _files_in(source)):
                if _lies_in(file, final) if is_folder else _identity(file) == place:
                    raise UsageError(f"{output} would be written over, and with it the input {file}")
        written.append(output)


def _destination(path: Path) -> Path:
    try:
        final = Path(os.path.realpath(path))
        with suppress(FileNotFoundError):
            final.stat()  # fails on a loop of links, or on too long a name
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    return final


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return path
    return status.st_dev, status.st_ino


def _lies_in(path: Path, other: Path) -> bool:
    """Whether `path` is `other`, or lies below it."""
    real = Path(os.path.realpath(path))
    return _identity(Path(os.path.realpath(other))) in map(_identity, (real, *real.parents))


def _files_in(folder: Path) -> Iterator[Path]:
    seen = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        if (place := _identity(Path(parent))) in seen:  # a loop of links
            folders.clear()
        else:
            seen.add(place)
            yield from (Path(parent, it) for it in files)


def partial_beside(final: Path) -> Path:
    """A new hidden name on the same file system, so that renaming it is one step."""
    return final.with_name(f".{final.name[:48]}.{secrets.token_hex(4)}.partial")


@contextmanager
def replacing(path: Path) -> Iterator[io.FileIO]:
    """A new file beside `path`, which takes its name once the block ends well and the data is on disk."""
    final = _destination(path)
    if final.exists() and not final.is_file():
        raise UsageError(f"cannot write {path}: it is not a regular file")
    if final.exists() and not os.access(final, os.W_OK):  # a rename would not heed that
        raise UsageError(f"cannot write {path}: it is write-protected")
    partial = partial_beside(final)
    try:
        with io.FileIO(partial, "x+") as file:
            with suppress(OSError):  # there is no old file, or the file system has no modes
                shutil.copymode(final, partial)
            yield file
            os.fsync(file.fileno())
        partial.replace(final)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        write_all(file, data)


def write_all(file: io.FileIO, data: bytes | memoryview) -> None:
    """A raw write may stop short, as it does just before a disk fills."""
    rest = memoryview(data).cast("B")
    while rest:
        rest = rest[file.write(rest) :]
