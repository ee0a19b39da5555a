"""The user's list of failures that are expected: an `API` or `TARGET/API` pattern on each line, and `# a reason`."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from reference_model.text import decoded
from specs import UsageError


@dataclass
class Waiver:
    pattern: str
    reason: str
    place: str  # FILE:LINE
    passed: int = 0  # of the cases that it covers
    waived: list[str] = field(default_factory=list)

    def is_for(self, target: str) -> bool:
        return fnmatchcase(target, self.pattern.rpartition("/")[0] or "*")

    def covers(self, target: str, api: str) -> bool:
        return fnmatchcase(f"{target}/{api}", self.pattern if "/" in self.pattern else f"*/{self.pattern}")

    @property
    def state(self) -> str:
        return "in use" if self.waived else "no longer fails" if self.passed else "covers no case that ran"


def read_waivers(path: Path) -> list[Waiver]:
    try:
        text = decoded(path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    waivers = []
    for number, line in enumerate(text.splitlines(), 1):
        pattern, _, reason = map(str.strip, line.partition("#"))
        if pattern:
            waivers.append(Waiver(pattern, reason, f"{path}:{number}"))
    return waivers
