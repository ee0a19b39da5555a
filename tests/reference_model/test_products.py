"""The claims of a matrix product, against devices that take operands within their bounds and add in other orders."""

import numpy as np
import pytest

from reference_model.arithmetic.products import in_hf32, matrix_product
from reference_model.arithmetic.unit import Unit, constant
from reference_model.arithmetic.values import Values
from reference_model.expectations.ledger import Ledger
from reference_model.numerics import formats
from reference_model.numerics.alu import Saturation
from reference_model.numerics.quantisation import Conversion
from specs import get_dtype, get_target

HALF, FLOAT, INT8, INT32 = map(get_dtype, ("half", "float", "int8_t", "int32_t"))
INF, NAN = np.inf, np.nan


def new_unit(target="a2", **options):
    return Unit(get_target(target), ledger=Ledger(target), **options)


def claims(unit, values):
    flat = values.reshape(-1)
    return unit.ledger.expected(flat.dtype, flat.data, flat.marks, flat.ends)


def ranged(unit, rng, shape, dtype, share, spread):
    """Random values, of which this share is known only within `spread` each way."""
    middle = rng.normal(size=shape) if dtype.is_float else rng.integers(-100, 100, shape)
    low, values, high = (constant(middle + it, dtype) for it in (-spread, 0, spread))
    return unit.bounded(values, rng.random(shape) < share, low.wide, high.wide)


def held(rng, values, toward):
    """What a device may hold: the end that `toward` favours, or by chance a value between."""
    between = constant(values.low + (values.high - values.low) * rng.random(values.data.shape), values.dtype).wide
    chosen = np.where(toward > 0, values.high, values.low)
    return np.where(rng.random() < 0.3, np.clip(between, values.low, values.high), chosen)


def float_sum(rng, terms, direction):
    """In a random order and grouping, with each step rounded to float toward `direction`."""

    def rounded(x):
        near = np.float32(x)
        return float(np.nextafter(near, np.float32(direction * INF)) if (x - float(near)) * direction > 0 else near)

    left = [rounded(it) for it in terms]
    while len(left) > 1:
        left.append(rounded(left.pop(rng.integers(len(left))) + left.pop(rng.integers(len(left)))))
    return left[0]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("source", "dtype"), [(HALF, FLOAT), (FLOAT, FLOAT), (INT8, INT32)], ids=lambda it: it.name)
def test_the_bounds_are_sound_and_tight(source, dtype, seed):
    rng, unit = np.random.default_rng(seed), new_unit()
    k, spread = int(rng.integers(1, 20)), rng.choice([2**-9, 1.5]) if dtype.is_float else 9
    a, b, start = (
        ranged(unit, rng, shape, it, rng.choice([0, 0.3, 1]), spread)
        for shape, it in (((3, k), source), ((k, 3), source), ((3, 3), dtype))
    )
    result = matrix_product(unit, a, b, dtype, start)
    assert not claims(unit, result).where("undefined").any()
    for row, column in np.ndindex(3, 3):
        x, y, first = a[row], b[:, column], start[row, column : column + 1]
        low, high = result.low[row, column], result.high[row, column]
        for direction in (-1, 1, -1, 1):
            right = held(rng, y, direction * x.wide)
            terms = [*held(rng, first, direction), *held(rng, x, direction * right) * right]
            assert low <= (float_sum(rng, terms, direction) if dtype.is_float else sum(terms)) <= high
        corners = np.array([left * right for left in (x.low, x.high) for right in (y.low, y.high)])
        slack = dtype.is_float * (k + 2) * 2**-23 * (np.abs(corners).max(axis=0).sum() + abs(first.wide[0]) + spread)
        assert low >= first.low[0] + corners.min(axis=0).sum() - slack
        assert high <= first.high[0] + corners.max(axis=0).sum() + slack


def dot(unit, left, right):
    a = left if isinstance(left, Values) else constant([left], FLOAT)
    return matrix_product(unit, a, constant(np.transpose([right]), FLOAT), FLOAT)


@pytest.mark.parametrize(
    ("left", "right", "kind", "value"),
    [
        ([NAN, 3e38], [0, 3e38], "any-nan", NAN),
        ([INF, 1], [0, 1], "any-nan", NAN),
        ([INF, INF], [1, -1], "any-nan", NAN),
        ([INF, -INF, 5], [2, -INF, -7], "exact", INF),
        ([1, 0.1], [-INF, 0.1], "exact", -INF),
        ([INF, 3e38, 3e38], [1, -1, -1], "undefined", INF),  # the finite terms may come first, and overflow
    ],
)
def test_a_sum_that_meets_nan_or_infinity(left, right, kind, value):
    result = dot(unit := new_unit(), left, right)
    assert claims(unit, result).claim(0).kind == kind
    np.testing.assert_equal(result.wide, [[value]])


@pytest.mark.parametrize(("low", "kind"), [(0.5, "exact"), (0.0, "undefined"), (-0.5, "undefined")])
def test_infinity_times_a_range_needs_a_sure_sign(low, kind):
    unit = new_unit()
    left = unit.bounded(constant([[1, 1]], FLOAT), np.array([[True, False]]), low, 2.0)
    assert claims(unit, dot(unit, left, [INF, INF])).claim(0).kind == kind


@pytest.mark.parametrize("unit", [new_unit("310p"), new_unit(saturation=Saturation(floats=True))])
def test_nothing_is_claimed_of_infinity_where_the_unit_may_saturate(unit):
    assert claims(unit, dot(unit, [INF], [1])).claim(0).kind == "undefined"


def test_bounds_pass_through_hf32_and_relu():
    unit = new_unit()
    x = unit.bounded(constant([[1]], FLOAT), np.array([[True]]), -1 - 2**-13, 1 + 3 * 2**-13)
    x = in_hf32(unit, x, ties_to_even=True)
    assert (x.low.item(), x.high.item()) == (-1, 1 + 2**-11)
    total = dot(unit, x, [2])  # at most a little over 2 + 2^-10, which is a tie in half
    word = constant(0, get_dtype("uint64_t"))
    result = unit.apply(Conversion("cast", relu=True, fixpipe=True).apply, HALF, total, word)
    assert claims(unit, result).claim(0).kind == "bounded"
    assert [formats.to_bits(it, HALF).item() for it in result.ends] == [0x8000, 0x4001]


def test_no_claims_are_made_unless_they_are_asked_for():
    result = dot(Unit(get_target("a2")), [0.1, 0.2], [0.3, 0.4])
    assert (result.marks, result.ends) == (None, None)
    assert result.data.item() == np.float32(0.1) * np.float32(0.3) + np.float32(0.2) * np.float32(0.4)
