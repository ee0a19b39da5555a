"""`ascheck compare` on the results of a run."""

import io
import json
import os
import shutil
import subprocess
import tarfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from golden import GoldenFile
from reference_model.numerics import formats

RESULT = Path("results/Mul-00000/dst.bin")


@pytest.fixture
def golden(ascheck):
    """The first case, after right results have been written for all."""
    assert ascheck("generate", "--api", "Mul", "--cases", 4, "-o", "g.h5").status == 0
    with GoldenFile("g.h5") as file:
        for it in file:
            Path("results", it.id).mkdir(parents=True)
            for name, expected in it.expected.items():
                formats.pack(expected.values, expected.dtype).tofile(f"results/{it.id}/{name}.bin")
        Path("results/journal.txt").write_text(f"export {file.digest} npu Ascend910B3\n")
        return file[0]


def judged(ascheck, *arguments, results="results"):
    result = ascheck("compare", "g.h5", results, "--json", *arguments)
    return result.status, json.loads(result.out)


def flip(element):
    bits = np.fromfile(RESULT, np.uint16)
    bits[element] ^= 1
    bits.tofile(RESULT)


def lanes(golden, test):
    expected = golden.expected["dst"]
    return [at for at in range(expected.values.size) if test(expected.claim(at))]


def test_a_flipped_bit_is_shown_with_its_inputs_and_its_assumption(ascheck, golden):
    assert judged(ascheck)[0] == 0
    flip(at := lanes(golden, lambda it: it.assumptions == ("nearest-even",))[0])
    status, report = judged(ascheck)
    (difference,) = report["cases"][0]["differences"]
    assert (status, difference["wrong"], difference["guards"], difference["first"]) == (1, 1, 0, at)
    assert [it["name"] for it in report["assumptions"] if it["state"] == "in doubt"] == ["nearest-even"]
    text = ascheck("compare", "g.h5", "results").out
    assert all(
        it in text for it in ("from src0[", "(0x", "assumption nearest-even is in doubt", "-v Ascend910B3 -f Mul-00000")
    )


def test_a_changed_guard_is_told_apart(ascheck, golden):
    flip(0)
    assert judged(ascheck)[1]["cases"][0]["detail"] == "0 wrong elements, 1 changed guard elements"


@pytest.mark.parametrize("loose", [("--rtol", "1e-3"), ("--atol", "1e9"), ("--forgive", "1")])
def test_the_usual_tolerances_are_options_and_never_excuse_a_guard(ascheck, golden, loose):
    flip(lanes(golden, lambda it: it.assumptions == ("nearest-even",))[0])
    assert [judged(ascheck, *it)[0] for it in ((), ("--rtol", "1e-5"), loose)] == [1, 1, 0]
    flip(0)
    assert judged(ascheck, *loose)[0] == 1


def test_a_lost_tail_is_placed(ascheck, golden):
    tail, bits = lanes(golden, lambda it: it.bases)[-16:], np.fromfile(RESULT, np.uint16)
    bits[tail] = np.frombuffer(next(it.data for it in golden.case.buffers if it.name == "dst_before"), np.uint16)[tail]
    bits.tofile(RESULT)
    (difference,) = judged(ascheck)[1]["cases"][0]["differences"]
    assert (difference["wrong"], difference["first"], difference["last"]) == (len(tail), tail[0], tail[-1])


@pytest.mark.parametrize(
    ("change", "state"),
    [
        (lambda it: it[:-32], "mismatch"),
        (lambda it: b"", "mismatch"),
        (lambda it: it + b"\0", "mismatch"),
        (lambda it: b"\xcd" * len(it), "untouched"),
    ],
)
def test_a_file_of_the_wrong_length_or_of_the_prefill_never_passes(ascheck, golden, change, state):
    for path in RESULT.parent.iterdir():
        path.write_bytes(change(path.read_bytes()))
    status, report = judged(ascheck, "--allow-missing")
    assert (status, report["cases"][0]["state"]) == (1, state)


def test_missing_results_fail_unless_allowed_and_nothing_never_passes(ascheck, golden):
    RESULT.unlink()
    assert (judged(ascheck)[0], judged(ascheck, "--allow-missing")[0]) == (1, 0)
    Path("empty").mkdir()
    assert judged(ascheck, "--allow-missing", results="empty")[0] == 1


def test_a_foreign_journal_is_refused_and_bare_files_and_extras_are_not(ascheck, golden):
    Path("results/journal.txt").write_text("export 1234 npu\n")
    result = ascheck("compare", "g.h5", "results")
    assert (result.status, "another golden file" in result.err) == (2, True)
    Path("results/journal.txt").rename("results/notes.txt")
    result = ascheck("compare", "g.h5", "results")
    assert (result.status, "1 files belong to no case" in result.err) == (0, True)


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_archives(ascheck, golden, kind, monkeypatch):
    archive = Path(shutil.make_archive("returned", kind, ".", "results"))
    assert judged(ascheck, results=archive)[1]["counts"]["pass"] == 4
    with monkeypatch.context() as patch:
        patch.setattr("golden.verdicts.results.MAX_ARCHIVE_BYTES", 100)
        assert "expands past" in ascheck("compare", "g.h5", archive).err
    archive.write_bytes(archive.read_bytes()[:-200])
    assert ascheck("compare", "g.h5", archive).status == 2


def test_an_archive_is_never_unpacked(ascheck, golden, tmp_path):
    with tarfile.open("r.tar", "w") as archive:
        archive.add("results")
        archive.addfile(tarfile.TarInfo("results/../stray.txt"), io.BytesIO())
    before = set(tmp_path.rglob("*"))
    assert judged(ascheck, results="r.tar")[0] == 0
    assert set(tmp_path.rglob("*")) == before


@pytest.fixture
def reports(ascheck, golden):
    flip(0)
    with Path("results/journal.txt").open("a") as journal:
        journal.write("fault Mul-00001 <script>document.title='run'</script>\x1b[2J\x00\n")
    result = ascheck("compare", "g.h5", "results", "--junit", "r.xml", "--html", "r.html")
    assert (result.status, "\x1b" in result.out) == (1, False)


def test_junit(reports):
    suite = ElementTree.parse("r.xml").getroot()
    assert [suite.get(it) for it in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert "<script>" in suite.find("testcase/error").text


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_page_in_a_browser(reports, tmp_path):
    flags = ["--headless", "--dump-dom", "--no-first-run", *["--no-sandbox"] * (os.geteuid() == 0)]
    flags += [f"--disable-{it}" for it in ("gpu", "quic", "background-networking", "component-update", "sync")]
    command = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "r.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert "<title>ascheck compare</title>" in page
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert '<td class="bad" title="2 pass, 1 mismatch, 1 fault">2/4' in page
