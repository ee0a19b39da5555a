"""One case with its expectations as bytes: a JSON record, and the arrays that the record points to.

What follows from another part of the case is left out. The rest is left to the compressor.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec.structs import replace

from golden.store.layout import MAX_CASE_BYTES, SHARED_FROM
from reference_model import Case, Claim, Expected
from reference_model.expectations.claims import claimed
from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Mask
from reference_model.record import Buffer
from specs import UsageError, get_dtype
from specs.schema import DType

Span = tuple[int, int]  # offset into the payload, and size
_PROBE_BYTES = 64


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
    record: bytes
    payload: bytes
    shared: dict[bytes, bytes]  # long inputs by their SHA-256, which the record gives
    sha256: bytes  # of the record and the payload


class _Output(msgspec.Struct, omit_defaults=True):
    claims: tuple[Claim, ...]
    claim_index: Span
    values: Span
    before: str | None = None  # the input that holds the elements that the calls leave alone
    low: Span | None = None
    high: Span | None = None


class _Record(msgspec.Struct):
    id: str
    case: Case
    inputs: dict[str, Span | str]
    outputs: dict[str, _Output]


_DECODER = msgspec.json.Decoder(_Record)


def index_type(claims: int) -> str:
    return "u1" if claims <= 256 else "<u2"


def checksum(record: bytes, payload: bytes) -> bytes:
    digest = hashlib.sha256(record)
    digest.update(payload)
    return digest.digest()


def _require_within_limit(name: str, case: Case, record: bytes, payload: bytes) -> None:
    size = len(record) + max(len(payload), sum(abs(it.size) for it in case.buffers))
    if size > MAX_CASE_BYTES:
        raise UsageError(f"case {name} unpacks to {size} bytes; the limit is {MAX_CASE_BYTES}")


def _is_left_alone(claim: Claim) -> bool:
    return not claim.bases


def _bits(data: bytes, dtype: DType) -> Array:
    return formats.to_bits(formats.unpack(np.frombuffer(data, np.uint8), dtype), dtype)


def _period(data: bytes) -> bytes:
    """The part up to where the start first comes again, if all the rest repeats that part. Else the whole."""
    length = data.find(data[:_PROBE_BYTES], 1)
    return data[:length] if length > 0 and data.startswith(memoryview(data)[length:]) else data


class _Arrays:
    """Those of one case, each stored once."""

    def __init__(self) -> None:
        self.spans: dict[bytes, Span] = {}
        self.shared: dict[bytes, bytes] = {}
        self._size = 0

    def put(self, array: Array) -> Span:
        return self._span(_period(array.tobytes()))

    def put_input(self, data: bytes) -> Span | str:
        if len(data := _period(data)) < SHARED_FROM:
            return self._span(data)
        self.shared[key := hashlib.sha256(data).digest()] = data
        return key.hex()

    def _span(self, data: bytes) -> Span:
        if data not in self.spans:
            self.spans[data] = self._size, len(data)
            self._size += len(data)
        return self.spans[data]


def pack(golden: Golden) -> Packed:
    case, arrays = golden.case, _Arrays()
    given = {it.name: it.data for it in case.buffers if it.role != "out"}
    inputs = {name: arrays.put_input(data) for name, data in given.items()}
    outputs = {name: _packed_output(it, given, arrays) for name, it in golden.expected.items()}
    bare = replace(case, buffers=tuple(replace(buffer, data=b"") for buffer in case.buffers))
    record, payload = msgspec.json.encode(_Record(golden.id, bare, inputs, outputs)), b"".join(arrays.spans)
    _require_within_limit(golden.id, case, record, payload)
    return Packed(golden.id, case.api, record, payload, arrays.shared, checksum(record, payload))


def _packed_output(expected: Expected, inputs: dict[str, bytes], arrays: _Arrays) -> _Output:
    dtype, claims = expected.dtype, expected.claims
    bits, before = formats.to_bits(expected.values, dtype), None
    stored = bits
    if any(map(_is_left_alone, claims)):
        alone = claimed(expected, _is_left_alone)
        if (before := _input_that_holds(bits, alone, dtype, inputs)) is not None:
            stored = bits[~alone]
    index = arrays.put(expected.claim_index.astype(index_type(len(claims))))
    output = _Output(claims, index, arrays.put(stored), before)
    if any(claim.kind == "bounded" for claim in claims):
        bounded = expected.where("bounded")
        output.low = arrays.put((bits - formats.to_bits(expected.low, dtype))[bounded])
        output.high = arrays.put((formats.to_bits(expected.high, dtype) - bits)[bounded])
    return output


def _input_that_holds(bits: Array, where: Mask, dtype: DType, inputs: dict[str, bytes]) -> str | None:
    size = dtype.size_of(bits.size)
    for name, data in reversed(inputs.items()):  # a destination is most often staged last
        if len(data) == size and not np.count_nonzero((_bits(data, dtype) != bits) & where):
            return name
    return None


def buffers_by_name(case: Case, inputs: Mapping[str, object], outputs: Mapping[str, object]) -> dict[str, Buffer]:
    buffers = {buffer.name: buffer for buffer in case.buffers}
    judged = [] if case.broken_rule else [name for name, it in buffers.items() if it.role != "in"]
    if list(outputs) != judged or list(inputs) != [name for name, it in buffers.items() if it.role != "out"]:
        raise ValueError("the stored arrays are not those of its buffers")
    return buffers


def unpack(text: bytes, payload: bytes, shared: Callable[[bytes], bytes]) -> Golden:
    """Raises ValueError for bytes that `pack` did not make."""
    record = _DECODER.decode(text)
    _require_within_limit(record.id, record.case, text, payload)
    buffers = buffers_by_name(record.case, record.inputs, record.outputs)
    for name, place in record.inputs.items():
        period = shared(bytes.fromhex(place)) if isinstance(place, str) else _cut(payload, place)
        buffers[name] = replace(buffers[name], data=_repeated(period, buffers[name].size))
    expected = {name: _expected(payload, it, buffers[name], buffers) for name, it in record.outputs.items()}
    return Golden(record.id, replace(record.case, buffers=tuple(buffers.values())), expected)


def _cut(payload: bytes, span: Span | None) -> bytes:
    if span is None or not 0 <= span[0] <= sum(span) <= len(payload):
        raise ValueError("an array is missing")
    return payload[span[0] : sum(span)]


def _repeated(period: bytes, size: int) -> bytes:
    if len(period) == size:
        return period
    if not 0 < len(period) < size:
        raise ValueError(f"an array of {size} bytes is stored as {len(period)}")
    return period * (size // len(period)) + period[: size % len(period)]


def _expected(payload: bytes, output: _Output, buffer: Buffer, buffers: Mapping[str, Buffer]) -> Expected:
    def array(span: Span | None, count: int, kind: str) -> Array:
        return np.frombuffer(_repeated(_cut(payload, span), count * np.dtype(kind).itemsize), kind)

    dtype, claims = get_dtype(buffer.dtype), output.claims
    count, unsigned = dtype.elements_in(buffer.size), f"<u{dtype.size_of(1)}"
    index = array(output.claim_index, count, index_type(len(claims))).astype(np.uint16)
    if count and index.max() >= len(claims):
        raise ValueError("an element names a claim that does not exist")
    if output.before is None:
        bits = array(output.values, count, unsigned).copy()
    else:
        bits = _bits(buffers[output.before].data, dtype).copy()
        if bits.size != count:
            raise ValueError(f"{output.before} cannot hold what was in {buffer.name}")
        changed = ~np.array([_is_left_alone(it) for it in claims], bool).take(index)
        bits[changed] = array(output.values, int(np.count_nonzero(changed)), unsigned)
    values = formats.from_bits(bits, dtype)
    unbounded = Expected(dtype, values, claims, index, values, values)
    if not (ends := int(np.count_nonzero(bounded := unbounded.where("bounded")))):
        return unbounded
    low, high = bits.copy(), bits.copy()
    low[bounded] -= array(output.low, ends, unsigned)
    high[bounded] += array(output.high, ends, unsigned)
    return Expected(dtype, values, claims, index, formats.from_bits(low, dtype), formats.from_bits(high, dtype))
