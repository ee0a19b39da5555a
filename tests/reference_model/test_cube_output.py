"""The ways out of L0C, with values worked out by hand."""

import numpy as np
import pytest
from cube_kernels import at, in_gm, multiply, sync, to_l0, to_l1

from reference_model import RuleError, cube
from reference_model import ascendc as ac


@pytest.mark.parametrize(
    ("x", "dtype", "word", "relu", "wanted"),
    [
        (3, "half", cube.quant_word(0.5, offset=7), False, 1.5),  # no rounding to an integer, and no offset
        (1 << 20, "half", cube.quant_word(1), False, 65504),
        (100_000, "half", cube.quant_word((2 - 2**-23) / 128), False, 1562),  # 2 - 2^-10, not 2
        (1000, "int8_t", cube.quant_word(1, offset=-200, signed=True), False, 55),  # clamped before the offset
        (5, "int8_t", cube.quant_word(0.5, signed=True), False, 2),
        (-9, "int8_t", cube.quant_word(1, offset=3, signed=True), True, 3),
        (9, "int8_t", cube.quant_word(-1, signed=True), True, -9),  # ReLU looks at the input
        (200, "int8_t", cube.quant_word(1), False, -56),  # the word says unsigned
        (-9, "int8_t", cube.quant_word(1, shift=1, signed=True), False, -5),
    ],
)
def test_quantisation(x, dtype, word, relu, wanted):
    out = np.zeros(16, np.float16 if dtype == "half" else np.int8)

    def kernel(bias, zeros, result):
        ac.DataCopy(at("C2", "int32_t", 16), to_l1(bias, "int32_t", 16), 16)
        sync()
        operands = (to_l0(it, zeros, "int8_t", 512) for it in ("A2", "B2"))
        product = multiply(*operands, "int32_t", 2, 16, 32, cmatrixSource=True, cmatrixInitVal=False)
        sync()
        mode = ac.QuantMode_t.DEQF16 if dtype == "half" else ac.QuantMode_t.REQ8
        ac.Fixpipe(in_gm(result, dtype), product, ac.FixpipeParamsV220(16, 1, 16, 16, relu, mode, word))

    ac.launch(kernel, np.full(16, x, np.int32), np.zeros(512, np.int8), out, core="cube")
    assert (out == wanted).all()


def test_cores_add_their_products_atomically():
    def kernel(result):
        a, b = at("A2", "half", 256), at("B2", "half", 256)
        ac.Fill(a, (1, 1, 0, ac.GetBlockIdx() + 1))
        ac.Fill(b, (1, 1, 0, 1))
        sync()
        product = multiply(a, b, "float", 16, 16, 16)
        sync()
        ac.SetAtomicAdd[float]()
        ac.Fixpipe(in_gm(result, float), product, (16, 16, 16, 16))
        ac.SetAtomicNone()

    out = np.full(256, 0.5, np.float32)
    ac.launch(kernel, out, core="cube", block_dim=3)
    assert (out == 0.5 + 16 * (1 + 2 + 3)).all()


def to_l1_with(**fields):
    params = ac.DataCopyCO12DstParams(**{"nSize": 16, "mSize": 16, "dstStride": 16, "srcStride": 16} | fields)
    ac.DataCopy(at("A1", "half", 16 * 4096), at("CO1", "int32_t", 256), params)


def with_words(columns):
    ac.SetFixPipeConfig(at("C2PIPE2GM", "uint64_t", 16, 128))
    to_l1_with(nSize=columns, quantPre="VDEQF16")


def with_word(word, **fields):
    ac.SetFixpipePreQuantFlag(word)
    to_l1_with(quantPre="DEQF16", **fields)


def to_ub_with(dtype, **fields):
    params = ac.DataCopyEnhancedParams(**{"blockMode": "BLOCK_MODE_MATRIX"} | fields)
    ac.DataCopy(at("CO2", dtype, 256), at("CO1", "int32_t", 256), (1, 1, 0, 0), params)


@pytest.mark.parametrize(
    ("target", "rule", "kernel"),
    [
        ("a2", "register-set", lambda: to_l1_with(quantPre="DEQF16")),
        ("a2", "register-set", lambda: to_l1_with(quantPre="VDEQF16")),
        ("a2", "quant-mode", lambda: to_l1_with(quantPre="F322F16")),
        ("a2", "quant-scale", lambda: with_word(0x7F800000)),
        ("a2", "fixpipe-shape", lambda: with_word(0, nSize=8)),
        ("a2", "unit-flag-value", lambda: with_word(0, unitFlag=1)),
        ("a2", "memory-capacity", lambda: with_words(256)),
        ("310p", "block-mode", lambda: to_ub_with("int32_t", blockMode="BLOCK_MODE_NORMAL")),
        ("310p", "quant-mode", lambda: to_ub_with("half", deqScale="DEQ8")),
        ("310p", "relu-word", lambda: to_ub_with("int8_t", deqScale="DEQ8", isRelu=True)),
        ("310p", "relu-word", lambda: to_ub_with("half", deqScale="DEQ16", deqValue=1 << 47)),
        ("310p", "operand-alignment", lambda: to_ub_with("half", deqScale="VDEQ", deqTensorAddr=1040)),
        ("310p", "memory-capacity", lambda: to_ub_with("half", deqScale="VDEQ16", deqTensorAddr=(1 << 18) - 96)),
    ],
)
def test_refusals(target, rule, kernel):
    with pytest.raises(RuleError) as refusal:
        ac.launch(kernel, target=target, core="cube")
    assert refusal.value.rule == rule
