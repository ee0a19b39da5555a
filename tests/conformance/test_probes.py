"""The probes settle every assumption, and `compare` names the alternative that a device follows."""

import json
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from conformance.probes import assumptions, probes
from conformance.strategies.seeded import seeded_cases
from conformance.suite.conftest import marks_for
from golden import GoldenFile
from golden.store.writer import write_goldens
from golden.verdicts.assumptions import AssumptionTally
from golden.verdicts.reruns import expected_under, rejected, resting_on, values_of
from reference_model import assuming, evaluate, run_case
from specs import UsageError
from specs.catalog import shipped

BASES = shipped().bases


@cache
def all_probes(target):
    return [it for name in assumptions(target) for it in probes(name, target)]


def settled(goldens, chosen):
    tally = AssumptionTally()
    for golden in goldens:
        observed = values_of(expected_under(golden.case, chosen) or golden.expected)
        tally.add(golden, observed, {name: ~it.accepts(observed[name]) for name, it in golden.expected.items()})
    return {it.name: it for it in tally.results()}


def test_every_assumption_is_probed_on_some_target():
    assumed = {name for name, it in BASES.items() if it.is_assumption and not it.of_kernels}
    assert {name for target in shipped().targets for name in assumptions(target)} == assumed


@pytest.mark.sweep
@pytest.mark.parametrize("target", [pytest.param(it, marks=marks_for(it)) for it in shipped().targets])
def test_one_run_settles_them_all_and_each_alternative_is_named(target):
    goldens = all_probes(target)
    assert {name: it.state for name, it in settled(goldens, {}).items()} == dict.fromkeys(
        assumptions(target), "confirmed"
    )
    for name in assumptions(target):
        resting = [it for it in goldens if any(resting_on(e, name).any() for e in it.expected.values())]
        for key in BASES[name].alternatives_on(target):
            found = settled(resting, {name: key})
            narrower = key in BASES[name].narrower
            assert (found[name].state, found[name].fits[0]) == ("confirmed" if narrower else "refuted", key)
            assert [it for it in found if found[it].state in ("refuted", "in doubt")] == [name] * (not narrower)


def test_an_alternative_changes_only_elements_that_rest_on_its_assumption():
    for name in assumptions("a2"):
        for golden in (it for it in all_probes("a2") if it.id.startswith(f"probe-{name}-")):
            lanes = np.concatenate([resting_on(it, name) for it in golden.expected.values()])
            for key in BASES[name].alternatives:
                switched = expected_under(golden.case, {name: key})
                assert all(it.accepts(it.values).all() for it in switched.values()), (golden.id, key)
                wrong = rejected(golden.expected, values_of(switched))
                assert not (wrong & ~lanes).any(), (golden.id, key)


@pytest.mark.parametrize("api", ["Div", "Exp", "ReduceSum", "Mean", "SetAtomicAdd"])
def test_bounds_hold_under_the_readings_that_truncate_or_flush(api):
    chosen = {"nearest-even": "toward-zero", "atomic-arithmetic": "toward-zero", "subnormals-kept": "both"}
    for case in seeded_cases(api, "a2", 0, range(24)):
        assert all(it.accepts(it.values).all() for it in expected_under(case, chosen).values()), case


def test_two_false_assumptions_are_both_named():
    found = settled(all_probes("a2"), {"nearest-even": "away", "subnormals-kept": "both"})
    wrong = {name: it.fits for name, it in found.items() if it.state in ("refuted", "in doubt")}
    assert wrong == {"nearest-even": ["away"], "subnormals-kept": ["both"]}


@pytest.mark.parametrize(
    "target", [pytest.param(it, marks=[pytest.mark.slow] * (it != "a2")) for it in shipped().targets]
)
def test_any_four_false_assumptions_are_found_together(target):
    rng = random.Random(0)
    others = {
        it: sorted(set(BASES[it].alternatives_on(target)) - set(BASES[it].narrower)) for it in assumptions(target)
    }
    for first in ("nearest-even", "two-ulp"):
        names = [first, "subnormals-kept", *rng.sample([it for it in others if others[it]], 2)]
        chosen = {it: rng.choice(others[it]) for it in names}
        found = settled(all_probes(target), chosen)
        assert {name: it.fits[0] for name, it in found.items() if it.state in ("refuted", "in doubt")} == chosen


def test_compare_names_the_alternative(ascheck):
    assert ascheck("generate", "--probes", "--target", "910a", "-o", "g.h5").status == 0
    with GoldenFile("g.h5") as file, assuming({"older-integer-wrap": "clamps"}):
        for golden in file:
            Path("results", golden.id).mkdir(parents=True)
            for name, data in run_case(golden.case).outputs.items():
                data.tofile(f"results/{golden.id}/{name}.bin")
    result = ascheck("compare", "g.h5", "results")
    assert (result.status, "assumption older-integer-wrap is refuted: it fits clamps" in result.out) == (1, True)
    states = {
        it["name"]: it["state"] for it in json.loads(ascheck("compare", "g.h5", "results", "--json").out)["assumptions"]
    }
    assert [name for name, state in states.items() if state != "confirmed"] == ["older-integer-wrap"]


def test_the_switch_ends_with_its_block_and_makes_no_golden(tmp_path):
    def total():
        return evaluate("Add", src0=np.float16([2048]), src1=np.float16([1])).values[0]

    with assuming({"nearest-even": "away"}):
        assert total() == 2050
        with pytest.raises(UsageError, match="no goldens"):
            write_goldens(tmp_path / "g.h5", [], {})
    assert total() == 2048
    for chosen, message in (({"nearest": "away"}, "nearest-even"), ({"nearest-even": "up"}, "toward-zero")):
        with pytest.raises(UsageError, match=message), assuming(chosen):
            pass
