"""Single facts about the copies into and out of L1, with values worked out by hand."""

import pytest
from cube_kernels import at

from reference_model import RuleError
from reference_model import ascendc as ac


@pytest.mark.parametrize(("rule", "size"), [("result-open", (2, 1, 0, 0)), ("copy-rounds-down", 24)])
def test_warnings_of_a_copy_to_the_bias_table(rule, size):
    with pytest.warns(ac.KernelWarning, match=rule):
        ac.launch(lambda: ac.DataCopy(at("C2", float, 64), at("C1", float, 64), size), core="cube")


@pytest.mark.parametrize(("block", "trips"), [(4, False), (5, True), (6, True), (7, False)])
def test_a_watch_leaves_out_its_first_block_and_includes_its_last(block, trips):
    def kernel():
        ac.CheckLocalMemoryIA(ac.CheckLocalMemoryIAParam(2, 4, 6, isVectorWrite=True, isEnable=True))
        ac.Duplicate(at("VECOUT", "half", 16, 32 * block), 1, 16)

    if trips:
        with pytest.raises(RuleError, match="watched-access"):
            ac.launch(kernel)
    else:
        assert not ac.launch(kernel).warnings
