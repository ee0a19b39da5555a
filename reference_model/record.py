"""A case as plain data: a whole kernel with its GM buffers."""

from typing import Literal

from msgspec import Struct


class Tensor(Struct, frozen=True, tag="tensor", omit_defaults=True, gc=False):
    """A typed window on memory. Offset and size are in bytes; no size means "to the end"."""

    base: str  # a GM buffer, a TPosition (for a fixed address), or a tensor that an earlier call bound
    dtype: str
    offset: int = 0
    size: int | None = None
    trait: bool = False
    shape: tuple[int, ...] = ()  # its ShapeInfo, innermost dimension first

    def __str__(self) -> str:
        end = "" if self.size is None else self.offset + self.size
        dtype = f"TensorTrait<{self.dtype}>" if self.trait else self.dtype
        return f"{self.base}<{dtype}>[{self.offset}:{end}]"


class Scalar(Struct, frozen=True, tag="scalar", omit_defaults=True, gc=False):
    """A typed value, kept as bits so that NaN and -0 survive any file."""

    dtype: str
    bits: int
    # For one that a kernel's own code worked out from what it read: the least and the greatest that it may be on a
    # device, and what that rests on.
    ends: tuple[int, int] | None = None
    bases: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.dtype}({self.bits:#x})"


Value = bool | int | str | tuple[int, ...] | Tensor | Scalar


class Call(Struct, frozen=True, omit_defaults=True, gc=False):
    """One API call. Arguments go by their spec names, with structs spread into their fields."""

    api: str
    overload: str
    args: dict[str, Value]
    staging: bool = False  # only brings data to or from the calls under test
    unsure: bool = False  # the kernel's code chose it by a value that is not exact, so a device may make another call

    def __str__(self) -> str:
        return f"{self.api}({', '.join(f'{name}={value}' for name, value in self.args.items())})"


class Buffer(Struct, frozen=True, omit_defaults=True):
    """A kernel argument in GM. An "out" buffer has no data; "out" and "inout" are judged."""

    name: str
    role: Literal["in", "out", "inout"]
    dtype: str
    size: int
    data: bytes = b""


class CoreProgram(Struct, frozen=True):
    kind: Literal["vector", "cube"]
    calls: tuple[Call, ...]


class Case(Struct, frozen=True, omit_defaults=True):
    """A whole kernel that tests `api`. An illegal case names the one rule that it breaks."""

    target: str
    api: str
    form: str
    buffers: tuple[Buffer, ...]
    cores: tuple[CoreProgram, ...]
    recipe: str = ""
    broken_rule: str = ""

    def __repr__(self) -> str:
        detail = f"breaks {self.broken_rule}" if self.broken_rule else f"{self.recipe} data"
        lines = [f"{self.api} on {self.target}, {self.form} form, {detail}"]
        lines += [f"  {b.role} {b.name}: {b.size} bytes of {b.dtype}" for b in self.buffers]
        for index, core in enumerate(self.cores):
            lines.append(f"  {core.kind} core {index}:")
            lines += [f"    {call}" for call in core.calls]
        return "\n".join(lines)
