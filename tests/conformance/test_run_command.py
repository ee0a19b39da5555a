"""`ascheck run`: its files, its warnings, what it saves, and the failures of a host."""

import resource
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, spawn

from golden import GoldenFile
from reference_model import run_case

# One kernel for all, so that it compiles once. It leaves the order within a row to the compiler.
KERNEL = """#include "kernel_operator.h"
#include "width.h"
using namespace AscendC;
__global__ __aicore__ void k(GM_ADDR x, GM_ADDR y, int rows, int mode) {
    TPipe pipe;
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer((float*)x), out.SetGlobalBuffer((float*)y);
    LocalTensor<float> t(TPosition::VECIN, 0, WIDTH), unwritten(TPosition::VECIN, 32, WIDTH);
    if (mode == 2) SyncAll();
    for (int row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
        DataCopy(t, in[row * WIDTH], WIDTH);
        PipeBarrier<PIPE_ALL>();
        Muls(t, t, 2, WIDTH);
        Adds(t, t, 1, WIDTH);
        t.SetValue(0, 5);
        DataCopy(out[row * WIDTH], mode == 1 ? unwritten : t, WIDTH);
        PipeBarrier<PIPE_ALL>();
    }
}
"""
X = np.arange(800, dtype=np.float32).reshape(100, 8)
Y = np.where(np.arange(8), 2 * X + 1, 5)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernel")
    (folder / "width.h").write_text("#define WIDTH 8\n")
    (folder / "k.cpp").write_text(KERNEL)
    return folder / "k.cpp"


@pytest.fixture
def run(ascheck, kernel):
    X.tofile("x.bin")
    return lambda words: ascheck("run", kernel, *(it.format(folder=kernel.parent) for it in words.split()))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("in:x.bin out:y.bin:32 1 0 --save x.bin", "with it the input x.bin"),
        ("in:x.bin out:link.bin:32 1 0", "with it the input x.bin"),
        ("in:x.bin out:y.bin:32 1 0 --save ./y.bin", "is an output too"),
        ("in:x.bin out:{folder}/width.h:32 1 0", "width.h would be written over"),
        ("in:x.bin out:y.bin:32 1 0 --save {folder}/width.h", "width.h would be written over"),
        ("in:x.bin inout:{folder}/k.cpp 1 0", "k.cpp would be written over"),
        ("tiling out:t.json:32 1 0 --tiling t.json", "with it the input t.json"),
        ("in:x.txt out:y.bin:32 1 0", "x.txt is text"),
        ("in:x.bin inout:x.txt 1 0", "x.txt is text"),
        ("in:x.bin out:y.npy:32 1 0", "y.npy needs a type"),
        ("in:x.bin out:y.CSV:32 1 0", "y.CSV needs a type"),
        ("tiling --tiling sizes=[16,,32]", "empty value"),
        ("tiling --tiling sizes=,16", "empty value"),
        ("tiling --tiling 984.json", "more than 32 deep"),
        ("tiling --tiling 100000.json", "more than 32 deep"),
    ],
)
def test_a_refusal_changes_no_file(run, kernel, words, message):
    Path("x.txt").write_text("1 2 3 4 5 6 7 8\n" * 4)
    Path("t.json").write_text("{}")
    Path("link.bin").symlink_to("x.bin")
    for depth in (984, 100_000):
        Path(f"{depth}.json").write_text('{"a":' * depth + "1" + "}" * depth)

    def files():
        return {it: it.read_bytes() for folder in (Path(), kernel.parent) for it in folder.iterdir()}

    before, result = files(), run(words)
    assert (result.status, message in result.err, files()) == (2, True, before), result.err


def test_npy_files_give_their_values_and_keep_their_form(run):
    np.save("x.npy", np.asfortranarray(X.astype(">f4")))
    np.save("y.npy", np.zeros((2, 8), np.float32))
    assert run("in:x.npy inout:y.npy 2 0 --timeout 9999999").status == 0
    np.testing.assert_array_equal(np.load("y.npy"), Y[:2], strict=True)


def test_a_long_list_of_tiling_values(ascheck):
    source = "struct MyTiling { int n[100]; };\n__global__ void k(int* out, MyTiling t) { *out = t.n[99]; }"
    Path("k.cpp").write_text(source)
    assert ascheck("run", "k.cpp", "out:y.bin:4", "tiling", "--tiling", f"n={list(range(1000, 1100))}").err == ""
    assert np.fromfile("y.bin", np.int32).tolist() == [1099]


