"""Defects in what an element becomes."""

import dataclasses

import numpy as np
from msgspec.structs import replace

from defects.planting import calls, function, meaning
from reference_model.numerics.alu import Saturation, clamp, flushed, relu, wrap
from reference_model.numerics.rounding import round_float
from reference_model.numerics.words import Words
from specs import get_dtype

HALF, FLOAT = get_dtype("half"), get_dtype("float")


@meaning("Add")
def ties_away(right, alu, a, b):
    return alu.finish(round_float(a + b, alu.dst, "CAST_ROUND")) if alu.dst.is_float else right(alu, a, b)


@meaning("Mul")
def truncated_product(right, alu, a, b):
    exact = right(alu, a, b)
    return (
        np.where(np.abs(exact) < 1e4, round_float(a * b, alu.dst, "CAST_TRUNC"), exact) if alu.dst.is_float else exact
    )


@meaning("Mul")
def subnormal_results_flushed(right, alu, a, b):
    return flushed(right(alu, a, b), alu.dst) if alu.dst.is_float else right(alu, a, b)


@meaning("Add")
def subnormal_operands_flushed(right, alu, a, b):
    return right(alu, flushed(a, FLOAT), flushed(b, FLOAT)) if alu.dst == FLOAT else right(alu, a, b)


@meaning("MulAddDst")
def fused_multiply_add(right, alu, a, b, dst):
    return alu.add(a * b, dst)


@meaning("MulAddDst")
def product_rounded_to_half(right, alu, a, b, dst):
    return alu.add(alu.mul(a, b, alu.src), dst)


@meaning("FusedMulAdd")
def multiplies_by_src1(right, alu, a, b, dst):
    return right(alu, a, dst, b)


@meaning("Add", "310p")
def half_overflow_gives_inf(right, alu, a, b):
    return right(replace(alu, saturation=Saturation(floats=False)), a, b)


@meaning("Sub", "910a")
def operands_clamped_first(right, alu, a, b):
    return right(alu, alu.saturate(a, HALF), alu.saturate(b, HALF)) if alu.dst == HALF else right(alu, a, b)


@calls("SetSaturationFlag")
def saturation_switch_ignored(call, core):
    return []


@meaning("Add")
def integers_saturate(right, alu, a, b):
    return right(alu, a, b) if alu.dst.is_float else clamp(a + b, alu.dst)


@meaning("Mul")
def int32_product_through_float(right, alu, a, b):
    if alu.dst.name != "int32_t":
        return right(alu, a, b)
    return np.where(np.abs(a * b) < 2**31 - 128, (a * b).astype(np.float32).astype(np.int64), right(alu, a, b))


@meaning("Div")
def divides_by_reciprocal(right, alu, a, b):
    return alu.mul(a, round_float(1 / b, alu.dst))


@meaning("Reciprocal")
def exact_reciprocal(right, alu, x):
    return alu.approximate(1 / x)


@meaning("Rsqrt")
def exact_rsqrt(right, alu, x):
    return alu.approximate(1 / np.sqrt(x))


@meaning("Exp")
def exp_through_a_rounded_exponent(right, alu, x):
    return alu.approximate(np.exp2(round_float(x * np.log2(np.e), alu.dst)))


@meaning("Ln")
def ln_of_zero_is_finite(right, alu, x):
    return np.where(x == 0, -65504.0, right(alu, x))


@meaning("Sqrt")
def sqrt_of_the_magnitude(right, alu, x):
    return right(alu, np.where(x < 0, -x, x))


@meaning("Abs")
def abs_keeps_negative_zero(right, alu, x):
    return np.where((x == 0), x, right(alu, x))


@meaning("Relu")
def relu_drops_nan(right, alu, x):
    return np.where(x > 0, right(alu, x), 0)


@meaning("Max")
def max_ignores_nan(right, alu, a, b):
    return alu.finish(np.where(a != a, b, np.where(b != b, a, right(alu, a, b))))


@meaning("Min")
def zeros_are_unordered(right, alu, a, b):
    return np.where((a == 0) & (b == 0), a, right(alu, a, b))


@meaning("LeakyRelu")
def leaky_relu_by_comparison(right, alu, x, slope):
    return alu.mul(x, np.where(x >= 0, 1.0, slope))


@meaning("Muls")
def scalar_not_rounded_first(right, alu, x, scalar):
    return right(alu, x, np.array([float(f"{scalar[0]:.4g}")]) if alu.dst == HALF else scalar)


@meaning("ShiftLeft")
def shift_loses_the_sign(right, alu, x, count):
    return wrap(x << count, alu.dst)


@meaning("ShiftRight")
def shift_count_wraps(right, alu, x, count):
    return right(alu, x, count % alu.dst.bits)


