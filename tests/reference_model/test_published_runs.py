"""The figures of the published device runs that docs/assumptions.md cites."""

import operator

import numpy as np
import pytest
from cube_kernels import at, in_gm, multiply, result_of, sync, to_l0

from reference_model import ascendc as ac
from reference_model import assuming, cube, evaluate
from specs.catalog import shipped


def floats(*bits):
    return np.uint32(bits).view(np.float32)


X = np.concatenate([
    np.float32(2 ** (np.arange(-120, 120) / 2)),
    floats(1, 0x7FFFFF, 0x800000, 0x3F800001, 0x3F7FFFFF, 0x7F7FFFFF),
    np.float32([0.5, 2, 3, 0.1, 10]),
])  # fmt: skip
DIV_ERROR = 5.9604648328104516e-08


def of(api, x, **more):
    return evaluate(api, src0=x, **more).values


def worst_error(found):
    exact = np.float32(1 / np.sqrt(np.float64(X)))
    return np.max(np.abs(np.float64(found) - exact) / exact)


def estimates_agree():
    errors = worst_error(of("Rsqrt", X)), worst_error(of("Reciprocal", of("Sqrt", X)))
    return errors == (0.0028689360272363055, 0.001953125)


def addition_wraps():
    return of("Add", np.int16([-32768]), src1=np.int16([-1]), target="310p")[0] == 32767


def products_keep_11_bits():
    a, b = np.zeros((16, 8), np.float32), np.zeros((8, 16), np.float32)
    a[:8, 0] = floats(0x3F800801, 0x3F801801, 0x3F802801, 0xBF800801, 0x3F7FF801, 0x3F800001, 0x3F801FFF, 0x3F802001)
    b[0] = floats(0x3F801801)

    def body(x, y):
        ac.SetHF32Mode(True)
        return multiply(to_l0("A2", x, "float", 128), to_l0("B2", y, "float", 128), "float", 16, 16, 8)

    found = result_of(body, "a2", "float", 16, 16, cube.pack(a, "Zz"), cube.pack(b, "Zn"))
    rounded = 1 + np.float32([1, 2, 3, 1, 0, 0, 2, 2]) / 2048
    return (np.abs(found[:8]) == rounded[:, None] * np.float32(1 + 2 / 2048)).all()


@pytest.mark.parametrize(
    ("name", "agrees"),
    [
        ("estimate-table", estimates_agree),
        ("subnormals-kept", estimates_agree),
        ("older-integer-wrap", addition_wraps),
        ("hf32-width", products_keep_11_bits),
    ],
)
def test_the_model_agrees_and_the_refuted_readings_do_not(name, agrees):
    basis = shipped().bases[name]
    assert agrees()
    for key in basis.alternatives:
        with assuming({name: key}):
            assert agrees() != (key in basis.refuted), key


def test_single_estimates():
    x = np.float32([3, 0.5])
    assert of("Rsqrt", x).tolist() == [0.576171875, 1.41015625]
    assert of("Reciprocal", of("Sqrt", x)).tolist() == [0.578125, 1.4140625]


def test_div_of_sqrt_is_not_rounded_correctly_twice_but_lies_within_the_bound():
    ones, root = np.ones_like(X), np.float32(np.sqrt(np.float64(X)))
    assert worst_error(ones / root) == pytest.approx(1.19e-7, rel=0.01)
    assert shipped().bases["two-ulp"].refuted == ("correct",)
    with assuming({"two-ulp": "correct"}):
        assert worst_error(of("Div", ones, src1=of("Sqrt", X))) > DIV_ERROR
    assert evaluate("Div", src0=ones, src1=root).accepts(np.float32(1 / np.sqrt(np.float64(X)))).all()


def test_a_run_is_evidence_for_its_own_target_alone():
    claims = [evaluate("Rsqrt", src0=np.float32([3]), target=it).expected.claim(0) for it in ("a2", "310p")]
    assert [it.evidence for it in claims] == ["observed", "assumed"]
    assert all(it.assumptions == ("estimate-table",) for it in claims)


@pytest.mark.parametrize(
    ("dtype", "nans"),
    [("float", floats(0x7FC00001, 0xFFC00001, 0x7F800001)), ("half", np.uint16([0x7E01, 0xFE01, 0x7C01]).view("f2"))],
)
def test_a_nan_makes_every_comparison_false(dtype, nans):
    values = np.concatenate([np.array([0, -0.0, 1, -2, np.inf, -np.inf], nans.dtype), nans])
    a, b = np.resize(np.repeat(values, 9), 256), np.resize(values, 256)

    def kernel(x, y, out, mode):
        ac.TPipe()
        left, right, bits = at("VECIN", dtype, 256), at("VECIN", dtype, 256, 1024), at("VECOUT", "uint8_t", 32, 2048)
        ac.DataCopy(left, in_gm(x, dtype), 256)
        ac.DataCopy(right, in_gm(y, dtype), 256)
        sync()
        ac.Compare(bits, left, right, mode, 256)
        sync()
        ac.DataCopy(in_gm(out, "uint8_t"), bits, 32)

    for mode in ("EQ", "NE", "LT", "LE", "GT", "GE"):
        ac.launch(kernel, a, b, out := np.zeros(32, np.uint8), mode)
        with np.errstate(invalid="ignore"):
            wanted = getattr(operator, mode.lower())(a, b) & (a == a) & (b == b)
        assert (np.unpackbits(out, bitorder="little") == wanted).all(), mode
