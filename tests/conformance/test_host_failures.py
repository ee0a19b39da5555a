"""A failure of the host is named as such, with status 2 and no traceback."""

import errno
import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, spawn


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError(), "out of memory"),
        (RecursionError(), "nested too deeply"),
        (OverflowError("timeout is too large"), "too large for the host"),
        (OSError(errno.EACCES, "Permission denied", "some/file"), "some/file: Permission denied"),
        (OSError(errno.EFBIG, "File too large"), "no room"),
        (EOFError(), "cut short"),
        (BrokenPipeError(errno.EPIPE, "Broken pipe"), "the host failed"),
        (KeyError("x"), "internal error"),
    ],
)
def test_what_no_command_catches_is_told_in_one_line(ascheck, monkeypatch, error, message):
    def fail(*_):
        raise error

    monkeypatch.setattr("conformance.cli.specs.list_apis", fail)
    result = ascheck("specs")
    assert (result.status, result.err.count("\n"), message in result.err) == (2, 1, True)


def test_arrays_too_large_for_the_memory_are_refused(tmp_path):
    for name in ("a.bin", "b.bin"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(1 << 30)
    result = spawn(
        COMMAND, "compare", "a.bin", "b.bin", "--dtype", "half", cwd=tmp_path, env={"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
    )  # fmt: skip
    assert (result.status, result.err) == (2, "ascheck: cannot read a.bin: the host is out of memory\n")


def test_a_closed_pipe_is_no_finding():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([COMMAND, "specs"], stdout=writer, stderr=subprocess.PIPE, timeout=300)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_full_standard_output_is_named():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([COMMAND, "specs"], stdout=full, stderr=subprocess.PIPE, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (2, "ascheck: cannot write standard output: No space left on device\n")


@pytest.mark.parametrize("name", ["~x.bin", os.fsdecode("结果.bin".encode("gbk")), "\U0001f600" * 62 + ".bin"])
def test_any_name_is_read_and_written_with_no_home(ascheck, monkeypatch, name):
    monkeypatch.delenv("HOME", raising=False)
    np.float16([-1]).tofile(name)
    assert ascheck("eval", "Abs", "--dtype", "half", f"src0={name}", "-o", name).status == 0
    assert np.fromfile(name, np.float16).tolist() == [1]


@pytest.mark.parametrize("command", ["eval Abs --dtype half src0=1", "generate --api Add --cases 1"])
def test_an_output_that_is_a_loop_of_links_is_refused(ascheck, command):
    Path("loop").symlink_to("loop")
    result = ascheck(*command.split(), "-o", "loop")
    assert (result.status, result.err) == (2, "ascheck: cannot write loop: Too many levels of symbolic links\n")
