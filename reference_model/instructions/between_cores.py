"""Barriers and flags between cores, and the flush of a core's scalar cache."""

from functools import partial

from reference_model.instructions.addressing import span
from reference_model.machine.checks import require_choice
from reference_model.machine.core import Core
from reference_model.machine.memory import BLOCK_BYTES
from reference_model.machine.signals import Blocked
from reference_model.machine.site import Site

_FLAG_IDS = 16


def _indices(core: Core, kind: str, *, own_block: bool = False) -> tuple[int, ...]:
    device = core.device
    chosen = (it for it in device.cores if it.kind == kind)
    return tuple(it.index for it in chosen if not own_block or device.block_of(it) == device.block_of(core))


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
    senders = receivers = _indices(core, core.kind, own_block=mode != 0)
    if mode == 2:
        receivers = _indices(core, "cube" if core.kind == "vector" else "vector", own_block=True)
    _send(site, site.number("flagId") % _FLAG_IDS, pipe.removeprefix("PIPE_"), senders, receivers)


def _wait_flag(site: Site) -> None:
    flag = site.number("flagId") % _FLAG_IDS
    _wait(site, flag, f"cross-core flag {flag}")


def _software_members(site: Site, vectors: tuple[int, ...]) -> tuple[int, ...]:
    count = site.number("usedCores") or len(vectors)
    if not 0 < count <= len(vectors):
        raise site.fatal("sync-space", f"usedCores is {count}; the launch has {len(vectors)}")
    for name, place in site.places.items():
        if place.size < count * BLOCK_BYTES:
            raise site.fatal("sync-space", f"{name} has {place.size} bytes; {count} cores need {count * BLOCK_BYTES}")
    return vectors[:count]


def _sync_all(site: Site) -> None:
    core, split, software = site.core, site.target.has_split_cores, site.call.overload == "software"
    if not software and not split:
        raise site.fatal("api-on-target", f"{site.target.name} has only the form of SyncAll that takes workspaces")
    members = _indices(core, "vector" if split else core.kind)
    if software and core.index not in members:
        return
    if software:
        members = _software_members(site, members)
    elif not site.number("isAIVOnly"):
        # Cube cores relay this one, so without any it never ends.
        members = tuple(range(len(core.device.cores) + (not _indices(core, "cube"))))
    if not core.at_barrier:
        core.pipes.barrier("ALL", site.origin)
        if software:
            space = span(site, site.places["ubWorkspace"], len(members) * BLOCK_BYTES)
            site.issue(space.forget, (space, "write"), pipe="S")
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
    core.device.caches.flush(core.index, core.pipes.tick(), at)
    site.issue(partial(core.device.caches.drop, core.index, at), pipe="S")


EXECUTORS = {
    "SyncAll": _sync_all,
    "CrossCoreSetFlag": _set_flag,
    "CrossCoreWaitFlag": _wait_flag,
    "DataCacheCleanAndInvalid": _flush,
}
