"""LocalTensor and GlobalTensor."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from operator import index as integer
from typing import Any, Self

from msgspec.structs import replace

from reference_model.ascendc.context import caller, current_core, fresh_name, issue
from reference_model.ascendc.templates import Template, Templated, element_type, only_type
from reference_model.errors import Finding, Origin, RuleError
from reference_model.numerics.literals import to_scalar
from reference_model.record import Scalar, Tensor
from specs import UsageError, get_api
from specs.catalog import get_rule
from specs.schema import DType


@dataclass(frozen=True)
class GmAddress:
    """A kernel's GM_ADDR argument. Adding to it moves by bytes."""

    buffer: str
    offset: int = 0

    def __add__(self, size: int) -> "GmAddress":
        return GmAddress(self.buffer, self.offset + integer(size))


@dataclass(frozen=True)
class ShapeInfo:
    shapeDim: int
    shape: Sequence[int]


class Handle:
    """A tensor's name in the model, which forgets it when no Python tensor refers to it."""

    def __init__(self, owner: str) -> None:
        self._bound = current_core().tensors
        self.name = fresh_name(owner.partition("#")[0])

    def __del__(self) -> None:
        self._bound.pop(self.name, None)


def scalar_here(value: object, dtype: DType) -> Scalar:
    try:
        return to_scalar(value, dtype)
    except UsageError as error:
        raise UsageError(f"{caller()}: {error}") from None


def _refuse(rule: str, detail: str) -> RuleError:
    return RuleError(Finding(get_rule(rule), detail, Origin(None, caller())))


class AnyTensor(metaclass=Templated):
    def __init__(self, element: Any) -> None:
        self.element = element_type(element)
        self._handle: Handle | None = None
        self._base, self._offset = "", 0
        self._size: int | None = None
        self._shape: tuple[int, ...] = ()
        rows = get_api("TensorTrait").signatures["a2"] if self.element.trait else ()
        if rows and all(row.types["T"] != self.element.dtype.name for row in rows):
            raise _refuse("trait-type", f"there is no {self.element}")

    @property
    def is_empty(self) -> bool:
        return not self._base

    def record(self) -> Tensor:
        if self.is_empty:
            raise UsageError(f"{caller()}: this {type(self).__name__} has been given no memory")
        return Tensor(self._base, self.element.dtype.name, self._offset, self._size, self.element.trait, self._shape)

    def __getitem__(self, offset: int) -> Self:
        skipped, rest = integer(offset) * self.element.dtype.bits // 8, copy.copy(self)
        rest._offset += skipped
        rest._size = None if self._size is None else self._size - skipped
        return rest

    def assign(self, other: Self) -> None:
        """C++'s `self = other`."""
        if other.element.trait != self.element.trait:
            raise _refuse("trait-mixed", f"a tensor of {other.element} is assigned to one of {self.element}")
        if other.element != self.element or type(other) is not type(self):
            raise UsageError(f"{caller()}: a tensor of {other.element} is assigned to one of {self.element}")
        vars(self).update(vars(other))

    def GetSize(self) -> int:
        return issue("GetSize", src=replace(self.record(), size=self._size))

    def SetShapeInfo(self, shapeInfo: ShapeInfo) -> None:
        if self.element.trait:
            raise _refuse("trait-api", f"a tensor of {self.element} has no ShapeInfo")
        self._shape = tuple(map(integer, shapeInfo.shape[: shapeInfo.shapeDim]))

    def GetShapeInfo(self) -> ShapeInfo:
        if self.element.trait:
            raise _refuse("trait-api", f"a tensor of {self.element} has no ShapeInfo")
        if not self._shape:
            raise _refuse("slice-shape-known", "this tensor has been given no ShapeInfo")
        return ShapeInfo(len(self._shape), self._shape)

    def GetValue(self, index: int) -> Any:
        issue("GetValue", src=self.record(), index=integer(index), result="value")
        return current_core().scalars["value"].load(self.element.dtype).data[0].item()

    def SetValue(self, index: int, value: object) -> None:
        issue("SetValue", dst=self.record(), index=integer(index), value=scalar_here(value, self.element.dtype))


class LocalTensor(AnyTensor):
    """`LocalTensor[half]()` is empty. `LocalTensor[half](position, address, count)` lies at a fixed byte address."""

    def __init__(self, element: Any, position: str = "", address: int = 0, count: int = 0) -> None:
        super().__init__(element)
        self._base, self._offset, self._size = str(position), address, self.element.dtype.size_of(count)

    def bind(self, handle: Handle, size: int) -> Self:
        self._handle, self._base, self._offset, self._size = handle, handle.name, 0, size
        return self

    def _reinterpreted(self, arguments: tuple[Any, ...]) -> "LocalTensor":
        other = copy.copy(self)
        other.element = only_type(arguments, "ReinterpretCast")
        return other

    ReinterpretCast = Template(_reinterpreted)

    def GetPhyAddr(self) -> int:
        return issue("GetPhyAddr", src=self.record())

    def SetUserTag(self, tag: int) -> None:
        issue("SetUserTag", tensor=self.record().base, tag=integer(tag))

    def GetUserTag(self) -> int:
        return (issue("GetUserTag", tensor=self.record().base) ^ 1 << 31) - (1 << 31)

    def SetBufferLen(self, dataLen: int) -> None:
        self._size = integer(dataLen)

    def SetSize(self, size: int) -> None:
        self._size = self.element.dtype.size_of(integer(size))


class GlobalTensor(AnyTensor):
    def SetGlobalBuffer(self, buffer: GmAddress, bufferSize: int | None = None) -> None:
        if not isinstance(buffer, GmAddress):
            raise UsageError(f"{caller()}: SetGlobalBuffer takes a kernel argument that was passed as an array")
        self._base, self._offset = buffer.buffer, buffer.offset
        self._size = None if bufferSize is None else self.element.dtype.size_of(integer(bufferSize))

    def record(self) -> Tensor:
        # The stated size only feeds GetSize. What bounds an access is the buffer itself.
        return replace(super().record(), size=None)
