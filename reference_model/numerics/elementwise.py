"""What each elementwise API computes.

A meaning takes the ALU, then wide arrays: the sources, the old dst if it is read, and the scalars.
"""

from collections.abc import Callable, Sequence

import numpy as np

from reference_model.alternatives import instead
from reference_model.numerics import casts, elementary, estimates, formats, quantisation
from reference_model.numerics.alu import Alu, clamp, relu, wrap
from reference_model.numerics.formats import Array
from reference_model.numerics.rounding import round_float
from specs import get_dtype
from specs.schema import DType

Meaning = Callable[..., Array]
MEANINGS: dict[str, Meaning] = {}


def on_operands(meaning: Meaning, dtypes: Sequence[DType]) -> Meaning:
    """The meaning of an API, on operands as the vector unit reads them."""

    def apply(alu: Alu, *operands: Array) -> Array:
        alu.note("page-formula")
        return meaning(alu, *map(alu.operand, operands, dtypes))

    return apply


def _means(*apis: str) -> Callable[[Meaning], Meaning]:
    def register(meaning: Meaning) -> Meaning:
        MEANINGS.update(dict.fromkeys(apis, meaning))
        return meaning

    return register


@_means("Exp")
def _exp(alu: Alu, src: Array) -> Array:
    lowest = -formats.float_limits(alu.dst).largest
    return alu.approximate(elementary.exp(src, alu.dst), exact=lambda: (src == 0) | (src == lowest))


@_means("Ln")
def _ln(alu: Alu, src: Array) -> Array:
    return alu.approximate(elementary.ln(src, alu.dst))


@_means("Sqrt")
def _sqrt(alu: Alu, src: Array) -> Array:
    return alu.approximate(np.sqrt(src))


@_means("Div")
def _div(alu: Alu, src0: Array, src1: Array) -> Array:
    return alu.approximate(src0 / src1)


@_means("Reciprocal")
def _reciprocal(alu: Alu, src: Array) -> Array:
    return alu.estimate(estimates.reciprocal(src), lambda: 1 / src)


@_means("Rsqrt")
def _rsqrt(alu: Alu, src: Array) -> Array:
    return alu.estimate(estimates.reciprocal_root(src), lambda: 1 / np.sqrt(src))


@_means("Abs")
def _abs(alu: Alu, src: Array) -> Array:
    return alu.finish(np.abs(src))


@_means("Relu")
def rectify(alu: Alu, src: Array) -> Array:
    return alu.finish(relu(src))


@_means("LeakyRelu")
def _leaky_relu(alu: Alu, src: Array, slope: Array) -> Array:
    return alu.mul(src, np.where(np.signbit(src), slope, 1.0))


@_means("Not")
def _not(alu: Alu, src: Array) -> Array:
    return ~src


@_means("And")
def _and(alu: Alu, src0: Array, src1: Array) -> Array:
    alu.jumps()
    return src0 & src1


@_means("Or")
def _or(alu: Alu, src0: Array, src1: Array) -> Array:
    alu.jumps()
    return src0 | src1


@_means("Add", "Adds")
def _add(alu: Alu, src0: Array, src1: Array) -> Array:
    return alu.add(src0, src1)


@_means("Sub")
def _sub(alu: Alu, src0: Array, src1: Array) -> Array:
    return alu.add(src0, -src1)


@_means("Mul", "Muls")
def _mul(alu: Alu, src0: Array, src1: Array) -> Array:
    return alu.mul(src0, src1)


@_means("Max", "Maxs")
def _max(alu: Alu, src0: Array, src1: Array) -> Array:
    return alu.pick(src0, src1, larger=True)


@_means("Min", "Mins")
def _min(alu: Alu, src0: Array, src1: Array) -> Array:
    return alu.pick(src0, src1, larger=False)


def _shift_count(alu: Alu, count: Array) -> Array:
    alu.note("shift-by-width", lambda: count == alu.dst.bits)
    return count % alu.dst.bits if instead("shift-by-width") else count


@_means("ShiftLeft")
def _shift_left(alu: Alu, src: Array, count: Array) -> Array:
    count = _shift_count(alu, count)
    alu.jumps(lambda: wrap(src << count, alu.dst) >> count != src)
    if alu.dst.kind == "unsigned":
        return src << count
    alu.note("sign-keeping-shift")
    below_sign = (1 << alu.dst.bits - 1) - 1
    return (src & ~below_sign) | (src << count & below_sign)


@_means("ShiftRight")
def _shift_right(alu: Alu, src: Array, count: Array) -> Array:
    count = _shift_count(alu, count)
    if alu.round_mode == "roundEn" and alu.dst.kind == "signed":
        src = src + ((1 << count) >> 1)
    return src >> count


@_means("AddRelu")
def _add_relu(alu: Alu, src0: Array, src1: Array) -> Array:
    if alu.dst.is_float:
        return relu(alu.add(src0, src1))
    alu.note("relu-sum-overflow", lambda: wrap(src0 + src1, alu.dst) != src0 + src1)
    return relu(alu.add(src0, src1))


@_means("SubRelu")
def _sub_relu(alu: Alu, src0: Array, src1: Array) -> Array:
    return _add_relu(alu, src0, -src1)


