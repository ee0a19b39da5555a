"""The user's list of failures that are expected: one `API` or `TARGET/API` pattern on each line."""

import warnings
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from reference_model.text import decoded


def mark_known_failures(path: Path, items: list[pytest.Item]) -> None:
    try:
        raw = path.read_bytes()
    except OSError as error:
        pytest.exit(f"cannot read {path}: {error.strerror}", returncode=2)
    given = ((it, getattr(getattr(it, "callspec", None), "params", {})) for it in items)
    tests = [(it, f"{params['target']}/{params['api']}") for it, params in given if "api" in params]
    for number, line in enumerate(decoded(raw).splitlines(), 1):
        pattern, _, reason = map(str.strip, line.partition("#"))
        if not pattern:
            continue
        matched = [it for it, name in tests if fnmatchcase(name, pattern if "/" in pattern else f"*/{pattern}")]
        for item in matched:
            item.add_marker(pytest.mark.xfail(reason=reason or f"{path}:{number}", strict=False))
        if not matched:
            warnings.warn(f"{path}:{number}: '{pattern}' matches no test", pytest.PytestWarning, stacklevel=1)
