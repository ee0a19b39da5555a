"""Calls a second of two C++ softmaxes on 2,000 rows, beside those of another release.

Run: python benchmarks/kernel_calls.py OTHER/bin/python [KERNEL.cpp]

One reads a scalar in each row, so that a call is new each time. The other works through queues, and repeats its calls.
KERNEL.cpp stands in for that one, with the same entry and arguments. The releases take turns, as a shared machine's
speed drifts.
"""

import subprocess
import sys
from pathlib import Path
from statistics import median

TURNS = 9
WITH_SCALARS = Path(__file__).parents[1] / "tests" / "reference_model" / "kernels" / "rows.cpp"
WITH_QUEUES = Path(__file__).with_name("softmax.cpp")
TIMED = """
import sys, time
import numpy as np
from reference_model.native import run_kernel

def seconds(rows):
    x = np.random.default_rng(0).normal(0, 3, (rows, 64)).astype(np.float32)
    start = time.perf_counter()
    run_kernel(sys.argv[1], x, np.zeros_like(x), rows, *map(int, sys.argv[2:]), entry="softmax", timeout=600)
    return time.perf_counter() - start

seconds(1)  # compiles it
print(seconds(2000))
"""


def seconds(python: str, *kernel: object) -> float:
    return float(subprocess.check_output([python, "-P", "-c", TIMED, *map(str, kernel)]))


if __name__ == "__main__":
    other, *given = sys.argv[1:]
    for name, kernel in {"with queues": given or [WITH_QUEUES], "with scalars": [WITH_SCALARS, 0]}.items():
        ratios = [seconds(other, *kernel) / seconds(sys.executable, *kernel) for _ in range(TURNS)]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{name}: {median(ratios):.2f} times the calls a second of the other release ({spread})")
