"""Lists of values as people type them, and as spreadsheets and scripts save them."""

import logging
import re
from decimal import Decimal, InvalidOperation
from functools import cache
from textwrap import dedent

import numpy as np

from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.numerics.literals import Number, to_scalar
from specs import UsageError
from specs.schema import DType

Rows = dict[int, list[str]]  # the cells of each line, by its number

_MAX_VALUE_LENGTH = 1100  # the least double has 1,076 characters in full
# Unicode's own folding would also turn a superscript into a digit.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x3000: " ", 0x3001: ",", 0x2212: "-"}
_GROUPED = r"[-+]?\d{1,3}(?:,\d{3})+(?:\.\d*)?"
_DECIMAL_COMMA = r"[-+]?(?:\d+|\d{1,3}(?:\.\d{3})+),\d+(?:[eE][-+]?\d+)?"
_ONE_NUMBER = "may lie within one number; write 1000 or 1.5, and part the values in one way"
_AMBIGUOUS = {
    rf"\(\s*(?:[^\s,;()]+|{_GROUPED})\s*\)": "{} may be a spreadsheet's negative number; write it without brackets",
    r"""(?<![\w.])(["'])[-+]?\d[\d.]*[, ]\d[\d,. ]*(?:[eE][-+]?\d+)?\1""": f"the separator in {{}} {_ONE_NUMBER}",
    r"(?<![\w.])[1-9]\d{0,2} 0\d\d\b|(?<!\w)\d+,0\d+\b": f"the separator in {{}} {_ONE_NUMBER}",
    r"\d[\u00a0\u2007\u2009\u202f]\d{3}\b": f"the space in {{}} {_ONE_NUMBER}",
}


class _NoNumber(UsageError):
    """A word where a value should be."""


def list_text(values: Array, dtype: DType) -> str:
    """One value a line, with digits enough to give its bits back. A NaN loses its payload."""
    if not dtype.is_float:
        return "".join(f"{int(it)}\n" for it in values.reshape(-1).tolist())
    return "".join(f"{it:.{17 if dtype.bits == 64 else 9}g}\n" for it in formats.widen(values, dtype).flat)


def parse_values(text: str, dtype: DType, *, is_csv: bool = False) -> Array:
    """A list or a table, row by row. Whatever has two readings is refused, since a wrong one would go unseen.

    Hex with as many digits as the type is wide gives the bits; other hex is an integer.
    """
    if "\0" in text:
        raise UsageError("it is binary, or UTF-16 with no byte order mark; name it .bin, or save it as UTF-8")
    lines = ["" if re.match(r"\s*#(\s|$)", it) else it for it in text.translate(_FULL_WIDTH).splitlines()]
    plain = dedent("\n".join(lines))

    def refusal(line: int, cause: object) -> UsageError:
        return UsageError(f"line {line}: {cause}" if len(lines) > 1 else str(cause))

    for pattern, cause in _AMBIGUOUS.items():
        if found := re.search(pattern, plain):
            raise refusal(plain.count("\n", 0, found.start()) + 1, cause.format(found[0][:40]))
    is_nested = bool(re.search(r"[][{}()]", plain))
    rows = _rows(_without_brackets(plain) if is_nested else plain, is_table=not is_nested)
    bits, bits_of = list[int](), cache(lambda cell: _bits(cell, dtype))
    for line, cells in rows.items():
        try:
            bits += map(bits_of, cells)
        except UsageError as error:
            is_title = not bits and len(rows) > 1 and isinstance(error, _NoNumber)
            raise refusal(line, f"{error}{'; remove a title or header, or put `# ` before it' * is_title}") from None
    if not bits:
        raise UsageError("the list of values is empty")
    if not is_nested:
        _require_even(rows)
    _check_commas(plain, rows, dtype, is_csv=is_csv)
    return formats.from_bits(np.array(bits, np.uint64), dtype)


