"""Raw pointers into GM and UB, the intrinsics, and mixed kernels that are built once for each kind of core."""

from pathlib import Path

import numpy as np
import pytest

from conformance import save_run
from golden import GoldenFile
from reference_model import RuleError
from reference_model.ascendc import KernelWarning
from reference_model.native import KernelFailure, Output, Tiling, run_kernel, run_program

HEAD = """#include "kernel_operator.h"
using namespace AscendC;
template <HardEvent E> void Order() { SetFlag<E>(0); WaitFlag<E>(0); }
__global__ __aicore__ void k(__gm__ float* x, __gm__ float* y, int which) {
    TPipe pipe; TBuf<> first, second; pipe.InitBuffer(first, 256); pipe.InitBuffer(second, 256);
    GlobalTensor<float> in, out; in.SetGlobalBuffer(x); out.SetGlobalBuffer(y);
    LocalTensor<float> t = first.Get<float>(), u = second.Get<float>();
    __ubuf__ float* p = (__ubuf__ float*)t.GetPhyAddr();
"""
X = np.linspace(-3, 3, 64, dtype=np.float32)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(body, which=0, **options):
    Path("k.cpp").write_text(f"{HEAD}{body}\n}}\n")
    return run_kernel("k.cpp", X.copy(), y := np.zeros(64, np.float32), which, **options), y


def test_every_kind_of_access_gives_what_memory_would():
    body = """DataCopy(t, in, 64);
        p[0] += p[1]; p[2] = p[2];
        struct Pair { float a, b; }; ((Pair*)p)[2] = ((Pair*)p)[4];
        half* h = (half*)(p + 10); h[0] = half(1.5); h[1] = h[0] + h[0];
        memcpy(p + 16, x + 32, 4 * (20 + which)); memset(p + 40, 0, 12 + which);
        DataCopy(out, t, 64);"""
    outcome, y = run(body)
    wanted = X.copy()
    wanted[0], wanted[4:6], wanted[16:36], wanted[40:43] = X[0] + X[1], X[8:10], X[32:52], 0
    wanted[10:11] = np.float16([1.5, 3]).view(np.float32)
    assert (y.tolist(), outcome.warnings) == (wanted.tolist(), [])


MISTAKES = {
    "pipe-race": "DataCopy(t, in, 64); y[0] = p[3];",
    "tensor-extent": "p[64] = 1;",
    "cores-overlap": "y[0] = GetBlockIdx();",
    "cores-race": "if (GetBlockIdx()) p[0] = y[1]; else DataCopy(out, u, 8);",
}


@pytest.mark.filterwarnings("ignore::reference_model.ascendc.KernelWarning")
@pytest.mark.parametrize("rule", MISTAKES)
def test_a_mistake_is_reported_at_its_line(rule):
    body = "\n".join(f"if (which == {at}) {{ {it} }}" for at, it in enumerate(MISTAKES.values()))
    which, blocks = list(MISTAKES).index(rule), 1 + rule.startswith("cores")
    with pytest.raises(RuleError, match=rf"^k.cpp:{9 + which}: error: \[{rule}\]"):
        run(body, which, block_dim=blocks, auto_sync=False)


def test_the_rules_of_the_cache_warn():
    with pytest.warns(KernelWarning) as caught:
        _, y = run("y[GetBlockIdx()] = 1; if (GetBlockIdx()) y[32] = 1, DataCopy(t, out[32], 8);", block_dim=2)
    assert [it.message.args[0].split()[2] for it in caught] == ["[cache-line-shared]", "[cache-not-flushed]"]
    assert y.sum() == 3


def test_a_pointer_stays_within_ub_and_its_buffer():
    body = "if (which) x[-1] = 0; else p[1 << 16] = 0;"
    with pytest.raises(RuleError, match="tensor-extent"):
        run(body, allow=["tensor-extent"])
    with pytest.raises(KernelFailure, match="pointer to byte -4 of argument1"):
        run(body, 1)


