"""A check that cannot fail proves nothing: each judge must notice a model that is made wrong."""

import numpy as np
import pytest

from conformance.judges import against_oracle, against_relations, against_twin
from conformance.strategies.seeded import one_of_each_variant
from conformance.strategies.variants import variants
from reference_model.instructions import elementwise, lanes, moves
from reference_model.numerics import alu, rounding


def caught_by_twin(api):
    return any(against_twin(case) for case in one_of_each_variant(api, "a2"))


def test_the_oracle_notices_a_wrong_tie(monkeypatch):
    variant = next(
        it for it in variants("Cast", "a2") if (str(it.signature), it.mode) == ("half -> int8_t", "CAST_ROUND")
    )
    inputs = [np.arange(0x3000, 0x5000)]
    assert not against_oracle(variant, inputs)
    monkeypatch.setitem(rounding._TO_INTEGRAL, "CAST_ROUND", np.rint)
    assert against_oracle(variant, inputs)[0].startswith("0.5 (0x3800): the model gives 0")


@pytest.mark.parametrize(
    ("api", "meaning"),
    [
        ("MulAddDst", lambda unit, a, b, old: unit.add(a * b, old)),
        ("Relu", lambda unit, x: unit.finish(np.where(x < 0, 0, x))),
        ("Abs", lambda unit, x: unit.note("unsaturated-cast") or unit.finish(np.abs(x))),
    ],
    ids=["fused", "negative zero", "hiding behind undefined"],
)
def test_the_twin_notices_wrong_arithmetic(monkeypatch, api, meaning):
    monkeypatch.setitem(elementwise.MEANINGS, api, meaning)
    assert caught_by_twin(api)


def test_the_twin_notices_missing_saturation(monkeypatch):
    monkeypatch.setattr(alu.Alu, "saturate", lambda self, x, dtype: x)
    assert caught_by_twin("SetSaturationFlag") or any(against_twin(it) for it in one_of_each_variant("Exp", "310p"))


def test_the_twin_notices_a_gap_that_is_ignored(monkeypatch):
    bursts = moves._bursts
    monkeypatch.setattr(moves, "_bursts", lambda site, place, count, length, gap: bursts(site, place, count, length, 0))
    assert caught_by_twin("DataCopy")


def test_the_relations_notice_a_lost_tail(monkeypatch):
    drawn = list(one_of_each_variant("Not", "a2", overload="count"))
    monkeypatch.setattr(
        lanes, "_count_form", lambda site, widest: lanes.Lanes(np.arange(128), site.number("count") - 1)
    )
    assert all(against_relations(case)["count_equals_mask"] for case in drawn)
