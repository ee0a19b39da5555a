"""Lists of values as people type them, and as spreadsheets and scripts save them."""

import re
import unicodedata
from decimal import Decimal, InvalidOperation

import numpy as np

from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.numerics.literals import Number, to_scalar
from specs import UsageError
from specs.schema import DType


def list_text(values: Array, dtype: DType) -> str:
    """One value a line, with digits enough to give its bits back. A NaN loses its payload."""
    if not dtype.is_float:
        return "".join(f"{int(it)}\n" for it in values.reshape(-1).tolist())
    return "".join(f"{it:.{17 if dtype.bits == 64 else 9}g}\n" for it in formats.widen(values, dtype).flat)


def parse_values(text: str, dtype: DType, *, in_file: bool = False) -> Array:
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
