"""Peak memory of `run --save` on 10 million elements, against the same run without it.

Run: python benchmarks/saving.py
"""

import os
import tempfile
from pathlib import Path

import numpy as np
from generation import COMMAND, measure

ELEMENTS = 10_000_000
# Exp makes each result a bounded one, which costs the most to keep.
KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void add_exp(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t total)
{
    constexpr uint32_t tile = 10000;
    GlobalTensor<float> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ float*)x), yGm.SetGlobalBuffer((__gm__ float*)y), zGm.SetGlobalBuffer((__gm__ float*)z);
    TPipe pipe;
    TBuf<TPosition::VECCALC> first, second;
    pipe.InitBuffer(first, 4 * tile), pipe.InitBuffer(second, 4 * tile);
    LocalTensor<float> a = first.Get<float>(), b = second.Get<float>();
    for (uint32_t at = 0; at < total; at += tile) {
        DataCopy(a, xGm[at], tile), DataCopy(b, yGm[at], tile);
        PipeBarrier<PIPE_ALL>();
        Add(a, a, b, tile);
        PipeBarrier<PIPE_V>();
        Exp(a, a, tile);
        PipeBarrier<PIPE_ALL>();
        DataCopy(zGm[at], a, tile);
        PipeBarrier<PIPE_ALL>();
    }
}
"""


def main() -> None:
    Path("add_exp.cpp").write_text(KERNEL)
    for seed, name in enumerate(("x.bin", "y.bin")):
        np.random.default_rng(seed).standard_normal(ELEMENTS, np.float32).tofile(name)
    command = [COMMAND, "run", "add_exp.cpp", "in:x.bin", "in:y.bin", f"out:z.bin:{4 * ELEMENTS}", str(ELEMENTS)]
    plain, saved = measure(*command), measure(*command, "--save", "run.h5")
    print(f"run --save: {saved.peak_mib:.0f} MiB, {saved.peak_mib / plain.peak_mib:.1f} times that of the run alone")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
