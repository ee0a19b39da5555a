"""The model agrees with the oracle on whole kernels, and its cases need no help from the compiler's sync.

The file's name is part of the released test ids.
"""

import pytest

from conformance import cases
from conformance.judges import against_oracle
from conformance.strategies.seeded import one_of_each_variant
from conformance.suite.conftest import ForAll

pytestmark = pytest.mark.usefixtures("model_only")


def test_drawn_cases(target: str, api: str, for_all: ForAll) -> None:
    for_all(cases(api, target), against_oracle)


@pytest.mark.sweep
def test_every_type_and_form(target: str, api: str) -> None:
    for case in one_of_each_variant(api, target):
        assert not against_oracle(case), repr(case)
