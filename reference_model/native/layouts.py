"""The layout of a tiling struct, as the compiler itself recorded it in the program."""

from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

_USE = "ascheck_tiling_use<"
_RECORDS = ("DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type")
_TWO_BYTE_FLOATS = {"Float16<10>": "half", "Float16<7>": "bfloat16_t"}
_BOOLEAN, _FLOAT, _SIGNED = (2,), (4,), (5, 6)  # DW_ATE_*


class Field(Struct, frozen=True):
    """A number, or an array of them. `dtype` is an Ascend C type, "bool", or empty for what takes no value."""

    path: str
    offset: int
    dtype: str
    shape: tuple[int, ...] = ()


class Layout(Struct, frozen=True):
    """`site` numbers the macro that reads it; None for a struct that the program merely has."""

    name: str
    size: int
    fields: tuple[Field, ...]
    site: int | None = None


def layouts_in(program: Path) -> list[Layout]:
    """The structs that the tiling macros read; if there are none, every struct of the program's own."""
    kept = program.with_name(f"{program.name}.layouts")
    try:
        return msgspec.json.decode(kept.read_bytes(), type=list[Layout])
    except (OSError, msgspec.DecodeError):
        found = _read(program)
    if (cube_half := program.with_suffix(".so")).is_file() and (used := [it for it in _read(cube_half) if it.site]):
        found = [it for it in found if it.site is not None] + used
    kept.write_bytes(msgspec.json.encode(found))
    return found


def _read(program: Path) -> list[Layout]:
    from elftools.elf.elffile import ELFFile

    with program.open("rb") as file:
        tops = [unit.get_top_DIE() for unit in ELFFile(file).get_dwarf_info().iter_CUs()]
        records = [it for top in tops for it in _records(top)]
        used = [
            _layout(_type_of(member), int(_name(it).removeprefix(_USE).partition(",")[0]))
            for it in records
            if _name(it).startswith(_USE)
            for member in it.iter_children()
            if member.tag == "DW_TAG_member"
        ]
        return used or [_layout(it, None) for it in records]


def _records(scope: Any) -> Iterator[Any]:
    for it in scope.iter_children():
        if it.tag == "DW_TAG_namespace" and _name(it) not in ("std", "__gnu_cxx", "ascheck"):
            yield from _records(it)
        elif it.tag in _RECORDS and "DW_AT_byte_size" in it.attributes:
            yield it


def _number(entry: Any, name: str, default: int = 0) -> int:
    return int(entry.attributes[name].value) if name in entry.attributes else default


def _name(entry: Any) -> str:
    return (
        str(entry.attributes["DW_AT_name"].value.decode(errors="replace")) if "DW_AT_name" in entry.attributes else ""
    )


def _type_of(entry: Any) -> Any:
    """Without typedefs and qualifiers. An enum is the integer beneath it."""
    found = entry.get_DIE_from_attribute("DW_AT_type")
    plain = ("DW_TAG_base_type", "DW_TAG_array_type", "DW_TAG_pointer_type", "DW_TAG_reference_type", *_RECORDS)
    return found if found.tag in plain or "DW_AT_type" not in found.attributes else _type_of(found)


def _layout(record: Any, site: int | None) -> Layout:
    return Layout(_name(record), _number(record, "DW_AT_byte_size"), tuple(_fields(record, "", 0)), site)


def _number_type(entry: Any) -> str:
    if entry.tag != "DW_TAG_base_type":
        return _TWO_BYTE_FLOATS.get(_name(entry), "")
    encoding, bits = _number(entry, "DW_AT_encoding"), 8 * _number(entry, "DW_AT_byte_size")
    if encoding in _FLOAT:
        return {32: "float", 64: "double"}.get(bits, "")
    return "bool" if encoding in _BOOLEAN else f"{'u' * (encoding not in _SIGNED)}int{bits}_t" * (bits <= 64)


def _fields(entry: Any, path: str, offset: int) -> Iterator[Field]:
    shape: tuple[int, ...] = ()
    while entry.tag == "DW_TAG_array_type":
        shape += tuple(
            _number(it, "DW_AT_count", _number(it, "DW_AT_upper_bound", -1) + 1) for it in entry.iter_children()
        )
        entry = _type_of(entry)
    if (dtype := _number_type(entry)) or entry.tag not in _RECORDS:
        yield Field(path, offset, dtype, shape)
        return
    members = [
        it
        for it in entry.iter_children()
        if it.tag in ("DW_TAG_member", "DW_TAG_inheritance") and "DW_AT_declaration" not in it.attributes
    ]
    for number, index in zip(range(prod(shape)), np.ndindex(shape), strict=True):
        own, start = path + "".join(f"[{it}]" for it in index), offset + number * _number(entry, "DW_AT_byte_size")
        for it in members:
            inner = ".".join(filter(None, (own, _name(it))))
            if "DW_AT_bit_size" in it.attributes:
                yield Field(inner, start, "")
            else:
                yield from _fields(_type_of(it), inner, start + _number(it, "DW_AT_data_member_location"))
