import gmpy2
import numpy as np
import pytest
from helpers import array, bits

from reference_model import RuleError, evaluate
from reference_model.numerics import elementary
from specs import UsageError, get_dtype

MAX, INF, NAN = 65504.0, np.inf, np.nan


def half(*values):
    return np.array(values, np.float16)


@pytest.mark.parametrize(
    ("target", "saturate", "result"),
    [("a2", None, INF), ("a2", True, MAX), ("310p", None, MAX), ("Ascend910A", None, MAX)],
)
def test_half_overflow_by_target(target, saturate, result):
    assert evaluate("Add", target=target, src0=half(MAX), src1=half(MAX), saturate=saturate).values == result


def test_saturation_acts_on_the_result():
    golden = evaluate("Add", src0=half(INF, -MAX), src1=half(-INF, INF), saturate=True)
    assert golden.values.tolist() == [0, MAX]
    assert evaluate("Add", src0=np.float32([3e38]), src1=np.float32([3e38]), saturate=True).values == INF


def test_integers_wrap_or_clamp():
    operands = {"src0": np.int16([32767]), "scalar": 1}
    assert evaluate("Adds", **operands).values == -32768
    assert evaluate("Adds", **operands, saturate=True).values == 32767


def test_multiply_add_rounds_twice():
    near_one = half(1 + 2**-10)
    assert evaluate("MulAddDst", src0=near_one, src1=near_one, dst=half(-1 - 2**-9)).values == 0
    assert evaluate("MulAddDst", src0=near_one, src1=near_one, dst=np.float32([-1 - 2**-9])).values == 2**-20
    assert evaluate("FusedMulAdd", src0=half(2), src1=half(3), dst=half(5)).values == 13


def test_shifts():
    assert bits(evaluate("ShiftLeft", src0=np.uint16([0xAAAA, 0x4001]).view(np.int16), scalar=1).values) == [
        0xD554,
        2,
    ]
    assert evaluate("ShiftRight", src0=np.int16([17, -17]), scalar=5, round_mode="roundEn").values.tolist() == [1, -1]
    with pytest.raises(RuleError, match=r"shift-range.*17; allowed: 0 to 16"):
        evaluate("ShiftLeft", src0=np.int16([1]), scalar=17)


@pytest.mark.parametrize(
    ("mode", "results"),
    [
        ("RINT", [2, -2, 7]),
        ("floor", [2, -3, 7]),
        ("CAST_CEIL", [3, -2, 7]),
        ("round", [3, -3, 7]),
        ("trunc", [2, -2, 7]),
    ],
)
def test_cast_modes_to_int4(mode, results):
    assert evaluate("Cast", src0=half(2.5, -2.5, 100), dst_dtype="int4", round_mode=mode).values.tolist() == results


def test_int64_is_rounded_once():
    just_above_a_tie = (1 << 62) + (1 << 38) + 1
    assert evaluate("Cast", src0=np.int64([just_above_a_tie]), dst_dtype="float").values == (1 << 62) + (1 << 39)


def test_a_scalar_is_rounded_to_the_tensor_type():
    assert evaluate("Duplicate", dst=half(0, 0), scalar=0.1).values.astype(float).tolist() == [0.0999755859375] * 2


def test_bounds_are_two_steps_wide_and_special_values_exact():
    golden = evaluate("Sqrt", src0=half(4, 0))
    for steps in range(-4, 5):
        moved = (golden.values.view(np.int16) + np.int16(steps)).view(np.float16)
        assert golden.accepts(moved).tolist() == [abs(steps) <= 2, steps == 0]
    assert golden.expected.claim(0).assumptions == ("two-ulp",)
    assert golden.expected.claim(1).evidence == "documented"


def test_a_bound_keeps_its_sign_and_reaches_infinity():
    tiny = evaluate("Div", src0=half(-(2**-24)), src1=half(1000))
    assert [bool(tiny.accepts(half(it))[0]) for it in (-0.0, -(2**-23), 0.0)] == [True, True, False]
    largest = evaluate("Div", src0=half(MAX, MAX), src1=half(1, 0.5))
    assert largest.accepts(half(INF, MAX)).tolist() == [True, False]


