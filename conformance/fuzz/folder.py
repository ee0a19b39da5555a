"""A campaign's folder: its state, which is replaced in one step, and its findings."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct, field

from conformance.fuzz.batches import Settings
from conformance.fuzz.steering import Progress
from golden.files import write_file
from specs import UsageError

FORMAT_VERSION = 1
STATE = "campaign.json"
FINDINGS = "findings"
_LOCK = "campaign.lock"


class Finding(Struct):
    """Failures that seem to have one cause, and the file with the first of them, shrunk."""

    name: str
    api: str
    kind: str
    marks: list[str]
    detail: str
    first_case: int
    seen_in: list[str]
    count: int = 0
    symptoms: list[str] = field(default_factory=list)  # these two as in Signs, of all its failures
    bases: dict[str, float] = field(default_factory=dict)


class State(Struct):
    format_version: int
    settings: Settings
    batches: int = field(default=0, name="shares")
    cases: int = 0
    judged: int = 0  # elements
    seconds: float = 0
    counts: dict[str, int] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    progress: dict[str, Progress] = field(default_factory=dict, name="trails")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Holds the folder. The system drops the lock when the process ends, however it ends."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file; a campaign needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not any((folder / it).exists() for it in (_LOCK, STATE)):
        raise UsageError(f"{folder} holds files that are no campaign's; give a new or empty folder")
    with (folder / _LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"{folder} is busy: another campaign is running in it") from None
        (folder / FINDINGS).mkdir(exist_ok=True)
        for left_by_a_kill in (*folder.glob(".*.partial"), *folder.glob(f"{FINDINGS}/.*.partial")):
            left_by_a_kill.unlink()
        yield


def load(folder: Path, settings: Settings) -> State:
    path = folder / STATE
    if not path.exists():
        if any((folder / FINDINGS).iterdir()):
            raise UsageError(f"{folder} has findings but no {STATE}, so it cannot be resumed; give a new folder")
        return State(FORMAT_VERSION, settings)
    try:
        content = msgspec.json.decode(path.read_bytes(), type=dict[str, object])
        if (version := content.get("format_version")) != FORMAT_VERSION:
            raise UsageError(f"{path} has format version {version}; this release reads {FORMAT_VERSION}")
        state = msgspec.convert(content, State)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is damaged ({error}). Its findings still replay; give a new folder") from None
    for name, old in msgspec.structs.asdict(state.settings).items():
        if name != "timeout" and old != (new := getattr(settings, name)):
            old, new = (
                ", ".join(it) or "all" if isinstance(it, tuple) else "none" if it is None else it for it in (old, new)
            )
            raise UsageError(f"{folder} holds a campaign with {name} {old}, not {new}; give that, or a new folder")
    state.settings = settings
    return state


def save(folder: Path, state: State) -> None:
    write_file(folder / STATE, msgspec.json.encode(state))
