"""Streams cases into a golden file. Memory does not grow with their number."""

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
from golden.store.encoding import Packed
from golden.store.layout import FORMAT, FORMAT_VERSION, INDEX_ROW
from reference_model.alternatives import any_switched, followed_profile
from specs import UsageError
from specs.catalog import shipped
from specs.release import VERSION

_DATA_CHUNK = 1 << 18
_INDEX_CHUNK = 256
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


def write_goldens(path: Path, batches: Iterable[Sequence[Packed]], provenance: Mapping[str, object]) -> str:
    """Writes the file under another name, renames it when it is whole, and gives its digest."""
    if any_switched() and not followed_profile():
        raise UsageError("the model is switched to an alternative, so its results are no goldens")
    if format_of(path) != "raw":
        raise UsageError(f"{path}: a golden file is HDF5, and {path.suffix} names another format; use .h5")
    digest = hashlib.sha256()
    with replacing(path) as raw:
        sink = _Sink(raw)
        # The 1.10 format has a checksum on all of HDF5's own metadata.
        with h5py.File(sink, "w", libver=("v110", "v110"), rdcc_nbytes=2 * _DATA_CHUNK) as file:
            index = file.create_dataset(
                "cases", (0,), INDEX_ROW, maxshape=(None,), chunks=(_INDEX_CHUNK,), fletcher32=True
            )
            data = file.create_dataset("data", (0,), np.uint8, maxshape=(None,), chunks=(_DATA_CHUNK,))
            for batch in batches:
                _append(index, _index_rows(batch, len(data)))
                _append(data, np.frombuffer(b"".join(packed.content for packed in batch), np.uint8))
                digest.update(b"".join(packed.sha256 for packed in batch))
                sink.check()
            _write_header(file, digest.hexdigest(), provenance)
        sink.check()
    return digest.hexdigest()


def _index_rows(batch: Sequence[Packed], offset: int) -> np.ndarray[Any, Any]:
    rows = []
    for it in batch:
        payload_size = len(it.content) - it.record_size
        rows.append((it.id.encode(), it.api.encode(), offset, it.record_size, payload_size, tuple(it.sha256)))
        offset += len(it.content)
    return np.array(rows, INDEX_ROW)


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
