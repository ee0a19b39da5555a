"""What ports of operator libraries ask of the compiler: its dialect, its intrinsics and the host's code beside them."""

from pathlib import Path

import numpy as np
import pytest
from cpp_kernels import run

from reference_model import RuleError
from reference_model.native import KernelFailure, Output, Tiling, run_kernel
from specs import UsageError


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


DIALECT = """
namespace own { template <typename A, typename B> constexpr int min(const A&, const B&) { return -7; } }
using namespace own;
struct Late { int at[1]; constexpr Late() { at[0] = 9; } };
template <int Base> struct Work {
    template <int Core = g_coreType> __aicore__ int operator()(int step);
    template <> __aicore__ int operator()<AIC>(int step) { return Base + step; }
    template <>
    __aicore__ int operator()<AIV>(int step) { return Base - step; }
    template <typename T, bool Twice = false> static Std::tuple<int> Of(T) { return 1; }
    template <> static Std::tuple<int> Of<half, false>(half) { return 2; }
    template <typename T> struct Width { static constexpr int value = 3; };
    template <> struct Width<half> { static constexpr int value = 4; };
};
namespace outer::inner { extern "C" __global__ __mix__(1, 1) void k(__gm__ int* y) {
    Work<100> work;
    y += ASCEND_IS_AIC ? 0 : 16;
    constexpr Late late;
    int seen[] = {work(5), Std::get<0>(work.Of(1.f)), Std::get<0>(work.Of(half(1))), work.Of<half, true>(1).first,
                  Work<0>::Width<int>::value, Work<0>::Width<half>::value, min(1, 2), late.at[0], __LINE__};
    for (int at = 0; at < 9; ++at) y[at] = seen[at];
} }"""


def test_the_dialect_of_the_vendors_compiler():
    run(DIALECT, y := np.zeros((2, 16), np.int32))
    assert y[:, :9].tolist() == [[it, 1, 2, 1, 3, 4, -7, 9, 22] for it in (105, 95)]


@pytest.mark.parametrize(
    "inside", ["AscendC::LocalTensor<int> t; if (!y) Abs<int>(t, t, 8);", "struct Own { Size was; int Size; };"]
)
def test_what_only_gxx_refuses_hides_no_other_error(inside):
    source = '#include "kernel_operator.h"\nusing Size = int;\n__global__ void k(int* y) {{ {} y[0] = {}; }}'
    Path("k.cpp").write_text(source.format(inside, 3))
    run_kernel("k.cpp", y := np.zeros(1, np.int32))
    assert y[0] == 3
    Path("k.cpp").write_text(source.format(inside, "y"))
    with pytest.raises(UsageError, match="invalid conversion"):
        run_kernel("k.cpp", y)


WITH_A_LAUNCHER = """#include <torch/all.h>
#include "torch_npu/csrc/core/npu/NPUStream.h"
namespace py = pybind11;
namespace ops {
constexpr int Twice(int it) { return 2 * it; }
struct Step { int by = Twice(4); };
template <typename T> __global__ __aicore__ void k(__gm__ T* y) { y[0] = Step().by; }
class Planner { int Blocks() { LOG_IT("planning"); return 1; } };
std::tuple<int, int> Plan(int size) { CHECK_IT(size > 0); return {1, size}; }
at::Tensor Step(const at::Tensor& x) { k<int><<<1, nullptr, c10_npu::getCurrentNPUStream()>>>(x.data_ptr()); return x; }
TORCH_LIBRARY(ops, m) { m.def("step", Step); }
}
"""


def test_a_kernel_runs_without_the_launcher_in_its_file():
    run(WITH_A_LAUNCHER, y := np.zeros(1, np.int32), entry="k<int>")
    assert y[0] == 8
    with pytest.raises(UsageError, match=r"compile:\nk.cpp:15: error: Unknown is not declared[^\n]*$"):
        run(WITH_A_LAUNCHER + "__aicore__ inline void Unused() { Unknown(); }", y, entry="k<int>")


