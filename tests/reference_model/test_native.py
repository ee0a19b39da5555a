"""C++ kernels on the model: results, diagnostics and bad input."""

import re
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from conformance import save_run
from golden import GoldenFile
from reference_model import RuleError
from reference_model.ascendc import KernelWarning
from reference_model.native import KernelFailure, run_kernel
from specs import UsageError

HEAD = '#include "kernel_operator.h"\nusing namespace AscendC;\n'
TENSORS = "GlobalTensor<float> in, out; in.SetGlobalBuffer((float*)x); out.SetGlobalBuffer((float*)y);"
QUEUES = """TPipe pipe; TQue<TPosition::VECIN, 1> a; TQue<TPosition::VECOUT, 1> b;
pipe.InitBuffer(a, 1, 256); pipe.InitBuffer(b, 1, 256);"""
DOUBLE = f"""{QUEUES}
auto t = a.AllocTensor<float>(); DataCopy(t, in, 64); a.EnQue(t);
t = a.DeQue<float>(); auto u = b.AllocTensor<float>();
Muls(u, t, 2, 64); b.EnQue(u); a.FreeTensor(t);
u = b.DeQue<float>(); DataCopy(out, u, 64); b.FreeTensor(u);"""


def source(body, parameters=""):
    return f'{HEAD}extern "C" __global__ __aicore__ void k(GM_ADDR x, GM_ADDR y{parameters}) {{ {TENSORS}\n{body}\n}}\n'


@pytest.fixture
def kernel(tmp_path):
    def write(body, parameters=""):
        (tmp_path / "k.cpp").write_text(source(body, parameters))
        np.arange(64, dtype=np.float32).tofile(tmp_path / "x.bin")
        return tmp_path / "k.cpp"

    return write


def arrays():
    return np.arange(64, dtype=np.float32), np.zeros(64, np.float32)


def test_the_manuals_kernels(vendor_data):
    folder, numbers = vendor_data.parent / "kernels", np.arange(32768) % 1000
    run_kernel(folder / "trait_adds.cpp", numbers[:512].astype(np.int16), out := np.zeros(512, np.int16))
    assert (out == numbers[:512] + 2).all()
    for name, count in (("inplace_add.cpp", 2048), ("bufpool_add.cpp", 32768)):
        x = numbers[:count].astype(np.float16)
        assert not run_kernel(folder / name, x, np.ones_like(x), out := np.zeros_like(x)).warnings
        assert (out == x + 1).all()
    run_kernel(folder / "atomic_add.cpp", np.ones(256, np.float32), out := np.full(256, 0.5, np.float32), block_dim=3)
    assert (out == 3.5).all()
    run_kernel(folder / "trait_matmul.cpp", x, x, out, core="cube")
    assert (out == 32).all()


# The faulty line is marked. BUG=1 makes the mistake, and with BUG=0 the kernel is its clean twin.
MISTAKES = {
    "pipe-race": """TPipe pipe; TBuf<> buf; pipe.InitBuffer(buf, 256); auto t = buf.Get<float>(); DataCopy(t, in, 64);
        if (!BUG) { SetFlag<HardEvent::MTE2_MTE3>(0); WaitFlag<HardEvent::MTE2_MTE3>(0); }
        DataCopy(out, t, 64); // here""",
    "deadlock": """if (!BUG) SetFlag<HardEvent::MTE2_V>(0);
        WaitFlag<HardEvent::MTE2_V>(0); // here""",
    "unpaired-flag": """SetFlag<HardEvent::MTE2_V>(0); // here
        if (!BUG) WaitFlag<HardEvent::MTE2_V>(0);""",
    "use-after-free": f"""{QUEUES} auto t = a.AllocTensor<float>(); if (BUG) a.FreeTensor(t);
        DataCopy(t, in, 64); // here
        a.FreeTensor(t);""",
    "double-free": f"""{QUEUES} auto t = a.AllocTensor<float>(); if (BUG) a.FreeTensor(t);
        a.FreeTensor(t); // here""",
    "leak": f"""{QUEUES}
        auto t = a.AllocTensor<float>(); // here
        if (!BUG) a.FreeTensor(t);""",
    "no-free-block": f"""{QUEUES} auto t = a.AllocTensor<float>(); if (!BUG) a.FreeTensor(t);
        t = a.AllocTensor<float>(); // here
        a.FreeTensor(t);""",
    "queue-empty": f"""{QUEUES} auto t = a.AllocTensor<float>(); if (!BUG) a.EnQue(t);
        t = a.DeQue<float>(); // here
        a.FreeTensor(t);""",
    "tensor-extent": f"""{QUEUES} auto t = a.AllocTensor<float>();
        DataCopy(t, in[8 * BUG], 64); // here
        a.FreeTensor(t);""",
    "operand-alignment": f"""{QUEUES} auto t = b.AllocTensor<float>();
        Duplicate(t[8 - BUG], 1, 8); // here
        b.FreeTensor(t);""",
    "pool-capacity": """TPipe pipe; TBufPool<TPosition::VECCALC> pool; TBuf<> buf; pipe.InitBufPool(pool, 256);
        pool.InitBuffer(buf, 256 + BUG); // here""",
    "cores-overlap": """TPipe pipe; LocalTensor<float> t(TPosition::VECOUT, 0, 32); Duplicate(t, GetBlockIdx(), 32);
        PipeBarrier<PIPE_ALL>(); DataCopy(out[GetBlockIdx() * (32 - 8 * BUG)], t, 32); // here""",
    "tmp-minimum": """LocalTensor<float> t(TPosition::VECIN, 0, 64), u(TPosition::VECOUT, 256, 64); Duplicate(t, 0, 64);
        Asin(u, t, LocalTensor<uint8_t>(TPosition::VECCALC, 512, BUG ? 256 : 512), 64); // here""",
    "queue-form": """TPipe pipe; TQue<TPosition::VECIN, !BUG> a; pipe.InitBuffer(a, 1, 32);
        if (false) a.AllocTensor<float>(); // here""",
    "trait-mixed": """LocalTensor<TensorTrait<float>> t(TPosition::VECIN, 0, 8);
        LocalTensor<Std::conditional_t<BUG, float, TensorTrait<float>>> u(TPosition::VECOUT, 32, 8);
        Abs(u, t, 8); // here""",
}


