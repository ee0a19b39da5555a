"""What `run_kernel` costs: beside another release, and beside the same calls made from Python.

Run: python benchmarks/native.py [OTHER/bin/python]

The releases take turns, each time in a new process with an empty cache. Each figure is the least of five.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from reference_model import ascendc as ac
from reference_model.native import run_kernel

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k(int calls) {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 256);
    LocalTensor<half> x = buffer.Get<half>();
    Duplicate(x, 0, 128);
    for (int at = 0; at < calls; ++at) Adds(x, x, 1, 128);
}
"""
ROWS = Path(__file__).parents[1] / "tests" / "reference_model" / "kernels" / "rows.cpp"
KERNELS = {"a small kernel": (SOURCE, "k", [1]), "a softmax": (ROWS.read_text(), "softmax", [None, None, 0, 0])}
RUNS = ("with an empty cache", "a new source", "cached")
TIMED = """
import json, pathlib, sys, time
import numpy as np
from reference_model.native import run_kernel

def seconds(version):
    pathlib.Path("k.cpp").write_text(f"{source}int version = {version};")
    start = time.perf_counter()
    run_kernel("k.cpp", *(np.zeros(8) if it is None else it for it in args), entry=entry)
    return time.perf_counter() - start

source, entry, args = json.loads(sys.argv[1])
print([seconds(it) for it in (1, 2, 2)])
"""


def in_python(calls):
    pipe, buffer = ac.TPipe(), ac.TBuf()
    pipe.InitBuffer(buffer, 256)
    x = buffer.Get[ac.half]()
    ac.Duplicate(x, 0, 128)
    for _ in range(calls):
        ac.Adds(x, x, 1, 128)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def builds(python: str, kernel: object) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(python).absolute(), "-P", "-c", TIMED, json.dumps(kernel)]
        return json.loads(subprocess.check_output(command, cwd=folder, env=os.environ | {"ASCHECK_CACHE_DIR": folder}))


def main(folder: Path, others: list[str]) -> None:
    for name, kernel in KERNELS.items():
        ours, *theirs = np.min([[builds(it, kernel) for it in (sys.executable, *others)] for _ in range(5)], axis=0)
        for at, run in enumerate(RUNS):
            ratios = "".join(f", {ours[at] / it[at]:.2f} times the other release's {it[at]:.3f} s" for it in theirs)
            print(f"{name}, {run}: {ours[at]:.3f} s{ratios}")
    (source := folder / "k.cpp").write_text(SOURCE)
    os.environ["ASCHECK_CACHE_DIR"] = str(folder / "cache")
    _, short, long = (seconds(lambda it=it: run_kernel(source, it)) for it in (1, 10_000, 100_000))
    python = seconds(lambda: ac.launch(in_python, 100_000))
    print(f"100,000 calls: {long / python:.2f} times the Python kernel, {long / short:.1f} times 10,000 calls")
    print(f"{100_000 / long:.0f} calls a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), sys.argv[1:])
