"""Writes x.bin, tiling.json and the NumPy statement of the operator, expected.bin, into the current folder."""

import json
from pathlib import Path

import numpy as np

# Small whole numbers, so that no order of the sums rounds.
x = np.random.default_rng(0).integers(1, 100, (37, 21)).astype(np.float32)
x.tofile("x.bin")
(x / x.sum(axis=1, keepdims=True)).tofile("expected.bin")
Path("tiling.json").write_text(json.dumps({"rows": 37, "columns": 21, "rowsPerTile": 5}))