@calls("ShiftRight")
def shift_never_rounds(call, core):
    return {"roundEn": False} if "roundEn" in call.args else None


@meaning("SubRelu")
def relu_before_subtracting(right, alu, a, b):
    return right(alu, relu(a), b)


@meaning("Cast")
def cast_wraps(right, alu, x, *scale):
    unsaturated = right(replace(alu, saturation=replace(alu.saturation, casts=False)), x, *scale)
    return np.where(np.isfinite(x), unsaturated, right(alu, x, *scale))


@meaning("Cast")
def cast_of_nan_is_the_least_integer(right, alu, x, *scale):
    return right(alu, x, *scale) if alu.dst.name != "int32_t" else np.where(x != x, -(2**31), right(alu, x))


@calls("Cast")
def round_is_rint(call, core):
    return {"roundMode": "CAST_RINT"} if call.args["roundMode"] == "CAST_ROUND" else None


@calls("Cast")
def odd_is_trunc(call, core):
    return {"roundMode": "CAST_TRUNC"} if call.args["roundMode"] == "CAST_ODD" else None


@meaning("Cast")
def bfloat16_ties_away(right, alu, x, *scale):
    wrong = alu.dst.name == "bfloat16_t" and alu.round_mode == "CAST_RINT"
    return right(replace(alu, round_mode="CAST_ROUND") if wrong else alu, x, *scale)


@meaning("Cast")
def int64_rounded_twice(right, alu, x, *scale):
    wrong = alu.src.name == "int64_t" and alu.dst.is_float
    return round_float(x.astype(np.float64), alu.dst, alu.round_mode) if wrong else right(alu, x, *scale)


@meaning("Cast")
def round_adds_a_half_in_float(right, alu, x, *scale):
    if (alu.src.name, alu.dst.name, alu.round_mode) != ("float", "int32_t", "CAST_ROUND"):
        return right(alu, x, *scale)
    return right(alu, np.trunc(round_float(x + np.copysign(0.5, x), FLOAT)))


@meaning("Cast")
def nibbles_swapped(right, alu, x, *scale):
    result = right(alu, x, *scale)
    return result.reshape(-1, 2)[:, ::-1].ravel() if alu.dst.bits == 4 else result


@meaning("Cast")
def int4_read_as_unsigned(right, alu, x, *scale):
    return right(alu, x & 15 if alu.src.bits == 4 else x, *scale)


@meaning("Acos")
def acos_of_the_magnitude(right, unit, x):
    return right(unit, unit.Abs(x))


@meaning("Sub")
def inf_minus_inf_is_zero(right, alu, a, b):
    return np.where(a == b, 0, right(alu, a, b))


@meaning("Mul")
def zero_times_inf_is_zero(right, alu, a, b):
    return np.where((a == 0) & np.isinf(b), 0, right(alu, a, b))


@meaning("Mul")
def least_int16_squared(right, alu, a, b):
    return (
        np.where((a == -32768) & (b == -32768), 32767, right(alu, a, b))
        if alu.dst.name == "int16_t"
        else right(alu, a, b)
    )


@meaning("Sqrt")
def one_wrong_table_entry(right, alu, x):
    return right(alu, np.where((x == 0.4521484375) & (alu.dst == HALF), 0.46, x))


@meaning("Add")
def one_wrong_float(right, alu, a, b):
    return np.where((a == 1000) & (alu.dst == FLOAT), a, right(alu, a, b))


@function("quantisation.Conversion.scale", "Fixpipe")
def whole_float_scale(right, conversion, words):
    return right(dataclasses.replace(conversion, fixpipe=False), words)


@function("quantisation.Conversion.apply", "Fixpipe")
def offset_before_the_clamp(right, conversion, alu, x, bits):
    found, words = right(conversion, alu, x, bits), Words(bits.astype(np.uint64))
    if alu.dst.is_float or conversion.kind != "scale" or conversion.relu:
        return found
    product, lowest = np.nan_to_num(x * conversion.scale(words)), -128 * words.signed
    late = wrap(np.clip(np.rint(product) + words.offset, lowest, lowest + 255).astype(np.int64), alu.dst)
    return np.where((np.abs(product) > 256) & ~words.narrows, late, found)


@function("products.to_hf32", "SetHF32Mode SetHF32TransMode")
def hf32_is_tf32(right, x, *, ties_to_even):
    return right((x.astype(np.float32).view(np.uint32) & 0xFFFFE000).view(np.float32), ties_to_even=ties_to_even)


@function("products.ascending_k", "Mmad")
def sums_kept_in_half(right, a, b, start):
    return round_float(right(a, b, start), HALF)


@function("products.exact_product", "Mmad")
def last_integer_term_lost(right, a, b):
    return right(a[:, :-1], b[:-1]) if len(b) % 32 == 1 else right(a, b)
