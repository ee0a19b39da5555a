"""`pytest --pyargs conformance.suite` from a user's folder."""

import re
import sys
from pathlib import Path

from helpers import spawn

PYTEST = Path(sys.executable).with_name("pytest")
BACKENDS = """
import os, sys
from conformance import ModelBackend

class Good:
    def run(self, case):
        return ModelBackend().run(case)

class LosesGuard(Good):
    def run(self, case):
        outputs = super().run(case)
        for data in outputs.values():
            data[-1] ^= 1
        return outputs

class Unruly(Good):
    def run(self, case):
        if case.api == "Ln":
            os._exit(0)
        if case.api == "Not":
            sys.exit(0)
        for call in case.cores[0].calls:
            if "repeatTime" in call.args and not call.staging:
                call.args["repeatTime"] = 1
        return super().run(case)

class Lacking:
    def run(self, case):
        raise NotImplementedError("everything")
"""


def suite(folder, *options):
    (folder / "mine.py").write_text(BACKENDS)
    (folder / "golden.py").write_text("raise SystemExit('a module of the user was imported')")
    return spawn(PYTEST, "--pyargs", "conformance.suite", "-q", "-p", "no:cacheprovider", *options, cwd=folder)


def test_a_users_backend_passes_in_parallel(tmp_path):
    result = suite(
        tmp_path,
        "--ascend-backend",
        "mine:Good",
        "--ascend-target",
        "Ascend310P3",
        "-n",
        2,
        "-k",
        "LeakyRelu",
    )
    assert result.status == 0, result.out
    assert "2 passed" in result.out
    assert re.search(r"[1-9]\d* elements judged", result.out)


def test_a_backend_can_change_neither_its_case_nor_the_status(tmp_path):
    chosen = "default and (a2-Ln] or a2-Not] or a2-LeakyRelu])"
    result = suite(tmp_path, "--ascend-backend", "mine:Unruly", "-k", chosen)
    assert (result.status, "3 failed" in result.out) == (1, True), result.out
    assert all(it in result.out for it in ("ended with status 0", "SystemExit", "elements differ"))


def test_a_backend_that_lacks_everything_does_not_pass(tmp_path):
    result = suite(tmp_path, "--ascend-backend", "mine:Lacking", "-k", "LeakyRelu", "--ascend-examples", 1)
    assert (result.status, "nothing was tested" in result.out) == (2, True), result.out


def test_a_wrong_backend_fails_with_the_values(tmp_path):
    result = suite(tmp_path, "--ascend-backend", "mine:LosesGuard", "-k", "LeakyRelu and default")
    assert result.status == 1
    assert "left alone" in result.out


def test_markers_choose_tests_and_the_model_is_not_held_to_itself(tmp_path):
    chosen = "-m", "sweep and not older_chip", "-k", "LeakyRelu"
    listed = suite(tmp_path, "--collect-only", "--strict-markers", "--ascend-target", "all", *chosen).out
    assert "test_every_rule[a2-LeakyRelu]" in listed
    assert [it for it in ("310p", "test_drawn_cases", "test_backend.py") if it in listed] == []


def test_a_bad_option_gets_status_2(tmp_path):
    for options, message in (
        (["--ascend-target", "a9"], "unknown target"),
        (["--ascend-backend", "mine:Nope"], "cannot make backend"),
    ):
        result = suite(tmp_path, *options)
        assert result.status == 2
        assert message in result.out + result.err


def test_the_plugin_leaves_other_projects_alone(tmp_path):
    (tmp_path / "conformance.py").write_text("MINE = True")
    (tmp_path / "test_own.py").write_text(
        "import sys, conformance\n"
        "def test():\n    assert conformance.MINE and not {'golden', 'specs'} & sys.modules.keys()"
    )
    assert spawn(sys.executable, "-m", "pytest", "-q", cwd=tmp_path).status == 0


def test_known_failures(tmp_path):
    (tmp_path / "broken.py").write_text("class Silent:\n    def run(self, case):\n        return {}\n")
    (tmp_path / "known.txt").write_bytes("\ufeffa2/Ab*  # driver 24.1\r\n\r\nAbss\r\n".encode())
    options = "--ascend-backend", "broken:Silent", "--ascend-known-failures=known.txt"
    chosen = "-k", "test_default_goldens and (a2-Abs or a2-Not) and not Notify"
    result = spawn(sys.executable, "-m", "pytest", "--pyargs", "conformance.suite", *options, *chosen, cwd=tmp_path)
    assert "1 failed" in result.out
    assert "1 xfailed" in result.out
    assert "known.txt:3: 'Abss' matches no test" in result.out
