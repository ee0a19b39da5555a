"""What `run_kernel` costs: beside a bare compile, and beside the same calls made from Python.

Run: python benchmarks/native.py
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from reference_model import ascendc as ac
from reference_model.native import run_kernel
from reference_model.native.toolchain import Toolchain, finish
from specs import get_target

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


def main(folder: Path) -> None:
    source = folder / "k.cpp"
    source.write_text(SOURCE)
    tools = Toolchain(get_target("a2"), folder, folder)
    bare = min(seconds(lambda: finish(tools.start([*tools.header_flags, "-c", str(source)]))) for _ in range(3))
    assert (folder / "k.o").is_file()
    command = [Path(sys.executable).with_name("ascheck"), "run", source, "1"]
    os.environ["ASCHECK_CACHE_DIR"] = str(folder / "for the command")
    whole = seconds(lambda: subprocess.run(command, check=True))
    os.environ["ASCHECK_CACHE_DIR"] = str(folder / "cache")
    first, cached, short, long = (seconds(lambda it=it: run_kernel(source, it)) for it in (1, 1, 10_000, 100_000))
    python = seconds(lambda: ac.launch(in_python, 100_000))
    print(f"bare compile: {bare:.2f} s; first run_kernel: {first / bare:.1f} times that; cached: {cached / bare:.2f}")
    print(f"first `ascheck run`, with Python's start-up: {whole / bare:.1f} times the bare compile")
    print(f"100,000 calls: {long / python:.2f} times the Python kernel, {long / short:.1f} times 10,000 calls")
    print(f"{100_000 / long:.0f} calls a second")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
