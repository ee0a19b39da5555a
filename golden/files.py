"""Writes a file so that it is whole or absent, and an older one is never harmed."""

import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from specs import UsageError


def partial_beside(final: Path) -> Path:
    """A new hidden name on the same file system, so that renaming it is one step."""
    return final.with_name(f".{final.name[:64]}.{secrets.token_hex(4)}.partial")


@contextmanager
def replacing(path: Path) -> Iterator[io.FileIO]:
    """A new file beside `path`, which takes its name once the block ends well and the data is on disk."""
    final = path.resolve()
    if final.exists() and not final.is_file():
        raise UsageError(f"cannot write {path}: it is not a regular file")
    partial = partial_beside(final)
    try:
        with io.FileIO(partial, "x+") as file:
            yield file
            os.fsync(file.fileno())
        partial.replace(final)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def write_all(file: io.FileIO, data: bytes | memoryview) -> None:
    """A raw write may stop short, as it does just before a disk fills."""
    rest = memoryview(data).cast("B")
    while rest:
        rest = rest[file.write(rest) :]
