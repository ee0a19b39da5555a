"""Calls that mean the same give the same bytes."""

import pytest

from conformance.judges import against_relations
from conformance.oracles.relations import has_other_forms, has_relations
from conformance.strategies.seeded import one_of_each_variant
from conformance.strategies.variants import variants_by_type

pytestmark = pytest.mark.usefixtures("model_only")
applies_to = has_other_forms


@pytest.mark.sweep
def test_relations(target: str, api: str) -> None:
    if not has_relations(api, target):
        pytest.skip("what it leaves in its sources depends on the form")
    applied = 0
    for seed in range(2 if len(variants_by_type(api, target)) > 8 else 8):
        for case in one_of_each_variant(api, target, seed, overload="count"):
            for relation, problems in against_relations(case).items():
                assert not problems, f"{relation}\n{case!r}"
                applied += 1
    assert applied
