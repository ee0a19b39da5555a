"""Transposes, against NumPy's."""

import numpy as np
import pytest
from helpers import call, ub, ub_after

from reference_model import RuleError


def test_bounds_move_with_their_elements_in_place():
    square = ub(0, "half")
    x, first_row = np.linspace(0.5, 2, 256).astype(np.float16), call("Exp", "count", dst=square, src=square, count=16)
    before, after = ub_after(x, first_row), ub_after(x, first_row, call("Transpose", dst=square, src=square))
    assert np.flatnonzero(after.where("bounded")).tolist() == list(range(0, 256, 16))
    for one, other in ((before.low, after.low), (before.high, after.high)):
        assert (one.reshape(16, 16).T.ravel() == other).all()


def to_nhwc(height, width, space):
    tensors = {"dst": ub(512), "src": ub(0), "sharedTmpBuffer": ub(4096, "uint8_t", space)}
    sizes = {"nSize": 1, "cSize": 3, "hSize": height, "wSize": width}
    change = call("TransposeLayout", "layout", **tensors, **sizes, transposeType="TRANSPOSE_NCHW2NHWC")
    return ub_after(np.arange(512, dtype=np.int16), change).values[256:]


def test_a_layout_needs_whole_blocks_of_pixels_and_its_work_space():
    assert (to_nhwc(6, 8, 5 * 512)[:144] == np.arange(144).reshape(3, 48).T.ravel()).all()
    with pytest.raises(RuleError, match="transpose-shape"):
        to_nhwc(6, 4, 5 * 512)
    with pytest.raises(RuleError, match="transpose-space"):
        to_nhwc(6, 8, 5 * 512 - 32)


@pytest.mark.parametrize(("dst", "kind"), [(1024, "exact"), (0, "exact"), (512, "undefined")])
def test_nothing_is_claimed_if_a_repeat_reads_what_an_earlier_one_wrote(dst, kind):
    lists = {"dstList": tuple(range(dst, dst + 512, 32)), "srcList": tuple(range(0, 512, 32))}
    made = call("TransDataTo5HD", "addresses", T="int16_t", repeatTimes=2, dstRepStride=16, srcRepStride=16, **lists)
    assert ub_after(np.arange(1024, dtype=np.int16), made).claim(dst // 2 + 300).kind == kind
