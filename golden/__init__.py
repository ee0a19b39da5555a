"""Golden files: storing them, and comparing results with them."""

from golden.store.encoding import Golden
from golden.store.reader import GoldenFile

__all__ = ["Golden", "GoldenFile"]
