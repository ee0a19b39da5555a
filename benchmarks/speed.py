"""`evaluate` against NumPy, two workers against two commands, and start-up against importing NumPy.

Run: python benchmarks/speed.py
"""

import os
import sys
import tempfile
import time
import timeit
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
from generation import COMMAND, measure

from reference_model import evaluate

ELEMENTS = 4_000_000


def best(work):
    return min(timeit.repeat(work, number=1, repeat=15))


def arrays():
    x = np.random.default_rng(0).standard_normal((2, ELEMENTS), np.float32)
    a, b = x.astype(np.float16)
    pairs = {
        "half Add": (lambda: a + b, lambda: evaluate("Add", src0=a, src1=b)),
        "half Mul": (lambda: a * b, lambda: evaluate("Mul", src0=a, src1=b)),
        "Cast to bfloat16": (
            lambda: x[0].astype(ml_dtypes.bfloat16),
            lambda: evaluate("Cast", src0=x[0], dst_dtype="bfloat16_t", round_mode="CAST_RINT"),
        ),
    }
    for name, (theirs, ours) in pairs.items():
        first, baseline = timeit.timeit(ours, number=1), best(theirs)
        print(f"{name}: {baseline / best(ours):.1f} times as fast; the first call {baseline / first:.2f} times")


def two_workers(command, cases):
    def run(name, count, *options):
        return measure(COMMAND, *command, "--cases", str(count), *options, "-o", f"{command[0]}-{name}")[0]

    start = time.perf_counter()
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda seed: run(seed, cases, "--seed", seed, "-j", "1"), "12"))
    apart = time.perf_counter() - start
    print(f"{command[0]} -j 2: {apart / run('both', 2 * cases, '-j', '2'):.0%} of two commands side by side")


def start_up():
    numpy, specs = (
        min(measure(*it)[0] for _ in range(15))
        for it in ((sys.executable, "-c", "import numpy"), (COMMAND, "specs", "Add"))
    )
    print(f"ascheck specs Add: {specs / numpy:.1f} times the time of importing NumPy")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        arrays()
        start_up()
        two_workers(["generate", "--api", "Add,Mul"], 15_000)
        two_workers(["fuzz", "--backend", "conformance:ModelBackend"], 6_000)
