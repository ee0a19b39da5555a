"""Arrays in files. The suffix gives the format, for every command, in reading and in writing."""

import io
from pathlib import Path
from typing import Literal

import numpy as np

from golden.files import write_file
from golden.value_lists import list_text, parse_values
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Bytes
from reference_model.text import decoded
from specs import UsageError, get_dtype
from specs.schema import DType

Format = Literal["raw", "npy", "text"]
FORMATS: dict[str, Format] = {".bin": "raw", ".npy": "npy", ".txt": "text", ".csv": "text", ".tsv": "text"}
# Taken as raw, their headers would pass for elements.
_CONTAINERS = (".npz", ".pt", ".pth", ".pkl", ".safetensors", ".mat", ".h5", ".xlsx", ".xls", ".json", ".zip", ".gz")
MAX_FILE_BYTES = 1 << 30
MAX_TEXT_BYTES = 1 << 24
_NPY_MAGIC = b"\x93NUMPY"


def format_of(name: Path | str) -> Format:
    """A file with an unknown suffix is raw: headerless and little-endian."""
    return FORMATS.get(Path(name).suffix.lower(), "raw")


def read_array(path: Path, dtype: DType) -> Array:
    return decode_array(_contents(path), path, dtype)


def read_buffer(path: Path) -> tuple[Bytes, DType]:
    """The bytes of a file's elements where no type is asked for, and their type. That of a raw file is uint8."""
    data = _contents(path)
    if format_of(path) == "text":
        raise UsageError(f"{path} is text, and the type of its values is not known here; give a .bin or .npy file")
    values = _stored(data, path)
    if values.dtype.kind not in "biufcV" or values.dtype.names:
        raise UsageError(f"{path} holds {values.dtype}, not numbers")
    try:
        dtype = formats.dtype_of(values)
    except UsageError:
        dtype = get_dtype("uint8_t")
    return values.view(np.uint8).copy(), dtype


def decode_array(data: bytes, name: Path | str, dtype: DType) -> Array:
    """The elements of a file with this name and these contents, flat and in the host's byte order."""
    if format_of(name) == "text":
        try:
            return parse_values(decoded(data), dtype, is_csv=Path(name).suffix.lower() == ".csv")
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from None
    values, wanted = _stored(data, name), formats.numpy_type(dtype)
    # NumPy saves the types of ml_dtypes as untyped bytes, and people keep them in integers too.
    as_bits = wanted.kind == "V" and values.itemsize == wanted.itemsize and values.dtype.names is None
    if values.dtype == wanted or (as_bits and (values.dtype.kind == "V" or values.dtype == np.uint16)):
        return values.view(wanted)
    if values.dtype == np.uint8:
        if values.size % dtype.size_of(1):
            raise UsageError(f"{name} has {values.size} bytes, which is no whole number of {dtype.name} elements")
        return formats.unpack(values, dtype)
    if dtype.bits == 4 and values.dtype == np.int8 and -8 <= values.min() <= values.max() <= 7:
        return values.astype(wanted)
    raise UsageError(f"{name} holds {values.dtype}, not {dtype.name}")


def encode_array(values: Array, name: Path | str, dtype: DType) -> bytes:
    """The contents of a file with this name. Reading them gives the same values."""
    if format_of(name) == "text":
        return list_text(values, dtype).encode()
    if format_of(name) == "raw":
        _require_raw(name)
        return formats.pack(values, dtype).tobytes()
    stream = io.BytesIO()
    np.save(stream, values.astype(np.int8) if dtype.bits == 4 else values)
    return stream.getvalue()


def write_array(path: Path, values: Array, dtype: DType) -> None:
    write_file(path, encode_array(values, path, dtype))


def _require_raw(name: Path | str) -> None:
    if (suffix := Path(name).suffix.lower()) in _CONTAINERS:
        raise UsageError(f"{name}: {suffix} is not a format for arrays here; use one of {', '.join(FORMATS)}")


def _contents(path: Path) -> bytes:
    try:
        size, limit = path.stat().st_size, MAX_TEXT_BYTES if format_of(path) == "text" else MAX_FILE_BYTES
        if not path.is_file():
            raise UsageError(f"{path} is not a regular file")
        if not 0 < size <= limit:
            raise UsageError(f"{path} has {size} bytes; the limit is {limit}" if size else f"{path} is empty")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except MemoryError:
        raise UsageError(f"cannot read {path}: the host is out of memory") from None


def _stored(data: bytes, name: Path | str) -> Array:
    """The elements of a .npy file, whatever it is called, or else the bytes. They share the memory of `data`."""
    if format_of(name) == "raw" and not data.startswith(_NPY_MAGIC):
        _require_raw(name)
        return np.frombuffer(data, np.uint8)
    stream = io.BytesIO(data)
    try:
        # np.load would first allocate whatever a damaged header promises.
        is_first = np.lib.format.read_magic(stream) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
        shape, by_column, kind = read_header(stream)
        stored = np.frombuffer(data, kind, offset=stream.tell()).reshape(shape, order="F" if by_column else "C")
    except Exception as error:  # NumPy's header parser lets several kinds through
        raise UsageError(f"{name} is not a usable .npy file: {error}") from None
    if not stored.size:
        raise UsageError(f"{name} is empty")
    return np.ascontiguousarray(stored, stored.dtype.newbyteorder("=")).reshape(-1)