def test_tiling_structs_come_from_each_operator_that_a_kernel_is_built_on():
    lists = "BEGIN_TILING_DATA_DEF({0}) TILING_DATA_FIELD_DEF({1}); END_TILING_DATA_DEF;"
    lists += "REGISTER_TILING_DATA_CLASS({2}, {0})\n"
    files = {
        "base/op_kernel/base.h": "inline int Size(const BaseTilingData& it) { return it.size; }",
        "base/op_host/base_tiling.h": lists.format("BaseTilingData", "int16_t, size", "Base"),
        "top/op_host/all.h": lists.format("First", "int, a", "Other") + lists.format("Second", "int, b", "TopTwo"),
        "top/op_kernel/top_two.cpp": """#include "../../base/op_kernel/base.h"
            #include "op_kernel/math_util.h"
            __global__ void top_two(__gm__ int* y, GM_ADDR tiling) {
                GET_TILING_DATA(t, tiling); y[0] = Ops::Base::CeilAlign(t.b, Size({8}));
            }""",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    run_kernel("top/op_kernel/top_two.cpp", y := np.zeros(1, np.int32), Tiling({"b": 17}))
    assert y[0] == 24


ON_VECTORS = """template <typename T> T CeilDiv(T, T) { return -1; }
struct Own { int CeilAlign(int, int) { return -1; } };
__global__ __aicore__ void k(__gm__ int16_t* x, __gm__ int16_t* y, int which) {
    InitSocState(); g_tilingKey = which;
    assert(!TILING_KEY_IS(1), "key %d", which);
    int16_t *a = (int16_t*)get_imm(0), *b = a + 128, *c = b + 128;
    set_mov_pad_val(77); copy_gm_to_ubuf_align_b16(a, x, 0, 8, 6, 2, 11, 2, 0); pipe_barrier(PIPE_ALL);
    set_vector_mask(~0ULL, ~0ULL); vshr(b, a, 1, 1, 1, 1, 8, 8, true); vcopy(c, b, 1, 1, 1, 8, 8);
    half* h = (half*)(c + 128); vconv_s162f16(h, a, 1, 1, 1, 8, 8);
    vcmpvs_lt((uint8_t*)b, h, 10, 1, 1, 1, 8, 8); vcmpv_ge((uint8_t*)(b + 16), h, h, 1, 1, 1, 1, 8, 8, 8);
    TQueSync<PIPE_V, PIPE_MTE3> sync; sync.SetFlag(0); sync.WaitFlag(0);
    copy_ubuf_to_gm_align_b8((void*)y, (void*)c, 0, 8, 12, which == 2, 0, 0, 4 + 2 * (which == 3));
    DataCopyPadUB2GMImpl(y + 64, b, DataCopyExtParams(2, 16, 0, 0, 0)); dsb(DSB_ALL);
    LocalTensor<int> t(TPosition::VECCALC, 2048, 8); t(0) = CeilAlign(9, 8); t(0) += CeilDiv(65536 + 9, 8L);
    static_assert(Ceil(int64_t{1} << 40, int64_t{2}) == int64_t{1} << 39);
    y[96] = t(0), y[97] = GetScalarBitcodeValue(half(1)) + clz(sbitset1(0, 60));
    int16_t *rows[16], *columns[16];
    for (int at = 0; at < 16; ++at) rows[at] = a + 16 * (at % 8), columns[at] = a + 2048 + 16 * at;
    TransDataTo5HDImpl(columns, rows, {}); y[98] = columns[3][5];
    if (which == 4) SetFmatrix(1, 1, (uint8_t*)x, FmatrixMode::FMATRIX_RIGHT);
    if (which == 5) LoadData(t, t, LoadData2DParamsV2());
    static const int table[8] = {1};
    if (which == 7) { GlobalTensor<int> g; g.SetGlobalBuffer((int*)table); DataCopy(t, g, 8); }
    ASSERT_MSG(which != 8, "which is %d", which);
    if (which == 6) SetFixPipeConfig<int, true>(t);
}"""


def test_the_intrinsics_of_a_vector_core():
    run(ON_VECTORS, x := np.arange(32, dtype=np.int16), y := np.zeros(128, np.int16), 0)
    padded = np.pad(x.reshape(8, 4)[:, :3], [(0, 0), (2, 11)], constant_values=77)
    assert y[:64].reshape(8, 8).tolist() == np.pad((padded[:, :6] + 1) // 2, [(0, 0), (0, 2)]).tolist()
    assert y[64:72].tobytes() == np.packbits(padded < 10, bitorder="little").tobytes()
    assert (y[72:80].tolist(), y[96:99].tolist()) == ([-1] * 8, [16 + 2, 0x3C00 + 3, padded[5, 3]])
    for which in (1, 8):
        with pytest.raises(KernelFailure, match="Aborted"):
            run(ON_VECTORS, x, y, which)
    with pytest.raises(RuleError, match="DataCopyPad"):
        run(ON_VECTORS, x, y[:64], 3)
    for which, named in {2: "out of UB", 4: "FMATRIX_RIGHT", 5: "chips, and", 6: "setRelu", 7: "defines"}.items():
        with pytest.raises(UsageError, match=f"{named} is not modelled"):
            run(ON_VECTORS, x, y, which)


ON_THE_CUBE = """__global__ __cube__ void k(__gm__ half* a, __gm__ half* b, __gm__ float* c, __gm__ half* copied) {
    half *a1 = (half*)get_imm(0), *b1 = a1 + 512, *a2 = a1, *b2 = a1; float* sums = (float*)get_imm(0);
    set_atomic_none(); set_padding(0); set_nd_para(1);
    copy_gm_to_cbuf_multi_nd2nz_b16(a1, a, 0, 1, 16, 32, 0, 32, 16, 1, 0);
    copy_gm_to_cbuf(b1, b, 0, 1, 32, 0, 0, PAD_NONE); pipe_barrier(PIPE_ALL);
    load_cbuf_to_ca(a2, a1, 0, 2, 1, 0, 0, false, inc);
    load_cbuf_to_cb(b2, b1, 0, 1, 1, 0, 0, true, inc);
    load_cbuf_to_cb_transpose(b2 + 256, b1, 1, 1, 1, 0, false, 0); pipe_barrier(PIPE_ALL);
    mad(sums, a2, b2, 16, 32, 16, 0, false, false, true); pipe_barrier(PIPE_ALL);
    copy_matrix_cc_to_gm(c, sums, 0, 16, 16, 24, 16, 0, NoQuant, 1, false, true);
    copy_matrix_cc_to_cbuf(a1, sums, 0, 16, 16, 16, 16, 0, QuantMode_t::F322F16, 0, false, false);
    pipe_barrier(PIPE_ALL); copy_cbuf_to_gm(copied, a1, 0, 1, 16, 0, 0);
}"""


def test_a_product_in_intrinsics():
    a, b = (np.random.default_rng(it).integers(-4, 5, (it, 48 - it)).astype(np.float16) for it in (16, 32))
    run(ON_THE_CUBE, a, b, c := np.zeros((16, 24), np.float32), Output(copied := np.zeros((16, 16), np.float16)))
    assert (c.tolist(), copied.tolist()) == (np.pad((a @ b).clip(0), [(0, 0), (0, 8)]).tolist(), (a @ b).tolist())


SCALED = """__global__ __cube__ void k(__gm__ int8_t* x, __gm__ uint64_t* scales, __gm__ half* y) {
    int8_t *held = (int8_t*)get_imm(0), *a = held, *b = held; int* sums = (int*)held; uint8_t none[4] = {};
    LocalTensor<uint64_t> table(TPosition::C2PIPE2GM, 0, 16); LoadData3DParamsV2Pro window;
    InitSocState(); set_nd_para(1); set_quant_pre(scales[1]); SetFixPipeConfig<uint64_t, false>(table);
    copy_gm_to_cbuf(held, x, 0, 1, 16, 0, 0, PAD_NONE); copy_gm_to_cbuf(held + 512, scales, 0, 1, 4, 0, 0, PAD_NONE);
    pipe_barrier(PIPE_ALL); copy_cbuf_to_fbuf((void*)table.GetPhyAddr(), held + 512, 1, 1, 0, 0);
    window.channelSize = 32, window.extConfig = 16 << 16 | 32; Load3DSetFMatrixCal(1, 16, none);
    LoadData(LocalTensor<int8_t>(TPosition::A2, 0, 512), LocalTensor<int8_t>(TPosition::A1, 0, 512), window);
    load_cbuf_to_cb(b, held, 0, 1, 1, 0, 0, false, inc); pipe_barrier(PIPE_ALL);
    mad(sums, a, b, 16, 32, 16, 0, false, false, true); pipe_barrier(PIPE_ALL);
    copy_matrix_cc_to_gm(y, sums, 0, 16, 16, 16, 16, 0, QuantMode_t::DEQF16, 0, false, true);
    copy_matrix_cc_to_gm(y + 256, sums, 0, 16, 16, 16, 16, 0, QuantMode_t::VDEQF16, 0, false, true);
}"""


def test_scales_reach_the_product_through_intrinsics():
    x, scales = np.random.default_rng(0).integers(-2, 3, (16, 32), np.int8), np.float32([1, 2, 0.5, 4] * 4)
    run(SCALED, x, scales.view(np.uint32).astype(np.uint64), Output(y := np.zeros((2, 16, 16), np.float16)))
    assert y.tolist() == [(it * (x.astype(int) @ x.T)).tolist() for it in (2, scales)]


TWO_OBJECTS = """#include "lib/matmul_intf.h"
using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
__global__ __aicore__ void k(__gm__ half* x, __gm__ half* y) {
    TPipe pipe; Matmul<Half, Half, Half> idle, late; GlobalTensor<half> in, out;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), idle, late);
    if (GetBlockIdx()) return;
    TCubeTiling t{};
    t.M = t.N = t.Ka = t.Kb = t.singleCoreM = t.singleCoreN = t.singleCoreK = t.baseM = t.baseN = t.baseK = 16;
    t.usedCoreNum = t.depthA1 = t.depthB1 = t.stepM = t.stepN = t.stepKa = t.stepKb = t.dbL0A = t.dbL0B = t.dbL0C = 1;
    in.SetGlobalBuffer(x); out.SetGlobalBuffer(y);
    late.Init(&t); late.SetTensorA(in); late.SetTensorB(in); late.IterateAll(out);
}"""


def test_matmul_objects_may_be_registered_before_their_tilings():
    x = np.random.default_rng(0).integers(-4, 5, (16, 16)).astype(np.float16)
    run(TWO_OBJECTS, x, Output(y := np.zeros_like(x)))
    assert (y == x @ x).all()


BY_ADDRESS = """using Op = void(const LocalTensor<float>&, const LocalTensor<float>&, uint32_t);
template <Op* op> __aicore__ void Apply(LocalTensor<float> to, LocalTensor<float> from) { op(to, from, 8); }
__global__ __aicore__ void k(__gm__ float* x) {
    TPipe pipe; TBuf<> room; pipe.InitBuffer(room, 64); auto t = room.Get<float>();
    DataCopyGM2UBImpl((float*)t.GetPhyAddr(), x, {1, 1, 0, 0}); pipe_barrier(PIPE_ALL);
    Apply<Sign<float, false>>(t[8], t); pipe_barrier(PIPE_ALL);
    DataCopyUB2GMImpl(x, (float*)t[8].GetPhyAddr(), {1, 1, 0, 0});
}"""


def test_a_function_of_the_library_may_be_passed_by_address():
    run(BY_ADDRESS, x := np.arange(-3, 5, dtype=np.float32))
    assert x.tolist() == [-1, -1, -1, 0, 1, 1, 1, 1]
