"""The irregular vector APIs against values worked out by hand, the vendor's tables and public reports."""

import numpy as np
import pytest
from helpers import array, bits, call, ub, ub_after

from conformance.strategies.seeded import seeded_cases
from reference_model import RuleError, evaluate, run_case
from reference_model import ascendc as A
from reference_model.native import run_kernel
from specs import list_apis

INF, NAN = np.inf, np.nan


def on_model(body, x, size=None, **options):
    """`body(ub, gm)` runs with x in GM and at the start of UB. Gives UB afterwards."""
    dtype = {"float32": "float", "float16": "half"}.get(x.dtype.name, f"{x.dtype.name}_t")

    def kernel(address, result):
        gm, out, local = A.GlobalTensor[dtype](), A.GlobalTensor[dtype](), A.LocalTensor[dtype]("VECIN", 0, 2048)
        gm.SetGlobalBuffer(address)
        out.SetGlobalBuffer(result)
        A.DataCopy(local, gm, x.size)
        A.PipeBarrier[A.PIPE_ALL]()
        body(local, gm)
        A.PipeBarrier[A.PIPE_ALL]()
        A.DataCopy(out, local, y.size)

    A.launch(kernel, x, y := np.zeros(size or x.size, x.dtype), **options)
    return y


def test_the_filler_and_the_two_units_of_gap():
    def padded(*padding):
        x = np.arange(1, 33, dtype=np.int32)
        return on_model(lambda local, gm: A.DataCopyPad(local, gm[1], (2, 12, 4, 1, 0), padding), x).tolist()

    gap, rest = list(range(9, 17)), list(range(25, 33))
    assert padded(True, 0, 0, -1) == [2, 3, 4, *[2] * 5, *gap, 6, 7, 8, *[6] * 5, *rest]
    assert padded(True, 1, 0, -1) == [-1, 2, 3, 4, *[-1] * 4, *gap, -1, 6, 7, 8, *[-1] * 4, *rest]
    with pytest.warns(A.KernelWarning, match="40 bytes were never written"):
        padded(False, 0, 1, -1)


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


@pytest.mark.parametrize(("api", "function"), [("Sin", np.sin), ("Cos", np.cos)])
def test_the_series_follow_the_true_functions(api, function):
    x = np.linspace(-100, 100, 40001).astype(np.float32)
    assert np.abs(evaluate(api, src0=x).values - function(x.astype(float))).max() < 2e-7


def test_few_written_elements_are_left_undefined():
    """The oracle is lenient where the model claims nothing, so that must stay rare."""
    for api in (it.name for it in list_apis("a2") if it.executor == "irregular" and it.forms):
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


def test_spellings_that_public_kernels_use(tmp_path, capfd):
    (tmp_path / "k.cpp").write_text("""#include "kernel_operator.h"
        using namespace AscendC;
        __global__ __aicore__ void cos(__gm__ float32_t* y) {
            TPipe pipe;
            TBuf<> space;
            pipe.InitBuffer(space, 1024);
            ASSERT(false)
            LocalTensor<float> all = space.AllocTensor<float>(), a = all, b = all[64];
            LocalTensor<int8_t> mask = all[128].ReinterpretCast<int8_t>();
            a.SetSize(64), b.SetSize(64);
            ArithProgression(a, 0.0f, 1.0f, 64);
            Duplicate(b, ToFloat(bfloat16_t(min(3, 4u))), 64);
            mask = a < b;
            a = a * b;
            pipe_barrier(PIPE_V);
            Select(a, mask, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
            uint64_t kept;
            GatherMask(b, a, 1, true, 8, {1, 1, 8, 0}, kept);
            DumpTensor(b, 7, kept);
            space.FreeTensor(all);
        }""")
    run_kernel(tmp_path / "k.cpp", np.zeros(1, np.float32))
    assert capfd.readouterr().out.splitlines()[1] == "[0.000000, 6.000000, 3.000000, 3.000000]"