def test_a_saved_run_has_the_accesses_as_calls_and_bounds_follow_them():
    body = """DataCopy(t, in, 64); Order<HardEvent::MTE2_V>(); Exp(t, t, 64);
        p[0] = -p[1] * x[63];
        Order<HardEvent::V_MTE3>(); DataCopy(out, t, 64);"""
    outcome, y = run(body, record=True)
    assert [it.api for it in outcome.case.cores[0].calls if "Value" in it.api] == ["GetValue"] * 2 + ["SetValue"]
    save_run(outcome, "g.h5")
    with GoldenFile("g.h5") as file:
        expected = next(iter(file)).expected["argument2"]
    assert expected.low[0] == -3 * expected.high[1] < y[0] < -3 * expected.low[1] == expected.high[0]


def test_nothing_is_claimed_of_an_inexact_value_whose_type_is_unknown():
    outcome, _ = run(
        "DataCopy(t, in, 64); Order<HardEvent::MTE2_V>(); Exp(t, t, 64); y[0] = p[0], y[1] = 2;", record=True
    )
    save_run(outcome, "g.h5")
    with GoldenFile("g.h5") as file:
        assert next(iter(file)).expected["argument2"].where("undefined")[:2].tolist() == [True, False]


def test_past_its_limit_the_model_says_that_it_stops_checking(monkeypatch):
    monkeypatch.setattr("reference_model.native.session.MOST_GM_ACCESSES", 50)
    Path("k.cpp").write_text(HEAD + "for (int at = 0; at < 64; ++at) y[at] = 2 * x[at]; }")
    with pytest.warns(KernelWarning, match="pointers-unchecked") as caught:
        run_kernel("k.cpp", X.copy(), Output(y := np.zeros(64, np.float32)), 0)
    assert (len(caught), y.tolist()) == (1, (2 * X).tolist())


def test_intrinsics_are_the_apis():
    body = """__ubuf__ float* q = (__ubuf__ float*)u.GetPhyAddr();
        copy_gm_to_ubuf(p, x, 0, 1, 8, 0, 0); Order<HardEvent::MTE2_V>();
        set_mask_norm(); set_vector_mask(0, ~0ULL); vector_dup(q, 2, 1, 1, 1, 8, 8);
        vmul(q, q, p, 1, 1, 1, 1, 8, 8, 8); vadds(q, q, 0.25f, 1, 1, 1, 8, 8); vabs(q, q, 1, 1, 1, 8, 8);
        vconv_f322f32f(q, q, 1, 1, 1, 8, 8); vcadd(p, q, 1, 1, 1, 8, 0); vcmax(p + 8, q, 1, 1, 1, 8, ONLY_VALUE);
        vcgadd(p + 16, q, 1, 1, 1, 8);
        Order<HardEvent::V_MTE3>(); copy_ubuf_to_gm(y, p, 0, 1, 8, 0, 0);
        dcci((__gm__ int64_t*)0, ENTIRE_DATA_CACHE);"""
    outcome, y = run(body)
    whole = np.floor(np.abs(2 * X + 0.25))
    assert (y[0], y[8], y[16:24].tolist()) == (whole.sum(), whole.max(), whole.reshape(8, 8).sum(1).tolist())
    assert not outcome.warnings


HALVES = """#include "kernel_operator.h"
#include "acl/acl.h"
struct Sizes { int step; };
inline int Part() {
#ifdef __DAV_C220_CUBE__
    return 100;
#elif defined(__DAV_VEC__)
    return 1 + AscendC::GetSubBlockIdx();
#endif
}
template <int Times> __global__ __mix__(1, 2) void k(__gm__ int* out, GM_ADDR tiling) {
    int step = 1;
    if constexpr (g_coreType == AscendC::AIC) {
#if defined(__DAV_CUBE__) && defined(TILED)
        GET_TILING_DATA_WITH_STRUCT(Sizes, sizes, tiling);
        step = sizes.step;
#endif
    }
    out[Part() % 100 * 16] = Times * step * Part();
}
int main() {
    int *device, host[48];
    aclrtMalloc((void**)&device, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
    k<3><<<1, nullptr, nullptr>>>(device, nullptr);
    aclrtMemcpy(host, sizeof host, device, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%d %d %d", host[0], host[16], host[32]);
}
"""


def test_each_kind_of_core_runs_its_own_build(capfd):
    Path("k.cpp").write_text(HALVES)
    run_kernel("k.cpp", out := np.zeros(48, np.int32), Tiling({"step": 7}), entry="k<2>", defines={"TILED": 1})
    assert out[::16].tolist() == [1400, 2, 4]
    run_program("k.cpp")
    assert capfd.readouterr().out == "300 3 6"


