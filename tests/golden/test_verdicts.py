"""`ascheck compare` on the results of a run."""

import gc
import gzip
import io
import json
import os
import shutil
import subprocess
import tarfile
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import COMMAND, spawn
from msgspec import structs

from golden import Golden, GoldenFile
from golden.store.encoding import pack
from golden.store.writer import write_goldens
from golden.verdicts.judging import judge
from golden.verdicts.results import open_results
from golden.verdicts.verdict import Terms
from reference_model import Claim
from reference_model.numerics import formats

RESULT = Path("results/Mul-00000/dst.bin")
JOURNAL = Path("results/journal.txt")
DATA = Path(__file__).parents[1] / "data"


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
    assert result.status != 2, result.err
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


def rewritten(*goldens):
    write_goldens(Path("g.h5"), [[pack(it) for it in goldens]], {"target": "a2", "seed": 0, "cases": 1, "illegal": 0})
    JOURNAL.unlink(missing_ok=True)


def refused(ascheck, *arguments):
    result = ascheck("compare", "g.h5", *arguments)
    assert result.status == 2, result.out
    return result.err


def test_every_report_counts_the_elements_judged(ascheck, golden):
    with GoldenFile("g.h5") as file:
        counts = {it.id: sum(int((~e.where("undefined")).sum()) for e in it.expected.values()) for it in file}
    report, total = judged(ascheck, "--junit", "r.xml", "--html", "r.html")[1], sum(counts.values())
    assert (report["judged"], report["judged_by_case"]) == (total, counts)
    assert [int(it.get("value")) for it in ElementTree.parse("r.xml").iter("property")] == [total, *counts.values()]
    for text in (ascheck("compare", "g.h5", "results").out, Path("r.html").read_text()):
        assert f"{total} elements judged, in 4 cases" in text


@pytest.mark.parametrize("keeps_guards", [False, True])
def test_a_case_with_no_defined_result_never_passes(ascheck, golden, keeps_guards):
    def undefined(expected):
        unknown = Claim("undefined", "assumed", ("not-described",), ())
        return replace(
            expected, claims=tuple(it if keeps_guards and not it.bases else unknown for it in expected.claims)
        )

    rewritten(Golden(golden.id, golden.case, {name: undefined(it) for name, it in golden.expected.items()}))
    status, report = judged(ascheck, "--junit", "r.xml")
    assert (status, report["counts"]["pass"], report["counts"]["unjudged"], report["judged"]) == (1, 0, 1, 0)
    assert ElementTree.parse("r.xml").getroot().get("errors") == "1"
    result = ascheck("replay", "g.h5", "--backend", "conformance:ModelBackend")
    assert (result.status, "1 unjudged" in result.err) == (2, True)


def test_a_missing_output_hides_no_wrong_one(ascheck, golden):
    absent = structs.replace(next(it for it in golden.case.buffers if it.name == "dst"), name="absent")
    case = structs.replace(golden.case, buffers=(absent, *golden.case.buffers))
    rewritten(Golden(golden.id, case, {"absent": golden.expected["dst"]} | golden.expected))
    assert judged(ascheck)[1]["cases"][0]["state"] == "missing"
    flip(0)
    status, report = judged(ascheck, "--allow-missing", "--junit", "r.xml")
    assert (status, report["cases"][0]["state"]) == (1, "mismatch")
    assert ElementTree.parse("r.xml").getroot().get("failures") == "1"


@pytest.mark.parametrize("name", ["dst.npy", "dst.NPY"])
def test_every_file_of_an_output_is_judged(ascheck, golden, name):
    def state(values, change=lambda it: it):
        np.save(stream := io.BytesIO(), values)
        RESULT.with_name(name).write_bytes(change(stream.getvalue()))
        return next((f"{it['state']}: {it['detail']}" for it in judged(ascheck)[1]["cases"]), "pass")

    right = golden.expected["dst"].values
    assert state(right.astype(right.dtype.newbyteorder(">"))) == "pass"
    assert state(right[::-1]) == "mismatch: dst.bin and dst.npy differ"
    assert state(right, lambda it: it.replace(b"}", b" ", 1)).startswith("mismatch: dst.npy is not a usable .npy")


@pytest.mark.parametrize("loose", [("--forgive", "nan"), ("--rtol", "nan"), ("--atol", "inf")])
def test_a_tolerance_that_judges_nothing_is_refused(ascheck, golden, loose):
    assert loose[0] in refused(ascheck, "results", *loose)


