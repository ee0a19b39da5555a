"""C++ template arguments, written in square brackets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from reference_model.ascendc.context import caller
from reference_model.numerics import formats
from specs import UsageError, get_dtype
from specs.schema import DType

Result = TypeVar("Result")


@dataclass(frozen=True)
class Template(Generic[Result]):
    """`f[a, b](x)` calls `function((a, b), x)`, after `self` for a method."""

    function: Callable[..., Result]
    arguments: tuple[Any, ...] = ()

    def __getitem__(self, arguments: Any) -> "Template[Result]":
        return Template(self.function, arguments if isinstance(arguments, tuple) else (arguments,))

    def __get__(self, instance: object, owner: type | None = None) -> "Template[Result]":
        return self if instance is None else Template(partial(self.function, instance))

    def __call__(self, *args: Any, **keywords: Any) -> Result:
        return self.function(self.arguments, *args, **keywords)


class Templated(type):
    """`Class[a, b](x)` calls `Class(a, b, x)`. A type checker follows that only through a metaclass."""

    def __getitem__(cls: Callable[..., Result], arguments: Any) -> Callable[..., Result]:
        return partial(cls, *(arguments if isinstance(arguments, tuple) else (arguments,)))


@dataclass(frozen=True)
class ElementType:
    dtype: DType
    trait: bool = False

    def __str__(self) -> str:
        return f"TensorTrait<{self.dtype.name}>" if self.trait else self.dtype.name


def element_type(given: Any) -> ElementType:
    """An Ascend C type from its name, a NumPy type, or Python's `float`, which stands for C++'s."""
    if isinstance(given, ElementType):
        return given
    if given is float or isinstance(given, str):
        return ElementType(get_dtype("float" if given is float else given))
    if not isinstance(given, np.dtype) and not (isinstance(given, type) and issubclass(given, np.generic)):
        raise UsageError(f"{caller()}: {given!r} is no element type")
    return ElementType(formats.dtype_of(np.empty(0, given)))


def only_type(arguments: tuple[Any, ...], name: str) -> ElementType:
    if len(arguments) != 1:
        raise UsageError(f"{caller()}: {name} needs its element type, as in {name}[half]")
    return element_type(arguments[0])


class _Traited(type):
    def __getitem__(cls, given: Any) -> ElementType:
        return ElementType(element_type(given).dtype, trait=True)


class TensorTrait(metaclass=_Traited):
    """`TensorTrait[half]` is an element type whose tensors carry no ShapeInfo."""
