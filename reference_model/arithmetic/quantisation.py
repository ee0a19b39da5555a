"""To and from small integers, as the vendor's sequences of basic calls. `v` is the vector unit.

The source comes as rows, and each scale or offset in a shape that spreads over them.
"""

import numpy as np

from reference_model.arithmetic.sequences import as_type, in_float, means
from reference_model.arithmetic.unit import Unit
from reference_model.arithmetic.values import Values, joined
from specs import get_dtype
from specs.schema import DType


@means("AscendQuant")
def _quantise(v: Unit, *given: Values) -> Values:
    """All of it is in half, whatever the source."""
    x, scale, offset = (as_type(v, it, get_dtype("half")) for it in given)
    return v.Cast(v.Add(v.Mul(x, scale), offset), dst=get_dtype("int8_t"))


@means("AscendDequant")
def _dequantise(v: Unit, x: Values, scale: Values, *, T: DType, calCount: int) -> Values:
    """The rest of each row is converted too, with no scale; the page does not say what it holds."""
    if not scale.dtype.is_float:  # the low half of each word
        scale = scale.as_bytes(get_dtype("uint8_t")).as_elements(get_dtype("float"))[::2]
    wide = in_float(v, x)
    rest = v.noted(wide[:, calCount:], "not-described")
    rows = joined(np.hstack, [v.Mul(wide[:, :calCount], in_float(v, scale)), rest])
    return v.Add(rows, 0) if rows.dtype == T else as_type(v, rows, T)


@means("AscendAntiQuant")
def _anti_quantise(v: Unit, x: Values, *given: Values) -> Values:
    """A bfloat16_t result is worked out in float."""
    result = given[0].dtype
    inner = result if result.name == "half" else get_dtype("float")
    x, *offset, scale = (as_type(v, it, inner) for it in (v.Cast(x, dst=get_dtype("half")), *given))
    return as_type(v, v.Mul(v.Add(x, *offset) if offset else x, scale), result)
