"""Reductions against values worked out by hand, the vendor's tables and public reports."""

from functools import reduce
from operator import add

import numpy as np
import pytest
from helpers import array, bits, call, on_model, ub, ub_after

from reference_model import RuleError
from reference_model import ascendc as A
from reference_model.numerics import formats, sums
from reference_model.numerics.alu import Alu, Saturation
from specs import get_dtype, get_target

INF, NAN = np.inf, np.nan
HALF, FLOAT = get_dtype("half"), get_dtype("float")


def test_a_row_stride_that_truncates():
    """From github.com/vllm-project/vllm-ascend/pull/12123."""

    def maxima(stride):
        rows = np.repeat(np.float32([5, 1, 0]), 96)
        order = A.ReduceOrder.ORDER_ONLY_VALUE
        return on_model(lambda it, _: A.WholeReduceMax(it[192], it, 64, 2, 1, 1, stride, order), rows)[192:194].tolist()

    assert (maxima(96 // 64 * 8), maxima(12)) == ([5, 5], [5, 1])


@pytest.mark.parametrize("whole_call", [False, True])
def test_a_vector_barrier_does_not_order_a_scalar_read(whole_call):
    """From github.com/vllm-project/vllm-ascend/pull/15181."""
    seen = []

    def body(local, _, *, flag):
        if whole_call:
            A.ReduceMax(local[64], local, local[128], 64)
        else:
            A.WholeReduceMax(local[64], local, 64, 1, 1, 1, 8)
        A.PipeBarrier[A.PIPE_V]()
        for step in (A.SetFlag, A.WaitFlag) * flag:
            step[A.HardEvent.V_S](0)
        seen.append(local.GetValue(64))

    x = np.arange(1, 65, dtype=np.float32)
    with pytest.raises(RuleError, match="it needs a V_S flag"):
        on_model(lambda *it: body(*it, flag=False), x, auto_sync=False)
    on_model(lambda *it: body(*it, flag=True), x, auto_sync=False)
    assert seen == [64]


def test_a_sum_is_a_tree_of_neighbours():
    x = array([2048, 1, 1, 1, *[0] * 140], "half")
    summed = ub_after(x, call("WholeReduceSum", "mask", dst=ub(256, "half"), src=ub(0, "half"), mask=4, repeatTime=1,
                              dstRepStride=1, srcBlkStride=1, srcRepStride=8))  # fmt: skip
    assert (summed.values[128], summed.claim(128).kind) == (2050, "exact")  # one by one gives 2048, and exactly 2052


def table_rows(operation, length, dtype, *, whole_call):
    """The inputs of 附录/Memory矢量计算接口边界值汇总.md, tables 33 to 41, unsaturated and saturated."""
    top, ones = float(np.finfo(dtype).max), [1.0] * length
    mixes = [(INF, -INF, NAN), (INF, -INF), (INF, NAN), (-INF, NAN)]
    sparse = whole_call and dtype == np.float16
    inputs = [[it] * length for it in (-top, top, 0.0, -0.0, NAN, INF, -INF)]
    inputs += [([*it, *ones] if sparse else it * length)[:length] for it in mixes]
    inputs += [[*ones[1:], it] for it in (INF, -INF, NAN)]
    plain = {
        "Max": [-top, top, 0.0, -0.0, NAN, INF, -INF, NAN, INF, NAN, NAN, INF, 1, NAN],
        "Min": [-top, top, 0.0, -0.0, NAN, INF, -INF, NAN, -INF, NAN, NAN, 1, -INF, NAN],
        "Sum": [-INF, INF, 0.0, -0.0, NAN, INF, -INF, NAN, NAN, NAN, NAN, INF, -INF, NAN],
    }[operation]
    last = {
        ("Max", False): [0, top, 0, 0, top, 1, 0],
        ("Max", True): [1, top, 1, 1, top, 1, 1],
        **dict.fromkeys((("Min", False), ("Min", True)), [0, -top, 0, 0, 1, -top, 0]),  # noqa: RUF024
        ("Sum", False): [0, 0, 0, 0, *([65344, -65344, 14] if length == 16 else [top, -65376, 126])],
        ("Sum", True): [252, 254, 254, 254, top, -65248, 254],
    }[operation, whole_call]
    saturated = [-top, top, 0.0, -0.0, 0, top, -top, *last] if dtype == np.float16 else plain
    return zip(inputs, plain, saturated, strict=True)


def test_the_vendors_reduction_tables():
    rows, only_accepted = 0, []
    for kind in ("BlockReduce", "WholeReduce", "Reduce"):
        for operation in ("Max", "Min", "Sum"):
            for name, dtype, lengths in (("half", np.float16, (16, 128, 256)), ("float", np.float32, (8, 64, 64))):
                length = lengths[("BlockReduce", "WholeReduce", "Reduce").index(kind)]
                tensors = {"dst": ub(512, name), "src": ub(0, name)}
                if kind == "Reduce":
                    reduce = call(kind + operation, "count", **tensors, sharedTmpBuffer=ub(1024, name), count=length)
                else:
                    numbers = {"mask": length, "repeatTime": 1, "dstRepStride": 1, "srcBlkStride": 1, "srcRepStride": 8}
                    reduce = call(kind + operation, "mask", **tensors, **numbers)
                for given, *results in table_rows(operation, length, dtype, whole_call=kind == "Reduce"):
                    rows += 1
                    x, at = np.zeros(544 // dtype().itemsize, dtype), 512 // dtype().itemsize
                    x[:length] = given
                    for saturate, printed in enumerate(results):
                        found = ub_after(x, call("SetSaturationFlag", enableSat=bool(saturate), mode="FLOAT"), reduce)
                        table = found.values.copy()
                        table[at] = printed
                        assert found.accepts(table).all(), (reduce, given, saturate)
                        if bits(table) != bits(found.values) and not (np.isnan(printed) and np.isnan(found.values[at])):
                            only_accepted.append(printed)
    assert (rows, only_accepted) == (252, [65344, -65344])


@pytest.mark.parametrize("dtype", [HALF, FLOAT])
def test_the_tree_bound_holds_for_any_pairing_and_rejects_a_lost_term(dtype):
    rng = np.random.default_rng(0)
    terms = rng.uniform(0.5, 2, (32, 500)).astype(formats.numpy_type(dtype))
    low, high = sums.error_bounds(terms.astype(float), 5, Alu(get_target("a2"), Saturation(), dtype, dtype))
    for _ in range(50):
        level = rng.permutation(terms)
        while len(level) > 1:
            level = level[0::2] + level[1::2]
        assert ((low <= level[0]) & (level[0] <= high)).all()
    assert (terms[1:].astype(float).sum(axis=0) < low).all()


@pytest.mark.parametrize("count", [3, 300])
def test_the_total_behind_a_bound_is_added_first_to_last_on_any_host(count):
    terms = np.random.default_rng(0).standard_normal((40, count))
    assert sums._total(terms).tolist() == [reduce(add, it) for it in terms.T.tolist()]
