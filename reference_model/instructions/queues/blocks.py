"""TQue, TQueBind and TBuf. Each call orders one pair of pipes, chosen by the positions alone."""

from reference_model.errors import BrokenRule
from reference_model.execution.binding import BoundCall
from reference_model.execution.plan import MachineCall
from reference_model.instructions.sync.events import forward_event, space_of, take_flag, wait_and_release
from reference_model.machine.core import Core
from reference_model.machine.framework import Binding, Block, Lease, Queue
from reference_model.machine.memory import Region
from reference_model.machine.pipes import Flag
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


def _declare(core: Core, call: BoundCall, src: str, dst: str) -> None:
    event, depth = forward_event(call, src, dst), call.number("depth")
    if depth < 0:
        raise UsageError(f"{call.origin}: a depth cannot be {depth}")
    home = src if space_of(call, dst) == "GM" or (src, dst) == ("CO1", "CO2") else dst
    core.queues[call.text("name")] = Queue(call.text("name"), space_of(call, home), depth, event)


def _tque(core: Core, call: BoundCall) -> None:
    if (position := call.text("position")) not in _ENDS:
        raise BrokenRule("queue-position", f"the position is {position}; allowed: {', '.join(_ENDS)}")
    if space_of(call, position) == "GM":  # the vendor's code takes such a queue, as long as nothing uses it
        core.queues[call.text("name")] = Queue(call.text("name"), "GM", call.number("depth"))
    else:
        _declare(core, call, *_ENDS[position])


def _tque_bind(core: Core, call: BoundCall) -> None:
    _declare(core, call, call.text("srcPosition"), call.text("dstPosition"))


def _tbuf(core: Core, call: BoundCall) -> None:
    if (space := space_of(call, call.text("position"))) == "GM":
        raise BrokenRule("queue-position", "a TBuf cannot lie in GM")
    core.queues[call.text("name")] = Queue(call.text("name"), space)


def declared_queue(core: Core, call: BoundCall, *, is_tbuf: bool | None = None) -> Queue:
    queue = core.queues.get(call.text("que"))
    if queue is None or is_tbuf not in (None, queue.depth is None):
        raise UsageError(f"{call.origin}: '{call.text('que')}' is no {'TBuf' if is_tbuf else 'queue'} of this kernel")
    return queue


def _queue(core: Core, call: BoundCall, *, in_place: bool | None = None, is_tbuf: bool = False) -> Queue:
    """`in_place` is what the call's form needs of the queue; None if either will do."""
    queue = declared_queue(core, call, is_tbuf=is_tbuf)
    if queue.space == "GM":
        raise BrokenRule("queue-position", f"{queue.name} cannot be used: on {call.target.name} its position is GM")
    if in_place is not None and in_place != (queue.depth == 0):
        needs = "depth 0" if in_place else "a depth of 1 or more"
        raise BrokenRule("queue-form", f"{queue.name} has depth {queue.depth}; this form needs {needs}")
    if not queue.blocks:
        raise BrokenRule("queue-initialised", f"{queue.name} has no memory")
    return queue


def _block(core: Core, call: BoundCall, queue: Queue, rule_if_ended: str) -> Block:
    lease = core.binding(call.text("tensor"), call.origin).lease
    if lease.block.queue is not queue:
        raise BrokenRule("wrong-queue", f"the tensor came from {lease.block.queue.name}, not {queue.name}")
    if lease.ended:
        raise BrokenRule(rule_if_ended, f"the tensor of {queue.name} was given back by {lease.ended}")
    return lease.block


def _bind(core: Core, call: BoundCall, block: Block) -> int:
    assert block.lease is not None
    core.tensors[call.text("result")] = Binding(block.lease, block.address, block.size)
    return block.size


def make_fresh(core: Core, call: BoundCall, block: Block, pipe: str) -> None:
    """A new tensor holds arbitrary data, so what its block still holds counts as never written."""
    region = Region(core.memory(block.queue.space), slice(block.address, block.address + block.size))
    core.issue(pipe, call.origin, [], region.disown)


def _alloc_tensor(core: Core, call: BoundCall) -> int:
    queue = _queue(core, call, in_place=call.overload == "in-place")
    in_turn = queue.blocks[queue.cursor :] + queue.blocks[: queue.cursor]
    for block in in_turn:
        if block.lease is None:
            break
    else:
        held = "; ".join(str(it.lease.taken) for it in in_turn if it.lease)
        raise BrokenRule("no-free-block", f"scalar code waits for a block of {queue.name}, and all are held: {held}")
    queue.cursor = (queue.blocks.index(block) + 1) % len(queue.blocks)
    block.lease = Lease(block, call.origin)
    if block.backward and queue.depth == 0:
        core.pipes.wait_flag(block.backward, call.origin)
    elif block.backward:
        wait_and_release(core, call, block.backward)
        block.backward = None
    make_fresh(core, call, block, queue.forward.split("_")[0])
    return _bind(core, call, block)