@pytest.mark.parametrize("rule", MISTAKES)
def test_a_mistake_is_reported_at_its_line_and_its_twin_is_clean(kernel, rule):
    path, blocks = kernel(MISTAKES[rule]), 1 + (rule == "cores-overlap")
    line = next(at for at, it in enumerate(path.read_text().splitlines(), 1) if it.endswith("// here"))
    assert not run_kernel(path, *arrays(), defines={"BUG": 0}, block_dim=blocks).warnings
    with pytest.raises(RuleError) as refusal:
        run_kernel(path, *arrays(), defines={"BUG": 1}, block_dim=blocks)
    assert str(refusal.value).startswith(f"{path}:{line}: error: [{rule}]")


def test_a_race_names_both_places_and_can_be_allowed(kernel):
    path, (x, y) = kernel(MISTAKES["pipe-race"]), arrays()
    with pytest.warns(KernelWarning, match=r"k.cpp:6: warning: \[pipe-race\].*DataCopy at .*k.cpp:4"):
        run_kernel(path, x, y, defines={"BUG": 1}, allow=["pipe-race"])
    assert (x == y).all()
    with pytest.raises(UsageError, match="cannot go on past deadlock"):
        run_kernel(path, x, y, allow=["deadlock"])


def test_control_flow_sees_the_models_data_and_pointers_see_gm(kernel):
    body = f"""{DOUBLE} PipeBarrier<PIPE_ALL>();
        float* raw = (float*)y; raw[0] = raw[63] + scale;
        LocalTensor<float> seen(TPosition::VECCALC, 1024, 64); DataCopy(seen, in, 64);
        int at = 0; while (seen(at) < limit) ++at;
        raw[1] = at;"""
    x, y = arrays()
    run_kernel(kernel(body, ", half scale, int8_t limit"), x, y, 0.5, 7)
    assert y[:3].tolist() == [126.5, 7, 4]


@pytest.mark.filterwarnings("ignore:.*cache-")
def test_cores_take_turns_in_a_fixed_order(kernel):
    body = """volatile float* raw = (float*)y;
        do dcci(raw, 0); while (raw[0] != GetBlockNum() - 1 - GetBlockIdx());
        raw[1 + int(raw[0])] = GetBlockIdx(); raw[0] = raw[0] + 1; dcci(raw, 0);"""
    x, y = arrays()
    run_kernel(kernel(body), x, y, block_dim=4)
    assert y[:5].tolist() == [4, 3, 2, 1, 0]


