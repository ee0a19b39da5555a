"""Queues and buffers. A queue's tensor is fresh memory, and a TBuf keeps its own."""

from dataclasses import replace

from conformance.oracles.core import Core, Step, Steps, nothing
from conformance.oracles.elements import BYTE
from conformance.oracles.memory import up


def _declare(core: Core, call: Step) -> None:
    positions = (call.get(it) for it in ("position", "dstPosition", "srcPosition"))
    core.names[call.name] = core.fresh(next(filter(None, map(core.target.positions.get, positions))), 0, BYTE)


def _allocate(core: Core, call: Step) -> None:
    model = core.names[call.que]
    core.names[call.result] = core.fresh(model.memory.space, model.size, BYTE)


def _init_buffer(core: Core, call: Step) -> None:
    core.names[call.que] = core.fresh(core.names[call.que].memory.space, up(call.len, 32) * 32, BYTE)


def _get(core: Core, call: Step) -> None:
    whole = core.names[call.que]
    core.names[call.result] = replace(whole, start=call.get("offset", 0), size=call.get("len", whole.size))


def _dequeue(core: Core, call: Step) -> None:
    if "result" in call:
        core.names[call.result] = core.queues[call.que].popleft()


STEPS: Steps = {
    **dict.fromkeys(("TQue", "TQueBind", "TBuf"), _declare),
    **dict.fromkeys(("InitBuffer", "InitStartBufHandle"), _init_buffer),
    "AllocTensor": _allocate,
    "Get": _get,
    "EnQue": lambda core, call: core.queues[call.que].append(core.names[call.tensor]),
    "DeQue": _dequeue,
    **dict.fromkeys(("TPipe", "Destroy", "TBufPool", "InitBufPool", "Reset", "FreeTensor", "FreeAllEvent"), nothing),
    **dict.fromkeys(("HasTensorInQue", "GetTensorCountInQue", "VacantInQue", "HasIdleBuffer"), nothing),
    **dict.fromkeys(("DestroyWithoutPipeAll", "PopStackBuffer", "InitBufHandle", "SetUserTag", "GetUserTag"), nothing),
}
