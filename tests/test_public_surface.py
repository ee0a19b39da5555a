"""A program that was written against a release keeps working, and an editor sees all of `reference_model.ascendc`."""

import ast
import sys
from pathlib import Path

import pytest
from helpers import spawn
from public_surface import DATA, listing

from reference_model import ascendc


@pytest.mark.parametrize("release", ["0.1.0"])
def test_nothing_released_is_gone_and_nothing_more_is_required(release):
    released, today = set((DATA / f"surface-{release}.txt").read_text().splitlines()), listing()
    # A keyword may also be given a position.
    today |= {it.rpartition(" at ")[0] for it in today if " takes " in it}
    assert sorted(it for it in released - today if " requires " not in it) == []
    assert sorted(it for it in today - released if " requires " in it and it.split(" requires ")[0] in released) == []


def test_the_stub_has_exactly_the_public_names():
    names = set()
    for node in ast.parse(Path(ascendc.__file__).with_suffix(".pyi").read_text(encoding="utf-8")).body:
        match node:
            case ast.ImportFrom(names=imported):
                names |= {it.asname for it in imported if it.asname}
            case ast.ClassDef(name=name) | ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]):
                names.add(name)
    assert {it for it in names if not it.startswith("_")} == set(ascendc.__all__)


KERNEL = """
from reference_model import ascendc as a

queue = a.TQue[a.TPosition.VECIN, 2]()
x = queue.AllocTensor[a.half]()
a.Add(x, x, x[16], 16)
a.Adds[a.half, True](x, x, 1.5, 128, 1, a.UnaryRepeatParams(1, 1, 8, 8))
a.Cast(x, a.LocalTensor[a.TensorTrait[float]](), a.RoundMode.CAST_RINT, 8)
a.Add(x, x, 16)  # wrong
a.Addd(x, x, x, 16)  # wrong
a.RoundMode.CAST_UP  # wrong
queue.Enque(x)  # wrong
"""


@pytest.mark.slow
def test_mypy_finds_the_mistakes_of_a_kernel_and_no_others(tmp_path):
    (kernel := tmp_path / "kernel.py").write_text(KERNEL)
    printed = spawn(sys.executable, "-m", "mypy", "--follow-imports=silent", kernel, cwd=DATA.parents[1]).out
    found = [int(it.split(":")[1]) for it in printed.splitlines() if ": error:" in it]
    assert found == [at for at, it in enumerate(KERNEL.splitlines(), 1) if it.endswith("# wrong")], printed
