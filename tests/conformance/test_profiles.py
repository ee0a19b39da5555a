"""From a first run of a stand-in chip to its sign-off."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import spawn
from stand_in import READINGS, Chip, SoundChip, lost_tail

from conformance.probes import probes
from conformance.strategies.seeded import one_of_each_variant, seeded_cases
from conformance.workers import Processes
from golden import Golden, GoldenFile
from golden.store.encoding import pack
from golden.store.writer import write_goldens
from reference_model import run_case
from reference_model.alternatives import followed_profile, instead
from reference_model.errors import BrokenRule

STORED = Path(__file__).parents[1] / "data" / "profile-1.json"
PROBED = (*READINGS, "zero-order", "two-ulp")
APIS = ("Add", "Sub", "Mul", "And", "Or", "Not", "ShiftLeft", "Exp", "Max")
ON_PATH = {"PYTHONPATH": str(Path(__file__).parents[2] / "benchmarks")}


def cases_of(api):
    """The chip's defects lie in the count form, so each type has that several times."""
    counted = (it for seed in range(4) for it in one_of_each_variant(api, "a2", seed, "count"))
    return [*seeded_cases(api, "a2", 0, range(24)), *counted]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A part of the default file, the probes in it alone, and the chip's results."""
    folder = tmp_path_factory.mktemp("made")
    found = [it for name in PROBED for it in probes(name, "a2")]
    drawn = [
        Golden(f"{api}-{at:05d}", case, run_case(case, expectations=True).expected)
        for api in APIS
        for at, case in enumerate(cases_of(api))
    ]
    for name, goldens in (("g.h5", drawn + found), ("probes.h5", found)):
        write_goldens(folder / name, [list(map(pack, goldens))], {"target": "a2", "seed": 0})
    Chip().write_results(folder / "g.h5", folder / "first")
    return folder


@pytest.fixture
def compare(ascheck, made):
    """Gives the status and the JSON, which it also leaves in a file named after the results."""

    def run(results, *options, goldens=made / "g.h5"):
        result = ascheck("compare", goldens, results, "--json", *options)
        assert result.status != 2, result.err
        Path(f"{Path(results).name}.json").write_text(result.out)
        return result.status, json.loads(result.out)

    return run


@pytest.fixture
def probed(ascheck, made):
    """Gives the profile of a chip, and what the command says. `change` may spoil the results first."""

    def run(chip, change=lambda: None, **journal):
        chip.write_results(made / "probes.h5", "probed", **journal)
        change()
        result = ascheck("compare", made / "probes.h5", "probed", "--save-profile", "chip.json")
        assert result.status != 2, result.err
        return json.loads(Path("chip.json").read_text()), result.out

    return run


@pytest.fixture(autouse=True)
def _few_details(monkeypatch):
    monkeypatch.setattr("golden.verdicts.judging.MOST_DETAILS", 1)


def alternatives(profile):
    return {name: it["reading"] for name, it in profile["assumptions"].items() if it["reading"] != "stated"}


def test_the_whole_loop(ascheck, compare, made):
    status, report = compare(made / "first", "--save-profile", "chip.json")
    assert (status, {it["assumption"] for it in report["groups"]}) == (1, {*READINGS, ""})
    profile = json.loads(Path("chip.json").read_text())
    assert (alternatives(profile), profile["chip"], profile["cann"]) == (READINGS, "stand-in", "8.1.RC1")
    assert all(
        profile["assumptions"][it]["state"] == "supported" and profile["assumptions"][it]["probes"] for it in PROBED
    )

    status, report = compare(made / "first", "--profile", "chip.json")
    groups = {frozenset(it["apis"]): it for it in report["groups"]}
    assert (status, set(groups)) == (1, {frozenset(["Sub"]), frozenset(["And", "Or", "Not"])})
    with GoldenFile(made / "g.h5") as file:
        spoilt = {
            it.id
            for it in file
            if it.case.api in ("Sub", "And", "Or", "Not")
            and any((SoundChip().run(it.case)[name] != data).any() for name, data in Chip().run(it.case).items())
        }
    assert {it["id"] for it in report["cases"] if it["state"] == "mismatch"} == spoilt
    assert {case for it in report["groups"] for case in it["cases"]} == spoilt

    Path("known.txt").write_text("Sub  # ticket 7\na2/And\nOr\nNot\n310p/Add\n")
    waiving = ("--profile", "chip.json", "--known-failures", "known.txt")
    status, report = compare(made / "first", *waiving)
    assert (status, report["counts"]["waived"], report["groups"]) == (0, len(spoilt), [])

    mended = Chip(defects=[lost_tail]).write_results(made / "g.h5", "mended")
    status, report = compare(mended, *waiving)
    assert [it["state"] for it in report["waivers"]] == ["no longer fails", "in use", "in use", "in use"]
    changes = ascheck("diff", "first.json", "mended.json", "--json")
    assert changes.status == 0
    assert {it["id"] for it in json.loads(changes.out)["mended"]} == set(groups[frozenset(["Sub"])]["cases"])
    assert ascheck("diff", "mended.json", "first.json").status == 1


