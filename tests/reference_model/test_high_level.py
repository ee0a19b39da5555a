"""The high-level functions and Mean."""

import numpy as np
import pytest
from helpers import call, ub, ub_after

from reference_model import evaluate
from reference_model.numerics import formats


@pytest.mark.parametrize(("api", "function"), [("Sin", np.sin), ("Cos", np.cos)])
def test_the_series_follow_the_true_functions(api, function):
    x = np.linspace(-100, 100, 40001).astype(np.float32)
    assert np.abs(evaluate(api, src0=x).values - function(x.astype(float))).max() < 2e-7


def mean_of(row, accumulator=""):
    inner, dtype = row.size + -row.size % 16, formats.dtype_of(row).name
    contents = np.concatenate([np.zeros(16, row.dtype), row, np.full(inner - row.size, np.nan, row.dtype)])
    space = ub(1 << 16, "uint8_t", 1 << 15)
    mean = call(
        "Mean",
        "own-space",
        dst=ub(0, dtype),
        src=ub(16 * row.itemsize, dtype),
        sharedTmpBuffer=space,
        inner=inner,
        n=row.size,
        accType=accumulator,
    )
    return ub_after(contents, mean)


def test_mean_multiplies_by_a_rounded_reciprocal():
    assert mean_of(np.float16([1, 2, 3])).values[0] == 2
    expected = mean_of(np.float16([5, 0, 0]))
    assert expected.values[0] == np.float16(5) * np.float16(1 / 3) != np.float16(5 / 3)
    assert expected.claim(0).kind == "exact"


def test_a_half_accumulator_overflows_where_a_float_one_does_not():
    row = np.full(100, 1000, np.float16)
    assert mean_of(row).claim(0).bases == ("sum-overflow",)
    assert mean_of(row, "float").values[0] == 1000
