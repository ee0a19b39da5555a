"""The TPipe's pool of event IDs, and the events that connect two positions."""

from reference_model.machine.checks import require_choice
from reference_model.machine.framework import Framework
from reference_model.machine.pipes import Flag
from reference_model.machine.site import Site

# The pipe that fills a block, then the pipe that drains it, by the memories that a queue connects.
_FORWARD_EVENTS = {
    ("GM", "UB"): "MTE2_V",
    ("GM", "L1"): "MTE2_MTE1",
    ("GM", "L0A"): "MTE2_M",
    ("GM", "L0B"): "MTE2_M",
    ("UB", "GM"): "V_MTE3",
    ("UB", "UB"): "MTE2_MTE3",
    ("UB", "L1"): "MTE3_MTE1",
    ("L1", "UB"): "MTE1_V",
    ("L1", "L0A"): "MTE1_M",
    ("L1", "L0B"): "MTE1_M",
    ("L1", "BT"): "MTE1_M",
    ("L1", "FB"): "MTE1_FIX",
    ("L0C", "UB"): "M_V",
    ("L0C", "GM"): "M_FIX",
}


def space_of(site: Site, position: str) -> str:
    # a2 has no CO2 of its own: the name stands for GM there.
    if position == "GM" or (position == "CO2" and position not in site.target.positions):
        return "GM"
    if position not in site.target.positions:
        have = ", ".join(site.target.positions)
        raise site.fatal("queue-position", f"{site.target.name} has no {position}; it has {have}")
    return site.target.positions[position]


def forward_event(site: Site, src: str, dst: str) -> str:
    event = _FORWARD_EVENTS.get((space_of(site, src), space_of(site, dst)))
    if event is None:
        raise site.fatal("queue-position", f"no queue leads from {src} to {dst}")
    return event


def framework_of(site: Site) -> Framework:
    if site.core.framework is None:
        raise site.fatal("one-pipe", "no TPipe is alive")
    return site.core.framework


def _lowest_free(site: Site, event: str) -> int:
    taken = framework_of(site).taken_ids[event]
    for event_id in range(site.target.event_ids):
        if event_id not in taken:
            return event_id
    raise site.fatal("event-ids-exhausted", f"all {site.target.event_ids} IDs of {event} are taken")


def take_flag(site: Site, event: str) -> Flag:
    flag = Flag(event, _lowest_free(site, event))
    framework_of(site).taken_ids[event].add(flag.id)
    return flag


def wait_and_release(site: Site, flag: Flag) -> None:
    site.core.pipes.wait_flag(flag, site.origin)
    framework_of(site).taken_ids[flag.event].discard(flag.id)


def _bound(site: Site, event_id: int) -> int:
    if name := site.text("result"):
        site.core.numbers[name] = event_id
    return event_id


def _alloc(site: Site) -> int:
    return _bound(site, take_flag(site, require_choice(site, "event")).id)


def _fetch(site: Site) -> int:
    return _bound(site, _lowest_free(site, require_choice(site, "event")))


def _release(site: Site) -> None:
    event, event_id = require_choice(site, "event"), site.number("eventID")
    taken = framework_of(site).taken_ids[event]
    if event_id not in taken:
        raise site.fatal("event-id-taken", f"ID {event_id} of {event} is not taken; these are: {sorted(taken)}")
    taken.remove(event_id)


EXECUTORS = {"AllocEventID": _alloc, "FetchEventID": _fetch, "ReleaseEventID": _release}
