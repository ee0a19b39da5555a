"""TPipe, its queues and its pools."""

from collections.abc import Callable
from numbers import Integral
from operator import index as integer
from typing import Any

from reference_model.ascendc.context import caller, fresh_name, issue
from reference_model.ascendc.structs import spread
from reference_model.ascendc.templates import Template, Templated, only_type
from reference_model.ascendc.tensors import GlobalTensor, Handle, LocalTensor
from reference_model.record import Value
from specs import UsageError, get_api


def _new_tensor(tensor: LocalTensor, api: str, overload: str, que: str, **args: Value) -> LocalTensor:
    handle = Handle(que)
    return tensor.bind(handle, issue(api, overload, que=que, result=handle.name, **args))


def _positions(arguments: tuple[Any, ...]) -> dict[str, Value]:
    return {"srcPosition": str(arguments[0]), "dstPosition": str(arguments[1])}


class TQueBind(metaclass=Templated):
    """`TQueBind[src, dst, depth]()`."""

    def __init__(self, src: str, dst: str, depth: int) -> None:
        self.name = fresh_name(f"{src}-{dst}")
        issue("TQueBind", name=self.name, depth=depth, **_positions((src, dst)))

    def _alloc(self, arguments: tuple[Any, ...], tensor: LocalTensor | None = None) -> LocalTensor:
        if tensor is not None:
            return _new_tensor(tensor, "AllocTensor", "in-place", self.name)
        return _new_tensor(LocalTensor(only_type(arguments, "AllocTensor")), "AllocTensor", "returning", self.name)

    def _enque(self, arguments: tuple[Any, ...], tensor: LocalTensor) -> bool:
        overload, named = ("positions", _positions(arguments)) if len(arguments) > 1 else ("plain", {})
        issue("EnQue", overload, que=self.name, tensor=tensor.record().base, **named)
        return True

    def _deque(self, arguments: tuple[Any, ...], tensor: LocalTensor | None = None) -> LocalTensor:
        if tensor is not None:
            issue("DeQue", "in-place", que=self.name, tensor=tensor.record().base)
            return tensor
        overload, named = ("positions", _positions(arguments)) if len(arguments) > 2 else ("returning", {})
        return _new_tensor(LocalTensor(only_type(arguments[-1:], "DeQue")), "DeQue", overload, self.name, **named)

    def _free(self, arguments: tuple[Any, ...], tensor: LocalTensor) -> None:
        issue("FreeTensor", que=self.name, tensor=tensor.record().base)

    AllocTensor = Template(_alloc)
    EnQue = Template(_enque)
    DeQue = Template(_deque)
    FreeTensor = Template(_free)

    def FreeAllEvent(self) -> None:
        issue("FreeAllEvent", que=self.name)

    def HasTensorInQue(self) -> bool:
        return bool(issue("HasTensorInQue", que=self.name))

    def GetTensorCountInQue(self) -> int:
        return issue("GetTensorCountInQue", que=self.name)

    def VacantInQue(self) -> bool:
        return bool(issue("VacantInQue", que=self.name))

    def HasIdleBuffer(self) -> bool:
        return bool(issue("HasIdleBuffer", que=self.name))


class TQue(TQueBind):
    """`TQue[position, depth]()`."""

    def __init__(self, position: str, depth: int) -> None:
        self.name = fresh_name(position)
        issue("TQue", name=self.name, position=str(position), depth=depth)


class TBuf(metaclass=Templated):
    """`TBuf[position]()`."""

    def __init__(self, position: str = "VECCALC") -> None:
        self.name = fresh_name("TBuf")
        issue("TBuf", name=self.name, position=str(position))

    def _part(self, arguments: tuple[Any, ...], size: int | None = None, bufOffset: int = 0) -> LocalTensor:
        tensor = LocalTensor(only_type(arguments, "Get"))
        if size is None:
            return _new_tensor(tensor, "Get", "whole", self.name)
        length = tensor.element.dtype.size_of(integer(size))
        return _new_tensor(tensor, "Get", "part", self.name, len=length, offset=integer(bufOffset))

    Get = GetWithOffset = Template(_part)


