"""Time and peak memory of `export` and `compare`, for 100,000 cases against 10,000.

Run: python benchmarks/export.py
"""

import os
import tempfile
from pathlib import Path

from generation import COMMAND, measure


def both(count: int) -> list[tuple[float, float]]:
    file, folder = f"{count}.h5", Path(str(count))
    measure(COMMAND, "generate", "--api", "Not", "--cases", str(count), "-j", "2", "-o", file)
    exported = measure(COMMAND, "export", file, "-o", str(folder))
    (folder / "results").mkdir()
    for case in (folder / "cases").iterdir():
        (case / "golden").rename(folder / "results" / case.name)
    return [exported, measure(COMMAND, "compare", file, str(folder))]


def main() -> None:
    for name, short, long in zip(("export", "compare"), both(10_000), both(100_000), strict=True):
        print(f"{name}: {long[0] / short[0]:.1f} times the time, with a peak of {long[1]:.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.chdir(name)
        main()
