"""TPipe and TBufPool: who owns which bytes, and what their end waits for."""

from collections.abc import Iterable

from reference_model.errors import Finding, Origin, RuleError
from reference_model.instructions.events import framework_of, space_of, take_flag
from reference_model.instructions.queues import declared_queue, make_fresh
from reference_model.machine.core import Core
from reference_model.machine.framework import Block, Framework, Lease, Pool
from reference_model.machine.memory import whole_blocks
from reference_model.machine.pipes import Flag
from reference_model.machine.site import Site
from specs import UsageError
from specs.catalog import get_rule


def _start(core: Core) -> None:
    core.framework = Framework()
    core.init_soc_state()


def _primed(core: Core) -> list[Flag]:
    """The flags that a TPipe sets for the vendor's Matmul, and waits for at its end."""
    return [Flag(event, it) for event, count in core.spec.primed_flags.items() for it in range(count)]


def _tpipe(site: Site) -> None:
    if site.core.framework is not None:
        raise site.fatal("one-pipe", "a TPipe is already alive")
    _start(site.core)
    for flag in _primed(site.core):
        site.core.pipes.set_flag(take_flag(site, flag.event), site.origin)


def _settle(core: Core, blocks: Iterable[Block], origin: Origin) -> None:
    """Waits for the flags of freed blocks. Their IDs are not given back."""
    for block in blocks:
        if block.lease and block.queue.depth is not None:
            detail = f"this tensor of {block.queue.name} is still held at {origin}"
            raise RuleError(Finding(get_rule("leak"), detail, block.lease.taken))
        if block.backward:
            core.pipes.wait_flag(block.backward, origin)
            block.backward = None


def _empty_pipe(core: Core, origin: Origin) -> None:
    queued = [block for queue in core.queues.values() for block in queue.blocks]
    owned = [*(core.framework.blocks if core.framework else ()), *(b for it in core.pools.values() for b in it.blocks)]
    blocks = dict.fromkeys([*owned, *queued])
    _settle(core, blocks, origin)
    for block in blocks:
        if block.lease:
            block.lease.ended = origin
        block.queue.blocks = []
    for pool in core.pools.values():
        pool.length, pool.blocks = 0, []


def destroy_pipe(core: Core, origin: Origin) -> None:
    if core.framework is not None:
        _empty_pipe(core, origin)
        for flag in _primed(core):
            core.pipes.wait_flag(flag, origin)
        core.pipes.barrier("ALL", origin)
        if core.spec.destroy_flushes_cache:
            core.flush_cache(origin)
        core.framework = None


def _destroy(site: Site) -> None:
    framework_of(site)
    destroy_pipe(site.core, site.origin)


def _reset(site: Site) -> None:
    framework_of(site)
    if not site.text("owner"):
        _empty_pipe(site.core, site.origin)
        return _start(site.core)
    pool = _pool(site, "owner")
    _settle(site.core, pool.blocks, site.origin)
    pool.length, pool.blocks = 0, []
    return None


def _tbuf_pool(site: Site) -> None:
    name, space = site.text("name"), space_of(site, site.text("position"))
    if space not in ("UB", "L1"):
        raise site.fatal("pool-memory", f"{name} lies in {space}; allowed: UB, L1")
    site.core.pools[name] = Pool(name, space, site.number("bufIDSize"))


def _pool(site: Site, argument: str) -> Pool:
    if site.text(argument) not in site.core.pools:
        raise UsageError(f"{site.origin}: '{site.text(argument)}' is no pool of this kernel")
    return site.core.pools[site.text(argument)]


def _live_pool(site: Site, argument: str, space: str) -> Pool:
    pool = _pool(site, argument)
    if not pool.length:
        raise site.fatal("pool-initialised", f"{pool.name} has no memory")
    if pool.space != space:
        raise site.fatal("pool-memory", f"{pool.name} lies in {pool.space}, not in {space}")
    return pool


def _reserve(site: Site, space: str, size: int) -> int:
    """The address of `size` more bytes of the call's owner."""
    if site.text("owner"):
        pool = _live_pool(site, "owner", space)
        if size > (left := pool.start + pool.length - pool.cursor):
            raise site.fatal("pool-capacity", f"{size} bytes are asked of {pool.name}, which has {left} left")
        pool.cursor += size
        return pool.cursor - size
    cursors, capacity = framework_of(site).cursors, site.target.memories[space].size
    if cursors[space] + size > capacity:
        raise site.fatal(
            "memory-capacity", f"{size} bytes are asked of {space}, which has {capacity - cursors[space]} left"
        )
    cursors[space] += size
    return cursors[space] - size


def _length(site: Site) -> int:
    for name in ("len", "num"):
        if name in site.args and site.number(name) < 1:
            raise site.fatal("buffer-size-range", f"{name} is {site.number(name)}; allowed: 1 or more")
    return whole_blocks(site.number("len"))


def _block_table(site: Site, space: str, more: int) -> list[Block]:
    if site.text("owner"):
        pool = _live_pool(site, "owner", space)
        table, rule, limit = pool.blocks, "pool-slots", pool.slots
    else:
        table, rule, limit = framework_of(site).blocks, "block-limit", int(get_rule("block-limit").max)
    if len(table) + more > limit:
        raise site.fatal(rule, f"this makes {len(table) + more} blocks; allowed: {limit}")
    return table


def _init_buffer(site: Site) -> None:
    queue, size = declared_queue(site, is_tbuf=site.call.overload == "buffer"), _length(site)
    count = 1 if queue.depth is None else site.number("num")
    if queue.depth == 0 and site.text("owner"):
        raise site.fatal("pool-in-place", f"{queue.name} has depth 0; allowed in a pool: 1 or more")
    table = _block_table(site, queue.space, count)
    start = _reserve(site, queue.space, count * size)
    queue.blocks, queue.cursor = [Block(queue, start + at * size, size) for at in range(count)], 0
    queue.waiting.clear()
    table += queue.blocks
    for block in queue.blocks:
        if queue.depth is None:
            block.lease = Lease(block, site.origin)
            if not site.text("owner"):  # a TBuf on a shared pool may be meant to see what another left
                make_fresh(site, block, "S")
        elif queue.depth == 0:
            block.forward, block.backward = take_flag(site, queue.forward), take_flag(site, queue.backward)
            site.core.pipes.set_flag(block.backward, site.origin)


def _init_buf_pool(site: Site) -> None:
    pool, length = _pool(site, "bufPool"), _length(site)
    framework_of(site)
    if site.call.overload == "own":
        start = _reserve(site, pool.space, length)
    else:
        shared = _live_pool(site, "shareBuf", pool.space)
        if length > shared.length:
            raise site.fatal("pool-share-length", f"len is {length}; {shared.name} has {shared.length}")
        start, length = shared.start, shared.length
    pool.start, pool.cursor, pool.length = start, start, length


EXECUTORS = {
    "InitSocState": lambda site: site.core.init_soc_state(),
    "TPipe": _tpipe,
    "Destroy": _destroy,
    "Reset": _reset,
    "TBufPool": _tbuf_pool,
    "InitBuffer": _init_buffer,
    "InitBufPool": _init_buf_pool,
}
