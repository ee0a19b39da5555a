"""A signal ends a command without a traceback, and leaves no partial file."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from helpers import COMMAND, spawn

GENERATE = (COMMAND, "generate", "--api", "Add", "-o", "g.h5")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


@contextmanager
def writing(folder, *command, hangup=signal.SIG_DFL):
    """A command in a process group of its own, just after it has made its partial file."""
    with subprocess.Popen(
        command, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, hangup),
    ) as process:  # fmt: skip
        try:
            wait_for(lambda: any(folder.glob(".*.partial")))
            yield process
        finally:
            process.kill()


def assert_stops(process, stop, folder):
    os.killpg(process.pid, stop)  # as a terminal does
    assert (process.communicate(timeout=120)[1].strip(), process.returncode) == ("", 128 + stop)
    assert not list(folder.iterdir())


def test_generate_stops_just_after_it_opens_its_file(tmp_path):
    with writing(tmp_path, *GENERATE, "--cases", "1000000") as process:
        assert_stops(process, signal.SIGTERM, tmp_path)


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGINT])
def test_generate_stops_while_its_workers_start(tmp_path, stop):
    with writing(tmp_path, *GENERATE, "--cases", "1000000", "-j", "2") as process:
        time.sleep(0.3)
        assert_stops(process, stop, tmp_path)


def test_a_hangup_stops_export(ascheck, tmp_path):
    assert ascheck(*GENERATE[1:], "--cases", 3000).status == 0  # so that the signal comes before the end
    (folder := tmp_path / "empty").mkdir()
    with writing(folder, COMMAND, "export", "../g.h5", "-o", "b") as process:
        assert_stops(process, signal.SIGHUP, folder)


def test_generate_goes_on_under_nohup(tmp_path):
    with writing(tmp_path, *GENERATE, "--cases", "50", hangup=signal.SIG_IGN) as process:
        process.send_signal(signal.SIGHUP)
        assert process.wait(120) == 0
    assert [it.name for it in tmp_path.iterdir()] == ["g.h5"]


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize("loss", ["Doomed()", "with suppress(BaseException): stop()"])
def test_a_stop_that_a_finaliser_or_a_library_drops_is_not_lost(stop, loss):
    script = f"""
import signal, time
from contextlib import suppress
from conformance import cli

def stop(*_):
    signal.raise_signal(signal.{stop})

class Doomed:
    __del__ = stop

@cli.ascheck.command()
def linger():
    {loss}
    time.sleep(20)
    print("it went on")

cli.main(["linger"])
"""
    result = spawn(sys.executable, "-c", script)
    assert (result.status, result.out, result.err.strip()) == (128 + getattr(signal, stop), "", "")
