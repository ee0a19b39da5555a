"""Copies, with expected values worked out by hand from the manual."""

import numpy as np
import pytest
from helpers import call, on_model, ub, ub_after

from reference_model import ascendc as A

RAMP = np.arange(1024, dtype=np.int16)


def test_data_copy_rounds_down_and_its_strides_are_gaps():
    counted = call("DataCopy", "count", dst=ub(1024), src=ub(0), count=100)
    assert ub_after(RAMP, counted).values[606:610].tolist() == [94, 95, 608, 609]
    bursts = call("DataCopy", "params", dst=ub(1024), src=ub(0), blockCount=2, blockLen=1, srcStride=2, dstStride=1)
    assert ub_after(RAMP, bursts).values[512:560:16].tolist() == [0, 528, 48]


def test_the_filler_and_the_two_units_of_gap():
    def padded(*padding):
        x = np.arange(1, 33, dtype=np.int32)
        return on_model(lambda local, gm: A.DataCopyPad(local, gm[1], (2, 12, 4, 1, 0), padding), x).tolist()

    gap, rest = list(range(9, 17)), list(range(25, 33))
    assert padded(True, 0, 0, -1) == [2, 3, 4, *[2] * 5, *gap, 6, 7, 8, *[6] * 5, *rest]
    assert padded(True, 1, 0, -1) == [-1, 2, 3, 4, *[-1] * 4, *gap, -1, 6, 7, 8, *[-1] * 4, *rest]
    with pytest.warns(A.KernelWarning, match="40 bytes were never written"):
        padded(False, 0, 1, -1)
