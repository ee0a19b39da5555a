"""Reads the cases of format 2."""

import hashlib
from functools import cached_property
from typing import Any

import numpy as np

from golden.store.chunks import Stored
from golden.store.encoding import Golden, unpack
from golden.store.layout import CHUNK_BYTES, INDEX_ROW, MAX_CASE_BYTES, ROWS_IN_CHUNK, SHARED_ROW


class Format2:
    def __init__(self, file: Any) -> None:
        self._index = Stored(file["cases"], INDEX_ROW, ROWS_IN_CHUNK)
        self._shared = Stored(file["shared"], SHARED_ROW, ROWS_IN_CHUNK)
        self._data = Stored(file["data"], np.uint8, CHUNK_BYTES)
        if len(self._shared) > file["data"].id.get_num_chunks():
            raise ValueError("it lists more shared inputs than it holds")

    def __len__(self) -> int:
        return len(self._index)

    def rows(self, start: int, count: int) -> Any:
        return np.frombuffer(self._index.read(start, min(count, len(self) - start)), INDEX_ROW)

    def content(self, row: Any) -> tuple[bytes, bytes]:
        _, _, record_offset, record_size, payload_offset, payload_size, _ = row.item()
        return self._data.read(record_offset, record_size), self._data.read(payload_offset, payload_size)

    def check_shared(self) -> None:
        for sha256 in self._places:
            self._input(sha256)

    def unpack(self, record: bytes, payload: bytes) -> Golden:
        return unpack(record, payload, self._input)

    @cached_property
    def _places(self) -> dict[bytes, tuple[int, int]]:
        rows = np.frombuffer(self._shared.read(0, len(self._shared)), SHARED_ROW)
        return {sha256.tobytes(): (offset, size) for sha256, offset, size in rows.tolist()}

    def _input(self, sha256: bytes) -> bytes:
        if sha256 not in self._places:
            raise ValueError("a shared input is missing")
        offset, size = self._places[sha256]
        if size > MAX_CASE_BYTES:
            raise ValueError(f"a shared input unpacks to {size} bytes; the limit is {MAX_CASE_BYTES}")
        if hashlib.sha256(data := self._data.read(offset, size)).digest() != sha256:
            raise ValueError("the checksum of a shared input does not match")
        return data
