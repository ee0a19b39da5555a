"""Names and limits of the file format."""

import numpy as np

FORMAT = "ascendc-conformance goldens"
FORMAT_VERSION = 1

MAX_CASE_BYTES = 1 << 30
MAX_CASES = 100_000_000

INDEX_ROW = np.dtype([
    ("id", "S64"),
    ("api", "S40"),
    ("offset", "<u8"),
    ("record_size", "<u8"),
    ("payload_size", "<u8"),
    ("sha256", "u1", (32,)),
])  # fmt: skip
