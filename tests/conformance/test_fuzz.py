import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from defects.planting import CATALOGUE
from detection import by_goldens
from helpers import COMMAND, spawn

from conformance.strategies.recipes import plain_bits
from golden import GoldenFile
from reference_model.numerics import formats
from reference_model.numerics.elementwise import MEANINGS
from specs import get_dtype

BACKENDS = """
import os, time
from conformance import ModelBackend
from reference_model import RuleError

class Unruly(ModelBackend):
    def run(self, case):
        outputs = super().run(case)
        print("chatter")
        if case.api == "Abs" and case.form == "bits":
            os.abort()
        if case.api == "Not":
            time.sleep(600)
        if case.api == "Exp":
            raise KeyError("no such kernel")
        return None if case.api == "Ln" else outputs

class Lenient(ModelBackend):
    def run(self, case):
        try:
            return super().run(case)
        except RuleError as error:
            if error.rule == "operand-alignment":
                return {}
            raise

class Device:
    def run(self, case):
        assert not case.broken_rule
        return ModelBackend().run(case)

class Lacking:
    def run(self, case):
        raise NotImplementedError

class Garbled:
    def run(self, case):
        raise OSError(os.fsdecode("设备".encode("gbk")))
"""
LONG_RUN = ("fuzz", "--backend", "defects:ties_away", "--api", "Add,Not", "--cases", 600, "--seed", 3, "--json")


@pytest.fixture(autouse=True)
def _backends(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(BACKENDS)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "benchmarks"))


def results(folder):
    state = json.loads((folder / "campaign.json").read_text())
    del state["seconds"]
    digests = {}
    for path in (folder / "findings").iterdir():
        with GoldenFile(path) as file:
            digests[path.name] = file.digest
    return state, digests


