"""How much of what the cases write is judged."""

import numpy as np

from conformance.strategies.seeded import seeded_cases
from reference_model import run_case
from specs import list_apis

FAMILIES = ("selection", "reductions", "gathers", "transposes", "progressions", "copies", "elementwise")


def test_few_written_elements_are_left_undefined():
    """The oracle is lenient where the model claims nothing, so that must stay rare."""
    for api in (it.name for it in list_apis("a2") if it.executor in FAMILIES and it.forms):
        written = open_ = 0
        for case in seeded_cases(api, "a2", 0, range(0, 48, 2)):
            for it in run_case(case, expectations=True).expected.values():
                counts = np.bincount(it.claim_index, minlength=len(it.claims))
                written += sum(count for count, claim in zip(counts, it.claims, strict=True) if claim.bases)
                open_ += sum(
                    count for count, claim in zip(counts, it.claims, strict=True) if "not-described" in claim.bases
                )
                if case.api in ("CompareToRegister", "GetCmpMask"):  # dst has 112 bytes more than the register
                    written, open_ = (total - 112 // it.values.itemsize for total in (written, open_))
        # The comparison register is mostly read past its lanes.
        assert open_ < written * (0.9 if api in ("CompareToRegister", "GetCmpMask") else 0.25), api
