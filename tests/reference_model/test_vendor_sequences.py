"""Calls that the vendor builds from several steps: what they need, what they leave, and where they go wrong.

Every figure is worked out by hand from the vendor's source.
"""

import warnings

import numpy as np
import pytest
from helpers import array, call, ub, ub_after

from conformance.strategies.seeded import seeded_cases
from golden.export.cpu_mode import refusal
from reference_model import RuleError, run_case
from reference_model import ascendc as A
from reference_model.numerics.literals import to_scalar
from specs import UsageError, get_dtype

TO_NHWC, TO_NCHW = A.TransposeType.TRANSPOSE_NCHW2NHWC, A.TransposeType.TRANSPOSE_NHWC2NCHW


def at(address, count, dtype="half"):
    return A.LocalTensor[dtype]("VECCALC", address, count)


def run(body, size=1024, dtype=np.float16, **options):
    """Runs `body(gm)` with the first 160 KiB of UB zeroed. Gives UB's first elements, and the warnings by rule."""

    def kernel(address):
        A.InitSocState()
        if options.get("target") == "310p":
            A.SetMaskNorm()
        gm = A.GlobalTensor["uint8_t"]()
        gm.SetGlobalBuffer(address)
        A.Duplicate(at(0, 40 << 10, "float"), 0, 40 << 10)
        A.PipeBarrier[A.PIPE_ALL]()
        body(gm)
        A.PipeBarrier[A.PIPE_ALL]()
        A.DataCopy(gm, at(0, y.nbytes, "uint8_t"), y.nbytes)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        A.launch(kernel, y := np.zeros(size, dtype), **options)
    return y, {str(it.message).split("[", 1)[1].partition("]")[0]: str(it.message) for it in caught}


def flag(event):
    A.SetFlag[getattr(A.HardEvent, event)](0)
    A.WaitFlag[getattr(A.HardEvent, event)](0)


DST, SRC, SPACE, TABLE = 4096, 8192, 16384, 32768


