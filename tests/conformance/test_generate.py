"""`ascheck generate` as a whole process."""

import hashlib
import json
import resource
import signal
import subprocess
import sys
import time
from collections import Counter

import msgspec
import pytest
from helpers import COMMAND, spawn
from numpy._core._multiarray_umath import __cpu_dispatch__

from conformance.workers import Processes
from golden import GoldenFile
from specs import list_apis


def digest(folder, *options, env=None):
    result = spawn(COMMAND, "generate", "--cases", 1, "-o", "g.h5", *options, cwd=folder, env=env)
    assert (result.status, result.err) == (0, "")
    return result.out.split()[-1]


def test_one_seed_gives_one_digest(tmp_path):
    for name in ("golden", "specs", "conformance"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a module of the user was imported')")
    assert digest(tmp_path, "--api", "Add", "--seed", 1) != digest(tmp_path, "--api", "Add")
    other_host = {"NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__), "PYTHONHASHSEED": "7"}
    assert digest(tmp_path) == digest(tmp_path, "-j", 2, env=other_host)
    assert spawn(COMMAND, "verify", tmp_path / "g.h5").status == 0
    assert sorted(it.name for it in tmp_path.iterdir()) == ["conformance.py", "g.h5", "golden.py", "specs.py"]


@pytest.mark.slow
def test_the_default_file_covers_every_api_verifies_and_hardly_repeats(ascheck):
    assert ascheck("generate", "-o", "g.h5").status == 0
    summary = json.loads(ascheck("show", "g.h5", "--json").out)
    assert summary["apis"].keys() == {it.name for it in list_apis("a2") if it.forms}
    assert summary["cases"] == sum(summary["apis"].values())
    assert ascheck("verify", "g.h5").status == 0
    with GoldenFile("g.h5") as file:
        contents = Counter(
            hashlib.sha256(msgspec.msgpack.encode((it.case.buffers, it.case.cores))).digest() for it in file
        )
    assert len(contents) > 0.99 * summary["cases"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_kill_leaves_the_old_file(tmp_path, stop):
    (tmp_path / "g.h5").write_bytes(b"old")
    command = [COMMAND, "generate", "--api", "Add", "--cases", "1000000", "-j", "2", "-o", "g.h5"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            deadline = time.monotonic() + 120
            while not any(it.stat().st_size > 1 << 20 for it in tmp_path.iterdir()):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            process.send_signal(stop)
            # The pipe closes only when the workers have gone too.
            errors = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode != 0
    assert "Traceback" not in errors
    assert (tmp_path / "g.h5").read_bytes() == b"old"
    assert stop == signal.SIGKILL or len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("room", [100, 5000, 400_000])
def test_a_full_disk_leaves_the_old_file(tmp_path, room):
    (tmp_path / "g.h5").write_bytes(b"old")
    result = spawn(
        COMMAND, "generate", "--api", "Add", "--cases", 300, "-o", "g.h5", cwd=tmp_path,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )  # fmt: skip
    assert (result.status, result.err) == (2, "ascheck: cannot write g.h5: File too large\n")
    assert {it.name: it.read_bytes() for it in tmp_path.iterdir()} == {"g.h5": b"old"}


def test_specs_starts_without_numpy():
    code = "import sys, conformance.cli as c\ntry: c.main(['specs', 'Add'])\nfinally: assert 'numpy' not in sys.modules"
    assert spawn(sys.executable, "-c", code).status == 0


@pytest.mark.parametrize(
    ("target", "pinned"),
    [
        ("a2", "c30b680b8bc9fbc446a8427c042553e6aa14813f142fc14505cfcffec799abdc"),
        ("310p", "9e8232896983a07d72f614d05bc8dfc5c81f5f7f3e764f0c04c5fa60fc5908a2"),
        ("910a", "0c8eeae0b12654b0753f64342d2bce02ad3fad63f9ec06ed2b7a46559286234f"),
    ],
)
def test_the_digest_of_a_small_file_stays(ascheck, target, pinned):
    """A change to the cases, their bits or their claims changes it. Pin the new one only if that was meant."""
    apis = "Add,Cast,Exp,Select,WholeReduceSum,Transpose,DataCopy,LoadData,Mmad,TQue,SyncAll"
    result = ascheck("generate", "--target", target, "--api", apis, "--cases", 8, "-o", "g.h5")
    assert (result.status, result.out.split()[-1]) == (0, pinned)


def test_a_second_process_changes_no_golden(ascheck, monkeypatch):
    command = ("generate", "--api", "Add,Not,Duplicate,Transpose", "--cases", 6, "-o", "g.h5")
    alone, sent, start = ascheck(*command).out, [], Processes.start
    monkeypatch.setattr(Processes, "start", lambda self, task: (sent.append(task), start(self, task))[1])
    monkeypatch.setattr("conformance.cli.options._WORTH_A_PROCESS", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert (ascheck(*command, "-j", 1).out, sent) == (alone, [])
    assert ascheck(*command).out == alone
    assert sent