def _without_brackets(text: str) -> str:
    """Values at unlike depths are not one array: some are an index, a shape or a factor."""
    depth, depths = 0, set()
    for token in re.finditer(r"([\[{(])|([]})])|[^][{}()\s,;]+", text):
        depth += bool(token[1]) - bool(token[2])
        if not token.lastindex:
            depths.add(depth)
    if depth or len(depths) > 1:
        raise UsageError("the brackets do not enclose all values alike; give the values alone")
    return re.sub(r"[][{}()]", " ", text)


def _rows(text: str, *, is_table: bool) -> Rows:
    """Without the rows that are empty, and without a separator that ends every row."""
    tab = r"|\t" if is_table and not re.search("[,;]", text) else ""
    rows = {
        number: [cell for field in re.split(f"[,;]{tab}", line) for cell in field.split() or [""]]
        for number, line in enumerate(text.split("\n"), 1)
        if re.search(r"[^\s,;]", line)
    }
    every = list(rows.values())
    while every and not any(it[-1] for it in every):
        for cells in every:
            cells.pop()
    if not is_table or not any(it[-1] for it in every[:-1]):  # one list, wrapped after its commas
        for cells in every:
            cells[-1:] = filter(None, cells[-1:])
    return rows


def _require_even(rows: Rows) -> None:
    """A value that is missing from a row would move all later ones. The last row may be short."""
    first, last = min(rows), max(rows)
    for line, cells in rows.items():
        if len(cells) > len(rows[first]) or (len(cells) < len(rows[first]) and line != last):
            raise UsageError(
                f"line {line} has {len(cells)} values and line {first} has {len(rows[first])}, so a cell may be empty "
                "or a comma may lie within one number; make the rows even, or put the list in brackets"
            )


def _check_commas(text: str, rows: Rows, dtype: DType, *, is_csv: bool) -> None:
    """Where something else parts the values too, commas may be decimal points or mark thousands."""
    words = [it.strip(",") for it in re.split(r"[\s;]+", text) if it.strip(",")]
    with_comma = [word for it in words if "," in (word := it.strip("[]{}()"))]
    doubtful = [it for it in with_comma if re.fullmatch(f"{_GROUPED}|{_DECIMAL_COMMA}", it)]
    if len(words) < 2 or not doubtful or (len(doubtful) < len(with_comma) and not re.search(r"[;\t]", text)):
        return
    if all(re.fullmatch(r"[\[{(]+[^][{}()]*[]})]+", it) for it in words if "," in it):  # pairs, each in its brackets
        return
    is_column = len(words) == len(doubtful) == len(rows)
    if is_column and not dtype.is_float and not all(re.fullmatch(_GROUPED, it) for it in doubtful):
        return
    if not (is_column and is_csv):
        raise UsageError(f"the comma in {doubtful[0]} {_ONE_NUMBER}")
    # Only the suffix tells such a column from a table of integers.
    message = "warning: the row %s is read as %d values; if it is one, write 1000 or 1.5"
    logging.getLogger(__name__).warning(message, doubtful[0], doubtful[0].count(",") + 1)


def _bits(cell: str, dtype: DType) -> int:
    item = cell.strip("\"'")
    if re.fullmatch(rf"0[xX][0-9a-fA-F]{{{dtype.bits // 4}}}", item):
        return int(item, 16)
    return to_scalar(_number(item), dtype).bits


def _number(item: str) -> Number:
    if not item:
        raise UsageError("the list has an empty value between two separators")
    if len(item) > _MAX_VALUE_LENGTH:
        raise UsageError(f"a value has {len(item)} characters; the limit is {_MAX_VALUE_LENGTH}")
    try:
        if re.match(r"[+-]?0[xXbB]", item):
            return int(item, 0)
        number = Decimal(re.sub(r"(?<=[\d.])[fF]$", "", item))
    except (ValueError, InvalidOperation):
        raise _NoNumber(f"{item[:40]!r} is not a number") from None
    return float("nan") if number.is_nan() else number
