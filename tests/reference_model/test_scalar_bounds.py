"""Bounds through whole C++ kernels, held to devices that NumPy plays."""

from pathlib import Path

import numpy as np
import pytest

from reference_model import run_case
from reference_model.native import Output, run_kernel

ROWS = Path(__file__).parent / "kernels" / "rows.cpp"
# What the kernel finds in e, and what it leaves in y before its own part, are each a block of 64 floats.
AFTER_EXP = """
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void kernel(GM_ADDR x, GM_ADDR y, uint32_t part) {
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 1024);
    LocalTensor<float> e = buffer.Get<float>(), out = e[64];
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x);
    yGm.SetGlobalBuffer((__gm__ float*)y);
    auto store = [&](int at, float value) {
        PipeBarrier<PIPE_ALL>();
        Duplicate(out, value, 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(yGm[8 * at], out, 8);
        PipeBarrier<PIPE_ALL>();
    };
    DataCopy(e, xGm, 64);
    PipeBarrier<PIPE_ALL>();
    Exp(e, e, 64);
    store(0, 7.0f);
    float value = 0;
    switch (part) {
    case 0: value = e.GetValue(0) - e.GetValue(1); break;
    case 1: for (int i = 0; i < 16; ++i) value += (i % 3 && i != 7 ? 1 : -1) * e.GetValue(i); break;
    case 2: for (int i = 0; i < 23; ++i) value += e.GetValue(i);
            for (int i = 23; i < 46; ++i) value -= e.GetValue(i);
            break;
    case 3: if (e.GetValue(0) > e.GetValue(1)) Abs(out, out, 8); break;
    case 4: if (e.GetValue(0) > e.GetValue(1)) store(0, 8.0f); break;
    case 5: if (e.GetValue(0) > 100) store(0, 8.0f); break;
    case 6: Sub(e, e, e[8], 8); PipeBarrier<PIPE_ALL>(); value = e.GetValue(0); value *= value; break;
    case 7: Ln(e, e, 8); Muls(e, e, -1.0f, 8); Sqrt(e, e, 8); PipeBarrier<PIPE_ALL>(); value = e.GetValue(0); break;
    case 8: for (int i = 0; i < 20; ++i) { Adds(e, e, e.GetValue(0), 8); PipeBarrier<PIPE_ALL>(); }
            value = e.GetValue(1);
            break;
    case 9: printf("read %f\\n", e.GetValue(0)); break;
    }
    store(1, value);
}
"""


def expected_of(source, x, y, *numbers, **options):
    case = run_kernel(source, x, Output(y), *numbers, record=True, **options).case
    return run_case(case, expectations=True).expected["argument2"]


def erring(exact, ulps):
    return (exact.astype(np.float32).view(np.int32) + np.where(exact == 0, 0, ulps).astype(np.int32)).view(np.float32)


def tree_sum(rows):
    while rows.shape[1] > 1:
        rows = rows[:, 0::2] + rows[:, 1::2]
    return rows


def errors(shape):
    rng = np.random.default_rng(1)
    return [*((one, other) for one in (-1, 1) for other in (-1, 1)), *rng.integers(-1, 2, (20, 2, *shape))]


@pytest.mark.parametrize("by_scalar", [0, 1])
def test_a_softmax_is_judged_to_a_few_ulp(by_scalar):
    x = np.random.default_rng(0).normal(0, 3, (10, 64)).astype(np.float32)
    expected = expected_of(ROWS, x, np.empty_like(x), len(x), by_scalar, entry="softmax", block_dim=2)
    assert not expected.where("undefined").any()
    for of_exp, of_div in errors(x.shape):
        shifted = (x - x.max(1, keepdims=True)).astype(np.float64)
        e = erring(np.exp(shifted), of_exp * (shifted != 0))  # the manual tabulates Exp(0)
        device = e * (1 / tree_sum(e)) if by_scalar else erring(e / tree_sum(e), of_div)
        assert expected.accepts(device.ravel()).all()
    for factor in (1 - 2e-5, 1 + 2e-5):
        assert not expected.accepts(expected.values * np.float32(factor)).any()
    assert ("scalar-code-monotone" in expected.claim(0).assumptions) == bool(by_scalar)


@pytest.mark.parametrize("by_scalar", [0, 1])
def test_a_half_layer_norm_is_judged_to_one_ulp(by_scalar):
    x = np.random.default_rng(0).normal(1, 2, (10, 64)).astype(np.float16)
    expected = expected_of(ROWS, x, np.empty_like(x), len(x), by_scalar, entry="layer_norm")
    centred = x.astype(np.float32) - tree_sum(x.astype(np.float32)) / 64
    for of_sqrt, of_div in errors((len(x), 1)):
        deviation = erring(np.sqrt(tree_sum(centred**2) / 64 + np.float32(1e-5)), of_sqrt)
        device = centred * (1 / deviation) if by_scalar else erring(centred / deviation, of_div)
        assert expected.accepts(device.astype(np.float16).ravel()).all()
    for ulps in (-2, 2):
        assert not expected.accepts((expected.values.view(np.int16) + np.int16(ulps)).view(np.float16)).any()


@pytest.fixture
def after_exp(tmp_path):
    (source := tmp_path / "kernel.cpp").write_text(AFTER_EXP)

    def run(part):
        expected = expected_of(source, np.full(64, 0.5, np.float32), np.empty(16, np.float32), part)
        return expected.claim(0).kind, expected.claim(8).kind, float(expected.low[8]), float(expected.high[8])

    return run


ROOT_OF_E = np.array([np.exp(0.5)])
LOW, HIGH = (erring(ROOT_OF_E, it)[0] for it in (-2, 2))


@pytest.mark.parametrize(
    ("part", "signs"),
    [(0, [1, -1]), (1, [1 if it % 3 and it != 7 else -1 for it in range(16)]), (2, [1] * 23 + [-1] * 23)],
)
def test_readings_that_pull_in_different_directions(after_exp, part, signs):
    _, kind, low, high = after_exp(part)
    least, most = (
        np.cumsum([sign * ends[sign > 0] for sign in signs], dtype=np.float32)[-1]
        for ends in ((HIGH, LOW), (LOW, HIGH))
    )
    assert kind == "bounded"
    assert least - 1e-4 < low <= least < most <= high < most + 1e-4


@pytest.mark.parametrize(
    ("part", "before", "after"),
    [(3, "exact", "undefined"), (4, "undefined", "undefined"), (5, "exact", "exact"), (7, "exact", "any-nan")],
    ids=["a branch in doubt", "one that writes over earlier results", "one beyond doubt", "a NaN"],
)
def test_what_is_claimed_around_a_reading(after_exp, part, before, after):
    assert after_exp(part)[:2] == (before, after)


def test_the_square_of_a_reading_that_may_be_zero_may_be_zero(after_exp):
    assert after_exp(6)[1:] == ("bounded", 0, float((HIGH - LOW) ** 2))


def test_a_long_chain_of_readings_is_never_judged_too_tightly(after_exp):
    _, kind, low, high = after_exp(8)
    assert kind == "undefined" or low <= LOW * 2**20 < HIGH * 2**20 <= high


def test_a_kernel_prints_once(after_exp, capfd):
    after_exp(9)
    assert capfd.readouterr().out.count("read") == 1
