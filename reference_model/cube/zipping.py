"""The compressed blocks of LoadDataUnzip, in the format of the vendor's public encoder (its mode A).

A block is dealt to 4 engines in chunks of 64 bytes. Each engine's stream is a header with a dictionary, then
packets of 64 bits. The streams are interleaved in pieces of 32 bytes. Bits are held here as text, in the order
in which they are read.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from specs import UsageError

ENTRY_BYTES = 8
_ENGINES, _CHUNK, _PIECE, _UNIT = 4, 64, 32, 128
_BLOCK_STEP, _LARGEST_BLOCK = 512, 32768
_HEADER_BYTES, _PACKET_BITS = 40, 64
_LOW, _HIGH = 0xA8, 0x88
_COMPRESSED = 1 << 15
_END, _LITERAL = f"{479:09b}", "1111"


class StreamError(UsageError):
    """A block that the vendor's encoder cannot have written."""


@dataclass(frozen=True)
class Entry:
    size: int
    compressed: bool
    offset: int

    @staticmethod
    def parse(raw: bytes) -> "Entry":
        word = int.from_bytes(raw, "little")
        return Entry((word & 0x1FF) * _UNIT, bool(word & _COMPRESSED), (word >> 32) * _UNIT)


@cache
def _symbols(kind: int) -> dict[str, tuple[int, int]]:
    """Each code, with the rank that it stands for and how many times."""
    codes = [f"{it:03b}" for it in range(5)] + [f"{it:06b}" for it in range(40, 58)]
    codes += [f"{it:09b}" for it in range(464, 479)]
    if kind == _LOW:
        meanings = [(0, 1), (0, 2), *((rank, 1) for rank in range(1, 36))]
    else:
        meanings = [(0, 1), (0, 2), (0, 3), (0, 4), (1, 1), (0, 9), *((rank, 1) for rank in range(2, 34))]
    return dict(zip(codes, meanings, strict=False))


def _deal(data: bytes, step: int) -> list[bytes]:
    return [it.tobytes() for it in np.frombuffer(data, np.uint8).reshape(-1, _ENGINES, step).swapaxes(0, 1)]


def _gather(streams: list[bytes], step: int) -> bytes:
    return np.frombuffer(b"".join(streams), np.uint8).reshape(_ENGINES, -1, step).swapaxes(0, 1).tobytes()


def _checksum(raw: bytes) -> bytes:
    return bytes(np.bitwise_xor.reduce(np.frombuffer(raw, np.uint8).reshape(-1, 2), axis=0)[::-1])


def compress(data: bytes, *, high_sparsity: bool = False) -> tuple[bytes, bytes]:
    """One block as (index entry, stream). A block that would not shrink is stored in the bypass form."""
    data = bytes(data)
    if len(data) % _BLOCK_STEP or not 0 < len(data) <= _LARGEST_BLOCK:
        raise UsageError(f"a block has {len(data)} bytes; allowed: multiples of 512, up to {_LARGEST_BLOCK}")
    counts, shares = Counter(data), _deal(data, _CHUNK)
    ranked = bytes(sorted(range(256), key=lambda byte: -counts[byte]))
    streams = [_encode(it, _HIGH if high_sparsity else _LOW, ranked) for it in shares]
    length = -(-max(map(len, streams)) // _PIECE) * _PIECE
    shrinks = length < len(shares[0])
    stored = _gather([it.ljust(length, b"\0") for it in streams] if shrinks else shares, _PIECE)
    return (len(stored) // _UNIT | _COMPRESSED * shrinks).to_bytes(ENTRY_BYTES, "little"), stored


def _encode(raw: bytes, kind: int, ranked: bytes) -> bytes:
    codes = {bytes([ranked[rank]]) * times: code for code, (rank, times) in _symbols(kind).items()}
    packets, at = [], 0
    while at < len(raw):
        bits, stop, filler = "", min(at + _CHUNK, len(raw)), "0"
        while at < stop and filler == "0":
            texts = (raw[at : min(at + size, stop)] for size in (9, 4, 3, 2, 1))
            options = [(codes[it], len(it)) for it in texts if it in codes] or [(f"{_LITERAL}{raw[at]:08b}", 1)]
            if fitting := [it for it in options if len(bits) + len(it[0]) <= _PACKET_BITS]:
                bits, at = bits + fitting[0][0], at + fitting[0][1]
            else:
                filler = "1"
        if at < len(raw):
            packets.append(bits.ljust(_PACKET_BITS, filler))
        else:
            packets.append((bits if len(bits + _END) <= _PACKET_BITS else bits.ljust(_PACKET_BITS, "1")) + _END)
    lead, words = (ranked[:2], ranked[2:36]) if kind == _LOW else (bytes(2), ranked[:34])
    body = np.packbits(np.frombuffer("".join(packets).encode(), np.uint8) & 1, bitorder="little").tobytes()
    return bytes([kind, len(raw) // _UNIT]) + lead + _checksum(raw) + words + body


def decompress(entry: bytes, stream: bytes) -> bytes:
    """The block that an index entry and its stream stand for. Bytes past the entry's length are ignored."""
    if len(entry) != ENTRY_BYTES:
        raise StreamError(f"an index entry has {ENTRY_BYTES} bytes, not {len(entry)}")
    parsed = Entry.parse(entry)
    if not 0 < parsed.size <= min(len(stream), _LARGEST_BLOCK):
        raise StreamError(f"the index entry gives {parsed.size} bytes, and the stream has {len(stream)}")
    shares = _deal(bytes(stream[: parsed.size]), _PIECE)
    if parsed.compressed:
        shares = [_decode(it, engine) for engine, it in enumerate(shares)]
    sizes = [len(it) for it in shares]
    if len(set(sizes)) > 1 or sum(sizes) % _BLOCK_STEP or not 0 < sum(sizes) <= _LARGEST_BLOCK:
        raise StreamError(f"the engines give {sizes} bytes, which make no block")
    return _gather(shares, _CHUNK)


def _decode(stream: bytes, engine: int) -> bytes:
    if len(stream) <= _HEADER_BYTES or stream[0] not in (_LOW, _HIGH):
        raise StreamError(f"engine {engine} has no header; its first byte is {stream[0]:#x}")
    ranked = stream[2:4] * (stream[0] == _LOW) + stream[6:_HEADER_BYTES]
    texts = {code: bytes([ranked[rank]]) * times for code, (rank, times) in _symbols(stream[0]).items()}
    texts |= {f"{_LITERAL}{byte:08b}": bytes([byte]) for byte in range(256)}
    unpacked = np.unpackbits(np.frombuffer(stream[_HEADER_BYTES:], np.uint8), bitorder="little")
    bits, raw, size = (unpacked + ord("0")).tobytes().decode(), bytearray(), stream[1] * _UNIT
    for start in range(0, len(bits), _PACKET_BITS):
        rest, stop = bits[start : start + _PACKET_BITS], min(len(raw) + _CHUNK, size)
        while len(raw) < stop and (code := next((rest[:it] for it in (3, 6, 9, 12) if rest[:it] in texts), "")):
            raw, rest = raw + texts[code], rest[len(code) :]
        if len(raw) == size and rest.startswith(_END):
            if _checksum(bytes(raw)) != stream[4:6]:
                raise StreamError(f"the checksum of engine {engine} is wrong")
            return bytes(raw)
        if len(raw) > stop or (len(raw) < stop and "0" in rest) or (len(raw) == size and len(rest) >= len(_END)):
            raise StreamError(f"packet {start // _PACKET_BITS} of engine {engine} does not end as it should")
    raise StreamError(f"engine {engine} has no end mark after its {size} bytes")
