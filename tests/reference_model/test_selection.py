"""Compare and Select, with expected values worked out by hand from the manual."""

import numpy as np
import pytest
from helpers import on_model

from reference_model import ascendc as A

NAN = np.nan


def test_compare_packs_bits_from_the_low_end_and_select_takes_its_scratch():
    def body(local, _):
        mask, high = local[128].ReinterpretCast["uint8_t"](), A.LocalTensor["float"]("VECCALC", 184 << 10, 8)
        A.Duplicate(high, 1, 8)
        A.Compares(mask, local, 2, A.CMPMODE.NE, 64)
        A.Select(local, mask, local, -1, A.SELMODE.VSEL_TENSOR_SCALAR_MODE, 8)
        A.Adds(local[8], high, 0, 8)

    x = np.float32([1, 2, NAN, 4, *[2] * 132])
    with pytest.warns(A.KernelWarning, match="32 bytes were never written"):
        y = on_model(body, x)
    assert (y[:5].tolist(), y[128:].view(np.uint8)[0]) == ([1, -1, -1, 4, -1], 0b1001)


def test_select_follows_a_comparison_in_the_register():
    def body(ub, gm):
        A.Compare(ub, ub[64], A.CMPMODE.GT, 64, A.BinaryRepeatParams())
        A.Select[float, A.SELMODE.VSEL_CMPMASK_SPR](ub, ub, ub[64], 1, A.BinaryRepeatParams())

    x = np.random.default_rng(0).normal(size=128).astype(np.float32)
    assert (on_model(body, x)[:64] == np.maximum(x[:64], x[64:])).all()
