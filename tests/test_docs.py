"""The manual's examples run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/numerics.md",
        "docs/suite.md",
        "docs/kernels.md",
        "docs/cube.md",
        "docs/softmaxes-and-norms.md",
    ],
)
def test_python_examples(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    assert blocks
    for block in blocks:
        exec(compile(block, page, "exec"), names := {"__name__": "example"})
        for name in [it for it in names if it.startswith("test_")]:
            names[name]()


@pytest.mark.parametrize("page", ["README.md", "docs/temporary-space.md"])
def test_printed_output(page, ascheck):
    shown = re.findall(
        r"^\$ ascheck (?!check )(.*)\n((?:[^$`].*\n)+)", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE
    )
    assert shown
    for arguments, output in shown:
        assert ascheck(*arguments.split()).out == output
