"""The HTML report. The tests that open it need Chromium on the PATH."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from golden import Golden, GoldenFile
from golden.store.encoding import pack
from golden.store.writer import write_goldens
from golden.verdicts.pictures import picture
from reference_model.numerics import formats

MARKUP = "<script>document.title='run'</script><img src=x>"
needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")


def write_results(heading, wrong=lambda golden: False):
    with GoldenFile("g.h5") as file:
        for golden in file:
            Path("results", golden.id).mkdir(parents=True, exist_ok=True)
            for name, it in golden.expected.items():
                spoilt = [bool(it.claim(at).bases) for at in range(it.values.size)] if wrong(golden) else False
                bits = formats.to_bits(it.values, it.dtype)
                np.where(spoilt, ~bits, bits).tofile(f"results/{golden.id}/{name}.bin")
        Path("results/journal.txt").write_text(f"export {file.digest} {heading}\n")
        return file.digest


def page(ascheck, *options):
    result = ascheck("compare", "g.h5", "results", "--html", "r.html", *options)
    assert result.status != 2, result.err
    return Path("r.html").read_text()


def in_browser(*options):
    flags = ["--headless", "--no-first-run", *["--no-sandbox"] * (os.geteuid() == 0), "--user-data-dir=browser"]
    flags += [f"--disable-{it}" for it in ("gpu", "quic", "background-networking", "component-update", "sync")]
    command = ["chromium", *flags, *options, Path("r.html").resolve().as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout


@pytest.fixture
def goldens(ascheck):
    assert ascheck("generate", "--api", "Mul,Exp", "--cases", 3, "-o", "g.h5").status == 0


def test_the_top_says_what_was_judged_and_on_what(ascheck, goldens):
    digest = write_results("npu Ascend910B3 with CANN 8.1.RC1")
    text = page(ascheck)
    top = text.partition("<h2")[0]
    assert all(it in top for it in ('"good">Passed<', ">a2<", ">Ascend910B3<", ">8.1.RC1<", digest, "6 pass"))
    assert "no evidence" not in top
    assert re.findall(r"<tr><td>(\w+)", text.partition('id="ulps"')[2].partition("<h2")[0]) == ["Exp"]
    assert "Passed, with some APIs only and a loose tolerance" in page(ascheck, "--api", "Mul", "--rtol", "1e-3")
    write_results("model")
    assert all(it in page(ascheck) for it in ('"open">Passed<', "on the model, not on a device"))
    Path("results/journal.txt").unlink()
    assert "no journal that says what they ran on" in page(ascheck)


@pytest.fixture
def unruly(ascheck, goldens):
    """A page with a group, a fault and a waiver, and with markup wherever a user's text goes."""
    write_results(f"npu {MARKUP} with CANN {MARKUP}", lambda golden: golden.id == "Mul-00000")
    with Path("results/journal.txt").open("a") as journal:
        journal.write(f"fault Mul-00001 {MARKUP}\x00\nfault Exp-00001 {MARKUP}\n")
    Path("known").write_text(f"Exp # {MARKUP}\n<b>* # \n")
    return page(ascheck, "--known-failures", "known")


def test_a_group_has_its_call_and_its_picture_and_users_text_stays_text(unruly):
    assert re.search(r"<pre>[^<]*^Mul(&lt;.*&gt;)?\(pdst, psrc0, psrc1, ", unruly, re.MULTILINE)
    assert '<rect class="wrong"' in unruly
    assert not re.search(r"<script|<img|<b>\*|\x00|https?:|url\(", unruly)
    assert unruly.count("&lt;script&gt;") >= 5


@pytest.mark.parametrize("copies", [1, 700])
def test_a_picture_places_a_single_wrong_element_in_any_length(goldens, copies):
    with GoldenFile("g.h5") as file:
        one = next(iter(file[0].expected.values()))
    values, index = np.tile(one.values, copies), np.tile(one.claim_index, copies)
    at = max(it for it in range(one.values.size) if one.claim(it).bases) + values.size - one.values.size
    drawn = picture(
        "dst", type(one)(one.dtype, values, one.claims, index, values, values), np.arange(values.size) == at
    )
    wrong = [(y * drawn.columns + x, n) for y, row in enumerate(drawn.rows) for kind, x, n in row if kind == "wrong"]
    assert (wrong, len(drawn.rows) <= 24) == ([(at // drawn.per_cell, 1)], True)


@needs_browser
@pytest.mark.slow
def test_a_browser_shows_it_and_prints_it(unruly):
    shown = in_browser("--dump-dom")
    assert "<title>ascheck compare</title>" in shown
    assert not re.search("<script|<img", shown)
    assert shown.count("<section>") == 1
    in_browser("--print-to-pdf=r.pdf")
    assert 2 <= len(re.findall(rb"/Type\s*/Page\b", Path("r.pdf").read_bytes())) <= 6


@pytest.mark.slow
def test_the_page_stays_small_with_ten_thousand_mismatches(ascheck, goldens):
    with GoldenFile("g.h5") as file:
        one = min(file, key=lambda it: sum(buffer.size for buffer in it.case.buffers))
    copies = [pack(Golden(f"copy-{at}", one.case, one.expected)) for at in range(10_000)]
    write_goldens(Path("g.h5"), [copies], {"target": "a2"})
    write_results("npu Ascend910B3", lambda golden: True)
    text = page(ascheck)
    assert ("10000 mismatch; 1 likely cause" in text, len(text) < 50_000) == (True, True)
