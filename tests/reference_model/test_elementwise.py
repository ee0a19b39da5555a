"""Lanes, masks and strides, with expected values worked out by hand from the manual."""

import numpy as np
import pytest
from helpers import BARRIER, call, ub, ub_after, ub_case

from reference_model import RuleError, run_case
from reference_model.record import Scalar
from specs import UsageError

ZEROS, RAMP = np.zeros(1024, np.int16), np.arange(1024, dtype=np.int16)
SEVEN = Scalar("int16_t", 7)


def fill(overload, block=1, repeat=8, repeats=1, **lanes):
    return call(
        "Duplicate",
        overload,
        dst=ub(0),
        scalarValue=SEVEN,
        repeatTime=repeats,
        dstBlockStride=block,
        dstRepeatStride=repeat,
        **lanes,
    )


def filled(*calls, **options):
    return np.flatnonzero(ub_after(ZEROS, *calls, **options).values).tolist()


def warnings(*calls, target="a2"):
    return {it.rule.name for it in run_case(ub_case(ZEROS, *calls, target=target)).warnings}


def test_the_low_word_comes_first_in_a_call_and_last_in_set_vector_mask():
    assert filled(fill("bits", maskWords=(8, 2))) == [3, 65]
    register = call("SetVectorMask", "words", maskHigh=8, maskLow=2, T="int16_t")
    assert filled(register, fill("mask", mask=0, isSetMask=False)) == [1, 67]


def test_strides_run_from_start_to_start():
    assert filled(fill("mask", mask=17, block=2, repeat=5, repeats=2)) == [
        *range(16),
        32,
        *range(80, 96),
        112,
    ]


def test_counter_mode_ignores_the_repeats_but_not_the_strides():
    calls = call("SetMaskCount"), fill("bits", maskWords=(130, 0), repeat=9, repeats=5), call("SetMaskNorm")
    assert filled(*calls) == [*range(128), 144, 145]


def test_copy_counts_for_each_repeat():
    copy = call(
        "Copy",
        "bits",
        dst=ub(1024),
        src=ub(0),
        maskWords=(130, 0),
        repeatTime=2,
        dstStride=1,
        srcStride=1,
        dstRepeatSize=9,
        srcRepeatSize=1,
    )
    after = ub_after(RAMP, call("SetMaskCount"), copy, call("SetMaskNorm")).values
    assert after[512:790].tolist() == [*range(130), *range(642, 656), *range(16, 146), *range(786, 790)]


@pytest.mark.parametrize(("target", "lanes"), [("a2", 128), ("910a", 5)])
def test_the_count_form_discards_the_callers_mask(target, lanes):
    register = call("SetVectorMask", "len", len=2, T="int16_t")
    counted = call("Duplicate", "count", dst=ub(4096), scalarValue=SEVEN, count=5)
    assert filled(register, counted, fill("mask", mask=0, isSetMask=False), target=target) == list(range(lanes))


def test_the_even_int4_element_is_the_low_nibble():
    contents = np.zeros(64, np.float16)
    contents[:2] = 6, -1
    cast = call("Cast", "count", dst=ub(64, "int4b_t"), src=ub(0, "half"), roundMode="CAST_NONE", count=2)
    assert ub_after(contents, cast, judged_as="uint8_t").values[64:66].tolist() == [0xF6, 0]


def test_a_zero_stride_accumulates_through_src1():
    contents = np.arange(256, dtype=np.int32)
    total = ub(768, "int32_t")
    add = call(
        "Add",
        "mask",
        dst=total,
        src0=ub(0, "int32_t"),
        src1=total,
        mask=1,
        repeatTime=3,
        dstRepStride=0,
        src1RepStride=0,
    )
    assert ub_after(contents, add).values[192] == 192 + 0 + 64 + 128


def test_add_deq_relu_destroys_its_sources_on_a2_alone():
    contents = np.full(64, 3, np.int32)
    calls = (
        call("SetDeqScale", "half", scale=Scalar("half", 0x3800)),
        call("AddDeqRelu", "count", dst=ub(128, "half"), src0=ub(0, "int32_t"), src1=ub(64, "int32_t"), count=2),
    )
    after = ub_after(contents, *calls).values
    assert after.view(np.float32)[:2].tolist() == after.view(np.float16)[32:34].tolist() == [3.0, 3.0]
    assert after.view(np.float16)[64:66].tolist() == [3.0, 3.0]
    assert (ub_after(contents, *calls, target="310p").values[:32] == 3).all()


def test_bytes_that_a_call_skips_are_claimed_as_left_alone():
    expected = ub_after(ZEROS, fill("mask", mask=1))
    assert (expected.claim(0).bases, expected.claim(1).bases, expected.claim(1).kind) == (
        ("bit-copy",),
        (),
        "exact",
    )


def test_a_bound_follows_a_move_and_more_arithmetic():
    contents, first, second, third = np.ones(48, np.float16), ub(0, "half"), ub(32, "half"), ub(64, "half")
    expected = ub_after(
        contents,
        call("Exp", "count", dst=first, src=first, count=16),
        call("DataCopy", "count", dst=second, src=first, count=16),
        call("Abs", "count", dst=third, src=second, count=16),
    )
    assert [expected.claim(at).kind for at in (0, 16, 32)] == ["bounded"] * 3
    assert expected.low[32] == expected.low[16] == expected.low[0] < expected.values[0]


