"""Streams cases into a golden file. Memory grows by a checksum for each long input, and no more."""

import hashlib
import io
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import h5py
import msgspec
import numpy as np

from golden.arrays import format_of
from golden.files import replacing, write_all
from golden.store.batches import Batch, compress
from golden.store.encoding import Packed
from golden.store.layout import CHUNK_BYTES, FORMAT, FORMAT_VERSION, INDEX_ROW, ROWS_IN_CHUNK, SHARED_ROW
from reference_model.alternatives import any_switched, followed_profile
from specs import UsageError
from specs.catalog import shipped
from specs.release import VERSION

_RECORDED_VERSIONS = ("hypothesis", "numpy", "ml_dtypes", "h5py")


class _Sink:
    """Hides a failed write from HDF5, which may crash when it cannot close a file, and keeps it for us."""

    def __init__(self, file: io.FileIO) -> None:
        self._file = file
        self._failure: OSError | None = None
        self.read, self.readinto, self.seek, self.tell, self.flush = (
            file.read, file.readinto, file.seek, file.tell, file.flush,
        )  # fmt: skip

    def write(self, data: bytes) -> int:
        try:
            write_all(self._file, data)
        except OSError as error:
            self._failure = self._failure or error
        return len(data)

    def truncate(self, size: int) -> int:
        try:
            self._file.truncate(size)
        except OSError as error:
            self._failure = self._failure or error
        return size

    def check(self) -> None:
        if self._failure:
            raise self._failure


def write_goldens(path: Path, batches: Iterable[Batch | Sequence[Packed]], provenance: Mapping[str, object]) -> str:
    """Writes the file under another name, renames it when it is whole, and gives its digest."""
    if any_switched() and not followed_profile():
        raise UsageError("the model is switched to an alternative, so its results are no goldens")
    if format_of(path) != "raw":
        raise UsageError(f"{path}: a golden file is HDF5, and {path.suffix} names another format; use .h5")
    digest = hashlib.sha256()
    with replacing(path) as raw:
        sink = _Sink(raw)
        # The 1.10 format has a checksum on all of HDF5's own metadata.
        with h5py.File(sink, "w", libver=("v110", "v110")) as file:
            datasets = _Datasets(file)
            for cases in batches:
                datasets.add(batch := cases if isinstance(cases, Batch) else compress(cases))
                digest.update(batch.rows["sha256"].tobytes())
                sink.check()
            _write_header(file, digest.hexdigest(), provenance)
        sink.check()
    return digest.hexdigest()


class _Datasets:
    def __init__(self, file: Any) -> None:
        def dataset(name: str, row: Any, rows: int) -> Any:
            return file.create_dataset(name, (0,), row, maxshape=(None,), chunks=(rows,), compression="gzip")

        self._cases = dataset("cases", INDEX_ROW, ROWS_IN_CHUNK)
        self._shared = dataset("shared", SHARED_ROW, ROWS_IN_CHUNK)
        self._data = dataset("data", np.uint8, CHUNK_BYTES)
        self._stored: set[bytes] = set()

    def add(self, batch: Batch) -> None:
        rows = batch.rows.copy()
        rows["record_offset"] += self._put(batch.records)
        rows["payload_offset"] += self._put(batch.payloads)
        _append(self._cases, rows)
        new = {sha256: it for sha256, it in batch.shared.items() if sha256 not in self._stored}
        places = [(tuple(sha256), self._put(chunks), size) for sha256, (size, chunks) in new.items()]
        _append(self._shared, np.array(places, SHARED_ROW))
        self._stored.update(new)

    def _put(self, chunks: list[bytes]) -> int:
        start = len(self._data)
        self._data.resize((start + len(chunks) * CHUNK_BYTES,))
        for number, chunk in enumerate(chunks):
            self._data.id.write_direct_chunk((start + number * CHUNK_BYTES,), chunk)
        return start


def _append(dataset: Any, rows: np.ndarray[Any, Any]) -> None:
    end = len(dataset)
    dataset.resize((end + len(rows),))
    dataset[end:] = rows


def _write_header(file: Any, digest: str, provenance: Mapping[str, object]) -> None:
    origin = {
        **provenance,
        "computed_by": "the reference model; no device has run these cases",
        "versions": {"ascendc-conformance": VERSION} | {name: version(name) for name in _RECORDED_VERSIONS},
    }
    # Fixed-length strings lie in the checksummed header; variable-length ones would not.
    file.attrs["format"] = np.bytes_(FORMAT)
    file.attrs["format_version"] = np.int32(FORMAT_VERSION)
    file.attrs["digest"] = np.bytes_(digest)
    file.attrs["provenance"] = np.bytes_(msgspec.json.encode(origin))
    file.attrs["bases"] = np.bytes_(msgspec.json.encode(shipped().bases))
