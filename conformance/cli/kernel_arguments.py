"""The ARGs of `ascheck run`: buffers from and to files, and numbers."""

import io
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from golden.arrays import format_of, read_buffer
from golden.files import user_path
from reference_model.machine.core import MAX_BUFFER_BYTES
from reference_model.native.running import Named
from reference_model.numerics.formats import Array, Bytes
from specs import UsageError

_FORMS = "in:FILE, out:FILE:BYTES, inout:FILE, scratch:BYTES, tiling or a number"


@dataclass(frozen=True)
class Argument:
    """`value` goes to the kernel. An output that was read from a .npy file keeps the type and shape of `like`."""

    value: Any
    input: Path | None = None
    output: Path | None = None
    like: Array | None = None

    def contents(self) -> bytes:
        data: Bytes = self.value.array
        if self.like is None:
            return data.tobytes()
        stream = io.BytesIO()
        np.save(stream, data.view(self.like.dtype.newbyteorder("=")).reshape(self.like.shape))
        return stream.getvalue()


def parse_argument(at: int, text: str) -> Argument:
    kind, _, rest = text.partition(":")
    name = f"{kind}{at + 1}"
    if kind in ("in", "inout") and rest:
        path = user_path(rest)
        data, has_header = _read(path)
        if kind == "in":
            return Argument(Named(name, data), input=path)
        return Argument(Named(name, data), output=path, like=np.load(path, mmap_mode="r") if has_header else None)
    file, _, size = rest.rpartition(":")
    if (kind, bool(file)) in (("out", True), ("scratch", False)):
        count = number_in(size)
        if not isinstance(count, int) or not 0 <= count <= MAX_BUFFER_BYTES:
            raise UsageError(f"the size in '{text}' must be a whole number of bytes, at most {MAX_BUFFER_BYTES}")
        if format_of(file) != "raw":
            raise UsageError(f"{file} needs a type, and out: gives only bytes; name a .bin file, or use inout:FILE.npy")
        buffer = Named(name, np.zeros(count, np.uint8), filled=False, expected=bool(file))
        return Argument(buffer, output=user_path(file) if file else None)
    if (number := number_in(text)) is None:
        raise UsageError(f"argument {at + 1} is '{text}'; allowed: {_FORMS}")
    return Argument(number)


def _read(path: Path) -> tuple[Bytes, bool]:
    """The bytes of the elements, and whether the file has more than those."""
    try:
        if (size := path.stat().st_size) or format_of(path) != "raw":
            data = read_buffer(path)[0]
            return data, data.size != size
        # A buffer may be empty, or come from a pipe.
        with path.open("rb") as file:
            pieces = iter(lambda: file.read(1 << 20), b"")
            return np.frombuffer(bytearray().join(islice(pieces, (MAX_BUFFER_BYTES >> 20) + 1)), np.uint8), False
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def number_in(text: str) -> int | float | None:
    for parse in (int, lambda it: int(it, 0), float):
        try:
            number: int | float = parse(text)
        except ValueError:
            continue
        return number
    return None
