"""The scalar functions and the getters of registers, against the manual's examples."""

import numpy as np
import pytest
from helpers import on_model

from reference_model import RuleError
from reference_model import ascendc as A
from reference_model.ascendc import KernelWarning


def test_the_manuals_examples():
    def kernel():
        assert [A.CountLeadingZero(it) for it in (0x0100000000000020, 0xFFFF, 0, 2**64 - 1)] == [7, 48, 64, 0]
        values = 0, -1, 2**63 - 1, -(2**63), 1, 0x00F0 << 48
        assert [A.CountBitsCntSameAsSignBit(it) for it in values] == [-1, -1, 0, 0, 62, 7]
        assert [A.GetBitCount[it](0xFFFF) for it in (1, 0)] == [16, 48]
        assert [A.GetSFFValue[bit](it) for it in (0, 0xFF00) for bit in (0, 1)] == [0, -1, 0, 8]
        modes = "CAST_ROUND", "CAST_CEIL", "CAST_FLOOR", "CAST_RINT"
        assert [A.ScalarCast[float, A.int32_t, it](2.5) for it in modes] == [3, 3, 2, 2]
        assert A.ScalarCast[float, A.half, "CAST_ODD"](3.14159) == 3.142578125
        assert A.ToFloat(A.ToBfloat16(3.14159)) == 3.140625
        A.SetStoreAtomicConfig["ATOMIC_F16", "ATOMIC_SUM"]()
        assert A.GetStoreAtomicConfig() == (2, 0)

    A.launch(kernel)


def test_the_extreme_of_all_repeats_stays_in_a_register():
    def body(ub, gm):
        A.WholeReduceMax(ub[512], ub, 64, 4, 1, 1, 8)
        value, index = A.GetReduceRepeatMaxMinSpr[float]()
        assert (value, np.float32(index).view(np.uint32)) == (255, x.argmax())
        A.WholeReduceMax(ub[512], ub, 64, 2, 1, 1, 16)
        A.GetReduceRepeatMaxMinSpr[float]()

    x = np.random.default_rng(0).permutation(256).astype(np.float32)
    with pytest.raises(RuleError, match="extreme-held"):
        on_model(body, x)


def test_a_preloaded_line_goes_stale():
    def body(ub, gm):
        A.DataCachePreload(gm, 8)
        A.DataCopy(gm, ub[4], 4)
        A.PipeBarrier[A.PIPE_ALL]()
        gm.GetValue(0)

    with pytest.warns(KernelWarning, match="cache-stale"):
        on_model(body, np.arange(8, dtype=np.uint64))
