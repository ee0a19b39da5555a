"""What `check` costs on examples/rms_norm: beside its first compile, in compiles, and in memory.

Run: python benchmarks/operators.py [CASES FOR THE MEMORY FIGURE, 1000 by default]
"""

import os
import resource
import runpy
import sys
import tempfile
from pathlib import Path

import numpy as np

from conformance import Operator

EXAMPLE = Path(__file__).parents[1] / "examples" / "rms_norm"
SHAPES = "(m,n),(n)->(m,n)"


def processor_seconds() -> float:
    """With those of the compiler and of every other child, so that a busy host does not move the ratio."""
    return sum(os.times()[:4])


def resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def main(cache: Path, many: int) -> None:
    os.environ["ASCHECK_CACHE_DIR"] = str(cache)
    reference, norm = runpy.run_path(str(EXAMPLE / "reference.py"))["rms_norm"], Operator(EXAMPLE)
    start = processor_seconds()
    norm(np.ones((1, 1), np.float16), np.ones(1, np.float16))
    first = processor_seconds() - start
    norm.check(reference, SHAPES)
    hundred = processor_seconds() - start - first
    print(f"first compile, of the host code and one type's kernel: {first:.1f} s of processor time")
    print(f"100 cases, with the other type's compile: {hundred / first:.1f} times that")
    samples = []

    def watched(x, gamma, epsilon):
        samples.append(resident_mib())
        return reference(x, gamma, epsilon)

    norm.check(watched, SHAPES, cases=many, seed=1)
    fifths = ", ".join(f"{np.median(it):.0f}" for it in np.array_split(samples, 5))
    print(f"median resident memory in each fifth of {many} cases: {fifths} MiB")
    kernels = [it for it in cache.glob("*.gcno") if it.with_suffix("").is_file()]
    print(f"kernels compiled in all, for 2 types and 2 tiling keys: {len(kernels)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 1000)
