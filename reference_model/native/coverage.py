"""Which lines of the user's source a run reached, from the compiler's own counters."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from reference_model.native.toolchain import GENERATED, OWN_FOLDER
from specs import UsageError

_NOT_THE_USERS = f"^/usr/;^{re.sub(r'[^/A-Za-z0-9]', '.', str(OWN_FOLDER))}/;^{GENERATED};^--"
# With a seed, two processes that build one text at once get notes and counters that fit each other's.
COUNTING = ("--coverage", "-frandom-seed=0", f"-fprofile-exclude-files={_NOT_THE_USERS}")

Line = tuple[str, int]


class Lines(NamedTuple):
    with_code: frozenset[Line] = frozenset()
    ran: frozenset[Line] = frozenset()

    def joined(self, other: "Lines") -> "Lines":
        return Lines(self.with_code | other.with_code, self.ran | other.ran)


class _Count(Struct):
    line_number: int
    count: int


class _File(Struct):
    file: str
    lines: list[_Count]


class _Report(Struct):
    files: list[_File]


def notes_of(built: Path) -> Path:
    return built.with_suffix(".gcno")


def counting_into(folder: Path) -> dict[str, str]:
    """The environment in which a program leaves its counters in this folder."""
    return {"GCOV_PREFIX": str(folder), "GCOV_PREFIX_STRIP": "999"}


def lines_counted(folder: Path, notes: Mapping[str, Path]) -> Lines:
    """`notes` goes by the name that each object was compiled under. A program that was killed has left no counters."""
    if not (counted := [name for name in notes if (folder / f"{name}.gcda").is_file()]):
        return Lines()
    for name in counted:
        (folder / f"{name}.gcno").symlink_to(notes[name])
    command = [os.environ.get("GCOV", "gcov"), "--json-format", "--stdout", *(f"{it}.gcda" for it in counted)]
    ended = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if ended.returncode:
        cause = ended.stderr.decode(errors="replace").strip()
        raise UsageError(f"{command[0]} cannot read the compiler's counters; set GCOV to the one that fits it: {cause}")
    reports = msgspec.json.Decoder(_Report).decode_lines(ended.stdout.decode(errors="replace"))
    files = [(os.path.normpath(it.file), it.lines) for report in reports for it in report.files]
    counts = [((name, it.line_number), it.count) for name, lines in files for it in lines]
    return Lines(frozenset(line for line, _ in counts), frozenset(line for line, count in counts if count))
