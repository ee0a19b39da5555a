"""Size, memory and time of the default a2 file, beside those of another release if its command is given.

Run: python benchmarks/default_file.py [OTHER/bin/ascheck]; it needs the extra `dask`, which brings psutil.
"""

import os
import sys
import tempfile
from pathlib import Path

from generation import COMMAND, Cost, measure
from processes import measure_all

from golden import GoldenFile


def default_file(command: str) -> Cost:
    """Memory has a run of its own, since watching it takes time from a command that uses both cores."""
    arguments = command, "generate", "-o", "a2.h5"
    cost = measure(*arguments)._replace(peak_mib=measure_all(*arguments).peak_mib)
    with GoldenFile("a2.h5") as file:
        size = file.path.stat().st_size / 1e6
        print(f"{command}: {len(file)} cases, {size:.0f} MB, {cost.peak_mib:.0f} MiB, {cost.seconds:.0f} s")
    return cost


if __name__ == "__main__":
    commands = [COMMAND, *(str(Path(it).absolute()) for it in sys.argv[1:])]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        ours, *others = map(default_file, commands)
    for other in others:
        elapsed, cpu = ours.seconds / other.seconds, ours.cpu_seconds / other.cpu_seconds
        print(f"{elapsed:.2f} times the time of the other release, and {cpu:.2f} times its CPU time")
