"""Mistakes in goldens and comparisons that people have reported, each with the right value."""

import numpy as np
from helpers import array, bits

from reference_model import evaluate


def test_a_sigmoid_through_reciprocal_is_coarse():
    x = np.full(16, 5.5, np.float32)
    denominator = evaluate(
        "Adds", src0=evaluate("Exp", src0=evaluate("Muls", src0=x, scalar=-1).values).values, scalar=1
    ).values
    coarse, fine = (
        evaluate("Reciprocal", src0=denominator),
        evaluate("Div", src0=np.ones_like(x), src1=denominator),
    )
    assert (coarse.values == 0.994140625).all()
    assert (fine.values == np.float32(0.9959299)).all()
    assert float(fine.values[0]) - float(coarse.values[0]) == 0.0017892718315124512
    assert not coarse.accepts(fine.values).any()


def test_published_rsqrt_values():
    assert evaluate("Rsqrt", src0=np.float32([1.000001, 0.929883])).values.tolist() == [
        0.998046875,
        1.03515625,
    ]


def test_a_nan_may_change_its_payload(ascheck):
    given, seen = np.uint16([0x7E00]).view(np.float16), np.uint16([0x7FFF]).view(np.float16)
    golden = evaluate("Abs", src0=given)
    assert golden.accepts(seen).all()
    assert golden.accepts(given).all()
    assert not golden.accepts(np.float16([np.inf])).any()
    given.tofile("numpy.bin")
    seen.tofile("device.bin")
    assert ascheck("compare", "numpy.bin", "device.bin", "--dtype", "half").status == 0


def test_a_bfloat16_tie_goes_to_even():
    golden = evaluate("Cast", src0=np.float32([1.01953125]), dst_dtype="bfloat16_t", round_mode="CAST_RINT")
    assert golden.values.astype(float).tolist() == [1.015625]
    assert not golden.accepts(array([1.0234375], "bfloat16_t")).any()


def test_bfloat16_is_the_high_half_of_a_float(ascheck, tmp_path):
    assert bits(evaluate("Cast", src0=np.float32([1]), dst_dtype="bf16").values) == [0x3F80]
    assert ascheck("eval", "Cast", "--dtype", "float:bf16", "src0=1", "-o", "one.bin").status == 0
    assert (tmp_path / "one.bin").read_bytes() == b"\x80\x3f"


def test_a_float_golden_is_judged_at_the_output_type(ascheck):
    np.float32([2.327150]).tofile("golden.bin")
    for value, status in ((2.328125, 0), (2.326171875, 1)):
        np.float16([value]).tofile("out.bin")
        assert (
            ascheck("compare", "golden.bin", "out.bin", "--dtype", "half", "--expected-dtype", "float").status == status
        )


def test_a_lost_tail_is_not_forgiven(ascheck):
    golden = np.linspace(1, 2, 16384).astype(np.float16)
    golden.tofile("golden.bin")
    golden[-16:] = np.nan
    golden.tofile("out.bin")
    result = ascheck("compare", "golden.bin", "out.bin", "--dtype", "half", "--ulp", 4)
    assert result.status == 1
    assert "16 of 16384" in result.out
    assert "from element 16368" in result.out


def test_zeros_do_not_pass_for_small_values(ascheck):
    np.full(64, 9e-4, np.float16).tofile("golden.bin")
    np.zeros(64, np.float16).tofile("out.bin")
    assert ascheck("compare", "golden.bin", "out.bin", "--dtype", "half", "--ulp", 4).status == 1
