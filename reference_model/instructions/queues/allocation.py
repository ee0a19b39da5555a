"""TPipe and TBufPool: who owns which bytes, and what their end waits for."""

from collections.abc import Iterable

from reference_model.errors import BrokenRule, Finding, Origin, RuleError
from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import MachineCall
from reference_model.instructions.queues.blocks import declared_queue, make_fresh
from reference_model.instructions.sync.events import framework_of, space_of, take_flag
from reference_model.machine.core import Core
from reference_model.machine.framework import Block, Framework, Lease, Pool
from reference_model.machine.memory import whole_blocks
from reference_model.machine.pipes import Flag
from specs import UsageError
from specs.catalog import get_rule


def _start(core: Core, origin: Origin) -> None:
    core.framework = Framework()
    core.init_soc_state(origin)


def _primed(core: Core) -> list[Flag]:
    """The flags that a TPipe sets for the vendor's Matmul, and waits for at its end."""
    return [Flag(event, it) for event, count in core.spec.primed_flags.items() for it in range(count)]


def _tpipe(core: Core, call: BoundCall) -> None:
    if core.framework is not None:
        raise BrokenRule("one-pipe", "a TPipe is already alive")
    _start(core, call.origin)
    for flag in _primed(core):
        core.pipes.set_flag(take_flag(core, call, flag.event), call.origin)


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


def _release_pipe(core: Core, origin: Origin) -> None:
    framework_of(core)
    _empty_pipe(core, origin)
    for flag in _primed(core):
        core.pipes.wait_flag(flag, origin)
    core.framework = None


def destroy_pipe(core: Core, origin: Origin) -> None:
    if core.framework is not None:
        _release_pipe(core, origin)
        core.pipes.barrier("ALL", origin)
        if core.spec.destroy_flushes_cache:
            core.flush_cache(origin)


def _destroy(core: Core, call: BoundCall) -> None:
    framework_of(core)
    destroy_pipe(core, call.origin)


def _reset(core: Core, call: BoundCall) -> None:
    framework_of(core)
    if not call.text("owner"):
        _empty_pipe(core, call.origin)
        return _start(core, call.origin)
    pool = _pool(core, call, "owner")
    _settle(core, pool.blocks, call.origin)
    pool.length, pool.blocks = 0, []
    return None


def _tbuf_pool(core: Core, call: BoundCall) -> None:
    name, space = call.text("name"), space_of(call, call.text("position"))
    if space not in ("UB", "L1"):
        raise BrokenRule("pool-memory", f"{name} lies in {space}; allowed: UB, L1")
    core.pools[name] = Pool(name, space, call.number("bufIDSize"))


def _pool(core: Core, call: BoundCall, argument: str) -> Pool:
    if call.text(argument) not in core.pools:
        raise UsageError(f"{call.origin}: '{call.text(argument)}' is no pool of this kernel")
    return core.pools[call.text(argument)]


def _live_pool(core: Core, call: BoundCall, argument: str, space: str) -> Pool:
    pool = _pool(core, call, argument)
    if not pool.length:
        raise BrokenRule("pool-initialised", f"{pool.name} has no memory")
    if pool.space != space:
        raise BrokenRule("pool-memory", f"{pool.name} lies in {pool.space}, not in {space}")
    return pool


def _reserve(core: Core, call: BoundCall, space: str, size: int) -> int:
    """The address of `size` more bytes of the call's owner."""
    if call.text("owner"):
        pool = _live_pool(core, call, "owner", space)
        if size > (left := pool.start + pool.length - pool.cursor):
            raise BrokenRule("pool-capacity", f"{size} bytes are asked of {pool.name}, which has {left} left")
        pool.cursor += size
        return pool.cursor - size
    cursors, capacity = framework_of(core).cursors, call.target.memories[space].size
    if cursors[space] + size > capacity:
        raise BrokenRule(
            "memory-capacity", f"{size} bytes are asked of {space}, which has {capacity - cursors[space]} left"
        )
    cursors[space] += size
    return cursors[space] - size


def _length(core: Core, call: BoundCall) -> int:
    core.device.diagnostics.stop_after_errors()  # a survey cannot go on with a size that broke its rule
    return whole_blocks(call.number("len"))


