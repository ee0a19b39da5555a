"""The library's Select and DropOut. `v` is the vector unit."""

import numpy as np

from reference_model.arithmetic.bits import compare
from reference_model.arithmetic.sequences import as_type, means
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values
from reference_model.numerics.rounding import round_float
from specs import get_dtype

_BYTE, _HALF, _FLOAT = map(get_dtype, ("uint8_t", "half", "float"))
_MASKS_READ_AS = {8: (_BYTE, "CAST_NONE"), 16: (get_dtype("int16_t"), "CAST_NONE"), 32: (_FLOAT, "CAST_ODD")}


@means("SelectWithBytesMask")
def _select(v: Unit, first: Values, second: Values, mask: Values, *, srcLastAxis: int) -> Values:
    dtype, mode = _MASKS_READ_AS[mask.dtype.bits]
    used = v.exactly(mask[:, :srcLastAxis]).as_bytes(_BYTE).as_elements(dtype)
    is_zero = compare(v, v.Cast(used, dst=_HALF, mode=mode), 0, "EQ")
    return v.select(is_zero, first.reshape(-1), second.reshape(-1))


@means("DropOut")
def _drop_out(v: Unit, x: Values, mask: Values, keep: Values, *, per_byte: int, has_spare: bool) -> Values:
    used = (mask[:, : x.data.shape[1] // per_byte] if has_spare else mask).reshape(-1)
    x = x.reshape(-1)
    if per_byte == 1:
        kept = v.Mul(as_type(v, as_type(v, used, _HALF), x.dtype), x)
    else:
        at = np.arange(x.data.size)
        holders = v.exactly(used[at // 8])
        bits = v.following(Values(_BYTE, holders.data >> (at % 8).astype(np.uint8) & 1), holders)
        kept = v.select(bits, x, constant(0, x.dtype))
    # Scalar code divides, and so rounds correctly.
    return v.Mul(kept, v.apply(lambda alu, it: round_float(round_float(1 / it, _FLOAT), alu.dst), x.dtype, keep))