@pytest.mark.filterwarnings("ignore::reference_model.ascendc.KernelWarning")
def test_half_and_bfloat16_round_as_numpy_and_ml_dtypes_do(kernel, monkeypatch):
    monkeypatch.setattr("reference_model.native.session.MOST_GM_ACCESSES", 0)
    body = """for (int at = 0; at < count; ++at) {
        const float value = ((float*)x)[at];
        ((float*)y)[2 * at] = half(value), ((float*)y)[2 * at + 1] = bfloat16_t(value); }"""
    every = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        midpoints = (every[:-1].astype(np.float32) + every[1:]) / 2
        ties = (np.arange(1 << 16, dtype=np.uint32) << 16 | 0x8000).view(np.float32)
        x = np.concatenate([every, midpoints, np.nextafter(midpoints, 0), ties, np.float32([65520, -65519.9])])
        wanted = np.stack([x.astype(it).astype(np.float32) for it in (np.float16, ml_dtypes.bfloat16)], axis=1)
    run_kernel(kernel(body, ", int count"), x, y := np.zeros_like(wanted), x.size)
    assert ((y.view(np.uint32) == wanted.view(np.uint32)) | (np.isnan(y) & np.isnan(wanted))).all()


PROGRAM = """#include "acl/acl.h"
#include "tikicpulib.h"
namespace ops {
template <int Step> __global__ __vector__ void bump(GM_ADDR at) { ((int*)at)[16 * AscendC::GetBlockIdx()] += Step; }
}
__global__ __mix__(1, 2) void count(GM_ADDR at) { ++((int*)at)[32 + 16 * AscendC::GetBlockIdx() + 96 * ASCEND_IS_AIC]; }
int main() {
    int host[176] = {1}; host[16] = 2;
    uint8_t* device;
    aclrtStream stream;
    aclrtCreateStream(&stream);
    aclrtMalloc((void**)&device, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(device, sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE);
    ops::bump<10><<<2, nullptr,
                   stream>>>(device);  // not this: a<<<1>>>(b)
    count<<<3, nullptr, stream>>>(device);
    ICPU_RUN_KF(ops::bump<100>, 1, device);
    aclrtMemcpy(host, sizeof host, device, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(device);
    fprintf(fopen("out.txt", "w"), "%d %d %d %d, line %d", host[0], host[16], host[112], host[160], __LINE__);
    return STATUS;
}"""


def test_a_whole_program(ascheck, tmp_path):
    (tmp_path / "p.asc").write_text(PROGRAM)
    assert ascheck("run", "p.asc", "-D", "STATUS=0").status == 0
    assert (tmp_path / "out.txt").read_text() == "111 12 1 1, line 20"
    failed = ascheck("run", "p.asc", "-DSTATUS=3")
    assert (failed.status, "ended with status 3" in failed.err) == (1, True)
    (tmp_path / "four.bin").write_bytes(bytes(4))
    assert ascheck("run", "p.asc", "-D", "STATUS", "--entry", "ops::bump<-2>", "inout:four.bin").status == 0
    assert np.fromfile("four.bin", np.int32).tolist() == [-2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_awkward_paths_and_encodings(ascheck, tmp_path, encoding):
    folder = tmp_path / '算子 "一" #1'
    folder.mkdir()
    (folder / "头 文件.h").write_text("#define COUNT 64\n")
    # In GBK this comment ends in a backslash.
    text = '#include "头 文件.h"\n' + source("// 乗\n" + DOUBLE.replace("64", "COUNT"))
    (folder / "核.cpp").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    np.ones(64, np.float32).tofile(folder / "输 入.bin")
    arguments = "run", folder / "核.cpp", f"in:{folder / '输 入.bin'}", f"out:{folder / 'a:b.bin'}:256"
    assert ascheck(*arguments).status == 0
    assert (np.fromfile(folder / "a:b.bin", np.float32) == 2).all()
    (folder / "头 文件.h").write_text("#define COUNT 72\n")
    assert ascheck(*arguments).err.startswith(f"{folder / '核.cpp'}:8: error: [tensor-extent]")


def test_a_second_run_does_not_compile(kernel, tmp_path, monkeypatch):
    wrapper = tmp_path / "cxx"
    wrapper.write_text(f'#!/bin/sh\ncase " $* " in *" -E "*) ;; *) echo >> "{tmp_path}/calls";; esac\nexec g++ "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("CXX", str(wrapper))
    counts = []
    for body in (DOUBLE, DOUBLE, "\n" + DOUBLE):
        run_kernel(kernel(body), *arrays())
        counts.append((tmp_path / "calls").stat().st_size)
    assert 0 < counts[0] == counts[1] < counts[2]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("((float*)y)[64] = 1;", "pointer to byte 256 of inout2, which has 256"),
        ("PipeBarrier<PIPE_V>(); *(volatile int*)nullptr = 1;", r"crashed \(Segmentation fault\).*k.cpp:4"),
        ("struct R { static int Go() { return Go() + 1; } }; R::Go();", "crashed"),
        ("PipeBarrier<PIPE_V>(); for (;;) {}", r"stopped after 1 s.*k.cpp:4"),
        ("for (;;) PipeBarrier<PIPE_V>();", "stopped after 1 s"),
        ("exit(0);", "before every core had ended"),
        ("PipeBarrier<PIPE_S>(); abort();", r"k.cpp:4: error: \[barrier-pipe\]"),
    ],
)
def test_a_failed_run_is_reported_and_changes_no_file(ascheck, kernel, tmp_path, body, message):
    kernel(f"((float*)y)[0] = 5; {body}")
    before = {it.name: it.read_bytes() for it in tmp_path.iterdir()}
    result = ascheck("run", "k.cpp", "out:new.bin:4", "inout:x.bin", "--timeout", 1)
    assert result.status == 1
    assert re.search(message, result.err), result.err
    assert {it.name: it.read_bytes() for it in tmp_path.iterdir()} == before


