"""Waits for other cores. `Core.signals` counts what each core has sent and taken."""

from conformance.oracles.core import Core, Step, Steps, Wait, nothing


def _count(core: Core, *key: object) -> int:
    core.signals[key] += 1
    return core.signals[key]


def _of_kind(core: Core, kind: str, *, own_block: bool = False) -> list[Core]:
    kinds = {name: [it for it in core.peers if it.kind == name] for name in ("vector", "cube")}
    blocks = len(kinds["cube"] or kinds["vector"])
    block = {it: at * blocks // len(cores) for cores in kinds.values() for at, it in enumerate(cores)}
    return [it for it in kinds[kind] if not own_block or block[it] == block[core]]


def _members(core: Core) -> list[Core]:
    """Those that the vendor's routines join."""
    return _of_kind(core, "vector" if core.target.has_split_cores else core.kind)


def _sync_all(core: Core, call: Step) -> Wait | None:
    members = core.peers if call.overload == "hardware" and not call.isAIVOnly else _members(core)
    if core not in (members := members[: call.get("usedCores") or None]):
        return None
    turn = _count(core, core, len(members))
    return lambda: all(core.signals[it, len(members)] >= turn for it in members)


def _set_flag(core: Core, call: Step) -> None:
    """The receivers get one signal when every sender has sent one."""
    senders = receivers = _of_kind(core, core.kind, own_block=call.modeId != 0)
    if call.modeId == 2:
        receivers = _of_kind(core, "cube" if core.kind == "vector" else "vector", own_block=True)
    turn = _count(core, core, call.modeId, call.flagId % 16)
    for receiver in receivers * all(core.signals[it, call.modeId, call.flagId % 16] >= turn for it in senders):
        _count(core, "sent", receiver, call.flagId % 16)


def _take(core: Core, *flag: object, given: bool = False) -> Wait:
    turn = _count(core, "taken", *flag)
    return lambda: core.signals["sent", *flag] + given >= turn


def _send(core: Core, *flag: object) -> None:
    _count(core, "sent", *flag)


def _notify(core: Core, call: Step) -> None:
    if core in (members := _members(core)):
        _send(core, members[(members.index(core) + 1) % len(members)])


def _wait_turn(core: Core, call: Step) -> Wait | None:
    return _take(core, core, given=core is members[0]) if core in (members := _members(core)) else None


def _wait_for_group(core: Core, call: Step) -> Wait:
    """Each core arrives and waits once in a round."""
    made, turn = core.names[call.barrier], _count(core, core, call.barrier, "waits")
    return lambda: core.signals["sent", made.groupWorkspace, turn] >= made.arriveSize


def _arrive(core: Core, call: Step) -> None:
    _send(core, core.names[call.barrier].groupWorkspace, _count(core, core, call.barrier, "arrivals"))


STEPS: Steps = {
    "GroupBarrier": lambda core, call: core.names.update({call.name: call}),
    "Arrive": _arrive,
    "Wait": _wait_for_group,
    "GetWorkspaceLen": nothing,
    "SyncAll": _sync_all,
    "CrossCoreSetFlag": _set_flag,
    "CrossCoreWaitFlag": lambda core, call: _take(core, core, call.flagId % 16),
    "IBSet": lambda core, call: _send(core, call.blockIdx, call.eventID) if core in _members(core) else None,
    "IBWait": lambda core, call: _take(core, call.blockIdx, call.eventID) if core in _members(core) else None,
    "NotifyNextBlock": _notify,
    "WaitPreBlock": _wait_turn,
    **dict.fromkeys(("InitDetermineComputeWorkspace", "DataCacheCleanAndInvalid"), nothing),
}
