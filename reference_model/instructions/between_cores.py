"""Barriers and flags between cores, and the flush of a core's scalar cache."""

from functools import partial

from reference_model.instructions.addressing import span
from reference_model.instructions.lanes import REPEAT_BYTES, continuous_mask
from reference_model.machine.checks import require_choice
from reference_model.machine.core import FULL_MASK
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.signals import Blocked
from reference_model.machine.site import Site

_FLAG_IDS = 16
_ANYONE = -1


def _indices(site: Site, kind: str, *, own_block: bool = False) -> tuple[int, ...]:
    device = site.core.device
    if not own_block and device.blocks > device.blocks_at_once:
        detail = f"the launch has {device.blocks} blocks; {site.target.name} runs {device.blocks_at_once} at once"
        raise site.fatal("blocks-at-once", detail)
    chosen = device.cores_of(device.block_of(site.core), kind) if own_block else device.by_kind[kind]
    return tuple(it.index for it in chosen)


def _send(site: Site, flag: object, pipe: str, senders: tuple[int, ...], receivers: tuple[int, ...]) -> None:
    core = site.core
    core.pipes.signal(pipe, partial(core.device.signals.send, flag, senders, receivers, core.index, site.origin))


def _wait(site: Site, flag: object, what: str) -> None:
    core = site.core
    if not (is_ready := partial(core.device.signals.is_ready, flag, core.index))():
        raise Blocked(site.origin, what, is_ready)
    core.pipes.hear(core.device.signals.take(flag, core.index, core.pipes.tick()))


def _set_flag(site: Site) -> None:
    core, mode, pipe = site.core, site.number("modeId"), site.text("pipe")
    if mode > 2 or pipe not in site.api.parameters["pipe"].choices:
        raise site.fatal("cross-flag-mode", f"modeId is {mode} and pipe is {pipe}")
    senders = receivers = _indices(site, core.kind, own_block=mode != 0)
    if mode == 2:
        receivers = _indices(site, "cube" if core.kind == "vector" else "vector", own_block=True)
    _send(site, site.number("flagId") % _FLAG_IDS, pipe.removeprefix("PIPE_"), senders, receivers)


def _wait_flag(site: Site) -> None:
    flag = site.number("flagId") % _FLAG_IDS
    _wait(site, flag, f"cross-core flag {flag}")


def _members(site: Site) -> tuple[int, ...]:
    """The cores that software can join: those with a vector unit."""
    return _indices(site, "vector" if site.target.has_split_cores else site.core.kind)


def _start_software(site: Site, gm_blocks: int, ub_blocks: int) -> None:
    """Each of the vendor's routines lets every pipe finish, and overwrites its UB."""
    for name, blocks in (("gmWorkspace", gm_blocks), ("ubWorkspace", ub_blocks)):
        if (size := site.places[name].size) < blocks * BLOCK_BYTES:
            raise site.fatal("sync-space", f"{name} has {size} bytes, and needs {blocks * BLOCK_BYTES}")
    site.core.pipes.barrier("ALL", site.origin)
    space = span(site, site.places["ubWorkspace"], ub_blocks * BLOCK_BYTES)
    site.issue(space.forget, (space, "write"), pipe="S")
    site.core.pipes.barrier("ALL", site.origin)


def _mailbox(site: Site) -> None:
    core, members, place = site.core, _members(site), site.places["gmWorkspace"]
    if core.index not in members:
        return
    if min(site.number("eventID"), site.number("blockIdx")) < 0:
        raise site.fatal("sync-space", "blockIdx or eventID is negative")
    slot = len(members) * site.number("eventID") + site.number("blockIdx")
    flag, signals = (place.memory, place.address + slot * BLOCK_BYTES), core.device.signals
    wanted_full = site.api.name == "IBWait"
    if signals.is_ready(flag, _ANYONE) != wanted_full:
        what = (
            f"{'IBSet' if wanted_full else 'IBWait'} of block {site.number('blockIdx')}, event {site.number('eventID')}"
        )
        raise Blocked(site.origin, what, lambda: signals.is_ready(flag, _ANYONE) == wanted_full)
    _start_software(site, slot + 1, 1)
    if wanted_full:
        core.pipes.hear(signals.take(flag, _ANYONE, 0))
    else:
        _send(site, flag, "S", (core.index,), (_ANYONE,))


def _leave_mask(site: Site, blocks: int) -> None:
    """As the Duplicate does with which the vendor's routine fills these blocks of its UB."""
    registers, dtype = site.core.registers, site.places["ubWorkspace"].dtype
    if site.target.has_split_cores:
        registers.mask, registers.counter_mode = FULL_MASK, None
    else:
        registers.mask = continuous_mask(dtype.elements_in(blocks * BLOCK_BYTES % REPEAT_BYTES or REPEAT_BYTES), dtype)


def _in_turn(site: Site) -> None:
    index, members = site.core.index, _members(site)
    if index not in members:
        return
    if site.api.name == "WaitPreBlock":
        _wait(site, "turn", "NotifyNextBlock on the core before")
    _start_software(site, len(members), len(members) + 1)
    if site.api.name == "NotifyNextBlock":
        _leave_mask(site, len(members) if index == members[-1] else 1)
        _send(site, "turn", "S", (index,), (members[(members.index(index) + 1) % len(members)],))
    elif site.api.name != "WaitPreBlock" and index == members[0]:
        _leave_mask(site, len(members))
        _send(site, "turn", "S", (index,), (index,))


def _sync_all(site: Site) -> None:
    core, split, software = site.core, site.target.has_split_cores, site.call.overload == "software"
    if not software and not split:
        raise site.fatal("api-on-target", f"{site.target.name} has only the form of SyncAll that takes workspaces")
    members = _members(site)
    if software and core.index not in members:
        return
    if software:
        if not 0 <= site.number("usedCores") <= len(members):
            raise site.fatal("sync-space", f"usedCores is {site.number('usedCores')}; the launch has {len(members)}")
        members = members[: site.number("usedCores") or None]
    elif not site.number("isAIVOnly"):
        # Cube cores relay this one, so without any it never ends.
        members = tuple(range(len(core.device.cores) + (not _indices(site, "cube"))))
    if not core.at_barrier:
        if software:
            _start_software(site, len(members), len(members))
        core.pipes.barrier("ALL", site.origin)
        if core.index not in members:
            return
        _send(site, "SyncAll", "S", members, members)
    core.at_barrier = True
    _wait(site, "SyncAll", f"all of {len(members)} cores to reach SyncAll")
    core.at_barrier = False


def _flush(site: Site) -> None:
    core, place = site.core, site.places["dst"]
    if "dcciDst" in site.args and require_choice(site, "dcciDst") not in ("CACHELINE_ALL", "CACHELINE_OUT"):
        return  # scalar code reaches UB with no cache in the model
    at = None if require_choice(site, "entireType") == "ENTIRE_DATA_CACHE" else (place.memory, place.address)
    core.flush_cache(site.origin, at)


EXECUTORS = {
    "SyncAll": _sync_all,
    **dict.fromkeys(("IBSet", "IBWait"), _mailbox),
    **dict.fromkeys(("InitDetermineComputeWorkspace", "WaitPreBlock", "NotifyNextBlock"), _in_turn),
    "CrossCoreSetFlag": _set_flag,
    "CrossCoreWaitFlag": _wait_flag,
    "DataCacheCleanAndInvalid": _flush,
}
