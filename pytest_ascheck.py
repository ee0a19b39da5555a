"""The options of `pytest --pyargs conformance.suite`.

Pytest loads this in every project of the environment. So it stands outside our packages and imports
none of them: a project with its own `conformance`, `golden` or `specs` module is left alone.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ascheck", "Ascend C conformance suite")
    group.addoption("--ascend-target", metavar="T", help="910a, 310p, a2 (the default), a SoC name, or all")
    group.addoption("--ascend-examples", type=int, default=20, metavar="N", help="random cases for each test")
    group.addoption("--ascend-backend", default="model", metavar="B", help="model (default), npu:SOC or module:Class")
    group.addoption("--ascend-known-failures", metavar="FILE", help="APIs that are expected to fail, one a line")
