"""Reads the cases of format 1, which stores every array whole and compresses nothing."""

from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from golden.store.encoding import Golden, Span, buffers_by_name, index_type
from reference_model import Case, Claim, Expected
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Bytes
from specs import get_dtype
from specs.schema import DType

_INDEX_ROW = np.dtype([
    ("id", "S64"),
    ("api", "S40"),
    ("offset", "<u8"),
    ("record_size", "<u8"),
    ("payload_size", "<u8"),
    ("sha256", "u1", (32,)),
])  # fmt: skip


class _Output(msgspec.Struct, omit_defaults=True):
    values: Span
    claims: tuple[Claim, ...]
    claim_index: Span
    low: Span | None = None
    high: Span | None = None


class _Record(msgspec.Struct):
    id: str
    case: Case
    inputs: dict[str, Span]
    outputs: dict[str, _Output]


_DECODER = msgspec.json.Decoder(_Record)


class Format1:
    def __init__(self, file: Any) -> None:
        self._index, self._data = file["cases"], file["data"]
        if (self._index.dtype, self._index.ndim, self._data.dtype, self._data.ndim) != (_INDEX_ROW, 1, np.uint8, 1):
            raise ValueError("it has no list of cases")

    def __len__(self) -> int:
        return len(self._index)

    def rows(self, start: int, count: int) -> Any:
        return self._index[start : start + count]

    def content(self, row: Any) -> tuple[bytes, bytes]:
        start, middle = int(row["offset"]), int(row["record_size"])
        content = self._data[start : start + middle + int(row["payload_size"])]
        return content[:middle].tobytes(), content[middle:].tobytes()

    def check_shared(self) -> None:
        """Its cases share nothing."""

    def unpack(self, record: bytes, payload: bytes) -> Golden:
        return _golden(_DECODER.decode(record), np.frombuffer(payload, np.uint8))


def _golden(record: _Record, payload: Bytes) -> Golden:
    buffers = buffers_by_name(record.case, record.inputs, record.outputs)
    for name, span in record.inputs.items():
        buffers[name] = replace(buffers[name], data=_cut(payload, span, buffers[name].size).tobytes())
    expected = {
        name: _expected(payload, output, get_dtype(buffers[name].dtype), buffers[name].size)
        for name, output in record.outputs.items()
    }
    return Golden(record.id, replace(record.case, buffers=tuple(buffers.values())), expected)


def _cut(payload: Bytes, span: Span | None, size: int) -> Bytes:
    if span is None or span[1] != size or not 0 <= span[0] <= payload.size - size:
        raise ValueError(f"an array of {size} bytes is missing")
    return payload[span[0] : span[0] + size].copy()


def _expected(payload: Bytes, output: _Output, dtype: DType, size: int) -> Expected:
    values = formats.unpack(_cut(payload, output.values, size), dtype)
    kind = np.dtype(index_type(len(output.claims)))
    index = _cut(payload, output.claim_index, values.size * kind.itemsize).view(kind).astype(np.uint16)
    if index.size and index.max() >= len(output.claims):
        raise ValueError("an element names a claim that does not exist")
    unbounded = Expected(dtype, values, output.claims, index, values, values)
    bounded = unbounded.where("bounded")
    if not (count := int(bounded.sum())):
        return unbounded

    def bound(span: Span | None) -> Array:
        full = values.copy()
        full[bounded] = formats.unpack(_cut(payload, span, dtype.size_of(count)), dtype)[:count]
        return full

    return Expected(dtype, values, output.claims, index, bound(output.low), bound(output.high))
