"""Temporary space, and the two APIs that compute a series in it."""

import csv
import inspect
import json
import math
from itertools import product

import numpy as np
import pytest

from conformance.oracles.elements import Setting, decode, encode
from conformance.oracles.high_level import arc
from reference_model import RuleError, evaluate, tmp_space
from reference_model import ascendc as ac
from reference_model.numerics import formats
from specs import UsageError


def test_the_sizes_that_the_vendors_tests_assert(vendor_data):
    with (vendor_data / "tmp_sizes.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["function"] in tmp_space.__all__]
    assert len(rows) > 130
    for row in (it for it in rows if "npu_arch=2002" not in it["extra_args"]):
        extra = dict(it.split("=") for it in row["extra_args"].split(";") if it)
        function, shape = getattr(tmp_space, row["function"]), [int(it) for it in row["shape"].split("x") if it]
        given = {name.replace("_", ""): json.loads(it) for name, it in extra.items() if name != "npu_arch"}
        given |= dict.fromkeys(("typesize", "srctypesize"), int(row["type_size"]))
        given |= {"srcshape": shape, "srcshape2": [given.get("srcshape2")], "n": math.prod(shape)}
        given |= {"isreusesource": row["is_reuse_source"] == "true", "target": "a2"}
        results = function(**{it: given[it.lower()] for it in inspect.signature(function).parameters})
        columns = ("max_value", "min_value") if shape else ("max_live_node_count", "extra_buf")
        assert all(row[it] in ("", str(found)) for it, found in zip(columns, results, strict=True)), row


def test_the_command(ascheck):
    shown = json.loads(ascheck("tmp-size", "Asin", "--shape", "128x128", "--dtype", "half", "--json").out)
    assert [shown[it] for it in ("max", "min", "max_live_node_count", "extra_buf")] == [196608, 1536, 6, 0]
    assert shown["notes"] == ["max is more than the 196352 bytes of UB on a2."]
    both = ascheck(
        "tmp-size", "Asin", "Acos", "--shape", "(128, 128)", "--dtype", "fp16", "--space", 196352 - 6 * 128 * 128
    )
    assert "elements_per_pass    8170" in both.out
    assert "host example wraps" in ascheck("tmp-size", "Asin", "--shape", "256x256", "--dtype", "half").out
    assert "32-bit arithmetic wraps" in ascheck("tmp-size", "Asin", "--shape", "32768x32768", "--dtype", "half").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Add --shape 8 --dtype half", "takes no temporary space"),
        ("Asin --shape 8x --dtype half", "128x128"),
        ("Asin --shape 0x8 --dtype half", "must have 1 to"),
        ("Asin --shape 8 --dtype int32", "it has half, float"),
        ("Asin --shape 8 --dtype half --target 910a", "910a has no Asin"),
        ("Asin --shape 8 --dtype half --space -196864", "would wrap"),
        ("Mean --shape 8 --dtype float --acc-dtype half", "cannot accumulate"),
    ],
)
def test_bad_usage(ascheck, arguments, message):
    result = ascheck("tmp-size", *arguments.split())
    assert result.status == 2
    assert message in result.err


def test_elements_per_pass():
    assert tmp_space.elements_per_pass(12000, ["Mean"], "half") == 6000
    assert tmp_space.elements_per_pass(12000, ["Mean", "Asin"], "half") == 1000
    assert tmp_space.elements_per_pass(32, ["Mean"], "float") == 64
    with pytest.raises(UsageError, match="less than the minimum of Asin, 1536"):
        tmp_space.elements_per_pass(1535, ["Asin"], "half")


def local(dtype, address, count):
    return ac.LocalTensor[dtype](ac.TPosition.VECCALC, address, count)


@pytest.mark.parametrize(
    ("dtype", "acc", "first"), [("float", "float", 513), ("half", "float", 513), ("half", "half", 2049)]
)
def test_where_the_vendors_size_for_mean_is_too_small(dtype, acc, first):
    def mean(n, space):
        src = local(dtype, 32, 4096)
        ac.Mean[dtype, acc](
            local(dtype, 0, 1),
            src,
            local(ac.uint8_t, 65536, space),
            ac.MeanParams(1, n + -n % (16 if dtype == "half" else 8), n),
        )

    enough, short = (tmp_space.tmp_size("Mean", [n], dtype, acc_dtype=acc) for n in (first - 1, first))
    assert enough.needed == enough.min
    assert "formula is too small" in short.notes[0]
    ac.launch(mean, first - 1, enough.min)
    ac.launch(mean, first, short.needed)
    with pytest.raises(RuleError, match="mean-tmp-overrun"):
        ac.launch(mean, first, short.min)


def test_the_framework_lends_what_the_pipe_has_left():
    def asin(taken):
        pipe, buffer = ac.TPipe(), ac.TBuf[ac.TPosition.VECCALC]()
        pipe.InitBuffer(buffer, taken)
        ac.Duplicate(src := buffer.Get[float](8), 0.5, 8)
        ac.Asin(dst := buffer.GetWithOffset[float](8, 32), src)
        assert dst.GetValue(7) == pytest.approx(np.arcsin(0.5), abs=2e-7)

    ac.launch(asin, 196480 - 512)
    with pytest.raises(RuleError, match="lent_bytes is 480; allowed: 512"):
        ac.launch(asin, 196480 - 480)


@pytest.mark.parametrize(
    ("api", "dtype", "worst"),
    [
        ("Asin", np.float32, 5.6e-5),
        ("Acos", np.float32, 5.6e-5),
        ("Asin", np.float16, 5.6e-4),
        ("Acos", np.float16, 1.5e-3),
    ],
)
def test_the_method_is_as_far_from_the_true_function_as_it_should_be(api, dtype, worst):
    x = np.linspace(-1, 1, 200001).astype(dtype)
    true = (np.arcsin if api == "Asin" else np.arccos)(x.astype(float))
    assert np.abs(evaluate(api, src0=x).values - true).max() == pytest.approx(worst, rel=0.03)


@pytest.mark.parametrize("api", ["Asin", "Acos"])
@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_the_bounds_hold_for_any_sqrt_and_div_within_two_ulp(api, kind):
    branch = kind(0.5**0.5) + np.arange(-4, 5) * np.spacing(kind(0.7))
    x = np.concatenate(
        [np.random.default_rng(0).uniform(-1, 1, 40), branch, [0, -0.0, 1, -1, 1e-7, 1e-22, 1e-30]]
    ).astype(kind)
    golden, dtype = evaluate(api, src0=x), formats.dtype_of(x)
    for errors in product((-2, 0, 1, 2), repeat=3):
        bits = [
            encode(arc(Setting(dtype, dtype), decode(it, dtype), cosine=api == "Acos", errors=errors), dtype)
            for it in formats.to_bits(x, dtype).tolist()
        ]
        assert golden.accepts(formats.from_bits(np.array(bits), dtype)).all(), errors
    assert evaluate(api, src0=kind([1.5])).expected.claim(0).bases == ("outside-domain",)
