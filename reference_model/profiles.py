"""What one chip showed: for each assumption, the reading that its probes support. docs/profiles.md has the format."""

import hashlib
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from reference_model.text import decoded
from specs import UsageError, get_target
from specs.catalog import shipped
from specs.schema import Basis, Evidence

FORMAT = "ascendc-conformance profile"
FORMAT_VERSION = 1
STATED = "stated"  # the reading that is the assumption itself; the others are the keys of its alternatives
DEVICE = "npu"  # the one mode of run.sh that has a chip behind it
_MAX_BYTES = 1 << 20
_PLACES = {DEVICE: "a device", "model": "the model", "sim": "the vendor's simulator", "cpu": "the vendor's CPU mode"}

Support = Literal["supported", "undecided", "unexplained", "not probed"]


def place_of(mode: str) -> str:
    """What a mode of run.sh runs on."""
    return _PLACES.get(mode, "something that no journal names")


class Reading(Struct, frozen=True, forbid_unknown_fields=True):
    """What the probes say of one assumption. The model takes `reading`, whatever the state."""

    state: Support
    reading: str = STATED
    probes: int = 0
    elements: int = 0  # of those probes, that rest on the assumption
    unexplained: int = 0  # of those elements, that the reading does not give
    also_fits: tuple[str, ...] = ()  # readings that the probes cannot tell from this one
    narrower: tuple[str, ...] = ()  # these fit too, but say more than a few probes can show


class Profile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    target: str
    ran_on: str  # the mode of run.sh, or empty with no journal
    chip: str
    cann: str
    date: str
    goldens: str  # the digest of the file that held the probes
    assumptions: dict[str, Reading]
    digest: str = ""

    def sealed(self) -> "Profile":
        """With the digest of all else, which names the profile and shows any later change."""
        content = msgspec.json.encode(replace(self, digest=""), order="sorted")
        return replace(self, digest=hashlib.sha256(content).hexdigest())

    @property
    def alternatives(self) -> dict[str, str]:
        return {name: it.reading for name, it in self.assumptions.items() if it.reading != STATED}

    def evidence(self, basis: Basis) -> Evidence:
        """Only a device is observed. A published run of another chip counts until this one has been probed."""
        found = self.assumptions.get(basis.name)
        if found is None or found.state == "not probed":
            return basis.evidence_on(self.target)
        return "observed" if found.state == "supported" and self.ran_on == DEVICE else "assumed"

    def __str__(self) -> str:
        if self.ran_on == DEVICE:
            origin = f"{self.chip or 'an unnamed chip'}{f' with CANN {self.cann}' * bool(self.cann)}"
        else:
            origin = f"a run on {place_of(self.ran_on)}, which is no evidence of a chip"
        return f"{self.digest[:12]}, made on {self.date} from {origin}"


def encode_profile(profile: Profile) -> bytes:
    return msgspec.json.format(msgspec.json.encode(profile)) + b"\n"


def load_profile(path: Path, target: str) -> Profile:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read the profile {path}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise UsageError(f"{path} is not a profile: it has more than {_MAX_BYTES} bytes")
    try:
        content = msgspec.json.decode(decoded(data))
    except (msgspec.DecodeError, UsageError, RecursionError) as error:
        raise UsageError(f"the profile {path} is {f'damaged: {error}' if data.strip() else 'empty'}") from None
    return checked_profile(content, target, f"the profile {path}")


def checked_profile(content: Any, target: str, subject: str) -> Profile:
    """The profile in decoded JSON, if it is whole and of this target. `subject` names it in an error."""
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise UsageError(f"{subject} is not one that `ascheck compare --save-profile` wrote")
    if (version := content.get("format_version")) != FORMAT_VERSION:
        raise UsageError(f"{subject} has format version {version!r}; this release reads {FORMAT_VERSION}")
    try:
        profile = msgspec.convert(content, Profile)
    except msgspec.ValidationError as error:
        raise UsageError(f"{subject} is damaged: {error}") from None
    if profile.target != (wanted := get_target(target).name):
        raise UsageError(f"{subject} is of the target {profile.target!r}, so it says nothing of {wanted}")
    for name, it in profile.assumptions.items():
        if name not in shipped().bases:
            raise UsageError(f"{subject} names the assumption {name!r}, which this release does not know")
        if unknown := {it.reading, *it.also_fits, *it.narrower} - {STATED, *shipped().bases[name].alternatives}:
            raise UsageError(f"{subject} names the reading {min(unknown)!r} of {name}, which is not modelled")
    if profile != profile.sealed():
        raise UsageError(f"{subject} is damaged or was edited: its digest does not match its contents")
    return profile
