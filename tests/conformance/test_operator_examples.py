"""The example operators pass, their planted bugs are found, and the manual shows what the command prints."""

import math
import re
import runpy
import shlex
from pathlib import Path

import pytest

from conformance import Operator

ROOT = Path(__file__).parents[2]
SHAPES = {"rms_norm": "(m,n),(n)->(m,n)", "linear": "(m,k),(k,n),(n)->(m,n)"}

pytestmark = pytest.mark.slow


def check(example, *defines):
    reference = runpy.run_path(str(ROOT / "examples" / example / "reference.py"))[example]
    Operator(ROOT / "examples" / example, defines=dict.fromkeys(defines, 1)).check(reference, SHAPES[example])


def test_the_example_with_matmul_passes():
    check("linear")


@pytest.mark.parametrize(
    ("example", "bug", "most_elements", "message"),
    [
        ("rms_norm", "LOST_TAIL", 1, "never written"),
        ("rms_norm", "TOO_LITTLE_WORKSPACE", 10881, r"\[tensor-extent\].*\n.*dst=workspace"),
        ("rms_norm", "MISSING_FLAG", 10881, r"\[pipe-race\]"),
        ("rms_norm", "WRONG_KEY", 10881, "the tiling key is 3, and the kernel has the keys 1, 2"),
        ("linear", "LOST_TAIL", 16, "never written"),
        ("linear", "LAST_CORE_OFFSET", 17, r"y\[16, 0\]"),
        ("linear", "TOO_LITTLE_UB", 16, r"\[memory-capacity\]"),
        ("linear", "TOO_LITTLE_WORKSPACE", 17, r"\[tensor-extent\]"),
        ("linear", "MISSING_FLAG", 16, r"\[pipe-race\]"),
        ("linear", "WRONG_KEY", 1, "relu=True"),
    ],
)
def test_a_planted_bug_is_found_and_shrunk(example, bug, most_elements, message):
    with pytest.raises(AssertionError, match=message) as raised:
        check(example, f"BUG_{bug}")
    first_input = re.match(r"FAILED \w+: \w+\[(.*?)\]", str(raised.value))[1]
    assert math.prod(map(int, first_input.split(","))) <= most_elements


SHOWN = [
    it.groups()
    for page in ("README.md", "docs/operators.md")
    for it in re.finditer(r"(?m)^\$ ascheck (check .*)\n((?:[^$`].*\n)+)", (ROOT / page).read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(("command", "shown"), SHOWN, ids=[it.split()[-1] for it, _ in SHOWN])
def test_the_manual_shows_what_is_printed(command, shown, ascheck, monkeypatch):
    monkeypatch.chdir(ROOT / "examples" / "rms_norm")
    result = ascheck(*shlex.split(command))
    assert result.status == ("BUG_" in command)
    for line in shown.splitlines():
        assert line.removesuffix(" ...") in result.out