def test_goldens_made_under_a_profile_hold_it(ascheck, compare):
    shutil.copy(STORED, "chip.json")
    options = ("generate", "--api", "Mul,Div,ShiftLeft", "--cases", 6, "--illegal", 1)
    assert ascheck(*options, "--profile", "chip.json", "-o", "own.h5").status == 0
    assert ascheck(*options, "-o", "plain.h5").status == 0
    Path("chip.json").unlink()
    assert ascheck("verify", "own.h5").status == 0
    assert ascheck("replay", "own.h5").status == 0
    assert "from stand-in with CANN 8.1.RC1" in ascheck("show", "own.h5").out
    with GoldenFile("own.h5") as own, GoldenFile("plain.h5") as plain:
        assert [it.case for it in own] == [it.case for it in plain]
        claims = {claim for it in own for expected in it.expected.values() for claim in expected.claims}
    assert {it.evidence for it in claims if "nearest-even" in it.assumptions} == {"observed"}
    for chip, expected in ((SoundChip(), 0), (SoundChip(readings={}), 1)):
        status, report = compare(chip.write_results("own.h5", "results"), goldens="own.h5")
        again = compare(chip.write_results("plain.h5", "results"), "--profile", STORED, goldens="plain.h5")[1]
        assert (status, report["cases"], report["judged"]) == (expected, again["cases"], again["judged"])


def test_a_looser_bound_leaves_the_golden_correctly_rounded(ascheck, probed):
    assert alternatives(probed(SoundChip(readings={"two-ulp": "loose"}))[0]) == {"two-ulp": "loose"}
    row = ascheck("eval", "Exp", "--dtype", "half", "src=1", "--profile", "chip.json").out
    assert [int(it, 16) - 0x4170 for it in re.findall(r"0x4\w+", row)] == [0, -16, 16]


def test_a_case_that_a_reading_makes_illegal_is_unjudged(compare, made, monkeypatch):
    def refused(alu, count):
        if instead("shift-by-width") and followed_profile():
            raise BrokenRule("field-range", "as if this reading reached too far")
        return count

    monkeypatch.setattr("reference_model.numerics.elementwise._shift_count", refused)
    report = compare(made / "first", "--api", "ShiftLeft", "--profile", STORED)[1]
    assert {it["state"] for it in report["cases"]} == {"unjudged"}