def test_a_failed_run_leaves_the_arrays(kernel):
    x, y = arrays()
    with pytest.raises(KernelFailure):
        run_kernel(kernel("((float*)y)[0] = 5; abort();"), x, y)
    assert not y.any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.cpp", "cannot read missing.cpp"),
        ("x.bin", "not a text file"),
        ("k.cpp in:x.bin", "takes 3 arguments, and was given 1"),
        ("k.cpp in:x.bin in:missing.bin 1", "cannot read missing.bin"),
        ("k.cpp in:x.bin x.bin 1", "argument 2 is 'x.bin'; allowed: in:FILE"),
        ("k.cpp in:x.bin 7 1", "argument 2 must be a buffer"),
        ("k.cpp in:x.bin scratch:256 -129", "argument 3 must be a number that int8_t holds"),
        ("k.cpp in:x.bin scratch:256 1.5", "argument 3 must be a number that int8_t holds"),
        ("k.cpp in:x.bin in:x.bin in:x.bin", "argument 3 must be a number"),
        ("k.cpp in:x.bin out:y.bin:many 1", "whole number of bytes"),
        ("k.cpp in:x.bin out:no/y.bin:256 1", "cannot write no/y.bin"),
        ("k.cpp out:y.bin:8 out:y.bin:8 1", "written over"),
        ("k.cpp in:x.bin scratch:256 1 --block-dim 65536", "65536 blocks; allowed: 1 to 65535"),
        ("k.cpp in:x.bin scratch:256 1 --entry other", "'other' was not declared"),
        ("k.cpp in:x.bin scratch:256 1 --timeout nan", "time limit"),
    ],
)
def test_bad_input(ascheck, kernel, arguments, message):
    kernel(DOUBLE, ", int8_t number")
    result = ascheck("run", *arguments.split())
    assert (result.status, message in result.err) == (2, True), result.err


def test_a_missing_compiler(ascheck, kernel, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    result = ascheck("run", kernel(DOUBLE), "in:x.bin", "scratch:256")
    assert (result.status, "no C++ compiler" in result.err) == (2, True)


def test_an_api_that_is_not_modelled_is_named(ascheck, kernel):
    kernel("AscendC::Wobble(out, in);\nJiggle(out, in);\nAscendC::Wobble(in, in);")
    assert ascheck("run", "k.cpp", "in:x.bin", "scratch:256").err.splitlines() == [
        "ascheck: the kernel does not compile:",
        "k.cpp:4: error: Wobble is not modelled",
        "k.cpp:5: error: Jiggle is not declared; if it is part of Ascend C, it is not modelled",
    ]


def test_a_repeated_warning_is_printed_once(ascheck, kernel):
    kernel("LocalTensor<float> t(TPosition::VECIN, 0, 64); for (int at = 0; at < 5; ++at) DataCopy(t[8 * at], in, 9);")
    result = ascheck("run", "k.cpp", "in:x.bin", "scratch:256")
    assert (result.status, result.err.count("copy-rounds-down"), "(5 times)" in result.err) == (0, 1, True)


def test_a_run_is_saved_as_a_golden(ascheck, kernel, tmp_path, monkeypatch):
    assert ascheck("run", kernel(DOUBLE), "in:x.bin", "out:y.bin:256", "--save", "g.h5").status == 0
    assert ascheck("verify", "g.h5").status == ascheck("show", "g.h5", "kernel-00000").status == 0
    with GoldenFile("g.h5") as file:
        assert (next(iter(file)).expected["out2"].values == 2 * np.arange(64)).all()
    monkeypatch.setattr("reference_model.native.session.MOST_GM_ACCESSES", 0)
    with pytest.warns(KernelWarning, match="pointers-unchecked"):
        raw = run_kernel(kernel(f"{DOUBLE} PipeBarrier<PIPE_ALL>(); *y = 1;"), *arrays(), record=True)
    with pytest.raises(UsageError, match="calls alone do not give argument2"):
        save_run(raw, Path("raw.h5"))
    assert not (tmp_path / "raw.h5").exists()
