"""A check that cannot fail proves nothing: each judge must notice a model that is made wrong."""

import numpy as np
import pytest
from defects.planting import CATALOGUE, Planted
from detection import by_goldens

from conformance import judges
from conformance.judges import against_mpfr, against_oracle, against_relations
from conformance.strategies.seeded import one_of_each_variant
from conformance.strategies.variants import variants
from reference_model import run_case
from reference_model.numerics.elementwise import MEANINGS


def plant(monkeypatch, name):
    """From now on the judges see a model that has this defect in its calls."""
    rewritten = Planted(CATALOGUE[name]).rewritten
    monkeypatch.setattr(judges, "run_case", lambda case, **options: run_case(rewritten(case), **options))


def is_caught(api, target="a2"):
    return any(against_oracle(case) for seed in range(4) for case in one_of_each_variant(api, target, seed))


def test_mpfr_notices_a_wrong_tie():
    variant = next(it for it in variants("Add", "a2") if str(it.signature) == "half")
    one_and_half_an_ulp = [np.array([0x3C00]), np.array([0x1000])]
    assert not against_mpfr(variant, one_and_half_an_ulp)
    with CATALOGUE["ties_away"].patched():
        assert "the model gives 1.00097656 (0x3c01)" in against_mpfr(variant, one_and_half_an_ulp)[0]


@pytest.mark.parametrize(
    "name", ["fused_multiply_add", "abs_keeps_negative_zero", "half_overflow_gives_inf", "sums_kept_in_half"]
)
def test_the_oracle_notices_wrong_arithmetic(name):
    with (defect := CATALOGUE[name]).patched():
        assert is_caught(defect.apis[0], defect.target)


def test_the_oracle_notices_a_model_that_hides_behind_undefined(monkeypatch):
    right = MEANINGS["Abs"]
    monkeypatch.setitem(MEANINGS, "Abs", lambda alu, x: alu.note("unsaturated-cast") or right(alu, x))
    assert is_caught("Abs")


@pytest.mark.parametrize("name", ["gap_read_as_a_stride", "transpose_ignored", "saturation_switch_ignored"])
def test_the_oracle_notices_wrong_addresses_and_settings(monkeypatch, name):
    plant(monkeypatch, name)
    assert is_caught(CATALOGUE[name].apis[0])


def test_the_relations_notice_a_count_that_is_off(monkeypatch):
    drawn = list(one_of_each_variant("Adds", "a2", overload="count"))
    assert not any(against_relations(case).get("count_equals_mask") for case in drawn)
    plant(monkeypatch, "one_element_too_many")
    assert any(against_relations(case).get("count_equals_mask") for case in drawn)


@pytest.mark.parametrize("name", ["whole_array_evaluation", "gm_cleared_before_an_atomic", "b_laid_out_like_a"])
def test_the_goldens_notice_a_defect_in_a_step_of_the_oracle(name):
    assert by_goldens(CATALOGUE[name])
