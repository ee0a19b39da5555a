"""What a source declares comes from the text that is compiled, and the vendor's spellings compile."""

from pathlib import Path

import numpy as np
import pytest

from reference_model import RuleError
from reference_model.native import Tiling, run_kernel, run_program
from specs import UsageError

HEAD = '#include "kernel_operator.h"\nusing namespace AscendC;\n'
FACTS = """
#define MAKE(NAME) extern "C" __global__ __aicore__ void NAME(int* out, GM_ADDR tiling)
#define HAS_KEY(n) TILING_KEY_IS(n)
#if 0
__global__ __aicore__ void gone(GM_ADDR out) {}
struct KT { int other; };
int main() {}
#endif
MAKE(k) {
#ifdef ON_THE_CUBE
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
#endif
#if 0
    REGISTER_TILING_DEFAULT(KT);
    if (TILING_KEY_IS(3)) {}
#endif
    GET_TILING_DATA(t, tiling);
    if (HAS_KEY(1)) out[0] = ASCEND_IS_AIC, out[1] = t.n;
#if HAS_KEY(0x10UL)
#ifdef __DAV_C220_CUBE__
    KERNEL_TASK_TYPE(0x10, KERNEL_TYPE_AIC_ONLY);
#endif
    out[0] = 2 + ASCEND_IS_AIC;
#endif
}
"""
HOST = """#include "register/tilingdata_base.h"
BEGIN_TILING_DATA_DEF(KT)
#ifdef NEVER
TILING_DATA_FIELD_DEF(int64_t, unused);
#endif
TILING_DATA_FIELD_DEF(int32_t, n);
END_TILING_DATA_DEF;
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_entry_core_struct_and_keys_follow_the_preprocessor():
    Path("k.cpp").write_text(HEAD + FACTS)
    Path("k_tiling.h").write_text(HOST)
    for is_cube, defines in enumerate([{}, {"ON_THE_CUBE": 1}]):
        run = run_kernel("k.cpp", out := np.zeros(2, np.int32), Tiling({"n": 9}), tiling_key=1, defines=defines)
        assert (out.tolist(), run.warnings) == ([is_cube, 9], [])
    run_kernel("k.cpp", out, Tiling({"n": 9}), tiling_key=16)
    assert out[0] == 3
    with pytest.raises(UsageError, match=r"the kernel has the keys 1, 16$"):
        run_kernel("k.cpp", np.zeros(2, np.int32), Tiling({"n": 9}), tiling_key=3)


SPELLINGS = """#include "acl/acl.h"
struct Step { int by; };
template <typename T> using Binary = void(
    const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<T>&, const int32_t&);
template <typename T, Binary<T>* op> void Apply(LocalTensor<T> t) { op(t, t, t, 16); }
__global__ __aicore__ void div(GM_ADDR x, Step step) {
    TPipe pipe;
    LocalTensor<half> t(TPosition::VECCALC, 0, 16), sum(TPosition::VECCALC, 32, 32);
    GlobalTensor<half> g;
    g.SetGlobalBuffer((half*)x);
    DataCopyPad(t, g, DataCopyExtParams{1, 32, 0, 0, 0}, {});
    PipeBarrier<PIPE_ALL>();
    Apply<half, Add>(t);
    Apply<half, Mul<half>>(t);
    ReduceSum(sum, t, sum[16], 4);
    printf("%g %d %lx", static_cast<float>(t(0)), int(t(1)) + step.by, GetAccVal());
    fflush(stdout);
    Add<half>(t[1], t, t, 8);
}
int main() {
    void* x;
    half values[16];
    for (half& it : values) it = 1.5;
    Step step{2};
    aclrtMalloc(&x, 32, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, 32, values, 32, ACL_MEMCPY_HOST_TO_DEVICE);
    div<<<1, nullptr, nullptr>>>(x, &step);
}
"""


def test_spellings_that_the_vendors_compiler_takes(capfd):
    Path("p.cpp").write_text(HEAD + SPELLINGS)
    line = (HEAD + SPELLINGS).splitlines().index("    Add<half>(t[1], t, t, 8);") + 1
    with pytest.raises(RuleError, match=rf"p\.cpp:{line}: error: \[operand-alignment\]"):
        run_program("p.cpp")
    assert capfd.readouterr().out == f"9 11 {np.float16(36).view(np.uint16):x}"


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
