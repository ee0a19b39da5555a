"""Marks the tests that the user's list of known failures covers."""

import warnings
from pathlib import Path

import pytest

from golden.verdicts.waivers import read_waivers
from specs import UsageError


def mark_known_failures(path: Path, items: list[pytest.Item]) -> None:
    try:
        waivers = read_waivers(path)
    except UsageError as error:
        pytest.exit(str(error), returncode=2)
    given = [(it, getattr(getattr(it, "callspec", None), "params", {})) for it in items]
    for waiver in waivers:
        matched = [it for it, params in given if "api" in params and waiver.covers(params["target"], params["api"])]
        for item in matched:
            item.add_marker(pytest.mark.xfail(reason=waiver.reason or waiver.place, strict=False))
        if not matched:
            warnings.warn(f"{waiver.place}: '{waiver.pattern}' matches no test", pytest.PytestWarning, stacklevel=1)
