"""Flags and barriers."""

import numpy as np
from helpers import call, ub_case

from reference_model import run_case


def test_a_flag_with_no_path_is_a_warning():
    flags = (call(it, event="M_S", eventID=0) for it in ("SetFlag", "WaitFlag"))
    found = run_case(ub_case(np.zeros(16, np.int16), *flags, target="310p")).warnings
    assert [it.detail for it in found if it.rule.name == "flag-path"] == ["310p has no path for M_S"]