def test_the_bytes_that_nothing_wrote_are_named(run):
    assert "nothing wrote 32 of the 256 bytes: out2[224:256]" in run("in:x.bin out:y.bin:256 7 0").err
    assert run("in:x.bin out:y.bin:256 8 0").err == run("in:x.bin scratch:256 7 0").err == ""
    garbage = run("in:x.bin out:y.bin:256 8 1").err
    assert ("uninitialised-to-gm" in garbage, "[output-" in garbage) == (True, False)


def test_more_blocks_than_cores(run):
    assert run("in:x.bin out:y.bin:3200 100 0 --block-dim 130").err == ""
    assert (np.fromfile("y.bin", np.float32) == Y.ravel()).all()
    barrier = run("in:x.bin out:y.bin:3200 100 2 --block-dim 130")
    assert (barrier.status, "[blocks-at-once]" in barrier.err) == (1, True)


def test_a_saved_run_has_the_compilers_orders_and_says_what_it_judges(run):
    assert run("in:x.bin out:y.bin:96 2 0 --no-auto-sync").status == 1
    assert "judges 16 of 24 output elements" in run("in:x.bin out:y.bin:96 2 0 --save s.h5").out
    with GoldenFile("s.h5") as file:
        outcome = run_case(next(iter(file)).case, auto_sync=False)
    assert (outcome.outputs["out2"].view(np.float32)[:16] == Y[:2].ravel()).all()
    assert "no element is judged" in run("in:x.bin out:y.bin:32 1 1 --save s.h5").err
    X.tofile("y.bin")  # the bytes that it leaves alone judge nothing either
    assert "no element is judged" in run("in:x.bin inout:y.bin 1 1 --save s.h5").err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('#!/bin/sh\r\nexec g++ "$@"\r\n', "cannot start the compiler"),
        ('#!/bin/sh\nexec no-such-compiler "$@"\n', "does not work here"),
        ('#!/bin/sh\ncase " $* " in *" -c "*) kill -KILL $$;; esac\nexec g++ "$@"\n', "failed on this host"),
    ],
)
def test_a_broken_compiler_is_named(run, monkeypatch, text, message):
    Path("cxx").write_bytes(text.encode())
    Path("cxx").chmod(0o755)
    monkeypatch.setenv("CXX", "./cxx")
    result = run("in:x.bin out:y.bin:32 1 0")
    assert (result.status, message in result.err, "y.bin" in result.err) == (2, True, False), result.err


def test_an_include_folder_that_cannot_be_read(run):
    Path("loop").symlink_to("loop")  # which not even root can read
    for folder in ("loop", "loop/inner"):
        result = run(f"in:x.bin out:y.bin:32 1 0 -I {folder}")
        assert (result.status, folder in result.err, "kernel" in result.err.split()) == (2, True, False), result.err


def test_a_kernels_own_words_are_not_taken_for_the_hosts(ascheck):
    Path("k.cpp").write_text("#error UB limit exceeded\n")
    assert "does not compile:\nk.cpp:1: error: #error UB" in ascheck("run", "k.cpp").err


def test_no_home_folder(run, monkeypatch):
    def no_account(_):
        raise KeyError

    monkeypatch.setattr("pwd.getpwuid", no_account)
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert run("in:x.bin out:y.bin:32 1 0").status == 0
    monkeypatch.delenv("ASCHECK_CACHE_DIR")
    assert "no home folder for the cache" in run("in:x.bin out:y.bin:32 1 0").err


@pytest.mark.parametrize(
    ("limit", "size", "scratch", "message"),
    [
        (resource.RLIMIT_AS, 1 << 30, 10**9, "memory"),
        (resource.RLIMIT_AS, 1 << 30, 32, "address space"),
        (resource.RLIMIT_FSIZE, 1 << 22, 1 << 23, "set TMPDIR"),
    ],
)
def test_a_limit_of_the_host_is_not_the_kernels_fault(run, kernel, limit, size, scratch, message):
    result = spawn(
        COMMAND, "run", kernel, "in:x.bin", f"scratch:{scratch}", 1, 0,
        env={"OPENBLAS_NUM_THREADS": "1"}, preexec_fn=lambda: resource.setrlimit(limit, (size, size)),
    )  # fmt: skip
    assert (result.status, message in result.err, "Traceback" in result.err) == (2, True, False), result.err
