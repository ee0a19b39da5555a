"""TQue, TQueBind and TBuf. Each call orders one pair of pipes, chosen by the positions alone."""

from reference_model.instructions.events import forward_event, space_of, take_flag, wait_and_release
from reference_model.machine.framework import Binding, Block, Lease, Queue
from reference_model.machine.memory import Region
from reference_model.machine.pipes import Flag
from reference_model.machine.site import Site
from specs import UsageError

# Where the data of a TQue's position comes from, and where it goes.
_ENDS = {
    "VECIN": ("GM", "VECIN"),
    "VECOUT": ("VECOUT", "GM"),
    "VECCALC": ("VECCALC", "VECCALC"),
    "A1": ("GM", "A1"),
    "B1": ("GM", "B1"),
    "C1": ("GM", "C1"),
    "A2": ("A1", "A2"),
    "B2": ("B1", "B2"),
    "C2": ("C1", "C2"),
    "C2PIPE2GM": ("B1", "C2PIPE2GM"),
    "CO1": ("CO1", "CO2"),
    "CO2": ("CO2", "GM"),
}


def _declare(site: Site, src: str, dst: str) -> None:
    event, depth = forward_event(site, src, dst), site.number("depth")
    if depth < 0:
        raise UsageError(f"{site.origin}: a depth cannot be {depth}")
    home = src if space_of(site, dst) == "GM" or (src, dst) == ("CO1", "CO2") else dst
    site.core.queues[site.text("name")] = Queue(site.text("name"), space_of(site, home), depth, event)


def _tque(site: Site) -> None:
    if (position := site.text("position")) not in _ENDS:
        raise site.fatal("queue-position", f"the position is {position}; allowed: {', '.join(_ENDS)}")
    _declare(site, *_ENDS[position])


def _tque_bind(site: Site) -> None:
    _declare(site, site.text("srcPosition"), site.text("dstPosition"))


def _tbuf(site: Site) -> None:
    if (space := space_of(site, site.text("position"))) == "GM":
        raise site.fatal("queue-position", "a TBuf cannot lie in GM")
    site.core.queues[site.text("name")] = Queue(site.text("name"), space)


def declared_queue(site: Site, *, is_tbuf: bool) -> Queue:
    queue = site.core.queues.get(site.text("que"))
    if queue is None or (queue.depth is None) != is_tbuf:
        raise UsageError(f"{site.origin}: '{site.text('que')}' is no {'TBuf' if is_tbuf else 'queue'} of this kernel")
    return queue


def _queue(site: Site, *, in_place: bool | None = None, is_tbuf: bool = False) -> Queue:
    """`in_place` is what the call's form needs of the queue; None if either will do."""
    queue = declared_queue(site, is_tbuf=is_tbuf)
    if in_place is not None and in_place != (queue.depth == 0):
        needs = "depth 0" if in_place else "a depth of 1 or more"
        raise site.fatal("queue-form", f"{queue.name} has depth {queue.depth}; this form needs {needs}")
    if not queue.blocks:
        raise site.fatal("queue-initialised", f"{queue.name} has no memory")
    return queue


def _block(site: Site, queue: Queue, rule_if_ended: str) -> Block:
    lease = site.binding(site.text("tensor")).lease
    if lease.block.queue is not queue:
        raise site.fatal("wrong-queue", f"the tensor came from {lease.block.queue.name}, not {queue.name}")
    if lease.ended:
        raise site.fatal(rule_if_ended, f"the tensor of {queue.name} was given back by {lease.ended}")
    return lease.block


def _bind(site: Site, block: Block) -> int:
    assert block.lease is not None
    site.core.tensors[site.text("result")] = Binding(block.lease, block.address, block.size)
    return block.size


def make_fresh(site: Site, block: Block, pipe: str) -> None:
    """A new tensor holds arbitrary data, so what its block still holds counts as never written."""
    region = Region(site.core.memory(block.queue.space), slice(block.address, block.address + block.size))
    site.issue(region.disown, pipe=pipe)


