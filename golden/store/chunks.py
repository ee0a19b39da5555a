"""The compressed chunks of a dataset, made and read outside HDF5.

So a worker can make them, with a faster deflate than HDF5's, and no chunk can unpack past its size.
"""

from functools import lru_cache
from typing import Any

from isal import isal_zlib

from golden.store.layout import CHUNK_BYTES

_LEVEL = 2


class Run:
    """Bytes that start a chunk of their own. Each chunk is compressed when it is full."""

    def __init__(self) -> None:
        self.size = 0
        self._chunks: list[bytes] = []
        self._open = bytearray()

    def add(self, data: bytes) -> int:
        """Gives where the data starts in the run."""
        rest = memoryview(data)
        while len(rest) >= (room := CHUNK_BYTES - len(self._open)):
            self._open += rest[:room]
            self._chunks.append(isal_zlib.compress(self._open, _LEVEL))
            self._open, rest = bytearray(), rest[room:]
        self._open += rest
        self.size += len(data)
        return self.size - len(data)

    def close(self) -> list[bytes]:
        self.add(bytes(-self.size % CHUNK_BYTES))
        return self._chunks


class Stored:
    """A dataset of one dimension in deflated chunks. Raises ValueError if it is anything else."""

    def __init__(self, dataset: Any, row: Any, rows_in_chunk: int) -> None:
        if (dataset.dtype, dataset.chunks, dataset.compression) != (row, (rows_in_chunk,), "gzip"):
            raise ValueError(f"its dataset {dataset.name} has another layout")
        self._id, self._rows, self._row_bytes = dataset.id, rows_in_chunk, dataset.dtype.itemsize
        self._length = len(dataset)
        self._chunk = lru_cache(8)(self._inflate)

    def __len__(self) -> int:
        return self._length

    def read(self, start: int, count: int) -> bytes:
        if start + count > self._length:
            raise ValueError("it points past the end of its data")
        parts = []
        for first in range(start - start % self._rows, start + count if count else 0, self._rows):
            low, high = max(start - first, 0), start + count - first
            parts.append(self._chunk(first)[low * self._row_bytes : high * self._row_bytes])
        return b"".join(parts)

    def _inflate(self, first: int) -> bytes:
        size, inflater = self._rows * self._row_bytes, isal_zlib.decompressobj()
        try:
            chunk = inflater.decompress(self._id.read_direct_chunk((first,))[1], size + 1)
        except isal_zlib.error as error:  # type: ignore[misc]  # its stub has the wrong type
            raise ValueError(f"a compressed chunk is spoiled ({error})") from None
        if len(chunk) != size or not inflater.eof:
            raise ValueError(f"a compressed chunk does not unpack to {size} bytes")
        return chunk