def test_an_assumption_marks_only_the_lanes_that_need_it():
    expected = evaluate("Add", src0=half(1, 2048, 2**-24, MAX), src1=half(1, 1, 0, INF)).expected
    assert [expected.claim(at).assumptions for at in range(4)] == [
        (),
        ("nearest-even",),
        ("subnormals-kept",),
        ("default-inf-nan",),
    ]
    dropped = evaluate("Add", src0=np.float32([1e30]), src1=np.float32([1e-30])).expected
    assert dropped.claim(0).assumptions == ("nearest-even",)


def test_an_open_result_accepts_anything_and_says_why():
    golden = evaluate("AddRelu", src0=np.int16([32767, 1]), src1=np.int16([1, 1]))
    assert golden.accepts(np.int16([123, 123])).tolist() == [True, False]
    assert golden.expected.claim(0).bases == ("relu-sum-overflow",)


def test_accepts_does_not_round_or_wrap_what_it_is_given():
    assert evaluate("Abs", src0=half(1, 1)).accepts([1.0, 1.0001]).tolist() == [True, False]
    assert evaluate("Not", src0=np.int16([0, 0])).accepts([-1, 65535]).tolist() == [True, False]
    with pytest.raises(UsageError, match="shape"):
        evaluate("Abs", src0=half(1, 1)).accepts(half(1))


def test_later_changes_to_an_operand_do_not_reach_the_expectation():
    x = half(1, 2)
    golden = evaluate("Abs", src0=x)
    x[:] = 7
    assert golden.accepts(half(1, 2)).all()


@pytest.mark.parametrize("shape", [(0,), (), (3, 5), (40001,)])
def test_any_shape(shape):
    x = np.arange(np.prod(shape, dtype=int), dtype=np.int32).reshape(shape).T
    golden = evaluate("Adds", src0=x, scalar=3)
    assert np.array_equal(golden.values, x + 3)
    assert golden.accepts(x + 3).all()


@pytest.mark.parametrize(
    ("name", "hard"),
    [("ln", ["0x1.827a74p-7", "0x1.2f1fd6p+3", "0x1.bacb4ap+25", "0x1.b121a6p+76", "0x1.6351d8p+95"]),
     ("exp", ["0x1p-24", "-0x1p-25", "-0x1.d2259ap+3", "0x1.fffffep-25"])],
)  # fmt: skip
def test_inputs_whose_results_lie_next_to_a_midpoint(name, hard):
    x = np.array([float.fromhex(it) for it in hard])
    context = gmpy2.ieee(32)
    exact = [float((context.log if name == "ln" else context.exp)(gmpy2.mpfr(it))) for it in x]
    assert getattr(elementary, name)(x, get_dtype("float")).astype(np.float32).tolist() == exact


@pytest.mark.parametrize(
    ("api", "options", "message"),
    [
        ("Ad", {}, "nearest: Add"),
        ("Maxs", {"target": "910a"}, "910a has no Maxs"),
        ("Add", {"target": "Ascend910B"}, "first-generation"),
        ("Add", {"src0": half(1)}, "needs src1"),
        ("Add", {"src0": half(1), "src1": half(1, 2)}, "differ in shape"),
        ("Add", {"src0": half(1), "src1": np.float32([1])}, "must agree"),
        ("Abs", {"src0": array([1], "bf16")}, "no bfloat16_t on a2; it has half, float"),
        ("Abs", {"src0": half(1), "scalar": 2}, "takes no scalar"),
        ("Abs", {"src0": half(1), "round_mode": "CAST_RINT"}, "takes no rounding mode"),
        ("Abs", {"src0": half(1), "target": "310p", "saturate": False}, "always saturates"),
        ("Abs", {"src0": ["x"]}, "no Ascend C type"),
        ("Adds", {"src0": half(1), "scalar": 1e6}, "outside half"),
        ("Adds", {"src0": np.int16([1]), "scalar": 1.5}, "outside int16_t"),
        ("Cast", {"src0": np.int32([1]), "dst_dtype": "half"}, "the deq scale"),
        ("Cast", {"src0": half(1), "dst_dtype": "int8", "round_mode": "odd"}, "no CAST_ODD"),
        ("SetMaskNorm", {}, "no elementwise result"),
    ],
)
def test_bad_input_names_its_cause(api, options, message):
    with pytest.raises(UsageError, match=message):
        evaluate(api, **options)