def test_a_nan_read_as_another_type_is_undefined():
    nan = np.full(16, np.nan, np.float16)
    absolute = call("Abs", "count", dst=ub(0, "half"), src=ub(0, "half"), count=16)
    assert ub_after(nan, absolute).claim(0).kind == "any-nan"
    assert ub_after(nan, absolute, judged_as="uint16_t").claim(0).kind == "undefined"
    inverted = call("Not", "count", dst=ub(0), src=ub(0), count=16)
    assert ub_after(nan, absolute, inverted).claim(0).kind == "undefined"


def test_fresh_memory_is_undefined_and_never_zero():
    expected = ub_after(ZEROS, call("Not", "count", dst=ub(0), src=ub(8192), count=1))
    assert expected.claim(0).bases == ("uninitialised",)
    assert expected.values[0] != ~0


@pytest.mark.parametrize(
    ("rule", "target", "calls"),
    [
        ("copy-rounds-down", "a2", [call("DataCopy", "count", dst=ub(1024), src=ub(0), count=100)]),
        ("uninitialised-to-gm", "a2", [call("DataCopy", "count", dst=ub(0), src=ub(8192), count=16)]),
        ("empty-call", "310p", [fill("mask", mask=1, repeats=0)]),
        ("counter-mode-left-on", "a2", [call("SetMaskCount")]),
        ("continuous-mask-as-count", "a2", [call("SetMaskCount"), fill("mask", mask=3), call("SetMaskNorm")]),
        (
            "wide-bitwise-count",
            "a2",
            [
                call(
                    "And",
                    "count",
                    dst=ub(0, "int32_t"),
                    src0=ub(0, "int32_t"),
                    src1=ub(0, "int32_t"),
                    count=8,
                )
            ],
        ),
    ],
)
def test_warnings(rule, target, calls):
    assert warnings(*calls, target=target) == {rule}
    assert not warnings(BARRIER, target=target)


def test_an_error_gives_the_rule_the_call_the_value_and_what_is_allowed():
    with pytest.raises(RuleError) as refusal:
        filled(fill("mask", mask=1, repeats=256, repeat=0))
    assert refusal.value.rule == "repeat-range"
    assert "core 0, call 2: error: [repeat-range] repeatTime is 256; allowed: 0 to 255\n  in Duplicate(" in str(
        refusal.value
    )


def test_a_tensor_must_reach_its_last_lane_and_no_further():
    def fill_in(size):
        return filled(call("Duplicate", "count", dst=ub(0, size=size), scalarValue=SEVEN, count=3))

    assert fill_in(6) == [0, 1, 2]
    with pytest.raises(RuleError, match="tensor-extent"):
        fill_in(4)


def test_a_huge_count_takes_no_memory():
    with pytest.raises(RuleError, match="tensor-extent"):
        filled(call("Duplicate", "count", dst=ub(0), scalarValue=SEVEN, count=2**31 - 1))
    with pytest.raises(UsageError, match="the limit is"):
        filled(call("SetMaskCount"), fill("bits", maskWords=(2**32 - 1, 0), repeat=0))


def test_an_api_that_is_not_modelled_is_no_silent_no_op():
    with pytest.raises(UsageError, match="unmodelled API 'RpSort16'"):
        filled(call("RpSort16"))


def test_a_mask_must_enable_a_lane_of_its_type():
    def floats(*words):
        args = fill("bits", maskWords=words).args | {"dst": ub(0, "float"), "scalarValue": Scalar("float", 7)}
        return filled(call("Duplicate", "bits", **args), target="310p")

    assert floats(1 << 63, 0) == [126]
    with pytest.raises(RuleError, match="mask-nonzero"):
        floats(0, 1)


def test_a_mask_enables_both_halves_of_a_byte_or_neither():
    def cast(low):
        tensors = {"dst": ub(512, "int4b_t"), "src": ub(0, "half")}
        narrow = call("Cast", "bits", **tensors, roundMode="CAST_NONE", maskWords=(low, 0), repeatTime=1)
        return ub_after(np.ones(512, np.float16), narrow, judged_as="uint8_t").values[512:514].tolist()

    assert cast(0b1100) == [0, 0x11]
    with pytest.raises(RuleError, match="int4-pairs"):
        cast(0b0110)


@pytest.mark.parametrize(("stride", "kind"), [(8, "exact"), (0, "undefined")])
def test_a_dequantising_repeat_that_reads_an_earlier_result_is_not_claimed(stride, kind):
    scale = call("SetDeqScale", "word", floatScale=Scalar("float", 0x3F800000), offset=0, signMode=True)
    cast = call("CastDequant", "mask", dst=ub(0, "int8_t"), src=ub(0), mask=128, repeatTime=2, srcRepStride=stride)
    cast.args.update(isVecDeq=False, halfBlock=False)
    assert ub_after(RAMP % 100, scale, cast).claim(128).kind == kind
