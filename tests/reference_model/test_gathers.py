"""Gathers, with expected values worked out by hand from the manual."""

import numpy as np
import pytest
from helpers import call, on_model, ub, ub_after

from reference_model import RuleError
from reference_model import ascendc as A

EXP = call("Exp", "count", dst=ub(0, "float"), src=ub(0, "float"), count=4)


def contents(*offsets):
    """Eight floats, then a block of offsets, then a block for the result."""
    words = np.zeros(24, np.uint32)
    words[8 : 8 + len(offsets)] = offsets
    words.view(np.float32)[:8] = np.arange(1, 9)
    return words.view(np.float32)


def gather(dst=64, offsets=32):
    tensors = {"dst": ub(dst, "float"), "src": ub(0, "float", 32), "srcOffset": ub(offsets, "uint32_t")}
    return call("Gather", "count", **tensors, srcBaseAddr=4, count=3)


def test_each_element_keeps_its_own_bound():
    after = ub_after(contents(24, 0, 8), EXP, gather())
    assert [after.claim(at).kind for at in (16, 17, 18)] == ["exact", "bounded", "bounded"]
    for plane in (after.values, after.low, after.high):
        assert plane[16:19].tolist() == plane[[7, 1, 3]].tolist()


def test_the_result_may_replace_the_offsets_but_not_the_source():
    assert ub_after(contents(24, 0, 8), gather(dst=32)).values[8:11].tolist() == [8, 2, 4]
    with pytest.raises(RuleError, match="disjoint-operands"):
        ub_after(contents(24, 0, 4), gather(dst=0))


def test_a_pattern_in_doubt_leaves_every_kept_element_undefined():
    def kept(pattern):
        tensors = {"dst": ub(64, "float"), "src0": ub(0, "float"), "src1Pattern": ub(pattern, "uint32_t")}
        packing = call("GatherMaskByTensor", "tensor", **tensors, reduceMode=True, mask=8, repeatTimes=1)
        return ub_after(contents(0b10010), EXP, packing)

    known = kept(pattern=32)
    assert [known.claim(at).kind for at in (16, 17)] == ["bounded", "exact"]
    assert known.values[16:18].tolist() == known.values[[1, 4]].tolist()
    assert kept(pattern=0).where("undefined")[16:24].all()


def test_the_manuals_interpolation():
    def body(ub, gm):
        offsets = A.LocalTensor[A.uint32_t]("VECCALC", 8192, 32)
        for at in range(32):
            offsets.SetValue(at, 32 * at)
        (weights := ub[512]).SetSize(16)
        A.BilinearInterpolation(
            ub[1024], ub, offsets, weights, 128, 2, False, 1, 128, 2, A.LocalTensor[A.uint8_t]("VECCALC", 16384, 1536)
        )
        A.Adds(ub, ub[1024], 0, 256)

    y = on_model(body, np.concatenate([np.arange(1, 513), np.arange(2, 18)]).astype(np.float16))
    assert [*y[:4], y[255]] == [389, 394, 399, 404, 4096]
