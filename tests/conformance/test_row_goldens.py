"""The goldens of the softmaxes and the norms: their bounds take in every order of a sum, and little else."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from conformance.judges import disagreements
from conformance.strategies.draft import Aims
from conformance.strategies.seeded import one_of_each_variant, seeded_template
from conformance.strategies.variants import variants
from reference_model import run_case
from reference_model.arithmetic import reductions, rows
from reference_model.expectations.claims import claimed
from reference_model.numerics import formats
from specs import list_apis

APIS = [it.name for it in list_apis("a2") if it.family in ("softmaxes", "norms")]


def computed(expected):
    return claimed(expected, lambda claim: "library-sequence" in claim.bases and claim.kind != "undefined")


def stepped(expected):
    """Each value is off by 2 units in the last place of half, or by 1 part in 16,384 of float."""
    bits = formats.to_bits(expected.values, expected.dtype)
    return formats.from_bits(bits + (2 if expected.dtype.bits == 16 else 1024), expected.dtype)


@pytest.mark.parametrize("api", APIS)
def test_a_small_error_fails_the_golden_and_the_oracle(api):
    accepted, open_ = [], []
    for case in one_of_each_variant(api, "a2"):
        golden = run_case(case, expectations=True).expected
        assert not disagreements(case, golden)
        for it in (it for it in golden.values() if computed(it).any()):
            accepted += list(it.accepts(stepped(it))[computed(it)])
            open_ += list(it.where("undefined"))
        if case.recipe == "everyday":
            with np.errstate(all="ignore"):
                wrong = {name: np.where(computed(it), it.values * 1.01, it.values) for name, it in golden.items()}
            changed = {name: replace(it, values=wrong[name].astype(it.values.dtype)) for name, it in golden.items()}
            assert disagreements(case, changed)
    assert np.mean(accepted) < 0.1
    assert np.mean(open_) < 0.15


def tree(terms):
    terms = np.pad(terms, ((0, 0), (0, (1 << (terms.shape[1] - 1).bit_length()) - terms.shape[1])))
    while terms.shape[1] > 1:
        terms = terms[:, 0::2] + terms[:, 1::2]
    return terms[:, 0]


def repeats(terms):
    return np.pad(terms, ((0, 0), (0, -terms.shape[1] % 64))).reshape(len(terms), -1, 64)


def lanes_first(terms):
    return tree(np.add.accumulate(repeats(terms), axis=1)[:, -1])


def repeats_first(terms):
    return np.add.accumulate(tree(repeats(terms).reshape(-1, 64)).reshape(len(terms), -1), axis=1)[:, -1]


@pytest.mark.parametrize("order", [lanes_first, repeats_first])
def test_the_vendors_other_orders_pass(order, monkeypatch):
    long_rows = Aims({"srcM": 2, "oriSrcM": 2, "srcK": 1984, "oriSrcK": 1980, "isBasicBlock": False})
    cases = [
        seeded_template(variants(api, "a2")[-1], long_rows).with_data("everyday", 0)
        for api in ("SoftMax", "LogSoftMax", "SoftmaxFlash", "SoftmaxFlashV2", "SoftmaxGrad", "SoftmaxGradFront")
    ]
    cases += [case for api in ("RmsNorm", "LayerNorm", "LayerNormGrad") for case in one_of_each_variant(api, "a2")]
    goldens = [run_case(it, expectations=True) for it in cases]
    monkeypatch.setattr(reductions, "totals", lambda unit, rows, *_: structs.replace(rows[:, 0], data=order(rows.data)))
    differing = 0
    for case, golden in zip(cases, goldens, strict=True):
        for name, data in run_case(case).outputs.items():
            expected = golden.expected[name]
            assert expected.accepts(formats.unpack(data, expected.dtype)).all(), repr(case)
            differing += not np.array_equal(data, golden.outputs[name])
    assert differing > 2


@pytest.mark.parametrize("recipe", ["everyday", "boundary", "subnormal", "cancellation"])
def test_running_sums_at_once_claim_what_they_do_one_by_one(monkeypatch, recipe):
    def claims():
        made = run_case(case, expectations=True).expected["dst"]
        return made.values.tobytes(), [(it, made.where(it.kind).tobytes()) for it in made.claims]

    aims = Aims({"outter": 9, "inner": 16, "isLastAxis": False})
    case = seeded_template(variants("CumSum", "a2")[-1], aims).with_data(recipe, 0)
    at_once = claims()
    monkeypatch.setattr(rows, "_FEW_ROWS", 9)
    assert claims() == at_once


def test_cancellation_gives_a_norm_a_mean_far_greater_than_the_spread():
    variant = next(it for it in variants("LayerNorm", "a2") if it.slot().name == "float")
    expected = run_case(seeded_template(variant).with_data("cancellation", 0), expectations=True).expected
    mean, variance = (it.values[computed(it)] for it in (expected["mean_after"], expected["variance_after"]))
    assert mean.size
    assert (mean > 50 * np.sqrt(variance)).all()