ONE, TWO = "1, 1, 1, 8, 8", "1, 1, 1, 1, 8, 8, 8"
# Each gets a, b and c, and leaves its result in c.
BY_LANE = {
    f"vsub(c, a, b, {TWO})": lambda a, b, c: a - b,
    f"vdiv(c, a, b, {TWO})": lambda a, b, c: a / b,
    f"vmin(c, a, b, {TWO})": lambda a, b, c: np.minimum(a, b),
    f"vsubrelu(c, a, b, {TWO})": lambda a, b, c: np.maximum(a - b, 0),
    f"vmla(c, a, b, {TWO})": lambda a, b, c: a * b + c,
    f"vmadd(c, a, b, {TWO})": lambda a, b, c: a * c + b,
    f"vaxpy(c, a, 3, {ONE})": lambda a, b, c: 3 * a + c,
    f"vlrelu(c, a, 0.5, {ONE})": lambda a, b, c: np.where(a < 0, a / 2, a),
    f"vsqrt(c, b, {ONE})": lambda a, b, c: np.sqrt(b),
    "vrelu(c, a, 1, 1, 0, 8, 8)": lambda a, b, c: np.tile(np.maximum(a[:8], 0), 8),
    "vcpadd(c, a, 1, 1, 1, 8)": lambda a, b, c: np.concatenate([a[::2] + a[1::2], c[32:]]),
    "vbrcb((uint32_t*)c, (uint32_t*)a, 1, 8, 1)": lambda a, b, c: a[:8].repeat(8),
    "copy_ubuf_to_ubuf(c, a, 0, 2, 1, 1, 0)": lambda a, b, c: np.concatenate([a[:8], a[16:24], c[16:]]),
}
PRODUCT = """using namespace AscendC;
__global__ __mix__(1, 2) void k(__gm__ half* x, __gm__ float* y) {
    if ASCEND_IS_AIV return wait_flag_dev(3);
    GlobalTensor<half> in; GlobalTensor<float> out; in.SetGlobalBuffer(x); out.SetGlobalBuffer(y);
    LocalTensor<half> held(TPosition::A1, 0, 1024), a(TPosition::A2, 0, 512), b(TPosition::B2, 512, 512);
    LocalTensor<float> c(TPosition::CO1, 0, 256); LoadData2DParams two; two.repeatTimes = 2, two.srcStride = 1;
    InitSocState(); DataCopy(held, in, 1024); pipe_barrier(PIPE_ALL);
    LoadData(a, held, two); LoadData(b, held[512], two); pipe_barrier(PIPE_ALL);
    mad((__cc__ float*)c.GetPhyAddr(), (__ca__ half*)a.GetPhyAddr(), (__cb__ half*)b.GetPhyAddr(),
        16, 32, 16, 0, 0, 0, 1);
    pipe_barrier(PIPE_ALL); Fixpipe(out, c, FixpipeParamsV220(16, 16, 16, 16, false));
    ffts_cross_core_sync(PIPE_FIX, 1 | 2 << 4 | 3 << 8);
}"""


def test_the_intrinsics_take_their_operands_in_the_vendors_order():
    steps = (
        f"copy_gm_to_ubuf(a, x, 0, 1, 24, 0, 0); pipe_barrier(PIPE_ALL); {it}; pipe_barrier(PIPE_ALL);"
        f"copy_ubuf_to_gm(y + {64 * at}, c, 0, 1, 8, 0, 0); pipe_barrier(PIPE_ALL);"
        for at, it in enumerate(BY_LANE)
    )
    Path("k.cpp").write_text(
        HEAD + "float *a = (float*)get_imm(1024), *b = a + 64, *c = b + 64;" + "".join(steps) + "}"
    )
    x = np.random.default_rng(0).integers([[-9], [1], [-9]], 10, (3, 64)).astype(np.float32)
    run_kernel("k.cpp", x, y := np.zeros((len(BY_LANE), 64), np.float32), 0)
    assert y.tolist() == [it(*x).tolist() for it in BY_LANE.values()]
    Path("k.cpp").write_text(PRODUCT)
    run_kernel("k.cpp", x := np.resize(x, (2, 2, 16, 16)).astype(np.float16), y := np.zeros((16, 16), np.float32))
    assert (y == np.einsum("smk,snk->mn", *x.astype(np.float32))).all()
