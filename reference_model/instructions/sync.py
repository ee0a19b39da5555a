"""Flags and barriers."""

from reference_model.machine.checks import require_choice
from reference_model.machine.pipes import Flag
from reference_model.machine.site import Site


def _flag(site: Site) -> Flag:
    return Flag(require_choice(site, "event"), site.number("eventID"))


def _set_flag(site: Site) -> None:
    if not site.core.has_path(event := require_choice(site, "event")):
        core = f"a {site.core.kind} core of " * site.target.has_split_cores + site.target.name
        site.report("flag-path", f"{core} has no path for {event}")
    site.core.pipes.set_flag(_flag(site), site.origin)


def _wait_flag(site: Site) -> None:
    site.core.pipes.wait_flag(_flag(site), site.origin)


def _pipe_barrier(site: Site) -> None:
    site.core.pipes.barrier(site.text("pipe").removeprefix("PIPE_"), site.origin)


EXECUTORS = {"SetFlag": _set_flag, "WaitFlag": _wait_flag, "PipeBarrier": _pipe_barrier}
