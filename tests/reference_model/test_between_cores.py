"""Mixed kernels, flags between cores and the scalar cache, through the C++ front end."""

import numpy as np
import pytest

from reference_model import RuleError
from reference_model import ascendc as A
from reference_model.native import run_kernel, run_program

HEAD = """#include "kernel_operator.h"
using namespace AscendC;
template <typename T> GlobalTensor<T> Gm(T* at) { GlobalTensor<T> it; it.SetGlobalBuffer(at); return it; }
template <typename T> void Flush(GlobalTensor<T> it) { DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE>(it); }
"""


@pytest.fixture
def run(tmp_path):
    def run(body, *args, **options):
        (tmp_path / "k.cpp").write_text(
            f"{HEAD}__global__ void k(int32_t* gm, int choice) {{\nInitSocState();\n{body}\n}}"
        )
        return run_kernel(tmp_path / "k.cpp", *args, **options)

    return run


def refused(rule):
    return pytest.raises(RuleError, match=rf"\[{rule}\]")


def test_a_cube_core_hands_its_result_to_its_own_vector_cores(run):
    body = """KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
        LocalTensor<int32_t> l1(TPosition::A1, 0, 8), ub(TPosition::VECIN, 0, 8);
        if ASCEND_IS_AIC {
            DataCopy(l1, Gm(gm)[8 * block_idx], 8);
            PipeBarrier<PIPE_ALL>();
            DataCopy(Gm(gm)[16 + 8 * block_idx], l1, 8);
            if (choice == 0) CrossCoreSetFlag<2, PIPE_MTE3>(3);
            if (choice == 1) CrossCoreSetFlag<2, PIPE_MTE2>(3);
        } else {
            CrossCoreWaitFlag(3);
        }
        DataCopy(ub, Gm(gm)[16 + 8 * block_idx], 8);  // on the cube core these return at once
        PipeBarrier<PIPE_ALL>();
        Adds(ub, ub, int32_t(100 * GetBlockIdx()), 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Gm(gm)[32 + 8 * GetBlockIdx()], ub, 8);"""
    gm = np.arange(64, dtype=np.int32)
    run(body, gm, 0, block_dim=2)
    assert gm[32::8].tolist() == [0, 100, 208, 308]
    for choice, rule in ((1, "cores-race"), (2, "deadlock")):
        with refused(rule):
            run(body, gm, choice, block_dim=2)


@pytest.mark.filterwarnings("ignore:.*cache-line-shared")
def test_a_flag_counts_to_15(run):
    """From github.com/vllm-project/vllm-ascend/pull/6416."""
    body = """for (int at = 0; at < 32; ++at) {
        int id = choice == 1 ? at / 15 : 0;
        if ASCEND_IS_AIC { CrossCoreSetFlag<2, PIPE_FIX>(id); if (choice == 2) CrossCoreWaitFlag(1); }
        if ASCEND_IS_AIV { CrossCoreWaitFlag(id); if (choice == 2) CrossCoreSetFlag<2, PIPE_V>(1); }
        if ASCEND_IS_AIV { ++gm[GetBlockIdx()]; }
    }"""
    gm = np.zeros(2, np.int32)
    with refused("cross-flag-count"):
        run(body, gm, 0, core="mix")
    for right in (1, 2):
        run(body, gm, right, core="mix")
    assert gm.tolist() == [64, 64]


def test_scalar_stores_of_two_cores_must_not_share_a_line(run):
    """From github.com/hw-native-sys/PTOAS/issues/915."""
    body = "auto own = Gm(gm)[choice * GetBlockIdx()]; own.SetValue(0, 7); Flush(own);"
    gm = np.zeros(256, np.int32)
    with refused("cache-line-shared"):
        run(body, gm, 1, block_dim=16)
    run(body, gm, 16, block_dim=16)
    assert gm.tolist() == [7, *[0] * 15] * 16


def test_cores_may_share_a_line_in_turn(run):
    body = """for (int turn = 0; turn < 3; ++turn, SyncAll()) {
        if (turn == GetBlockIdx()) { Gm(gm).SetValue(turn, 5); if (choice) Flush(Gm(gm)); }
    }"""
    gm = np.zeros(16, np.int32)
    run(body, gm, 1, block_dim=3)
    assert gm[:4].tolist() == [5, 5, 5, 0]
    with refused("cache-line-shared"):
        run(body, gm, 0, block_dim=3)


def test_a_core_may_poll_a_flag_in_gm(run):
    body = """LocalTensor<int32_t> ub(TPosition::VECIN, 0, 8);
        if (GetBlockIdx() == 1) {
            Duplicate(ub, 9, 8); PipeBarrier<PIPE_ALL>(); DataCopy(Gm(gm)[16], ub, 8);
            if (choice != 2) PipeBarrier<PIPE_ALL>();
            if (choice) WriteGmByPassDCache(gm, 1); else Gm(gm).SetValue(0, 1), Flush(Gm(gm));
        } else {
            while (choice ? !ReadGmByPassDCache(gm) : (Flush(Gm(gm)), !Gm(gm).GetValue(0))) {}
            DataCopy(ub, Gm(gm)[16], 8); PipeBarrier<PIPE_ALL>(); DataCopy(Gm(gm)[24], ub, 8);
        }"""
    for choice in (0, 1):
        run(body, gm := np.zeros(32, np.int32), choice, block_dim=2)
        assert gm[24] == 9
    with refused("cores-race"):
        run(body, np.zeros(32, np.int32), 2, block_dim=2)


