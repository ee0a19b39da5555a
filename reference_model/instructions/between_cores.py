"""Barriers and flags between cores, and the flush of a core's scalar cache."""

from functools import partial
from typing import Literal

import numpy as np

from reference_model.arithmetic.values import Values
from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.footprints import REPEAT_BYTES, span
from reference_model.execution.plan import MachineCall
from reference_model.instructions.lanes import continuous_mask
from reference_model.instructions.scalars import get_value, set_value
from reference_model.machine.core import Core
from reference_model.machine.memory import BLOCK_BYTES, Region
from reference_model.machine.registers import FULL_MASK
from reference_model.machine.runs import Runs
from reference_model.machine.signals import Blocked, Group, merged
from specs import UsageError, get_dtype

_FLAG_IDS = 16
_ANYONE = -1
_GROUP_BLOCKS = 50  # one for each core that a GroupBarrier may join


def _indices(core: Core, call: BoundCall, kind: str, *, own_block: bool = False) -> tuple[int, ...]:
    device = core.device
    if not own_block and device.blocks > device.blocks_at_once:
        detail = f"the launch has {device.blocks} blocks; {call.target.name} runs {device.blocks_at_once} at once"
        raise BrokenRule("blocks-at-once", detail)
    chosen = device.cores_of(device.block_of(core), kind) if own_block else device.by_kind[kind]
    return tuple(it.index for it in chosen)


def _send(
    core: Core, call: BoundCall, flag: object, pipe: str, senders: tuple[int, ...], receivers: tuple[int, ...]
) -> None:
    core.pipes.signal(pipe, partial(core.device.signals.send, flag, senders, receivers, core.index, call.origin))


def _wait(core: Core, call: BoundCall, flag: object, what: str) -> None:
    if not (is_ready := partial(core.device.signals.is_ready, flag, core.index))():
        raise Blocked(call.origin, what, is_ready)
    core.pipes.hear(core.device.signals.take(flag, core.index, core.pipes.tick()))


def _set_flag(core: Core, call: BoundCall) -> None:
    mode, pipe = call.number("modeId"), call.text("pipe")
    senders = receivers = _indices(core, call, core.kind, own_block=mode != 0)
    if mode == 2:
        receivers = _indices(core, call, "cube" if core.kind == "vector" else "vector", own_block=True)
    _send(core, call, call.number("flagId") % _FLAG_IDS, pipe.removeprefix("PIPE_"), senders, receivers)


def _wait_flag(core: Core, call: BoundCall) -> None:
    flag = call.number("flagId") % _FLAG_IDS
    _wait(core, call, flag, f"cross-core flag {flag}")


def _members(core: Core, call: BoundCall) -> tuple[int, ...]:
    """The cores that software can join: those with a vector unit."""
    return _indices(core, call, "vector" if call.target.has_split_cores else core.kind)


def _start_software(core: Core, call: BoundCall, gm_blocks: int, ub_blocks: int) -> None:
    """Each of the vendor's routines lets every pipe finish, and overwrites its UB."""
    for name, blocks in (("gmWorkspace", gm_blocks), ("ubWorkspace", ub_blocks)):
        if (size := call.places[name].size) < blocks * BLOCK_BYTES:
            raise BrokenRule("sync-space", f"{name} has {size} bytes, and needs {blocks * BLOCK_BYTES}")
    core.pipes.barrier("ALL", call.origin)
    space = span(call.places["ubWorkspace"], ub_blocks * BLOCK_BYTES).region(core)
    core.issue("S", call.origin, [(space, "write")], space.forget)
    core.pipes.barrier("ALL", call.origin)


def _mailbox(core: Core, call: BoundCall, *, wanted_full: bool) -> None:
    members, place = _members(core, call), call.places["gmWorkspace"]
    if core.index not in members:
        return
    slot = len(members) * call.number("eventID") + call.number("blockIdx")
    flag, signals = (place.memory, place.address + slot * BLOCK_BYTES), core.device.signals
    if signals.is_ready(flag, _ANYONE) != wanted_full:
        what = (
            f"{'IBSet' if wanted_full else 'IBWait'} of block {call.number('blockIdx')}, event {call.number('eventID')}"
        )
        raise Blocked(call.origin, what, lambda: signals.is_ready(flag, _ANYONE) == wanted_full)
    _start_software(core, call, slot + 1, 1)
    if wanted_full:
        core.pipes.hear(signals.take(flag, _ANYONE, 0))
    else:
        _send(core, call, flag, "S", (core.index,), (_ANYONE,))


def _leave_mask(core: Core, call: BoundCall, blocks: int) -> None:
    """As the Duplicate does with which the vendor's routine fills these blocks of its UB."""
    registers, dtype = core.registers, call.places["ubWorkspace"].dtype
    if call.target.has_split_cores:
        registers.set("mask", FULL_MASK, call.origin)
        registers.set("counter_mode", False, call.origin)
    else:
        lanes = dtype.elements_in(blocks * BLOCK_BYTES % REPEAT_BYTES or REPEAT_BYTES)
        registers.set("mask", continuous_mask(lanes, dtype), call.origin)


def _in_turn(core: Core, call: BoundCall, *, step: Literal["start", "wait", "pass"]) -> None:
    index, members = core.index, _members(core, call)
    if index not in members:
        return
    if step == "wait":
        _wait(core, call, "turn", "NotifyNextBlock on the core before")
    _start_software(core, call, len(members), len(members) + 1)
    if step == "pass":
        _leave_mask(core, call, len(members) if index == members[-1] else 1)
        _send(core, call, "turn", "S", (index,), (members[(members.index(index) + 1) % len(members)],))
    elif step == "start" and index == members[0]:
        _leave_mask(core, call, len(members))
        _send(core, call, "turn", "S", (index,), (index,))