def _alloc_tensor(site: Site) -> int:
    queue = _queue(site, in_place=site.call.overload == "in-place")
    in_turn = queue.blocks[queue.cursor :] + queue.blocks[: queue.cursor]
    block = next((it for it in in_turn if it.lease is None), None)
    if block is None:
        held = "; ".join(str(it.lease.taken) for it in in_turn if it.lease)
        raise site.fatal("no-free-block", f"scalar code waits for a block of {queue.name}, and all are held: {held}")
    queue.cursor = (queue.blocks.index(block) + 1) % len(queue.blocks)
    block.lease = Lease(block, site.origin)
    if block.backward and queue.depth == 0:
        site.core.pipes.wait_flag(block.backward, site.origin)
    elif block.backward:
        wait_and_release(site, block.backward)
        block.backward = None
    make_fresh(site, block, queue.forward.split("_")[0])
    return _bind(site, block)


def _event(site: Site, queue: Queue) -> str:
    if site.call.overload != "positions":
        return queue.forward
    return forward_event(site, site.text("srcPosition"), site.text("dstPosition"))


def _enque(site: Site) -> None:
    queue = _queue(site, in_place=False if site.call.overload == "positions" else None)
    block = _block(site, queue, "use-after-free")
    if block.queued:
        raise site.fatal("block-state", f"the tensor already waits in {queue.name}")
    if queue.depth:
        if len(queue.waiting) == queue.depth:
            raise site.fatal("queue-full", f"{queue.name} already holds {queue.depth}, which is its depth")
        queue.waiting.append(block)
        block.forward = take_flag(site, _event(site, queue))
    assert block.forward is not None
    block.queued = True
    site.core.pipes.set_flag(block.forward, site.origin)


def _deque(site: Site) -> int:
    queue = _queue(site, in_place=site.call.overload == "in-place")
    if queue.depth == 0:
        block = _block(site, queue, "use-after-free")
        assert block.forward is not None
        site.core.pipes.wait_flag(block.forward, site.origin)
        block.queued = False
        return block.size
    if not queue.waiting:
        raise site.fatal("queue-empty", f"{queue.name} is empty")
    block = queue.waiting.popleft()
    assert block.forward is not None
    wait_and_release(site, Flag(_event(site, queue), block.forward.id))
    block.forward, block.queued = None, False
    if block.lease is None:
        raise site.fatal("use-after-free", f"the tensor was given back while it waited in {queue.name}")
    return _bind(site, block)


def _free_tensor(site: Site) -> None:
    queue = _queue(site)
    block = _block(site, queue, "double-free")
    assert block.lease is not None
    block.lease.ended, block.lease, block.queued = site.origin, None, False
    if queue.depth:
        block.backward = take_flag(site, queue.backward)
    assert block.backward is not None
    site.core.pipes.set_flag(block.backward, site.origin)


def _free_all_event(site: Site) -> None:
    for block in _queue(site, in_place=False).blocks:
        if block.backward:
            wait_and_release(site, block.backward)
            block.backward = None


def _get(site: Site) -> int:
    (block,) = _queue(site, is_tbuf=True).blocks
    if site.call.overload == "whole":
        return _bind(site, block)
    size, offset = site.number("len"), site.number("offset")
    if offset % 32:
        raise site.fatal("operand-alignment", f"the offset is {offset}; allowed: multiples of 32")
    if not 0 <= offset <= offset + size <= block.size:
        raise site.fatal("tensor-extent", f"bytes {offset} to {offset + size} of {block.queue.name}, of {block.size}")
    assert block.lease is not None
    site.core.tensors[site.text("result")] = Binding(block.lease, block.address + offset, size)
    return size


def _vacant(site: Site) -> bool:
    queue = _queue(site, in_place=False)
    return len(queue.waiting) != queue.depth


EXECUTORS = {
    "TQue": _tque,
    "TQueBind": _tque_bind,
    "TBuf": _tbuf,
    "AllocTensor": _alloc_tensor,
    "EnQue": _enque,
    "DeQue": _deque,
    "FreeTensor": _free_tensor,
    "FreeAllEvent": _free_all_event,
    "Get": _get,
    "HasTensorInQue": lambda site: bool(_queue(site, in_place=False).waiting),
    "GetTensorCountInQue": lambda site: len(_queue(site, in_place=False).waiting),
    "VacantInQue": _vacant,
    "HasIdleBuffer": lambda site: any(it.lease is None for it in _queue(site, in_place=False).blocks),
}
