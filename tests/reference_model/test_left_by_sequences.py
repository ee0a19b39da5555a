"""What the cube and high-level calls ask of the registers and leave in them."""

import numpy as np
import pytest
from helpers import BARRIER, array, call, ub, ub_after, ub_case

from conformance.strategies.seeded import one_of_each_variant
from reference_model import Case, RuleError, run_case
from reference_model.record import CoreProgram, Scalar

ONES, SEVEN = array(np.ones(1024), "half"), Scalar("half", 0x4700)
EIGHT_LANES = call("SetVectorMask", "len", len=8, T="half", maskMode="NORMAL")
SEVENS = {"scalarValue": SEVEN, "dstBlockStride": 1, "dstRepeatStride": 8}
FILL = call("Duplicate", "mask", dst=ub(1024, "half"), mask=0, repeatTime=1, isSetMask=False, **SEVENS)
OPERANDS = {"dst": ub(0, "half", 512), "src": ub(512, "half", 512)}
SPACE = {"sharedTmpBuffer": ub(4096, "uint8_t", 4096)}


def followed_by(case, api, *more, **changes):
    """A drawn case up to its call under test, and then other calls."""
    calls = case.cores[0].calls
    at = max(at for at, it in enumerate(calls) if it.api == api and not it.staging)
    changed = call(api, calls[at].overload, **calls[at].args | changes)
    return Case(case.target, "", "", case.buffers, (CoreProgram("cube", (*calls[:at], changed, BARRIER, *more)),))


def first(api, form, dtype=None):
    cases = (it for it in one_of_each_variant(api, "310p") if it.form == form)
    return next(it for it in cases if dtype in (None, it.buffers[0].dtype))


@pytest.mark.parametrize(
    ("sequence", "lanes"),
    [
        (call("Log", "count", count=20, **OPERANDS), 128),
        (call("Sin", "own-space", count=20, **OPERANDS, **SPACE), 128),
        (call("Mean", "own-space", outter=1, inner=16, n=16, **OPERANDS, **SPACE), 128),
        (call("Mean", "own-space", outter=1, inner=256, n=200, **OPERANDS, **SPACE), 1),
    ],
)
def test_a_high_level_call_ends_counter_mode_and_replaces_the_mask(sequence, lanes):
    after = ub_after(ONES, EIGHT_LANES, call("SetMaskCount"), sequence, BARRIER, FILL)
    assert np.count_nonzero(after.values[512:] == 7) == lanes


@pytest.mark.parametrize(("repeats", "rules"), [(1, []), (0, ["counter-zero-repeats"])])
def test_counter_mode_with_no_repeats_rests_on_an_assumption(repeats, rules):
    fill = call("Duplicate", "bits", dst=ub(0, "half"), maskWords=(20, 0), repeatTime=repeats, **SEVENS)
    outcome = run_case(ub_case(ONES, call("SetMaskCount"), fill, call("SetMaskNorm")), expectations=True)
    assert [it.rule.name for it in outcome.warnings] == rules
    assert ("counter-ignores-repeats" in outcome.expected["y"].claim(0).assumptions) == (repeats == 0)


def test_310p_refuses_two_c0_of_channels():
    case = first("LoadData", "v2-a", "half")
    run_case(followed_by(case, "LoadData"))
    with pytest.raises(RuleError, match=r"window-channels.* channelSize is 32"):
        run_case(followed_by(case, "LoadData", channelSize=32))


def test_nd2nz_on_310p_leaves_a_mask_of_its_own():
    outcome = run_case(followed_by(first("DataCopyNd2Nz", "plain"), "DataCopyNd2Nz", FILL))
    assert ["DataCopyNd2Nz" in str(it) for it in outcome.warnings if it.rule.name == "register-not-set"] == [True]


@pytest.mark.parametrize(("form", "is_spoiled"), [("none", False), ("deq", True)])
def test_a_scaling_copy_out_of_l0c_overwrites_the_deq_scale(form, is_spoiled):
    case = first("DataCopyEnhanced", form)
    cast = call("Cast", "count", dst=ub(0, "half"), src=ub(256, "int32_t"), roundMode="CAST_NONE", count=8)
    calls = (call("SetDeqScale", "half", scale=SEVEN), *followed_by(case, "DataCopyEnhanced", cast).cores[0].calls)
    try:
        findings = run_case(Case("310p", "", "", case.buffers, (CoreProgram("cube", calls),))).warnings
        rules = {it.rule.name for it in findings}
    except RuleError as error:
        rules = {error.rule}
    assert ("deq-scale-set" in rules) == is_spoiled