def _event(call: BoundCall, queue: Queue) -> str:
    if call.overload != "positions":
        return queue.forward
    return forward_event(call, call.text("srcPosition"), call.text("dstPosition"))


def _enque(core: Core, call: BoundCall) -> None:
    queue = _queue(core, call, in_place=False if call.overload == "positions" else None)
    block = _block(core, call, queue, "use-after-free")
    if block.queued:
        raise BrokenRule("block-state", f"the tensor already waits in {queue.name}")
    if queue.depth:
        if len(queue.waiting) == queue.depth:
            raise BrokenRule("queue-full", f"{queue.name} already holds {queue.depth}, which is its depth")
        queue.waiting.append(block)
        block.forward = take_flag(core, call, _event(call, queue))
    assert block.forward is not None
    block.queued = True
    core.pipes.set_flag(block.forward, call.origin)


def _deque(core: Core, call: BoundCall) -> int:
    queue = _queue(core, call, in_place=call.overload == "in-place")
    if queue.depth == 0:
        block = _block(core, call, queue, "use-after-free")
        assert block.forward is not None
        core.pipes.wait_flag(block.forward, call.origin)
        block.queued = False
        return block.size
    if not queue.waiting:
        raise BrokenRule("queue-empty", f"{queue.name} is empty")
    block = queue.waiting.popleft()
    if block.lease is None or block.forward is None:  # the second, once its block has been handed over anew
        raise BrokenRule("use-after-free", f"the tensor was given back while it waited in {queue.name}")
    wait_and_release(core, call, Flag(_event(call, queue), block.forward.id))
    block.forward, block.queued = None, False
    return _bind(core, call, block)


def _free_tensor(core: Core, call: BoundCall) -> None:
    queue = _queue(core, call)
    block = _block(core, call, queue, "double-free")
    assert block.lease is not None
    block.lease.ended, block.lease, block.queued = call.origin, None, False
    if queue.depth:
        block.backward = take_flag(core, call, queue.backward)
    assert block.backward is not None
    core.pipes.set_flag(block.backward, call.origin)


def _free_all_event(core: Core, call: BoundCall) -> None:
    for block in _queue(core, call, in_place=False).blocks:
        if block.backward:
            wait_and_release(core, call, block.backward)
            block.backward = None


def _get(core: Core, call: BoundCall) -> int:
    (block,) = _queue(core, call, is_tbuf=True).blocks
    if call.overload == "whole":
        return _bind(core, call, block)
    size, offset = call.number("len"), call.number("offset")
    if offset % 32:
        raise BrokenRule("operand-alignment", f"the offset is {offset}; allowed: multiples of 32")
    if not 0 <= offset <= offset + size <= block.size:
        raise BrokenRule("tensor-extent", f"bytes {offset} to {offset + size} of {block.queue.name}, of {block.size}")
    assert block.lease is not None
    core.tensors[call.text("result")] = Binding(block.lease, block.address + offset, size)
    return size


def _vacant(core: Core, call: BoundCall) -> bool:
    queue = _queue(core, call, in_place=False)
    return len(queue.waiting) != queue.depth


def _tagged(core: Core, call: BoundCall) -> Block:
    return core.binding(call.text("tensor"), call.origin).lease.block


MACHINE_CALLS: dict[str, MachineCall] = {
    "SetUserTag": lambda core, call: setattr(_tagged(core, call), "tag", call.number("tag")),
    "GetUserTag": lambda core, call: _tagged(core, call).tag % (1 << 32),
    "TQue": _tque,
    "TQueBind": _tque_bind,
    "TBuf": _tbuf,
    "AllocTensor": _alloc_tensor,
    "EnQue": _enque,
    "DeQue": _deque,
    "FreeTensor": _free_tensor,
    "FreeAllEvent": _free_all_event,
    "Get": _get,
    "HasTensorInQue": lambda core, call: bool(_queue(core, call, in_place=False).waiting),
    "GetTensorCountInQue": lambda core, call: len(_queue(core, call, in_place=False).waiting),
    "VacantInQue": _vacant,
    "HasIdleBuffer": lambda core, call: any(it.lease is None for it in _queue(core, call, in_place=False).blocks),
}
