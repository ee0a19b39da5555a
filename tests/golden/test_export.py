"""The exported folder, on the model and on a stand-in for CANN that misbehaves."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import call, ub, ub_case
from msgspec.structs import replace

from conformance.backends import load_backend, run_all
from conformance.bundle_backend import DeviceFailure
from conformance.strategies.draft import Aims
from conformance.strategies.seeded import seeded_cases, seeded_template
from conformance.strategies.variants import variants
from golden import Golden, GoldenFile
from golden.describe import mismatches
from golden.export import cpu_mode
from golden.export.printing import calls_under_test, needs_newer_cann, print_core
from golden.store.encoding import pack
from golden.store.writer import write_goldens
from reference_model import run_case
from reference_model.record import Call, CoreProgram
from specs import UsageError

ENVIRONMENT = {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "ASCEND_HOME_PATH": str(Path(__file__).parents[1] / "data" / "stand-in-cann"),
}
ON_DEVICE = ("-r", "npu", "-v", "Ascend910B3")
needs_cmake = pytest.mark.skipif(not shutil.which("cmake"), reason="cmake is not installed")


def run_sh(*arguments, limit="true", **variables):
    command = ["bash", "-c", f'{limit}; exec "my export/run.sh" "$@"', "-", *arguments]
    return subprocess.run(command, env=os.environ | ENVIRONMENT | variables, capture_output=True, text=True)


def exported(ascheck, *arguments):
    assert ascheck("generate", *arguments, "-o", "g.h5").status == 0
    assert ascheck("export", "g.h5", "-o", "my export").status == 0


def states(ascheck):
    return {it["id"]: it["state"] for it in json.loads(ascheck("compare", "g.h5", "my export", "--json").out)["cases"]}


@pytest.mark.parametrize(
    ("target", "apis"),
    [("a2", "Cast,InitBufPool,SetAtomicAdd,Fixpipe"), ("310p", "ShapeInfo,Conv2D,Mean"), ("910a", "SetValue,LoadData")],
)
def test_export_run_and_compare_on_the_model(ascheck, target, apis):
    exported(ascheck, "--target", target, "--api", apis, "--cases", 6, "--illegal", 1)
    finished = run_sh("-r", "model")
    assert finished.returncode == 0, finished.stderr
    assert not list(Path("my export/results/logs").glob("k*")), "a kernel had to run again alone"
    result, count = ascheck("compare", "g.h5", "my export/results"), len(apis.split(","))
    assert result.status == 0
    assert result.out.endswith(f"judged, in {6 * count} cases\n{6 * count} pass, {count} unsupported (run on: model)\n")


@needs_cmake
def test_a_run_survives_the_device_and_resumes_after_a_kill(ascheck):
    exported(ascheck, "--api", "Abs,Add", "--cases", 8)
    journal, environment = Path("my export/results/journal.txt"), os.environ | ENVIRONMENT
    assert run_sh(*ON_DEVICE, "-t", "1", "-f", "A*-0000[0-5]").returncode == 0
    with subprocess.Popen(
        ["my export/run.sh", *ON_DEVICE], env=environment | {"STAND_IN_STALLS": "1"}, start_new_session=True
    ) as process:
        deadline = time.monotonic() + 120
        while not journal.read_text().endswith("start Add-00006\n") and time.monotonic() < deadline:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGKILL)
    assert states(ascheck)["Add-00006"] == "missing"
    assert run_sh(*ON_DEVICE).returncode == 0
    lines = journal.read_text().splitlines()
    assert [it for it in lines if it.startswith("done")] == [f"done Add-0000{it}" for it in (0, 6, 7)]
    assert {"fault Add-00001 507015", "timeout Add-00002 507046", "untouched Add-00005"} <= set(lines)
    found = states(ascheck)
    assert [found[f"Add-0000{it}"] for it in range(1, 6)] == ["fault", "timeout", "fault", "timeout", "untouched"]
    assert {found[f"Abs-0000{it}"] for it in range(8)} == {"not built"}


@needs_cmake
def test_a_device_that_cannot_be_used_stops_the_run(ascheck):
    exported(ascheck, "--api", "Sub", "--cases", 2)
    for arguments, variables, message in (
        (ON_DEVICE, {"STAND_IN_CHIP": "Ascend910B"}, "the chip is Ascend910B,"),
        (ON_DEVICE, {"STAND_IN_UNREGISTERED": "1"}, "the copy-only test failed"),
        ((*ON_DEVICE, "-d", "3"), {}, "error 107001"),
        (("-r", "npu", "-v", "Ascend310P3"), {}, "these cases are for"),
        (("-r", "model"), {}, "another export, mode, chip or CANN"),
    ):
        finished = run_sh(*arguments, **variables)
        assert (finished.returncode, message in finished.stderr) == (2, True), finished.stderr
    assert set(states(ascheck).values()) == {"missing"}


@needs_cmake
def test_a_kernel_is_built_under_a_plain_name_and_again_only_when_it_changes(ascheck, tmp_path):
    exported(ascheck, "--api", "Sub", "--cases", 3)
    (plain := tmp_path / "plain").mkdir()
    (odd := tmp_path / "a b").mkdir()
    builds = []
    for case, scratch in enumerate((odd, plain, plain)):
        if case == 2:
            with Path("my export/kernels/k0001_Sub.cpp").open("a") as kernel:
                kernel.write("// mended\n")
        builds.append(run_sh(*ON_DEVICE, "-f", f"Sub-0000{case}", TMPDIR=str(scratch)).stdout.count("building"))
    assert builds == [1, 0, 1]
    assert str(plain) in Path("my export/results/logs/k0001_Sub.txt").read_text()
    assert [*plain.iterdir(), *odd.iterdir()] == []
    text = ascheck("compare", "g.h5", "my export").out
    assert "2 missing, 1 untouched (run on: npu Ascend910B3 with CANN 0.0.RC1)" in text
    assert "Sub-00000: missing (its kernel has changed since it ran)" in text


def test_export_replaces_only_its_own_work(ascheck, tmp_path):
    exported(ascheck, "--api", "Add", "--cases", 1)
    assert ascheck("export", "g.h5", "-o", "my export").status == 0
    (tmp_path / "my export/results").mkdir()
    assert "holds results" in ascheck("export", "g.h5", "-o", "my export").err
    for name in (".", "g.h5"):
        assert "is no export" in ascheck("export", "g.h5", "-o", name).err
    assert {it.name for it in tmp_path.iterdir()} == {"g.h5", "my export"}


def test_export_deletes_nothing_that_a_user_added_or_mended(ascheck):
    exported(ascheck, "--api", "Add", "--cases", 1)
    added = ("build/card0/journal.txt", "cases/Add-00000/output/dst.bin", "kernels/mine.h")
    for name in (*added, "CMakeLists.txt", "kernels/k0001_Add.cpp", "cases/Add-00000/golden/dst.bin", "manifest.json"):
        (path := Path("my export", name)).parent.mkdir(parents=True, exist_ok=True)
        before = path.read_bytes() if path.exists() else b""
        path.write_bytes(mended := before.replace(b"Add", b"Sub", 1) + b" ")
        result = ascheck("export", "g.h5", "-o", "my export")
        assert (result.status, name in result.err, path.read_bytes()) == (2, True, mended)
        path.write_bytes(before) if before else path.unlink()
    (built := Path("my export/build/npu-Ascend910B3/k0001_Add/host")).parent.mkdir(parents=True)
    built.touch()
    assert ascheck("export", "g.h5", "-o", "my export").status == 0


@needs_cmake
def test_only_this_run_of_this_kernel_on_this_device_counts(ascheck):
    def ran(*arguments, **options):
        finished = run_sh(*ON_DEVICE, *arguments, **options)
        return finished.returncode, finished.stderr

    exported(ascheck, "--api", "Sub", "--cases", 2)
    journal, result = Path("my export/results/journal.txt"), Path("my export/results/Sub-00001/dst.bin")
    status, message = ran(limit="ulimit -f 2")
    assert (status, "File " in message, "did not build" in message) == (2, True, False), message
    result.parent.mkdir()
    result.symlink_to("/dev/full")
    status, message = ran()
    assert (status, "dst.bin: No space left on device" in message) == (2, True), message
    assert "the host could not write its results" in ascheck("compare", "g.h5", "my export").out
    result.unlink()
    assert (ran()[0], set(states(ascheck).values())) == (0, {"untouched"})  # the stand-in computes nothing
    for status, message in (ran("-d", "1"), ran(ASCEND_RT_VISIBLE_DEVICES="2")):
        assert (status, "another device" in message) == (2, True)
    journal.unlink()
    assert ran("-f", "Sub-00000")[0] == 0
    assert states(ascheck) == {"Sub-00000": "untouched", "Sub-00001": "missing"}
    assert "so far are from Ascend910B3" in ran(STAND_IN_CHIP="Ascend910B4")[1]
    with Path("my export/plans/k0001_Sub.txt").open("a") as plan:
        plan.write("\n")
    assert (ran()[0], journal.read_text().count("done Sub-00000")) == (0, 2)


def test_a_limit_of_the_host_is_no_failed_build(ascheck):
    exported(ascheck, "--api", "Or", "--cases", 1)
    finished = run_sh("-r", "model", limit="ulimit -f 2")
    assert (finished.returncode, "did not build" in finished.stderr) == (2, False), finished.stderr
    assert re.search("File too large|File size limit", finished.stderr, re.IGNORECASE)


@needs_cmake
def test_what_the_cpu_mode_refuses_is_skipped_there_with_its_reason(ascheck):
    cases = (
        ub_case(
            np.zeros(64, np.float16), call("Abs", "mask", dst=ub(0, "half"), src=ub(0, "half"), mask=it, repeatTime=1)
        )
        for it in (0, 64)
    )
    goldens = [
        Golden(f"Abs-{at}", replace(it, api="Abs"), run_case(it, expectations=True).expected)
        for at, it in enumerate(cases)
    ]
    write_goldens(Path("g.h5"), [list(map(pack, goldens))], {})
    assert ascheck("export", "g.h5", "-o", "my export").status == 0
    with GoldenFile("g.h5") as file:
        reasons = {it.id: why for it in file if (why := cpu_mode.refusal(it.case))}
    listed = json.loads(Path("my export/manifest.json").read_text())["cases"]
    assert {it["id"]: it["cpu_mode_refuses"] for it in listed if "cpu_mode_refuses" in it} == reasons
    assert list(reasons) == ["Abs-0"]  # its mask is empty
    assert run_sh("-r", "cpu", "-v", "Ascend910B3").returncode == 0
    report = json.loads(ascheck("compare", "g.h5", "my export", "--json").out)
    assert {it["id"]: it["detail"] for it in report["cases"] if it["state"] == "skipped"} == reasons
    assert (report["ok"], report["counts"]["pass"]) == (False, 0)


@pytest.mark.parametrize(
    ("target", "chip", "family"),
    [
        ("910a", "Ascend910B", "Ascend910"),
        ("310p", "Ascend310P3Vir04", "Ascend310P"),
        ("a2", "Ascend910_9381", "Ascend910_93"),
    ],
)
def test_run_sh_takes_the_chips_of_the_vendors_build(ascheck, target, chip, family):
    exported(ascheck, "--target", family, "--api", "Add", "--cases", 1)
    assert json.loads(Path("my export/manifest.json").read_text())["target"] == target
    assert "CANN is not at" in run_sh("-v", chip, ASCEND_HOME_PATH="absent").stderr
    assert "these cases are for" in run_sh("-v", family).stderr


def test_a_kernel_without_long_jumps_has_few_shapes(ascheck):
    exported(ascheck, "--target", "910a", "--api", "Cast", "--cases", 120)
    assert max(it.read_text().count("inline void Shape") for it in Path("my export/kernels").iterdir()) == 16


def test_a_mode_that_some_releases_lack_has_kernels_of_its_own(ascheck):
    exported(ascheck, "--api", "SetSaturationFlag", "--cases", 9)
    modes = [{*re.findall(r"SaturationMode::(\w+)", it.read_text())} for it in Path("my export/kernels").iterdir()]
    assert sorted(map(sorted, modes)) == [["CAST", "FLOAT"], ["INT"]]


def test_data_alone_as_npy_comes_back_as_results(ascheck, tmp_path):
    assert ascheck("generate", "--api", "Cast", "-o", "g.h5").status == 0
    assert ascheck("export", "g.h5", "-o", "data", "--data", "npy").status == 0
    assert {it.name for it in (tmp_path / "data").iterdir()} == {"cases", "manifest.json"}
    for folder in (tmp_path / "data/cases").iterdir():
        shutil.copytree(folder / "golden", tmp_path / "results" / folder.name)
    assert {"int8", "uint16", "float16"} <= {np.load(it).dtype.name for it in tmp_path.glob("results/*/*.npy")}
    assert ascheck("compare", "g.h5", "results").status == 0


def test_a_name_from_a_file_cannot_become_code():
    call = Call("PipeBarrier", "plain", {"pipe": "PIPE_V"})
    assert "PipeBarrier<PIPE_V>();" in print_core(CoreProgram("vector", (call,)), {})[0]
    with pytest.raises(UsageError, match="no name"):
        print_core(CoreProgram("vector", (replace(call, args={"pipe": "PIPE_V>(); abort(); //"}),)), {})


def test_illegal_cases_run_on_request_and_last(ascheck):
    exported(ascheck, "--api", "Abs", "--cases", 1, "--illegal", 3)
    journal = Path("my export/results/journal.txt")
    assert (run_sh("-r", "model").returncode, "illegal" in journal.read_text()) == (0, False)
    assert run_sh("-r", "model", "-i").returncode == 0
    result = ascheck("compare", "g.h5", "my export", "--json")
    details = [it["detail"] for it in json.loads(result.out)["cases"]]
    assert (result.status, ["when tried: " in it for it in details]) == (0, [True] * 3)


def test_the_exported_sources_on_a_switched_model(ascheck):
    exported(ascheck, "--api", "Mul", "--cases", 8)
    assert run_sh("-r", "model", ASCHECK_ASSUME="nearest-even=toward-zero").returncode == 0
    text = ascheck("compare", "g.h5", "my export").out
    assert "nearest-even is refuted: it fits toward-zero" in text
    assert "assuming nearest-even=toward-zero)" in text
    assert "another device, host or ASCHECK_ASSUME" in run_sh("-r", "model").stderr
    _, *again = shlex.split(re.search("to run it again: (.*)", text)[1])
    assert run_sh(*again).returncode == 0
    assert "1 pass, 7 missing" in ascheck("compare", "g.h5", again[-1]).out
    assert ascheck("compare", "g.h5", "my export").out == text


def test_the_bundle_as_a_backend():
    backend, drawn = load_backend("bundle"), list(seeded_cases("Sub", "a2", 0, range(6)))
    for case, outputs in zip(
        [*drawn, *drawn[:2]], [*run_all(backend, drawn), *map(backend.run, drawn[:2])], strict=True
    ):
        assert not mismatches(run_case(case, expectations=True).expected, outputs)


@pytest.mark.slow
@pytest.mark.parametrize("api", ["IterateAll", "Iterate", "GetTensorC"])
def test_a_printed_matmul_object_gives_its_golden(api):
    drawn = list(seeded_cases(api, "a2", 0, range(96)))[::4]
    for case, outputs in zip(drawn, run_all(load_backend("bundle"), drawn), strict=True):
        assert not mismatches(run_case(case, expectations=True).expected, outputs)


@needs_cmake
def test_a_card_as_a_backend(monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", ENVIRONMENT["ASCEND_HOME_PATH"])
    results = run_all(load_backend("npu:Ascend910B3"), list(seeded_cases("Add", "a2", 0, range(2))))
    assert set(next(results)["dst"].tolist()) == {0xCD}  # the stand-in computes nothing
    with pytest.raises(DeviceFailure, match="fault 507015"):
        next(results)
    with pytest.raises(UsageError, match="the chip is 310p"):
        load_backend("npu:Ascend310P3").run(next(seeded_cases("Add", "a2", 0, range(1))))


@pytest.mark.slow
def test_a_kernel_that_does_not_build_spoils_none_that_shared_its_program(ascheck):
    exported(ascheck, "--api", "Abs,Not", "--cases", 2)
    with Path("my export/kernels/k0001_Abs.cpp").open("a") as kernel:
        kernel.write("this is no C++;")
    finished = run_sh("-r", "model", "-j", "1")
    assert (finished.returncode, "not-built: 2" in finished.stdout, "done: 2" in finished.stdout) == (0, True, True)
    assert "k0001_Abs did not build" in finished.stderr


@pytest.mark.parametrize(
    ("api", "aims", "config", "is_newer"),
    [
        ("AscendQuant", {"calcCount": 129}, r"AscendQuantConfig = \{129, \d+, \d+, \d+\}", False),
        ("LayerNormRstd", {"isNoBeta": True}, r"LayerNormConfig = \{true, \w+, \w+\}", False),
        ("SoftMax", {"constantM": 2}, r"SoftmaxConfig = \{\w+, 2, \d+, SoftmaxMode::\w+\}", False),
        (
            "CumSum",
            {"outputLastRow": False, "algorithm": "CUMSUM_ALGORITHM_LINEBYLINE"},
            r"= \{\w+, \w+, false\}",
            False,
        ),
        ("CumSum", {"algorithm": "CUMSUM_ALGORITHM_SKLANSKY"}, r"= \{\w+, \w+, \w+, \w+::\w+SKLANSKY\}", True),
    ],
)
def test_a_config_has_every_field_of_the_oldest_release_that_takes_it(api, aims, config, is_newer):
    """The vendor's constructors need every field, and CANN 8.1 lacks the last field of two of them."""
    case = seeded_template(variants(api, "a2")[0], Aims(aims)).case
    assert re.search(config, "\n".join(calls_under_test(case)))
    assert needs_newer_cann(case) == is_newer
