"""Arrays as users hand them over: .bin and .npy files, and typed lists of values."""

import io
import re
import unicodedata
from decimal import Decimal, InvalidOperation
from pathlib import Path

import numpy as np

from golden.files import replacing, write_all
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.numerics.literals import Number, to_scalar
from specs import UsageError
from specs.schema import DType

MAX_FILE_BYTES = 1 << 30
MAX_TEXT_BYTES = 1 << 24
_TEXT_SUFFIXES = (".txt", ".csv")
_NPY_MAGIC = b"\x93NUMPY"


def read_array(path: Path, dtype: DType) -> Array:
    """The elements of a .npy file, of a text list, or else of headerless little-endian bytes."""
    is_text = path.suffix.lower() in _TEXT_SUFFIXES
    try:
        size, limit = path.stat().st_size, MAX_TEXT_BYTES if is_text else MAX_FILE_BYTES
        if not path.is_file():
            raise UsageError(f"{path} is not a regular file")
        if not 0 < size <= limit:
            raise UsageError(f"{path} has {size} bytes; the limit is {limit}" if size else f"{path} is empty")
        if is_text:
            return _read_text(path, dtype)
        with path.open("rb") as file:
            is_npy = file.read(len(_NPY_MAGIC)) == _NPY_MAGIC or path.suffix.lower() == ".npy"
        return _read_npy(path, dtype) if is_npy else _elements(np.fromfile(path, np.uint8), dtype, path)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def _elements(data: Array, dtype: DType, path: Path) -> Array:
    if data.size % dtype.size_of(1):
        raise UsageError(f"{path} has {data.size} bytes, which is no whole number of {dtype.name} elements")
    return formats.unpack(data, dtype)


def _read_text(path: Path, dtype: DType) -> Array:
    data = path.read_bytes()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    try:
        return parse_values(data.decode(encoding), dtype)
    except (UnicodeDecodeError, UsageError) as error:
        raise UsageError(f"{path}: {error}") from None


def _read_npy(path: Path, dtype: DType) -> Array:
    try:
        # Mapped, so that a header which promises more than the file holds takes no memory.
        stored = np.lib.format.open_memmap(path, mode="r")
    except Exception as error:  # NumPy's header parser lets several kinds through
        raise UsageError(f"{path} is not a usable .npy file: {error}") from None
    if not stored.size:
        raise UsageError(f"{path} is empty")
    values = np.array(stored, stored.dtype.newbyteorder("="), order="C").reshape(-1)
    wanted = formats.numpy_type(dtype)
    # NumPy saves the types of ml_dtypes as untyped bytes, and people keep them in integers too.
    as_bits = wanted.kind == "V" and values.itemsize == wanted.itemsize and values.dtype.names is None
    if values.dtype == wanted or (as_bits and (values.dtype.kind == "V" or values.dtype == np.uint16)):
        return values.view(wanted)
    if values.dtype == np.uint8:
        return _elements(values, dtype, path)
    if dtype.bits == 4 and values.dtype == np.int8 and -8 <= values.min() <= values.max() <= 7:
        return values.astype(wanted)
    raise UsageError(f"{path} holds {values.dtype}, not {dtype.name}")


def write_array(path: Path, values: Array, dtype: DType) -> None:
    data = formats.pack(values, dtype).tobytes()
    if path.suffix.lower() == ".npy":
        stream = io.BytesIO()
        np.save(stream, values.astype(np.int8) if dtype.bits == 4 else values)
        data = stream.getvalue()
    with replacing(path) as file:
        write_all(file, data)


def parse_values(text: str, dtype: DType) -> Array:
    """A list parted by commas, semicolons or white space.

    Hex with as many digits as the type is wide gives the bits; other hex is an integer.
    """
    plain = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    if bracketed := re.search(r"\([\d.]+\)", plain):
        raise UsageError(f"{bracketed[0]} may be a spreadsheet's negative number; write its sign, and no brackets")
    if grouped := re.search(r"""["'][-+]?\d+,\d[\d,.]*["']|\d+,0\d\d\b""", plain):
        raise UsageError(f"the comma in {grouped[0]} may lie within one number; write 1000 or 1.5")
    plain = re.sub(r"[][{}()]|^[,; \t]+\r?$", " ", plain, flags=re.MULTILINE)
    if ";" in plain and re.search(r"\d,\d", plain):
        raise UsageError("the list has both ';' and ',', so a comma may be a decimal point; write 1.5, not 1,5")
    items = re.split(r"\s*[,;]\s*|\s+", plain.strip().rstrip(",;").rstrip())
    if items == [""]:
        raise UsageError("the list of values is empty")
    return formats.from_bits(np.array([_bits(item.strip("\"'"), dtype) for item in items], np.uint64), dtype)


def _bits(item: str, dtype: DType) -> int:
    if re.fullmatch(rf"0[xX][0-9a-fA-F]{{{dtype.bits // 4}}}", item):
        return int(item, 16)
    return to_scalar(_number(item), dtype).bits


def _number(item: str) -> Number:
    if not item:
        raise UsageError("the list has an empty value between two separators")
    try:
        if re.match(r"[+-]?0[xXbB]", item):
            return int(item, 0)
        number = Decimal(re.sub(r"(?<=[\d.])[fF]$", "", item))
    except (ValueError, InvalidOperation):
        raise UsageError(f"'{item}' is not a number") from None
    return float("nan") if number.is_nan() else number