def _sync_all(core: Core, call: BoundCall) -> None:
    split, software = call.target.has_split_cores, call.overload == "software"
    if not software and not split:
        raise BrokenRule("api-on-target", f"{call.target.name} has only the form of SyncAll that takes workspaces")
    members = _members(core, call)
    if software and core.index not in members:
        return
    if software:
        if call.number("usedCores") > len(members):
            raise BrokenRule("sync-space", f"usedCores is {call.number('usedCores')}; the launch has {len(members)}")
        members = members[: call.number("usedCores") or None]
    elif not call.number("isAIVOnly"):
        # Cube cores relay this one, so without any it never ends.
        members = tuple(range(len(core.device.cores) + (not _indices(core, call, "cube"))))
    if not core.at_barrier:
        if software:
            _start_software(core, call, len(members), len(members))
        core.pipes.barrier("ALL", call.origin)
        if core.index not in members:
            return
        _send(core, call, "SyncAll", "S", members, members)
    core.at_barrier = True
    _wait(core, call, "SyncAll", f"all of {len(members)} cores to reach SyncAll")
    core.at_barrier = False


def _ones(core: Core) -> Region:
    """What a GroupBarrier adds to its counters: the first word of each of the last blocks of UB."""
    memory = core.memory("UB")
    return Region(memory, Runs(memory.size - BLOCK_BYTES * np.arange(_GROUP_BLOCKS, 0, -1), 4))


def _group_barrier(core: Core, call: BoundCall) -> None:
    place, tallies = call.places["groupWorkspace"], core.device.signals.tallies
    arrivals, waits = (tallies[place.memory, place.address, it] for it in ("arrivals", "waits"))
    core.barriers[call.text("name")] = Group(arrivals, waits, call.number("arriveSize"), call.number("waitSize"))
    if core.kind == "vector":
        ones, values = _ones(core), Values(get_dtype("int32_t"), np.ones(_GROUP_BLOCKS, np.int32))
        core.issue("S", call.origin, [(ones, "write")], partial(ones.store, values))


def _group(core: Core, call: BoundCall) -> Group:
    if call.text("barrier") not in core.barriers:
        raise UsageError(f"{call.origin}: '{call.text('barrier')}' is no GroupBarrier of this kernel")
    return core.barriers[call.text("barrier")]


def _meet(core: Core, call: BoundCall, *, arrives: bool) -> None:
    """Each waits for the other group's tally, and then adds to its own."""
    group = _group(core, call)
    if core.kind != "vector" or not _members(core, call):
        return
    own, size = (group.arrivals, group.arrive_size) if arrives else (group.waits, group.wait_size)
    if call.number("index") >= size:
        raise BrokenRule("group-members", f"index is {call.number('index')}; the group has {size} cores")
    other = group.waits if arrives else group.arrivals
    wanted = (group.round - 1) * group.wait_size if arrives else (group.round - group.has_arrived) * group.arrive_size
    if len(other) < wanted:
        raise Blocked(call.origin, f"{wanted} {'waits' if arrives else 'arrivals'}", lambda: len(other) >= wanted)
    core.pipes.hear(merged(other[max(wanted - _GROUP_BLOCKS, 0) : wanted]))
    ones = _ones(core)

    def check() -> None:
        if (ones.read(ones.memory.data).view(np.int32) != 1).any():
            core.report("group-members", f"the kernel has overwritten UB[{ones.start}:]", call.origin)

    core.pipes.order("S", "MTE3", call.origin)
    core.issue("MTE3", call.origin, [(ones, "read")], check)
    core.pipes.signal("MTE3", own.append)
    core.registers.set("atomic", None, call.origin)
    group.round, group.has_arrived = group.round + (arrives or not group.has_arrived), arrives


def _workspace_length(core: Core, call: BoundCall) -> int:
    return 512 * max(_group(core, call).arrive_size, _group(core, call).wait_size)


def _flush(core: Core, call: BoundCall) -> None:
    place = call.places["dst"]
    if "dcciDst" in call.args and call.choice("dcciDst") not in ("CACHELINE_ALL", "CACHELINE_OUT"):
        return  # scalar code reaches UB with no cache in the model
    at = (
        None
        if call.choice("entireType") == "ENTIRE_DATA_CACHE"
        else (span(place, 0).region(core).memory, place.address)
    )
    core.flush_cache(call.origin, at)


MACHINE_CALLS: dict[str, MachineCall] = {
    "SyncAll": _sync_all,
    "GroupBarrier": _group_barrier,
    "Arrive": partial(_meet, arrives=True),
    "Wait": partial(_meet, arrives=False),
    "GetWorkspaceLen": _workspace_length,
    "IBSet": partial(_mailbox, wanted_full=False),
    "IBWait": partial(_mailbox, wanted_full=True),
    "InitDetermineComputeWorkspace": partial(_in_turn, step="start"),
    "WaitPreBlock": partial(_in_turn, step="wait"),
    "NotifyNextBlock": partial(_in_turn, step="pass"),
    "CrossCoreSetFlag": _set_flag,
    "CrossCoreWaitFlag": _wait_flag,
    "DataCacheCleanAndInvalid": _flush,
    "ReadGmByPassDCache": get_value,
    "WriteGmByPassDCache": set_value,
    "DataSyncBarrier": lambda core, call: None,
}
