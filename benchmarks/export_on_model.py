"""`run.sh -r model` on an export with nothing compiled yet, against `verify`, which runs the same cases with no C++.

Run: python benchmarks/export_on_model.py [OPTIONS OF generate]
"""

import os
import sys
import tempfile
from pathlib import Path

from generation import COMMAND, measure


def main() -> None:
    measure(COMMAND, "generate", *sys.argv[1:], "-j", "2", "-o", "g.h5")
    measure(COMMAND, "export", "g.h5", "-o", "export")
    run, verify = measure("export/run.sh", "-r", "model", "-j", "2"), measure(COMMAND, "verify", "g.h5")
    measure(COMMAND, "compare", "g.h5", "export")  # it fails unless every case passes
    kernels, alone = (len(list(Path("export").glob(it))) for it in ("kernels/k*.cpp", "results/logs/k*.txt"))
    print(f"run.sh: {run.seconds / 60:.1f} minutes, {run.peak_mib:.0f} MiB; {alone} of {kernels} kernels ran alone")
    print(f"{run.cpu_seconds / verify.cpu_seconds:.1f} times the CPU time of verify")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["ASCHECK_CACHE_DIR"] = f"{folder}/cache"
        os.environ["PATH"] = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
        main()