def reduce(api, *args, space=256):
    return lambda *_: api(at(DST, 16), at(SRC, 2048), at(SPACE, space // 2), *args)


def gather(*args):
    return lambda *_: A.Gather(at(DST, 256), at(SRC, 16), at(TABLE, 256, "uint32_t"), 0, *args)


def select(*args):
    tensors = at(DST, 256), at(TABLE, 32, "uint8_t"), at(SRC, 256), at(SRC, 256)
    return lambda *_: A.Select(*tensors, A.SELMODE.VSEL_CMPMASK_SPR, *args)


def compare_to_bits():
    A.Compare(at(DST, 32, "uint8_t"), at(SRC, 128), at(SRC, 128), A.CMPMODE.EQ, 20, 1, (1, 1, 1, 8, 8, 8))


@pytest.mark.parametrize(
    ("target", "before", "lanes"),
    [
        ("a2", lambda: gather(130)(), 2),
        ("a2", lambda: A.Brcb(at(DST, 128), at(SRC, 16), 1, (1, 8)), 128),
        ("a2", lambda: A.Gatherb(*(at(it, 64, "uint32_t") for it in (DST, SRC, TABLE)), 1, (1, 8)), 128),
        ("a2", reduce(A.ReduceMax, 100), 100),
        ("a2", reduce(A.ReduceMin, 300), None),
        ("a2", reduce(A.ReduceSum, 100, 3, 8), None),
        ("a2", reduce(A.ReduceSum, 300), 128),
        ("310p", reduce(A.ReduceSum, 300), None),
        ("a2", compare_to_bits, 8),
        ("910a", lambda: select(130)(), None),
        ("a2", lambda: A.CreateVecIndex(at(DST, 16), 0, 16), 8),
        ("a2", lambda: A.CreateVecIndex(at(DST, 64), 0, 40), None),
        ("a2", lambda: A.ArithProgression(at(DST, 64), 0, 1, 40), 16),
        ("a2", lambda: A.GatherMask(at(DST, 128), at(SRC, 128), 1, False, 0, (1, 1, 8, 0)), None),
    ],
)  # fmt: skip
def test_the_mask_that_a_call_leaves(target, before, lanes):
    """None: the model does not know it, and warns the next call that uses it."""

    def body(_):
        A.SetVectorMask["half"](8)
        before()
        A.Duplicate["half", False](at(0, 128), 1, 0, 1, 1, 8)

    y, told = run(body, target=target)
    assert set(told) == ({"register-not-set"} if lanes is None else set())
    assert lanes is None or y.sum() == lanes


def test_a_sequence_of_masks_is_no_good_in_counter_mode():
    assert set(run(lambda _: (A.SetMaskCount(), gather(130)(), A.SetMaskNorm()))[1]) == {"needs-normal-mode"}


def test_select_takes_its_mask_from_the_argument_whatever_is_set_mask_says():
    def body(_):
        A.Duplicate(at(SRC, 128), 1, 128)
        A.SetVectorMask["half"](8)
        tensors = at(0, 128), at(TABLE, 32, "uint8_t"), at(SRC, 128), at(SRC, 128)
        A.Select["half", "uint8_t", False](*tensors, A.SELMODE.VSEL_CMPMASK_SPR, 20, 1, (1, 1, 1, 8, 8, 8))

    assert run(body)[0].sum() == 20


@pytest.mark.parametrize(
    ("between", "size", "rules"), [(tuple, 128, []), (tuple, 16, ["register-space"]), (None, 128, ["register-not-set"])]
)
def test_the_comparison_register(between, size, rules):
    def body(_):
        A.Compare(at(SRC, 128), at(SRC, 128), A.CMPMODE.EQ, 128, (1, 1, 1, 8, 8, 8))
        (between or select(128))()
        A.GetCmpMask(at(SPACE, size, "uint8_t"))

    assert list(run(body)[1]) == rules


@pytest.mark.parametrize(("count", "written", "rules"), [(16383, 16383, []), (16384, 0, ["field-truncated"]),
                                                         (16450, 66, ["field-truncated"])])  # fmt: skip
def test_gather_keeps_its_repeats_in_a_byte(count, written, rules):
    def body(_):
        A.Duplicate(one := at(150 << 10, 8, "float"), 1, 8)
        A.Gather(at(0, count, "float"), one, at(70 << 10, count, "uint32_t"), 0, count)

    y, told = run(body, 16456, np.float32)
    assert (y.sum(), y[count - 1], list(told)) == (written, written > 0, rules)


@pytest.mark.parametrize(("target", "second", "rules"), [("310p", 8, ["field-truncated"]), ("a2", 264, [])])
def test_gather_on_310p_keeps_a_byte_of_its_stride(target, second, rules):
    def body(_):
        A.Duplicate(one := at(SPACE, 16), 1, 16)
        A.Gather(at(0, 4400), one, at(TABLE, 256, "uint32_t"), 0, 1, 2, 264)

    y, told = run(body, 4400, target=target)
    assert (np.flatnonzero(y).tolist(), list(told)) == ([0, 16 * second], rules)


def test_a_gather_that_leaves_its_source_is_named():
    def told(base):
        return run(lambda _: A.Gather(at(0, 16), at(SRC, 16), at(TABLE, 16, "uint32_t"), base, 16))[1]

    assert not told(30)
    assert "in Gather(" in told(32)["gather-outside"]


def indices(dtype, first, overload="count", target="a2", **args):
    strides = {} if overload == "count" else {"dstBlkStride": 1, "dstRepStride": 8}
    first = to_scalar(first, get_dtype(dtype))
    made = call("CreateVecIndex", overload, dst=ub(32, dtype, 512), firstValue=first, **args, **strides)
    found = ub_after(array([0] * 144, dtype), made, target=target)
    return found.values.tolist(), np.flatnonzero(found.where("undefined")).tolist()


def test_indices_are_not_claimed_where_the_source_goes_wrong():
    assert indices("half", 3, "mask", mask=5, repeatTime=1)[1] == [*range(16, 21)]
    assert indices("half", 3, "mask", mask=16, repeatTime=1) == ([0] * 16 + [*range(3, 19)] + [0] * 112, [])
    assert indices("half", 3, "mask", mask=16, repeatTime=0) == indices("half", 3, "mask", mask=16, repeatTime=1)
    assert indices("half", 3, count=5)[1] == [*range(21, 32)]  # CANN 8.1 fills the block
    for target in ("310p", "a2"):
        assert indices("int32_t", (1 << 24) + 1, target=target, count=16)[1] == [*range(8, 24)]
        values, undefined = indices("int32_t", (1 << 24) - 7, target=target, count=16)
        assert (values[23], undefined) == ((1 << 24) + 8, [])


@pytest.mark.parametrize(
    "body",
    [
        lambda _: A.CreateVecIndex(at(32, 16), 0, 5, 1, 1, 8),
        lambda _: A.CreateVecIndex(at(0, 8, "int32_t"), (1 << 24) + 1, 8),
        lambda _: A.ArithProgression(at(0, 16, "int32_t"), 0, (1 << 24) + 1, 16),
    ],
)
def test_the_user_is_told_where_it_does(body):
    assert list(run(body)[1]) == ["index-sequence"]


@pytest.mark.parametrize(
    "make", [lambda to, n: A.CreateVecIndex(to, 0, n), lambda to, n: A.ArithProgression(to, 0, 1, n)]
)
def test_a_progression_starts_with_scalar_stores(make):
    def outcome(count, *, before="MTE2_S", after):
        def body(gm):
            A.DataCopy(at(0, 128, "uint8_t"), gm, 128)
            flag(before)
            make(at(0, count, "float"), count)
            flag(after)
            A.DataCopy(gm, at(0, 128, "uint8_t"), 4 * count)

        return run(body, 32, np.float32, auto_sync=False)[0][:count].tolist()

    assert outcome(8, after="S_MTE3") == outcome(8, after="V_MTE3") == [*range(8)]
    assert outcome(32, after="V_MTE3") == [*range(32)]
    with pytest.raises(RuleError, match="it needs a V_MTE3 flag"):
        outcome(32, after="S_MTE3")
    with pytest.raises(RuleError, match="it needs a MTE2_S flag"):
        outcome(32, before="MTE2_V", after="V_MTE3")


@pytest.mark.parametrize("target", ["910a", "310p", "a2"])
def test_a_reduction_that_ends_in_scalar_code_orders_the_copy_out(target):
    def copied(reduction):
        run(lambda gm: (reduction(), A.DataCopy(gm, at(DST, 32, "uint8_t"), 32)), target=target, auto_sync=False)

    for ordered in (reduce(A.ReduceMax, 100), reduce(A.ReduceMin, 300, True), reduce(A.ReduceSum, 128, 128, 0)):
        copied(ordered)
    for unordered in (reduce(A.ReduceMax, 100, True), reduce(A.ReduceSum, 128, 129, 0, space=512)):
        with pytest.raises(RuleError, match="it needs a V_MTE3 flag"):
            copied(unordered)


@pytest.mark.parametrize(("args", "needed"), [((1024, True), 36), ((1025, False), 32), ((1025, True), 36),
                                              ((129, True), 4), ((128, 65, 0, True), 324)])  # fmt: skip
def test_the_work_space_of_an_extreme(args, needed):
    assert not run(reduce(A.ReduceMax, *args, space=needed))[1]
    with pytest.raises(RuleError, match=f"allowed: {needed} or more"):
        run(reduce(A.ReduceMax, *args, space=needed - 2))


@pytest.mark.parametrize(("repeats", "rules"), [(4096, []), (4097, ["reduce-rounds"])])
def test_the_most_repeats_that_the_rounds_can_join(repeats, rules):
    assert list(run(reduce(A.ReduceMax, 1, repeats, 0, True, space=20000))[1]) == rules


def transpose(kind, channels, space, dtype="half", side=(1, 32)):
    tensors = at(DST, 256, dtype), at(SRC, 256, dtype), at(0, space, "uint8_t")
    return A.Transpose(*tensors, (1, channels, *side, kind))


@pytest.mark.parametrize(("kind", "dtype", "needed"), [(TO_NHWC, "half", 2560), (TO_NCHW, "float", 3584)])
def test_the_work_space_of_a_transpose(kind, dtype, needed):
    _, told = run(lambda _: transpose(kind, 3, 4096, dtype), 2048)
    assert f"{needed} bytes were never written" in told["uninitialised-to-gm"]
    with pytest.raises(RuleError, match=f"allowed: {needed} or more"):
        run(lambda _: transpose(kind, 3, needed - 32, dtype))
    with pytest.raises(RuleError, match="allowed: 5120 or more"):
        run(lambda _: transpose(TO_NHWC, 3, 4096, "int8_t"))


@pytest.mark.parametrize(
    ("target", "body"),
    [
        ("310p", lambda _: transpose(TO_NHWC, 3, 32)),
        ("a2", lambda _: transpose(TO_NHWC, 1, 32)),
        ("a2", lambda _: A.ReduceMax(at(DST, 16), at(SRC, 128), at(0, 16), 100, True)),
    ],
)
def test_a_work_space_that_the_source_does_not_use_is_left_alone(target, body):
    y, told = run(body, target=target)
    assert not y.any()
    assert not told


@pytest.mark.parametrize(("dtype", "rules"), [("uint16_t", []), ("half", ["transpose-type"])])
def test_the_square_transpose_with_parameters_is_for_uint16_t(dtype, rules):
    assert list(run(lambda _: transpose(A.TransposeType.TRANSPOSE_ND2ND_B16, 0, 32, dtype, (16, 16)))[1]) == rules


@pytest.mark.parametrize("target", ["310p", "a2"])
def test_a_copy_that_only_the_device_has_is_not_the_users_fault(target):
    def as_nz(gm):
        A.DataCopy(at(0, 512, "uint8_t"), gm, A.Nd2NzParams(1, 16, 32, 0, 32, 16, 1, 0))

    def to_l1(_):
        A.DataCopy(A.LocalTensor["half"]("A1", 0, 16), at(0, 16), 16)

    for body in (to_l1, as_nz) if target == "310p" else (to_l1,):
        with pytest.raises(UsageError, match="not modelled"):
            run(body, target=target)


@pytest.mark.parametrize(
    "api", ["CreateVecIndex", "ArithProgression", "GetCmpMask", "Gather", "TransposeLayout", "TransDataTo5HD"]
)
def test_drawn_cases_keep_clear_of_all_this(api):
    for case in seeded_cases(api, "a2", 0, range(0, 96, 6)):
        assert not run_case(case, auto_sync=False).warnings
        for args in (it.args for it in case.cores[0].calls if it.api == "TransDataTo5HD"):
            assert "int8" in args["T"] or not (args["srcHighHalf"] or args["dstHighHalf"])


@pytest.mark.parametrize(
    ("api", "refused"),
    [
        ("Select", lambda args: args["selMask"].dtype == "int8_t"),
        ("Compare", lambda args: args.get("count", 0) % (128 if args["src0"].dtype == "half" else 64) > 0),
    ],
)
def test_the_cases_that_the_cpu_mode_refuses_say_so(api, refused):
    cases = list(seeded_cases(api, "a2", 0, range(0, 900, 13)))
    wanted = [any(refused(it.args) for it in case.cores[0].calls if it.api == api) for case in cases]
    assert any(wanted)
    assert [bool(refusal(it)) for it in cases] == wanted
