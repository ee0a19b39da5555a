"""Size, memory and time of the default a2 file, beside those of another release if its command is given.

Run: python benchmarks/default_file.py [OTHER/bin/ascheck]; it needs the extra `dask`, which brings psutil.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from generation import COMMAND, measure
from processes import measure_all

from golden import GoldenFile

ARGUMENTS = "generate", "-o", "a2.h5"
TURNS = 7


def describe(command: str) -> None:
    """Memory has a run of its own, since watching it takes time from a command that uses both cores."""
    peak_mib = measure_all(command, *ARGUMENTS).peak_mib
    with GoldenFile("a2.h5") as file:
        print(f"{command}: {len(file)} cases, {file.path.stat().st_size / 1e6:.0f} MB, {peak_mib:.0f} MiB")


def compare(other: str) -> None:
    """The releases take turns, as a shared machine's speed drifts."""
    turns = [(measure(COMMAND, *ARGUMENTS), measure(other, *ARGUMENTS)) for _ in range(TURNS)]
    elapsed = [ours.seconds / theirs.seconds for ours, theirs in turns]
    cpu = median(ours.cpu_seconds / theirs.cpu_seconds for ours, theirs in turns)
    print(f"{median(elapsed):.2f} times the time of the other release ({min(elapsed):.2f} to {max(elapsed):.2f})")
    print(f"{cpu:.2f} times its CPU time")


if __name__ == "__main__":
    others = [str(Path(it).absolute()) for it in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for command in (COMMAND, *others):
            describe(command)
        for other in others:
            compare(other)