def cases_done(folder):
    path = folder / "campaign.json"
    return json.loads(path.read_text())["cases"] if path.exists() else 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(*args, **options):
    with subprocess.Popen([*map(str, args)], stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.slow
def test_the_default_goldens_catch_the_catalogue():
    missed = [name for name, defect in CATALOGUE.items() if not by_goldens(defect)]
    assert len(CATALOGUE) >= 60
    assert len(missed) <= 0.05 * len(CATALOGUE), missed


@pytest.mark.parametrize(
    ("defect", "api"), [("ties_away", "Add"), ("one_wrong_table_entry", "Sqrt"), ("truncated_product", "SetMaskCount")]
)
def test_an_arithmetic_finding_is_one_call_on_one_lane_and_replays(ascheck, defect, api):
    backend = f"defects:{defect}"
    found = ascheck("fuzz", "--backend", backend, "--api", api, "--cases", 600, "-o", "a b", "--json")
    assert found.status == 1, found.err
    (finding,) = json.loads(found.out)["findings"]
    assert (found.status, finding["api"]) == (1, CATALOGUE[defect].apis[0])
    with GoldenFile(finding["file"]) as file:
        case = file[0].case
    (call,) = (it for it in case.cores[0].calls if not it.staging)
    assert (call.api, call.args["count"]) == (finding["api"], 1)
    for buffer in (it for it in case.buffers if it.name.startswith("src") and it.role == "in"):
        dtype = get_dtype(buffer.dtype)
        bits = formats.to_bits(formats.unpack(np.frombuffer(buffer.data, np.uint8), dtype), dtype)
        assert np.count_nonzero(bits != plain_bits(dtype)) <= 1
    again = ascheck(*shlex.split(finding["reproduce"])[1:])
    assert (again.status, "1 failed" in again.out) == (1, True)
    assert ascheck("replay", finding["file"]).status == 0
    assert ascheck("export", finding["file"], "-o", "bundle").status == 0


def test_one_exact_count_is_found_and_kept_by_shrinking(ascheck):
    found = ascheck(
        "fuzz", "--backend", "defects:count_of_257_is_short", "--api", "Sub", "--cases", 500, "-o", "c", "--json"
    )
    with GoldenFile(json.loads(found.out)["findings"][0]["file"]) as file:
        assert "count=257)" in repr(file[0].case)


def test_a_crash_a_hang_and_an_exception_are_findings(tmp_path):
    options = ["--api", "Abs,Not,Exp,Ln,Relu", "--cases", 160, "--timeout", 1.5, "--no-illegal", "-o", "c", "--json"]
    found = spawn(COMMAND, "fuzz", "--backend", "mine:Unruly", *options, cwd=tmp_path)
    report = json.loads(found.out)
    details = {(it["api"], it["kind"]): it["detail"] for it in report["findings"]}
    assert set(details) == {("Abs", "crash"), ("Not", "hang"), ("Exp", "error"), ("Ln", "error")}
    assert "signal 6" in details["Abs", "crash"]
    assert "no such kernel" in details["Exp", "error"]
    assert "not a dict" in details["Ln", "error"]
    assert (found.status, sum(report["counts"].values())) == (1, 160)
    assert report["counts"]["pass"] > 30


def test_illegal_cases_go_to_a_backend_that_checks_rules(ascheck):
    options = ["--api", "Add,Exp", "--cases", 300, "--json", "-o"]
    (finding,) = json.loads(ascheck("fuzz", "--backend", "mine:Lenient", *options, "a").out)["findings"]
    assert (finding["kind"], finding["marks"]) == ("not-refused", ["operand-alignment"])
    assert ascheck("replay", finding["file"], "--backend", "mine:Lenient").status == 1
    assert "ran no case" in ascheck("replay", finding["file"], "--backend", "mine:Device").err
    assert ascheck("fuzz", "--backend", "mine:Device", *options, "b").status == 0


def test_the_model_is_held_to_the_oracles(ascheck, monkeypatch):
    options = ["--api", "Max,TQue", "--cases", 120, "--json", "-o"]
    clean = ascheck("fuzz", *options, "a")
    coverage = json.loads(clean.out)["coverage"]
    assert (clean.status, coverage["APIs"], coverage["types"]) == (0, [2, 2], [5, 5])
    assert 0 < coverage["rules"][0] <= coverage["rules"][1]
    monkeypatch.setitem(MEANINGS, "Max", MEANINGS["Min"])
    assert {it["api"] for it in json.loads(ascheck("fuzz", *options, "b").out)["findings"]} == {"Max"}


def test_bad_input(ascheck, tmp_path):
    def refused(*args):
        result = ascheck("fuzz", "--api", "Not", "--cases", 4, *args)
        assert result.status == 2
        return result.err

    assert "no campaign's" in refused("-o", ".")
    assert "is a file" in refused("-o", "mine.py")
    assert "No module named 'absent'" in refused("--backend", "absent:X", "-o", "c")
    assert "nothing was tested" in refused("--backend", "mine:Lacking", "-o", "c")
    assert "with backend mine:Lacking, not model" in refused("-o", "c")
    assert "positive number" in refused("--seconds", "nan", "-o", "d")
    assert "not both" in refused("-j", 2, "--scheduler", "tcp://127.0.0.1:1", "-o", "d")
    for text in ("{", '{"a": ' + "[" * 100_000):
        (tmp_path / "c" / "campaign.json").write_text(text)
        assert "damaged" in refused("-o", "c")


def test_an_exception_that_is_no_unicode_is_a_finding_under_any_timeout(ascheck):
    found = ascheck("fuzz", "--backend", "mine:Garbled", "--api", "Not", "--cases", 1, "--timeout", 9999999, "-o", "c")
    assert (found.status, "OSError: " in found.out) == (1, True)


def test_a_stored_campaign_resumes_and_its_finding_replays(ascheck, tmp_path):
    subprocess.run(["tar", "xzf", Path(__file__).parents[1] / "data" / "campaign-1.tar.gz"], check=True)
    (tmp_path / "flawed.py").write_text("from conformance import ModelBackend\nclass Flawed: run = ModelBackend.run")
    backend = ("--backend", "flawed:Flawed")  # mended since the campaign
    resumed = ascheck("fuzz", *backend, "--api", "Not", "--cases", 12, "-o", "campaign-1", "--json")
    report = json.loads(resumed.out)
    assert ("resuming after 4 cases" in resumed.err, report["counts"]["pass"], report["counts"]["failed"]) == (
        True,
        8,
        4,
    )
    assert report["judged"] > 0
    assert "1 pass" in ascheck("replay", report["findings"][0]["file"], *backend).out


def test_kills_change_no_result(ascheck, tmp_path):
    """One test, so that the undisturbed run is made once."""
    assert ascheck(*LONG_RUN, "-o", "calm").status == 1
    calm, folder = results(tmp_path / "calm"), tmp_path / "killed"

    with running(COMMAND, *LONG_RUN, "-j", 2, "-o", folder) as first:
        wait_until(lambda: cases_done(folder))
        first.send_signal(signal.SIGSTOP)
        assert "busy" in ascheck(*LONG_RUN, "-o", folder).err
    assert 0 < (before := cases_done(folder)) < 600
    with running(COMMAND, *LONG_RUN, "-j", 2, "-o", folder, stderr=subprocess.PIPE, text=True) as second:
        assert f"resuming after {before} cases" in second.stderr.readline()
        children = Path(f"/proc/{second.pid}/task/{second.pid}/children").read_text().split()
        os.kill(
            next(int(it) for it in children if "spawn_main" in Path(f"/proc/{it}/cmdline").read_text()), signal.SIGKILL
        )
        assert second.wait(120) == 1
    assert results(folder) == calm

    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=0, protocol="tcp://", **options) as cluster:
        address, folder = cluster.scheduler_address, tmp_path / "cluster"
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
        worker += ["--no-dashboard", "--no-nanny", "--nthreads", 2]
        with running(*worker) as doomed, running(*worker):
            cluster.wait_for_workers(2, timeout=120)
            with running(COMMAND, *LONG_RUN, "--scheduler", address, "-o", folder) as campaign:
                wait_until(lambda: cases_done(folder))
                doomed.kill()
                assert cases_done(folder) < 600
                assert campaign.wait(120) == 1
            generate = ["generate", "--api", "Exp,Mmad", "--cases", 140, "-o", "x.h5"]
            assert ascheck(*generate, "--scheduler", address).out == ascheck(*generate).out != ""
    assert results(folder) == calm


def test_exhaustive_goldens_hold_every_input(ascheck):
    assert (
        ascheck(
            "generate", "--api", "Sqrt,Asin,Cast", "--cases", 1, "--exhaustive", "--target", "310p", "-o", "x.h5"
        ).status
        == 0
    )
    inputs = {}
    with GoldenFile("x.h5") as file:
        for case in (it.case for it in file if it.case.recipe == "exhaustive"):
            (call,) = (it for it in case.cores[0].calls if not it.staging)
            dtype = get_dtype(call.args["src"].dtype)
            data = next(it.data for it in case.buffers if it.name == "src")[32:]
            bits = np.frombuffer(data, f"u{dtype.bits // 8}", call.args["count"])
            inputs.setdefault(
                (dtype.bits, call.api, dtype.name, call.args["dst"].dtype, call.args.get("roundMode")), set()
            ).update(bits.tolist())
    assert {(16, "Sqrt", "half", "half", None), (16, "Cast", "half", "int32_t", "CAST_CEIL")} <= set(inputs)
    assert all(len(seen) == 1 << key[0] for key, seen in inputs.items())
    assert "unlike Add" in ascheck("generate", "--api", "Add", "--exhaustive", "-o", "y.h5").err
