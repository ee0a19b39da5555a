"""Drawn cases keep the checks in the vendor's headers, and a case that only its CPU mode refuses is marked."""

from pathlib import Path

import pytest
from helpers import call, ub

import golden.export
from conformance.strategies.seeded import seeded_cases
from golden.export.cpu_mode import refusal
from reference_model import Case
from reference_model.record import CoreProgram, Tensor
from specs import get_dtype


def drawn(api, target="a2", count=48):
    return list(seeded_cases(api, target, 0, range(0, 3 * count, 3)))


def calls(cases, api, overload=None):
    found = [
        it.args for case in cases for it in case.cores[0].calls if it.api == api and overload in (None, it.overload)
    ]
    assert found
    return found


@pytest.mark.parametrize("api", ["LoadData", "SetFmatrix", "SetLoadDataBoundary", "SetLoadDataPaddingValue"])
@pytest.mark.parametrize("target", ["310p", "a2"])
def test_3d_loads_take_whole_fractals_and_on_310p_one_c0(api, target):
    for it in calls(drawn(api, target), "LoadData", "v2"):
        dtype = get_dtype(it["src"].dtype)
        assert it["kExtension"] % dtype.elements_in(32) == 0
        assert dtype.bits == 32 or it["mExtension"] % 16 == it["mStartPt"] % 16 == 0
        assert target == "a2" or it["channelSize"] <= dtype.elements_in(32)


def test_mmad_is_aligned_as_its_check_wants():
    assert {it["dst"].offset % 1024 for it in calls(drawn("Mmad", "310p"), "Mmad")} == {0}
    assert {it["bias"].offset % 128 for it in calls(drawn("DataCopyToTable"), "Mmad", "bias")} == {0}


def test_counter_mode_has_a_repeat():
    cases = [it for it in drawn("Add", count=200) if it.form.startswith("counter")]
    assert {it["repeatTime"] for it in calls(cases, "Add")} == {1, 2, 255}


@pytest.mark.parametrize("api", ["DataCopyPad", "DataCopyPadShort", "SetPadValue", "Mean", "Log", "And", "Or"])
def test_only_an_empty_mask_or_one_beyond_the_lanes_is_marked(api):
    assert [why for it in drawn(api) if (why := refusal(it)) and "mask" not in why] == []


def window(dtype="half", **fields):
    return call("LoadData", "v2", dst=Tensor("A2", dtype), src=Tensor("A1", dtype), **fields)


@pytest.mark.parametrize(
    ("target", "kept", "change", "reason"),
    [
        (
            "a2",
            call("DataCopyPad", "pad-out", src=ub(0, size=32)),
            {"src": ub(0, size=30)},
            "src.size is 30",
        ),
        ("a2", call("Mean", "own-space", dst=ub(0, "half", 32)), {"dst": ub(0, "half", 2)}, "dst.size is 2"),
        ("a2", call("And", "count", dst=ub(0, "int32_t", 32), count=8), {"count": 16}, "allowed: 64 or more"),
        ("a2", call("Abs", "mask", dst=ub(0, "float"), mask=64), {"mask": 207}, "at most 64"),
        ("a2", call("DataCopyPadShort", "pad-in", dst=ub(0, size=32)), {"paddingValue": 1}, "paddingValue is 1"),
        ("a2", call("DataCopy", "count", dst=ub(0), count=16), {"count": 17}, "multiples of 16"),
        (
            "a2",
            call("Log", "count", dst=ub(0, "half", 64), src=ub(64, "half", 64)),
            {"src": ub(32, "half", 64)},
            "may not overlap",
        ),
        ("a2", call("Mmad", "bias", bias=Tensor("C2", "float", 128)), {"bias": Tensor("C2", "float", 64)}, "of 128"),
        ("310p", call("Mmad", dst=Tensor("CO1", "half", 1024)), {"dst": Tensor("CO1", "half", 512)}, "of 1024"),
        (
            "a2",
            call("DataCopy", "slice", src=ub(0, size=64), dstSliceInfo=(0, 15, 0, 1, 32)),
            {"src": ub(0, size=32)},
            "shape",
        ),
        ("a2", call("ArithProgression", dst=ub(0, size=64), count=17), {"dst": ub(0, size=34)}, "whole blocks"),
        ("a2", call("TransDataTo5HD", "addresses", T="int8_t", srcHighHalf=True), {"T": "half"}, "srcHighHalf"),
        ("a2", call("Gather", "mask", src=ub(0, size=64), mask=16, repeatTime=2), {"repeatTime": 3}, "96 or more"),
        ("a2", call("Abs", "bits", dst=ub(0), maskWords=(0, 1), repeatTime=2), {"maskWords": (0, 0)}, "empty mask"),
        ("a2", window(mExtension=16), {"mExtension": 20}, "mExtension is 20"),
        ("a2", window("int8_t", mStartPt=16), {"mStartPt": 3}, "mStartPt is 3"),
        ("310p", window("int4b_t", channelSize=64), {"channelSize": 128}, "at most 64"),
    ],
)
def test_a_case_from_elsewhere_is_marked_with_its_reason(target, kept, change, reason):
    def why(args):
        return refusal(Case(target, "", "", (), (CoreProgram("vector", (call(kept.api, kept.overload, **args),)),)))

    assert why(kept.args) == ""
    assert reason in why(kept.args | change)


def test_no_tensor_is_made_by_the_call_that_is_marked_for_removal():
    assert ".InitBuffer(" not in Path(golden.export.__file__).with_name("files").joinpath("staging.h").read_text()
