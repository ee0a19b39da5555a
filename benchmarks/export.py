"""Time and peak memory of `export` and `compare`, for 100,000 cases against 10,000.

Run: python benchmarks/export.py
"""

import os
import tempfile
from pathlib import Path

from generation import COMMAND, Cost, measure


def from_disk(*command: str) -> Cost:
    """A short run's files stay in the page cache where a long run's may not, so both start without it."""
    os.sync()
    for folder, _, names in os.walk("."):
        for name in names:
            descriptor = os.open(Path(folder, name), os.O_RDONLY)
            os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
            os.close(descriptor)
    return measure(COMMAND, *command)


def both(count: int) -> list[Cost]:
    file, folder = f"{count}.h5", Path(str(count))
    measure(COMMAND, "generate", "--api", "Not", "--cases", str(count), "-j", "2", "-o", file)
    exported = from_disk("export", file, "-o", str(folder))
    (folder / "results").mkdir()
    for case in (folder / "cases").iterdir():
        (case / "golden").rename(folder / "results" / case.name)
    return [exported, from_disk("compare", file, str(folder))]


def main() -> None:
    for name, short, long in zip(("export", "compare"), both(10_000), both(100_000), strict=True):
        print(
            f"{name}: {long.seconds / short.seconds:.1f} times the time ({long.seconds:.1f} s), "
            f"{long.cpu_seconds / short.cpu_seconds:.1f} times the CPU time, {long.peak_mib:.0f} MiB at the peak; "
            f"read {long.disk_mib:.0f} MiB from disk against {short.disk_mib:.0f}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.chdir(name)
        main()
