"""A catalogue of defects that real implementations have, planted in the model from outside.

Each is a backend: `cd benchmarks; ascheck fuzz --backend defects:ties_away -o campaign`.
"""

from functools import partial

from defects import arithmetic, layouts  # noqa: F401 (they fill the catalogue)
from defects.planting import CATALOGUE, Planted


def __getattr__(name: str):
    if name not in CATALOGUE:
        raise AttributeError(f"the catalogue has no defect {name}")
    return partial(Planted, CATALOGUE[name])
