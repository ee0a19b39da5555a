"""`ascheck run --explain`, and the tolerances of `compare` for two arrays."""

import re
from pathlib import Path

import numpy as np
import pytest

KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void sums(GM_ADDR x, GM_ADDR y) {
    TPipe pipe;
    TBuf<> space;
    pipe.InitBuffer(space, 1024);
    LocalTensor<float> rows = space.Get<float>(), sums = rows[128];
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x), yGm.SetGlobalBuffer((__gm__ float*)y);
    DataCopy(rows, xGm, 64); PipeBarrier<PIPE_ALL>();
    Muls(rows, rows, 2.0f, 64); PipeBarrier<PIPE_ALL>();
    WholeReduceSum(sums, rows, 8, 6, 1, 1, 1); PipeBarrier<PIPE_ALL>();
    sums.SetValue(6, 5.0f); PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, sums, 8);
}
"""


@pytest.fixture
def explain(ascheck):
    Path("k.cpp").write_text(KERNEL)
    np.arange(64, dtype=np.float32).tofile("x.bin")
    return lambda element: ascheck("run", "k.cpp", "in:x.bin", "out:y.bin:32", "--explain", element)


def test_an_element_is_followed_back_to_the_inputs(explain):
    lines = re.sub(r" \(0x\w+\)|, core 0", "", explain("y.bin:3").out).splitlines()
    assert lines[:6] == [
        f"out2[3] = {2 * sum(range(24, 32))}, from DataCopy at k.cpp:14",
        "  src: UB+524 = 440, from WholeReduceSum at k.cpp:12",
        "    src: UB+96 = 48, from Muls at k.cpp:11",
        "      src: UB+96 = 24, from DataCopy at k.cpp:10",
        "        src: in1[24] = 24",
        "      scalar = 2",
    ]
    assert lines[-1] == "    and more of src"


def test_the_trail_ends_at_scalar_code_and_at_what_nothing_wrote(explain):
    assert explain("y:6").out.endswith("= 5 (0x40a00000), from scalar code: SetValue at k.cpp:13, core 0\n")
    assert explain("out2:7").out.endswith("(0xcdcdcdcd), which nothing wrote\n")


@pytest.mark.parametrize(
    ("element", "message"),
    [("y.bin", "allowed: OUTPUT:INDEX"), ("x.bin:1", "the outputs are y.bin"), ("y.bin:8", "has 8 elements of float")],
)
def test_an_element_that_is_none(explain, element, message):
    result = explain(element)
    assert (result.status, Path("y.bin").exists()) == (2, False)
    assert message in result.err


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ([], 1),
        (["--rtol", 0.02], 1),
        (["--atol", 0.02], 1),
        (["--rtol", 0.02, "--atol", 0.02], 0),
        (["--atol", "inf"], 2),
    ],
)
def test_two_arrays_take_a_relative_and_an_absolute_tolerance(ascheck, flags, status):
    np.float32([0, 100, np.inf]).tofile("expected.bin")
    np.float32([0.01, 101, np.inf]).tofile("actual.bin")
    assert ascheck("compare", "expected.bin", "actual.bin", "--dtype", "float", *flags).status == status