def test_a_second_process_changes_no_verdict(ascheck, compare, made, monkeypatch):
    here = compare(made / "first", "--profile", STORED, "-j", 1)
    sent, start = [], Processes.start
    monkeypatch.setattr(Processes, "start", lambda self, task: (sent.append(task), start(self, task))[1])
    monkeypatch.setattr("conformance.cli.options._WORTH_A_PROCESS", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert compare(made / "first", "--profile", STORED) == here
    assert any(task.args[0] for task in sent)


def test_eval_and_run_take_the_readings(ascheck):
    total = ("eval", "Add", "--dtype", "half", "src0=2048", "src1=3")
    assert re.search(r"2052 .* assumed: nearest-even", ascheck(*total).out)
    assert re.search(r"2050 .* observed: nearest-even", ascheck(*total, "--profile", STORED).out)
    Path("k.cpp").write_text("""
        #include "kernel_operator.h"
        using namespace AscendC;
        extern "C" __global__ __aicore__ void k(GM_ADDR x) {
            TPipe pipe; TBuf<TPosition::VECCALC> buffer; GlobalTensor<half> gm;
            pipe.InitBuffer(buffer, 32); gm.SetGlobalBuffer((__gm__ half*)x, 16);
            LocalTensor<half> ub = buffer.Get<half>();
            DataCopy(ub, gm, 16); PipeBarrier<PIPE_ALL>();
            Adds(ub, ub, half(3), 16); PipeBarrier<PIPE_ALL>();
            DataCopy(gm, ub, 16);
        }""")
    np.full(16, 2048, np.float16).tofile("x.bin")
    run = ("run", "k.cpp", "inout:x.bin", "--profile", STORED)
    assert ascheck(*run, "--save", "k.h5").status == 0
    assert set(np.fromfile("x.bin", np.float16)) == {2050}
    assert (ascheck("verify", "k.h5").status, "observed: nearest-even" in ascheck("show", "k.h5", 0).out) == (0, True)
    assert "takes no --assume" in ascheck(*run, "--assume", "zero-order=first").err


def test_fuzz_finds_the_two_defects_alone(ascheck, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", ON_PATH["PYTHONPATH"])
    options = ("fuzz", "--backend", "stand_in:Chip", "--api", "Mul,Sub,And,Or,Not", "--cases", 240, "-o", "c", "--json")
    findings = json.loads(ascheck(*options, "--profile", STORED).out)["findings"]
    assert sorted(it["seen_in"] for it in findings) == [["And", "Not", "Or"], ["Sub"]]
    for finding in findings:
        assert re.search(r"\] is made from src\d?\[\d+\] = ", finding["detail"])
        assert ascheck("verify", finding["file"]).status == 0
    assert "holds a campaign with profile" in ascheck(*options).err


@pytest.mark.slow
def test_the_suite_takes_a_profile_and_shows_the_inputs(tmp_path):
    def suite(*options):
        command = [sys.executable, "-m", "pytest", "--pyargs", "conformance.suite", "-q", "-p", "no:cacheprovider"]
        chosen = (
            "--ascend-backend",
            "mine:Mine",
            "--ascend-examples",
            6,
            "-k",
            "test_drawn_cases and (a2-Mul] or a2-Sub])",
        )
        return spawn(*command, *chosen, *options, cwd=tmp_path, env=ON_PATH)

    (tmp_path / "mine.py").write_text(
        "import stand_in\n"
        "class Mine(stand_in.Chip):\n"
        "    defects = [lambda call: call.api == 'Sub' and {'src1': call.args['src0']}]\n"
    )
    result = suite(f"--ascend-profile={STORED}")
    assert re.findall(r"^FAILED .*\[a2-(\w+)\]", result.out, re.MULTILINE) == ["Sub"]
    assert ("1 passed" in result.out, "] is made from src0[" in result.out) == (True, True)
    assert suite(f"--ascend-profile={STORED}", "--ascend-target", "310p").status == 2


def test_a_reading_that_is_not_modelled_excuses_nothing(probed, compare, made):
    def spoil():
        for path in Path("probed").glob("probe-shift-by-width-*/dst.bin"):
            data = np.fromfile(path, np.uint8)
            data[32:-32] ^= 0x10
            data.tofile(path)

    profile, said = probed(SoundChip(), spoil)
    found = profile["assumptions"]["shift-by-width"]
    assert (found["state"], found["reading"], "shift-by-width: No modelled reading fits" in said) == (
        "unexplained",
        "stated",
        True,
    )
    assert profile["assumptions"]["nearest-even"]["state"] == "supported"
    status, report = compare("probed", "--profile", "chip.json", goldens=made / "probes.h5")
    assert (status, [it["assumption"] for it in report["groups"]]) == (1, ["shift-by-width"])


def test_readings_that_the_probes_cannot_tell_apart(ascheck, probed):
    def lose():
        for path in sorted(Path("probed").glob("probe-zero-order-*"))[1:]:
            shutil.rmtree(path)

    profile, said = probed(SoundChip(readings={}), lose)
    found = profile["assumptions"]["zero-order"]
    assert (found["state"], len(found["also_fits"]), "cannot tell it from" in said) == ("undecided", 1, True)
    assert profile["assumptions"]["hf32-width"]["state"] == "not probed"
    assert (profile["assumptions"]["two-ulp"]["narrower"], alternatives(profile)) == (["correct", "one-ulp"], {})
    larger = ascheck("eval", "Max", "--dtype", "half", "src0=-0.0", "src1=0", "--profile", "chip.json")
    assert "assumed: zero-order" in larger.out


@pytest.mark.parametrize("ran_on", ["model", "sim Ascend910B3", ""])
def test_only_a_device_is_observed(ascheck, probed, made, ran_on):
    profile, said = probed(SoundChip(), ran_on=ran_on)
    assert (alternatives(profile), "no evidence of a chip" in said) == (READINGS, True)
    assert "assumed" in ascheck("eval", "Exp", "--dtype", "half", "src=1", "--profile", "chip.json").out
    ascheck("compare", made / "g.h5", made / "first", "--api", "Sub", "--profile", "chip.json", "--html", "r.html")
    page = Path("r.html").read_text()
    assert ("no evidence of a chip" in page, "assumed: nearest-even" in page, "observed" in page) == (True, True, False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda it: it[:200], "is damaged"),
        (lambda it: "", "is empty"),
        (lambda it: "[]", "is not one that"),
        (lambda it: it.replace('"a2"', '"310p"'), "of the target '310p'"),
        (lambda it: it.replace('"format_version": 1', '"format_version": 2'), "format version 2"),
        (lambda it: it.replace("toward-zero", "away"), "was edited"),
        (lambda it: it.replace("toward-zero", "up"), "'up' of nearest-even"),
        (lambda it: it.replace("nearest-even", "nearest"), "the assumption 'nearest'"),
        (lambda it: it.replace('"probes": 0', '"probes": null'), "probes"),
    ],
)
def test_a_bad_profile_is_refused_with_its_cause(ascheck, made, change, cause):
    Path("bad.json").write_text(change(STORED.read_text()))
    for command in (("generate", "--api", "Add", "-o", "g.h5"), ("compare", made / "g.h5", made / "first")):
        result = ascheck(*command, "--profile", "bad.json")
        assert (result.status, cause in result.err, Path("g.h5").exists()) == (2, True, False), result.err