def test_a_read_of_a_line_that_has_changed_behind_the_cache(run):
    body = """LocalTensor<int32_t> ub(TPosition::VECIN, 0, 8);
        Duplicate(ub, Gm(gm).GetValue(0) + 1, 8); PipeBarrier<PIPE_ALL>();
        DataCopy(Gm(gm), ub, 8); PipeBarrier<PIPE_ALL>();
        if (choice) Flush(Gm(gm));
        Gm(gm).GetValue(1);"""
    with pytest.warns(A.KernelWarning, match="cache-stale"):
        run(body, np.zeros(16, np.int32), 0)
    assert run(body, np.zeros(16, np.int32), 1).warnings == []


def test_every_core_may_clear_the_same_workspace(run):
    body = "TPipe pipe; InitGlobalMemory(Gm(gm), 13, choice * GetBlockIdx());"
    with pytest.warns(A.KernelWarning, match="cores-rewrite"):
        run(body, gm := np.ones(16, np.int32), 0, block_dim=2)
    assert gm.tolist() == [0] * 13 + [1] * 3
    with refused("cores-overlap"):
        run(body, gm, 1, block_dim=2)


def test_fresh_device_memory_reads_as_zeros_with_a_warning(tmp_path):
    (tmp_path / "k.cpp").write_text(f"""{HEAD}#include "acl/acl.h"
        __global__ void k(int32_t* gm) {{
            InitSocState();
            LocalTensor<int32_t> ub(TPosition::VECIN, 0, 16);
            DataCopy(ub, Gm(gm), 16); PipeBarrier<PIPE_ALL>(); DataCopy(Gm(gm)[16], ub, 16);
        }}
        int main() {{
            int32_t *gm, last = 1;
            aclrtMalloc((void**)&gm, 128, ACL_MEM_MALLOC_HUGE_FIRST); aclrtMemset(gm, 32, 1, 32);
            k<<<1, nullptr, nullptr>>>(gm);
            aclrtMemcpy(&last, 4, gm + 31, 4, ACL_MEMCPY_DEVICE_TO_HOST);
            return last;
        }}""")
    with pytest.warns(A.KernelWarning, match="32 bytes were never written"):
        run_program(tmp_path / "k.cpp")


def test_python_cores_meet_too():
    def kernel(address, absent):
        A.InitSocState()
        gm, ub, index = A.GlobalTensor["int32_t"](), A.LocalTensor["int32_t"]("VECIN", 0, 8), A.GetBlockIdx()
        gm.SetGlobalBuffer(address)
        A.DataCopy(ub, gm[8 * ((index + 1) % 3)], 8)
        if index != absent:
            A.SyncAll()
            A.DataCopy(gm[8 * index], ub, 8)

    A.launch(kernel, gm := np.arange(24, dtype=np.int32), None, block_dim=3)
    assert gm[::8].tolist() == [8, 16, 0]
    with refused("deadlock"):
        A.launch(kernel, gm, 1, block_dim=3)


def test_a_group_waits_for_another_round_after_round():
    def kernel(workspace, passed, y, waits):
        A.TPipe()
        barrier, core = A.GroupBarrier[A.PipeMode.MTE3_MODE](workspace, 1, 2), A.GetBlockIdx()
        shared, out, local = (
            A.GlobalTensor[A.int32_t](),
            A.GlobalTensor[A.int32_t](),
            A.LocalTensor[A.int32_t]("VECIN", 0, 8),
        )
        shared.SetGlobalBuffer(passed)
        out.SetGlobalBuffer(y)
        assert barrier.GetWorkspaceLen() == 1024
        for turn in range(3):
            if core == 2:
                A.Duplicate(local, turn + 1, 8)
                A.PipeBarrier[A.PIPE_ALL]()
                A.DataCopy(shared[8 * turn], local, 8)
                barrier.Arrive(0)
            else:
                barrier.Wait(core) if waits else None
                A.DataCopy(local, shared[8 * turn], 8)
                A.PipeBarrier[A.PIPE_ALL]()
                A.DataCopy(out[24 * core + 8 * turn], local, 8)
            A.PipeBarrier[A.PIPE_ALL]()

    buffers = np.zeros(1024, np.uint8), np.zeros(24, np.int32), np.zeros(48, np.int32)
    A.launch(kernel, *buffers, True, block_dim=3)
    assert buffers[2][::8].tolist() == [1, 2, 3] * 2
    with pytest.raises(RuleError, match="cores-race"):
        A.launch(kernel, *buffers, False, block_dim=3)
