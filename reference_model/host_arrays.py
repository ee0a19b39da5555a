"""The NumPy arrays that a caller passes to a kernel as GM buffers, in Python or in C++."""

from collections.abc import Mapping

import numpy as np

from reference_model.numerics import formats
from reference_model.numerics.formats import Array, Bytes
from specs import UsageError


def bytes_of(array: Array) -> Bytes:
    return formats.pack(array, formats.dtype_of(array))


def passed_before(arrays: Mapping[str, Array], name: str, array: Array) -> str | None:
    """The name under which this very array is already a buffer. One that only overlaps another is refused."""
    for known, other in arrays.items():
        if other is array:
            return known
        if np.shares_memory(other, array):
            raise UsageError(f"{known} and {name} share memory; pass one array, and offset it in the kernel")
    return None


def copy_back(arrays: Mapping[str, Array], contents: Mapping[str, Bytes]) -> None:
    """Updates every array that the kernel changed, or none."""
    changed = {name: it for name, it in arrays.items() if not np.array_equal(contents[name], bytes_of(it))}
    if read_only := [name for name, array in changed.items() if not array.flags.writeable]:
        raise UsageError(f"the kernel wrote to {', '.join(read_only)}, which is read-only")
    for name, array in changed.items():
        array[...] = formats.unpack(contents[name], formats.dtype_of(array))[: array.size].reshape(array.shape)
