"""An exported case depends on no register that it inherits, and spoils none for the next kernel."""

import os
import random
import re
import shlex
import sys
from pathlib import Path

import pytest
from helpers import spawn


def run_shuffled():
    """What the launches did to the registers."""
    for plan in Path("export/plans").iterdir():
        lines = plan.read_text().splitlines(keepends=True)
        plan.write_text("".join(random.Random(1).sample(lines, len(lines))))
    Path("bin").mkdir()
    command = shlex.join([sys.executable, str(Path(__file__).with_name("lasting_registers.py"))])
    Path("bin/ascheck").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    Path("bin/ascheck").chmod(0o755)
    variables = {"PATH": f"{Path.cwd()}/bin:{os.environ['PATH']}", "LAUNCHES": f"{Path.cwd()}/launches"}
    finished = spawn("export/run.sh", "-r", "model", env=variables)
    assert finished.status == 0, finished.err
    return set(Path("launches").read_text().split())


@pytest.mark.parametrize("is_mended", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_cases_pass_in_any_order_on_a_spoiled_core_and_put_its_switches_back(ascheck, is_mended):
    assert ascheck("generate", "--api", "Mul,SetHF32Mode", "--cases", 12, "-o", "g.h5").status == 0
    assert ascheck("export", "g.h5", "-o", "export").status == 0
    if not is_mended:
        staging = Path("export/staging.h")
        staging.write_text(re.sub(r"\{ set_ctrl.*\}", "{}", staging.read_text()))
    launches, result = run_shuffled(), ascheck("compare", "g.h5", "export")
    if is_mended:
        assert (result.status, "24 pass" in result.out, launches) == (0, True, {"clean"})
    else:
        assert (result.status, "mismatch" in result.out, "changed" in launches) == (1, True, True)
