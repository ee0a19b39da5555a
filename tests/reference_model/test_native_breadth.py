"""The vendor's lesser names, pools and barriers, and what a kernel is told when it uses something that we lack."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from cpp_kernels import run

from reference_model import RuleError
from reference_model.native import KernelFailure, Output, compiler_errors
from specs import UsageError, get_target


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


LACKING = """#include "hccl/absent.h"
#include "impl/dav_c220/kernel_operator_reg_others_impl.h"
using Own = Missing<half>;
__global__ __aicore__ void k(GM_ADDR x) {
    Own own; own.Go();
    LocalTensor<half> t; t.Print(); vreducev2(x);
    AscendC::GetProgramCounter();
    Add(t, t);
    A1(); A2(); A3(); A4(); A5();
}"""


def test_one_message_has_all_that_a_kernel_lacks():
    with pytest.raises(UsageError) as refusal:
        run(LACKING, np.zeros(1))
    lines = str(refusal.value).splitlines()[1:]
    named = [(it.split(":")[1], it.split()[2]) for it in lines]
    assert named[:5] == [
        ("3", "hccl/absent.h"), ("5", "Missing"), ("8", "Print"), ("8", "vreducev2"), ("9", "GetProgramCounter"),
    ]  # fmt: skip
    assert [it for _, it in named[5:10]] == ["A1", "A2", "A3", "A4", "A5"]
    assert (len(lines), "call to 'Add(" in lines[-1]) == (11, True)
    assert all("not modelled" in it for it in lines)


def test_a_name_in_many_errors_is_looked_for_once():
    with patch.object(compiler_errors, "_verdict", wraps=compiler_errors._verdict) as verdict:
        errors = "".join(f"k.cpp:{line}:1: error: 'Missing' was not declared\n" for line in range(1, 99))
        assert "k.cpp:1: error: Missing is not declared" in str(compiler_errors.explain(errors))
    assert verdict.call_count == 1


def test_an_absent_header_of_the_kernels_own_is_refused_though_nothing_needs_it():
    with pytest.raises(UsageError, match=r"k.cpp:3: error: settings.h is not found"):
        run('#include "settings.h"\n__global__ void k() {}')


@pytest.mark.parametrize("chip", ["310b", "Ascend310B4"])
def test_a_chip_that_is_not_modelled_names_the_nearest(chip):
    with pytest.raises(UsageError, match="is not modelled; the nearest target is a2"):
        get_target(chip)


SMALL_NAMES = """#include "kernel_event.h"
constexpr int B16_BYTE_SIZE = 20;  // the kernel's own two stay its own
template <typename A, typename B> int Align(A a, B b) { return -1; }
void Later(__gm__ int* y) { y[0] = get_subblockid() + 7; }
__global__ __aicore__ void k(__gm__ int* y, int traps) {
    static_assert(B32_DATA_NUM_PER_BLOCK * B32_BYTE_SIZE == 32 && AlignDown(37, 8) == 32 && B16_BYTE_SIZE == 20);
    constexpr auto layout = MakeLayout(MakeShape(MakeShape(2, 3), 4), MakeStride(MakeStride(1, 100), 10));
    static_assert(layout(MakeCoord(MakeCoord(1, 2), 3)) == 231 && Crd2Idx(MakeCoord(5, 3), layout) == 231);
    static_assert(layout(23) == 231 && layout.GetSize() == 24 && Std::get<1>(layout.GetShape()) == 4);
    if (traps) Trap();
    TPipe pipe; TQue<TPosition::CO2, 1> unused; TQue<TPosition::VECOUT, 1> que; LocalTensor<int> rest;
    pipe.InitBuffer(unused, 1, 64); pipe.InitBuffer(que, 1, 64);
    auto t = que.AllocTensor<int>(); Muls(t, t, 0, 16);
    AscendCUtils::SetMask<int>(3); Adds<int, false>(t, t, 5, MASK_PLACEHOLDER, 1, {}); AscendCUtils::ResetMask();
    PopStackBuffer<int, TPosition::VECCALC>(rest);
    t(8) = t.GetUserTag(), t.SetUserTag(-9), que.EnQue(t), t = que.DeQue<int>();
    t(9) = t.GetUserTag(), t(10) = rest.GetPhyAddr() + 4 * rest.GetSize(), t(11) = Align(1, 2);
    t(12) = TPosition(t.GetPosition()) == TPosition::VECOUT, t(13) = Cast<float, int, RoundMode::CAST_FLOOR>(-1.5f);
    GlobalTensor<int> out; out.SetGlobalBuffer(y + 16); DataCopy(out, t, 16); que.FreeTensor(t);
    Async<EngineType::AIV, Later>(y);
}"""


def test_small_names():
    outcome = run(SMALL_NAMES, y := np.zeros(32, np.int32), 0)
    assert (y[0], y[16:30].tolist()) == (7, [5, 5, 5, 0, 0, 0, 0, 0, -1, -9, 192 * 1024 - 128, -1, 1, -2])
    assert not outcome.warnings
    with pytest.raises(KernelFailure, match="Aborted"):
        run(SMALL_NAMES, y, 1)


OF_LIBRARIES = """#include "runtime/rt.h"
#include "kernel_tiling/kernel_tiling.h"
#include "lib/matmul_intf.h"
using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
void CopyB(const LocalTensor<int8_t>&, const __gm__ void*, int, int, int, int, uint64_t, uint64_t) {}
__global__ __aicore__ void k(__gm__ float* y, int lacking) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
    static_assert(std::is_same_v<__bf16, bfloat16_t>);
    uint64_t flags; uint32_t length; rtGetC2cCtrlAddr(&flags, &length); SetSyncBaseAddr(flags);
    GlobalTensor<float> out; out.SetGlobalBuffer(y);
    LocalTensor<float> t; t.InitBuffer(512, 128); t.address_.logicPos = uint8_t(TPosition::VECCALC);
    if (lacking == 1) Fixpipe(out, t, FixpipeParams<float>(1, 1, 0, 0));
    if (lacking == 2) MatmulImpl<Half, Half, Half, Half, CFG_NORM, MatmulCallBackFunc<nullptr, nullptr, CopyB>> mm;
    if ASCEND_IS_AIC {
        WaitEvent(3); out.SetValue(16, out.GetValue(1));
        return DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(out);
    }
    TPipe pipe; TQue<TPosition::VECOUT, 1> que; pipe.InitBuffer(que, 1, 32);
    auto sums = que.AllocTensor<float>();
    Duplicate(sums, 0.f, 8); CreateVecIndex(t, 0.f, 128); RepeatReduceSum(sums, t, 2, 3, 0, 1, 1, 8);
    DataCopyEnhancedParams params(BlockMode::BLOCK_MODE_MATRIX, DeqScale::DEQ_NONE, 7, 0, false, pad_t::PAD_NONE, 0);
    uint64_t copied; copy_data_align64((uint8_t*)&copied, (uint8_t*)&params.deqValue, 8);
    sums.SetValue<uint64_t>(2, copied);
    que.EnQue(sums); que.DeQue(); DataCopy(out, sums, 8); que.FreeTensor(sums);
    NotifyEvent<PIPE_MTE3>(3);
}"""


def test_what_operator_libraries_use_beside_a_kernel_tiling_header_of_their_own():
    Path("kernel_tiling").mkdir()
    Path("kernel_tiling/kernel_tiling.h").write_text('#pragma once\n#include "adv_api/kernel_tiling.h"\n')
    run(OF_LIBRARIES, y := np.zeros(32, np.float32), 0)
    assert (y[:3].tolist(), y[16]) == ([0 + 1 + 2, 64 + 65 + 66, 7], 64 + 65 + 66)
    for lacking, named in enumerate(("FixpipeParams", "callbacks"), 1):
        with pytest.raises(UsageError, match=f"{named} is not modelled"):
            run(OF_LIBRARIES, y, lacking)


OWN_POOL = """struct Backwards {
    template <typename Que> void InitBuffer(Que& que, uint8_t num, uint32_t len, uint32_t end) {
        TBufHandle handle = GetBufHandle(GetCurBufSize());
        que.InitStartBufHandle(handle, num, len);
        for (int at = 0; at < num; ++at) que.InitBufHandle(this, at, handle, GetCurAddr() + end - (at + 1) * len, len);
        SetCurBufSize(GetCurBufSize() + num);
    }
    EXTERN_IMPL_BUFPOOL(Backwards, TPosition::VECCALC, 2);
};
__global__ __aicore__ void k(__gm__ int* y, int num, int end) {
    TPipe pipe; TBuf<> before; Backwards pool; TQue<TPosition::VECOUT, 2> que; GlobalTensor<int> out;
    pipe.InitBuffer(before, 96); pipe.InitBufPool(pool, 256);
    pool.InitBuffer(que, num, 32, end); out.SetGlobalBuffer(y);
    for (int at = 0; at < 2; ++at) {
        auto t = que.AllocTensor<int>(); Duplicate(t, t.GetPhyAddr(), 8); que.EnQue(t);
        t = que.DeQue<int>(); DataCopy(out[8 * at], t, 8); que.FreeTensor(t);
    }
}"""


def test_a_pool_of_ones_own():
    run(OWN_POOL, Output(y := np.zeros(16, np.int32)), 2, 256)
    assert y[::8].tolist() == [96 + 224, 96 + 192]
    for rule, numbers in {"pool-capacity": (2, 288), "pool-slots": (3, 256)}.items():
        with pytest.raises(RuleError, match=rule):
            run(OWN_POOL, y, *numbers)