class _Owner:
    name = ""

    def InitBuffer(self, que: TQueBind | TBuf, *sizes: int) -> bool:
        """`InitBuffer(queue, num, len)` or `InitBuffer(tbuf, len)`, with len in bytes."""
        overload, names = ("buffer", ["len"]) if isinstance(que, TBuf) else ("queue", ["num", "len"])
        if len(sizes) != len(names):
            raise UsageError(f"{caller()}: InitBuffer of a {type(que).__name__} takes {' and '.join(names)}")
        issue(
            "InitBuffer", overload, owner=self.name, que=que.name, **dict(zip(names, map(integer, sizes), strict=True))
        )
        return True

    def InitBufPool(self, bufPool: "TBufPool", len: int, shareBuf: "TBufPool | None" = None) -> bool:
        overload, shared = ("shared", {"shareBuf": shareBuf.name}) if shareBuf else ("own", {})
        issue("InitBufPool", overload, owner=self.name, bufPool=bufPool.name, len=integer(len), **shared)
        return True

    def Reset(self) -> None:
        issue("Reset", owner=self.name)


class TBufPool(_Owner, metaclass=Templated):
    """`TBufPool[position]()` or `TBufPool[position, bufIDSize]()`."""

    def __init__(self, position: str, bufIDSize: int = 4) -> None:
        self.name = fresh_name("TBufPool")
        issue("TBufPool", name=self.name, position=str(position), bufIDSize=bufIDSize)


def _event_id_getter(api: str) -> Callable[..., int]:
    def get(self: object, arguments: tuple[Any, ...], *event: str) -> int:
        return issue(api, result="", event=_event((*arguments, *event), api))

    return get


def _event(arguments: tuple[Any, ...], api: str) -> str:
    if len(arguments) != 1:
        raise UsageError(f"{caller()}: {api} needs its event, as in {api}[HardEvent.V_S]")
    return str(arguments[0])


class TPipe(_Owner):
    """It lives until Destroy, or until the kernel returns."""

    def __init__(self) -> None:
        issue("TPipe")

    def _release(self, arguments: tuple[Any, ...], id: int) -> None:
        issue("ReleaseEventID", eventID=integer(id), event=_event(arguments, "ReleaseEventID"))

    AllocEventID = Template(_event_id_getter("AllocEventID"))
    FetchEventID = Template(_event_id_getter("FetchEventID"))
    ReleaseEventID = Template(_release)

    def Destroy(self) -> None:
        issue("Destroy")

    def DestroyWithoutPipeAll(self) -> None:
        issue("DestroyWithoutPipeAll")

    def InitSpmBuffer(self, workspace: GlobalTensor, bufferSize: int) -> None:
        issue("InitSpmBuffer", "count", workspace=workspace.record(), bufferSize=integer(bufferSize))

    def WriteSpmBuffer(self, writeBuffer: LocalTensor, size: Any, writeOffset: int = 0) -> None:
        """`size` is a count or a DataCopyParams."""
        _spill("WriteSpmBuffer", size, src=writeBuffer.record(), offset=integer(writeOffset))

    def ReadSpmBuffer(self, readBuffer: LocalTensor, size: Any, readOffset: int = 0) -> None:
        _spill("ReadSpmBuffer", size, dst=readBuffer.record(), offset=integer(readOffset))


def _spill(api: str, size: Any, **args: Value) -> None:
    if isinstance(size, Integral):
        issue(api, "count", count=int(size), **args)
    else:
        issue(api, "params", **dict(spread(get_api(api), "DataCopyParams", size)), **args)


def _pop_stack_buffer(arguments: tuple[Any, ...], popLocal: LocalTensor) -> bool:
    if len(arguments) != 2:
        raise UsageError(f"{caller()}: PopStackBuffer needs a type and a position, as in [half, TPosition.VECCALC]")
    size, address = divmod(issue("PopStackBuffer", position=str(arguments[1])), 1 << 32)
    popLocal.assign(LocalTensor(arguments[0], arguments[1], address, popLocal.element.dtype.elements_in(size)))
    return True


PopStackBuffer = Template(_pop_stack_buffer)
