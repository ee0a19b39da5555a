"""The softmaxes in kernels, and the contract that users get wrong."""

from pathlib import Path

import numpy as np
import pytest
from helpers import on_model

from reference_model import RuleError, tmp_space
from reference_model import ascendc as A
from specs import UsageError

X = np.random.default_rng(0).uniform(-5, 5, (8, 64)).astype(np.float32)
SHAPE = (8, 64, 8, 64)


def softmax(x):
    powers = np.exp(x - x.max(axis=1, keepdims=True), dtype=float)
    return powers / powers.sum(axis=1, keepdims=True)


def space(size):
    return A.LocalTensor["uint8_t"]("VECCALC", 1 << 14, size)


def test_two_tiles_of_flash_attention_make_one_softmax():
    def body(ub, gm):
        sums, maxima, scale, tiling = ub[1024], ub[1088], ub[1152], A.SoftMaxTiling()
        for tile, is_update in ((ub, False), (ub[256], True)):
            A.SoftmaxFlashV2["float", is_update](
                tile, sums, maxima, tile, scale, sums, maxima, space(288), tiling, (8, 32, 8, 32)
            )
            A.PipeBarrier[A.PIPE_V]()
        A.DataCopy(ub[512], sums, 192)

    made = on_model(body, np.concatenate([X[:, :32].ravel(), X[:, 32:].ravel()]), 704)
    (first, second), (sums, _, scale) = made[:512].reshape(2, 8, 32), made[512:].reshape(3, 8, 8)[..., :1]
    np.testing.assert_allclose(np.hstack([first * scale, second]) / sums, softmax(X), rtol=2e-6)


def test_the_shape_may_come_from_the_tensor():
    def body(ub, gm):
        ub.SetShapeInfo(A.ShapeInfo(3, (2, 4, 64)))
        A.SoftMax(ub, ub, space(544), A.SoftMaxTiling())

    np.testing.assert_allclose(on_model(body, X.ravel()).reshape(8, 64), softmax(X), rtol=2e-6)


@pytest.mark.parametrize(
    ("rule", "size", "tiling", "shape"),
    [
        ("tmp-minimum", 512, A.SoftMaxTiling(), SHAPE),
        ("tiling-space", 544, tmp_space.SoftMaxTilingFunc((8, 64), 4, 8 * 544), SHAPE),
        ("softmax-tiling", 544, tmp_space.SoftMaxTilingFunc((8, 64), 4, 512), SHAPE),
        ("softmax-tiling", 1024, tmp_space.SoftMaxTilingFunc((8, 64), 2, 1024), SHAPE),
        ("softmax-shape", 544, A.SoftMaxTiling(), ()),
        ("softmax-shape", 544, A.SoftMaxTiling(), (8, 60, 8, 60)),
    ],
)
def test_the_contract(rule, size, tiling, shape):
    with pytest.raises(RuleError) as error:
        on_model(lambda ub, gm: A.SoftMax(ub, ub[1024], ub[1088], ub, space(size), tiling, shape), X.ravel())
    assert error.value.rule == rule


def test_nz_is_not_modelled():
    def body(ub, gm):
        A.SoftMax["float", False, False, True](ub, ub[1024], ub[1088], ub, space(544), A.SoftMaxTiling(), SHAPE)

    with pytest.raises(UsageError, match="the NZ format is not modelled"):
        on_model(body, X.ravel())


def test_basic_blocks_of_float_overwrite_the_source():
    def body(ub, gm):
        others = ub[1152], ub[1024], ub[1088], space(4096), A.SoftMaxTiling(), SHAPE
        A.SoftmaxFlashV2["float", False, False, True](ub[512], ub[1024], ub[1088], ub, *others)

    with pytest.warns(A.KernelWarning, match="2048 bytes were never written"):
        on_model(body, X.ravel())


@pytest.mark.parametrize(("wanted", "found"), [(0xFF7FFFFF, True), (0x3F800000, False)])
def test_a_row_that_is_all_masked_is_adjusted(wanted, found):
    def body(ub, gm):
        A.SoftMax(ub, ub[1024], ub[1088], ub, space(544), A.SoftMaxTiling(), SHAPE)
        assert A.AdjustSoftMaxRes(ub, ub[1088], wanted, 0.0, SHAPE) is found

    x = np.where(np.arange(8)[:, None] == 3, np.finfo(np.float32).min, X)
    sums = on_model(body, x.ravel()).reshape(8, 64).sum(axis=1)
    np.testing.assert_allclose(sums, (np.arange(8) != 3) | (not found), rtol=1e-6)


def test_an_operator_with_a_padded_shape_and_the_tiling_in_its_own(ascheck):
    Path("k_tiling.h").write_text("""
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"
BEGIN_TILING_DATA_DEF(Whole)
  TILING_DATA_FIELD_DEF(uint32_t, length);
  TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, inner);
END_TILING_DATA_DEF;""")
    Path("k.cpp").write_text("""#include "kernel_operator.h"
using namespace AscendC;
struct RmsNormTiling { int own; };
extern "C" __global__ __aicore__ void k(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
    GET_TILING_DATA(t, tiling);
    TPipe pipe; TBuf<TPosition::VECCALC> buffer; GlobalTensor<float> from, to;
    pipe.InitBuffer(buffer, 2048); from.SetGlobalBuffer((float*)x); to.SetGlobalBuffer((float*)y);
    auto rows = buffer.Get<float>();
    const uint32_t padded[] = {8, 64}, own[] = {8, t.length};
    rows.SetShapeInfo(ShapeInfo(2, padded, 2, own, DataFormat::ND));
    DataCopy(rows, from, 512); PipeBarrier<PIPE_ALL>();
    SoftMax(rows, rows, t.inner); PipeBarrier<PIPE_ALL>();
    DataCopy(to, rows, 512);
}""")
    X.tofile("x.bin")
    tiling = tmp_space.SoftMaxTilingFunc((8, 64), 4, 3 * 544)
    fields = [f"--tiling=inner.{it}={getattr(tiling, it)}" for it in tiling.__slots__]
    result = ascheck("run", "k.cpp", "in:x.bin", "out:y.bin:2048", "tiling", "--tiling=length=60", *fields)
    assert result.status == 0, result.err
    np.testing.assert_allclose(np.fromfile("y.bin", np.float32).reshape(8, 64)[:, :60], softmax(X[:, :60]), rtol=2e-6)
