"""The TPipe's pool of event IDs, and the events that connect two positions."""

from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import MachineCall
from reference_model.machine.core import Core
from reference_model.machine.framework import Framework
from reference_model.machine.pipes import Flag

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


def space_of(call: BoundCall, position: str) -> str:
    # a2 has no CO2 of its own: the name stands for GM there.
    if position == "GM" or (position == "CO2" and position not in call.target.positions):
        return "GM"
    if position not in call.target.positions:
        have = ", ".join(call.target.positions)
        raise BrokenRule("queue-position", f"{call.target.name} has no {position}; it has {have}")
    return call.target.positions[position]


def forward_event(call: BoundCall, src: str, dst: str) -> str:
    event = _FORWARD_EVENTS.get((space_of(call, src), space_of(call, dst)))
    if event is None:
        raise BrokenRule("queue-position", f"no queue leads from {src} to {dst}")
    return event


def framework_of(core: Core) -> Framework:
    if core.framework is None:
        raise BrokenRule("one-pipe", "no TPipe is alive")
    return core.framework


def _lowest_free(core: Core, call: BoundCall, event: str) -> int:
    taken = framework_of(core).taken_ids[event]
    for event_id in range(call.target.event_ids):
        if event_id not in taken:
            return event_id
    raise BrokenRule("event-ids-exhausted", f"all {call.target.event_ids} IDs of {event} are taken")


def take_flag(core: Core, call: BoundCall, event: str) -> Flag:
    flag = Flag(event, _lowest_free(core, call, event))
    framework_of(core).taken_ids[event].add(flag.id)
    return flag


def wait_and_release(core: Core, call: BoundCall, flag: Flag) -> None:
    core.pipes.wait_flag(flag, call.origin)
    framework_of(core).taken_ids[flag.event].discard(flag.id)


def _bound(core: Core, call: BoundCall, event_id: int) -> int:
    if name := call.text("result"):
        core.numbers[name] = event_id
    return event_id


def _alloc(core: Core, call: BoundCall) -> int:
    return _bound(core, call, take_flag(core, call, call.choice("event")).id)


def _fetch(core: Core, call: BoundCall) -> int:
    return _bound(core, call, _lowest_free(core, call, call.choice("event")))


def _release(core: Core, call: BoundCall) -> None:
    event, event_id = call.choice("event"), call.number("eventID")
    taken = framework_of(core).taken_ids[event]
    if event_id not in taken:
        raise BrokenRule("event-id-taken", f"ID {event_id} of {event} is not taken; these are: {sorted(taken)}")
    taken.remove(event_id)


MACHINE_CALLS: dict[str, MachineCall] = {"AllocEventID": _alloc, "FetchEventID": _fetch, "ReleaseEventID": _release}