def _block_table(core: Core, call: BoundCall, space: str, more: int) -> list[Block]:
    if call.text("owner"):
        pool = _live_pool(core, call, "owner", space)
        table, rule, limit = pool.blocks, "pool-slots", pool.slots
    else:
        table, rule, limit = framework_of(core).blocks, "block-limit", int(get_rule("block-limit").max)
    if len(table) + more > limit:
        raise BrokenRule(rule, f"this makes {len(table) + more} blocks; allowed: {limit}")
    return table


def _init_buffer(core: Core, call: BoundCall) -> None:
    queue, size = declared_queue(core, call, is_tbuf=call.overload == "buffer"), _length(core, call)
    count = 1 if queue.depth is None else call.number("num")
    if queue.depth == 0 and call.text("owner"):
        raise BrokenRule("pool-in-place", f"{queue.name} has depth 0; allowed in a pool: 1 or more")
    if queue.space == "GM":
        return
    table = _block_table(core, call, queue.space, count)
    start = _reserve(core, call, queue.space, count * size)
    queue.blocks, queue.cursor = [Block(queue, start + at * size, size) for at in range(count)], 0
    queue.waiting.clear()
    table += queue.blocks
    for block in queue.blocks:
        if queue.depth is None:
            block.lease = Lease(block, call.origin)
            if not call.text("owner"):  # a TBuf on a shared pool may be meant to see what another left
                make_fresh(core, call, block, "S")
        elif queue.depth == 0:
            block.forward, block.backward = take_flag(core, call, queue.forward), take_flag(core, call, queue.backward)
            core.pipes.set_flag(block.backward, call.origin)


def _init_buf_pool(core: Core, call: BoundCall) -> int:
    pool, length = _pool(core, call, "bufPool"), _length(core, call)
    framework_of(core)
    if call.overload == "own":
        start = _reserve(core, call, pool.space, length)
    else:
        shared = _live_pool(core, call, "shareBuf", pool.space)
        if length > shared.length:
            raise BrokenRule("pool-share-length", f"len is {length}; {shared.name} has {shared.length}")
        start, length = shared.start, shared.length
    pool.start, pool.cursor, pool.length = start, start, length
    return start


def _init_start_handle(core: Core, call: BoundCall) -> None:
    queue = declared_queue(core, call)
    queue.blocks, queue.cursor = [], 0
    queue.waiting.clear()


def _init_handle(core: Core, call: BoundCall) -> None:
    queue, size, start = declared_queue(core, call), _length(core, call), call.number("address")
    pool = _live_pool(core, call, "owner", queue.space)
    if queue.depth == 0:
        raise BrokenRule("pool-in-place", f"{queue.name} has depth 0; allowed in a pool: 1 or more")
    if call.number("slot") >= pool.slots:
        raise BrokenRule("pool-slots", f"this is block {call.number('slot')} of {pool.name}, which has {pool.slots}")
    if not pool.start <= start <= pool.start + pool.length - size:
        detail = f"the block is [{start}:{start + size}]; {pool.name} is [{pool.start}:{pool.start + pool.length}]"
        raise BrokenRule("pool-capacity", detail)
    queue.blocks.append(block := Block(queue, start, size))
    pool.blocks.append(block)
    block.lease = Lease(block, call.origin) if queue.depth is None else None


def _pop_stack_buffer(core: Core, call: BoundCall) -> int:
    """The size in the high half, and the address in the low."""
    if (space := space_of(call, call.text("position"))) != "UB":
        raise UsageError(f"{call.origin}: the rest of {space} is not modelled; that of UB is")
    if not call.lent_bytes:
        raise BrokenRule("memory-capacity", "the TPipe has given out all of UB")
    return call.lent_bytes << 32 | framework_of(core).cursors["UB"]


MACHINE_CALLS: dict[str, MachineCall] = {
    "InitSocState": lambda core, call: core.init_soc_state(call.origin),
    "TPipe": _tpipe,
    "Destroy": _destroy,
    "DestroyWithoutPipeAll": lambda core, call: _release_pipe(core, call.origin),
    "PopStackBuffer": _pop_stack_buffer,
    "InitStartBufHandle": _init_start_handle,
    "InitBufHandle": _init_handle,
    "Reset": _reset,
    "TBufPool": _tbuf_pool,
    "InitBuffer": _init_buffer,
    "InitBufPool": _init_buf_pool,
}
