"""Reads a golden file, and trusts nothing in it that a checksum has not confirmed."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import h5py
import msgspec
import numpy as np

from golden.store.encoding import Golden, checksum
from golden.store.format_1 import Format1
from golden.store.format_2 import Format2
from golden.store.layout import FORMAT, FORMAT_VERSION, MAX_CASE_BYTES, MAX_CASES
from specs import UsageError
from specs.errors import unknown_name

_ROWS_AT_A_TIME = 4096
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


class GoldenFile:
    """A golden file, opened for reading. Iterate over it, or index it by a case's id or number.

    A file that is not whole raises UsageError: at once for its header and index, and for a case's
    contents when that case is read.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self._check_signature()
        with self._damage("it is cut short, or its header is spoiled: "):
            self._file = h5py.File(self.path, "r", locking=False)
        try:
            with self._damage():
                self.format_version = self._check_format()
                self._cases = Format1(self._file) if self.format_version == 1 else Format2(self._file)
                self.digest = _text(self._file.attrs["digest"])
                self.provenance = msgspec.json.decode(_text(self._file.attrs["provenance"]), type=dict[str, Any])
                self.release = str(dict(self.provenance.get("versions", {})).get("ascendc-conformance"))
                self.apis = self._check_index()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self._cases)

    def __iter__(self) -> Iterator[Golden]:
        return self.of_apis(())

    def of_apis(self, apis: Collection[str]) -> Iterator[Golden]:
        """The cases of these APIs, without reading the others. None named: every case."""
        for rows in self._row_batches():
            for row in rows[np.isin(rows["api"], [it.encode() for it in apis])] if apis else rows:
                yield self._golden(row)

    @cached_property
    def target(self) -> str:
        return self[0].case.target

    def __getitem__(self, case: str | int) -> Golden:
        if isinstance(case, int):
            if not 0 <= case < len(self):
                raise UsageError(f"{self.path} has cases 0 to {len(self) - 1}, and no case {case}")
            with self._damage():
                return self._golden(self._cases.rows(case, 1)[0])
        for rows in self._row_batches():
            for row in rows[rows["id"] == case.encode(errors="replace")]:
                return self._golden(row)
        raise unknown_name("case", case, (name.decode() for name in next(self._row_batches())["id"][:1000:25]))

    def check(self) -> None:
        """Confirms the checksum of every case."""
        for rows in self._row_batches():
            for row in rows:
                self._content(row)
        with self._damage():
            self._cases.check_shared()

    @contextmanager
    def _damage(self, part: str = "") -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except (OSError, KeyError, ValueError, TypeError, RuntimeError, msgspec.MsgspecError) as error:
            raise UsageError(f"{self.path} is damaged: {part}{error}") from None

    def _check_signature(self) -> None:
        try:
            if self.path.exists() and not self.path.is_file():
                raise UsageError(f"{self.path} is not a regular file")
            with self.path.open("rb") as file:
                head = file.read(len(_HDF5_SIGNATURE))
        except OSError as error:
            raise UsageError(f"cannot read {self.path}: {error.strerror}") from None
        if head != _HDF5_SIGNATURE:
            raise UsageError(f"{self.path} is {'not a golden file: it is not HDF5' if head else 'empty'}")

    def _check_format(self) -> int:
        attributes = self._file.attrs
        if "format" not in attributes or _text(attributes["format"]) != FORMAT:
            raise UsageError(f"{self.path} is not a golden file: it is HDF5, but ascheck did not write it")
        found = int(attributes["format_version"])
        if found > FORMAT_VERSION:
            raise UsageError(
                f"{self.path} has the newer format version {found}; this release reads up to {FORMAT_VERSION}. "
                "Upgrade ascendc-conformance."
            )
        if found < 1:
            raise ValueError(f"there is no format version {found}")
        return found

    def _check_index(self) -> dict[str, int]:
        if not 0 < len(self) <= MAX_CASES:
            raise ValueError(f"it lists {len(self)} cases; a file holds 1 to {MAX_CASES}")
        digest, apis = hashlib.sha256(), Counter[str]()
        for rows in self._row_batches():
            digest.update(rows["sha256"].tobytes())
            apis.update(name.decode() for name in rows["api"].tolist())
            sizes = rows["record_size"].astype(float) + rows["payload_size"]
            if not 0 < sizes.min() <= sizes.max() <= MAX_CASE_BYTES:
                raise ValueError(f"the list of cases gives an impossible size; the limit is {MAX_CASE_BYTES} bytes")
        if digest.hexdigest() != self.digest:
            raise ValueError("its digest does not match its list of cases")
        return dict(apis)

    def _row_batches(self) -> Iterator[Any]:
        for start in range(0, len(self), _ROWS_AT_A_TIME):
            with self._damage():
                rows = self._cases.rows(start, _ROWS_AT_A_TIME)
            yield rows

    def _content(self, row: Any) -> tuple[bytes, bytes]:
        with self._damage(f"case {row['id'].decode(errors='replace')}: "):
            content = self._cases.content(row)
            if checksum(*content) != row["sha256"].tobytes():
                raise ValueError("its checksum does not match")
        return content

    def _golden(self, row: Any) -> Golden:
        content = self._content(row)
        with self._damage(f"case {row['id'].decode(errors='replace')}: "):
            golden = self._cases.unpack(*content)
            if (golden.id, golden.case.api) != (row["id"].decode(), row["api"].decode()):
                raise ValueError("it is listed under another name")
        return golden


def _text(attribute: object) -> str:
    return attribute.decode() if isinstance(attribute, bytes) else str(attribute)
