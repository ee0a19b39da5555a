"""An output as rows of cells, to show where its wrong elements lie."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from golden.verdicts.counting import defined_results, guards
from reference_model import Expected
from reference_model.numerics.formats import Mask

# A cell of several elements shows the last of these that it holds.
KINDS = ("undefined", "guard", "right", "changed", "wrong")
_ROW_BYTES = 256  # a repeat
_MOST_COLUMNS = 128
_MOST_ROWS = 24


@dataclass(frozen=True)
class Picture:
    buffer: str
    per_cell: int  # elements
    columns: int
    rows: list[list[tuple[str, int, int]]]  # runs of one kind, each with its first column and its length


def picture(name: str, expected: Expected, rejected: Mask) -> Picture:
    kinds = guards(expected) + 2 * defined_results(expected) + 2 * rejected
    columns = min(expected.dtype.elements_in(_ROW_BYTES), _MOST_COLUMNS)
    per_cell = 1 << (-(-kinds.size // (columns * _MOST_ROWS)) - 1).bit_length()
    cells = np.maximum.reduceat(kinds, np.arange(0, kinds.size, per_cell)).tolist()
    rows = [_runs(cells[start : start + columns]) for start in range(0, len(cells), columns)]
    return Picture(name, per_cell, columns, rows)


def _runs(cells: list[int]) -> list[tuple[str, int, int]]:
    runs = ((kind, list(columns)) for kind, columns in groupby(range(len(cells)), cells.__getitem__))
    return [(KINDS[kind], columns[0], len(columns)) for kind, columns in runs]
