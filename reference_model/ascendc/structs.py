"""The parameter structs, made from the specs."""

from collections.abc import Iterator
from typing import Any, ClassVar

from reference_model.ascendc.context import caller
from specs import UsageError
from specs.errors import unknown_name
from specs.schema import Api


class Struct:
    """Positional arguments follow one of the vendor's constructors. Any field may be given or set by name."""

    __slots__: tuple[str, ...] = ()
    _api: ClassVar[Api]

    def __init__(self, *args: Any, **fields: Any) -> None:
        api, kind = self._api, type(self).__name__
        names = tuple(map(api.member_name, api.structs[kind]))
        orders = api.constructors.get(kind) or (names,)
        order = next((it for it in orders if len(it) == len(args)), orders[0])
        if len(args) > len(order):
            raise UsageError(f"{caller()}: {kind} takes {'; or '.join(', '.join(it) for it in orders)}")
        for name, field in zip(names, api.structs[kind], strict=True):
            setattr(self, name, _initial(api, field))
        for name, value in (dict(zip(order, args, strict=False)) | fields).items():
            if name not in names:
                raise UsageError(f"{caller()}: {unknown_name(f'field of {kind}', name, names)}")
            setattr(self, name, value)

    def __class_getitem__(cls, element: object) -> type:
        """The element type of a struct always follows from the call's tensors."""
        return cls

    def __repr__(self) -> str:
        kind = type(self).__name__
        return f"{kind}({', '.join(f'{it}={getattr(self, it)!r}' for it in self.__slots__)})"


def _initial(api: Api, field: str) -> Any:
    if field in api.members:
        return struct(api, api.members[field])()
    if field in api.operands:
        return None  # an empty tensor
    default = api.parameters[field].default
    return list(default) if isinstance(default, tuple) else default or 0


def struct(api: Api, name: str) -> type[Struct]:
    return type(name, (Struct,), {"__slots__": tuple(map(api.member_name, api.structs[name])), "_api": api})


def spread(api: Api, name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The fields of a struct, or of the tuple that stands for C++'s braces."""
    given = value if isinstance(value, Struct) else struct(api, name)(*value)
    for field in api.structs[name]:
        if field in api.members:
            yield from spread(api, api.members[field], getattr(given, field))
        else:
            yield field, getattr(given, api.member_name(field))
