"""Names and limits of the file format."""

import numpy as np

FORMAT = "ascendc-conformance goldens"
FORMAT_VERSION = 2

MAX_CASE_BYTES = 1 << 30  # unpacked
MAX_CASES = 100_000_000

CHUNK_BYTES = 1 << 17
ROWS_IN_CHUNK = 256
SHARED_FROM = 4096  # bytes; a shorter input costs less than the chunk that it would start

INDEX_ROW = np.dtype([
    ("id", "S64"),
    ("api", "S40"),
    ("record_offset", "<u8"),
    ("record_size", "<u8"),
    ("payload_offset", "<u8"),
    ("payload_size", "<u8"),
    ("sha256", "u1", (32,)),
])  # fmt: skip
SHARED_ROW = np.dtype([("sha256", "u1", (32,)), ("offset", "<u8"), ("size", "<u8")])