@_means("AddReluCast")
def _add_relu_cast(alu: Alu, src0: Array, src1: Array) -> Array:
    exact = src0 + src1
    if alu.src.is_float:
        total = alu.add(src0, src1, alu.src)
        alu.note("relu-cast-sum-rounded", lambda: (total > 0) & ((total != exact) | (exact - src0 != src1)))
        if instead("relu-cast-sum-rounded"):
            total = np.where(np.isfinite(exact) & (total > 0), exact, total)
    else:
        total = exact  # the tables give 127 for 32767 + 32767, so this sum does not wrap
    if alu.dst.is_float:
        alu.note("relu-cast-nan", lambda: np.isnan(total))
    elif not alu.saturation.casts:
        alu.note("unsaturated-cast", lambda: ~(exact <= clamp(exact, alu.dst)))
    return casts.convert(alu, relu(total), alu.src, alu.dst)


@_means("SubReluCast")
def _sub_relu_cast(alu: Alu, src0: Array, src1: Array) -> Array:
    return _add_relu_cast(alu, src0, -src1)


def scaled_sum(alu: Alu, src0: Array, src1: Array, scale: Array) -> Array:
    return casts.deq_scaled(alu, alu.add(src0, src1, alu.src), scale)


def float_to_half(alu: Alu, src: Array) -> Array:
    return casts.convert(alu, src, get_dtype("float"), get_dtype("half"))


@_means("AddDeqRelu")
def _add_deq_relu(alu: Alu, src0: Array, src1: Array, scale: Array) -> Array:
    if alu.target.name != "a2":
        return rectify(alu, _dequantised(alu, alu.add(src0, src1, alu.src), scale))
    alu.note("deq-relu-sequence")
    return rectify(alu, float_to_half(alu, scaled_sum(alu, src0, src1, scale)))


def _dequantised(alu: Alu, src: Array, scale: Array) -> Array:
    alu.note("deq-float-steps")
    if other := instead("deq-float-steps"):
        read = src if other == "once" else round_float(src * 2.0**-17, alu.dst) * 2.0**17
        return float_to_half(alu, read * scale)
    return float_to_half(alu, casts.deq_scaled(alu, src, scale))


def _multiply_add(alu: Alu, a: Array, b: Array, addend: Array) -> Array:
    alu.note("two-roundings")
    product = alu.mul(a, b)
    if alu.saturates_floats:
        alu.note("ieee-zero-sign", lambda: (product == 0) & (addend == 0))
        if instead("ieee-zero-sign"):
            addend = np.where((product == 0) & (addend == 0) & np.signbit(product), -0.0, addend)
            product = np.where((product == 0) & (addend == 0) & np.signbit(addend), -0.0, product)
    return alu.add(product, addend)


@_means("MulAddDst")
def _mul_add_dst(alu: Alu, src0: Array, src1: Array, dst: Array) -> Array:
    return _multiply_add(alu, src0, src1, dst)


@_means("Axpy")
def _axpy(alu: Alu, src: Array, dst: Array, scalar: Array) -> Array:
    return _multiply_add(alu, src, scalar, dst)


@_means("MulCast")
def _mul_cast(alu: Alu, src0: Array, src1: Array) -> Array:
    exact, product = src0 * src1, alu.mul(src0, src1, alu.src)
    alu.note("mul-cast-product-rounded", lambda: (np.rint(exact) != np.rint(product)) & (np.abs(exact) < 512))
    if not alu.saturation.casts:
        alu.note("unsaturated-cast", lambda: ~(exact == clamp(exact, alu.dst)))
    return casts.convert(alu, exact if instead("mul-cast-product-rounded") else product, alu.src, alu.dst)


@_means("FusedMulAdd")
def _fused_mul_add(alu: Alu, src0: Array, src1: Array, dst: Array) -> Array:
    return _multiply_add(alu, src0, dst, src1)


@_means("FusedMulAddRelu")
def _fused_mul_add_relu(alu: Alu, src0: Array, src1: Array, dst: Array) -> Array:
    return relu(_multiply_add(alu, src0, dst, src1))


@_means("Cast")
def _cast(alu: Alu, src: Array, scale: Array | None = None) -> Array:
    if scale is None:
        return casts.convert(alu, src, alu.src, alu.dst, alu.round_mode)
    return _dequantised(alu, src, scale)


@_means("CastDequant")
def _cast_dequant(alu: Alu, src: Array, scale: Array) -> Array:
    return _dequantised(alu, src, scale) if alu.dst.is_float else quantisation.dequantised_bytes(alu, src, scale)


_PREDICATES = {"LT": np.less, "GT": np.greater, "EQ": np.equal, "LE": np.less_equal, "GE": np.greater_equal}


@_means("Compare")
def _compare(alu: Alu, src0: Array, src1: Array) -> Array:
    """The predicate comes as the ALU's mode, and each bit as a whole element."""
    alu.note("comparison")
    holds = (src0 < src1) | (src0 > src1) if alu.round_mode == "NE" else _PREDICATES[alu.round_mode](src0, src1)
    return np.asarray(holds, np.int64)


@_means("CompareScalar")
def _compare_scalar(alu: Alu, src: Array, scalar: Array) -> Array:
    if alu.round_mode == "NE" and alu.src.bits == 16 and alu.saturates_floats:
        # The table has 1 here, and its footnote says 0.
        alu.note("not-described", lambda: np.isnan(scalar) & ~np.isnan(src))
    return _compare(alu, src, scalar)


# The meanings that, under our assumptions, are those of IEEE 754.
IEEE_OPERATIONS: dict[Meaning | None, np.ufunc] = {_add: np.add, _sub: np.subtract, _mul: np.multiply, _div: np.divide}
