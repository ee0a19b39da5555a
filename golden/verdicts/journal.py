"""Reads the journal that run.sh keeps: a heading, and then a line `WORD SUBJECT DETAIL` for each event."""

import re
from dataclasses import dataclass, field

from reference_model.text import decoded
from specs import UsageError

NAME = "journal.txt"


@dataclass
class Journal:
    """`states` has the last word on each case, and its detail.

    `lists_cases` says that every case that ran is named, as by run.sh. A user's own harness may note its faults alone.
    """

    ran_on: str = ""
    mode: str = ""  # of run.sh
    chip: str = ""
    cann: str = ""
    states: dict[str, tuple[str, str]] = field(default_factory=dict)
    lists_cases: bool = False


def read_journal(data: bytes, digest: str) -> Journal:
    heading, *lines = decoded(data).strip().split("\n")
    words = heading.split()
    if len(words) < 2 or words[0] != "export":
        cause = "does not begin with the line `export DIGEST`" if words else "is empty"
        raise UsageError(f"{NAME} {cause}, so it cannot tell which results belong to the run")
    if words[1] != digest:
        raise UsageError("the journal is from an export of another golden file; its digest differs")
    journal, about_run = Journal(), {}
    for found in filter(None, (re.match(r"\s*(\S+)\s+(\S+)(.*)", it) for it in lines)):
        word, subject, detail = found.groups()
        journal.lists_cases |= word in ("setup", "start", "done", "not-built")
        if word in ("setup", "host", "chip", "kernel"):
            about_run[word] = f"{subject}{detail}".strip()
        else:
            journal.states[subject] = word, detail.strip()
    parts = [" ".join(words[2:]), about_run.get("setup", "").removeprefix("device 0").strip(", ")]
    if (chip := about_run.get("chip")) and chip not in words and "model" not in words:
        parts.append(f"a chip that calls itself {chip}")
    journal.ran_on = ", ".join(filter(None, parts))
    place, _, journal.cann = (it.strip() for it in parts[0].partition("with CANN"))
    journal.mode, _, soc = place.partition(" ")
    journal.chip = "" if journal.mode == "model" else chip or soc
    return journal
