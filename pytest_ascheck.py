"""The options of `pytest --pyargs conformance.suite`.

Pytest loads this in every project of the environment. So it stands outside our packages and imports
none of them: a project with its own `conformance`, `golden` or `specs` module is left alone.
"""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest import TerminalReporter  # noqa: PT013 (new in pytest 8.4)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ascheck", "Ascend C conformance suite")
    group.addoption("--ascend-target", metavar="T", help="910a, 310p, a2 (the default), a SoC name, or all")
    group.addoption("--ascend-examples", type=int, default=20, metavar="N", help="random cases for each test")
    group.addoption("--ascend-backend", default="model", metavar="B", help="model (default), npu:SOC or module:Class")
    group.addoption("--ascend-known-failures", metavar="FILE", help="APIs that are expected to fail, one a line")
    group.addoption("--ascend-profile", metavar="CHIP.json", help="judge the backend by this chip's readings")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("--ascend-backend") != "model" and not hasattr(config, "workerinput"):
        config.pluginmanager.register(JudgedElements())


class JudgedElements:
    """Fails a run in which the backend was never judged. Reports carry the counts, so that xdist passes them on."""

    def __init__(self) -> None:
        self._elements = 0
        self._skipped = self._asked = self._tested = self._others_ran = False

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._skipped |= report.skipped
        if report.when == "call":
            counts = [it for name, it in report.user_properties if name == "judged_elements" and isinstance(it, int)]
            ran = not report.skipped or hasattr(report, "wasxfail")
            self._elements += sum(counts)
            self._asked |= bool(counts)
            self._tested |= ran and bool(counts)
            self._others_ran |= ran and not counts

    def _is_untested(self) -> bool:
        return self._skipped and not self._tested and (self._asked or not self._others_ran)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.OK and self._is_untested():
            session.exitstatus = 2

    def pytest_terminal_summary(self, terminalreporter: "TerminalReporter") -> None:
        untested = "; every test of the backend was skipped, so nothing was tested" * self._is_untested()
        terminalreporter.write_line(f"{self._elements} elements judged{untested}")
