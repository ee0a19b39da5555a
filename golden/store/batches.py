"""Cases compressed for the file, as a worker hands them to the writer."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from golden.store.chunks import Run
from golden.store.encoding import Packed
from golden.store.layout import INDEX_ROW
from reference_model.numerics.formats import Array


@dataclass(frozen=True)
class Batch:
    """The records lie apart from the payloads, as each is much like the one before it."""

    rows: Array  # their offsets count from the start of these chunks
    records: list[bytes]
    payloads: list[bytes]
    shared: dict[bytes, tuple[int, list[bytes]]]  # the size and the chunks of each long input, by its SHA-256

    def __len__(self) -> int:
        return len(self.rows)


def compress(cases: Iterable[Packed]) -> Batch:
    rows, records, payloads, shared = [], Run(), Run(), {}
    for it in cases:
        places = records.add(it.record), len(it.record), payloads.add(it.payload), len(it.payload)
        rows.append((it.id.encode(), it.api.encode(), *places, np.frombuffer(it.sha256, np.uint8)))
        for sha256, data in it.shared.items():
            if sha256 not in shared:
                (run := Run()).add(data)
                shared[sha256] = len(data), run.close()
    return Batch(np.array(rows, INDEX_ROW), records.close(), payloads.close(), shared)
