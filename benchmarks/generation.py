"""Cases a second of `ascheck generate` beside the plain way, and its memory against the number of cases.

Run: python benchmarks/generation.py
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import msgspec

from golden import GoldenFile

COMMAND = str(Path(sys.executable).with_name("ascheck"))
PLAIN_CASES = 1000
PLAIN_WAY = f"""
import itertools, h5py, numpy as np
from hypothesis import given, settings
from hypothesis.extra.numpy import arrays

numbers = itertools.count()
with h5py.File("plain.h5", "w") as file, np.errstate(all="ignore"):
    @settings(max_examples={PLAIN_CASES}, database=None, deadline=None, derandomize=True)
    @given(arrays(np.float16, 2048), arrays(np.float16, 2048))
    def store(a, b):
        group = file.create_group(str(next(numbers)))
        group["src0"], group["src1"], group["dst"] = a, b, a + b
    store()
"""


class Cost(NamedTuple):
    seconds: float
    peak_mib: float
    cpu_seconds: float
    disk_mib: float  # read


def measure(*command: str, status: int = 0) -> Cost:
    """Of a whole process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, ended, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        raise SystemExit(f"{command[:2]} failed")
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime, usage.ru_inblock / 2048)


def generate(total: int) -> Cost:
    return measure(COMMAND, "generate", "--api", "Add,Mul", "--cases", str(total // 2), "-j", "1", "-o", "ours.h5")


def main() -> None:
    """In CPU time, start-up included. Each side is one process."""
    plain_rate = PLAIN_CASES / measure(sys.executable, "-c", PLAIN_WAY).cpu_seconds
    print(f"plain way: {plain_rate:.0f} cases/s, {3 * 4096} bytes of tensors a case")
    costs = {total: generate(total) for total in (100_000, 10_000)}
    for total, cost in costs.items():
        rate = total / cost.cpu_seconds
        print(
            f"{total} cases: {rate:.0f} cases/s, {rate / plain_rate:.1f} times the plain way, {cost.peak_mib:.0f} MiB"
        )
    long, short = costs.values()
    time_ratio, memory_ratio = long.cpu_seconds / short.cpu_seconds, long.peak_mib / short.peak_mib
    print(f"100000 cases against 10000: {time_ratio:.1f} times the time, {memory_ratio:.2f} times the memory")
    with GoldenFile("ours.h5") as file:
        structures, size = set(), 0
        for golden in file:
            structures.add(hashlib.sha256(msgspec.msgpack.encode(golden.case.cores)).digest())
            size += sum(buffer.size for buffer in golden.case.buffers)
    print(f"10000 cases have {len(structures)} structures, and {size // 10_000} bytes of tensors each on average")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