def test_a_report_replaces_no_input_and_no_other_report(ascheck, golden):
    shutil.make_archive("r", "gztar", ".", "results")
    Path("link").symlink_to("g.h5")
    for results, *reports in (
        ("results", "--html", "g.h5"),
        ("results", "--html", "link"),
        ("results", "--junit", JOURNAL),
        ("results", "--junit", RESULT),
        ("r.tar.gz", "--junit", "r.tar.gz"),
        ("results", "--html", "f", "--junit", "./f"),
    ):
        assert "would be written over" in refused(ascheck, results, *reports)
    assert [judged(ascheck, "--html", "results/r.html")[0] for _ in range(2)] == [0, 0]


def test_the_journal_as_editors_save_it(ascheck, golden):
    text = f"{JOURNAL.read_text()}start Mul-00001\ndone Mul-00001\n"
    for encoding in ("utf-8-sig", "utf-16"):
        JOURNAL.write_text(text, encoding, newline="\r\n")
        counts = judged(ascheck)[1]["counts"]
        assert (counts["pass"], counts["missing"]) == (1, 3)  # the others' files are from another run
    JOURNAL.write_text("")
    assert "journal.txt is empty" in refused(ascheck, "results")


def test_a_damaged_archive_blames_no_case(ascheck, golden):
    data = RESULT.read_bytes()
    packed = gzip.compress(Path(shutil.make_archive("r", "tar", ".", "results")).read_bytes(), compresslevel=0)
    with zipfile.ZipFile("r.zip", "w") as archive:
        archive.write(RESULT)
    for name, whole in (("r.tgz", bytearray(packed)), ("r.zip", bytearray(Path("r.zip").read_bytes()))):
        whole[whole.index(data[:16])] ^= 1
        Path(name).write_bytes(whole)
        assert "CRC" in refused(ascheck, name)


def test_results_at_any_depth(ascheck, golden):
    Path("download").mkdir()
    assert ascheck("export", "g.h5", "-o", "download/b").status == 0
    Path("results").rename("download/b/results")
    for results in ("download", shutil.make_archive("all", "gztar", "download", "b")):
        status, report = judged(ascheck, results=results)
        assert (status, report["counts"]["pass"], report["warnings"]) == (0, 4, [])
    with zipfile.ZipFile("outer.zip", "w") as archive:
        archive.write("all.tar.gz")
    assert "the archive all.tar.gz" in refused(ascheck, "outer.zip")
    shutil.rmtree("download/b/results")
    assert judged(ascheck, results="download")[1]["counts"]["missing"] == 4  # the goldens are no results


def test_no_room_for_an_archive_names_the_folder(golden, tmp_path):
    archive = shutil.make_archive("r", "gztar", ".", "results")
    limited = ("bash", "-c", 'ulimit -f 1; exec "$@"', "-")
    result = spawn(*limited, COMMAND, "compare", "g.h5", archive, env={"TMPDIR": str(tmp_path)})
    assert (result.status, f"in {tmp_path}: File too large" in result.err) == (2, True)


def test_a_stored_export_still_compares_and_is_replaced_only_if_untouched(ascheck):
    def export():
        return ascheck("export", "g.h5", "-o", "export-1")

    shutil.copy(DATA / "format-1.h5", "g.h5")
    subprocess.run(["tar", "xzf", DATA / "export-1.tar.gz"], check=True)
    for results in (DATA / "export-1.tar.gz", "export-1"):
        status, report = judged(ascheck, results=results)
        assert (status, report["counts"]["pass"], report["ran_on"], report["warnings"]) == (0, 6, "model", [])
    assert "holds results" in export().err
    shutil.rmtree("export-1/results")
    os.utime(mended := Path("export-1/kernels/k0001_Cast.cpp"))
    assert "k0001_Cast.cpp has changed" in export().err
    mended.unlink()
    assert export().status == 0


def test_large_cases_are_let_go_as_they_are_judged(golden):
    ballast = structs.replace(golden.case.buffers[0], name="ballast", role="in", size=1 << 22, data=bytes(1 << 22))
    case = structs.replace(golden.case, buffers=(*golden.case.buffers, ballast))
    write_goldens(Path("large.h5"), [[pack(Golden(f"large-{it}", case, golden.expected)) for it in range(12)]], {})
    alive = []

    def count(_):
        alive.append(sum(type(it) is Golden and it.id.startswith("large") for it in gc.get_objects()))

    JOURNAL.unlink()
    with GoldenFile("large.h5") as file, open_results(Path("results"), file.digest) as results:
        assert len(judge(file, results, Terms(), advance=count).verdicts) == 12
    assert (len(alive), max(alive)) == (12, 1)
