"""Which line of a kernel an instruction of its program comes from."""

import os
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from reference_model.native.toolchain import GENERATED, OWN_FOLDER

_NOT_THE_USERS = (str(OWN_FOLDER), GENERATED, "/usr/", "--entry")


@lru_cache(maxsize=4096)
def line_of(frames: Sequence[tuple[bytes, int]], unknown: str = "a pointer") -> str:
    """The innermost frame that is the kernel's own."""
    for file, offset in frames:
        rows = _rows(file)
        if (at := bisect(rows, offset, key=lambda it: it[0])) and rows[at - 1][1]:
            return rows[at - 1][1]
    return unknown


@lru_cache(maxsize=16)
def _rows(file: bytes) -> list[tuple[int, str]]:
    """Where each stretch of code starts, and its line. That is empty for what is not the user's."""
    from elftools.elf.elffile import ELFFile

    with Path(os.fsdecode(file)).open("rb") as opened:
        if not (program := ELFFile(opened)).has_section(".debug_line"):
            return []
        info = program.get_dwarf_info()
        rows = [row for unit in info.iter_CUs() for row in _rows_of(info.line_program_for_CU(unit))]
    return [(address, line) for address, _, line in sorted(rows, key=lambda it: it[:2])]


def _rows_of(table: Any) -> Iterator[tuple[int, bool, str]]:
    # Folder 0 is where the compiler ran, so a file there keeps the name that the user gave.
    folders = [b"", *table["include_directory"][1:]]
    names = [os.fsdecode(os.path.join(folders[it.dir_index], it.name)) for it in table["file_entry"]]  # noqa: PTH118
    for state in (it.state for it in table.get_entries() if it.state):
        is_users = not (state.end_sequence or names[state.file].startswith(_NOT_THE_USERS))
        yield state.address, not state.end_sequence, f"{names[state.file]}:{state.line}" * is_users
