"""What Ascend C offers on each target, as data. Nothing here computes a result."""

from specs.catalog import get_api, get_dtype, get_target, list_apis
from specs.errors import UsageError

__all__ = ["UsageError", "get_api", "get_dtype", "get_target", "list_apis"]
