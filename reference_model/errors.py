"""Broken rules: errors that stop a kernel, and warnings that do not."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from reference_model.record import Call
from specs import UsageError
from specs.schema import Rule

# After these errors, running the calls in program order still gives one result that the hardware could give.
ALLOWABLE = (
    "pipe-race",
    "cores-race",
    "cores-overlap",
    "tensor-extent",
    "overlap-in-repeat",
    "cache-line-shared",
    "cache-not-flushed",
    "cache-stale-store",
    "unit-flag-left-set",
)


class Origin(Struct, frozen=True, gc=False):
    """A call, and where it was made: a file and line, or a place in a case."""

    call: Call | None
    where: str

    def __str__(self) -> str:
        return f"{self.call.api} at {self.where}" if self.call else self.where


@dataclass
class Finding:
    """A broken rule. `detail` has the offending value and what is allowed."""

    rule: Rule
    detail: str
    origin: Origin
    count: int = 1

    def __str__(self) -> str:
        code = f" (npu check: {self.rule.npu_check})" if self.rule.npu_check else ""
        times = f" ({self.count} times)" if self.count > 1 else ""
        lines = [f"{self.origin.where}: {self.rule.severity}: [{self.rule.name}]{code} {self.detail}{times}"]
        if self.origin.call:
            lines.append(f"  in {self.origin.call}")
        lines.append(f"  rule ({self.rule.evidence}): {self.rule.statement}")
        return "\n".join(lines)


class RuleError(Exception):
    """A kernel broke a rule. `rule` is its stable id."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
        self.rule = finding.rule.name


class BrokenRule(Exception):
    """A rule after which the call has no meaning at all. The executor says where, and makes a RuleError of it."""

    def __init__(self, rule: str, detail: str) -> None:
        self.rule, self.detail = rule, detail


class Diagnostics:
    """Raises errors and keeps warnings. When surveying, it keeps errors too and lets the run go on."""

    def __init__(self, *, survey: bool = False, allow: Iterable[str] = ()) -> None:
        self._allowed = {allow} if isinstance(allow, str) else set(allow)
        if others := self._allowed - set(ALLOWABLE):
            raise UsageError(f"a run cannot go on past {min(others)}; it can past {', '.join(ALLOWABLE)}")
        self._survey = survey
        self._findings: dict[tuple[str, str], Finding] = {}

    @property
    def findings(self) -> list[Finding]:
        return list(self._findings.values())

    def report(self, rule: Rule, detail: str, origin: Origin) -> None:
        if rule.name in self._allowed:
            rule = replace(rule, severity="warning")
        if rule.severity == "error" and not self._survey:
            raise RuleError(Finding(rule, detail, origin))
        key = (rule.name, origin.where)
        if key in self._findings:
            self._findings[key].count += 1
        else:
            self._findings[key] = Finding(rule, detail, origin)

    def stop_after_errors(self) -> None:
        """Ends a survey that has found an error, where going on would mean nothing."""
        for finding in self._findings.values():
            if finding.rule.severity == "error":
                raise RuleError(finding)
