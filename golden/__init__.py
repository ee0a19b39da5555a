"""Golden files: storing them, and comparing results with them."""

from golden.store.encoding import Golden
from golden.store.reader import GoldenFile
from golden.verdicts.counting import judged_elements

__all__ = ["Golden", "GoldenFile", "judged_elements"]
