"""`ascheck verify` on files of this release and of another, and the counts of judged elements."""

import dataclasses
import json

import numpy as np
import pytest
from helpers import call, logarithms_in_two_bursts, ub, ub_case
from msgspec.structs import replace

from golden import Golden
from golden.store.encoding import pack
from golden.store.writer import write_goldens
from reference_model import Claim, run_case

# Ln gives an infinity for 0, a NaN for -1 and a bounded value for 3. The other elements are only copied.
CASE = ub_case(np.float16([0, -1, *[3] * 14]), call("Ln", "count", dst=ub(0, "half"), src=ub(0, "half"), count=3))
NAN, BOUNDED, COPIED = 1, 2, 3


def golden(name="case", case=CASE):
    return Golden(name, case, run_case(case, expectations=True).expected)


def restated(at, kind, low=0, high=0, value=0):
    """The golden with another claim for some elements, and their bits moved by so many steps."""
    old = golden().expected["y"]
    arrays = {name: getattr(old, name).copy() for name in ("low", "high", "values", "claim_index")}
    for name, steps in (("low", low), ("high", high), ("values", value)):
        arrays[name].view(np.int16)[at] += steps
    arrays["claim_index"][at] = len(old.claims)
    claims = (*old.claims, Claim(kind, "assumed", ("a-basis-that-is-gone",), ()))
    return Golden("case", CASE, {"y": dataclasses.replace(old, claims=claims, **arrays)})


@pytest.fixture
def verify(ascheck, tmp_path, monkeypatch):
    def run(*goldens, release=None):
        with monkeypatch.context() as patch:
            if release:
                patch.setattr("golden.store.writer.VERSION", release)
            write_goldens(tmp_path / "g.h5", [[pack(it) for it in goldens]], {})
        return ascheck("verify", "g.h5")

    return run


@pytest.mark.parametrize(
    "change",
    [(BOUNDED, "bounded"), (BOUNDED, "bounded", -1, 1), (BOUNDED, "undefined", 0, 0, 99), (NAN, "any-nan", 0, 0, -1),
     (NAN, "undefined"), (COPIED, "bounded", 0, 1), (COPIED, "exact")],
)  # fmt: skip
def test_only_another_release_may_be_looser(verify, change):
    result = verify(golden("same"), restated(*change), release="0.1.0")
    assert (result.status, "1 cases are looser" in result.out) == (0, True)
    result = verify(restated(*change))
    assert (result.status, "case:" in result.out) == (1, True)


@pytest.mark.parametrize(
    "change",
    [(BOUNDED, "exact"), (BOUNDED, "bounded", 1, 9), (BOUNDED, "bounded", -9, -1), (BOUNDED, "bounded", 0, 0, 99),
     (NAN, "exact"), (COPIED, "any-nan"), (COPIED, "exact", 1, 1, 1)],
)  # fmt: skip
def test_a_golden_that_could_fail_a_correct_device_must_be_made_again(verify, change):
    result = verify(golden("same"), restated(*change), release="0.1.0")
    assert result.status == 1
    for words in (f"Element {change[0]} is stored as", "1 of 2 cases", "not damaged", "Make these goldens again"):
        assert words in result.out


def test_a_case_that_the_model_refuses_or_cannot_run_hides_no_other(verify):
    stored = golden().expected
    misaligned = ub_case(np.zeros(16, np.float16), call("Ln", "count", dst=ub(2, "half"), src=ub(0, "half"), count=1))
    result = verify(
        Golden("refused", misaligned, stored),
        Golden("unknown", replace(CASE, target="gone"), stored),
        Golden("legal-now", replace(CASE, broken_rule="repeat-range"), {}),
        golden("same"),
        release="0.1.0",
    )
    assert (result.status, "3 of 4 cases" in result.out, "same:" in result.out) == (1, True, False)


def test_judged_elements_are_counted(verify, ascheck):
    result = verify(restated(BOUNDED, "undefined"), restated(slice(None), "undefined"), release="0.1.0")
    line = "15 of 32 output elements are judged; 1 cases judge none"
    assert (result.status, line in result.out, line in ascheck("show", "g.h5").out) == (0, True, True)
    summary = json.loads(ascheck("show", "g.h5", "--json").out)
    assert (summary["judged"], summary["elements"], summary["unjudged_cases"]) == (15, 32, 1)
    assert json.loads(ascheck("show", "g.h5", 0, "--json").out)["judged"] == 15


def test_generate_counts_what_it_stores(ascheck):
    line = ascheck("generate", "--api", "Add", "--cases", 3, "--illegal", 2, "-o", "g.h5").out.splitlines()[1]
    assert line.endswith("2 illegal cases must be refused")
    assert line in ascheck("show", "g.h5").out


def test_a_file_that_judges_nothing_does_not_verify(verify):
    result = verify(restated(slice(None), "undefined"), release="0.1.0")
    assert (result.status, "judges no element" in result.err) == (2, True)


def test_a_golden_that_refuses_the_models_own_result_does_not_verify(verify, monkeypatch):
    case = logarithms_in_two_bursts(-1, gap=1)
    assert verify(golden(case=case)).status == 0
    monkeypatch.setattr("reference_model.expectations.ledger.Ledger.moved", lambda self, marks, distances: marks)
    result = verify(golden(case=case))
    assert (result.status, "any NaN" in result.out) == (1, True)
