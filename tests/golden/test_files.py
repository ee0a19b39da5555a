import os
from pathlib import Path

import pytest

from golden.files import require_writable, user_path, write_file
from specs import UsageError


@pytest.fixture(autouse=True)
def _tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("results/case").mkdir(parents=True)
    for name in ("input", "other", "far", "results/case/dst.bin", "results/report.html"):
        Path(name).write_text(name)
    links = {"soft": "input", "here": ".", "loop": "loop", "dangling": "new", "results/far.bin": "../far"}
    for link, target in (links | {"results/again": "."}).items():
        Path(link).symlink_to(target)
    os.link("input", "hard")
    os.link("results/case/dst.bin", "hard result")


def check(*outputs):
    inputs = [Path("input"), Path("results"), None, Path("absent")]
    require_writable([*map(Path, outputs), None], inputs, lambda it: it.suffix == ".bin")


@pytest.mark.parametrize(
    "output",
    ["input", "soft", "hard", "here/input", "results/../input", ".", "results", "results/case", "results/case/dst.bin",
     "hard result", "far"],
)  # fmt: skip
def test_an_input_is_never_an_output(output):
    with pytest.raises(UsageError, match="with it the input"):
        check(output)


@pytest.mark.parametrize("outputs", [("new", "new"), ("new", "here/new"), ("new", "dangling"), ("new/a", "new")])
def test_two_outputs_are_never_one_file(outputs):
    with pytest.raises(UsageError, match="is an output too"):
        check(*outputs)


def test_what_is_not_read_may_be_written():
    check("other", "new", "results/new.bin", "results/report.html")


@pytest.mark.parametrize("name", ["loop", "loop/a", "input/a", "n" * 300])
def test_a_path_that_leads_nowhere_is_refused(name):
    for attempt in (lambda: check(name), lambda: write_file(Path(name), b"")):
        with pytest.raises(UsageError, match="cannot write"):
            attempt()


def test_a_tilde_is_a_home_only_if_there_is_one(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert (user_path("~/x.bin"), user_path("~x.bin")) == (Path("/home/me/x.bin"), Path("~x.bin"))


def test_a_private_file_stays_private():
    Path("other").chmod(0o600)
    write_file(Path("other"), b"new")
    assert (Path("other").read_bytes(), Path("other").stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_write_protected_file_is_kept(monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)  # no mode protects a file from root
    with pytest.raises(UsageError, match="write-protected"):
        write_file(Path("other"), b"new")
    assert Path("other").read_text() == "other"