def test_a_profile_as_editors_save_it_and_never_written_over(ascheck, made):
    Path("chip.json").write_text(json.dumps(json.loads(STORED.read_text()), sort_keys=True, indent=1), "utf-16")
    first = ("compare", made / "g.h5", made / "first", "--profile", "chip.json")
    assert ascheck(*first, "--api", "Max").status == 0
    assert "would be written over" in ascheck(*first, "--html", "chip.json").err
    assert "no probe was judged" in ascheck(*first, "--api", "Not", "--save-profile", "new.json").err


def test_one_api_goes_out_and_comes_back(ascheck, compare, made):
    exported = ascheck("export", made / "g.h5", "--api", "Not", "--api", "Or", "-o", "bundle")
    assert exported.out == f"bundle: {len(cases_of('Not')) + len(cases_of('Or'))} cases\n"
    shutil.copytree("bundle/cases", "results", ignore=shutil.ignore_patterns("input", "golden"))
    for case in Path("bundle/cases").iterdir():
        shutil.copytree(case / "golden", Path("results", case.name), dirs_exist_ok=True)
    status, report = compare("results", "--api", "Not")
    assert (status, len(report["judged_by_case"]), report["warnings"]) == (0, len(cases_of("Not")), [])
    assert "has no case of Cast" in ascheck("export", made / "g.h5", "--api", "Cast", "-o", "other").err
