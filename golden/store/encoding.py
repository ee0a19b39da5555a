"""One case with its expectations as bytes: a JSON record, then the arrays that the record points into."""

import hashlib
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec.structs import replace

from golden.store.layout import MAX_CASE_BYTES
from reference_model import Case, Claim, Expected
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Bytes
from specs import UsageError, get_dtype
from specs.schema import DType

Span = tuple[int, int]  # offset into the payload, and size


@dataclass(frozen=True)
class Golden:
    """A stored case. An illegal case has no expectations: it must be refused."""

    id: str
    case: Case
    expected: dict[str, Expected]


@dataclass(frozen=True)
class Packed:
    id: str
    api: str
    record_size: int
    content: bytes  # the record, then the payload
    sha256: bytes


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


def _index_type(claims: int) -> str:
    return "u1" if claims <= 256 else "<u2"


def pack(golden: Golden) -> Packed:
    parts: list[bytes] = []
    size = 0

    def put(data: bytes) -> Span:
        nonlocal size
        parts.append(data)
        size += len(data)
        return size - len(data), len(data)

    case = golden.case
    inputs = {buffer.name: put(buffer.data) for buffer in case.buffers if buffer.role != "out"}
    outputs = {}
    for name, it in golden.expected.items():
        index = it.claim_index.astype(_index_type(len(it.claims)))
        output = outputs[name] = _Output(
            put(formats.pack(it.values, it.dtype).tobytes()), it.claims, put(index.tobytes())
        )
        if any(claim.kind == "bounded" for claim in it.claims):
            bounded = it.where("bounded")
            output.low, output.high = (put(formats.pack(x[bounded], it.dtype).tobytes()) for x in (it.low, it.high))
    bare = replace(case, buffers=tuple(replace(buffer, data=b"") for buffer in case.buffers))
    record = msgspec.json.encode(_Record(golden.id, bare, inputs, outputs))
    if len(record) + size > MAX_CASE_BYTES:
        raise UsageError(f"case {golden.id} takes {len(record) + size} bytes; the limit is {MAX_CASE_BYTES}")
    content = b"".join([record, *parts])
    return Packed(golden.id, case.api, len(record), content, hashlib.sha256(content).digest())


def unpack(content: Bytes, record_size: int) -> Golden:
    """Raises ValueError for bytes that `pack` did not make."""
    record, payload = _DECODER.decode(content[:record_size].tobytes()), content[record_size:]
    buffers = {buffer.name: buffer for buffer in record.case.buffers}
    judged = [] if record.case.broken_rule else [name for name, it in buffers.items() if it.role != "in"]
    if list(record.outputs) != judged or list(record.inputs) != [n for n, it in buffers.items() if it.role != "out"]:
        raise ValueError("the stored arrays are not those of its buffers")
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
    index_type = np.dtype(_index_type(len(output.claims)))
    index = _cut(payload, output.claim_index, values.size * index_type.itemsize).view(index_type).astype(np.uint16)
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
