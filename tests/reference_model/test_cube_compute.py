"""Single facts about the cube's products, with values worked out by hand."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from cube_kernels import at, in_gm, multiply, result_of, sync, to_l0, to_l1
from hypothesis import given
from hypothesis import strategies as st

from reference_model import RuleError, cube
from reference_model import ascendc as ac
from specs import UsageError

EXAMPLE = Path(__file__).parents[2] / "examples" / "matmul_fill.py"


def refused(kernel, *args, target="a2", core="cube"):
    with pytest.raises(RuleError) as refusal:
        ac.launch(kernel, *args, target=target, core=core)
    return refusal.value.rule


def test_the_manuals_matmul_gives_32_on_a2_and_overruns_on_310p():
    kernel, out = runpy.run_path(str(EXAMPLE))["kernel"], np.zeros(256, np.float32)
    assert not ac.launch(kernel, out, core="cube").warnings
    assert out.view(np.uint32).tolist() == [0x42000000] * 256
    with pytest.raises(RuleError, match=r"matmul_fill.py:\d+: error: \[tensor-extent\].*16384 bytes into dst, of 1024"):
        ac.launch(kernel, out, target="310p")
    assert refused(kernel, out, target="910a") == "operand-position"
    assert refused(kernel, out, core="vector") == "core-kind"


def product_of(a, b, source, dtype, *, before=lambda: None, start=None):
    (m, k), n = a.shape, b.shape[1]
    fm, filter_ = cube.pack(a, "Zz"), cube.pack(b, "Zn")

    def body(x, y, z):
        before()
        if start is not None:
            ac.DataCopy(at("C2", dtype, 16), to_l1(z, dtype, 16), 16)
            sync()
        operands = to_l0("A2", x, source, fm.size), to_l0("B2", y, source, filter_.size)
        return multiply(*operands, dtype, m, n, k, cmatrixSource=True, cmatrixInitVal=start is None)

    return result_of(body, "a2", dtype, m, n, fm, filter_, np.zeros(16, np.float32) if start is None else start)


def test_a_float_sum_starts_from_c():
    a, b = np.zeros((16, 32), np.float16), np.ones((32, 16), np.float16)
    a[:, [0, 16]] = 1
    assert (product_of(a, b, "half", "float", start=np.full(16, 2**24, np.float32)) == 2**24).all()


def test_an_integer_sum_saturates():
    a, b = np.full((16, 32), 100, np.int8), np.ones((32, 16), np.int8)
    assert (product_of(a, b, "int8_t", "int32_t", start=np.full(16, 2**31 - 5, np.int32)) == 2**31 - 1).all()


def test_hf32_keeps_11_fraction_bits():
    a = np.float32([[1 + 2**-11], [1 + 2**-12], [1 + 3 * 2**-12], [1 + 2**-12 + 2**-20]])
    found = product_of(a, np.ones((1, 16), np.float32), "float", "float", before=lambda: ac.SetHF32Mode(True))
    assert found[:, 0].tolist() == [1 + 2**-11, 1, 1 + 2**-10, 1 + 2**-11]


def two_products(flags, side=16, between=lambda: None):
    """Two Mmads into one block, then a Fixpipe, with no flag of the usual kind."""

    def kernel(result):
        a, b = at("A2", "half", side * 16), at("B2", "half", side * 16)
        for it in (a, b):
            ac.Fill(it, (1, side // 16, 0, 1))
        sync()
        multiply(a, b, "float", side, side, 16, unitFlag=flags[0])
        between()
        product = multiply(a, b, "float", side, side, 16, unitFlag=flags[1], cmatrixInitVal=False)
        for turn, flag in enumerate(flags[2:]):
            to = in_gm(result, float)[turn * side * side]
            ac.Fixpipe(to, product, ac.FixpipeParamsV220(side, side, side, side, unitFlag=flag))

    return kernel, np.zeros((len(flags) - 2, side * side), np.float32)


@pytest.mark.parametrize(("side", "between"), [(16, ac.PipeBarrier[ac.PIPE_M]), (64, lambda: None)])
def test_unit_flags_order_mmad_and_fixpipe(side, between):
    kernel, out = two_products((2, 3, 3), side, between)
    ac.launch(kernel, out, core="cube")
    assert (out == 32).all()


def test_a_waiting_mmad_goes_on_when_fixpipe_clears_the_flags():
    kernel, out = two_products((3, 3, 3, 3), 64)
    ac.launch(kernel, out, core="cube")
    assert (out == [[16], [32]]).all()


@pytest.mark.parametrize(
    ("flags", "side", "rule"),
    [
        ((2, 3, 3), 48, "pipe-race"),
        ((0, 0, 0), 64, "pipe-race"),
        ((2, 2, 3), 64, "deadlock"),
        ((3, 3, 2), 64, "deadlock"),
    ],
)
def test_mistakes_with_unit_flags(flags, side, rule):
    assert refused(*two_products(flags, side)) == rule


def test_a_cube_core_has_no_ub():
    assert refused(lambda: ac.Duplicate(at("VECOUT", "half", 16), 1, 16)) == "core-kind"


@pytest.mark.parametrize(
    ("target", "rule", "call"),
    [
        (
            "a2",
            "bias-lost",
            lambda: ac.Mmad(
                at("CO1", float, 256), at("A2", float, 128), at("B2", float, 128), at("C2", float, 16), (2, 2, 2)
            ),
        ),
    ],
)
def test_warnings(target, rule, call):
    with pytest.warns(ac.KernelWarning, match=rule):
        ac.launch(call, target=target, core="cube")


def test_structs_follow_the_vendors_constructors():
    old, new = ac.MmadParams(1, 2, 3, True, 0, False, False, False), ac.MmadParams(1, 2, 3, 3, False, False)
    assert (old.isBias, old.unitFlag, old.cmatrixInitVal) == (True, 0, True)
    assert (new.isBias, new.unitFlag, new.cmatrixInitVal) == (False, 3, False)
    fill = ac.InitConstValueParams[ac.half](4, 2.5)
    assert (fill.repeatTimes, fill.blockNum, fill.initValue) == (4, 0, 2.5)
    with pytest.raises(UsageError, match="cmatrixInitVal"):
        ac.MmadParams(cmatrixInitval=False)
    with pytest.raises(AttributeError):
        new.M = 4


@given(st.integers(1, 40), st.integers(1, 70), st.sampled_from([np.int8, np.float16, np.float32]))
def test_layouts_follow_the_manuals_formulas(rows, columns, dtype):
    matrix, width = (
        np.random.default_rng(0).integers(1, 100, (rows, columns)).astype(dtype),
        32 // np.dtype(dtype).itemsize,
    )
    (r, c), down, across = np.indices(matrix.shape), -(-rows // 16), -(-columns // 16)
    offsets = {
        "Zz": (r // 16 * -(-columns // width) + c // width) * 16 * width + r % 16 * width + c % width,
        "Zn": (r // width * across + c // 16) * 16 * width + c % 16 * width + r % width,
        "Nz": (c // width * down * 16 + r) * width + c % width,
    }
    for layout, places in offsets.items():
        packed = cube.pack(matrix, layout)
        assert (packed[places] == matrix).all()
        assert np.count_nonzero(packed) == matrix.size
        assert (cube.unpack(packed, layout, matrix.shape) == matrix).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cube.pack(np.zeros((2, 2), np.float16), "zn"), "Zn"),
        (lambda: cube.pack(np.zeros(4, np.float16), "Zz"), "2 dimensions"),
        (lambda: cube.unpack(np.zeros(255, np.float16), "Nz", (16, 16)), "256 elements, not 255"),
        (lambda: cube.sparsify(np.ones((4, 1), np.int8)), "rows 0 to 3 of column 0"),
        (lambda: cube.compress(bytes(100)), "multiples of 512"),
        (lambda: cube.decompress(bytes(8), b""), "gives 0 bytes"),
        (lambda: cube.quant_word(1, offset=256), "-256 to 255"),
    ],
)
def test_the_helpers_refuse_bad_input(call, message):
    with pytest.raises(UsageError, match=message):
        call()
