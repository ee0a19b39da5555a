"""Calls a second of a C++ softmax on 2,000 rows, beside those of another release.

Run: python benchmarks/kernel_calls.py OTHER/bin/python
"""

import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "tests" / "reference_model" / "kernels" / "rows.cpp"
TIMED = """
import sys, time
import numpy as np
from reference_model.native import run_kernel

def seconds(rows):
    x = np.random.default_rng(0).normal(0, 3, (rows, 64)).astype(np.float32)
    start = time.perf_counter()
    run_kernel(sys.argv[1], x, np.zeros_like(x), rows, 0, entry="softmax", timeout=600)
    return time.perf_counter() - start

seconds(1)  # compiles it
print(min(seconds(2000) for _ in range(3)))
"""


def seconds(python: str) -> float:
    return float(subprocess.run([python, "-P", "-c", TIMED, SOURCE], check=True, capture_output=True).stdout)


if __name__ == "__main__":
    print(f"{seconds(sys.argv[1]) / seconds(sys.executable):.1f} times the calls a second of the other release")
